//! A narrower type in one declaration or alias of C or C++.

use std::ops::Range;

use crate::mutate::code::Code;
use crate::mutate::edit::{Edit, LexemeChange, MistakeKind};

const TYPE_WORDS: &str = "unsigned signed long int double int64_t uint64_t __int64 __int128";

pub fn edits(code: &Code) -> Vec<Edit> {
    let starts = code
        .places()
        .filter(|&at| !code.follows(at, TYPE_WORDS) || code.follows(at.wrapping_sub(1), "define"));
    starts.filter_map(|at| narrowed(code, at)).collect()
}

/// The wide type that starts here, directly or by an alias, and the next narrower one.
pub fn narrower(code: &Code, at: usize) -> Option<(Range<usize>, &'static str)> {
    spelled_out(code, at).or_else(|| {
        let name = code
            .uses(code.text(at))
            .next()
            .filter(|&name| name < at && code.ends_type(name))?;
        let is_defined_here = |start: &usize| alias_name(code, *start) == Some(name);
        let start = (code.statement_start(name)..name + 3).find(is_defined_here)?;
        Some((at..at + 1, spelled_out(code, start)?.1))
    })
}

fn spelled_out(code: &Code, at: usize) -> Option<(Range<usize>, &'static str)> {
    let words = at..(at..).find(|&end| !code.is(end, TYPE_WORDS))?;
    let has = |choices| code.contains(words.clone(), choices);
    let new = if code.follows(at, "define ::") {
        return None;
    } else if has("double") {
        if has("long") { "double" } else { "float" }
    } else if has("__int128") {
        "long long"
    } else if has("uint64_t") || (has("unsigned") && has("long")) {
        "unsigned"
    } else if has("long int64_t __int64") {
        "int"
    } else {
        return None;
    };
    Some((words, new))
}

/// The name that a `typedef`, `using` or `#define` gives to the type that starts here.
fn alias_name(code: &Code, start: usize) -> Option<usize> {
    let two_before = start.wrapping_sub(2);
    if code.follows(start, "typedef") {
        Some(code.statement(start).end.wrapping_sub(1))
    } else if code.is(two_before, "define") {
        Some(start - 1)
    } else {
        (code.follows(start, "=") && code.follows(two_before, "using")).then_some(two_before)
    }
}

fn narrowed(code: &Code, at: usize) -> Option<Edit> {
    let (wide, new) = narrower(code, at)?;
    let uses: Vec<usize> = match alias_name(code, at) {
        Some(alias) => {
            code.uses(code.text(alias)).nth(1)?;
            let names = code
                .uses(code.text(alias))
                .flat_map(|start| declared_names(code, start + 1));
            names.flat_map(|name| code.uses(code.text(name))).collect()
        }
        None => uses_of_declared(code, wide.end)?,
    };
    // A variable that `scanf` reads stays wide, since a format that does not match is another mistake.
    let is_scanned = |place: &&usize| code.is_argument_of(**place, "scanf fscanf sscanf");
    let scanned: Vec<&str> = uses
        .iter()
        .filter(is_scanned)
        .map(|&place| code.text(place))
        .collect();
    let mut edit = if scanned.is_empty() {
        Edit::replace(code, MistakeKind::NarrowerType, wide, new)
    } else if alias_name(code, at).is_none() {
        split_declaration(code, wide, new, &scanned)?
    } else {
        return None;
    };
    let wide_name = if matches!(new, "float" | "double") {
        "double"
    } else {
        "long long"
    };
    let mut calls: Vec<usize> = uses
        .iter()
        .flat_map(|&place| code.brackets_around(place))
        .collect();
    calls.sort_unstable();
    calls.dedup();
    for open in calls {
        edit.changes.extend(kept_working(code, open, wide_name));
    }
    Some(edit)
}

/// Makes `long long n; int sum;` of `long long n, sum;`, where `n` is among those that are `kept`.
fn split_declaration(code: &Code, wide: Range<usize>, new: &str, kept: &[&str]) -> Option<Edit> {
    let names = declared_names(code, wide.end);
    let is_kept = |name: usize| kept.contains(&code.text(name));
    let first_narrowed = *names.iter().find(|&&name| !is_kept(name))?;
    let is_own_statement = code.statement_start(wide.start) == wide.start
        && code
            .parent(wide.start)
            .is_none_or(|open| code.is(open, "{"));
    if !is_own_statement || names[0] != wide.end {
        return None;
    }
    let old = code.quote(wide.clone());
    let mut changes: Vec<LexemeChange> = Vec::new();
    if !is_kept(names[0]) {
        changes.push(LexemeChange::Replace(wide.clone(), new.into()));
    }
    for pair in names
        .windows(2)
        .filter(|pair| is_kept(pair[0]) != is_kept(pair[1]))
    {
        let next_type = if is_kept(pair[1]) { &old } else { new };
        let space = if code.quote(pair[1] - 1..pair[1] + 1).starts_with(", ") {
            ""
        } else {
            " "
        };
        let comma = pair[1] - 1..pair[1];
        changes.push(LexemeChange::Replace(
            comma,
            format!("; {next_type}{space}"),
        ));
    }
    let what = format!("`{old}` became `{new}` for `{}`", code.text(first_narrowed));
    Some(Edit::new(
        MistakeKind::NarrowerType,
        first_narrowed,
        what,
        changes,
    ))
}

/// The names declared after a type that ends before `type_end`, or that is a template's argument.
fn declared_names(code: &Code, type_end: usize) -> Vec<usize> {
    let first = (type_end..)
        .find(|&at| !code.is_in_type(at))
        .unwrap_or(type_end);
    let is_parameter = code
        .parent(first)
        .is_some_and(|open| !code.is(open, "{") && !code.follows(open, "for"));
    let end = code.next_of(first, if is_parameter { "," } else { "; { : \n" });
    let starts = code
        .split(first..end, ",")
        .into_iter()
        .map(|declarator| declarator.start);
    starts.filter(|&name| code.is_name(name)).collect()
}

/// `None` where the type cannot change alone, or where that could not matter.
fn uses_of_declared(code: &Code, type_end: usize) -> Option<Vec<usize>> {
    let names = declared_names(code, type_end);
    let first = *names.first()?;
    let is_small_constant = |name: usize| {
        code.definition(name)
            .and_then(|part| code.value(part))
            .is_some_and(|value| i32::try_from(value).is_ok())
    };
    let counts_loop = code.is_argument_of(first, "for") && code.is(first + 2, "0 1");
    if counts_loop
        || names
            .iter()
            .all(|&name| is_small_constant(name) && code.parent(name).is_none())
    {
        return None;
    }
    let scope_end = match code.parent(first) {
        Some(open) if code.is(open, "{") && code.follows(open, ")") => code.partner(open),
        _ => code.places().end,
    };
    let mut uses = Vec::new();
    for name in names {
        let later = code
            .uses(code.text(name))
            .filter(|&at| name < at && at < scope_end);
        let is_container = code.is_in_type(type_end) || code.is(name + 1, "[");
        for at in later {
            let is_passed_whole = is_container
                && !code.is(at + 1, "[ .")
                && !code.is_argument_of(at, "memset sizeof sort all");
            if is_passed_whole || code.is_argument_of(at, "swap") {
                return None;
            }
            uses.push(at);
        }
    }
    Some(uses)
}

/// What a call needs to mean the same with a narrower argument.
fn kept_working(code: &Code, open: usize, wide: &str) -> Vec<LexemeChange> {
    if code.follows(open, "printf") {
        return widened_for_format(code, open);
    }
    let is_own = |at: usize| code.follows(at, "define") || code.ends_type(at.wrapping_sub(1));
    if code.follows(open, "min max") && !code.uses(code.text(open - 1)).any(is_own) {
        return vec![LexemeChange::Prefix(open, format!("<{wide}>"))];
    }
    Vec::new()
}

/// Casts the arguments back to what the format says, which prints what a narrower format would.
fn widened_for_format(code: &Code, open: usize) -> Vec<LexemeChange> {
    let format = code.text(open + 1).replace("%%", "");
    let conversions = format.split('%').skip(1);
    let mut changes = Vec::new();
    for (conversion, argument) in conversions.zip(code.arguments(open).into_iter().skip(1)) {
        let letters = conversion.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let cast = match letters.as_bytes() {
            [b'l', b'l', ..] | [b'I', b'6', b'4', ..] => "(long long)(",
            [b'l', b'd' | b'u' | b'i', ..] => "(long)(",
            [b'L', ..] => "(long double)(",
            _ => continue,
        };
        changes.push(LexemeChange::Prefix(argument.start, cast.into()));
        changes.push(LexemeChange::Suffix(argument.end - 1, ")".into()));
    }
    changes
}
