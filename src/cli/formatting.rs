//! `recre fmt`.

use std::path::{Path, PathBuf};

use super::console::{remark, say, write_out};
use super::files;
use super::runner::{Runner, Status};
use crate::report::{Origin, Result, Sources, counted, visible};
use crate::syntax::format::format;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Rewrite,
    Check,
}

/// Goes on past a script that cannot be read or parsed, and then fails.
pub fn format_all(runner: &Runner, paths: &[PathBuf], purpose: Purpose) -> Status {
    let scripts = match files::scripts(paths) {
        Ok(scripts) => scripts,
        Err(error) => return runner.report_error(&error),
    };
    let mut status = Status::Success;
    let mut unformatted = 0;
    for script in scripts {
        match format_one(&script, purpose) {
            Ok(differs) => unformatted += usize::from(differs),
            Err(error) => {
                // An output that has been closed is no failure.
                let reported = runner.report_error(&error);
                if reported != Status::Success {
                    status = Status::Failure;
                }
            }
        }
    }
    if purpose == Purpose::Check && unformatted > 0 {
        remark(&format!("`recre fmt` would change {}", counted(unformatted, "script")));
        status = Status::Failure;
    }
    status
}

/// Says whether its layout was another. Line endings and a byte order mark are no part of that.
fn format_one(path: &Path, purpose: Purpose) -> Result<bool> {
    let is_input = path == "-";
    let mut sources = Sources::default();
    let source = match is_input {
        true => sources.add(Origin::Typed, &files::read_input()?),
        false => sources.add(Origin::File(path.to_owned()), &files::read(path)?),
    };
    let formatted = format(&source).map_err(|error| error.with_sources(&sources))?;
    let differs = formatted != source.text;
    match purpose {
        Purpose::Rewrite if is_input => write_out(&formatted)?,
        _ if !differs => {}
        Purpose::Rewrite => {
            files::write(path, &formatted)?;
            say(&visible(&format!("formatted {}", path.display())))?
        }
        Purpose::Check => say(&visible(&source.name()))?,
    }
    Ok(differs)
}
