//! Two operands side by side. Many things could be missing between them, so these are guesses.

use super::{Mistake, blocks};
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

/// The parser does not know the built-ins, and these are the ones that books write without `(`.
const WRITTEN_BARE: [&str; 12] =
    ["sqrt", "sin", "cos", "tan", "log", "abs", "len", "sum", "int", "input", "factor", "help"];

/// The likeliest first.
pub fn guesses(line: &Line, at: usize) -> Vec<Mistake> {
    if at >= line.tokens.len() {
        return Vec::new();
    }
    let guesses = [
        comment(line, at),
        bare_argument(line, at),
        split_name(line, at),
        missing_comma(line, at),
        detached_bracket(line, at),
        missing_star(line, at),
        blocks::unbraced_body(line, at),
        second_statement(line, at),
    ];
    guesses.into_iter().flatten().collect()
}

/// `n = 5 // the size`, where `// the` has been read as a division.
fn comment(line: &Line, at: usize) -> Option<Mistake> {
    let mark = at.checked_sub(2)?;
    let is_comment = line.text(mark) == "//" && line.is(at - 1, Kind::Name);
    line.replace(mark, "a comment starts with `#`", "#")
        .filter(|_| is_comment && !line.is(at, Kind::Symbol))
}

/// `sqrt n`.
fn bare_argument(line: &Line, at: usize) -> Option<Mistake> {
    let name = line.before(at);
    let is_function = WRITTEN_BARE.contains(&name) || line.whole.contains(&format!("fn {name}("));
    if !is_function || !line.is(at.wrapping_sub(1), Kind::Name) || !line.is_atom(at) {
        return None;
    }
    let last = line.operand_end(at)?;
    let call = format!("{name}({})", line.source(at, last));
    line.rewrite((at - 1, last), &format!("`{name}` is called with parentheses"), &call)
}

/// `high score`, where a `let` declares those two words.
fn split_name(line: &Line, at: usize) -> Option<Mistake> {
    let words = format!("{} {}", line.before(at), line.text(at));
    let name = words.replace(' ', "_");
    let is_declared = [&words, &name].iter().any(|it| line.whole.contains(&format!("let {it} ")));
    if !is_declared || !line.is(at, Kind::Name) {
        return None;
    }
    line.rewrite((at.checked_sub(1)?, at), "a name has no spaces", &name)
}

fn missing_comma(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "a comma is missing";
    let enclosure = line.enclosure(at);
    let is_listing = matches!(
        enclosure,
        Enclosure::Call | Enclosure::Parameters | Enclosure::List | Enclosure::SetOrMap
    );
    if !is_listing || !(line.starts_operand(at) || line.text(at) == "{") {
        return None;
    }
    if at == 0 {
        let above = line.above().filter(|above| above.ends_operand(above.last()))?;
        let mistake = above.blame(above.last(), MESSAGE)?.label("after this");
        let end = mistake.place.end;
        return Some(mistake.insert(end, ","));
    }
    // In `if f(x {` it is a parenthesis that is missing, and `print(f (x))` is a call.
    let is_call = line.text(at) == "(" && line.is(at - 1, Kind::Name);
    if !line.follows_operand(at) || is_call || (line.text(at) == "{" && line.before(at) != "}") {
        return None;
    }
    let items = format!("{}, {}", line.before(at), line.text(at));
    let mistake = line.rewrite((at - 1, at), MESSAGE, &items)?;
    if enclosure == Enclosure::Call && line.is(at - 1, Kind::Number) && line.is(at, Kind::Number) {
        return Some(mistake.advice("; a cycle has parentheses of its own, as in `f((1 2))`"));
    }
    Some(mistake)
}

/// `print (n)`.
fn detached_bracket(line: &Line, at: usize) -> Option<Mistake> {
    let bracket = line.text(at);
    let is_detached = matches!(bracket, "(" | "[") && line.follows_operand(at) && !line.touches(at);
    if !is_detached || line.is(at - 1, Kind::Number) {
        return None;
    }
    let message = format!("a `{bracket}` touches what it follows");
    line.rewrite((at - 1, at), &message, &format!("{}{bracket}", line.before(at)))
}

/// `2 r`, `a b` or `(a + b)c`.
fn missing_star(line: &Line, at: usize) -> Option<Mistake> {
    let before = at.checked_sub(1)?;
    let is_letter = |at| line.is(at, Kind::Name) && line.text(at).chars().count() == 1;
    let is_number = line.is(before, Kind::Number);
    let is_product = match line.text(at) {
        "(" | "pi" => is_number,
        _ if line.text(before) == ")" => line.touches(at) && line.is_atom(at),
        _ => (is_number || is_letter(before)) && is_letter(at),
    };
    // In `let a = 2 b = 3` the letter starts a statement.
    if !is_product || line.text(at + 1) == "=" {
        return None;
    }
    let product = format!("{} * {}", line.text(before), line.text(at));
    line.rewrite((before, at), "a product needs its `*`", &product)
}

/// `let a = 3 let b = 4`.
fn second_statement(line: &Line, at: usize) -> Option<Mistake> {
    let starts_statement =
        matches!(line.text(at), "let" | "if" | "for" | "while" | "return" | "fn")
            || (line.is(at, Kind::Name) && matches!(line.text(at + 1), "(" | "=" | "+=" | "-="));
    if !starts_statement || !line.follows_operand(at) || line.enclosure(at) != Enclosure::Block {
        return None;
    }
    let mistake = line.blame(at, "a new statement starts here")?;
    let gap = line.tokens[at - 1].range().end..mistake.place.start;
    Some(mistake.edit(gap, "; ").advice(", or start a new line"))
}
