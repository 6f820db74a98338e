//! The built-ins, one file a topic, and the standard library that is written in Rec.

mod board_text;
mod boards;
mod changes;
mod collections;
mod combinatorics;
mod declare;
mod graphs;
mod groups;
mod integers;
mod json;
pub mod manual;
mod modelling;
mod moves;
mod numbers;
mod numeration;
mod permutations;
mod pictures;
mod placing;
mod routes;
mod sequences;
mod strings;
mod system;
mod verbs;

use std::rc::Rc;

use crate::interp::{Library, LibraryFile};
use crate::value::Builtin;

/// A chapter of the manual.
pub struct Topic {
    pub title: &'static str,
    pub groups: &'static [&'static [Builtin]],
}

pub static TOPICS: &[Topic] = &[
    Topic { title: "The verbs", groups: &[verbs::BUILTINS] },
    Topic { title: "Placing", groups: placing::GROUPS },
    Topic { title: "Routes", groups: routes::GROUPS },
    Topic { title: "Moves", groups: moves::GROUPS },
    Topic { title: "Puzzles of your own", groups: &[modelling::BUILTINS] },
    Topic { title: "Boards and pieces", groups: &[boards::BUILTINS, boards::CONSTANTS] },
    Topic { title: "Graphs", groups: &[graphs::BUILTINS] },
    Topic { title: "Permutations", groups: &[permutations::BUILTINS, groups::BUILTINS] },
    Topic {
        title: "Numbers",
        groups: &[numbers::BUILTINS, numbers::CONSTANTS, integers::BUILTINS, numeration::BUILTINS],
    },
    Topic {
        title: "Collections",
        groups: &[collections::BUILTINS, sequences::BUILTINS, combinatorics::BUILTINS],
    },
    Topic { title: "Text", groups: &[strings::BUILTINS, json::BUILTINS] },
    Topic { title: "Pictures", groups: &[pictures::BUILTINS] },
    Topic { title: "Input, output, chance and errors", groups: &[system::BUILTINS] },
];

/// Listed by the build script, so that starting up reads none of them.
pub static LIBRARY_FILES: &[LibraryFile] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

impl Topic {
    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        self.groups.iter().copied().flatten()
    }
}

pub fn library() -> Rc<Library> {
    Rc::new(Library::new(TOPICS.iter().flat_map(Topic::builtins), LIBRARY_FILES))
}
