//! Marking in the page: a lesson, homework, or any script with exercises.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Worker;
use super::problem::{self, Problem, is_interruption};
use super::world::{Event, World};
use crate::limits::{Budget, Limits};
use crate::marking::givens::{self, Layout};
use crate::marking::handout::{Hints, text_of};
use crate::marking::{
    Document, Exercise, Marking, Runtime, Sheet, TIME_PER_EXERCISE, Verdict, course, partial,
};
use crate::report::{Cause, Result, Sources};
use crate::resolve::Library;
use crate::value::Host;

/// Where the checks come from.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SheetSource {
    Lesson(String),
    /// As it was handed out, so that a pupil who changes a check is not misled.
    Handout(String),
    /// The script itself, as under `recre test`.
    Own,
}

#[derive(Serialize)]
pub struct Mark {
    title: String,
    verdict: Verdict,
    /// Of a partial exercise there are several.
    shares: usize,
    shares_passed: usize,
    problems: Vec<Problem>,
    output: Vec<Event>,
}

#[derive(Serialize)]
pub struct Lesson {
    text: String,
    exercises: Vec<LessonExercise>,
}

#[derive(Serialize)]
struct LessonExercise {
    title: String,
    hints: Vec<String>,
    /// Under which the record of progress counts the hints that were given.
    hint_key: String,
}

struct Marker {
    world: Rc<World>,
    library: Rc<Library>,
    budget: Budget,
}

impl Runtime for Marker {
    fn library(&self) -> &Rc<Library> {
        &self.library
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn quiet_host(&self) -> Box<dyn Host> {
        self.world.quiet_host()
    }
}

pub fn lesson_names() -> Vec<&'static str> {
    course::lesson_names().collect()
}

impl Worker {
    fn marker(&self) -> Marker {
        let limits =
            Limits { time: Some(TIME_PER_EXERCISE), memory: Some(self.budget.memory_limit()) };
        Marker {
            world: self.world.clone(),
            library: self.library.clone(),
            budget: Budget::new(limits),
        }
    }

    pub(super) fn lesson(&self, name: &str) -> Result<Lesson> {
        let sheet = self.marker().lesson(name)?;
        let listed = |exercise: &Exercise| LessonExercise {
            title: exercise.written.title.to_string(),
            hints: exercise.hints().map(str::to_owned).collect(),
            hint_key: course::hint_key(name, exercise),
        };
        let exercises = sheet.exercises().iter().map(listed).collect();
        Ok(Lesson { text: text_of(&sheet, Hints::Removed), exercises })
    }

    /// Sends a mark for each exercise. Gives the model answers of a lesson that has passed.
    pub(super) fn mark(&self, script: &Document, source: SheetSource) -> Result<Option<String>> {
        let marker = self.marker();
        let sheet = match &source {
            SheetSource::Lesson(name) => marker.lesson(name)?,
            SheetSource::Handout(text) => {
                Sheet::new(&marker, Document { name: "handout".to_owned(), text: text.clone() })?
            }
            SheetSource::Own => {
                let sheet = Sheet::beside(&marker, script.clone(), Sources::default())?;
                givens::settled(&marker, sheet, Layout::SameLines)?
            }
        };
        let mut sources = sheet.sources.clone();
        let work = match source {
            SheetSource::Own => &sheet.outline,
            _ => &script.outline(&marker, &mut sources)?,
        };
        let marking = Marking { runtime: &marker, sheet: &sheet, work, sources: &sources };
        let mut have_all_passed = true;
        for exercise in sheet.exercises() {
            let mark = marker.mark(&marking, &exercise)?;
            have_all_passed &= mark.verdict == Verdict::Passed;
            self.world.emit(Event::Mark { mark });
        }
        let is_lesson_done = have_all_passed && matches!(source, SheetSource::Lesson(_));
        Ok(is_lesson_done.then(|| course::model_answers(&sheet)).flatten())
    }
}

impl Marker {
    fn lesson(&self, name: &str) -> Result<Sheet> {
        givens::settled(self, course::lesson(self, name)?, Layout::Readable)
    }

    fn mark(&self, marking: &Marking, exercise: &Exercise) -> Result<Mark> {
        let host = || {
            // An exercise that fails may be run again, and prints afresh.
            self.world.forget_kept_output();
            self.world.host()
        };
        let shares = partial::shares(marking.sheet, exercise);
        let mut verdicts = Vec::new();
        let mut problems = Vec::new();
        let mut output = Vec::new();
        for share in 0..shares {
            // A limit that the last share met must not stop the reading of this one.
            self.budget.restart();
            let (assessment, shown) =
                self.world.keeping_output(|| marking.mark_share(exercise, share, &host));
            // What the first share that fails has printed says the most.
            if problems.is_empty() {
                output = shown;
            }
            verdicts.push(Verdict::of(&assessment.result));
            match assessment.result {
                Err(error) if is_interruption(&error) => return Err(error),
                Err(error) if error.cause != Cause::Hole => {
                    let mut found = problem::all_of(&error);
                    found.retain(|problem| !problems.contains(problem));
                    problems.extend(found);
                }
                _ => {}
            }
        }
        let verdict = match Verdict::of_checks(&verdicts) {
            Verdict::Passed if marking.sheet.is_unchecked(exercise) => Verdict::Unchecked,
            verdict => verdict,
        };
        let shares_passed = verdicts.iter().filter(|&&it| it == Verdict::Passed).count();
        let title = exercise.written.title.to_string();
        Ok(Mark { title, verdict, shares, shares_passed, problems, output })
    }
}
