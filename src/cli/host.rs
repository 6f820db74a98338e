//! The terminal and the files, as a script sees them.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{console, files};
use crate::limits;
use crate::report::{Error, Result};
use crate::value::{Host, no_files};

pub struct Terminal {
    pub arguments: Vec<String>,
    pub is_safe: bool,
    /// The notes of this run, so that a loop does not repeat one at every turn.
    pub notes: FxHashSet<String>,
}

impl Host for Terminal {
    fn print(&mut self, text: &str) -> Result<()> {
        console::write_out(text)
    }

    fn note(&mut self, text: &str) {
        if self.notes.insert(text.to_owned()) {
            console::remark(&format!("note: {text}"));
        }
    }

    fn begin_run(&mut self) {
        self.notes.clear();
    }

    fn read_line(&mut self, prompt: &str) -> Result<Option<String>> {
        console::write_out(prompt).and_then(|()| console::flush())?;
        // Off this thread, so that Ctrl-C and the time limit end the wait.
        let line = limits::off_thread(|| std::io::stdin().lines().next().transpose())?;
        let line = line.map_err(|error| Error::new(format!("cannot read a line: {error}")))?;
        Ok(line.map(|line| line.trim_start_matches('\u{feff}').to_owned()))
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        if self.is_safe { Err(no_files()) } else { files::read(path) }
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        if self.is_safe {
            Err(no_files())
        } else {
            console::flush().and_then(|()| files::write(path, text))
        }
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}
