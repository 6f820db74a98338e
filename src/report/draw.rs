//! Draws an error with miette: the source, its labels, the hint and the calls that led there.

use std::fmt::{self, Display, Write};

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::error::Call;
use super::{Error, Origin, Source, Sources, Span, counted, visible};
use crate::math::sorting::StableSort;

/// miette never cuts a line, and panics on a label past column 65,535.
const WIDEST_LINE: usize = 160;
const LONGEST_TRACE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Look {
    Plain,
    Colored,
}

pub fn draw(error: &Error, look: Look) -> String {
    let sources = &error.sources.clone().unwrap_or_default();
    let theme = match look {
        Look::Plain => GraphicalTheme::unicode_nocolor(),
        Look::Colored => GraphicalTheme::unicode(),
    };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    let mut text = String::new();
    for error in [error].into_iter().chain(&error.others) {
        let _ = handler.render_report(&mut text, &Drawing::new(error, sources));
    }
    text
}

#[derive(Debug)]
struct Drawing {
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

impl Drawing {
    fn new(error: &Error, sources: &Sources) -> Self {
        // To its user the standard library is built in, so the blame goes to the line that called
        // it.
        let is_users = |span: &Span| !matches!(sources.get(span.source).origin, Origin::Library(_));
        let (mut span, mut trace) = (error.span, error.trace.as_slice());
        while let Some((call, outer)) =
            trace.split_first().filter(|_| !span.as_ref().is_some_and(is_users))
        {
            (span, trace) = (Some(call.site), outer);
        }
        let mut message = error.message.clone();
        let calls = trace_lines(
            trace.iter().filter(|call| is_users(&call.site) && Some(call.site) != span),
            sources,
        );
        for line in error.notes.iter().chain(&calls) {
            let _ = write!(message, "\n{line}");
        }
        let excerpt = span.map(|span| {
            let mut labels = vec![(span, error.label.clone().unwrap_or_else(|| "here".to_owned()))];
            labels.extend(
                error.other_labels.iter().filter(|(other, _)| other.source == span.source).cloned(),
            );
            Excerpt::new(sources.get(span.source), labels)
        });
        Self { message: visible(&message), hint: error.hint.as_deref().map(visible), excerpt }
    }
}

/// One line a call, with runs of the same call folded and the middle of a long trace left out.
fn trace_lines<'a>(calls: impl Iterator<Item = &'a Call>, sources: &Sources) -> Vec<String> {
    let calls: Vec<_> = calls.collect();
    let runs: Vec<_> = calls.chunk_by(|a, b| a.site == b.site).collect();
    let line = |run: &&[&Call]| {
        let (call, source) = (run[0], sources.get(run[0].site.source));
        let name = call.name.as_ref().map_or("a function".to_owned(), |name| format!("`{name}`"));
        let times =
            if run.len() > 1 { format!(", {}", counted(run.len(), "time")) } else { String::new() };
        format!(
            "in {name}, called at {}:{}{times}",
            source.name(),
            source.line_number(call.site.start as usize)
        )
    };
    if runs.len() <= LONGEST_TRACE {
        return runs.iter().map(line).collect();
    }
    let (inner, outer) = (&runs[..LONGEST_TRACE / 2], &runs[runs.len() - LONGEST_TRACE / 2..]);
    inner.iter().map(line).chain(["...".to_owned()]).chain(outer.iter().map(line)).collect()
}

/// The labelled lines of a source, each cut to a width that can be drawn.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    labels: Vec<LabeledSpan>,
    /// For each line of `text`: where it starts, and its line and first column in the source, from
    /// 0.
    lines: Vec<(usize, usize, usize)>,
}

impl Excerpt {
    fn new(source: &Source, mut labels: Vec<(Span, String)>) -> Self {
        let primary = labels[0].0;
        labels.stable_sort_by_key(|(span, _)| span.start);
        let mut excerpt = Self {
            name: visible(&source.name()),
            text: String::new(),
            labels: Vec::new(),
            lines: Vec::new(),
        };
        let (mut shown, mut shown_at) = (0..0, 0);
        for (span, label) in labels {
            // A label at the very end would vanish, so it moves to the last character.
            let start = source.text.floor_char_boundary(
                (span.start as usize).min(source.text.trim_end().len().max(1) - 1),
            );
            if excerpt.lines.is_empty() || start > shown.end {
                let line = source.line_around(start);
                let from = if start - line.start > WIDEST_LINE * 3 / 4 {
                    start - WIDEST_LINE / 2
                } else {
                    line.start
                };
                shown = source.text.floor_char_boundary(from)
                    ..source.text.floor_char_boundary(line.end.min(from + WIDEST_LINE));
                shown_at = excerpt.text.len();
                let column = source.text[line.start..shown.start].chars().count();
                excerpt.lines.push((shown_at, source.line_number(start) - 1, column));
                excerpt.text += &visible(&source.text[shown.clone()]);
                excerpt.text += " \n";
            }
            let before = visible(&source.text[shown.start..start]);
            let labelled =
                visible(&source.text[start..(span.end as usize).min(shown.end).max(start)]);
            let place = (shown_at + before.len(), labelled.len());
            let make = if span == primary {
                LabeledSpan::new_primary_with_span
            } else {
                LabeledSpan::new_with_span
            };
            excerpt.labels.push(make(Some(visible(&label)), place));
        }
        excerpt
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _before: usize,
        _after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let index = self.lines.partition_point(|line| line.0 <= span.offset()) - 1;
        let after = self.lines.partition_point(|line| line.0 < span.offset() + span.len().max(1));
        let ((start, line, column), end) =
            (self.lines[index], self.lines.get(after).map_or(self.text.len(), |next| next.0));
        // miette would count the column in bytes.
        let column = column + self.text[start..span.offset()].chars().count();
        let (data, place) = (&self.text.as_bytes()[start..end], (start, end - start).into());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data,
            place,
            line,
            column,
            after - index,
        )))
    }
}

impl Display for Drawing {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Drawing {}

impl Diagnostic for Drawing {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.hint.as_ref().map(|hint| Box::new(hint) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt.as_ref().map(|excerpt| Box::new(excerpt.labels.iter().cloned()) as _)
    }
}
