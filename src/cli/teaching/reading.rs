//! Documents and sheets from files.

use std::path::Path;

use crate::cli::files;
use crate::cli::runner::Runner;
use crate::marking::{Document, Sheet};
use crate::report::{Result, fail};

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: files::read(path)? })
    }
}

impl Sheet {
    /// A sheet that has exercises.
    pub fn read(runner: &Runner, path: &Path) -> Result<Self> {
        let sheet = Self::new(runner, Document::read(path)?)?;
        if sheet.exercises().is_empty() {
            fail!("`{}` has no exercise", path.display();
                "write one as `exercise \"Title\" {{ check ... }}`");
        }
        Ok(sheet)
    }
}
