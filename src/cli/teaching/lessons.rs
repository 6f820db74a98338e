//! A learner's folder: a file to work on for each sheet of a course, and a record of progress.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::handout::{Hints, text_of};
use super::sheet::{Document, Sheet};
use crate::cli::files;
use crate::cli::runner::Runner;
use crate::report::{Error, Result, fail};

/// Each sheet's name and text, listed by the build script.
static COURSE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/course.rs"));

const RECORD: &str = "progress.json";
const VERSION: u32 = 1;

/// Kept for good: a later release must read it whole. Lessons are known by their file names.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// A teacher's folder, or `None` for the built-in course.
    sheets: Option<PathBuf>,
    pub current: Option<String>,
    pub passed: BTreeSet<String>,
    /// How many hints have been given.
    pub hints: BTreeMap<String, usize>,
}

pub struct Lesson {
    pub name: String,
    pub sheet: Sheet,
    pub file: PathBuf,
}

pub struct Course {
    pub folder: PathBuf,
    pub lessons: Vec<Lesson>,
    pub record: Record,
}

/// The sheets that lie directly in a folder, each with its file name.
fn sheets_in(runner: &Runner, folder: &Path) -> Result<Vec<(String, Sheet)>> {
    let mut sheets = Vec::new();
    for path in
        files::scripts(&[folder.to_owned()])?.iter().filter(|path| path.parent() == Some(folder))
    {
        let (name, sheet) = (
            path.file_name().unwrap_or_default().to_string_lossy(),
            Sheet::new(runner, Document::read(path)?)?,
        );
        sheets.extend(
            Some((name.into_owned(), sheet)).filter(|(_, sheet)| !sheet.exercises().is_empty()),
        );
    }
    Ok(sheets)
}

fn read_record(path: &Path) -> Result<Record> {
    /// All that a later release's record is sure to share with this one's.
    #[derive(Deserialize)]
    struct Heading {
        version: u64,
    }
    let damaged = |error| {
        Error::new(format!("`{}` is damaged: {error}", path.display()))
            .hint("move it away to start afresh; your files stay")
    };
    let text = files::read(path)?;
    if serde_json::from_str::<Heading>(&text).map_err(damaged)?.version > VERSION.into() {
        fail!("`{}` was written by a later release of Rec", path.display();
            "install that release to go on; your progress is safe");
    }
    serde_json::from_str(&text).map_err(damaged)
}

impl Course {
    /// Writes the files that the folder lacks, and changes none that it has.
    pub fn open(runner: &Runner, folder: &Path, sheets: Option<&Path>) -> Result<Self> {
        let is_started = folder.join(RECORD).exists();
        if !is_started
            && sheets.is_none()
            && sheets_in(runner, folder)
                .is_ok_and(|found| found.iter().any(|(name, _)| !is_built_in(name)))
        {
            return Self::open(runner, &folder.join("work"), Some(folder));
        }
        let mut record =
            if is_started { read_record(&folder.join(RECORD))? } else { Record::default() };
        if let Some(sheets) = sheets {
            let full = sheets.canonicalize().map_err(|error| {
                Error::new(format!("cannot read `{}`: {}", sheets.display(), error.kind()))
            })?;
            if folder.canonicalize().is_ok_and(|folder| folder == full) {
                fail!("the work needs a folder apart from the sheets"; "write `recre learn my-work --sheets {}`", sheets.display());
            }
            record.sheets = Some(full);
        }
        let built_in = |&(name, text): &(&str, &str)| {
            Ok((
                name.to_owned(),
                Sheet::new(
                    runner,
                    Document { name: format!("course/{name}"), text: text.to_owned() },
                )?,
            ))
        };
        let sheets = record.sheets.as_ref().map_or_else(
            || COURSE.iter().map(built_in).collect(),
            |sheets| sheets_in(runner, sheets),
        )?;
        if sheets.is_empty() {
            fail!("no sheet in that folder has an exercise");
        }
        files::make_folder(folder)?;
        let lessons = sheets
            .into_iter()
            .map(|(name, sheet)| Lesson { file: folder.join(&name), name, sheet })
            .collect();
        let course = Self {
            folder: folder.to_owned(),
            lessons,
            record: Record { version: VERSION, ..record },
        };
        course.lessons.iter().try_for_each(|lesson| {
            files::write_new(&lesson.file, &text_of(&lesson.sheet, Hints::Removed))
        })?;
        course.save().map(|()| course)
    }

    pub fn save(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.record)
            .map_err(|error| Error::new(format!("cannot record the progress: {error}")))?;
        files::write(&self.folder.join(RECORD), &(text + "\n"))
    }

    /// The first lesson not yet passed, looking from one of them and going round.
    pub fn first_open(&self, from: usize) -> Option<usize> {
        let order = (from..self.lessons.len()).chain(0..from);
        order.into_iter().find(|&lesson| !self.record.passed.contains(&self.lessons[lesson].name))
    }
}

fn is_built_in(name: &str) -> bool {
    COURSE.iter().any(|(other, _)| *other == name)
}
