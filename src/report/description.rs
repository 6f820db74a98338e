//! What a report says of an error, however it is then drawn.

use super::error::Call;
use super::{Error, Origin, Sources, Span, counted, visible};

const MAX_TRACE_LINES: usize = 8;

pub struct Description {
    pub message: String,
    /// With the calls that led there.
    pub notes: Vec<String>,
    pub hint: Option<String>,
    /// All in one source, and the error's own first.
    pub labels: Vec<(Span, String)>,
}

impl Description {
    pub fn of(error: &Error, sources: &Sources) -> Self {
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
        let notes = error.notes.iter().chain(&calls).map(|line| visible(line)).collect();
        let mut labels = Vec::new();
        if let Some(span) = span {
            labels.push((span, error.label.as_deref().unwrap_or("here").to_owned()));
            let others = error.other_labels.iter().filter(|(other, _)| other.source == span.source);
            labels.extend(others.cloned());
        }
        // A remedy reads the code that failed, and a call further out is not that.
        let own_span = span.filter(|_| span == error.span);
        let remedy = own_span.and_then(|span| error.remedy?(sources.get(span.source), span));
        let hint = remedy.as_deref().or(error.hint.as_deref()).map(visible);
        Self { message: visible(&error.message), notes, hint, labels }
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
