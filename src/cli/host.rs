//! The terminal and the files, as a script sees them.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::files;
use crate::report::{Cause, Error, Result};
use crate::value::{Host, no_files};

pub fn write_out(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| {
        let cause = if error.kind() == ErrorKind::BrokenPipe { Cause::OutputClosed } else { Cause::Mistake };
        Error::new(format!("cannot write the output: {}", error.kind())).because(cause)
    })
}

/// A line on stdout.
pub fn say(line: &str) -> Result<()> {
    write_out(&format!("{line}\n"))
}

/// A line on stderr, which may be closed.
pub fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{}", line.trim_end());
}

pub struct Terminal {
    pub arguments: Vec<String>,
    pub is_safe: bool,
}

impl Host for Terminal {
    fn print(&mut self, text: &str) -> Result<()> {
        write_out(text)
    }

    fn read_line(&mut self, prompt: &str) -> Result<Option<String>> {
        write_out(prompt)?;
        // Aside, so that Ctrl-C and the time limit end the wait.
        let line = crate::value::guard::aside(|| io::stdin().lines().next().transpose());
        line.map_err(|error| Error::new(format!("cannot read a line: {error}")))
    }

    fn read_file(&mut self, path: &Path) -> Result<String> {
        if self.is_safe { Err(no_files()) } else { files::read(path) }
    }

    fn write_file(&mut self, path: &Path, text: &str) -> Result<()> {
        if self.is_safe { Err(no_files()) } else { files::write(path, text) }
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}
