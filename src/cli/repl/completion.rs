//! What Tab offers, and what is hinted after the cursor.

use rustyline::Context;
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::hint::{Hint, Hinter};

use super::continuation::{self, Rewrite};
use crate::prompt::Names;
use crate::syntax::tokens::scan;

/// What rustyline asks for completions, hints and colors.
#[derive(Default)]
pub struct LineHelper {
    pub names: Names,
    pub rewrite: Rewrite,
}

impl Completer for LineHelper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..at];
        let last_line = typed.rsplit_once('\n').map_or(typed, |(_, last)| last);
        if let Some(rewritten) = self.rewrite.take() {
            return Ok((at - last_line.len(), vec![rewritten]));
        }
        if typed.starts_with(":load ") || typed.starts_with(":save ") {
            let (start, files) = FilenameCompleter::new().complete_path(line, at)?;
            return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
        }
        // At the start of a line, Tab indents.
        if last_line.trim().is_empty() {
            return Ok((at, vec!["  ".to_owned()]));
        }
        Ok(self.names.complete(typed))
    }
}

/// Shown after the cursor, but never typed for the user.
pub struct Reminder(String);

impl Hint for Reminder {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for LineHelper {
    type Hint = Reminder;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Reminder> {
        if at != line.len() {
            return None;
        }
        let heading = self.names.open_call(&scan(line)).map(str::to_owned);
        let parts: Vec<_> = heading.into_iter().chain(continuation::reminder(line)).collect();
        (!parts.is_empty()).then(|| Reminder(format!("   {}", parts.join("   "))))
    }
}
