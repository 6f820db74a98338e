//! Says in plain words why a text did not parse. pest gives only the place; the tokens around it
//! give the cause.

use std::ops::Range;

use super::tokens::{Kind, Token};
use super::{DEEPEST_BRACKETS, mistakes};
use crate::report::{Cause, Error, Result, Source, Span};

pub fn check_depth(source: &Source, tokens: &[Token]) -> Result<()> {
    let mut strings = 0usize;
    for token in tokens {
        if token.kind == Kind::Text {
            strings = (strings + usize::from(token.text.ends_with('{')))
                .saturating_sub(usize::from(token.text.starts_with('}')));
        }
        if token.depth + usize::from(token.kind == Kind::Open) > DEEPEST_BRACKETS
            || strings > DEEPEST_BRACKETS
        {
            return Err(Error::new(format!("brackets nest at most {DEEPEST_BRACKETS} deep"))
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
    if tokens[first..last].iter().all(|token| token.kind == Kind::Comment) {
        first = 0;
    }

    let scene = Scene {
        source,
        tokens: &tokens[first..last],
        at: at - first,
        is_at_end: source.text[offset..].trim().is_empty(),
    };
    scene
        .strange_character()
        .or_else(|| mistakes::recognise(&scene))
        .or_else(|| scene.open_string())
        .or_else(|| scene.unbalanced())
        .unwrap_or_else(|| scene.unexpected(offset))
}

/// The tokens of one top-level statement, and the index of the one that the grammar could not take.
pub struct Scene<'a> {
    pub source: &'a Source,
    pub tokens: &'a [Token<'a>],
    pub at: usize,
    is_at_end: bool,
}

impl Scene<'_> {
    pub fn span(&self, token: &Token) -> Span {
        Span::new(self.source.id, token.range())
    }

    /// The indexes of the tokens on the line of the failure.
    pub fn line(&self) -> Range<usize> {
        let is_newline = |token: &Token| token.kind == Kind::Newline;
        let start =
            self.tokens[..self.at].iter().rposition(is_newline).map_or(0, |newline| newline + 1);
        start
            ..self.tokens[self.at..]
                .iter()
                .position(is_newline)
                .map_or(self.tokens.len(), |more| self.at + more)
    }

    /// A hint that shows the user's line with some stretches of it replaced.
    pub fn corrected(&self, edits: &[(Range<usize>, &str)]) -> String {
        const LONGEST: usize = 200;
        let line = self.source.line_around(edits[0].0.start);
        let mut text = self.source.text[line.clone()].to_owned();
        for (range, replacement) in edits.iter().rev().filter(|(range, _)| range.end <= line.end) {
            text.replace_range(range.start - line.start..range.end - line.start, replacement);
        }
        format!("write `{}`", if text.len() > LONGEST { edits[0].1 } else { &text }.trim())
    }

    fn strange_character(&self) -> Option<Error> {
        let plain = |character: char| match character {
            '“' | '”' | '„' | '«' | '»' | '‘' | '’' => {
                Some(("curly quotes do not make a string", "\""))
            }
            '−' | '–' | '—' | '‐' | '‑' => {
                Some(("this is a typographic dash, not a minus sign", "-"))
            }
            '×' | '·' | '∗' => Some(("multiplication is written `*`", "*")),
            '÷' => Some(("division is written `/`", "/")),
            '≤' => Some(("`≤` is written `<=`", "<=")),
            '≥' => Some(("`≥` is written `>=`", ">=")),
            '≠' => Some(("`≠` is written `!=`", "!=")),
            '…' => Some(("a range is written with two dots", "..")),
            '\u{1b}' => Some(("this is the start of a terminal's colour code", "")),
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
                Some(("there is an invisible character here", ""))
            }
            _ if character.is_whitespace() => {
                Some(("this is a non-breaking or special space", " "))
            }
            _ => None,
        };
        let symbols = self.tokens[self.line()].iter().filter(|token| token.kind == Kind::Symbol);
        let strange: Vec<_> =
            symbols.filter_map(|token| Some((token, plain(token.text.chars().next()?)?))).collect();
        let edits: Vec<_> =
            strange.iter().map(|(token, (_, plain))| (token.range(), *plain)).collect();
        let (token, (message, _)) = strange.first()?;
        Some(
            Error::new(*message)
                .at(self.span(token))
                .label("perhaps pasted from a document")
                .hint(self.corrected(&edits)),
        )
    }

    fn open_string(&self) -> Option<Error> {
        let line = &self.tokens[self.line()];
        if let Some(opening) =
            line.iter().rfind(|token| token.kind == Kind::Text && token.text.ends_with('{'))
            && let Some(after) = line.iter().find(|token| token.start >= opening.range().end)
            && (after.text.starts_with('}')
                || !self.source.text[after.start..self.source.line_around(after.start).end]
                    .contains('}'))
        {
            let brace = opening.range().end - 1..opening.range().end;
            return Some(
                Error::new("in a string, `{` starts a value, as in \"{n}\"")
                    .at(Span::new(self.source.id, brace.clone()))
                    .hint(format!("for the brace itself, {}", self.corrected(&[(brace, "\\{")]))),
            );
        }
        let open = line.iter().find(|token| token.kind == Kind::OpenText)?;
        let error = Error::new("this string is never closed").at(self.span(open));
        Some(if open.text.starts_with("\"\"\"") {
            error.because(Cause::Unfinished).hint("close it with `\"\"\"`")
        } else {
            error.hint("close it with `\"` on the same line; a string of several lines is written `\"\"\"...\"\"\"`")
        })
    }

    fn unbalanced(&self) -> Option<Error> {
        let closer = |opener: &Token| match opener.text {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let mut open = Vec::new();
        for token in self.tokens {
            match token.kind {
                Kind::Open => open.push(token),
                Kind::Close => match open.pop() {
                    Some(opener) if closer(opener) == token.text => {}
                    Some(opener) => {
                        let error = Error::new(format!(
                            "this `{}` is closed by `{}`",
                            opener.text, token.text
                        ));
                        let error = error
                            .at(self.span(opener))
                            .label("opened here")
                            .also(self.span(token), "closed here");
                        return Some(error.hint(format!(
                            "a `{}` is missing, or the closing bracket is of the wrong kind",
                            closer(opener)
                        )));
                    }
                    None => {
                        let error = Error::new(format!("this `{}` closes nothing", token.text))
                            .at(self.span(token));
                        return Some(error.hint(self.corrected(&[(token.range(), "")])));
                    }
                },
                _ => {}
            }
        }
        let opener = open.pop()?;
        let error = Error::new(format!("this `{}` is never closed", opener.text))
            .at(self.span(opener))
            .label("opened here");
        Some(error.hint(format!("add a `{}`", closer(opener))).because(if self.is_at_end {
            Cause::Unfinished
        } else {
            Cause::Mistake
        }))
    }

    fn unexpected(&self, offset: usize) -> Error {
        let is_code = |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::Comment);
        let before = self.tokens[..self.at].iter().rfind(is_code);
        let found = self.tokens.get(self.at).filter(is_code);
        let error = match (before, found) {
            (Some(before), None) => {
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
        let form = self.tokens[self.line()]
            .iter()
            .take_while(|token| token.start <= offset)
            .find_map(|token| match token.text {
                "let" => Some("a variable is declared as `let name = value`"),
                "fn" => Some("a function is written `fn name(a, b) { ... }`"),
                "for" => Some("a loop is written `for x in 1..n { ... }`"),
                "while" => Some("a loop is written `while condition { ... }`"),
                "if" | "else" => Some("a choice is written `if condition { ... } else { ... }`"),
                "use" => Some("a file is loaded with `use \"name.rec\"`"),
                "graph" => Some("a graph is written `graph { A -- B, B -- C }`"),
                _ => None,
            });
        let side_by_side = before.is_some_and(Token::ends_operand)
            && found.is_some_and(|found| found.kind != Kind::Symbol);
        let fallback =
            side_by_side.then_some("an operator, a comma or a new line may be missing before it");
        error.maybe_hint(form.or(fallback).map(str::to_owned))
    }
}

fn clipped(text: &str) -> String {
    text.chars().take(30).collect::<String>().replace(char::is_control, "?")
}
