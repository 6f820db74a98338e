//! Characters that Rec does not have: those of word processors and of mathematics books.

use unicode_normalization::UnicodeNormalization;

use super::{Mistake, strings};
use crate::syntax::line::Line;
use crate::syntax::tokens::Kind;

pub const PASTED: &str = "perhaps pasted from a document";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

/// The leftmost, since those after a foreign quotation mark may be text.
pub fn first_foreign(line: &Line) -> Option<Mistake> {
    (0..line.tokens.len()).find_map(|at| match line.tokens[at].kind {
        Kind::Symbol => symbol(line, at),
        // The scanner takes `²` and `½` for digits.
        Kind::Name | Kind::Number => superscript(line, at).or_else(|| fraction(line, at)),
        _ => None,
    })
}

fn symbol(line: &Line, at: usize) -> Option<Mistake> {
    let character = line.text(at).chars().next()?;
    let pasted = |message, new| Some(line.replace(at, message, new)?.label(PASTED));
    match character {
        '\'' | '`' | '“' | '”' | '„' | '«' | '»' | '‘' | '’' => {
            strings::foreign_quotes(line, at)
        }
        '−' | '–' | '—' | '‐' | '‑' => {
            pasted("this is a typographic dash, not a minus sign", "-")
        }
        '×' | '·' | '∗' | '⋅' | '✕' | '✖' => {
            line.replace(at, "multiplication is written `*`", "*")
        }
        '÷' | '⁄' | '∕' => line.replace(at, "division is written `/`", "/"),
        '≤' | '⩽' => line.replace(at, "`≤` is written `<=`", "<="),
        '≥' | '⩾' => line.replace(at, "`≥` is written `>=`", ">="),
        '≠' => line.replace(at, "`≠` is written `!=`", "!="),
        '∞' => line.replace(at, "infinity is written `inf`", "inf"),
        '∈' => line.replace_with_spaces(at, "`∈` is written `in`", " in "),
        '√' => square_root(line, at),
        '⁻' => superscript(line, at),
        '$' | '£' | '€' | '¥' | '°' if is_beside_number(line, at) => {
            line.replace(at, "a number is written without its unit", "")
        }
        '…' => pasted("a range is written with two dots", ".."),
        '\u{1b}' => pasted("this is the start of a terminal's color code", ""),
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
            pasted("there is an invisible character here", "")
        }
        '！'..='～' => {
            let plain: String = line.text(at).nfkc().collect();
            line.replace(at, &format!("this is a wide form of `{plain}`"), &plain)
        }
        _ if character.is_whitespace() => {
            // Pasted indentation is a run of them.
            let is_space = |&at: &usize| line.text(at).trim().is_empty();
            let last = (at..line.tokens.len()).take_while(is_space).last()?;
            let spaces = " ".repeat(line.source(at, last).chars().count());
            let message = "this is a non-breaking or special space";
            Some(line.rewrite((at, last), message, &spaces)?.label(PASTED))
        }
        _ => None,
    }
}

fn is_beside_number(line: &Line, at: usize) -> bool {
    line.is(at + 1, Kind::Number) || line.is(at.wrapping_sub(1), Kind::Number)
}

fn square_root(line: &Line, at: usize) -> Option<Mistake> {
    const MESSAGE: &str = "a square root is written `sqrt(...)`";
    let call = if line.follows_operand(at) { " * sqrt" } else { "sqrt" };
    match line.operand_end(at + 1) {
        Some(last) if line.text(at + 1) != "(" => {
            line.rewrite((at, last), MESSAGE, &format!("{call}({})", line.source(at + 1, last)))
        }
        _ => line.replace(at, MESSAGE, call),
    }
}

/// `x²` or `10⁻¹`.
fn superscript(line: &Line, at: usize) -> Option<Mistake> {
    let is_raised = |character| SUPERSCRIPTS.contains(character);
    let start = line.tokens[at].start + line.text(at).find(is_raised)?;
    let rest = &line.whole[start..];
    let raised = &rest[..rest.find(|character| !is_raised(character)).unwrap_or(rest.len())];
    let exponent = raised.nfkc().collect::<String>().replace('−', "-");
    let range = start..start + raised.len();
    Some(Mistake::new("a power is written `^`", range.clone()).edit(range, format!("^{exponent}")))
}

/// `½` or `2½`.
fn fraction(line: &Line, at: usize) -> Option<Mistake> {
    let is_fraction = |character| matches!(character, '¼'..='¾' | '⅐'..='⅞');
    let text = line.text(at);
    let (whole, part) = text.split_at(text.find(is_fraction)?);
    let rest = part.trim_start_matches(is_fraction);
    let part = part[..part.len() - rest.len()].nfkc().collect::<String>().replace('⁄', "/");
    let sum = if whole.is_empty() { part } else { format!("{whole} + {part}") };
    let factor = if rest.is_empty() { String::new() } else { format!(" * {rest}") };
    line.replace(at, "a fraction is written with `/`", &format!("({sum}){factor}"))
}
