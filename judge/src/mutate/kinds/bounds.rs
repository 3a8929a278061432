//! A bound that is off by one: of a loop, a range, a slice or an index.

use std::ops::Range;

use crate::mutate::code::{Code, Precedence};
use crate::mutate::edit::{Edit, MistakeKind, Wrapping};
use crate::mutate::syntax::Syntax;

/// An expression, and what is added to it.
type BoundShift = (Range<usize>, i128);

pub fn edits(code: &Code, at: usize) -> Vec<Edit> {
    let shifts = match (code.syntax, code.text(at)) {
        (Syntax::C | Syntax::Java, "for") => in_for(code, at + 1),
        (Syntax::C, _) if is_loop_macro(code, at) => in_range(&code.arguments(at + 1)[1..]),
        (Syntax::Python, "range" | "xrange") if code.is(at + 1, "(") => {
            in_python_range(code, at + 1)
        }
        (Syntax::Python, "[") => in_slice(code, at),
        (Syntax::Rust, ".." | "..=") => in_rust_range(code, at),
        _ => Vec::new(),
    };
    let shifted = shifts
        .into_iter()
        .filter_map(|(bound, by)| shifted(code, MistakeKind::Bound, bound, by));
    let mut edits: Vec<Edit> = shifted.collect();
    edits.extend(other_range_operator(code, at));
    edits.extend(shifted_variable(code, at));
    if is_offset_by_one(code, at) {
        edits.push(Edit::remove(code, MistakeKind::Bound, at..at + 2));
    }
    edits
}

/// Whether it is the sign of a `+ 1` or `- 1`.
pub fn is_offset_by_one(code: &Code, at: usize) -> bool {
    code.operator(at) == Some(Precedence::Sum)
        && code.is(at + 1, "1")
        && code.operand_from(at + 1, Precedence::Sum).len() == 1
}

/// Adds 1 or -1 to an expression, as a person would write it.
pub fn shifted(code: &Code, kind: MistakeKind, bound: Range<usize>, by: i128) -> Option<Edit> {
    let last = bound.clone().last()?;
    if let Some(numeral) = code.numeral(last).filter(|_| bound.len() == 1) {
        let old = numeral.integer?;
        let new = old.checked_add(by).filter(|&new| new >= 0)?;
        return Some(
            Edit::replace(code, kind, bound, &numeral.with_value(new)).with_numbers(old, new),
        );
    }
    let (opposite, operation) = if by > 0 { ("-", " + 1") } else { ("+", " - 1") };
    let is_loose = code
        .loosest(bound.clone())
        .is_some_and(|(precedence, _)| precedence < Precedence::Sum);
    if is_loose {
        Some(Edit::append(
            code,
            kind,
            bound,
            operation,
            Wrapping::Bracketed,
        ))
    } else if bound.len() > 2 && code.is(last - 1, opposite) && is_offset_by_one(code, last - 1) {
        Some(Edit::remove(code, kind, last - 1..last + 1))
    } else {
        Some(Edit::append(code, kind, bound, operation, Wrapping::Bare))
    }
}

/// One step fewer at either end. One more at the end is a changed comparison.
fn in_for(code: &Code, open: usize) -> Vec<BoundShift> {
    let [start, condition, step] = &code.split(code.inside(open), ";")[..] else {
        return Vec::new();
    };
    let is_comparison = |&at: &usize| code.is(at, "< <= > >=") && code.operator(at).is_some();
    let Some(comparison) = code.outermost(condition.clone()).find(is_comparison) else {
        return Vec::new();
    };
    let forward = if code.contains(step.clone(), "-- -=") {
        -1
    } else {
        1
    };
    let mut shifts = Vec::new();
    if let Some(equals) = code.outermost(start.clone()).find(|&at| code.is(at, "=")) {
        shifts.push((
            code.operand_from(equals + 1, Precedence::Separator),
            forward,
        ));
    }
    if code.is(comparison, "< >") {
        shifts.push((
            code.operand_from(comparison + 1, Precedence::Comparison),
            -forward,
        ));
    }
    shifts
}

/// A use of a macro such as `rep(i, 0, n)`.
fn is_loop_macro(code: &Code, at: usize) -> bool {
    let defines_loop = |name: usize| {
        let body = code.after(name + 1);
        name != at
            && code.follows(name, "define")
            && code.is(body, "for")
            && code.contains(code.inside(body + 1), "< <= > >=")
    };
    code.is_name(at)
        && code.is(at + 1, "(")
        && code.uses(code.text(at)).take(1).any(defines_loop)
        && code.arguments(at + 1).len() > 1
}

fn in_range(bounds: &[Range<usize>]) -> Vec<BoundShift> {
    match bounds {
        [] => Vec::new(),
        [end] => vec![(end.clone(), -1), (end.clone(), 1)],
        [start, end, ..] => vec![(end.clone(), -1), (start.clone(), 1), (end.clone(), 1)],
    }
}

fn in_python_range(code: &Code, open: usize) -> Vec<BoundShift> {
    let arguments = code.arguments(open);
    let goes_down = arguments
        .get(2)
        .is_some_and(|step| code.is(step.start, "-"));
    let forward = if goes_down { -1 } else { 1 };
    in_range(&arguments)
        .into_iter()
        .map(|(bound, by)| (bound, by * forward))
        .collect()
}

fn in_slice(code: &Code, open: usize) -> Vec<BoundShift> {
    let parts = code.split(code.inside(open), ":");
    if parts.len() > 1 && code.ends_operand(open.wrapping_sub(1)) {
        return in_range(&parts);
    }
    Vec::new()
}

fn in_rust_range(code: &Code, at: usize) -> Vec<BoundShift> {
    let start = code.operand_before(at, Precedence::Separator);
    let end = code.operand_from(at + 1, Precedence::Separator);
    if code.is(end.end, "=>") || code.text(end.start).ends_with('\'') || code.follows(at, ",") {
        return Vec::new();
    }
    let mut shifts = vec![(start, 1)];
    if code.is(at, "..") {
        shifts.push((end, -1));
    }
    shifts
}

fn other_range_operator(code: &Code, at: usize) -> Option<Edit> {
    let new = match code.text(at) {
        ".." if !code.follows(at, ", {") => "..=",
        "..=" => "..",
        _ => return None,
    };
    let has_end = !code.operand_from(at + 1, Precedence::Separator).is_empty();
    has_end.then(|| Edit::replace(code, MistakeKind::Bound, at..at + 1, new))
}

/// The `i` of `a[i]`, or the `mid` of `low = mid`.
fn shifted_variable(code: &Code, at: usize) -> Option<Edit> {
    let is_index =
        code.follows(at, "[") && code.is(at + 1, "]") && code.ends_operand(at.wrapping_sub(2));
    let is_assigned = code.follows(at, "=") && code.is(at + 1, "; \n");
    let (kind, by) = match (is_index, is_assigned) {
        (true, _) => (MistakeKind::Blatant, -1),
        (_, true) => (MistakeKind::Bound, 1),
        _ => return None,
    };
    let is_integer = code.is_name(at)
        && code
            .uses(code.text(at))
            .any(|name| declares_integer(code, name));
    shifted(code, kind, at..at + 1, by).filter(|_| is_integer)
}

fn declares_integer(code: &Code, name: usize) -> bool {
    let after = || code.same_line(name).filter(|&at| at > name);
    let is_halved = || {
        code.is(name + 1, "=") && after().any(|at| code.is(at, "/ // >>") && code.is(at + 1, "1 2"))
    };
    let counts = || code.follows(name, "for") && after().any(|at| code.is(at, "range .. ..="));
    match code.syntax {
        Syntax::C | Syntax::Java => {
            code.follows(name, "int long ll size_t")
                || (code.follows(name, "(") && is_loop_macro(code, name.wrapping_sub(2)))
        }
        Syntax::Rust | Syntax::Python => counts() || is_halved(),
    }
}
