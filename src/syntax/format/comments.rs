//! Comments, which the grammar passes over. Each is written at the first place after its own where
//! a line may end, so their order is kept, and nearly all stay where they were.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::piece::Piece;
use super::{Formatter, Pair, Rule};
use crate::report::line_around;

#[derive(Clone)]
pub struct Comments<'a> {
    text: &'a str,
    all: Vec<Range<usize>>,
    /// How many have been laid out.
    taken: usize,
}

impl<'a> Comments<'a> {
    /// Outside strings and boards, every `#` is in a comment.
    pub fn of(text: &'a str, script: &Pair) -> Self {
        let pairs = script.clone().into_inner().flatten();
        let literals = pairs
            .filter(|it| matches!(it.as_rule(), Rule::string | Rule::raw_string | Rule::board));
        let literals = literals.map(|pair| pair.as_span().start()..pair.as_span().end());
        let mut all = Vec::new();
        let mut at = 0;
        for literal in literals.chain(std::iter::once(text.len()..text.len())) {
            // There is no text between, where this literal is within the last.
            while let Some(distance) = text.get(at..literal.start).and_then(|code| code.find('#')) {
                let start = at + distance;
                at = text[start..].find('\n').map_or(text.len(), |length| start + length);
                all.push(start..at);
            }
            at = at.max(literal.end);
        }
        Self { text, all, taken: 0 }
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.all.iter().map(|comment| self.text[comment.clone()].trim_end())
    }

    /// The next one and where it starts, if that is before `offset`.
    fn take_before(&mut self, offset: usize) -> Option<(usize, &'a str)> {
        let comment = self.all.get(self.taken).filter(|comment| comment.start < offset)?;
        self.taken += 1;
        Some((comment.start, self.text[comment.clone()].trim_end()))
    }
}

impl<'a> Formatter<'a> {
    /// The comments before a place that are still to be written. A newline must follow them.
    pub(super) fn comments_before(&mut self, offset: usize) -> Option<Piece<'a>> {
        let (start, first) = self.comments.take_before(offset)?;
        let line_before = |start| &self.text[line_around(self.text, start).start..start];
        let follows_code = !line_before(start).trim_matches([' ', '\t', ';']).is_empty();
        let is_after_opening = self.text[..start].trim_end().ends_with(['(', '[', '{']);
        let mut comments = if follows_code {
            Piece::comment_after_code(self.arena, first)
        } else if is_after_opening {
            Piece::newline(self.arena) + first
        } else {
            self.new_line(start) + first
        };
        // Those that start right under one that follows code go on with it.
        let column = |start| line_before(start).width();
        let mut continued = follows_code.then(|| column(start));
        while let Some((start, comment)) = self.comments.take_before(offset) {
            continued =
                continued.filter(|&it| self.newlines_before(start) == 1 && column(start) == it);
            comments += self.new_line(start)
                + match continued {
                    Some(_) => Piece::comment_after_code(self.arena, comment),
                    None => self.text(comment),
                };
        }
        Some(comments)
    }

    /// The comments before a place and a new line after them, if there are any.
    pub(super) fn comments_and_line(&mut self, offset: usize) -> Option<Piece<'a>> {
        Some(self.comments_before(offset)? + self.new_line(offset))
    }
}
