//! A report as data, which the page lays out and underlines in the editor.

use serde::Serialize;

use crate::limits::Stop;
use crate::report::{Cause, Description, Error, Source, Span, visible};

/// The characters that are quoted on each side of a place, and of the place itself.
const CONTEXT: usize = 60;
const LONGEST_MARKED: usize = 120;

#[derive(Serialize, PartialEq)]
pub struct Problem {
    message: String,
    notes: Vec<String>,
    hint: Option<String>,
    /// The name of the source that the places are in.
    file: Option<String>,
    /// The error's own first.
    places: Vec<Place>,
    /// Whether the person asked for it, by Stop.
    is_stop: bool,
}

#[derive(Serialize, PartialEq)]
struct Place {
    from: Position,
    to: Position,
    label: String,
    /// Its first line, in three parts.
    before: String,
    marked: String,
    after: String,
}

/// The line counts from 1. The column counts from 0, in units of UTF-16 as the editor does.
#[derive(Serialize, PartialEq)]
struct Position {
    line: usize,
    column: usize,
}

pub fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Position {
    fn of(source: &Source, offset: usize) -> Self {
        let before = &source.text[source.line_around(offset).start..offset];
        Self { line: source.line_number(offset), column: utf16_length(before) }
    }
}

fn head(text: &str, characters: usize) -> String {
    visible(&crate::render::pieces::clipped(text, characters))
}

fn tail(text: &str, characters: usize) -> String {
    match text.char_indices().nth_back(characters) {
        Some((start, _)) => visible(&format!("...{}", &text[start..])),
        None => visible(text),
    }
}

impl Place {
    fn new(source: &Source, span: Span, label: &str) -> Self {
        let text = &source.text;
        // A place at the very end would not be seen, so it moves to the last character.
        let last_byte = text.trim_end().len().saturating_sub(1);
        let start = text.floor_char_boundary(last_byte.min(span.start as usize));
        let end = text.ceil_char_boundary((span.end as usize).max(start + 1).min(last_byte + 1));
        let line = source.line_around(start);
        let cut = end.min(line.end);
        Self {
            from: Position::of(source, start),
            to: Position::of(source, end),
            label: visible(label),
            before: tail(text[line.start..start].trim_start(), CONTEXT),
            marked: head(&text[start..cut], LONGEST_MARKED),
            after: head(&text[cut..line.end], CONTEXT),
        }
    }
}

/// The error, and those that were found with it.
pub fn all_of(error: &Error) -> Vec<Problem> {
    let sources = &error.sources.clone().unwrap_or_default();
    let problem = |error: &Error| {
        let Description { message, notes, hint, labels } = Description::of(error, sources);
        let place =
            |(span, label): &(Span, String)| Place::new(sources.get(span.source), *span, label);
        Problem {
            message,
            notes,
            hint,
            file: labels.first().map(|(span, _)| sources.get(span.source).name()),
            places: labels.iter().map(place).collect(),
            is_stop: is_interruption(error),
        }
    };
    [error].into_iter().chain(&error.others).map(problem).collect()
}

pub fn is_interruption(error: &Error) -> bool {
    error.cause == Cause::Stopped(Stop::Interrupted)
}
