//! Running a script, and entries at the prompt below it.

use std::time::Duration;

use serde::Serialize;

use super::Worker;
use super::exercises::SheetSource;
use super::problem::{self, is_interruption};
use super::world::{Event, PuzzleId};
use crate::interp::{Mode, Session};
use crate::limits::seconds_since_start;
use crate::marking::Document;
use crate::prompt::commands::{self, Command};
use crate::prompt::{ANSWER, evaluate};
use crate::puzzles::AnyPuzzle;
use crate::render::inline;
use crate::report::{Cause, Error, Origin, Result, fail};
use crate::value::FromValue;

const TIPS: &str = "\
`ans` is the last value. The prompt knows the script's variables, until Run starts afresh.
An unfinished entry goes on over the next line, and Shift-Enter adds a line to any entry.
`help()` lists every built-in. Some things to try:

  count(queens(8))
  solve(tour(board(6), closed: true))
  :play jealous_couples(3)";

#[derive(Default, Serialize)]
pub struct Outcome {
    /// The variables that hold puzzles.
    puzzles: Vec<String>,
    /// The number of the puzzle that `:play` asks for.
    to_play: Option<PuzzleId>,
    /// Once a lesson has passed.
    model_answers: Option<String>,
}

impl Worker {
    fn start_afresh(&mut self) {
        self.game = None;
        self.world.puzzles.take();
        self.session = Session::new(self.library.clone(), self.world.host(), self.budget.clone());
    }

    pub(super) fn run(&mut self, script: &Document, sheet: Option<SheetSource>) -> Outcome {
        self.start_afresh();
        let result = self.evaluate_and_show(script.origin(), &script.text, Mode::Opening);
        let has_exercises = self.session.skipped_exercises() > 0;
        if self.session.progress().is_none() {
            // What was compiled of a script that is refused must not reach the prompt.
            self.start_afresh();
        }
        let sheet = sheet.or(has_exercises.then_some(SheetSource::Own));
        let Some(sheet) = sheet.filter(|_| !result.as_ref().is_err_and(is_interruption)) else {
            return self.conclude(result);
        };
        // A hole is no mistake: its exercise shows as still to do.
        let result =
            result.or_else(|error| if error.cause == Cause::Hole { Ok(()) } else { Err(error) });
        let outcome = self.conclude(result);
        match self.mark(script, sheet) {
            Ok(model_answers) => Outcome { model_answers, ..outcome },
            Err(error) => self.conclude(Err(error)),
        }
    }

    pub(super) fn enter(&mut self, entry: &str) -> Outcome {
        let result = match commands::command_in(&self.session, entry) {
            Some(line) => self.command(line),
            None => self.evaluate_and_show(Origin::Typed, entry, Mode::Entry).map(|()| None),
        };
        let to_play = result.as_ref().ok().copied().flatten();
        Outcome { to_play, ..self.conclude(result.map(drop)) }
    }

    fn conclude(&self, result: Result<()>) -> Outcome {
        for problem in result.as_ref().err().map_or(Vec::new(), problem::all_of) {
            self.world.emit(Event::Problem { problem });
        }
        let mut variables = self.session.variables();
        variables
            .retain(|(name, value)| **name != *ANSWER && value.as_object::<AnyPuzzle>().is_some());
        let puzzles = variables.iter().map(|(name, _)| name.to_string()).collect();
        Outcome { puzzles, ..Outcome::default() }
    }

    fn evaluate_and_show(&mut self, origin: Origin, text: &str, mode: Mode) -> Result<()> {
        if let Some(value) = evaluate(&mut self.session, origin, text, mode)? {
            self.world.show(self.session.with_context(|cx| inline::result(cx, &value))?);
        }
        Ok(())
    }

    /// Gives the number of a puzzle that is to be played.
    fn command(&mut self, line: &str) -> Result<Option<PuzzleId>> {
        let (command, rest) = commands::parse(line)?;
        let is_offered = |command| !matches!(command, Command::Save | Command::Quit);
        let text = match command {
            Command::Help if rest.is_empty() => {
                format!("{}\n\n{TIPS}", commands::listing(is_offered))
            }
            Command::Help => commands::help(&mut self.session, rest)?,
            Command::Vars => commands::variables(&self.session),
            Command::Load => return commands::load(&mut self.session, rest).map(|()| None),
            Command::Time => {
                let start = seconds_since_start();
                self.evaluate_and_show(Origin::Typed, rest, Mode::Entry)?;
                format!("took {:.2?}", Duration::from_secs_f64(seconds_since_start() - start))
            }
            Command::Play => return self.puzzle_to_play(rest).map(Some),
            Command::Reset => {
                self.start_afresh();
                "Every variable is forgotten.".to_owned()
            }
            Command::Save => {
                fail!("the page has no `:save`"; "put the code into the script, which Save downloads")
            }
            Command::Quit => {
                return Err(Error::new("there is nothing to quit; just close the tab"));
            }
        };
        self.world.print(&(text + "\n"));
        Ok(None)
    }

    fn puzzle_to_play(&mut self, code: &str) -> Result<PuzzleId> {
        let value =
            evaluate(&mut self.session, Origin::Typed, code, Mode::Entry)?.unwrap_or_default();
        let puzzle = self.session.with_context(|cx| AnyPuzzle::from_value(cx, value))?;
        Ok(self.world.remember(puzzle))
    }
}
