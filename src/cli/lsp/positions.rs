//! Between the bytes of a source and the protocol's lines and columns, which count units of UTF-16.

use std::ops::Range;

use gen_lsp_types::{Position, TextEdit};

use crate::report::{Span, clean_text};

/// A text as the parser has it, with what is needed to speak of the editor's copy.
#[derive(Clone)]
pub struct Text {
    pub clean: String,
    line_starts: Vec<usize>,
    /// The byte order marks that the editor's first line starts with.
    marks: u32,
    has_crlf: bool,
}

pub fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

impl Text {
    pub fn new(written: &str) -> Self {
        let marks = written.chars().take_while(|&first| first == '\u{feff}').count() as u32;
        Self::of_clean(clean_text(written), marks, written.contains("\r\n"))
    }

    fn of_clean(clean: String, marks: u32, has_crlf: bool) -> Self {
        let later_starts = clean.match_indices('\n').map(|(newline, _)| newline + 1);
        Self { line_starts: [0].into_iter().chain(later_starts).collect(), clean, marks, has_crlf }
    }

    pub fn with_change(&self, range: gen_lsp_types::Range, new: &str) -> Self {
        let start = self.offset(range.start);
        let end = self.offset(range.end).max(start);
        let clean = [&self.clean[..start], &clean_text(new), &self.clean[end..]].concat();
        Self::of_clean(clean, self.marks, self.has_crlf)
    }

    /// A position past the end of its line or of the text is at that end, as the protocol says.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.line_starts.get(line as usize) else { return self.clean.len() };
        let mut units = if line == 0 { self.marks } else { 0 };
        for (distance, letter) in self.clean[start..].char_indices() {
            units += letter.len_utf16() as u32;
            if units > character || letter == '\n' {
                return start + distance;
            }
        }
        self.clean.len()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.clean.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let marks = if line == 0 { self.marks } else { 0 };
        let character = marks + utf16_length(&self.clean[self.line_starts[line]..offset]);
        Position { line: line as u32, character }
    }

    pub fn range(&self, bytes: Range<usize>) -> gen_lsp_types::Range {
        gen_lsp_types::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn edit(&self, bytes: Range<usize>, new: &str) -> TextEdit {
        let new_text = if self.has_crlf { new.replace('\n', "\r\n") } else { new.to_owned() };
        TextEdit { range: self.range(bytes), new_text }
    }

    /// The edit that makes this text into another, if they differ. It spares the lines that they
    /// start and end with, so that a cursor there stays.
    pub fn edit_into(&self, new: &str) -> Option<TextEdit> {
        let old = &self.clean;
        let same_length = |(one, other): (&str, &str)| (one == other).then_some(one.len());
        let from_start = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
        let before: usize = from_start.map_while(same_length).sum();
        let old_lines = old[before..].split_inclusive('\n');
        let from_end = old_lines.rev().zip(new[before..].split_inclusive('\n').rev());
        let after: usize = from_end.map_while(same_length).sum();
        (old != new).then(|| self.edit(before..old.len() - after, &new[before..new.len() - after]))
    }

    /// The text with each span replaced. They are in order, and apart.
    pub fn with_spans_as(&self, spans: &[Span], new: &str) -> String {
        let mut changed = String::new();
        let mut copied = 0;
        for span in spans {
            changed.extend([&self.clean[copied..span.range().start], new]);
            copied = span.range().end;
        }
        changed + &self.clean[copied..]
    }
}

#[test]
fn columns_count_units_of_utf16() {
    let text = Text::new("\u{feff}é😀x\r\n😀\r\n");
    let at = |line, character| Position { line, character };
    for (position, offset) in [(at(0, 1), 0), (at(0, 4), 6), (at(1, 2), 12), (at(2, 0), 13)] {
        assert_eq!((text.offset(position), text.position(offset)), (offset, position));
    }
    // Within a character, past a line, and past the text.
    assert_eq!([at(0, 3), at(0, 99), at(9, 0)].map(|it| text.offset(it)), [2, 7, 13]);
}
