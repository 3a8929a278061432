//! Makes small, plausible mistakes in a source, for `judge audit`.
//!
//! `code/` reads the source, and each file of `kinds/` proposes edits of one kind to what it read.

mod code;
mod edit;
mod kinds;
mod mutation;
mod order;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use code::Code;
pub use mutation::Mutation;
pub use syntax::Syntax;

/// Each gives a text of its own, with the same line numbers. The most telling come first, spread over the program.
pub fn mutations(source: &[u8], syntax: Syntax) -> Vec<Mutation> {
    let code = Code::read(source, syntax);
    let mut edits = kinds::edits(&code);
    edits.retain(|edit| !code.is_ignored(edit.at));
    edits.sort_by_key(|edit| (edit.kind, edit.at));

    let mut seen = HashSet::from([hash(source)]);
    let distinct = edits
        .into_iter()
        .filter_map(|edit| Mutation::new(&code, edit))
        .filter(|mutation| seen.insert(hash(&mutation.apply(source))));
    order::in_rounds(distinct.collect())
}

fn hash(text: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text);
    hasher.finish()
}
