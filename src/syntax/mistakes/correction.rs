//! Makes the hint for a mistake: the user's own code, corrected.

use std::ops::Range;

use super::{Edit, Mistake, evident, guesses};
use crate::report::{Hint, SourceId, Span, line_around};
use crate::syntax::diagnose::ParseFailure;
use crate::syntax::first_failure;
use crate::syntax::tokens::{self, Kind};

/// Each round parses the statement again, so both the rounds and its length are bounded.
const MAX_ROUNDS: usize = 40;
const MAX_STATEMENT_BYTES: usize = 10_000;

const MAX_SHOWN_LINES: usize = 20;
const MAX_SHOWN_WIDTH: usize = 200;

/// Stands for a body that the user has not written. It parses, as `{ ... }` would not.
pub const UNWRITTEN_BLOCK: &str = "{ ??? }";

/// A copy of the statement that is being corrected.
struct Draft {
    text: String,
    /// The whole lines that edits have touched.
    changed: Range<usize>,
    /// What it is a copy of.
    original: Range<usize>,
}

impl Draft {
    /// With the first edits made, of which there is at least one.
    fn new(failure: &ParseFailure, edits: &[Edit]) -> Self {
        let lines = covering(failure.text, failure.extent(), edits);
        let shift =
            |(range, new): &Edit| (range.start - lines.start..range.end - lines.start, new.clone());
        let edits: Vec<_> = edits.iter().map(shift).collect();
        let start = edits[0].0.start;
        let text = failure.text[lines.clone()].to_owned();
        let mut draft = Self { text, changed: start..start, original: lines };
        draft.apply(&edits);
        draft
    }

    fn apply(&mut self, edits: &[Edit]) {
        let changed = covering(&self.text, self.changed.clone(), edits);
        let bytes_after = self.text.len() - changed.end;
        // From the right, so that no edit moves the range of the next.
        for (range, new) in edits.iter().rev() {
            self.text.replace_range(range.clone(), new);
        }
        self.changed = changed.start..self.text.len() - bytes_after;
    }

    fn has_changed(&self, offset: usize) -> bool {
        (self.changed.start..=self.changed.end).contains(&offset)
    }

    /// Mends the other mistakes of the changed lines. `None` if one of them has no known remedy.
    fn finished(mut self) -> Option<Self> {
        if self.text.len() > MAX_STATEMENT_BYTES {
            return None;
        }
        for _ in 0..MAX_ROUNDS {
            let Some(offset) = first_failure(&self.text) else { return Some(self) };
            let tokens = tokens::scan(&self.text);
            let failure = ParseFailure::new(&self.text, &tokens, offset);
            let next = evident(&failure).or_else(|| guesses(&failure).into_iter().next());
            let edits = next.map_or(Vec::new(), |mistake| mistake.edits);
            match edits.first() {
                Some((range, _)) if self.has_changed(range.start) => self.apply(&edits),
                _ if offset > self.changed.end || failure.may_go_on() => return Some(self),
                _ => return None,
            }
        }
        None
    }

    fn hint(&self, mistake: &Mistake, source: SourceId) -> Hint {
        let code = with_small_constants(&self.text[self.changed.clone()]);
        let bytes_after = self.text.len() - self.changed.end;
        let replaced = self.original.start + self.changed.start..self.original.end - bytes_after;
        Hint::new(Self::words(&code, mistake)).correcting(Span::new(source, replaced), code)
    }

    fn words(code: &str, mistake: &Mistake) -> String {
        let code = code.replace(UNWRITTEN_BLOCK, "{ ... }");
        let lines: Vec<_> = code.trim_end().lines().collect();
        let advice = &mistake.advice;
        match lines[..] {
            [] => format!("remove it{advice}"),
            _ if lines.iter().any(|line| line.len() > MAX_SHOWN_WIDTH) => {
                match mistake.edits[0].1.trim() {
                    "" => format!("remove it{advice}"),
                    new => format!("write `{new:.MAX_SHOWN_WIDTH$}` there{advice}"),
                }
            }
            [only] => format!("write `{}`{advice}", only.trim()),
            [first, ..] if lines.len() > MAX_SHOWN_LINES => {
                format!("write `{}`, and end its block with `}}`{advice}", first.trim())
            }
            [first, ..] => {
                let margin = &first[..crate::syntax::indentation(first)];
                let indented = |line: &&str| line.strip_prefix(margin).unwrap_or(line).to_owned();
                let lines: Vec<_> = lines.iter().map(indented).collect();
                format!("write it like this{advice}\n{}", lines.join("\n"))
            }
        }
    }
}

/// Python's constants parse, as names, but would only bring another report.
fn with_small_constants(code: &str) -> String {
    let mut text = code.to_owned();
    for token in tokens::scan(code) {
        if token.kind == Kind::Name && matches!(token.text, "True" | "False" | "None") {
            text[token.range()].make_ascii_lowercase();
        }
    }
    text
}

/// The whole lines that hold a range and the edits.
fn covering(text: &str, range: Range<usize>, edits: &[Edit]) -> Range<usize> {
    let start = edits.iter().map(|(edited, _)| edited.start).fold(range.start, usize::min);
    let end = edits.iter().map(|(edited, _)| edited.end).fold(range.end, usize::max);
    line_around(text, start).start..line_around(text, end).end
}

/// A hint whose code has no mistake left, if there is one.
pub fn full_hint(failure: &ParseFailure, mistake: &Mistake, source: SourceId) -> Option<Hint> {
    if mistake.edits.is_empty() {
        return Some(Hint::new(&mistake.advice));
    }
    Some(Draft::new(failure, &mistake.edits).finished()?.hint(mistake, source))
}

/// A hint that mends this mistake alone.
pub fn first_hint(failure: &ParseFailure, mistake: &Mistake, source: SourceId) -> Hint {
    if mistake.edits.is_empty() {
        return Hint::new(&mistake.advice);
    }
    Draft::new(failure, &mistake.edits).hint(mistake, source)
}
