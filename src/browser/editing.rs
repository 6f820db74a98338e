//! What the editor asks about code, which is never run for it. Offsets count units of UTF-16.

use serde::Serialize;

use super::Worker;
use super::problem::{self, Problem, utf16_length};
use crate::interp::{Mode, Session};
use crate::marking::Document;
use crate::math::sorting::StableSort;
use crate::prompt::{Highlight, Names};

#[derive(Serialize)]
pub struct Completions {
    /// How much of what is typed they replace.
    replaced: usize,
    options: Vec<Completion>,
}

#[derive(Serialize)]
struct Completion {
    label: String,
    help: Option<Help>,
}

#[derive(Serialize)]
pub struct Help {
    heading: String,
    text: String,
    examples: String,
}

/// Each with its start and its end.
pub fn highlights(names: &Names, text: &str) -> Vec<(usize, usize, Highlight)> {
    let mut found = Vec::new();
    let mut done_bytes = 0;
    let mut done_units = 0;
    for (range, highlight) in names.highlights(text) {
        let start = done_units + utf16_length(&text[done_bytes..range.start]);
        done_bytes = range.end;
        done_units = start + utf16_length(&text[range]);
        found.push((start, done_units, highlight));
    }
    found
}

/// `None` for a name of which there is nothing to say.
pub fn help(names: &Names, name: &str) -> Option<Help> {
    let symbol = names.get(name).filter(|it| it.heading.is_some() || !it.text.is_empty())?;
    let heading = symbol.heading.clone().unwrap_or_else(|| name.to_owned());
    Some(Help { heading, text: symbol.text.clone(), examples: symbol.examples.clone() })
}

pub fn completions(names: &Names, typed: &str) -> Completions {
    let (start, mut labels) = names.complete(typed);
    // The first is taken by one key, and the short names are the common ones.
    labels.stable_sort_by_key(|label| (names.is_for_book(label), label.len()));
    let option = |label: String| Completion { help: help(names, &label), label };
    let options = labels.into_iter().map(option).collect();
    Completions { replaced: utf16_length(&typed[start..]), options }
}

impl Worker {
    pub(super) fn mistakes_in(&self, script: &Document) -> Vec<Problem> {
        let host = self.world.quiet_host();
        let mut session = Session::new(self.library.clone(), host, self.budget.clone());
        let result = session.run(script.origin(), &script.text, Mode::CompileOpening);
        result.err().map_or(Vec::new(), |error| problem::all_of(&error))
    }
}
