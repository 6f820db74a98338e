//! The built-ins, one file a topic, and the standard library that is written in Rec.

pub mod bans;
mod board_text;
mod boards;
mod collections;
mod combinatorics;
pub mod csv;
mod declare;
mod dot;
mod gap;
mod graph_formats;
mod graphs;
mod groups;
mod guessing;
mod integers;
mod json;
mod language;
mod linear;
mod lists;
pub mod manual;
mod modeling;
mod moves;
mod numbers;
mod numeration;
mod patterns;
mod permutations;
mod pictures;
mod placing;
mod primes;
mod reals;
mod routes;
mod rules;
mod sequences;
mod strings;
mod system;
mod verbs;

use std::rc::Rc;

use crate::resolve::{Library, LibraryFile};
use crate::value::Builtin;

/// A chapter of the manual.
pub struct Topic {
    pub title: &'static str,
    pub groups: &'static [&'static [Builtin]],
    /// An exercise that forbids one of these also forbids the library's functions that call it.
    pub makes_puzzles: bool,
}

pub static TOPICS: &[Topic] = &[
    Topic::new("The verbs", &[verbs::BUILTINS]),
    Topic::of_puzzles("Placing", placing::GROUPS),
    Topic::of_puzzles("Routes", routes::GROUPS),
    Topic::of_puzzles("Moves", moves::GROUPS),
    Topic::of_puzzles("Puzzles of your own", &[modeling::BUILTINS, rules::BUILTINS]),
    Topic::new("Boards and pieces", &[boards::BUILTINS, boards::CONSTANTS]),
    Topic::new("Graphs", &[graphs::BUILTINS, graph_formats::BUILTINS]),
    Topic::new("Permutations", &[permutations::BUILTINS, groups::BUILTINS]),
    Topic::new(
        "Numbers",
        &[
            numbers::BUILTINS,
            reals::BUILTINS,
            reals::CONSTANTS,
            integers::BUILTINS,
            primes::BUILTINS,
            numeration::BUILTINS,
            linear::BUILTINS,
            guessing::BUILTINS,
        ],
    ),
    Topic::new(
        "Collections",
        &[collections::BUILTINS, sequences::BUILTINS, lists::BUILTINS, combinatorics::BUILTINS],
    ),
    Topic::new("Text", &[strings::BUILTINS, patterns::BUILTINS, csv::BUILTINS, json::BUILTINS]),
    Topic::new("Pictures", &[pictures::BUILTINS]),
    Topic::new("Input, output, chance and errors", &[system::BUILTINS]),
];

/// Listed by the build script, so that starting up reads none of them.
pub static LIBRARY_FILES: &[LibraryFile] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

impl Topic {
    const fn new(title: &'static str, groups: &'static [&'static [Builtin]]) -> Self {
        Self { title, groups, makes_puzzles: false }
    }

    const fn of_puzzles(title: &'static str, groups: &'static [&'static [Builtin]]) -> Self {
        Self { title, groups, makes_puzzles: true }
    }

    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        self.groups.iter().copied().flatten()
    }
}

pub fn library() -> Rc<Library> {
    Rc::new(Library::new(TOPICS.iter().flat_map(Topic::builtins), LIBRARY_FILES))
}
