//! Says in plain words why a text did not parse. pest gives only the place; the tokens around it
//! give the cause.

use std::ops::Range;

use super::line::Line;
use super::tokens::{Kind, Token};
use super::{MAX_BRACKET_DEPTH, mistakes};
use crate::report::{Cause, Error, Result, Source, SourceId, Span};

pub fn check_depth(source: &Source, tokens: &[Token]) -> Result<()> {
    // The braces of an interpolation belong to string tokens, so `Token::depth` leaves them out.
    let mut interpolations = 0usize;
    for token in tokens {
        if token.kind == Kind::Text {
            if token.text.ends_with('{') {
                interpolations += 1;
            }
            if token.text.starts_with('}') {
                interpolations = interpolations.saturating_sub(1);
            }
        }
        let brackets = token.depth + usize::from(token.kind == Kind::Open);
        if brackets > MAX_BRACKET_DEPTH || interpolations > MAX_BRACKET_DEPTH {
            return Err(Error::new(format!("brackets nest at most {MAX_BRACKET_DEPTH} deep"))
                .at(Span::new(source.id, token.range()))
                .hint("name an inner part with `let`"));
        }
    }
    Ok(())
}

/// The error at the place where pest gave up.
pub fn explain(source: &Source, tokens: &[Token], offset: usize) -> Error {
    let failure = ParseFailure::new(&source.text, tokens, offset);
    mistakes::recognize(&failure, source.id).unwrap_or_else(|| failure.unexpected(source.id))
}

/// The place in a text where the grammar failed.
pub struct ParseFailure<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// Those of the text, or of the part of it that was parsed.
    tokens: &'a [Token<'a>],
    /// The index of the token that the grammar could not take; past the last if one is missing.
    at: usize,
}

impl<'a> ParseFailure<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token<'a>], offset: usize) -> Self {
        let at = tokens.partition_point(|token| token.range().end <= offset);
        Self { text, offset, tokens, at }
    }

    /// The bytes that were parsed.
    pub fn extent(&self) -> Range<usize> {
        match (self.tokens.first(), self.tokens.last()) {
            (Some(first), Some(last)) => first.start..last.range().end,
            _ => self.offset..self.offset,
        }
    }

    /// Whether only white space follows, so that more lines could mend it.
    pub fn is_at_end(&self) -> bool {
        self.text[self.offset..].trim().is_empty()
    }

    /// The last code that the grammar took, if no code is left.
    fn final_token(&self) -> Option<usize> {
        let (taken, left) = self.tokens.split_at(self.at);
        if left.iter().any(Token::is_code) { None } else { taken.iter().rposition(Token::is_code) }
    }

    /// Whether the code is right as far as it goes, and stops in a bracket or after an operator.
    pub fn may_go_on(&self) -> bool {
        let Some(last) = self.final_token().map(|last| &self.tokens[last]) else { return false };
        // A string ends with its line, and so does a value within it.
        let (line, _) = self.line();
        let is_in_string = line.tokens.iter().rfind(|token| token.kind == Kind::Text);
        let is_in_string = is_in_string.is_some_and(|text| !text.text.ends_with('"'));
        let is_period = last.kind == Kind::Symbol && last.text == ".";
        if is_in_string || is_period || last.kind == Kind::OpenText {
            return false;
        }
        last.depth > 0 || !(last.ends_operand() || last.text == "..")
    }

    /// The line of the failure, and the index in it of the token that the grammar could not take.
    /// If the code has run out, it is the last line that has any.
    pub fn line(&self) -> (Line<'a>, usize) {
        let line = Line::around(self.text, self.tokens, self.final_token().unwrap_or(self.at));
        let at = (self.at - line.first).min(line.tokens.len());
        (line, at)
    }

    /// The tokens of the top-level statement that has the failure.
    pub fn statement(&self) -> &'a [Token<'a>] {
        let is_boundary = |token: &Token| token.kind == Kind::Newline && token.depth == 0;
        let (before, after) = self.tokens.split_at(self.final_token().unwrap_or(self.at));
        let first = before.iter().rposition(is_boundary).map_or(0, |newline| newline + 1);
        let length = after.iter().position(is_boundary).unwrap_or(after.len());
        &self.tokens[first..before.len() + length]
    }

    /// The report when no mistake is recognized.
    fn unexpected(&self, source: SourceId) -> Error {
        let span = |token: &Token| Span::new(source, token.range());
        let (line, at) = self.line();
        let before = line.tokens[..at].last();
        let error = match (before, line.tokens.get(at)) {
            (Some(before), None) => {
                let goes_on = self.is_at_end() && self.may_go_on();
                Error::new(format!("something is missing after `{}`", clipped(before.text)))
                    .at(span(before))
                    .because(if goes_on { Cause::Unfinished } else { Cause::Mistake })
            }
            (Some(before), Some(found)) if !before.ends_operand() && before.kind != Kind::Open => {
                Error::new(format!("`{}` cannot follow `{}`", clipped(found.text), before.text))
                    .at(span(found))
            }
            (_, Some(found)) => {
                Error::new(format!("did not expect `{}` here", clipped(found.text))).at(span(found))
            }
            (None, None) => {
                Error::new("cannot read this").at(Span::new(source, self.offset..self.offset))
            }
        };
        // A keyword far back has been written rightly, so its form would be no help.
        let mut near = line.tokens.iter().take(at + 1).skip(at.saturating_sub(2));
        let form = near.find_map(|token| usage(token.text));
        let hint = match (line.follows_operand(at), line.starts_operand(at)) {
            _ if form.is_some() => form,
            (true, true) => Some("an operator, a comma or a new line may be missing before it"),
            (false, false) if before.is_some() => {
                Some("a value is needed there, such as a number or a name")
            }
            _ => line.tokens.iter().take(at).find_map(|token| usage(token.text)),
        };
        error.maybe_hint(hint.map(str::to_owned))
    }
}

/// How the construct that a word starts is written.
fn usage(word: &str) -> Option<&'static str> {
    Some(match word {
        "let" => "a variable is declared as `let name = value`",
        "fn" => "a function is written `fn name(a, b) { ... }`",
        "for" => "a loop is written `for x in 1..n { ... }`",
        "while" => "a loop is written `while condition { ... }`",
        "if" | "else" => "a choice is written `if condition { ... } else { ... }`",
        "use" => "a file is loaded with `use \"name.rec\"`",
        "graph" => "a graph is written `graph { A -- B, B -- C }`",
        _ => return None,
    })
}

fn clipped(text: &str) -> String {
    text.chars().take(30).collect::<String>().replace(char::is_control, "?")
}
