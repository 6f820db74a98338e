//! Variables and functions that are declared in some other way than with `let` and `fn`.

use super::{Mistake, commas};
use crate::report::{Error, Hint, Source, Span};
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::{Kind, tokens_of_line};

const NO_TYPES: &str = "types are not written";

pub fn opening(line: &Line, at: usize) -> Option<Mistake> {
    let is_name_next = line.is(at + 1, Kind::Name);
    match line.text(at) {
        "def" | "function" | "func" | "fun" | "define" | "Def" | "Function" if is_name_next => {
            line.replace(at, "a function is declared with `fn`", "fn")
        }
        "var" | "const" | "val" | "int" | "float" | "string" | "local" | "set"
            if is_name_next && line.text(at + 2) == "=" =>
        {
            line.replace(at, "a variable is declared with `let`", "let")
        }
        "given" | "answer" | "hidden" if let Some(mistake) = mark(line, at) => Some(mistake),
        "set" | "Set" if is_name_next && line.text(at + 2) == "to" => {
            let head = format!("let {} =", line.text(at + 1));
            line.rewrite((at, at + 2), "a variable is declared with `let`", &head)
        }
        "let" | "fn" | "for" if line.is(at + 1, Kind::Keyword) => {
            let word = line.text(at + 1);
            line.replace(at + 1, &format!("`{word}` is a reserved word"), &format!("{word}_"))
        }
        "let" | "fn" if line.is(at + 1, Kind::Number) => {
            let word = line.text(at + 1);
            line.replace(at + 1, "a name starts with a letter", &format!("n{word}"))
        }
        "let" if line.text(at + 1) == "(" => commas::pattern(line, at, "="),
        "let" if is_name_next => variable(line, at),
        "fn" if is_name_next => function(line, at),
        _ if line.is(at, Kind::Name) && line.text(at + 1) == "(" => {
            // `double(n) {` is a function if all its arguments are names.
            let close = line.closer(at + 1).filter(|&close| line.text(close + 1) == "{")?;
            let is_name = |at| line.is(at, Kind::Name) || line.text(at) == ",";
            let is_head =
                line.touches(at + 1) && (at + 2..close).all(is_name) && line.before(at) != "}";
            let head = format!("fn {}", line.text(at));
            line.replace(at, "a function is declared with `fn`", &head).filter(|_| is_head)
        }
        _ => None,
    }
}

/// What follows a word that marks a statement of a sheet.
fn mark(line: &Line, at: usize) -> Option<Mistake> {
    let mark = line.text(at);
    match line.text(at + 1) {
        "given" | "answer" | "hidden" if matches!(line.text(at + 2), "let" | "fn") => {
            let advice = "`given` shows the value, `answer` asks for it, and `hidden` leaves it \
                          out; a `hidden let` that a given is drawn from is kept with that given";
            line.advise(at + 1, "a statement has only one mark", advice)
        }
        "fn" if mark == "given" => {
            let advice = "write `given let x = ...`; a plain `fn` stays in the handout as it is";
            line.advise(at, "only a `let` can be given", advice)
        }
        _ if line.is(at + 1, Kind::Name) && line.text(at + 2) == "=" => {
            line.replace(at, "a variable is declared with `let`", &format!("{mark} let"))
        }
        _ => None,
    }
}

/// What follows `let name`.
fn variable(line: &Line, at: usize) -> Option<Mistake> {
    let name = line.text(at + 1);
    let sign = line.find(at, &["=", ";"]).filter(|&sign| line.text(sign) == "=");
    match line.text(at + 2) {
        _ if name == "mut" && line.is(at + 2, Kind::Name) => {
            line.rewrite((at, at + 1), "every variable can change", "let")
        }
        "" | ";" | "}" => {
            line.replace(at + 1, "a variable needs a first value", &format!("{name} = 0"))
        }
        "==" | "be" | "is" => line.replace(at + 2, "a variable gets its value with one `=`", "="),
        "+=" | "-=" | "*=" | "/=" | "[" | "." => {
            let change = line.range(at + 1, at + 1)?.start;
            let mistake = line.blame(at, "`let` is only for a new variable")?;
            Some(mistake.edit(line.range(at, at)?.start..change, ""))
        }
        "," => commas::pattern(line, at, "="),
        ":" => line.remove((at + 2, sign? - 1), NO_TYPES),
        "(" => {
            let body = line.source(sign? + 1, line.statement_end(at));
            let function = format!("fn {} {{ {body} }}", line.source(at + 1, sign? - 1));
            let whole = (at, line.statement_end(at));
            line.rewrite(whole, "a function is declared with `fn`", &function)
        }
        "=" if line.is(at + 3, Kind::Name) && line.text(at + 4) == "=" => {
            let value = line.source(at + 5, line.statement_end(at));
            let second = line.text(at + 3);
            let both = format!("let {second} = {value}; let {name} = {second}");
            let whole = line.range(at, line.statement_end(at))?;
            let mistake = line.blame(at + 4, "a `let` has one `=`")?.edit(whole, both);
            Some(mistake.advice(", or compare with `==`"))
        }
        "=" => None,
        _ => {
            let words = at + 1..sign?;
            let is_word = |&at: &usize| !line.is(at, Kind::Symbol);
            if !words.clone().all(|at| is_word(&at) || line.text(at) == "-") {
                return None;
            }
            let parts: Vec<_> = words.clone().filter(is_word).map(|at| line.text(at)).collect();
            let message = "a name has no spaces or hyphens";
            let mistake = line.rewrite((words.start, words.end - 1), message, &parts.join("_"))?;
            Some(mistake.advice(", and spell it so wherever it is used"))
        }
    }
}

/// What follows `fn name`.
fn function(line: &Line, at: usize) -> Option<Mistake> {
    let open = at + 2;
    if matches!(line.text(open), "{" | ":" | "") {
        let head = format!("{}()", line.text(at + 1));
        return line.replace(at + 1, "a function has parentheses after its name", &head);
    }
    if line.text(open) != "(" {
        return None;
    }
    let close = line.closer(open)?;
    if let Some(colon) = line.find(open + 1, &[":"]).filter(|&colon| colon < close) {
        return line.remove((colon, line.end_before(colon, &[",", "="])), NO_TYPES);
    }
    match line.text(close + 1) {
        "->" => line.remove((close + 1, line.end_before(close + 1, &["{", ":"])), NO_TYPES),
        "=" | "=>" => {
            let last = line.statement_end(at);
            let block = format!("{{ {} }}", line.source(close + 2, last));
            line.rewrite((close + 1, last), "the body of a function is written in braces", &block)
        }
        _ => None,
    }
}

/// A better hint where the tree cannot be built because what stands before an `=` is no variable.
pub fn misplaced_equals(source: &Source, error: Error) -> Error {
    let Some(span) = error.span else { return error };
    let tokens = tokens_of_line(source, span);
    let line = Line::around(&source.text, &tokens, 0);
    let Some(first) = tokens.iter().position(|token| token.start == span.start as usize) else {
        return error;
    };
    let starts_statement = first == 0 || matches!(line.before(first), "{" | ";");
    let sign = line.find(first, &["="]).filter(|&sign| {
        line.range(first, sign.wrapping_sub(1)) == Some(span.range())
            && starts_statement
            && line.enclosure(sign) == Enclosure::Block
    });
    let Some(sign) = sign else { return error };
    let left = line.source(first, sign - 1);
    let right = line.source(sign + 1, line.statement_end(sign));
    let is_call = line.is(first, Kind::Name) && line.closer(first + 1) == Some(sign - 1);
    let (purpose, code, remark) = match line.text(first + 1) {
        _ if right.is_empty() => return error,
        "(" if is_call => ("to define a function,", format!("fn {left} {{ {right} }}"), ""),
        // It is a slice, which has a hint of its own.
        "[" if line.text(sign - 1) == "]" && line.has("..") => return error,
        _ if sign == first + 1 && crate::syntax::is_name(right) => {
            ("the name comes first:", format!("let {right} = {left}"), "")
        }
        _ => ("to compare,", format!("{left} == {right}"), "; `=` does not solve an equation"),
    };
    let Some(statement) = line.range(first, line.statement_end(sign)) else { return error };
    let hint = Hint::new(format!("{purpose} write `{code}`{remark}"));
    error.hint(hint.correcting(Span::new(source.id, statement), code))
}
