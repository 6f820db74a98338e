//! Loops as other languages write them.

use super::{Mistake, commas};
use crate::syntax::line::Line;
use crate::syntax::tokens::Kind;

const WALKS: &str = "a loop walks a range or a collection";

pub fn opening(line: &Line, at: usize) -> Option<Mistake> {
    let next = line.text(at + 1);
    let head_end = line.end_before(at, &["{", ":", "do"]);
    match line.text(at) {
        "forever" | "loop" | "repeat" if matches!(next, "{" | ":") => {
            line.replace(at, "a loop without an end is written `while true`", "while true")
        }
        "repeat" | "Repeat" if next == "until" => {
            let head = format!("while not ({})", line.source(at + 2, head_end));
            line.rewrite((at, head_end), "a loop with a condition is written `while`", &head)
        }
        "repeat" | "Repeat" if line.is_atom(at + 1) => {
            let last = if line.text(head_end) == "times" { head_end - 1 } else { head_end };
            let head = format!("for _ in 1..{}", line.source(at + 1, last));
            line.rewrite((at, head_end), "a loop that counts is written `for`", &head)
        }
        "do" if matches!(next, "{" | ":") => line.advise(
            at,
            "there is no `do`",
            "write `while true { ... }`, and leave it with `if condition { break }`",
        ),
        "foreach" if line.is_atom(at + 1) => line.replace(at, "a loop is written `for`", "for"),
        "for" => for_loop(line, at, head_end),
        _ => None,
    }
}

fn for_loop(line: &Line, at: usize, head_end: usize) -> Option<Mistake> {
    let next = line.text(at + 1);
    let after_next = line.text(at + 2);
    match (next, after_next) {
        ("(", _) if line.has(";") => Some(counted_as_in_c(line, at).unwrap_or(line.advise(
            at,
            WALKS,
            "write `for i in 1..n { ... }`",
        )?)),
        ("(", _) if line.text(at + 3) == "in" && line.is(at + 2, Kind::Name) => {
            let close = line.closer(at + 1)?;
            let head = line.source(at + 2, close - 1);
            line.rewrite((at + 1, close), "the head of a loop has no parentheses", head)
        }
        ("(", _) | (_, ",") => commas::pattern(line, at, "in"),
        ("each" | "every", _) if line.is(at + 2, Kind::Name) => {
            line.remove((at + 1, at + 1), &format!("a loop is written without `{next}`"))
        }
        (_, "=" | "from" | "of") => {
            line.replace_with_spaces(at + 2, "a loop's variable is followed by `in`", " in ")
        }
        _ if line.starts_operand(at + 1) && line.find(at, &["in"]).is_none() && next != "[" => {
            let is_whole = head_end > at + 1 || line.text(head_end + 1) == "{";
            let mistake = line.replace(at, "a loop names a variable for its items", "for i in");
            mistake.filter(|_| is_whole)
        }
        _ => None,
    }
}

/// `for (let i = 0; i < 10; i++)`.
fn counted_as_in_c(line: &Line, at: usize) -> Option<Mistake> {
    let [start, test, step] = line.parts(at + 1, ";")?[..] else { return None };
    let (declared, first) = start.split_once('=')?;
    let name = declared.split_whitespace().last()?;
    let bound = test.strip_prefix(name)?.trim_start().strip_prefix('<')?;
    let last = match bound.strip_prefix('=') {
        Some(last) => last.trim().to_owned(),
        None => crate::syntax::foreign::shifted(bound.trim(), -1),
    };
    let head = format!("{name} in {}..{last}", first.trim());
    line.rewrite((at + 1, line.closer(at + 1)?), WALKS, &head).filter(|_| step.contains("++"))
}
