//! Tells which known name a misspelt one was meant to be.

pub fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// The known name that is at most two edits from `name`, or one if it is short.
/// Case and punctuation do not count.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = letters(name);
    let with_distance = |known: &'a str| {
        let meant = letters(known);
        let allowed = (meant.len() / 4).min(2);
        if name.len().abs_diff(meant.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&name, &meant);
        (distance <= allowed).then_some((distance, known))
    };
    known
        .into_iter()
        .filter_map(with_distance)
        .min()
        .map(|(_, known)| known)
}

/// The end of a message about `name`. It is empty if no known name is near.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map_or(String::new(), |meant| format!("; did you mean `{meant}`?"))
}

fn letters(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}
