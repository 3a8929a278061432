//! What a solution is meant to do.

use std::collections::BTreeSet;

use glob::Pattern;
use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Expectation {
    /// All of them must hold.
    pub rules: Vec<Rule>,
    /// Only the first failing case counts, so the later ones need not run.
    pub first_failure_decides: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Rule {
    /// A glob for the cases that the rule is about; all of them by default.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// Every case must get one of these. Empty permits anything.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these. Empty requires nothing.
    pub required: Vec<Verdict>,
    /// Text that the checker must say about some case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Expectation {
    pub fn accepted() -> Expectation {
        let rule = Rule {
            permitted: vec![Verdict::Ac],
            ..Rule::default()
        };
        Expectation {
            rules: vec![rule],
            first_failure_decides: false,
        }
    }

    /// The solution's overall verdict must be one of `verdicts`.
    pub fn one_of(verdicts: &[Verdict]) -> Expectation {
        let may_pass = verdicts.contains(&Verdict::Ac);
        let rule = Rule {
            permitted: [verdicts, if may_pass { &[] } else { &[Verdict::Ac] }].concat(),
            required: if may_pass {
                Vec::new()
            } else {
                verdicts.to_vec()
            },
            ..Rule::default()
        };
        Expectation {
            rules: vec![rule],
            first_failure_decides: true,
        }
    }

    pub fn must_pass(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.cases.is_none() && rule.permitted == [Verdict::Ac])
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        verdict != Verdict::Je
            && self
                .rules
                .iter()
                .all(|rule| rule.permits(verdict) || !rule.covers(case))
    }

    pub fn permits_compile_error(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.permitted.contains(&Verdict::Ce))
    }

    /// The expectation in one word, for a solution that got `verdict`, rightly or not.
    pub fn label(&self, verdict: Verdict, ok: bool) -> String {
        let mut required: Vec<Verdict> = self
            .rules
            .iter()
            .flat_map(|rule| rule.required.clone())
            .collect();
        required.sort();
        required.dedup();
        // A contest's run-time error includes the limits that it has no verdict for.
        if required.contains(&Verdict::Re) || required.contains(&Verdict::Wa) {
            required.retain(|verdict| !matches!(verdict, Verdict::Mle | Verdict::Ole));
        }
        match required[..] {
            [] if ok && verdict.is_failure() => "rejected".into(),
            [] => Verdict::Ac.to_string(),
            [only] => only.to_string(),
            _ => "rejected".into(),
        }
    }
}

impl Rule {
    pub fn covers(&self, case: &str) -> bool {
        self.cases
            .as_deref()
            .is_none_or(|glob| path_matches(glob, case))
    }

    pub fn permits(&self, verdict: Verdict) -> bool {
        self.permitted.is_empty() || self.permitted.contains(&verdict)
    }

    /// Whether the rule asks anything of a solution.
    pub fn can_fail(&self) -> bool {
        !self.permitted.is_empty() || !self.required.is_empty() || self.message.is_some()
    }
}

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
