use fastrand::Rng;
use serde_json::{Map, Value as Json};

use super::load::{Content, Value, load};

fn as_json(value: &Value) -> Json {
    match &value.content {
        Content::Plain(text) | Content::Quoted(text) => text.as_str().into(),
        Content::List(items) => items.iter().map(|item| as_json(item)).collect(),
        Content::Map(entries) => entries
            .iter()
            .map(|entry| (entry.key.clone(), as_json(&entry.value)))
            .collect(),
    }
}

/// Writes random YAML with aliases, merges and repeated keys, and works out what it means.
struct Writer {
    random: Rng,
    anchored: Vec<Json>,
}

impl Writer {
    fn value(&mut self, depth: usize) -> (String, Json) {
        let (text, meaning) = match self.random.usize(..if depth == 0 { 2 } else { 5 }) {
            0 if !self.anchored.is_empty() => {
                let anchor = self.random.usize(..self.anchored.len());
                return (format!("*a{anchor} "), self.anchored[anchor].clone());
            }
            0 | 1 => {
                let word = self.random.lowercase().to_string();
                (word.clone(), word.into())
            }
            2 => self.list(depth - 1),
            _ => self.map(depth - 1),
        };
        self.anchored.push(meaning.clone());
        (format!("&a{} {text}", self.anchored.len() - 1), meaning)
    }

    fn list(&mut self, depth: usize) -> (String, Json) {
        let (texts, items): (Vec<String>, Vec<Json>) = (0..self.random.usize(..4))
            .map(|_| self.value(depth))
            .unzip();
        (format!("[{}]", texts.join(", ")), items.into())
    }

    fn map(&mut self, depth: usize) -> (String, Json) {
        let mut texts: Vec<String> = Vec::new();
        let mut meaning = Map::new();
        for _ in 0..self.random.usize(..4) {
            let key = self.random.char('a'..='d');
            let (text, value) = self.value(depth);
            texts.push(format!("{key}: {text}"));
            meaning.insert(key.into(), value);
        }
        let mut aliases: Vec<String> = Vec::new();
        for (anchor, value) in self.anchored.iter().enumerate() {
            if let Json::Object(merged) = value
                && self.random.u8(..4) == 0
            {
                aliases.push(format!("*a{anchor} "));
                for (key, value) in merged {
                    meaning.entry(key).or_insert(value.clone());
                }
            }
        }
        texts.push(format!("<<: [{}]", aliases.join(", ")));
        (format!("{{{}}}", texts.join(", ")), meaning.into())
    }
}

#[test]
fn aliases_merges_and_repeated_keys_mean_what_they_should() {
    for seed in 0..500 {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            anchored: Vec::new(),
        };
        let (text, meaning) = writer.value(3);
        let top = load(&text).unwrap().top.unwrap();
        assert_eq!(as_json(&top), meaning, "{text}");
    }
}

#[test]
fn any_text_is_loaded_or_refused_at_a_place() {
    let pieces: Vec<&str> =
        "- ~? ~: ~a~é~[~]~{~}~, ~\n~\n  ~\t~&a ~*a ~<<: ~'~\"~\\~|~>~#~!!str ~%~---\n~...\n~\0"
            .split('~')
            .collect();
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let mut text = String::new();
        for _ in 0..random.usize(..12) {
            let times = if random.u8(..20) == 0 { 300 } else { 1 };
            text += &pieces[random.usize(..pieces.len())].repeat(times);
        }
        if let Err(fault) = load(&text) {
            assert!(fault.line.is_some(), "{text:?}");
        }
    }
}

#[test]
fn nesting_is_allowed_up_to_the_limit_however_it_is_written() {
    let brackets = |depth: usize, inner: &str| "[".repeat(depth) + inner + &"]".repeat(depth);
    for depth in [1, 63, 64, 65, 66, 300, 5000] {
        let half = depth / 2;
        let aliased = format!(
            "- &a {}\n- {}",
            brackets(half, "x"),
            brackets(depth - 1 - half, "*a")
        );
        for text in ["- ".repeat(depth) + "x", brackets(depth, "x"), aliased] {
            match load(&text) {
                Ok(_) => assert!(depth <= 64, "{text}"),
                Err(fault) => assert!(depth > 64 && fault.message.contains("limit of 64")),
            }
        }
    }
}
