//! A changed comparison, operator or function of a pair.

use crate::mutate::code::{Code, LexemeKind, Precedence};
use crate::mutate::edit::{Edit, LexemeChange, MistakeKind};
use crate::mutate::syntax::Syntax;

const OPPOSITE_FUNCTIONS: [[&str; 2]; 10] = [
    ["min", "max"],
    ["fmin", "fmax"],
    ["min_element", "max_element"],
    ["min_by_key", "max_by_key"],
    ["lower_bound", "upper_bound"],
    ["bisect_left", "bisect_right"],
    ["floor", "ceil"],
    ["floorKey", "lowerKey"],
    ["ceilingKey", "higherKey"],
    ["any", "all"],
];

pub fn edits(code: &Code, at: usize) -> Vec<Edit> {
    let replace = |(kind, new)| Edit::replace(code, kind, at..at + 1, new);
    let mut edits: Vec<Edit> = comparisons(code, at).into_iter().map(replace).collect();
    let other = binary(code, at)
        .or_else(|| update(code, at))
        .or_else(|| keyword(code, at));
    edits.extend(other.map(|new| replace((MistakeKind::Operator, new))));
    edits.extend(opposite_function(code, at));
    edits.extend(dropped_abs(code, at));
    edits
}

fn comparisons(code: &Code, at: usize) -> Vec<(MistakeKind, &'static str)> {
    if code.operator(at) != Some(Precedence::Comparison) {
        return Vec::new();
    }
    let (off_by_one, turned) = match code.text(at) {
        "<" => ("<=", ">"),
        "<=" => ("<", ">="),
        ">" => (">=", "<"),
        ">=" => (">", "<="),
        "==" => return vec![(MistakeKind::Blatant, "!=")],
        "!=" => return vec![(MistakeKind::Blatant, "==")],
        _ => return Vec::new(),
    };
    let mut choices = vec![(MistakeKind::Comparison, off_by_one)];
    // Turned round, a loop does not run at all.
    if !code.is_argument_of(at, "for while") && !code.is(code.statement_start(at), "while") {
        choices.push((MistakeKind::Blatant, turned));
    }
    choices
}

fn binary(code: &Code, at: usize) -> Option<&'static str> {
    let precedence = code.operator(at)?;
    if precedence >= Precedence::Sum && !is_arithmetic(code, at) {
        return None;
    }
    if precedence == Precedence::Shift && is_stream(code, at) {
        return None;
    }
    Some(match code.text(at) {
        "+" => "-",
        "-" | "*" => "+",
        "/" | "//" => "*",
        "%" if code.syntax == Syntax::Python => "//",
        "%" => "/",
        "&&" if is_in_let_chain(code, at) => return None,
        "&&" => "||",
        "||" => "&&",
        "and" => "or",
        "or" => "and",
        "|" if is_pattern(code, at) => return None,
        "&" | "^" => "|",
        "|" => "&",
        "<<" => ">>",
        ">>" | ">>>" => "<<",
        _ => return None,
    })
}

fn is_in_let_chain(code: &Code, at: usize) -> bool {
    let header = code.statement_start(at)..code.next_of(at, "{ ;");
    code.is(header.start, "if else while") && code.contains(header, "let")
}

fn is_pattern(code: &Code, at: usize) -> bool {
    let in_macro = code
        .parent(at)
        .is_some_and(|open| code.follows(open.wrapping_sub(1), "matches"));
    code.syntax == Syntax::Rust && (in_macro || code.is(code.next_of(at, "=> = , ; {"), "=> ="))
}

/// Not on strings, lists or the ends of a container.
fn is_arithmetic(code: &Code, at: usize) -> bool {
    let sum = code.operand_before(at, Precedence::Shift).start
        ..code.operand_from(at + 1, Precedence::Shift).end;
    let is_other = |place: usize| {
        let is_string = code.has_kind(place, LexemeKind::Quoted)
            && (code.syntax == Syntax::Python || code.text(place).ends_with('"'));
        let is_list = code.is(place, "[") && !code.ends_operand(place.wrapping_sub(1));
        is_string
            || is_list
            || code.is(
                place,
                "begin end str to_string substr lower_bound upper_bound",
            )
    };
    !code.outermost(sum).any(is_other)
        && !code.is_argument_of(at, "sort fill reverse unique lower_bound upper_bound")
}

fn is_stream(code: &Code, at: usize) -> bool {
    let chain = code.operand_before(at, Precedence::Bits);
    let is_declared_stream = |place: usize| {
        let type_name = if code.follows(place, "&") {
            place.wrapping_sub(2)
        } else {
            place.wrapping_sub(1)
        };
        code.text(type_name).ends_with("stream")
    };
    code.syntax == Syntax::C
        && (code.starts_statement(chain.start)
            || code.contains(chain.clone(), "cin cout")
            || code.uses(code.text(chain.start)).any(is_declared_stream))
}

fn update(code: &Code, at: usize) -> Option<&'static str> {
    let new = match code.text(at) {
        "++" if code.syntax != Syntax::Python => "--",
        "--" if code.syntax != Syntax::Python => "++",
        "+=" if may_be_text(code, at) => "=",
        "+=" => "-=",
        "-=" | "*=" => "+=",
        "/=" | "//=" => "*=",
        "|=" => "^=",
        "&=" | "^=" => "|=",
        "<<=" => ">>=",
        ">>=" => "<<=",
        _ => return None,
    };
    // A loop that steps the wrong way only wastes a time limit.
    let steps_loop = code.is_argument_of(at, "for while");
    (!steps_loop && !code.follows(at, "operator")).then_some(new)
}

fn may_be_text(code: &Code, at: usize) -> bool {
    let is_declared_text = code
        .uses(code.text(at.wrapping_sub(1)))
        .any(|place| code.follows(place, "string String"));
    is_declared_text || !is_arithmetic(code, at)
}

fn keyword(code: &Code, at: usize) -> Option<&'static str> {
    let in_switch = || {
        code.parent(at)
            .is_some_and(|open| code.follows(code.partner(open.wrapping_sub(1)), "switch"))
    };
    match code.text(at) {
        _ if code.follows(at, "while") || code.is_argument_of(at, "while") => None,
        "true" => Some("false"),
        "false" => Some("true"),
        "True" if code.syntax == Syntax::Python => Some("False"),
        "False" if code.syntax == Syntax::Python => Some("True"),
        "break" if code.is(at + 1, "; \n } ,") && !in_switch() => Some("continue"),
        "continue" => Some("break"),
        _ => None,
    }
}

fn is_call(code: &Code, at: usize) -> bool {
    let is_definition = code.follows(at, "def fn define") || code.ends_type(at.wrapping_sub(1));
    code.is(at + 1, "(") && !is_definition
}

fn opposite_function(code: &Code, at: usize) -> Option<Edit> {
    let name = code.text(at);
    let [first, second] = *OPPOSITE_FUNCTIONS
        .iter()
        .find(|pair| pair.contains(&name))?;
    let new = if name == first { second } else { first };
    // A program that defines or imports only one of the two lacks the other.
    let is_own = |name: &str| code.uses(name).any(|place| !is_call(code, place));
    let is_missing = !code.follows(at, ".") && is_own(name) != is_own(new);
    (is_call(code, at) && !is_missing)
        .then(|| Edit::replace(code, MistakeKind::Operator, at..at + 1, new))
}

fn dropped_abs(code: &Code, at: usize) -> Option<Edit> {
    if !code.is(at, "abs fabs labs llabs") || !is_call(code, at) {
        return None;
    }
    let is_qualified = code.follows(at, ". ::");
    let dropped = match (is_qualified, code.is(at + 2, ")")) {
        (true, true) => at - 1..at + 3,
        (true, false) => at.checked_sub(2)?..at + 1,
        (false, _) => at..at + 1,
    };
    let change = LexemeChange::Replace(dropped, String::new());
    let what = format!("`{}` was dropped", code.text(at));
    Some(Edit::new(MistakeKind::Operator, at, what, vec![change]))
}
