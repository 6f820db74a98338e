//! A forgiving scanner, for what must work on text that does not parse: diagnosis, highlighting,
//! and the limit on nesting. The grammar has the last word on what a script means.

use std::ops::Range;

use super::ast::Mutation;
use crate::report::{Source, Span};

pub const RESERVED: [&str; 21] = [
    "let", "fn", "if", "else", "for", "in", "while", "break", "continue", "return", "yield", "and",
    "or", "not", "xor", "by", "true", "false", "none", "use", "check",
];

/// Each stands before its own prefixes. Those of other languages are here to be diagnosed.
const LONG_SYMBOLS: [&str; 31] = [
    "???", "...", "//=", "<<=", ">>=", "|=", "&=", "===", "..=", "..", "=>", "->", "==", "!=",
    "<=", ">=", "<<", ">>", "//", "+=", "-=", "*=", "/=", "%=", "**", "&&", "||", "++", "--", "<>",
    ":=",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    /// A string, or the stretch of one between the values put into it.
    Text,
    /// A string that its line, or for a raw one the file, ends inside.
    OpenText,
    Comment,
    Cell,
    Open,
    Close,
    Symbol,
    Newline,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
    /// How many brackets are open around it.
    pub depth: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, Kind::Newline | Kind::Comment)
    }

    /// For an opening bracket.
    pub fn closing_bracket(&self) -> &'static str {
        match self.text {
            "(" => ")",
            "[" => "]",
            _ => "}",
        }
    }

    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Number | Kind::Text | Kind::Close)
            || matches!(self.text, "true" | "false" | "none" | "???")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Code,
    /// Between `if`, `while` or `for` and the brace of its body.
    Head,
    Board,
    Interpolation,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    modes: Vec<Mode>,
    tokens: Vec<Token<'a>>,
}

pub fn scan(text: &str) -> Vec<Token<'_>> {
    let mut scanner = Scanner { text, at: 0, modes: Vec::new(), tokens: Vec::new() };
    while let Some(first) = text[scanner.at..].chars().next() {
        scanner.step(first);
    }
    let mut depth = 0usize;
    for token in &mut scanner.tokens {
        if token.kind == Kind::Close {
            // It may close nothing.
            depth = depth.saturating_sub(1);
        }
        token.depth = depth;
        if token.kind == Kind::Open {
            depth += 1;
        }
    }
    scanner.tokens
}

/// The tokens of the line on which a span starts.
pub fn tokens_of_line(source: &Source, span: Span) -> Vec<Token<'_>> {
    scan_within(&source.text, source.line_around(span.start as usize))
}

/// The tokens of a part of a text, with their places in the whole.
pub fn scan_within(text: &str, part: Range<usize>) -> Vec<Token<'_>> {
    let mut tokens = scan(&text[part.clone()]);
    for token in &mut tokens {
        token.start += part.start;
    }
    tokens
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn length_until(&self, stops: impl Fn(char) -> bool) -> usize {
        self.rest().find(stops).unwrap_or(self.rest().len())
    }

    fn emit(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, text: &self.rest()[..length], start: self.at, depth: 0 });
        self.at += length;
    }

    fn step(&mut self, first: char) {
        let mode = self.modes.last().copied().unwrap_or(Mode::Code);
        let rest = self.rest();
        let after_operand = self.tokens.last().is_some_and(Token::ends_operand);
        match first {
            ' ' | '\t' => self.at += 1,
            '\n' => self.emit(Kind::Newline, 1),
            '"' if mode != Mode::Board
                && let Some(raw) = rest.strip_prefix("\"\"\"") =>
            {
                match raw.find("\"\"\"") {
                    Some(length) => self.emit(Kind::Text, length + 6),
                    None => self.emit(Kind::OpenText, rest.len()),
                }
            }
            '"' => self.string(),
            _ if mode == Mode::Board && first != '}' => {
                self.emit(Kind::Cell, self.length_until(|c| " \t\n}\"".contains(c)))
            }
            '#' => self.emit(Kind::Comment, self.length_until(|c| c == '\n')),
            // A format, as in "{x:>4}", is text and not code.
            ':' if mode == Mode::Interpolation => {
                self.emit(Kind::Text, self.length_until(|c| "{}\"\n".contains(c)))
            }
            '}' if mode == Mode::Interpolation => {
                self.modes.pop();
                self.string();
            }
            '(' | '[' | '{' => {
                let is_body = first == '{' && mode == Mode::Head && after_operand;
                let is_board = first == '{'
                    && !is_body
                    && self.tokens.last().is_some_and(|last| last.text == "board");
                if is_body {
                    self.modes.pop();
                }
                self.modes.push(if is_board { Mode::Board } else { Mode::Code });
                self.emit(Kind::Open, 1);
            }
            ')' | ']' | '}' => {
                // Any head that is still open ends with the bracket around it.
                while self.modes.pop() == Some(Mode::Head) {}
                self.emit(Kind::Close, 1);
            }
            '0'..='9' => self.number(),
            _ if is_in_word(first) => self.word(after_operand),
            _ => {
                let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                self.emit(Kind::Symbol, long.map_or(first.len_utf8(), |symbol| symbol.len()));
            }
        }
    }

    fn number(&mut self) {
        let rest = self.rest();
        let digits = self.length_until(|c| !c.is_ascii_digit() && c != '_');
        // The dot of `1..9` or of `1.f()` is no decimal point.
        let fraction = rest[digits..].strip_prefix('.');
        let is_float = fraction.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        let from = digits + usize::from(is_float);
        // Letters belong to it too, as in `0xff`, `1e9` and the mistake `2x`.
        let length = rest[from..].find(|c| !is_in_word(c)).map_or(rest.len(), |more| from + more);
        self.emit(Kind::Number, length);
    }

    fn word(&mut self, after_operand: bool) {
        let word = &self.rest()[..self.length_until(|c| !is_in_word(c))];
        let is_field = self.tokens.last().is_some_and(|last| last.text == ".")
            || self.rest()[word.len()..].starts_with(':');
        // A field or a named argument may have a reserved name, but `else:` is Python's `else`.
        let is_keyword = RESERVED.contains(&word) && (!is_field || word == "else");
        // After an operand it is a clause of a comprehension, which has no body.
        if is_keyword && !after_operand && matches!(word, "if" | "while" | "for") {
            self.modes.push(Mode::Head);
        }
        self.emit(if is_keyword { Kind::Keyword } else { Kind::Name }, word.len());
    }

    /// From the opening quote, or from the brace that closes a value, to the closing quote or the
    /// next value.
    fn string(&mut self) {
        let bytes = self.rest().as_bytes();
        let mut length = 1;
        loop {
            match bytes[length.min(bytes.len())..] {
                [b'\\', b'u', b'{', ..] => length += 3,
                [b'\\', next, ..] if next != b'\n' => length += 2,
                [b'"', ..] => return self.emit(Kind::Text, length + 1),
                [b'{', ..] => {
                    self.modes.push(Mode::Interpolation);
                    return self.emit(Kind::Text, length + 1);
                }
                [] | [b'\n', ..] => return self.emit(Kind::OpenText, length),
                _ => length += 1,
            }
        }
    }
}

pub fn is_in_word(character: char) -> bool {
    let is_combining_accent = ('\u{300}'..='\u{36f}').contains(&character);
    character.is_alphanumeric() || character == '_' || is_combining_accent
}

/// The names that these tokens seem to change: by assignment, in part, or as in `xs.push(x)`.
pub fn changed_names<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let indexes = (0..tokens.len()).filter(|&index| is_changed_name(tokens, index));
    indexes.map(|index| &tokens[index])
}

fn is_changed_name(tokens: &[Token], index: usize) -> bool {
    let name = &tokens[index];
    if name.kind != Kind::Name {
        return false;
    }
    let before = index.checked_sub(1).map_or("", |before| tokens[before].text);
    // Passes over the indexes and fields after it, and the rest of a pattern that it is in.
    let outer = tokens[index + 1..].iter().filter(|token| token.depth <= name.depth);
    let mut previous = "";
    for token in outer {
        if previous == "." && Mutation::spelled(token.text).is_some() {
            return true;
        }
        let is_in_path = token.kind == Kind::Name || matches!(token.text, "." | "[" | "]" | ",");
        if !is_in_path {
            let assigns = matches!(
                token.text,
                "=" | "+=" | "-=" | "*=" | "/=" | "//=" | "%=" | "|=" | "&=" | "<<=" | ">>="
            );
            return assigns && !matches!(before, "let" | ".");
        }
        previous = token.text;
    }
    false
}
