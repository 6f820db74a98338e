//! The tokens of one line, and the rough shape of its code: brackets, operands and statements.
//!
//! Hints are made from this, since the text may not parse. Tokens are named by their indexes in the
//! line. An index past either end finds no token, so callers step back with `wrapping_sub`.

use std::ops::Range;

use super::tokens::{Kind, Token};

/// What the innermost open bracket is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosure {
    /// Statements: a block, or the top level.
    Block,
    Call,
    Parameters,
    Group,
    Index,
    List,
    SetOrMap,
    BoardOrGraph,
}

pub struct Line<'a> {
    /// All the text, into which the tokens point.
    pub whole: &'a str,
    /// Without the comment and the newline.
    pub tokens: &'a [Token<'a>],
    all: &'a [Token<'a>],
    /// Where `tokens` starts in `all`.
    pub first: usize,
}

impl<'a> Line<'a> {
    /// The line that has the token `all[index]`.
    pub fn around(whole: &'a str, all: &'a [Token<'a>], index: usize) -> Self {
        let is_newline = |token: &Token| token.kind == Kind::Newline;
        let first = all[..index].iter().rposition(is_newline).map_or(0, |newline| newline + 1);
        let length = all[first..].iter().take_while(|token| token.is_code()).count();
        Self { whole, tokens: &all[first..first + length], all, first }
    }

    /// The nearest line above that has code.
    pub fn above(&self) -> Option<Self> {
        let index = self.all[..self.first].iter().rposition(Token::is_code)?;
        Some(Self::around(self.whole, self.all, index))
    }

    /// The nearest line below that has code.
    pub fn below(&self) -> Option<Self> {
        let end = self.first + self.tokens.len();
        let index = end + self.all[end..].iter().position(Token::is_code)?;
        Some(Self::around(self.whole, self.all, index))
    }

    /// The white space before the first token.
    pub fn margin(&self) -> &'a str {
        let Some(first) = self.tokens.first() else { return "" };
        let before = &self.whole[..first.start];
        let line = before.rsplit_once('\n').map_or(before, |(_, line)| line);
        &line[..super::indentation(line)]
    }

    /// The index of the last token, or 0 if there is none.
    pub fn last(&self) -> usize {
        self.tokens.len().saturating_sub(1)
    }

    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// The text of the token before.
    pub fn before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    pub fn is(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    /// The bytes of the tokens `from..=to`, if there are any.
    pub fn range(&self, from: usize, to: usize) -> Option<Range<usize>> {
        let first = self.tokens.get(from)?;
        let last = self.tokens.get(to)?;
        (from <= to).then(|| first.start..last.range().end)
    }

    /// The text of the tokens `from..=to`, which may be none.
    pub fn source(&self, from: usize, to: usize) -> &'a str {
        self.range(from, to).map_or("", |range| &self.whole[range])
    }

    /// The first token from `from` on that is one of `texts`, outside any further brackets.
    pub fn find(&self, from: usize, texts: &[&str]) -> Option<usize> {
        self.level_from(from).find(|&at| texts.contains(&self.text(at)))
    }

    pub fn has(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.text == text)
    }

    /// Whether no space parts a token from the one before.
    pub fn touches(&self, at: usize) -> bool {
        match (self.tokens.get(at.wrapping_sub(1)), self.tokens.get(at)) {
            (Some(before), Some(token)) => before.range().end == token.start,
            _ => false,
        }
    }

    pub fn follows_operand(&self, at: usize) -> bool {
        self.ends_operand(at.wrapping_sub(1))
    }

    pub fn ends_operand(&self, at: usize) -> bool {
        // A stretch of a string may end by opening a value.
        self.tokens.get(at).is_some_and(|token| token.ends_operand() && !token.text.ends_with('{'))
    }

    /// Whether a token is a name, a number, a constant or the start of a string.
    pub fn is_atom(&self, at: usize) -> bool {
        self.is(at, Kind::Name)
            || self.is(at, Kind::Number)
            || self.text(at).starts_with('"')
            || matches!(self.text(at), "true" | "false" | "none")
    }

    pub fn starts_operand(&self, at: usize) -> bool {
        self.is_atom(at) || matches!(self.text(at), "(" | "[")
    }

    /// The bracket of this line that is open around a token, or that it closes.
    pub fn opener(&self, at: usize) -> Option<usize> {
        self.opener_in_all(at)?.checked_sub(self.first)
    }

    /// The line of that bracket, which may be one above.
    pub fn opening_line(&self, at: usize) -> Option<Self> {
        Some(Self::around(self.whole, self.all, self.opener_in_all(at)?))
    }

    fn opener_in_all(&self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at)?;
        // A closing bracket has the depth of what is outside it.
        let depth = token.depth + usize::from(token.kind == Kind::Close);
        let opens = |token: &Token| token.kind == Kind::Open && token.depth + 1 == depth;
        self.all[..self.first + at].iter().rposition(opens)
    }

    /// The bracket that closes one, on this line or below.
    pub fn closing_token(&self, opener: usize) -> Option<&'a Token<'a>> {
        let depth = self.tokens.get(opener)?.depth;
        let mut later = self.all[self.first + opener..].iter();
        later.find(|token| token.kind == Kind::Close && token.depth == depth)
    }

    /// The bracket of this line that closes one.
    pub fn closer(&self, opener: usize) -> Option<usize> {
        let start = self.closing_token(opener)?.start;
        self.tokens.iter().position(|token| token.start == start)
    }

    pub fn enclosure(&self, at: usize) -> Enclosure {
        let Some(opener) = self.opener_in_all(at) else { return Enclosure::Block };
        let bracket = &self.all[opener];
        let mut earlier = self.all[..opener].iter().rev().filter(|token| token.is_code());
        let before = earlier.next();
        let word = before.map_or("", |before| before.text);
        let follows_operand = before.is_some_and(Token::ends_operand);
        let is_applied =
            follows_operand && before.is_some_and(|before| before.range().end == bracket.start);
        let follows_fn = word == "fn" || earlier.next().is_some_and(|token| token.text == "fn");
        match bracket.text {
            "(" if follows_fn => Enclosure::Parameters,
            "(" if is_applied => Enclosure::Call,
            "(" => Enclosure::Group,
            "[" if is_applied => Enclosure::Index,
            "[" => Enclosure::List,
            _ if matches!(word, "board" | "graph") => Enclosure::BoardOrGraph,
            _ if follows_operand || word == "else" => Enclosure::Block,
            _ => Enclosure::SetOrMap,
        }
    }

    /// The tokens from `from` up to the bracket that closes around it, but for those further in.
    pub fn level_from(&self, from: usize) -> impl Iterator<Item = usize> {
        let depth = self.tokens.get(from).map_or(0, |token| token.depth);
        let inside =
            (from..self.tokens.len()).take_while(move |&at| self.tokens[at].depth >= depth);
        inside.filter(move |&at| self.tokens[at].depth == depth)
    }

    /// The same leftward, from the token before `at`.
    pub fn level_before(&self, at: usize) -> impl Iterator<Item = usize> {
        let depth = self.tokens.get(at).map_or(0, |token| token.depth);
        let earlier = (0..at.min(self.tokens.len())).rev();
        let inside = earlier.take_while(move |&at| self.tokens[at].depth >= depth);
        inside.filter(move |&at| self.tokens[at].depth == depth)
    }

    /// The last token from `from` on that comes before any of the `stops`.
    pub fn end_before(&self, from: usize, stops: &[&str]) -> usize {
        let stretch = self.level_from(from).take_while(|&at| !stops.contains(&self.text(at)));
        stretch.last().unwrap_or(from)
    }

    /// The first token of the stretch before `at` that has none of the `stops`.
    pub fn start_after(&self, at: usize, stops: &[&str]) -> usize {
        let stretch = self.level_before(at).take_while(|&at| !stops.contains(&self.text(at)));
        stretch.last().unwrap_or(at)
    }

    pub fn statement_end(&self, from: usize) -> usize {
        self.end_before(from, &[";"])
    }

    /// Where the expression starts that a token is in the middle of.
    pub fn expression_start(&self, at: usize) -> usize {
        const STOPS: [&str; 14] = [
            ";", ",", ":", "=", "+=", "-=", "*=", "/=", "//=", "%=", "=>", "return", "check", "if",
        ];
        self.start_after(at, &STOPS)
    }

    pub fn expression_end(&self, from: usize) -> usize {
        self.end_before(from, &[";", ",", "for"])
    }

    /// The first token of the operand that ends with `last`, as `xs` in `xs[i].name`.
    pub fn operand_start(&self, last: usize) -> Option<usize> {
        let mut at = last;
        loop {
            if self.is(at, Kind::Close) {
                at = self.opener(at)?;
                if !(self.touches(at) && self.follows_operand(at)) {
                    return Some(at);
                }
                at -= 1;
            } else if self.is(at, Kind::Name) && self.before(at) == "." {
                at = at.checked_sub(2)?;
            } else if self.is(at, Kind::Text) {
                return (0..=at).rfind(|&at| self.text(at).starts_with('"'));
            } else {
                return self.is_atom(at).then_some(at);
            }
        }
    }

    /// The last token of the operand that starts with `first`.
    pub fn operand_end(&self, first: usize) -> Option<usize> {
        if !self.starts_operand(first) {
            return None;
        }
        let mut at = first;
        loop {
            if self.is(at, Kind::Open) {
                at = self.closer(at)?;
            } else if self.is(at, Kind::Text) {
                at = (at..self.tokens.len()).find(|&at| self.text(at).ends_with('"'))?;
            }
            match self.text(at + 1) {
                "(" | "[" if self.touches(at + 1) => at += 1,
                "." if self.is(at + 2, Kind::Name) => at += 2,
                _ => return Some(at),
            }
        }
    }

    /// The text of each part between a bracket and its closer, parted by a separator.
    pub fn parts(&self, opener: usize, separator: &str) -> Option<Vec<&'a str>> {
        let closer = self.closer(opener)?;
        let inside = self.level_from(opener + 1).take_while(|&at| at < closer);
        let mut parts = Vec::new();
        let mut start = opener + 1;
        for end in inside.filter(|&at| self.text(at) == separator).chain([closer]) {
            parts.push(self.source(start, end - 1));
            start = end + 1;
        }
        Some(parts)
    }
}
