//! Blocks without their braces, and an `else` that is out of place.

use std::ops::Range;

use super::Mistake;
use super::correction::UNWRITTEN_BLOCK;
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

const NO_BRACES: &str = "a block is written in braces";

pub fn symbol(line: &Line, at: usize) -> Option<Mistake> {
    match line.text(at) {
        "elif" | "elsif" | "elseif" | "Elif"
            if !line.follows_operand(at) || line.before(at) == "}" =>
        {
            line.replace(at, "the next choice is written `else if`", "else if")
        }
        ":" if is_in_head(line, at) => {
            marked(line, at, "a block is written in braces, not after a colon")
        }
        word @ ("then" | "do" | "begin") if is_in_head(line, at) && line.follows_operand(at) => {
            marked(line, at, &format!("a block is written in braces, without `{word}`"))
        }
        "(" if at == line.last() && !line.touches(at) && ends_head(line, at.wrapping_sub(1)) => {
            let closer = line.closing_token(at)?;
            Some(line.replace(at, NO_BRACES, "{")?.edit(closer.range(), "}"))
        }
        ";" if line.text(at + 1) == "{" && is_in_head(line, at) => {
            line.remove((at, at), "nothing stands between a head and its block")
        }
        "else" if follows_loop(line, at) => line.advise(
            at,
            "a loop has no `else`",
            "set a variable before each `break`, and test it after the loop",
        ),
        "else" if at == 0 => misplaced_else(line),
        "else" if line.starts_operand(at + 1) || line.text(at + 1) == "not" => {
            line.find(at, &["{"])?;
            line.replace(at, "`else` takes no condition, but `else if` does", "else if")
        }
        "=>" if line.text(at + 1) == "{" => braces_after_arrow(line, at),
        _ => None,
    }
}

/// Whether a token stands after `if`, `for` or their like, and before any brace.
pub fn is_in_head(line: &Line, at: usize) -> bool {
    let is_head = |at: usize| matches!(line.text(at), "if" | "else" | "while" | "for" | "fn");
    let mut earlier = line.level_before(at).take_while(|&at| !matches!(line.text(at), "{" | ";"));
    line.enclosure(at) == Enclosure::Block && earlier.any(is_head)
}

/// Whether a brace should follow the token.
fn ends_head(line: &Line, at: usize) -> bool {
    // A closing bracket is within the brackets, and its opener is not.
    let outer = if line.is(at, Kind::Close) { line.opener(at).unwrap_or(at) } else { at };
    line.text(at) == "else"
        || (line.ends_operand(at) && line.text(at) != "}" && is_in_head(line, outer))
}

/// A block that starts with a colon or with `then`.
fn marked(line: &Line, at: usize, message: &str) -> Option<Mistake> {
    if line.text(at + 1) == "{" {
        return line.remove((at, at), message);
    }
    let mistake = line.blame(at, message)?;
    let mark = line.tokens.get(at.checked_sub(1)?)?.range().end..mistake.place.end;
    if at == line.last() {
        return Some(with_lines_below(line, mistake, mark));
    }
    let last = line.end_before(at + 1, &["else", "end"]);
    let end = if line.text(last + 1) == "end" { last + 1 } else { last };
    let block = format!(" {{ {} }}", line.source(at + 1, last));
    Some(mistake.edit(mark.start..line.range(end, end)?.end, block))
}

/// Puts `{` in place of `mark`, and `}` after the lines that are indented under the head.
fn with_lines_below(head: &Line, mistake: Mistake, mark: Range<usize>) -> Mistake {
    let margin = head.margin();
    let mut end = None;
    let mut next = head.below();
    while let Some(line) = next.take_if(|line| line.margin().len() > margin.len()) {
        let last = line.tokens[line.last()].range().end;
        end = Some(crate::report::line_around(head.whole, last).end);
        next = line.below();
    }
    let Some(end) = end else { return mistake.edit(mark, format!(" {UNWRITTEN_BLOCK}")) };
    let mistake = mistake.edit(mark, " {");
    let Some(next) = next.filter(|next| next.margin() == margin) else {
        return mistake.insert(end, format!("\n{margin}}}"));
    };
    let word = &next.tokens[0];
    match word.text {
        "}" => mistake,
        "end" | "endif" | "done" if next.tokens.len() == 1 => mistake.edit(word.range(), "}"),
        "else" | "elif" | "elsif" | "elseif" if !is_loop(head) => mistake.insert(word.start, "} "),
        _ => mistake.insert(end, format!("\n{margin}}}")),
    }
}

/// A line that is a head and nothing more, when the failure is just after it.
pub fn bare_head(line: &Line, at: usize) -> Option<Mistake> {
    if at < line.tokens.len() || !ends_head(line, line.last()) {
        return None;
    }
    let mistake = line.blame(line.last(), NO_BRACES)?.label("a `{` is missing after this");
    let end = mistake.place.end;
    Some(with_lines_below(line, mistake, end..end))
}

/// The grammar lets a brace stand on the line after its head, so it fails only there.
pub fn head_above(line: &Line, at: usize) -> Option<Mistake> {
    let above = line.above().filter(|_| at == 0)?;
    bare_head(&above, above.tokens.len())
}

/// `if n > 3 print(n)`.
pub fn unbraced_body(line: &Line, at: usize) -> Option<Mistake> {
    if !ends_head(line, at.checked_sub(1)?) {
        return None;
    }
    let last = line.end_before(at, &["else", ";"]);
    line.rewrite((at, last), NO_BRACES, &format!("{{ {} }}", line.source(at, last)))
}

fn is_loop(head: &Line) -> bool {
    matches!(head.text(0), "for" | "while")
}

/// Whether the code before a token is a loop whose block has several lines.
fn follows_loop(line: &Line, at: usize) -> bool {
    let head = match line.above() {
        Some(above) if at == 0 && above.source(0, above.last()) == "}" => above.opening_line(0),
        _ if at == 1 && line.text(0) == "}" => line.opening_line(0),
        _ => None,
    };
    head.is_some_and(|head| is_loop(&head) && !head.has("if"))
}

/// An `else` that starts a line, where the line above does not end an `if`.
fn misplaced_else(line: &Line) -> Option<Mistake> {
    let above = line.above();
    // It follows a block, so the fault is further on.
    if above.is_some_and(|above| above.text(above.last()) == "}") {
        return None;
    }
    let advice = if line.tokens[0].depth > 0 {
        "close the block of the `if` first: `if condition { ... } else { ... }`"
    } else {
        "put nothing between them: `if condition { ... } else { ... }`; \
         at the prompt, type `} else {` on one line"
    };
    line.advise(0, "`else` must come right after the `}` of an `if`", advice)
}

fn braces_after_arrow(line: &Line, at: usize) -> Option<Mistake> {
    let before = at.checked_sub(1)?;
    let parameters = match line.text(before) {
        ")" => line.source(line.opener(before)?, before).to_owned(),
        "]" => format!("({})", line.source(line.opener(before)?, before)),
        name => format!("({name})"),
    };
    let braces = line.closer(at + 1).map_or("{ ... }", |close| line.source(at + 1, close));
    let hint = format!(
        "a block is `fn{parameters} {braces}`; \
         a set or map needs parentheses: `{parameters} => ({braces})`"
    );
    line.advise(at + 1, "braces after `=>` could be a block or a set", &hint)
}
