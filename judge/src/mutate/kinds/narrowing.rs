//! A narrower number type, or a dropped widening.

use super::narrow_c;
use crate::mutate::code::{Code, Precedence};
use crate::mutate::edit::{Edit, LexemeChange, MistakeKind};
use crate::mutate::syntax::Syntax;

const KIND: MistakeKind = MistakeKind::NarrowerType;
const RUST_TYPES: [(&str, &str); 5] = [
    ("i64", "i32"),
    ("u64", "u32"),
    ("i128", "i64"),
    ("u128", "u64"),
    ("f64", "f32"),
];

pub fn edits(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    match code.syntax {
        Syntax::C => edits.extend(narrow_c::edits(code)),
        Syntax::Java => {
            edits.extend(everywhere(code, "long", "int", |at| in_java(code, at)));
            if code.uses("long").count() > 1 {
                edits.extend(code.uses("long").filter_map(|at| java_counter(code, at)));
            }
        }
        Syntax::Rust => {
            for (wide, narrow) in RUST_TYPES {
                edits.extend(everywhere(code, wide, narrow, |at| {
                    in_rust(code, at, wide, narrow)
                }));
            }
            return edits;
        }
        Syntax::Python => return edits,
    }
    edits.extend(code.places().filter_map(|at| dropped_widening(code, at)));
    edits
}

/// Rust and Java refuse to mix widths, so the whole file changes at once.
fn everywhere(
    code: &Code,
    wide: &str,
    narrow: &str,
    new_text: impl Fn(usize) -> Option<String>,
) -> Option<Edit> {
    let changed: Vec<(usize, String)> = code
        .places()
        .filter_map(|at| Some((at, new_text(at)?)))
        .collect();
    let mut places = changed.iter().map(|(at, _)| *at);
    let first = places.find(|&at| code.text(at).ends_with(wide) && !code.is_ignored(at))?;
    let changes = changed
        .into_iter()
        .map(|(at, new)| LexemeChange::Replace(at..at + 1, new));
    Some(Edit::new(
        KIND,
        first,
        format!("every `{wide}` became `{narrow}`"),
        changes.collect(),
    ))
}

fn in_rust(code: &Code, at: usize, wide: &str, narrow: &str) -> Option<String> {
    let Some(numeral) = code.numeral(at) else {
        return code.is(at, wide).then(|| narrow.into());
    };
    // A literal that no longer fits would not build.
    let is_too_large = matches!(narrow, "i32" | "u32") && numeral.integer > Some(i32::MAX.into());
    let text = if is_too_large {
        numeral.with_value(1_000_000_000)
    } else {
        code.text(at).into()
    };
    Some(text.replace(wide, narrow)).filter(|new| new != code.text(at))
}

fn in_java(code: &Code, at: usize) -> Option<String> {
    if code
        .numeral(at)
        .is_some_and(|numeral| matches!(numeral.suffix, "L" | "l"))
    {
        return Some(format!("(int) {}", code.text(at)));
    }
    // A reader of the program's own may have both `nextInt` and `nextLong`.
    let is_own = || {
        code.uses(code.text(at))
            .any(|place| code.follows(place, "long"))
    };
    let new = match code.text(at) {
        "long" => "int",
        "Long" => "Integer",
        "parseLong" => "parseInt",
        "mapToLong" => "mapToInt",
        "comparingLong" => "comparingInt",
        "longValue" => "intValue",
        "nextLong" if !is_own() => "nextInt",
        _ => return None,
    };
    Some(new.into())
}

/// `long sum = 0;` builds as an `int` if only `+=` and the like change it, since those cast.
fn java_counter(code: &Code, at: usize) -> Option<Edit> {
    let assignments = code
        .uses(code.text(at + 1))
        .filter(|&place| code.is(place + 1, "="));
    let is_counter = code.is(at + 2, "=") && code.is(at + 3, "0 1") && code.is(at + 4, ";");
    (is_counter && assignments.count() == 1).then(|| Edit::replace(code, KIND, at..at + 1, "int"))
}

/// The cast of `(long long) a * b`, or the `1LL` of `1LL * a * b` and `1LL << k`.
fn dropped_widening(code: &Code, at: usize) -> Option<Edit> {
    // In C++, both arguments of these must have one type.
    if code.syntax == Syntax::C && code.is_argument_of(at, "min max") {
        return None;
    }
    if code.opens_cast(at) {
        let operand = code.operand_from(code.after(at), Precedence::Product);
        let widens = code.is(operand.end, "* + / <<") && narrow_c::narrower(code, at + 1).is_some();
        return widens.then(|| Edit::remove(code, KIND, at..code.after(at)));
    }
    let numeral = code
        .numeral(at)
        .filter(|numeral| numeral.suffix.contains(['l', 'L']))?;
    match (numeral.integer?, code.text(at + 1)) {
        (1, "*") => Some(Edit::remove(code, KIND, at..at + 2)),
        (small @ ..=1_000_000_000, next)
            if matches!(next, "*" | "<<")
                || code.follows(at, "*")
                || code.is_argument_of(at, "accumulate") =>
        {
            Some(Edit::replace(code, KIND, at..at + 1, &small.to_string()))
        }
        _ => None,
    }
}
