//! Syntax borrowed from other languages and from mathematics, with the way to write it in Rec.
//!
//! Each file knows one family of mistakes, and gives the edits that mend the first of them.
//! `correction` makes those edits and looks again, so a hint shows code with all its mistakes gone.

mod arithmetic;
mod blocks;
mod brackets;
mod characters;
mod commas;
mod correction;
mod declarations;
mod loops;
mod neighbors;
mod operators;
mod statements;
mod strings;

use std::ops::Range;

use super::diagnose::ParseFailure;
use super::line::{Enclosure, Line};
use super::tokens::Kind;
use crate::report::{Cause, Error, SourceId, Span};
pub use declarations::misplaced_equals;

/// Text to put in place of some bytes.
type Edit = (Range<usize>, String);

struct Mistake {
    message: String,
    place: Range<usize>,
    label: Option<&'static str>,
    second_place: Option<(Range<usize>, &'static str)>,
    /// From left to right, and none within another.
    edits: Vec<Edit>,
    /// The whole hint if there are no edits, and otherwise what follows the corrected code.
    advice: String,
    cause: Cause,
}

/// The report for a failure, if its cause is known.
pub fn recognize(failure: &ParseFailure, source: SourceId) -> Option<Error> {
    let (mistake, hint) = match evident(failure) {
        Some(mistake) => {
            let hint = correction::full_hint(failure, &mistake, source)
                .unwrap_or_else(|| correction::first_hint(failure, &mistake, source));
            (mistake, hint)
        }
        // A guess is reported only if its edits lead to code that parses.
        None => guesses(failure).into_iter().find_map(|guess| {
            let hint = correction::full_hint(failure, &guess, source)?;
            Some((guess, hint))
        })?,
    };
    let mut error = Error::new(mistake.message).at(Span::new(source, mistake.place));
    error.label = mistake.label.map(str::to_owned);
    if let Some((place, label)) = mistake.second_place {
        error = error.also(Span::new(source, place), label);
    }
    Some(error.hint(hint).because(mistake.cause))
}

/// A mistake that the tokens leave no doubt of. The most specific is tried first.
fn evident(failure: &ParseFailure) -> Option<Mistake> {
    let (line, at) = failure.line();
    if failure.may_go_on() {
        return arithmetic::dangling_sign(&line);
    }
    // pest may fail a token before or after the one to blame.
    let nearby = [at, at.wrapping_sub(1), at + 1];
    let openings = statement_starts(&line, at);
    statements::not_code(&line)
        .or_else(|| strings::bare_words(&line, at))
        .or_else(|| characters::first_foreign(&line))
        .or_else(|| strings::broken(&line))
        .or_else(|| brackets::left_open_above(failure))
        .or_else(|| blocks::head_above(&line, at))
        .or_else(|| openings.iter().find_map(|&start| opening(&line, start)))
        .or_else(|| arithmetic::notation(&line, at))
        .or_else(|| nearby.into_iter().find_map(|at| symbol(&line, at)))
        .or_else(|| blocks::bare_head(&line, at))
}

/// Likely causes, the likeliest first. Brackets that do not pair up come last, and are no guess.
fn guesses(failure: &ParseFailure) -> Vec<Mistake> {
    let (line, at) = failure.line();
    let mut guesses = if failure.may_go_on() { Vec::new() } else { neighbors::guesses(&line, at) };
    guesses.extend(brackets::unbalanced(failure));
    guesses
}

/// Where the statements of the line start that may hold the failure, the nearest first.
fn statement_starts(line: &Line, at: usize) -> Vec<usize> {
    let starts = |&start: &usize| {
        (start == 0 || matches!(line.before(start), "{" | ";" | "}"))
            && start < line.tokens.len()
            && !line.is(start, Kind::Close)
            && line.enclosure(start) == Enclosure::Block
    };
    // Finding what encloses a token takes time, and a line may be very long.
    const REACH: usize = 100;
    (at.saturating_sub(REACH)..=at).rev().filter(starts).collect()
}

/// Mistakes that the first words of a statement give away.
fn opening(line: &Line, start: usize) -> Option<Mistake> {
    declarations::opening(line, start)
        .or_else(|| loops::opening(line, start))
        .or_else(|| statements::opening(line, start))
}

/// Mistakes that one token near the failure gives away.
fn symbol(line: &Line, at: usize) -> Option<Mistake> {
    if at >= line.tokens.len() || line.is(at, Kind::Cell) {
        return None;
    }
    blocks::symbol(line, at)
        .or_else(|| operators::symbol(line, at))
        .or_else(|| commas::symbol(line, at))
}

impl Mistake {
    fn new(message: impl Into<String>, place: Range<usize>) -> Self {
        Self {
            message: message.into(),
            place,
            label: None,
            second_place: None,
            edits: Vec::new(),
            advice: String::new(),
            cause: Cause::Mistake,
        }
    }

    fn edit(mut self, range: Range<usize>, replacement: impl Into<String>) -> Self {
        self.edits.push((range, replacement.into()));
        self
    }

    fn insert(self, offset: usize, text: impl Into<String>) -> Self {
        self.edit(offset..offset, text)
    }

    fn advice(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    fn label(self, label: &'static str) -> Self {
        Self { label: Some(label), ..self }
    }

    fn also(self, place: Range<usize>, label: &'static str) -> Self {
        Self { second_place: Some((place, label)), ..self }
    }
}

/// Each gives `None` if the line has no such tokens.
impl Line<'_> {
    fn blame(&self, at: usize, message: &str) -> Option<Mistake> {
        Some(Mistake::new(message, self.range(at, at)?))
    }

    fn advise(&self, at: usize, message: &str, advice: &str) -> Option<Mistake> {
        Some(self.blame(at, message)?.advice(advice))
    }

    /// Blames the tokens `from..=to`, and replaces them.
    fn rewrite(&self, (from, to): (usize, usize), message: &str, new: &str) -> Option<Mistake> {
        let range = self.range(from, to)?;
        Some(Mistake::new(message, range.clone()).edit(range, new))
    }

    fn replace(&self, at: usize, message: &str, new: &str) -> Option<Mistake> {
        self.rewrite((at, at), message, new)
    }

    /// Blames the tokens `from..=to`, and takes them out with the space before them.
    fn remove(&self, (from, to): (usize, usize), message: &str) -> Option<Mistake> {
        let range = self.range(from, to)?;
        let start = self.tokens[..from].last().map_or(range.start, |before| before.range().end);
        Some(Mistake::new(message, range.clone()).edit(start..range.end, ""))
    }

    /// Blames a token, and replaces it and the space on both its sides.
    fn replace_with_spaces(&self, at: usize, message: &str, new: &str) -> Option<Mistake> {
        let start = self.tokens.get(at.checked_sub(1)?)?.range().end;
        let end = self.tokens.get(at + 1)?.start;
        Some(self.blame(at, message)?.edit(start..end, new))
    }
}
