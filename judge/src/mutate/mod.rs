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

use code::Code;
pub use mutation::Mutation;
pub use syntax::Syntax;

/// In lexemes. No one writes a longer line by hand, and each of its mutants would cost its length.
const LONGEST_LINE: usize = 10_000;

/// Each gives a text of its own, with the same line numbers. The most telling come first, spread over the program.
pub fn mutations(source: &[u8], syntax: Syntax) -> Vec<Mutation> {
    let code = Code::read(source, syntax);
    let mut edits = kinds::edits(&code);
    let is_wanted = |at: usize| !code.is_ignored(at) && code.same_line(at).len() <= LONGEST_LINE;
    edits.retain(|edit| is_wanted(edit.at));
    edits.sort_by_key(|edit| (edit.kind, edit.at));

    let mut seen = HashSet::new();
    let distinct = edits
        .into_iter()
        .filter_map(|edit| Mutation::new(&code, edit))
        .filter(|mutation| {
            mutation
                .fingerprint(source)
                .is_some_and(|own| seen.insert(own))
        });
    order::in_rounds(distinct.collect())
}
