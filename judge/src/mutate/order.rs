//! The order in which mutations are tried.

use std::collections::HashMap;
use std::hash::Hash;

use super::edit::MistakeKind;
use super::mutation::Mutation;

/// Each round takes one mutation from every line, and a line takes turns among its kinds.
pub fn in_rounds(mutations: Vec<Mutation>) -> Vec<Mutation> {
    let is_blatant = |mutation: &Mutation| mutation.kind == MistakeKind::Blatant;
    let mut turns = numbered(mutations, |mutation| (mutation.line, mutation.kind));
    turns.sort_by_key(|(turn, mutation)| (is_blatant(mutation), *turn, mutation.kind));

    let by_turn = turns.into_iter().map(|(_, mutation)| mutation).collect();
    let mut rounds = numbered(by_turn, |mutation| mutation.line);
    // With their bits reversed, neighbouring line numbers are far apart.
    rounds.sort_by_key(|(round, mutation)| {
        (
            is_blatant(mutation),
            *round,
            mutation.kind,
            mutation.line.reverse_bits(),
        )
    });
    rounds.into_iter().map(|(_, mutation)| mutation).collect()
}

/// Gives each its place among those with the same key.
fn numbered<K: Hash + Eq>(
    mutations: Vec<Mutation>,
    key: impl Fn(&Mutation) -> K,
) -> Vec<(usize, Mutation)> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    let number = |mutation| {
        let count = counts.entry(key(&mutation)).or_default();
        *count += 1;
        (*count, mutation)
    };
    mutations.into_iter().map(number).collect()
}
