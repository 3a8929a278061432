mod kinds;
mod properties;

use std::path::Path;

use super::{Mutation, Syntax, mutations};

fn only(source: &str, syntax: Syntax, what: &str) -> Mutation {
    let mut all = mutations(source.as_bytes(), syntax);
    all.retain(|mutation| mutation.what == what);
    assert_eq!(all.len(), 1, "{what}");
    all.remove(0)
}

#[test]
fn the_syntax_is_known_by_name_or_else_by_extension() {
    assert_eq!(Syntax::of("cpp", Path::new("a.txt")), Some(Syntax::C));
    assert_eq!(Syntax::of("pypy", Path::new("a.py")), Some(Syntax::Python));
    assert_eq!(Syntax::of("go", Path::new("a.go")), None);
}

#[test]
fn a_mutation_shows_its_line_and_numbers() {
    let source = "\u{feff}LIMIT = 10 ** 5\r\nif a:\r\n\tb = n <= LIMIT - 3\r\n";
    let mutation = only(source, Syntax::Python, "`<=` became `<`");
    let (before, after) = mutation.lines(source.as_bytes());
    assert_eq!(
        (mutation.line, &*before, &*after),
        (3, "b = n <= LIMIT - 3", "b = n < LIMIT - 3")
    );
    assert_eq!(mutation.numbers_nearby(), [100_000, 3]);
}

#[test]
fn a_long_line_is_cut_around_the_change() {
    let source = format!("f({0}a <= b, {0})", "name, ".repeat(100));
    let (before, after) = only(&source, Syntax::Python, "`<=` became `<`").lines(source.as_bytes());
    assert!(before.contains("a <= b") && after.contains("a < b"));
    assert!(after.starts_with("...") && after.ends_with("...") && after.len() < 130);
}

#[test]
fn every_line_has_a_turn_before_any_has_two() {
    let source = "a = b < c + 2\n".repeat(8);
    let first = &mutations(source.as_bytes(), Syntax::Python)[..8];
    let lines: Vec<u64> = first.iter().map(|mutation| mutation.line).collect();
    assert_eq!(lines, [8, 4, 2, 6, 1, 5, 3, 7]);
    assert!(
        first
            .iter()
            .all(|mutation| mutation.what == "`<` became `<=`")
    );
}

#[test]
fn a_long_table_is_sampled() {
    let source = format!("table = [{}]", "7, ".repeat(2000));
    let count = mutations(source.as_bytes(), Syntax::Python).len();
    assert!((20..=40).contains(&count), "{count}");
}
