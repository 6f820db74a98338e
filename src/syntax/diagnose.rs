//! Says in plain words why a text did not parse. pest gives only the place; the tokens around it
//! give the cause.

use std::ops::Range;

use super::tokens::{Kind, Token};
use super::{MAX_BRACKET_DEPTH, mistakes};
use crate::report::{Cause, Error, Result, Source, Span};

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
    let at = tokens.partition_point(|token| token.range().end <= offset);
    let is_boundary = |token: &Token| token.kind == Kind::Newline && token.depth == 0;
    let mut first = tokens[..at].iter().rposition(is_boundary).map_or(0, |newline| newline + 1);
    let last = tokens[at..].iter().position(is_boundary).map_or(tokens.len(), |more| at + more);
    // The failure is on a line without code, so its cause is in a line above.
    if tokens[first..last].iter().all(|token| token.kind == Kind::Comment) {
        first = 0;
    }

    let failure = ParseFailure {
        source,
        tokens: &tokens[first..last],
        at: at - first,
        is_at_end: source.text[offset..].trim().is_empty(),
    };
    // From the most specific diagnosis to the least.
    failure
        .typographic_character()
        .or_else(|| mistakes::recognise(&failure))
        .or_else(|| failure.stray_brace())
        .or_else(|| failure.open_string())
        .or_else(|| failure.unbalanced())
        .unwrap_or_else(|| failure.unexpected(offset))
}

/// The top-level statement in which the grammar failed.
pub struct ParseFailure<'a> {
    pub source: &'a Source,
    pub tokens: &'a [Token<'a>],
    /// The index of the token that the grammar could not take; past the last if one is missing.
    pub at: usize,
    /// Whether only white space follows, so that more lines could mend it.
    is_at_end: bool,
}

impl ParseFailure<'_> {
    pub fn span(&self, token: &Token) -> Span {
        Span::new(self.source.id, token.range())
    }

    /// The indexes of the tokens on the line of the failure.
    pub fn line(&self) -> Range<usize> {
        let is_newline = |token: &Token| token.kind == Kind::Newline;
        let (before, after) = self.tokens.split_at(self.at);
        let start = before.iter().rposition(is_newline).map_or(0, |newline| newline + 1);
        let end = self.at + after.iter().position(is_newline).unwrap_or(after.len());
        start..end
    }

    /// A hint that shows the user's line with some stretches of it replaced.
    pub fn corrected(&self, edits: &[(Range<usize>, &str)]) -> String {
        const MAX_LENGTH: usize = 200;
        let line = self.source.line_around(edits[0].0.start);
        let mut text = self.source.text[line.clone()].to_owned();
        // From the right, so that no edit moves the range of the next.
        for (range, replacement) in edits.iter().rev().filter(|(range, _)| range.end <= line.end) {
            text.replace_range(range.start - line.start..range.end - line.start, replacement);
        }
        let shown = if text.len() > MAX_LENGTH { edits[0].1 } else { &text };
        format!("write `{}`", shown.trim())
    }

    fn typographic_character(&self) -> Option<Error> {
        let mut first = None;
        let mut edits = Vec::new();
        for token in &self.tokens[self.line()] {
            if token.kind == Kind::Symbol
                && let Some((message, replacement)) =
                    token.text.chars().next().and_then(typographic)
            {
                first.get_or_insert((token, message));
                edits.push((token.range(), replacement));
            }
        }
        let (token, message) = first?;
        let error = Error::new(message).at(self.span(token));
        Some(error.label("perhaps pasted from a document").hint(self.corrected(&edits)))
    }

    /// A `{` in a string that starts an empty value, or one that its line never closes.
    fn stray_brace(&self) -> Option<Error> {
        let line = &self.tokens[self.line()];
        let opening =
            line.iter().rfind(|token| token.kind == Kind::Text && token.text.ends_with('{'))?;
        let brace = opening.range().end - 1..opening.range().end;
        let next = line.iter().find(|token| token.start >= brace.end)?;
        let rest_of_line = &self.source.text[next.start..self.source.line_around(next.start).end];
        if !next.text.starts_with('}') && rest_of_line.contains('}') {
            return None;
        }
        let span = Span::new(self.source.id, brace.clone());
        let hint = format!("for the brace itself, {}", self.corrected(&[(brace, "\\{")]));
        Some(Error::new("in a string, `{` starts a value, as in \"{n}\"").at(span).hint(hint))
    }

    fn open_string(&self) -> Option<Error> {
        let line = &self.tokens[self.line()];
        let open = line.iter().find(|token| token.kind == Kind::OpenText)?;
        let error = Error::new("this string is never closed").at(self.span(open));
        Some(if open.text.starts_with("\"\"\"") {
            error.because(Cause::Unfinished).hint("close it with `\"\"\"`")
        } else {
            error.hint(
                "close it with `\"` on the same line; \
                 a string of several lines is written `\"\"\"...\"\"\"`",
            )
        })
    }

    fn unbalanced(&self) -> Option<Error> {
        let mut open = Vec::new();
        for token in self.tokens {
            match token.kind {
                Kind::Open => open.push(token),
                Kind::Close => match open.pop() {
                    Some(opener) if closer(opener) == token.text => {}
                    Some(opener) => return Some(self.mismatched(opener, token)),
                    None => return Some(self.unopened(token)),
                },
                _ => {}
            }
        }
        let opener = open.pop()?;
        let cause = if self.is_at_end { Cause::Unfinished } else { Cause::Mistake };
        let error = Error::new(format!("this `{}` is never closed", opener.text))
            .at(self.span(opener))
            .label("opened here")
            .hint(format!("add a `{}`", closer(opener)))
            .because(cause);
        Some(error)
    }

    fn mismatched(&self, opener: &Token, found: &Token) -> Error {
        let wanted = closer(opener);
        Error::new(format!("this `{}` is closed by `{}`", opener.text, found.text))
            .at(self.span(opener))
            .label("opened here")
            .also(self.span(found), "closed here")
            .hint(format!("a `{wanted}` is missing, or the closing bracket is of the wrong kind"))
    }

    fn unopened(&self, found: &Token) -> Error {
        Error::new(format!("this `{}` closes nothing", found.text))
            .at(self.span(found))
            .hint(self.corrected(&[(found.range(), "")]))
    }

    fn unexpected(&self, offset: usize) -> Error {
        let is_code = |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::Comment);
        let before = self.tokens[..self.at].iter().rfind(is_code);
        let found = self.tokens.get(self.at).filter(is_code);
        let error = match (before, found) {
            (Some(before), None) => {
                // A line goes on after any operator but `..`.
                let goes_on = self.is_at_end && !before.ends_operand() && before.text != "..";
                Error::new(format!("something is missing after `{}`", before.text))
                    .at(self.span(before))
                    .because(if goes_on { Cause::Unfinished } else { Cause::Mistake })
            }
            (Some(before), Some(found)) if !before.ends_operand() && before.kind != Kind::Open => {
                Error::new(format!("`{}` cannot follow `{}`", clipped(found.text), before.text))
                    .at(self.span(found))
            }
            (_, Some(found)) => {
                Error::new(format!("did not expect `{}` here", clipped(found.text)))
                    .at(self.span(found))
            }
            (None, None) => {
                Error::new("cannot read this").at(Span::new(self.source.id, offset..offset))
            }
        };
        let line = &self.tokens[self.line()];
        let mut accepted = line.iter().take_while(|token| token.start <= offset);
        let form = accepted.find_map(|token| usage(token.text));
        let side_by_side = before.is_some_and(Token::ends_operand)
            && found.is_some_and(|found| found.kind != Kind::Symbol);
        let fallback =
            side_by_side.then_some("an operator, a comma or a new line may be missing before it");
        error.maybe_hint(form.or(fallback).map(str::to_owned))
    }
}

/// For a character that word processors bring in: what is wrong, and what to type in its place.
fn typographic(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '«' | '»' | '‘' | '’' => {
            ("curly quotes do not make a string", "\"")
        }
        '−' | '–' | '—' | '‐' | '‑' => {
            ("this is a typographic dash, not a minus sign", "-")
        }
        '×' | '·' | '∗' => ("multiplication is written `*`", "*"),
        '÷' => ("division is written `/`", "/"),
        '≤' => ("`≤` is written `<=`", "<="),
        '≥' => ("`≥` is written `>=`", ">="),
        '≠' => ("`≠` is written `!=`", "!="),
        '…' => ("a range is written with two dots", ".."),
        '\u{1b}' => ("this is the start of a terminal's colour code", ""),
        '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
            ("there is an invisible character here", "")
        }
        _ if character.is_whitespace() => ("this is a non-breaking or special space", " "),
        _ => return None,
    })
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

fn closer(opener: &Token) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn clipped(text: &str) -> String {
    text.chars().take(30).collect::<String>().replace(char::is_control, "?")
}
