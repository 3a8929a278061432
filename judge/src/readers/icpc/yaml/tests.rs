use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Map, Value as Json};

use super::load::{YamlContent, YamlValue, load};
use crate::seeded::seeded;

fn as_json(value: &YamlValue) -> Json {
    match &value.content {
        YamlContent::Plain(text) | YamlContent::Quoted(text) => text.as_str().into(),
        YamlContent::List(items) => items.iter().map(|item| as_json(item)).collect(),
        YamlContent::Map(entries) => entries
            .iter()
            .map(|entry| (entry.key.clone(), as_json(&entry.value)))
            .collect(),
    }
}

/// A document to be written. An `Index` picks one of the values that precede it.
#[derive(Clone, Debug)]
enum YamlTree {
    Alias(Index),
    Word(char),
    List(Vec<YamlTree>),
    Map {
        entries: Vec<(char, YamlTree)>,
        merges: Vec<Index>,
    },
}

fn yaml_tree() -> impl Strategy<Value = YamlTree> {
    let leaf = prop_oneof![
        any::<Index>().prop_map(YamlTree::Alias),
        proptest::char::range('a', 'z').prop_map(YamlTree::Word),
    ];
    leaf.prop_recursive(3, 40, 3, |inner| {
        // There are few keys, so that they are often repeated.
        let entries = vec((proptest::char::range('a', 'd'), inner.clone()), 0..4);
        let map = (entries, vec(any::<Index>(), 0..3))
            .prop_map(|(entries, merges)| YamlTree::Map { entries, merges });
        prop_oneof![1 => vec(inner, 0..4).prop_map(YamlTree::List), 2 => map]
    })
}

/// Writes a tree as YAML, with an anchor on every value, and works out what the text means.
#[derive(Default)]
struct YamlWriter {
    anchored: Vec<Json>,
}

impl YamlWriter {
    fn value(&mut self, tree: &YamlTree) -> (String, Json) {
        let (text, meaning) = match tree {
            YamlTree::Alias(_) if self.anchored.is_empty() => ("first".into(), "first".into()),
            YamlTree::Alias(index) => {
                let anchor = index.index(self.anchored.len());
                return (format!("*a{anchor} "), self.anchored[anchor].clone());
            }
            YamlTree::Word(letter) => (letter.to_string(), letter.to_string().into()),
            YamlTree::List(items) => self.list(items),
            YamlTree::Map { entries, merges } => self.map(entries, merges),
        };
        self.anchored.push(meaning.clone());
        (format!("&a{} {text}", self.anchored.len() - 1), meaning)
    }

    fn list(&mut self, items: &[YamlTree]) -> (String, Json) {
        let (texts, meanings): (Vec<String>, Vec<Json>) =
            items.iter().map(|item| self.value(item)).unzip();
        (format!("[{}]", texts.join(", ")), meanings.into())
    }

    fn map(&mut self, entries: &[(char, YamlTree)], merges: &[Index]) -> (String, Json) {
        let mut texts: Vec<String> = Vec::new();
        let mut meaning = Map::new();
        for (key, tree) in entries {
            let (text, value) = self.value(tree);
            texts.push(format!("{key}: {text}"));
            meaning.insert(key.to_string(), value);
        }
        let mut aliases: Vec<String> = Vec::new();
        for (anchor, merged) in merges.iter().filter_map(|index| self.anchored_map(index)) {
            aliases.push(format!("*a{anchor} "));
            for (key, value) in merged {
                meaning.entry(key).or_insert(value.clone());
            }
        }
        texts.push(format!("<<: [{}]", aliases.join(", ")));
        (format!("{{{}}}", texts.join(", ")), meaning.into())
    }

    /// One of the maps written so far, with the number of its anchor.
    fn anchored_map(&self, index: &Index) -> Option<(usize, &Map<String, Json>)> {
        let numbered = self.anchored.iter().enumerate();
        let maps: Vec<_> = numbered
            .filter_map(|(anchor, value)| Some((anchor, value.as_object()?)))
            .collect();
        (!maps.is_empty()).then(|| *index.get(&maps))
    }
}

/// Pieces of YAML's syntax in any order, some repeated often enough to pass the limit on nesting.
fn jumbled_syntax() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "- ", "? ", ": ", "a", "é", "[", "]", "{", "}", ", ", "\n", "\n  ", "\t", "&a ", "*a ",
        "<<: ", "'", "\"", "\\", "|", ">", "#", "!!str ", "%", "---\n", "...\n", "\0",
    ];
    let times = prop_oneof![19 => Just(1_usize), 1 => Just(300)];
    let run = (select(PIECES), times).prop_map(|(piece, times)| piece.repeat(times));
    vec(run, 0..12).prop_map(|runs| runs.concat())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn aliases_merges_and_repeated_keys_mean_what_they_should(tree in yaml_tree()) {
        let (text, meaning) = YamlWriter::default().value(&tree);
        let top = load(&text).unwrap().top.unwrap();
        prop_assert_eq!(as_json(&top), meaning, "{}", text);
    }

    #[test]
    fn any_text_is_loaded_or_refused_at_a_line(text in jumbled_syntax()) {
        if let Err(error) = load(&text) {
            prop_assert!(error.line.is_some());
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
                Err(error) => assert!(depth > 64 && error.to_string().contains("limit of 64")),
            }
        }
    }
}
