//! A learner's folder: a file to work on for each sheet of a course, and a record of progress.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::handout::{Hints, text_of};
use super::sheet::{Document, Sheet};
use super::{givens, stored};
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
    for path in files::scripts(&[folder.to_owned()])? {
        if path.parent() != Some(folder) {
            continue;
        }
        let sheet = Sheet::new(runner, Document::read(&path)?)?;
        if !sheet.exercises().is_empty() {
            let name = path.file_name().expect("it is a file within the folder");
            sheets.push((name.to_string_lossy().into_owned(), sheet));
        }
    }
    Ok(sheets)
}

fn built_in_sheets(runner: &Runner) -> Result<Vec<(String, Sheet)>> {
    let mut sheets = Vec::new();
    for &(name, text) in COURSE {
        let document = Document { name: format!("course/{name}"), text: text.to_owned() };
        sheets.push((name.to_owned(), Sheet::new(runner, document)?));
    }
    Ok(sheets)
}

fn read_record(path: &Path) -> Result<Record> {
    stored::read(path, VERSION, "move it away to start afresh; your files stay")
}

impl Course {
    /// Writes the files that the folder lacks, and changes none that it has.
    pub fn open(runner: &Runner, folder: &Path, sheets: Option<&Path>) -> Result<Self> {
        let is_started = folder.join(RECORD).exists();
        let holds_other_sheets = || {
            let found = sheets_in(runner, folder);
            found.is_ok_and(|found| found.iter().any(|(name, _)| !is_built_in(name)))
        };
        // The folder is then a teacher's, and the work goes into one within it.
        if !is_started && sheets.is_none() && holds_other_sheets() {
            return Self::open(runner, &folder.join("work"), Some(folder));
        }
        let mut record =
            if is_started { read_record(&folder.join(RECORD))? } else { Record::default() };
        if let Some(sheets) = sheets {
            let full = sheets.canonicalize().map_err(|error| {
                Error::new(format!("cannot read `{}`: {}", sheets.display(), error.kind()))
            })?;
            if folder.canonicalize().is_ok_and(|folder| folder == full) {
                fail!("the work needs a folder apart from the sheets";
                    "write `recre learn my-work --sheets {}`", sheets.display());
            }
            record.sheets = Some(full);
        }
        let sheets = match &record.sheets {
            Some(teachers) => sheets_in(runner, teachers)?,
            None => built_in_sheets(runner)?,
        };
        if sheets.is_empty() {
            fail!("no sheet in that folder has an exercise");
        }
        files::make_folder(folder)?;
        let mut lessons = Vec::new();
        for (name, sheet) in sheets {
            let sheet = givens::settled(runner, sheet, givens::Layout::Readable)?;
            let file = folder.join(&name);
            files::write_new(&file, &text_of(&sheet, Hints::Removed))?;
            lessons.push(Lesson { name, sheet, file });
        }
        record.version = VERSION;
        let course = Self { folder: folder.to_owned(), lessons, record };
        course.save()?;
        Ok(course)
    }

    pub fn save(&self) -> Result<()> {
        let text = serde_json::to_string_pretty(&self.record)
            .map_err(|error| Error::new(format!("cannot record the progress: {error}")))?;
        files::write(&self.folder.join(RECORD), &(text + "\n"))
    }

    /// The first lesson not yet passed, looking from one of them and going round.
    pub fn first_open(&self, from: usize) -> Option<usize> {
        let mut order = (from..self.lessons.len()).chain(0..from);
        order.find(|&lesson| !self.record.passed.contains(&self.lessons[lesson].name))
    }
}

fn is_built_in(name: &str) -> bool {
    COURSE.iter().any(|(other, _)| *other == name)
}
