//! Draws an error with miette: the source, its labels, the hint and the calls that led there.

use std::fmt::{self, Display};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::error::Call;
use super::excerpt::Excerpt;
use super::{Error, Origin, Sources, Span, counted, visible};

const MAX_TRACE_LINES: usize = 8;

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

/// One error in the form that miette takes.
#[derive(Debug)]
struct Drawing {
    message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
}

impl Drawing {
    fn new(error: &Error, sources: &Sources) -> Self {
        let is_users = |span: &Span| !matches!(sources.get(span.source).origin, Origin::Library(_));
        // To its user the standard library is built in, so the line that called it gets the blame.
        let mut span = error.span;
        let mut trace = error.trace.as_slice();
        while !span.as_ref().is_some_and(is_users)
            && let [call, outer @ ..] = trace
        {
            span = Some(call.site);
            trace = outer;
        }
        let calls = trace.iter().filter(|call| is_users(&call.site) && Some(call.site) != span);
        let calls = trace_lines(calls, sources);
        let mut message = error.message.clone();
        for line in error.notes.iter().chain(&calls) {
            message.push('\n');
            message.push_str(line);
        }
        let excerpt = span.map(|span| {
            let label = error.label.as_deref().unwrap_or("here");
            let mut labels = vec![(span, label.to_owned())];
            // An excerpt is of one source.
            let others = error.other_labels.iter().filter(|(other, _)| other.source == span.source);
            labels.extend(others.cloned());
            Excerpt::new(sources.get(span.source), labels)
        });
        // A remedy reads the code that failed, and a call further out is not that.
        let own_span = span.filter(|_| span == error.span);
        let remedy = own_span.and_then(|span| error.remedy?(sources.get(span.source), span));
        let hint = remedy.as_deref().or(error.hint.as_deref()).map(visible);
        Self { message: visible(&message), hint, excerpt }
    }
}

/// One line a call, with runs of the same call folded and the middle of a long trace left out.
fn trace_lines<'a>(calls: impl Iterator<Item = &'a Call>, sources: &Sources) -> Vec<String> {
    let calls: Vec<_> = calls.collect();
    let runs: Vec<_> = calls.chunk_by(|a, b| a.site == b.site).collect();
    let line = |run: &&[&Call]| {
        let call = run[0];
        let source = sources.get(run[0].site.source);
        let name = call.name.as_ref().map_or("a function".to_owned(), |name| format!("`{name}`"));
        let times =
            if run.len() > 1 { format!(", {}", counted(run.len(), "time")) } else { String::new() };
        let line = source.line_number(call.site.start as usize);
        format!("in {name}, called at {}:{line}{times}", source.name())
    };
    if runs.len() <= MAX_TRACE_LINES {
        return runs.iter().map(line).collect();
    }
    let inner = &runs[..MAX_TRACE_LINES / 2];
    let outer = &runs[runs.len() - MAX_TRACE_LINES / 2..];
    let mut lines: Vec<_> = inner.iter().map(line).collect();
    lines.push("...".to_owned());
    lines.extend(outer.iter().map(line));
    lines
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
