//! Operators and expressions as other languages write them.

use super::Mistake;
use crate::syntax::foreign::shifted;
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

pub fn symbol(line: &Line, at: usize) -> Option<Mistake> {
    let after_operand = line.follows_operand(at);
    let next = line.text(at + 1);
    let enclosure = line.enclosure(at);
    match line.text(at) {
        "**" if after_operand && next == "=" => long_assignment(line, at, "^"),
        "**" if after_operand => line.replace(at, "a power is written `^`", "^"),
        "&&" => line.replace_with_spaces(at, "conditions are joined with `and`", " and "),
        "||" => line.replace_with_spaces(at, "conditions are joined with `or`", " or "),
        word @ ("AND" | "And" | "OR" | "Or" | "IN" | "In") if after_operand => {
            small(line, at, word)
        }
        word @ ("NOT" | "Not") if line.is_atom(at + 1) => small(line, at, word),
        "is" if after_operand => identity(line, at),
        "===" | "equals" if after_operand => line.replace(at, "equality is written `==`", "=="),
        "<>" => line.replace(at, "inequality is written `!=`", "!="),
        "not" if after_operand && matches!(next, "=" | "==") => {
            line.rewrite((at, at + 1), "inequality is written `!=`", "!=")
        }
        "not" if after_operand && line.is_atom(at + 1) => {
            line.replace(at, "inequality is written `!=`", "!=")
        }
        "+" if !after_operand && line.is(at + 1, Kind::Number) && line.touches(at + 1) => {
            line.replace(at, "a positive number is written without its `+`", "")
        }
        ":=" if enclosure != Enclosure::Block => line.advise(
            at,
            "an assignment is a statement, and has no value",
            "give the variable its value on the line above, with `let`",
        ),
        ":=" => line.replace(at, "assignment is written `=`, and a new variable needs `let`", "="),
        "mod" if after_operand => line.replace(at, "the remainder is written `%`", "%"),
        "div" if after_operand => line.replace(at, "division that rounds down is `//`", "//"),
        "times" if after_operand => line.replace(at, "multiplication is written `*`", "*"),
        "to" if after_operand => line.replace_with_spaces(at, "a range is written with `..`", ".."),
        "step" if after_operand && line.has("..") => {
            line.replace(at, "the step of a range is written `by`", "by")
        }
        "..." | "..=" if after_operand => {
            line.replace(at, "a range has two dots, and includes both ends", "..")
        }
        "++" if after_operand => line.replace(at, "there is no `++`", " += 1"),
        "--" if after_operand && line.statement_end(at) == at && enclosure == Enclosure::Block => {
            line.replace(at, "there is no `--`", " -= 1")
        }
        "//" if !after_operand => line.replace(at, "a comment starts with `#`", "#"),
        "\\" if at == line.last() => {
            let mistake = line.remove((at, at), "a line goes on without a `\\`")?;
            Some(mistake.advice(": a line goes on after an operator, and inside brackets"))
        }
        "\\" if after_operand => line.replace(at, "division is written `/`", "/"),
        "!" if after_operand => factorial(line, at),
        "!" => negation(line, at),
        "?" if after_operand => question_mark(line, at),
        "if" if after_operand && line.find(at, &["else", "{"]).is_some() => conditional(line, at),
        "yield" => line.advise(
            at,
            "there are no generator functions",
            "build a list, or pass `f(x for x in xs)`",
        ),
        "lambda" if !after_operand => {
            let colon = line.find(at, &[":"])?;
            let parameters = line.source(at + 1, colon - 1);
            let head = match colon - at {
                2 => format!("{parameters} =>"),
                _ => format!("({parameters}) =>"),
            };
            line.rewrite((at, colon), "a short function is written with `=>`", &head)
        }
        "->" if after_operand && matches!(enclosure, Enclosure::Call | Enclosure::Group) => {
            line.replace(at, "a short function is written with `=>`", "=>")
        }
        "=>" if after_operand
            && !line.is(at - 1, Kind::Name)
            && !matches!(line.before(at), ")" | "]") =>
        {
            line.replace(at, "\"at least\" is written `>=`", ">=")
        }
        "=" => equals_sign(line, at),
        "<" | ">" | "<=" | ">=" | "==" | "!=" if matches!(line.before(at), "and" | "or") => {
            missing_subject(line, at)
        }
        ":" if enclosure == Enclosure::Index => slice(line, at),
        ":" if line.is(at.wrapping_sub(1), Kind::Number)
            && line.is(at + 1, Kind::Number)
            && enclosure != Enclosure::SetOrMap
            && enclosure != Enclosure::BoardOrGraph =>
        {
            line.replace(at, "division is written `/`", "/")
        }
        ".." if !after_operand && !super::commas::starts_item(line, at) => {
            line.replace(at, "a range needs its start", "1..")
        }
        ".." if after_operand && next == "]" && enclosure == Enclosure::Index => {
            line.replace(at, "a slice needs its end", "..-1")
        }
        ".." if after_operand && matches!(next, "" | ")" | "]" | "{") => {
            line.replace(at, "a range needs its end, on the same line", "..inf")
        }
        _ => None,
    }
}

fn small(line: &Line, at: usize, word: &str) -> Option<Mistake> {
    let word = word.to_lowercase();
    line.replace(at, &format!("`{word}` is written in small letters"), &word)
}

/// `n **= k + 1`, where `at` is the sign before the `=`.
fn long_assignment(line: &Line, at: usize, sign: &str) -> Option<Mistake> {
    let name = line.source(line.operand_start(at.checked_sub(1)?)?, at - 1);
    let message = format!("there is no `{}=`", line.text(at));
    let mistake = line.rewrite((at, at + 1), &message, &format!("= {name} {sign}"))?;
    let last = line.statement_end(at);
    match line.range(at + 2, last) {
        Some(value) if line.operand_end(at + 2) != Some(last) => {
            Some(mistake.insert(value.start, "(").insert(value.end, ")"))
        }
        _ => Some(mistake),
    }
}

/// `!done`.
fn negation(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "negation is written `not`";
    match line.operand_end(at + 1).filter(|_| matches!(line.before(at), "==" | "!=")) {
        Some(last) => {
            let code = format!("(not {})", line.source(at + 1, last));
            Some(line.blame(at, MESSAGE)?.edit(line.range(at, last)?, code))
        }
        None => line.replace(at, MESSAGE, "not "),
    }
}

/// `x is None` or `x is not y`.
fn identity(line: &Line, at: usize) -> Option<Mistake> {
    match line.text(at + 1) {
        "not" => line.rewrite((at, at + 1), "inequality is written `!=`", "!="),
        "in" => line.remove((at, at), "membership is written `in`"),
        _ => line.replace(at, "equality is written `==`", "=="),
    }
}

fn equals_sign(line: &Line, at: usize) -> Option<Mistake> {
    let before = at.checked_sub(1)?;
    let enclosure = line.enclosure(at);
    match (line.before(at), line.text(at + 1)) {
        (_, sign @ ("<" | "!" | "+" | "*")) if line.touches(at + 1) && is_reversed(line, at) => {
            line.rewrite((at, at + 1), &format!("this is written `{sign}=`"), &format!("{sign}="))
        }
        (sign @ ("<" | ">" | "!" | "=" | "+" | "-" | "*"), _) if !line.touches(at) => {
            let message = format!("`{sign}=` is written without a space");
            line.rewrite((before, at), &message, &format!("{sign}="))
        }
        ("!=", _) => line.rewrite((before, at), "inequality is written `!=`", "!="),
        ("^", _) => {
            let advice = " for a power; exclusive or is written `xor`";
            Some(long_assignment(line, before, "^")?.advice(advice))
        }
        ("xor", _) => long_assignment(line, before, "xor"),
        _ if !line.follows_operand(at) => None,
        _ => match enclosure {
            Enclosure::Call
                if line.is(before, Kind::Name) && matches!(line.before(before), "(" | "," | "") =>
            {
                line.replace_with_spaces(at, "a named argument is written with `:`", ": ")
            }
            Enclosure::SetOrMap => {
                line.replace_with_spaces(at, "a key and its value are parted by `:`", ": ")
            }
            // There it gives a default, and is right.
            Enclosure::Parameters | Enclosure::BoardOrGraph => None,
            Enclosure::Group if line.text(line.closer(line.opener(at)?)? + 1) == "=>" => None,
            Enclosure::Block if !is_within_value(line, at) => None,
            _ => line.replace(at, "`=` assigns; a comparison is `==`", "=="),
        },
    }
}

/// Whether a condition or a value has started before a token, in its own statement.
fn is_within_value(line: &Line, at: usize) -> bool {
    let mut earlier = (line.start_after(at, &[";", "}"])..at).map(|at| line.text(at));
    earlier.any(|word| matches!(word, "=" | "if" | "while" | "return" | "check"))
}

/// Whether the sign after an `=` belongs before it, as in `=<`. In `x =!done` it does not.
fn is_reversed(line: &Line, at: usize) -> bool {
    line.text(at + 1) != "!" || !line.touches(at + 2) || super::blocks::is_in_head(line, at)
}

/// `n > 1 and < 10`.
fn missing_subject(line: &Line, at: usize) -> Option<Mistake> {
    let is_comparison =
        |&at: &usize| matches!(line.text(at), "<" | ">" | "<=" | ">=" | "==" | "!=");
    let earlier = line.level_before(at).find(is_comparison)?;
    let start = line
        .start_after(earlier, &["if", "while", "and", "or", "not", "=", "return", "check", ","]);
    let comparison = format!("{} {}", line.source(start, earlier.checked_sub(1)?), line.text(at));
    line.replace(at, "each comparison needs both its sides", &comparison)
}

/// `n!`, `(n + 1)!` or `f(n)!`.
fn factorial(line: &Line, at: usize) -> Option<Mistake> {
    let from = line.operand_start(at - 1)?;
    if line.text(from).starts_with('"') {
        return None;
    }
    // The call brings parentheses of its own.
    let is_group = line.text(from) == "(" && line.closer(from) == Some(at - 1);
    let n = if is_group { line.source(from + 1, at - 2) } else { line.source(from, at - 1) };
    line.rewrite((from, at), "a factorial is a call", &format!("factorial({n})"))
}

/// `condition ? a : b`.
fn question_mark(line: &Line, at: usize) -> Option<Mistake> {
    let Some(colon) = line.find(at, &[":"]) else {
        return line.remove((at, at), "a question needs no `?`").filter(|_| at == line.last());
    };
    let first = line.expression_start(at);
    let last = line.expression_end(colon);
    let condition = line.source(first, at - 1);
    let choice = if_else(condition, line.source(at + 1, colon - 1), line.source(colon + 1, last));
    Some(line.blame(at, "there is no `?:`")?.edit(line.range(first, last)?, choice))
}

/// `a if condition else b`.
fn conditional(line: &Line, at: usize) -> Option<Mistake> {
    let word = line.find(at, &["else", "{"]).filter(|&word| line.text(word) == "else")?;
    let first = line.expression_start(at);
    let last = line.expression_end(word);
    let condition = line.source(at + 1, word - 1);
    let choice = if_else(condition, line.source(first, at - 1), line.source(word + 1, last));
    Some(line.blame(at, "the condition comes first")?.edit(line.range(first, last)?, choice))
}

fn if_else(condition: &str, then: &str, otherwise: &str) -> String {
    format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
}

/// `xs[1:3]`, as the range that takes the same items.
fn slice(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "a slice is written with `..`";
    let open = line.opener(at)?;
    let close = line.closer(open)?;
    let (start, end, step) = match line.parts(open, ":")?[..] {
        [start, end] => (start, end, ""),
        [start, end, step] => (start, end, step),
        _ => return None,
    };
    let mistake = line.blame(at, MESSAGE)?;
    if (start, end, step) == ("", "", "-1") {
        let first = line.operand_start(close)?;
        let call = format!("reversed({})", line.source(first, open.checked_sub(1)?));
        return Some(mistake.edit(line.range(first, close)?, call));
    }
    if step.starts_with('-') {
        return Some(mistake.advice("take it forward, as in `xs[2..4]`, and then use `reversed`"));
    }
    let first = match start {
        "" => "1".to_owned(),
        _ if start.starts_with('-') => start.to_owned(),
        _ => shifted(start, 1),
    };
    let last = match end {
        "" => "-1".to_owned(),
        _ if end.starts_with('-') => shifted(end, -1),
        _ => end.to_owned(),
    };
    let by = if step.is_empty() { String::new() } else { format!(" by {step}") };
    let mistake = mistake.edit(line.range(open + 1, close - 1)?, format!("{first}..{last}{by}"));
    Some(
        mistake
            .advice(" for the items that Python takes: Rec counts from 1, and includes both ends"),
    )
}
