//! Several values or names in a row without their square brackets, and other slips in lists.

use super::Mistake;
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

pub fn symbol(line: &Line, at: usize) -> Option<Mistake> {
    let enclosure = line.enclosure(at);
    match line.text(at) {
        "," if line.before(at) == "," => line.remove((at, at), "there is a comma too many"),
        "," if enclosure == Enclosure::Group => tuple(line, line.opener(at)?),
        // Names in parentheses are read as parameters, so the grammar fails only after them.
        ")" if enclosure == Enclosure::Group => {
            let open = line.opener(at)?;
            line.find(open + 1, &[","]).filter(|&comma| comma < at)?;
            tuple(line, open)
        }
        "," if enclosure == Enclosure::Block && line.follows_operand(at) => bare_list(line, at),
        ";" if matches!(enclosure, Enclosure::List | Enclosure::Call)
            && line.closer(line.opener(at)?).is_some() =>
        {
            line.replace(at, "items are parted by commas", ",")
        }
        "..." | ".." if starts_item(line, at) && line.text(at + 1) == "," => dots(line, at),
        "*" | "..."
            if starts_item(line, at) && line.text(line.closer(line.opener(at)?)? + 1) == "=" =>
        {
            line.replace(at, "the rest of a list is written `..rest`", "..")
        }
        "*" | "**" if matches!(line.before(at), "(" | "," | "[") => line.advise(
            at,
            "a star does not spread a list",
            "pass the list itself; `join(xs, \" \")` makes one string of it, and `+` joins lists",
        ),
        ".." if starts_item(line, at) => line.advise(
            at,
            "`..rest` stands only in a pattern of names, as in `let [first, ..rest] = xs`",
            "a range has both its ends, and lists are joined as in `[x] + xs`",
        ),
        "for" if enclosure == Enclosure::Group => {
            let open = line.opener(at)?;
            let close = line.closer(open)?;
            let list = format!("[{}]", line.source(open + 1, close - 1));
            line.rewrite((open, close), "a lazy comprehension stands only in a call", &list)
        }
        "for" if line.text(at + 1) == "(" || line.text(at + 2) == "," => pattern(line, at, "in"),
        _ => None,
    }
}

/// Whether a token is the first of an item of a list.
pub fn starts_item(line: &Line, at: usize) -> bool {
    line.enclosure(at) == Enclosure::List && matches!(line.before(at), "[" | ",")
}

/// The names between a `let` or a `for` and the word that ends them: `a, b` or `(a, b)`.
pub fn pattern(line: &Line, keyword: usize, end: &str) -> Option<Mistake> {
    const MESSAGE: &str = "a pattern is written in brackets";
    let first = keyword + 1;
    let last = line.find(keyword, &[end])? - 1;
    let is_in_parentheses = line.text(first) == "(" && line.closer(first) == Some(last);
    let names =
        if is_in_parentheses { line.source(first + 1, last - 1) } else { line.source(first, last) };
    if names.is_empty() {
        return None;
    }
    let brackets = if names.contains(',') { format!("[{names}]") } else { names.to_owned() };
    line.rewrite((first, last), MESSAGE, &brackets)
}

/// A comma that stands in no brackets.
fn bare_list(line: &Line, at: usize) -> Option<Mistake> {
    let start = line.start_after(at, &[";"]);
    let first = line.start_after(at, &[";", "=", "+=", "return", "in"]);
    // These take a comma of their own.
    if line.level_before(at).any(|at| matches!(line.text(at), "check" | "exercise")) {
        return None;
    }
    if at == line.last() {
        return line.remove((at, at), "a statement ends without a comma");
    }
    if line.before(first) == "=" && line.is(at + 1, Kind::Name) && line.text(at + 2) == "=" {
        let separator = if line.text(start) == "let" { "; let" } else { ";" };
        return line.replace(at, "each variable has a statement of its own", separator);
    }
    if matches!(line.text(first), "if" | "while") {
        return line.replace_with_spaces(at, "conditions are joined with `and`", " and ");
    }
    let last = line.end_before(at, &[";", "=", "{", ":"]);
    let message = match (line.before(first), line.text(last + 1)) {
        ("return", _) => "several values are returned as a list",
        (_, "=") => "several values are assigned as lists",
        _ => "a list is written in square brackets",
    };
    line.rewrite((first, last), message, &format!("[{}]", line.source(first, last)))
}

fn tuple(line: &Line, open: usize) -> Option<Mistake> {
    // Before `=>` they are parameters.
    let close = line.closer(open).filter(|&close| line.text(close + 1) != "=>")?;
    if line.is(open.wrapping_sub(1), Kind::Name) {
        let call = format!("{}(", line.before(open));
        return line.rewrite((open - 1, open), "the `(` of a call touches the name", &call);
    }
    let list = format!("[{}]", line.source(open + 1, close - 1));
    let mistake = line.rewrite((open, close), "there are no tuples", &list)?;
    let items = line.parts(open, ",")?;
    let is_point = |(place, item): (usize, &&str)| {
        item.parse::<u32>().is_ok_and(|point| point > 0) && !items[..place].contains(item)
    };
    if items.len() > 50 || !items.iter().enumerate().all(is_point) {
        return Some(mistake);
    }
    Some(mistake.advice(format!(" for a list; a cycle is `({})`", items.join(" "))))
}

/// `[1, 2, ..., 10]`.
fn dots(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "dots do not fill in a list, but a range does";
    let open = line.opener(at)?;
    let range = match line.parts(open, ",")?[..] {
        [first, "..." | "..", last] => format!("{first}..{last}"),
        [first, second, .., "..." | "..", last] => {
            let step = second.parse::<i32>().ok().zip(first.parse::<i32>().ok());
            match step.map(|(second, first)| i64::from(second) - i64::from(first)) {
                Some(1) | None => format!("{first}..{last}"),
                Some(step) => format!("{first}..{last} by {step}"),
            }
        }
        _ => return line.advise(at, MESSAGE, "write `list(1..10)`, with both its ends"),
    };
    Some(
        line.blame(at, MESSAGE)?
            .edit(line.range(open, line.closer(open)?)?, format!("list({range})")),
    )
}
