//! The parts of a source where a change would say nothing about the cases.

use std::ops::Range;

use super::{Code, LINE_END};
use crate::mutate::syntax::Syntax;

/// A statement with one of these checks, logs or only makes the program faster.
const BOILERPLATE: &str = "sync_with_stdio exceptions freopen setvbuf reserve shrink_to_fit flush fflush \
    assert static_assert assert_eq assert_ne debug_assert debug_assert_eq cerr clog stderr eprintln eprint dbg \
    setrecursionlimit stack_size srand";
/// The arguments of these are settings.
const SETTINGS: &str =
    "exit setprecision precision with_capacity lru_cache sizeof BufferedReader Thread";
/// The language or its library calls these.
const CALLED_UNSEEN: &str = "main run cmp partial_cmp eq fmt next default from drop add sub mul div neg index \
    add_assign sub_assign mul_assign compare compareTo equals hashCode toString begin end";

pub fn parts(code: &Code) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    for at in code.places() {
        parts.extend(boilerplate(code, at));
        parts.extend(unused_function(code, at));
        parts.extend(match code.syntax {
            Syntax::C => directive(code, at).or_else(|| in_c_or_java(code, at)),
            Syntax::Java => in_c_or_java(code, at),
            Syntax::Rust => in_rust(code, at),
            Syntax::Python => in_python(code, at),
        });
        if code.syntax == Syntax::C {
            parts.extend(inactive_lines(code, at));
        }
    }
    parts
}

fn boilerplate(code: &Code, at: usize) -> Option<Range<usize>> {
    if code.is(at, SETTINGS) && code.is(at + 1, "(") {
        return Some(at + 1..code.after(at + 1));
    }
    let unties = code.is(at, "tie") && code.follows(at, ". ->");
    let logs = code.is(at, "err") && code.follows(at, ".") && code.syntax == Syntax::Java;
    if !(code.is(at, BOILERPLATE) || unties || logs) {
        return None;
    }
    let start = (0..=at).rfind(|&start| code.starts_statement(start))?;
    Some(code.statement(start))
}

fn is_unused(code: &Code, name: usize) -> bool {
    code.uses(code.text(name)).nth(1).is_none()
}

fn unused_function(code: &Code, name: usize) -> Option<Range<usize>> {
    let text = code.text(name);
    if !code.is(name + 1, "( <")
        || !is_unused(code, name)
        || code.is(name, CALLED_UNSEEN)
        || text.starts_with("__")
    {
        return None;
    }
    let before = name.checked_sub(1)?;
    let open = match code.syntax {
        // An f-string may hold the only call.
        Syntax::Python if code.is(before, "def") && !is_in_string(code, text) => {
            return Some(name..code.python_block_end(before));
        }
        Syntax::Rust if code.is(before, "fn") => code.next_of(name, "{ ;"),
        Syntax::C | Syntax::Java if code.ends_type(before) && code.is_name(name) => {
            code.next_of(name, "{ ; \n")
        }
        _ => return None,
    };
    code.is(open, "{")
        .then(|| code.statement_start(name)..code.after(open))
}

fn is_in_string(code: &Code, name: &str) -> bool {
    code.places()
        .any(|at| code.text(at).contains('{') && code.text(at).contains(name))
}

fn directive(code: &Code, at: usize) -> Option<Range<usize>> {
    if !code.is(at, "#") {
        return None;
    }
    let is_used_macro = code.is(at + 1, "define") && !is_unused(code, at + 2);
    let end = (at..code.places().end).find(|&end| code.is(end, LINE_END))?;
    (!is_used_macro).then_some(at..end)
}

/// The branch of an `#ifdef LOCAL` or the like that a contest's judge does not compile.
fn inactive_lines(code: &Code, at: usize) -> Option<Range<usize>> {
    if !code.is(at, "#") || !code.is(at + 1, "if ifdef ifndef") {
        return None;
    }
    let condition = code.statement(at + 2);
    let is_negated = code.is(at + 1, "ifndef") || code.is(condition.start, "!");
    let mut operands = condition.filter(|&place| !code.is(place, "! defined ( )"));
    let name = operands.next().filter(|_| operands.next().is_none())?;
    let is_defined = code
        .uses(code.text(name))
        .any(|place| place < at && code.follows(place, "define"));
    let is_set = is_defined || code.is(name, "1 ONLINE_JUDGE __cplusplus __GNUC__");
    let first_end = branch_end(code, at + 2);
    if is_set == is_negated {
        return Some(at..first_end);
    }
    code.is(first_end, "else")
        .then(|| first_end..branch_end(code, first_end + 1))
}

fn branch_end(code: &Code, start: usize) -> usize {
    let mut depth = 0;
    for at in (start..code.places().end).filter(|&at| code.follows(at, "#")) {
        match code.text(at) {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "else" | "elif" | "endif" if depth == 0 => return at,
            "endif" => depth -= 1,
            _ => {}
        }
    }
    code.places().end.max(start)
}

fn in_c_or_java(code: &Code, at: usize) -> Option<Range<usize>> {
    match code.text(at) {
        "import" | "package" if code.syntax == Syntax::Java => Some(code.statement(at)),
        "case" => Some(at..code.next_of(at, ": -> ;")),
        "@" if code.is(at + 2, "(") => Some(at..code.after(at + 2)),
        "__attribute__" | "alignas" => Some(at..code.after(at + 1)),
        "[" if code.is(at + 1, "[") => Some(at..code.after(at)),
        "return" if code.is(at + 1, "0") && is_in_main(code, at) => Some(at + 1..at + 2),
        _ => None,
    }
}

fn is_in_main(code: &Code, at: usize) -> bool {
    let outermost = code.brackets_around(at).last();
    outermost.is_some_and(|body| code.follows(code.partner(body.wrapping_sub(1)), "main"))
}

fn in_rust(code: &Code, at: usize) -> Option<Range<usize>> {
    match code.text(at) {
        "use" | "type" => Some(code.statement(at)),
        "#" => {
            let open = if code.is(at + 1, "!") { at + 2 } else { at + 1 };
            let is_test = code.contains(code.inside(open), "test")
                && !code.contains(code.inside(open), "not");
            let last = if is_test {
                code.next_of(open, "{ ;")
            } else {
                open
            };
            Some(at..code.after(last))
        }
        "fn" | "impl" | "trait" => Some(at..code.next_of(at, "{ ; , =")),
        // Its repetitions look like operators.
        "$" if code.is(at + 1, "(") => Some(code.after(at + 1)..code.after(at + 1) + 2)
            .filter(|part| part.start < code.places().end),
        _ => None,
    }
}

fn in_python(code: &Code, at: usize) -> Option<Range<usize>> {
    match code.text(at) {
        "import" | "from" | "@" if code.starts_statement(at) => Some(code.statement(at)),
        "if" if code.is(at + 1, "__name__") => Some(at..code.next_of(at, ":")),
        "->" => Some(at..code.next_of(at, ": \n")),
        ":" if starts_type_hint(code, at) => Some(at..code.next_of(at, "= , ; \n")),
        _ => None,
    }
}

fn starts_type_hint(code: &Code, colon: usize) -> bool {
    match code.parent(colon) {
        Some(open) => code.follows(open.wrapping_sub(1), "def"),
        None => {
            !code.starts_statement(colon + 1)
                && !code.contains(code.statement_start(colon)..colon, "lambda =")
        }
    }
}
