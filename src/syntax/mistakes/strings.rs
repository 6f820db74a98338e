//! Strings with the wrong quotation marks, or with one or both missing.

use super::Mistake;
use super::characters::PASTED;
use crate::report::{Cause, line_around};
use crate::syntax::line::Line;
use crate::syntax::tokens::{Kind, is_in_word};

/// `'hello'` or `“hello”`.
pub fn foreign_quotes(line: &Line, at: usize) -> Option<Mistake> {
    let opening = line.range(at, at)?;
    let (mistake, closing_marks) = match line.text(at) {
        "'" => (line.blame(at, "a string has double quotes")?, "'’"),
        "`" => (line.blame(at, "a string has double quotes")?, "`"),
        mark => {
            let mistake = line.blame(at, "curly quotes do not make a string")?.label(PASTED);
            (mistake, if matches!(mark, "‘" | "’") { "’‘'" } else { "”“»«\"" })
        }
    };
    let rest = &line.whole[opening.end..line_around(line.whole, opening.end).end];
    // A mark with a letter after it is an apostrophe.
    let closes =
        |&(offset, mark): &(usize, &str)| !rest[offset + mark.len()..].starts_with(is_in_word);
    let Some((length, mark)) = rest.match_indices(|c| closing_marks.contains(c)).find(closes)
    else {
        return Some(mistake.edit(opening, "\""));
    };
    let string = format!("\"{}\"", rest[..length].replace('"', "\\\""));
    Some(mistake.edit(opening.start..opening.end + length + mark.len(), string))
}

/// `print(Hello, world!)`.
pub fn bare_words(line: &Line, at: usize) -> Option<Mistake> {
    let opener = line.opener(at)?;
    if line.text(opener) != "(" || !matches!(line.before(opener), "print" | "input") {
        return None;
    }
    let words = opener + 1..line.closer(opener)?;
    let is_prose = |at| {
        line.is(at, Kind::Name)
            || line.is(at, Kind::Keyword)
            || line.is(at, Kind::Number)
            || matches!(line.text(at), "," | "." | "!" | "?" | ":" | "'" | "’")
    };
    // A variable would have been named before, and seldom has a capital.
    let first = line.text(words.start);
    let is_new = !line.whole[..line.tokens[opener].start].contains(first);
    let names = words.clone().filter(|&at| line.is(at, Kind::Name) && line.text(at).len() > 1);
    let is_sentence =
        (first.starts_with(char::is_uppercase) && first.len() > 1) || names.count() > 2;
    if !(line.is(words.start, Kind::Name) && is_new && is_sentence && words.clone().all(is_prose)) {
        return None;
    }
    let string = format!("\"{}\"", line.source(words.start, words.end - 1));
    line.rewrite((words.start, words.end - 1), "text is written between double quotes", &string)
}

/// Mistakes that a string anywhere on the line gives away.
pub fn broken(line: &Line) -> Option<Mistake> {
    stray_brace(line)
        .or_else(|| never_closed(line))
        .or_else(|| (0..line.tokens.len()).find_map(|at| touched(line, at)))
}

/// A `{` in a string that starts an empty value, or one that its line never closes.
fn stray_brace(line: &Line) -> Option<Mistake> {
    let opens_value = |&at: &usize| line.is(at, Kind::Text) && line.text(at).ends_with('{');
    let at = (0..line.tokens.len()).rfind(opens_value)?;
    let end = line.tokens[at].range().end;
    let rest = &line.whole[end..line_around(line.whole, end).end];
    if !rest.trim_start().starts_with('}') && rest.contains('}') {
        return None;
    }
    let brace = end - 1..end;
    let mistake = Mistake::new("in a string, `{` starts a value, as in \"{n}\"", brace.clone());
    if rest.contains(".format(") {
        return Some(mistake.advice("put each value between its braces, and leave out `.format`"));
    }
    Some(mistake.edit(brace, "\\{").advice(" for the brace itself, or end the value with `}`"))
}

fn never_closed(line: &Line) -> Option<Mistake> {
    let at = (0..line.tokens.len()).find(|&at| line.is(at, Kind::OpenText))?;
    let open = &line.tokens[at];
    let mistake = line.blame(at, "this string is never closed")?;
    if open.text.starts_with("\"\"\"") {
        return Some(
            Mistake { cause: Cause::Unfinished, ..mistake }.advice("close it with `\"\"\"`"),
        );
    }
    if let Some((offset, mark)) = open.text.rmatch_indices(['”', '“']).next() {
        let mark = open.start + offset..open.start + offset + mark.len();
        let mistake = Mistake::new("a curly quote does not close a string", mark.clone());
        return Some(mistake.label(PASTED).edit(mark, "\""));
    }
    // In `print(Hello")` the quote is the one that closes.
    if line.touches(at) && open.text[1..].chars().all(|c| ")]} ".contains(c)) {
        let first = line.start_after(at, &["=", "+", ";"]);
        if first < at && line.is(first, Kind::Name) {
            let opened = format!("\"{}", line.source(first, at - 1));
            return line.rewrite((first, at - 1), "this string is never opened", &opened);
        }
    }
    let next_line = line.whole[open.range().end..].lines().nth(1).unwrap_or("");
    if next_line.matches('"').count() % 2 == 1 {
        return Some(mistake.advice("a string of several lines starts and ends with `\"\"\"`"));
    }
    // The brackets that the line has opened are closed after the string, and not within it.
    let code = open.text.split_once(" # ").map(|(code, _)| code.trim_end());
    let mut text = code.filter(|code| code.ends_with(')')).unwrap_or(open.text.trim_end());
    for _ in line.tokens[0].depth..open.depth {
        text = text.strip_suffix([')', ']', '}']).unwrap_or(text).trim_end();
    }
    Some(mistake.insert(open.start + text.len(), "\""))
}

/// A word that touches a string: `f"{n}"`, or `"She said "no" to me"`.
fn touched(line: &Line, at: usize) -> Option<Mistake> {
    if !line.is(at, Kind::Name) {
        return None;
    }
    let opens_string = |at| line.text(at).starts_with('"') && line.touches(at);
    if matches!(line.text(at), "f" | "F") && opens_string(at + 1) && !line.follows_operand(at) {
        return line.replace(at, "every string takes values in braces, without an `f`", "");
    }
    if !(line.touches(at) && line.before(at).ends_with('"')) {
        return None;
    }
    let next = (at..line.tokens.len()).find(|&at| line.is(at, Kind::Text))?;
    if !opens_string(next) {
        return None;
    }
    let inner = line.source(at, next - 1);
    let closing = line.tokens[at].start - 1;
    let range = closing..line.tokens[next].start + 1;
    let mistake = Mistake::new("this quote ends the string", closing..closing + 1);
    let is_variable = next == at + 1 && line.whole[..closing].contains(&format!("let {inner} "));
    Some(if is_variable {
        mistake.edit(range, format!("{{{inner}}}")).advice(" to put the value into it")
    } else {
        mistake.edit(range, format!("\\\"{inner}\\\"")).advice(" to keep the quotes in it")
    })
}
