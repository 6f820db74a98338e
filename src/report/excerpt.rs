//! The labeled lines of a source, each cut to a width that can be drawn.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Source, Span, visible};
use crate::math::sorting::StableSort;

/// miette never cuts a line, and panics on a label past column 65,535.
const MAX_LINE_WIDTH: usize = 160;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    /// Their spans are in `text`.
    pub labels: Vec<LabeledSpan>,
    lines: Vec<Line>,
}

#[derive(Debug)]
struct Line {
    /// In the excerpt's text.
    start: usize,
    /// Where it starts in the source. Both count from 0.
    number: usize,
    column: usize,
}

impl Excerpt {
    /// The first label is the primary one.
    pub fn new(source: &Source, mut labels: Vec<(Span, String)>) -> Self {
        let (primary, _) = labels[0];
        labels.stable_sort_by_key(|(span, _)| span.start);
        let mut excerpt = Self {
            name: visible(&source.name()),
            text: String::new(),
            labels: Vec::new(),
            lines: Vec::new(),
        };
        let last_byte = source.text.trim_end().len().saturating_sub(1);
        // The latest line: its range in the source, and its start in the excerpt.
        let mut shown = 0..0;
        let mut shown_at = 0;
        for (span, label) in labels {
            // A label at the very end would vanish, so it moves to the last character.
            let start = source.text.floor_char_boundary(last_byte.min(span.start as usize));
            if excerpt.lines.is_empty() || start > shown.end {
                shown_at = excerpt.text.len();
                shown = excerpt.add_line(source, start);
            }
            let end = (span.end as usize).clamp(start, shown.end.max(start));
            // Spelling out control characters makes the text longer, so it is measured after that.
            let offset = shown_at + visible(&source.text[shown.start..start]).len();
            let length = visible(&source.text[start..end]).len();
            let label = Some(visible(&label));
            excerpt.labels.push(if span == primary {
                LabeledSpan::new_primary_with_span(label, (offset, length))
            } else {
                LabeledSpan::new_with_span(label, (offset, length))
            });
        }
        excerpt
    }

    /// Adds the line around a byte of the source, and gives the range of it that is shown.
    fn add_line(&mut self, source: &Source, offset: usize) -> Range<usize> {
        let line = source.line_around(offset);
        let is_far_right = offset - line.start > MAX_LINE_WIDTH * 3 / 4;
        let start = if is_far_right { offset - MAX_LINE_WIDTH / 2 } else { line.start };
        let end = line.end.min(start + MAX_LINE_WIDTH);
        let shown = source.text.floor_char_boundary(start)..source.text.floor_char_boundary(end);
        self.lines.push(Line {
            start: self.text.len(),
            number: source.line_number(offset) - 1,
            column: source.text[line.start..shown.start].chars().count(),
        });
        self.text += &visible(&source.text[shown.clone()]);
        self.text += " \n";
        shown
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _before: usize,
        _after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let span_end = span.offset() + span.len().max(1);
        let first = self.lines.partition_point(|line| line.start <= span.offset()) - 1;
        let after = self.lines.partition_point(|line| line.start < span_end);
        let line = &self.lines[first];
        let end = self.lines.get(after).map_or(self.text.len(), |next| next.start);
        // miette would count the column in bytes.
        let column = line.column + self.text[line.start..span.offset()].chars().count();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            &self.text.as_bytes()[line.start..end],
            (line.start..end).into(),
            line.number,
            column,
            after - first,
        )))
    }
}
