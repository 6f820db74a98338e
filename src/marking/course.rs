//! The built-in course, and the record of a learner's progress.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Document, Exercise, Runtime, Sheet, stored};
use crate::report::{Result, fail};
use crate::syntax::ast::Mark;

/// Each sheet's name and text, listed by the build script.
static COURSE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/course.rs"));

const VERSION: u32 = 1;

/// `progress.json`. It is kept for good: a later release must read it whole. Lessons are known by
/// their file names.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// A teacher's folder, or `None` for the built-in course.
    pub sheets: Option<PathBuf>,
    pub current: Option<String>,
    pub passed: BTreeSet<String>,
    /// How many hints have been given, by `hint_key`.
    pub hints: BTreeMap<String, usize>,
}

impl Default for Record {
    fn default() -> Self {
        let (passed, hints) = Default::default();
        Self { version: VERSION, sheets: None, current: None, passed, hints }
    }
}

impl Record {
    /// `remedy` is for a file that is damaged.
    pub fn read(file: &Document, remedy: &str) -> Result<Self> {
        Ok(Self { version: VERSION, ..stored::read(file, VERSION, remedy)? })
    }
}

pub fn hint_key(lesson: &str, exercise: &Exercise) -> String {
    format!("{lesson}: {}", exercise.written.title)
}

/// In the order in which they are taken.
pub fn lesson_names() -> impl Iterator<Item = &'static str> {
    COURSE.iter().map(|&(name, _)| name)
}

pub fn lesson(runtime: &dyn Runtime, name: &str) -> Result<Sheet> {
    let Some(&(_, text)) = COURSE.iter().find(|(other, _)| *other == name) else {
        fail!("the course has no lesson `{name}`");
    };
    Sheet::new(runtime, Document { name: format!("course/{name}"), text: text.to_owned() })
}

/// `None` if the sheet is itself a handout, as those in a teacher's folder may be.
pub fn model_answers(sheet: &Sheet) -> Option<String> {
    let mut answers = Vec::new();
    for answer in sheet.find(|statement| statement.mark == Mark::Answer) {
        let written = sheet.outline.source.slice(answer.span);
        answers.push(written.trim_start_matches("answer").trim_start());
    }
    let has_holes = answers.iter().any(|answer| answer.contains("???"));
    (!has_holes).then(|| answers.join("\n"))
}
