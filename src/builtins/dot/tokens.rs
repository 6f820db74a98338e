//! DOT text as names and signs, without its comments.

use crate::limits;
use crate::report::{Error, Result, fail};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a numeral as it is written. It may be a keyword.
    Word(String),
    /// What stood between quotes, or between `<` and `>`.
    Quoted(String),
    /// `--`.
    Line,
    /// `->`.
    Arrow,
    Sign(char),
}

pub struct Token {
    pub kind: Kind,
    pub line: usize,
}

pub fn cut_short(what: &str) -> Error {
    Error::new(format!("this DOT is cut short: {what}"))
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

/// The length of the comment that the text starts with, if it does.
fn comment(text: &str, line: usize) -> Result<Option<usize>> {
    if text.starts_with("//") || text.starts_with('#') {
        return Ok(Some(text.find('\n').unwrap_or(text.len())));
    }
    let Some(inside) = text.strip_prefix("/*") else { return Ok(None) };
    match inside.find("*/") {
        Some(end) => Ok(Some(end + "/**/".len())),
        None => Err(cut_short(&format!("the comment on line {line} has no `*/`"))),
    }
}

/// The contents of the string that the text starts with, and the length of all of it.
fn quoted(text: &str) -> Option<(String, usize)> {
    let mut contents = String::new();
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (end, '"') => return Some((contents, end + 1)),
            (_, '\\') => match characters.next()?.1 {
                '"' => contents.push('"'),
                '\n' => {}
                // Any other escape is a matter for labels, and stays in a name.
                other => contents.extend(['\\', other]),
            },
            (_, other) => contents.push(other),
        }
    }
}

/// The same for an HTML string, whose angle brackets nest.
fn html(text: &str) -> Option<(String, usize)> {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i64::from(character == '<') - i64::from(character == '>');
        depth == 0
    })?;
    Some((text[1..end].to_owned(), end + 1))
}

/// The token that the text starts with, and its length.
fn token(text: &str, first: char, line: usize) -> Result<(Kind, usize)> {
    Ok(match first {
        '-' if text.starts_with("--") => (Kind::Line, 2),
        '-' if text.starts_with("->") => (Kind::Arrow, 2),
        '"' | '<' => {
            let string = if first == '"' { quoted(text) } else { html(text) };
            let (contents, length) = string
                .ok_or_else(|| cut_short(&format!("the `{first}` on line {line} is not closed")))?;
            (Kind::Quoted(contents), length)
        }
        '{' | '}' | '[' | ']' | ';' | ',' | ':' | '=' | '+' => (Kind::Sign(first), 1),
        _ => {
            let unsigned = text.strip_prefix('-').unwrap_or(text);
            let is_numeral = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
            if !is_numeral && !is_letter(first) {
                fail!("line {line} of this DOT has `{first}`, which may stand only between quotes");
            }
            let goes_on =
                |c: char| (is_letter(c) && !c.is_whitespace()) || (is_numeral && c == '.');
            let length = text.len() - unsigned.trim_start_matches(goes_on).len();
            (Kind::Word(text[..length].to_owned()), length)
        }
    })
}

pub fn tokens(text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while let Some(first) = rest.chars().next() {
        limits::spend(1)?;
        let length = if first.is_whitespace() {
            first.len_utf8()
        } else if let Some(length) = comment(rest, line)? {
            length
        } else {
            let (kind, length) = token(rest, first, line)?;
            tokens.push(Token { kind, line });
            length
        };
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Ok(tokens)
}
