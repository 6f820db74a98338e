//! Marking one exercise, in this process.

use serde::{Deserialize, Serialize};

use super::feedback::{concealed, for_pupil, is_from_hidden_part};
use super::handout::{Hints, text_of};
use super::sheet::{Exercise, Sheet};
use super::wrong_values::{Wrong, wrong_value};
use super::{Runtime, partial};
use crate::builtins::bans::bans;
use crate::interp::Session;
use crate::limits::Stop;
use crate::report::{Cause, Error, Finding, Result, Sources};
use crate::resolve::Outline;
use crate::value::Host;

/// Random numbers are the same for every pupil and in every run.
pub const SEED: u64 = 1882;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    /// Some of the checks of an exercise that is `partial`.
    Partial,
    Failed,
    ToDo,
    /// It has no check to pass, as in a handout when all of them are hidden.
    Unchecked,
}

impl Verdict {
    pub fn of(result: &Result<()>) -> Self {
        match result {
            Ok(()) => Self::Passed,
            Err(error) if error.cause == Cause::Hole => Self::ToDo,
            Err(_) => Self::Failed,
        }
    }

    /// That of an exercise, from those of its shares.
    pub fn of_checks(verdicts: &[Self]) -> Self {
        match verdicts {
            _ if verdicts.iter().all(|&verdict| verdict == Self::Passed) => Self::Passed,
            _ if verdicts.contains(&Self::Passed) => Self::Partial,
            _ if verdicts.contains(&Self::Failed) => Self::Failed,
            _ => Self::ToDo,
        }
    }
}

pub struct Assessment {
    /// To a pupil, an error tells nothing of what is hidden.
    pub result: Result<()>,
    /// What was wrong, in a line that only the teacher may see.
    pub wrong: Option<Wrong>,
}

impl Assessment {
    pub fn failed(error: Error) -> Self {
        Self { wrong: Some(error.message.clone().into()), result: Err(error) }
    }
}

/// Makes the world that one run of an exercise sees.
pub type Hosts<'a> = &'a dyn Fn() -> Box<dyn Host>;

/// A sheet and the work to be marked by it, which is the sheet itself when a teacher tests it.
#[derive(Clone, Copy)]
pub struct Marking<'a> {
    pub runtime: &'a dyn Runtime,
    pub sheet: &'a Sheet,
    pub work: &'a Outline,
    /// Holds the two.
    pub sources: &'a Sources,
}

impl<'a> Marking<'a> {
    pub fn of_itself(runtime: &'a dyn Runtime, sheet: &'a Sheet) -> Self {
        Self { runtime, sheet, work: &sheet.outline, sources: &sheet.sources }
    }

    pub fn mark(&self, exercise: &Exercise, hosts: Hosts) -> Assessment {
        let Err(error) = self.run(exercise, hosts(), self.is_pupils()) else {
            return Assessment { result: Ok(()), wrong: None };
        };
        let wrong = wrong_value(&error, self.sheet);
        let error =
            if self.is_pupils() { self.pupils_error(error, exercise, hosts) } else { error };
        Assessment { result: Err(error), wrong }
    }

    /// What comes of each share of an exercise: of the whole, or of each check if it is `partial`.
    pub fn mark_shares(&self, exercise: &Exercise, hosts: Hosts) -> Result<Vec<Result<()>>> {
        let mut results = Vec::new();
        for share in 0..partial::shares(self.sheet, exercise) {
            match self.mark_share(exercise, share, hosts).result {
                Err(error) if error.cause == Cause::Stopped(Stop::Interrupted) => {
                    return Err(error);
                }
                result => results.push(result),
            }
        }
        Ok(results)
    }

    pub fn mark_share(&self, exercise: &Exercise, share: usize, hosts: Hosts) -> Assessment {
        match partial::shares(self.sheet, exercise) {
            1 => self.mark(exercise, hosts),
            _ => self.mark_check(exercise, share, hosts),
        }
    }

    /// Marks one of the checks of an exercise, by its number from 0, without the others.
    pub fn mark_check(&self, exercise: &Exercise, check: usize, hosts: Hosts) -> Assessment {
        let document =
            self.sheet.document.with_text(partial::with_one_check(self.sheet, exercise, check));
        let sheet = match Sheet::beside(self.runtime, document, self.sources.clone()) {
            Ok(sheet) => sheet,
            Err(error) => return Assessment::failed(error),
        };
        let exercises = sheet.exercises();
        let exercise = exercises.iter().find(|it| it.place == exercise.place);
        let exercise = exercise.expect("only statements within the exercise have gone");
        let work = if self.is_pupils() { self.work } else { &sheet.outline };
        let marking =
            Marking { runtime: self.runtime, sheet: &sheet, work, sources: &sheet.sources };
        marking.mark(exercise, hosts)
    }

    fn is_pupils(&self) -> bool {
        self.work.source.id != self.sheet.outline.source.id
    }

    fn run(&self, exercise: &Exercise, host: Box<dyn Host>, conceals: bool) -> Result<()> {
        let library = self.runtime.library();
        let forbidden: Vec<_> =
            exercise.written.forbidden.iter().map(|name| name.text.clone()).collect();
        let named = self.work.needs.iter().flat_map(|needs| &needs.built_ins);
        let bans = bans(library, &forbidden, named);
        let mut session = Session::new(library.clone(), host, self.runtime.budget().clone());
        session.adopt(self.sources.clone(), SEED);
        session.run_exercise(&self.sheet.outline, exercise.place, self.work, conceals, bans)
    }

    /// An answer could keep what a hidden check gave it, and show that when a visible one calls.
    /// So values are shown only from a run of the handout, in which nothing is hidden.
    fn pupils_error(&self, error: Error, exercise: &Exercise, hosts: Hosts) -> Error {
        if let Some(Finding::BeforeChecks) = error.finding {
            return for_pupil(error, self.sheet, self.work);
        }
        let is_hidden = is_from_hidden_part(&error, self.sheet);
        // The report of a limit has no values, and meeting it again would take as long.
        let is_plain = !self.sheet.has_hidden_parts() || !error.is_catchable();
        if is_plain && !is_hidden {
            let mut error = for_pupil(error, self.sheet, self.work);
            // A note may quote a value that came from a hidden part.
            if self.sheet.has_hidden_parts() {
                error.notes.clear();
            }
            return error;
        }
        let shown = if is_hidden { None } else { self.failure_by_handout(exercise, hosts) };
        shown.unwrap_or_else(|| concealed(&error, self.sheet))
    }

    fn failure_by_handout(&self, exercise: &Exercise, hosts: Hosts) -> Option<Error> {
        let document = self.sheet.document.with_text(text_of(self.sheet, Hints::Kept));
        let handout = Sheet::beside(self.runtime, document, self.sources.clone()).ok()?;
        if exercise.is_hidden {
            return None;
        }
        // The handout lacks the hidden exercises, so this one is found by counting the others.
        let is_earlier = |other: &&Exercise| !other.is_hidden && other.place < exercise.place;
        let earlier = self.sheet.exercises().iter().filter(is_earlier).count();
        let shown = handout.exercises().into_iter().nth(earlier)?;
        // A visible check that names something hidden is hidden too.
        let places = handout.outline.exercise(shown.place).places;
        if places.into_iter().any(|place| handout.outline.needs[place].is_refused) {
            return None;
        }
        let marking = Marking { sheet: &handout, sources: &handout.sources, ..*self };
        let error = marking.run(&shown, hosts(), true).err()?;
        Some(for_pupil(error, &handout, self.work))
    }
}
