//! Marking one exercise, in this process.

use serde::{Deserialize, Serialize};

use super::sheet::{Exercise, Sheet};
use crate::cli::ink::Ink;
use crate::cli::runner::Runner;
use crate::interp::{Outline, Session};
use crate::report::{Cause, Error, Look, Result, Sources};
use crate::value::Host;

/// Chance is the same for every pupil and in every run.
const SEED: u64 = 1882;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    ToDo,
}

impl Verdict {
    pub fn of(result: &Result<()>) -> Self {
        match result {
            Ok(()) => Self::Passed,
            Err(error) if error.cause == Cause::Hole => Self::ToDo,
            Err(_) => Self::Failed,
        }
    }

    pub fn line(self, title: &str, look: Look) -> String {
        let (word, ink) = match self {
            Self::Passed => ("passed", Ink::Green),
            Self::Failed => ("FAILED", Ink::Red),
            Self::ToDo => ("to do ", Ink::Yellow),
        };
        format!("{}  {title}", ink.on(word, look))
    }
}

/// A sheet and the work to be marked by it, which is the sheet itself when a teacher tests it.
pub struct Marking<'a> {
    pub runner: &'a Runner,
    pub sheet: &'a Sheet,
    pub work: &'a Outline,
    /// Holds the two.
    pub sources: &'a Sources,
}

impl<'a> Marking<'a> {
    pub fn of_itself(runner: &'a Runner, sheet: &'a Sheet) -> Self {
        Self { runner, sheet, work: &sheet.outline, sources: &sheet.sources }
    }

    /// To a pupil, an error tells nothing of what is hidden.
    pub fn mark(&self, exercise: &Exercise, host: Box<dyn Host>) -> Result<()> {
        let is_pupils = self.work.source.id != self.sheet.outline.source.id;
        let mut session =
            Session::new(self.runner.library.clone(), host, self.runner.budget.clone());
        session.adopt(self.sources.clone(), SEED);
        let result =
            session.run_exercise(&self.sheet.outline, exercise.place, self.work, is_pupils);
        result.map_err(|error| if is_pupils { self.concealed(error) } else { error })
    }

    fn concealed(&self, error: Error) -> Error {
        if !error
            .span
            .into_iter()
            .chain(error.trace.iter().map(|call| call.site))
            .any(|span| self.sheet.hides(span))
        {
            return error;
        }
        let is_teachers =
            error.span.is_some_and(|span| span.source == self.sheet.outline.source.id);
        let message = match error.cause {
            Cause::FailedCheck if is_teachers => error.message.clone(),
            Cause::Mistake | Cause::FailedCheck | Cause::Unfinished => {
                "a hidden check failed".to_owned()
            }
            _ => format!("{}, in a hidden check", error.message),
        };
        Error::new(message).because(error.cause)
    }
}
