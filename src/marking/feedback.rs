//! Makes a report fit for a pupil, who has never seen the sheet: each place in the sheet becomes
//! that place in the pupil's own file, or is left out.

use super::sheet::{Sheet, outermost};
use crate::report::{Cause, Error, Span};
use crate::resolve::Outline;
use crate::syntax::ast::{Mark, Statement, StatementKind};

fn holds(outer: Span, inner: Span) -> bool {
    outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end
}

/// The statements around a place, outermost first.
fn surrounding(outline: &Outline, span: Span) -> Vec<&Statement> {
    let top = outline.statements.iter().find(|it| holds(it.span, span));
    std::iter::successors(top, |outer| {
        outer.inner_statements().into_iter().find(|it| holds(it.span, span))
    })
    .collect()
}

fn title(statement: &Statement) -> Option<&str> {
    if let StatementKind::Exercise(exercise) = &statement.kind {
        Some(&exercise.title)
    } else {
        None
    }
}

/// The same place in the pupil's copy of the statement, if they have kept it as it was.
fn in_work(sheet: &Outline, work: &Outline, span: Span) -> Option<Span> {
    let around = surrounding(sheet, span);
    let (top, innermost) = (around.first()?, around.last()?);
    let text = sheet.source.slice(innermost.span);
    let alike = work.statements.iter().filter(|it| title(it) == title(top));
    let copy = *outermost(alike, |it| work.source.slice(it.span) == text).first()?;
    let start = copy.span.start + (span.start - innermost.span.start);
    Some(Span { source: work.source.id, start, end: start + (span.end - span.start) })
}

/// An error that no hidden statement had a part in.
pub fn for_pupil(mut error: Error, sheet: &Sheet, work: &Outline) -> Error {
    let source = &sheet.outline.source;
    let moved = |span: Span| {
        if span.source == source.id { in_work(&sheet.outline, work, span) } else { Some(span) }
    };
    // A place that the pupil's file lacks is quoted instead, unless that gives something away.
    if let Some(span) = error.span
        && moved(span).is_none()
    {
        let overlaps = |it: &&Statement| holds(it.span, span) || holds(span, it.span);
        let secrets = sheet.find(|it| it.mark.is_secret());
        if !secrets.iter().any(overlaps) {
            let first_line = source.slice(span).lines().next().unwrap_or("");
            error.notes.insert(0, format!("in the sheet: {first_line}"));
        }
    }
    error.span = error.span.and_then(moved);
    let move_or_drop = |span: &mut Span| {
        let Some(new) = moved(*span) else { return false };
        *span = new;
        true
    };
    error.other_labels.retain_mut(|(span, _)| move_or_drop(span));
    // Deep recursion has the same place many times over, and never one in the sheet.
    error.trace.retain_mut(|call| move_or_drop(&mut call.site));
    let others = std::mem::take(&mut error.others);
    error.others = others.into_iter().map(|other| for_pupil(other, sheet, work)).collect();
    error
}

pub fn is_from_hidden_part(error: &Error, sheet: &Sheet) -> bool {
    let hidden = sheet.find(|statement| statement.mark == Mark::Hidden);
    let mut places = error.span.into_iter().chain(error.trace.iter().map(|call| call.site));
    places.any(|span| hidden.iter().any(|it| holds(it.span, span)))
}

/// Says no more than that it failed, and what the teacher wrote for that case.
pub fn concealed(error: &Error, sheet: &Sheet) -> Error {
    let is_teachers = error.span.is_some_and(|span| span.source == sheet.outline.source.id);
    let message = match error.cause {
        Cause::FailedCheck if is_teachers && is_from_hidden_part(error, sheet) => {
            error.message.clone()
        }
        Cause::Mistake | Cause::FailedCheck | Cause::Unfinished => {
            "a hidden check failed".to_owned()
        }
        _ => format!("{}, in a hidden check", error.message),
    };
    Error::new(message).because(error.cause)
}
