//! A learner's folder: a file to work on for each sheet of a course, and a record of progress.

use std::path::{Path, PathBuf};

use crate::cli::files;
use crate::cli::runner::Runner;
use crate::marking::course::{self, Record};
use crate::marking::handout::{Hints, text_of};
use crate::marking::{Document, Sheet, givens};
use crate::report::{Error, Result, fail};

const RECORD: &str = "progress.json";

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
    let named = |name: &str| Ok((name.to_owned(), course::lesson(runner, name)?));
    course::lesson_names().map(named).collect()
}

fn read_record(path: &Path) -> Result<Record> {
    Record::read(&Document::read(path)?, "move it away to start afresh; your files stay")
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
    course::lesson_names().any(|other| other == name)
}
