//! A changed constant: off by one, or an "infinity" that is too small.

use std::ops::Range;

use super::bounds::{is_offset_by_one, shifted};
use crate::mutate::code::{Code, Precedence};
use crate::mutate::edit::{Edit, MistakeKind};
use crate::mutate::syntax::Syntax;

/// From here on, a number is taken for a modulus or an "infinity".
const LARGE: i128 = 1_000_000;
/// In lexemes.
const LONGEST_TABLE: usize = 64;
const BILLION: i128 = 1_000_000_000;

pub fn edits(code: &Code, at: usize) -> Vec<Edit> {
    if code.is_in_type(at) || is_skipped_entry(code, at) {
        return Vec::new();
    }
    if let Some((part, value)) = named_limit(code, at) {
        return vec![less_extreme(code, part, value, |new| new.to_string())];
    }
    let Some(numeral) = code.numeral(at) else {
        return negated_infinity(code, at).into_iter().collect();
    };
    let Some(value) = numeral.integer else {
        return coarser_tolerance(code, at, numeral.real)
            .into_iter()
            .collect();
    };
    if let Some((power, value)) = large_power(code, at) {
        return vec![less_extreme(code, power, value, |new| {
            numeral.with_value(new)
        })];
    }
    let mut edits = Vec::new();
    if value >= LARGE {
        edits.push(less_extreme(code, at..at + 1, value, |new| {
            numeral.with_value(new)
        }));
    }
    for &by in steps(code, at, value) {
        if value + by == 0 && code.is_negated(at) {
            let edit = Edit::replace(
                code,
                MistakeKind::Constant,
                at - 1..at + 1,
                &numeral.with_value(0),
            );
            edits.push(edit.with_numbers(-1, 0));
        } else {
            edits.extend(shifted(code, MistakeKind::Constant, at..at + 1, by));
        }
    }
    edits
}

/// The outermost bracket of the list of values that it is an entry of.
fn table_around(code: &Code, at: usize) -> Option<usize> {
    if !code.follows(at, ", { [ ( - :") {
        return None;
    }
    let lists = code
        .brackets_around(at)
        .take_while(|&open| code.follows(open, "= , { [ ( ]"));
    lists.last()
}

/// Of a long table, a few entries stand for all.
fn is_skipped_entry(code: &Code, at: usize) -> bool {
    let Some(table) = table_around(code, at).map(|open| code.inside(open)) else {
        return false;
    };
    let stride = table.len().div_ceil(LONGEST_TABLE).max(1);
    // An entry and its comma are two lexemes.
    !((at - table.start) / 2).is_multiple_of(stride)
}

/// The `5` of `1e9 + 5`, but not the `7` of `1e9 + 7`.
fn is_padding(code: &Code, at: usize) -> bool {
    if !code.follows(at, "+") {
        return false;
    }
    let base = code.value(code.operand_before(at - 1, Precedence::Sum));
    base.is_some_and(|base| base >= 1000) && !code.is(at, "7 9")
}

fn may_be_modulus(value: i128) -> bool {
    [2, 3, 5].iter().all(|factor| value % factor != 0)
}

fn steps(code: &Code, at: usize, value: i128) -> &'static [i128] {
    let before = at.wrapping_sub(1);
    let is_compared = code.operator(before) == Some(Precedence::Comparison);
    let is_in_power = code.follows(at, "<< **") && large_power(code, at.wrapping_sub(2)).is_some();
    let is_in_table = table_around(code, at).is_some() && code.is(at + 1, ", }");
    let is_arm = code.is(at + 1, "=> |") && code.syntax == Syntax::Rust;
    if is_offset_by_one(code, before) || is_in_power || is_arm || is_padding(code, at) {
        &[]
    } else if code.text(at).starts_with("0x") || code.text(at).starts_with("0b") {
        // A mask gets one bit wrong.
        if value % 2 == 0 { &[1] } else { &[-1] }
    } else if value >= LARGE {
        // One less is still an infinity.
        if is_compared || may_be_modulus(value) {
            &[-1]
        } else {
            &[]
        }
    } else if code.follows(at, "..") || (code.follows(at, "< >=") && is_compared) {
        // The other step is the same as the operator off by one.
        &[-1]
    } else if value == 0 || code.follows(at, "> <= / // %") || is_in_table {
        &[1]
    } else if value == 1 {
        &[-1]
    } else {
        &[1, -1]
    }
}

/// Such as `1 << 30` or `10 ** 9`.
fn large_power(code: &Code, at: usize) -> Option<(Range<usize>, i128)> {
    let value = code.value(at..at.checked_add(3)?)?;
    (code.is(at + 1, "<< **") && value >= LARGE).then_some((at..at + 3, value))
}

fn named_limit(code: &Code, at: usize) -> Option<(Range<usize>, i128)> {
    let (narrow, wide) = (i128::from(i32::MAX), i128::from(i64::MAX));
    let (length, value) = match (code.text(at), code.text(at + 2)) {
        ("INT_MAX" | "INT32_MAX", _) => (1, narrow),
        ("LLONG_MAX" | "LONG_MAX" | "INT64_MAX", _) => (1, wide),
        ("INT_MIN" | "INT32_MIN" | "LLONG_MIN" | "LONG_MIN" | "INT64_MIN", _) => (1, -narrow),
        ("Integer", "MAX_VALUE") | ("i32" | "u32", "MAX") => (3, narrow),
        ("Long", "MAX_VALUE")
        | ("i64" | "u64" | "usize", "MAX")
        | ("math", "inf")
        | ("sys", "maxsize") => (3, wide),
        ("Integer" | "Long", "MIN_VALUE") | ("i32" | "i64", "MIN") => (3, -narrow),
        ("float", "'inf'" | "\"inf\"") => (4, wide),
        ("float", "'-inf'" | "\"-inf\"") => (4, -wide),
        _ => return None,
    };
    (!code.follows(at, "::")).then_some((at..at + length, value))
}

fn less_extreme(
    code: &Code,
    part: Range<usize>,
    old: i128,
    write: impl Fn(i128) -> String,
) -> Edit {
    if code.is_negated(part.start) {
        return Edit::replace(
            code,
            MistakeKind::Extreme,
            part.start - 1..part.end,
            &write(0),
        );
    }
    let new = match old {
        ..0 => 0,
        _ if old > 10 * BILLION => BILLION,
        _ if old >= 100 * LARGE => LARGE,
        _ => old / 100,
    };
    Edit::replace(code, MistakeKind::Extreme, part, &write(new)).with_numbers(old, new)
}

fn negated_infinity(code: &Code, at: usize) -> Option<Edit> {
    if !code.is_negated(at) {
        return None;
    }
    let is_infinity =
        code.is(at, "inf INF") || code.value(at..at + 1).is_some_and(|value| value >= LARGE);
    is_infinity.then(|| Edit::replace(code, MistakeKind::Extreme, at - 1..at + 1, "0"))
}

fn coarser_tolerance(code: &Code, at: usize, value: f64) -> Option<Edit> {
    (value < 1e-4).then(|| Edit::replace(code, MistakeKind::Extreme, at..at + 1, "1e-2"))
}
