//! The globs by which a contest package names its cases and submissions.

use std::collections::BTreeSet;

use glob::Pattern;

/// Whether `glob` matches `path` or a folder above it. `*` stops at `/`; `{a,b}` is a choice.
///
/// It follows all ways to match at once, so it takes O(glob × path) time whatever the choices.
pub fn path_matches(glob: &str, path: &str) -> bool {
    let letters: Vec<char> = path.chars().collect();
    let mut ends = Ends::from([0]);
    let mut choices: Vec<Choice> = Vec::new();
    let mut rest = glob.trim_end_matches('/');
    while let Some(token) = first_token(rest) {
        rest = &rest[token.len()..];
        match (token, choices.last_mut()) {
            ("{", _) => choices.push(Choice {
                starts: ends.clone(),
                ends: Ends::new(),
            }),
            (",", Some(choice)) => {
                choice.ends.append(&mut ends);
                ends = choice.starts.clone();
            }
            ("}", Some(choice)) => {
                ends.append(&mut choice.ends);
                choices.pop();
            }
            (_, None) if ends.is_empty() => break,
            _ => ends = ends_after(token, &ends, &letters),
        }
    }
    let is_whole_name = |end: &usize| letters.get(*end).is_none_or(|letter| *letter == '/');
    glob == path || (choices.is_empty() && ends.iter().any(is_whole_name))
}

/// The lengths of the starts of a path that the glob so far matches.
type Ends = BTreeSet<usize>;

/// A `{` that is still open.
struct Choice {
    starts: Ends,
    /// Of the alternatives that have been read.
    ends: Ends,
}

/// `**/`, a class such as `[a-z]`, or one letter.
fn first_token(glob: &str) -> Option<&str> {
    let length = match glob.chars().next()? {
        '*' if glob.starts_with("**/") => "**/".len(),
        '[' => glob.find(']').map_or(1, |close| close + 1),
        letter => letter.len_utf8(),
    };
    Some(&glob[..length])
}

fn ends_after(token: &str, starts: &Ends, path: &[char]) -> Ends {
    let Some(&first) = starts.first() else {
        return Ends::new();
    };
    let mut ends = if token.starts_with('*') {
        starts.clone()
    } else {
        Ends::new()
    };
    for (index, &letter) in path.iter().enumerate().skip(first) {
        let takes_letter = match token {
            "**/" => letter == '/',
            "*" => letter != '/' && ends.contains(&index),
            _ => starts.contains(&index) && letter_matches(token, letter),
        };
        if takes_letter {
            ends.insert(index + 1);
        }
    }
    ends
}

fn letter_matches(token: &str, letter: char) -> bool {
    if token == "?" || (token.starts_with('[') && token.ends_with(']')) {
        letter != '/' && Pattern::new(token).is_ok_and(|class| class.matches(&letter.to_string()))
    } else {
        token.starts_with(letter)
    }
}

#[cfg(test)]
mod tests {
    use super::path_matches;

    #[test]
    fn a_glob_matches_a_path_or_a_folder_above_it() {
        let path = "secret/big/é12";
        let matching = "secret secret/ * */big s*t/*/*2 **/é12 secret/** secret/b?g/é[0-9]2 \
            {sample,secret} secret/{a,b{ig,ad}}/*{,1}{2,4}";
        for glob in matching.split(' ') {
            assert!(path_matches(glob, path), "{glob}");
        }
        for glob in "sec big s*2 secret?big {sample,secre} {secret secret} */*/é[!1]2 [".split(' ')
        {
            assert!(!path_matches(glob, path), "{glob}");
        }
    }

    #[test]
    fn many_choices_and_stars_take_no_time() {
        let path = "a".repeat(60) + "/x";
        assert!(path_matches(&"{a,b,}".repeat(100), &path));
        assert!(!path_matches(&("{a,b,}".repeat(100) + "c"), &path));
        assert!(!path_matches(&("*a".repeat(30) + "c"), &path));
    }
}
