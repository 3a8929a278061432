//! A dropped statement, condition or modulus.

use std::ops::Range;

use crate::mutate::code::{ASSIGNMENTS, Code, IfStatement, LexemeKind, Precedence};
use crate::mutate::edit::{Edit, MistakeKind};
use crate::mutate::syntax::Syntax;

/// Without its input a program fails every case.
const READERS: &str = "scanf cin getline gets fgets getchar input readline readLine \
    nextInt nextLong read_line read_to_string stdin";

pub fn edits(code: &Code) -> Vec<Edit> {
    let ifs: Vec<IfStatement> = code
        .places()
        .filter_map(|at| code.if_statement(at))
        .collect();
    let mut edits: Vec<Edit> = ifs
        .iter()
        .flat_map(|found| fixed_condition(code, found))
        .collect();
    for at in code.places() {
        edits.extend(one_side(code, at));
        edits.extend(modulus(code, at));
        edits.extend(statement(code, at, &ifs));
    }
    edits
}

/// Python would take the line ends that stay, without their brackets, for ends of statements.
fn can_drop(code: &Code, part: &Range<usize>) -> bool {
    let is_split = code.syntax == Syntax::Python
        && code.line(part.start) != code.line(part.end.wrapping_sub(1));
    !part.is_empty()
        && !is_split
        && !code.contains(part.clone(), READERS)
        && !code.contains(part.clone(), "let ; := instanceof auto")
}

fn fixed_condition(code: &Code, found: &IfStatement) -> Vec<Edit> {
    let only_logs = !found.has_else
        && code.is_ignored(found.body.start)
        && code.is_ignored(found.body.end.wrapping_sub(1));
    if !can_drop(code, &found.condition)
        || only_logs
        || code.value(found.condition.clone()).is_some()
    {
        return Vec::new();
    }
    let (never, always) = match code.syntax {
        Syntax::C => ("0", "1"),
        Syntax::Python => ("False", "True"),
        Syntax::Rust | Syntax::Java => ("false", "true"),
    };
    let fix = |kind, value: &str, what| {
        // As in `if(done):`.
        let touches_keyword = code.follows(found.condition.start, "if elif")
            && code.span(found.condition.start - 1).end == code.span(found.condition.start).start;
        let new = if touches_keyword {
            format!(" {value}")
        } else {
            value.into()
        };
        Edit::replace(code, kind, found.condition.clone(), &new).described(what)
    };
    let leaves = code.is(found.body.start, "return break continue");
    let always_kind = if leaves {
        MistakeKind::Blatant
    } else {
        MistakeKind::DroppedCondition
    };
    vec![
        fix(
            MistakeKind::DroppedCondition,
            never,
            "the `if` is never taken",
        ),
        fix(always_kind, always, "the `if` is always taken"),
    ]
}

fn one_side(code: &Code, at: usize) -> Vec<Edit> {
    let Some(precedence @ (Precedence::And | Precedence::Or)) = code.operator(at) else {
        return Vec::new();
    };
    let left = code.operand_before(at, precedence);
    let right = code.operand_from(at + 1, precedence);
    if left.is_empty() || right.is_empty() {
        return Vec::new();
    }
    let mut sides = vec![(at..right.end, right)];
    // In a chain, the operator before it drops the left side.
    if !code.follows(left.start, code.text(at)) && !code.follows(left.start, "let") {
        sides.push((left.start..at + 1, left));
    }
    sides.retain(|(dropped, _)| can_drop(code, dropped));
    let drop_side = |(dropped, side): (Range<usize>, Range<usize>)| {
        let what = format!("the condition `{}` was dropped", code.quote(side));
        Edit::remove(code, MistakeKind::DroppedCondition, dropped).described(&what)
    };
    sides.into_iter().map(drop_side).collect()
}

fn modulus(code: &Code, at: usize) -> Option<Edit> {
    let is_format = code.has_kind(at.wrapping_sub(1), LexemeKind::Quoted);
    if !code.is(at, "%") || code.operator(at).is_none() || is_format {
        return None;
    }
    let dropped = at..code.operand_from(at + 1, Precedence::Product).end;
    can_drop(code, &dropped).then(|| Edit::remove(code, MistakeKind::DroppedModulus, dropped))
}

fn statement(code: &Code, start: usize, ifs: &[IfStatement]) -> Option<Edit> {
    let is_python = code.syntax == Syntax::Python;
    if !code.starts_statement(start) || !(is_python || code.parent(start).is_some()) {
        return None;
    }
    let whole = code.statement(start);
    if !(is_python || code.is(whole.end, ";")) || code.contains(whole.clone(), READERS) {
        return None;
    }
    let mut guards = ifs.iter().filter(|found| !found.has_else);
    // Dropping all that an `if` does is the same as never taking it.
    if guards.clone().any(|found| found.body == whole) {
        return None;
    }
    let ends_guard = guards.any(|found| found.body.end == whole.end);
    let is_droppable = match code.text(start) {
        "return" => ends_guard,
        "break" | "continue" => ends_guard || code.syntax != Syntax::Rust,
        "++" | "--" | "cout" | "del" => true,
        _ => has_only_effect(code, &whole),
    };
    let is_modulus = code.contains(whole.clone(), "%=");
    let kind = if is_modulus {
        MistakeKind::DroppedModulus
    } else {
        MistakeKind::DroppedStatement
    };
    let new = if is_python { "pass" } else { "" };
    is_droppable
        .then(|| Edit::replace(code, kind, whole, new).described("the statement was dropped"))
}

/// Whether it is an assignment or a call, and declares nothing.
fn has_only_effect(code: &Code, whole: &Range<usize>) -> bool {
    let name = if code.is(whole.start, "*") {
        whole.start + 1
    } else {
        whole.start
    };
    if !code.is_name(name) || code.is(name, "super panic unreachable main") {
        return false;
    }
    let end = target_end(code, name);
    if end == whole.end {
        return code.follows(end, ") ?");
    }
    match code.text(end) {
        "=" if end == whole.start + 1 || code.is(name, "self this") => {
            has_value_already(code, end - 1)
        }
        "," => {
            code.syntax == Syntax::Python
                && code.contains(whole.clone(), "=")
                && has_value_already(code, name)
        }
        _ => code.is(end, ASSIGNMENTS) || code.is(end, "++ --"),
    }
}

/// The end of a name with its fields, indices and arguments.
fn target_end(code: &Code, name: usize) -> usize {
    let mut at = name + 1;
    loop {
        at = match code.text(at) {
            "(" | "[" => code.after(at),
            "." | "->" | "::" => at + 2,
            "!" | "?" if code.syntax == Syntax::Rust => at + 1,
            _ => return at,
        };
    }
}

/// Whether the variable that is assigned here can be read without this assignment.
fn has_value_already(code: &Code, name: usize) -> bool {
    let mut earlier = code.uses(code.text(name)).take_while(|&at| at < name);
    match code.syntax {
        Syntax::C => true,
        Syntax::Python => earlier.next().is_some(),
        Syntax::Rust => code.follows(name, ".") || earlier.any(|at| code.follows(at, "mut")),
        Syntax::Java => earlier.any(|at| {
            code.is(at + 1, "=") && code.is_word(at.wrapping_sub(1)) && !code.starts_statement(at)
        }),
    }
}
