//! Numbers and sums as they are written on paper.

use super::Mistake;
use crate::syntax::line::{Enclosure, Line};
use crate::syntax::tokens::Kind;

const PERCENT: &str = "`%` gives a remainder, and does not mean percent";
const NO_UNIT: &str = "a number is written without its unit";
const UNITS: &str = "mm cm km kg mg ml mph ft lb lbs oz min mins sec secs hrs seconds minutes \
    hours days weeks months years meters metres miles inches feet grams liters litres \
    degrees dollars cents pounds pence euros";

/// Mistakes at the very token where the grammar failed.
pub fn notation(line: &Line, at: usize) -> Option<Mistake> {
    let before = at.wrapping_sub(1);
    let is_number = |at| line.is(at, Kind::Number);
    match line.text(at) {
        _ if line.before(at) == "%" && !line.starts_operand(at) => percent(line, before),
        _ if line.before(at) == "of" && line.before(before) == "%" => percent(line, at - 2),
        _ if is_number(at)
            && let Some(mistake) = number_with_letters(line, at) =>
        {
            Some(mistake)
        }
        "x" | "X" if line.follows_operand(at) && line.starts_operand(at + 1) => {
            line.replace(at, "multiplication is written `*`", "*")
        }
        word if is_number(before) && is_unit(word) => line.remove((at, at), NO_UNIT),
        "." if is_number(at + 1) && !line.follows_operand(at) => {
            line.replace(at, "a decimal point has a digit on each side", "0.")
        }
        _ if line.before(at) == "." && !line.is(at, Kind::Name) => period(line, before),
        "," if is_number(before) && is_number(at + 1) && line.touches(at + 1) => comma(line, at),
        "|" if !line.follows_operand(at) => {
            let close = line.find(at + 1, &["|"])?;
            let call = format!("abs({})", line.source(at + 1, close - 1));
            line.rewrite((at, close), "the size of a number is written `abs(...)`", &call)
        }
        "?" if line.before(at) == "=" && at == line.last() => needless_equals(line, before),
        digits
            if is_number(before)
                && is_number(at)
                && digits.len() == 3
                && line.enclosure(at) == Enclosure::Block =>
        {
            let number = format!("{}_{digits}", line.text(before));
            line.rewrite((before, at), "a number is written without spaces", &number)
        }
        _ if is_number(before) && is_number(at) && line.text(at + 1) == "/" => {
            let sum = format!("({} + {})", line.text(before), line.source(at, at + 2));
            let mistake = line.rewrite((before, at + 2), "a mixed number is a sum", &sum);
            mistake.filter(|_| matches!(line.enclosure(at), Enclosure::Block | Enclosure::Call))
        }
        _ => None,
    }
}

/// A sign at the end of the text, which is more likely a mistake than the start of a longer entry.
pub fn dangling_sign(line: &Line) -> Option<Mistake> {
    let last = line.last();
    match line.text(last) {
        "%" if line.touches(last) => percent(line, last),
        "=" => needless_equals(line, last),
        _ => None,
    }
}

/// `12 * 12 =`, as on a calculator.
fn needless_equals(line: &Line, at: usize) -> Option<Mistake> {
    let is_operator = |at| matches!(line.text(at), "+" | "-" | "*" | "/" | "//" | "%" | "^");
    let is_sum = line.level_before(at).any(is_operator)
        && !line.level_before(at).any(|at| line.is(at, Kind::Keyword) || line.text(at) == ";");
    let mistake = line.remove((at, line.last()), "a sum is worked out without an `=` after it");
    mistake.filter(|_| is_sum && line.enclosure(at) == Enclosure::Block)
}

/// `25%`, or `25% of`.
fn percent(line: &Line, at: usize) -> Option<Mistake> {
    let number = at.checked_sub(1).filter(|&number| line.is(number, Kind::Number))?;
    let fraction = format!("({} / 100)", line.text(number));
    if line.text(at + 1) == "of" {
        return line.rewrite((number, at + 1), PERCENT, &format!("{fraction} *"));
    }
    line.rewrite((number, at), PERCENT, &fraction)
}

fn is_unit(word: &str) -> bool {
    UNITS.split(' ').any(|unit| unit == word)
}

/// `2x`, `3x4`, `150cm` or `2nd`.
fn number_with_letters(line: &Line, at: usize) -> Option<Mistake> {
    let text = line.text(at);
    if crate::syntax::is_number(text) {
        return None;
    }
    let (number, letters) = text.split_at(text.find(char::is_alphabetic)?);
    match letters.strip_prefix(['x', 'X']) {
        Some(factor) if factor.starts_with(|c: char| c.is_ascii_digit()) => {
            line.replace(at, "multiplication is written `*`", &format!("{number} * {factor}"))
        }
        _ if is_unit(letters) => line.replace(at, NO_UNIT, number),
        _ if matches!(letters, "st" | "nd" | "rd" | "th") => {
            line.replace(at, "a name starts with a letter", &format!("n{text}"))
        }
        _ => {
            let (range, code) = line.written_out(at, &format!("{number} * {letters}"))?;
            Some(line.blame(at, "a product needs its `*`")?.edit(range, code))
        }
    }
}

/// A dot that no field follows.
fn period(line: &Line, at: usize) -> Option<Mistake> {
    if line.is(at.wrapping_sub(1), Kind::Number) && !line.before(at).contains('.') {
        return line.replace(at, "a decimal point has a digit on each side", ".0");
    }
    line.remove((at, at), "a statement ends without a period").filter(|_| at == line.last())
}

/// `8,000,000` or `2,50`.
fn comma(line: &Line, at: usize) -> Option<Mistake> {
    let digits = line.text(at + 1);
    // Within parentheses, `(1,200)` is more likely a pair.
    if line.enclosure(at) != Enclosure::Block && !digits.starts_with("00") {
        return None;
    }
    if digits.len() == 3 {
        return line.replace(at, "a number is written without commas", "_");
    }
    if line.find(at + 1, &[",", "="]).is_some() || line.has("return") || line.has("[") {
        return None;
    }
    let mistake = line.replace(at, "a decimal is written with a point", ".")?;
    Some(mistake.advice(format!("; a list is `[{}, {digits}]`", line.before(at))))
}
