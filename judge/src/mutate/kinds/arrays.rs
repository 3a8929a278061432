//! A shorter array.

use std::collections::HashSet;
use std::ops::Range;

use super::bounds::shifted;
use crate::mutate::code::{Code, Precedence};
use crate::mutate::edit::{Edit, MistakeKind, Wrapping};
use crate::mutate::syntax::Syntax;

const KIND: MistakeKind = MistakeKind::ShorterArray;

/// The expressions that give arrays their lengths.
pub fn sizes(code: &Code) -> Vec<Range<usize>> {
    let size_at = |at: usize| match (code.syntax, code.text(at)) {
        (Syntax::C, "(") => of_vector(code, at),
        (Syntax::C | Syntax::Java, "[") => is_declared(code, at).then(|| code.inside(at)),
        (Syntax::Rust, "[") => code.split(code.inside(at), ";").get(1).cloned(),
        (Syntax::Python, "[") => of_list(code, at),
        _ => None,
    };
    code.places()
        .filter_map(size_at)
        .filter(|size| !size.is_empty())
        .collect()
}

/// The sizes, and the definitions of the constants that are used only in them.
pub fn sizing_places(code: &Code, sizes: &[Range<usize>]) -> HashSet<usize> {
    let mut places: HashSet<usize> = sizes.iter().cloned().flatten().collect();
    for name in code.places().rev() {
        let Some(definition) = code.definition(name) else {
            continue;
        };
        let others = || code.uses(code.text(name)).filter(|&at| at != name);
        if code.value(definition.clone()).is_none() || !others().any(|at| places.contains(&at)) {
            continue;
        }
        let is_only_size = others().all(|at| places.contains(&at));
        places.extend(if is_only_size {
            definition
        } else {
            padding(code, definition)
        });
    }
    places
}

/// The `+ 5` of `100000 + 5`.
fn padding(code: &Code, size: Range<usize>) -> Range<usize> {
    match code.loosest(size.clone()) {
        Some((Precedence::Sum, plus)) if code.is(plus, "+") => plus..size.end,
        _ => size.end..size.end,
    }
}

fn of_vector(code: &Code, open: usize) -> Option<Range<usize>> {
    let before = open.checked_sub(1)?;
    let type_end = if code.is_name(before) {
        before.checked_sub(1)?
    } else {
        before
    };
    let template = (0..=type_end).rfind(|&at| !code.is_in_type(at))?;
    let start = code.statement_start(open);
    let is_later_name = code.is(type_end, ",") && code.parent(open) == code.parent(start);
    let is_vector = code.is(
        if is_later_name { start } else { template },
        "vector vi vll vl vvi",
    );
    let is_made = is_vector && !code.is(code.after(open), "{ const");
    let size = code.arguments(open).into_iter().next()?;
    let is_number =
        !code.ends_type(size.start) && !code.contains(size.clone(), "begin all vector {");
    (is_number && (is_made || code.is(before, "resize assign"))).then_some(size)
}

fn is_declared(code: &Code, open: usize) -> bool {
    let mut first = open;
    while code.follows(first, "]") && code.partner(first - 1) < first - 1 {
        first = code.partner(first - 1);
    }
    let (name, before) = (first.wrapping_sub(1), first.wrapping_sub(2));
    if code.is(before, "new") {
        return true;
    }
    let in_list = || {
        let start = code.statement_start(name);
        code.is(before, ",")
            && code.parent(start) == code.parent(name)
            && (code.ends_type(start) || code.is(start, "static vector pair"))
    };
    code.syntax == Syntax::C && code.is_name(name) && (code.ends_type(before) || in_list())
}

fn of_list(code: &Code, open: usize) -> Option<Range<usize>> {
    let times = code.after(open);
    let is_repeated = code.is(times, "*") && !code.ends_operand(open.wrapping_sub(1));
    is_repeated.then(|| match code.operand_from(times + 1, Precedence::Product) {
        size if code.is(size.start, "(") && code.after(size.start) == size.end => {
            code.inside(size.start)
        }
        size => size,
    })
}

pub fn edits(code: &Code, size: Range<usize>) -> Vec<Edit> {
    if must_stay(code, &size) {
        return Vec::new();
    }
    let Some(old) = code.value(size.clone()) else {
        return of_unknown_size(code, size);
    };
    let lengths = [just_too_short(old), old / 2, old / 10];
    let tried = match old {
        ..2 => 0,
        2..10 => 1,
        10..1000 => 2,
        _ => 3,
    };
    let shorten = |&new: &i128| {
        let what = format!("the array's length of {old} became {new}");
        Edit::replace(code, KIND, size.clone(), &new.to_string())
            .described(&what)
            .with_numbers(old, new)
    };
    lengths[..tried].iter().map(shorten).collect()
}

/// Whether an initializer or a type elsewhere holds it to its length.
fn must_stay(code: &Code, size: &Range<usize>) -> bool {
    let Some(open) = code.parent(size.start).filter(|&open| code.is(open, "[")) else {
        return false;
    };
    match code.syntax {
        Syntax::C => {
            let end = code.next_of(open, "= , ; {");
            let has_values =
                code.is(end, "=") && (!code.is(end + 1, "{") || code.inside(end + 1).len() > 1);
            has_values || code.parent(open).is_some_and(|around| code.is(around, "("))
        }
        Syntax::Rust if !code.follows(open, "!") => {
            let start = code.statement_start(open);
            !code.is(start, "let") || code.contains(start..open, ":")
        }
        _ => false,
    }
}

/// A length such as 100005 has room to spare: the bound is the round number below it.
fn just_too_short(length: i128) -> i128 {
    if length < 20 {
        return length.saturating_sub(1);
    }
    let unit = 10_i128.pow(length.ilog10().saturating_sub(1).max(1));
    let spare = length % unit;
    if (2..=length / 10).contains(&spare) {
        length - spare - 1
    } else {
        length - 1
    }
}

fn of_unknown_size(code: &Code, size: Range<usize>) -> Vec<Edit> {
    // Without brackets, `[0] * n - 1` would subtract from the list.
    if code.follows(size.start, "*") {
        let new = format!("({} - 1)", code.text(size.start));
        return Vec::from_iter((size.len() == 1).then(|| Edit::replace(code, KIND, size, &new)));
    }
    let wrapping = if size.len() > 1 {
        Wrapping::Bracketed
    } else {
        Wrapping::Bare
    };
    let halved = if code.syntax == Syntax::Python {
        " // 2"
    } else {
        " / 2"
    };
    let spare = padding(code, size.clone());
    let one_short = match code.value(spare.start + 1..spare.end) {
        Some(2..) => Some(Edit::remove(code, KIND, spare)),
        _ => shifted(code, KIND, size.clone(), -1),
    };
    let half = Edit::append(code, MistakeKind::Blatant, size, halved, wrapping);
    one_short.into_iter().chain([half]).collect()
}
