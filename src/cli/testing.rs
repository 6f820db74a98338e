//! `recre test`.

use std::path::{Path, PathBuf};

use super::console::say;
use super::files;
use super::runner::{Runner, Status};
use crate::interp::Mode;
use crate::limits::{self, Stop};
use crate::marking::{Document, Exercise, Marking, Runtime, Sheet, Verdict, givens, partial};
use crate::report::{Cause, Error, Look, Result, Sources, draw, visible};

struct Tester<'a> {
    runner: &'a Runner,
    passed: usize,
    failed: usize,
    to_do: usize,
    unchecked: usize,
    /// One mistake can fail a file and several of its exercises, but is shown once.
    shown: Vec<String>,
}

pub fn test(runner: &Runner, paths: &[PathBuf]) -> Status {
    runner.catch_interrupts();
    let mut tester =
        Tester { runner, passed: 0, failed: 0, to_do: 0, unchecked: 0, shown: Vec::new() };
    let run = files::scripts(paths).and_then(|scripts| {
        for script in &scripts {
            tester.file(script)?;
        }
        say(&tester.summary())
    });
    match runner.conclude(run) {
        Status::Success if tester.failed + tester.to_do + tester.unchecked > 0 => Status::Failure,
        status => status,
    }
}

fn ends_the_run(error: &Error) -> bool {
    matches!(error.cause, Cause::Stopped(Stop::Interrupted) | Cause::OutputClosed)
}

impl Tester<'_> {
    fn summary(&self) -> String {
        let mut summary = format!("{} passed, {} failed", self.passed, self.failed);
        if self.to_do > 0 {
            summary += &format!(", {} to do", self.to_do);
        }
        if self.unchecked > 0 {
            summary += &format!(", {} hidden", self.unchecked);
        }
        summary
    }

    /// Gives back only an error that ends the whole run.
    fn note(&mut self, result: Result<()>) -> Result<Verdict> {
        let verdict = Verdict::of(&result);
        match result {
            Ok(()) => self.passed += 1,
            Err(error) if ends_the_run(&error) => return Err(error),
            Err(_) if verdict == Verdict::ToDo => self.to_do += 1,
            Err(error) => {
                self.failed += 1;
                self.report_once(&error);
            }
        }
        Ok(verdict)
    }

    fn report_once(&mut self, error: &Error) {
        let drawn = draw(error, Look::Plain);
        if !self.shown.iter().any(|earlier| earlier.contains(&drawn)) {
            self.runner.report_error(error);
            self.shown.push(drawn);
        }
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        let failed_before = self.failed;
        let unfinished_before = self.to_do + self.unchecked;
        self.shown.clear();
        self.runner.budget.restart();
        let document = limits::with_budget(&self.runner.budget, || Document::read(path));
        let sheet = document.and_then(|it| Sheet::beside(self.runner, it, Sources::default()));
        let mut lines = Vec::new();
        match sheet.and_then(|sheet| givens::settled(self.runner, sheet, givens::Layout::SameLines))
        {
            Ok(sheet) => lines = self.sheet(&sheet)?,
            Err(error) => _ = self.note(Err(error))?,
        }
        let word = if self.failed > failed_before {
            "FAILED"
        } else if self.to_do + self.unchecked > unfinished_before {
            "to do"
        } else {
            "ok"
        };
        say(&visible(&format!("{}: {word}", path.display())))?;
        for line in lines {
            say(&format!("  {line}"))?;
        }
        Ok(())
    }

    /// Runs the checks and the exercises, and gives a line for each verdict that is shown.
    fn sheet(&mut self, sheet: &Sheet) -> Result<Vec<String>> {
        let look = self.runner.look(&std::io::stdout());
        let mut lines = Vec::new();
        for failure in self.checks(&sheet.document) {
            if self.note(Err(failure))? == Verdict::ToDo {
                lines.push(Verdict::ToDo.line("(outside any exercise)", look));
            }
        }
        for exercise in sheet.exercises() {
            lines.push(self.exercise(sheet, &exercise, look)?);
        }
        Ok(lines)
    }

    fn exercise(&mut self, sheet: &Sheet, exercise: &Exercise, look: Look) -> Result<String> {
        let runner = self.runner;
        let marking = Marking::of_itself(runner, sheet);
        let title = &exercise.written.title;
        let mut results = Vec::new();
        // A check that is run alone leaves out what is only printed, so that has its own run.
        match marking.mark(exercise, &|| runner.host(Vec::new())).result {
            Err(error) if ends_the_run(&error) => return Err(error),
            whole if partial::shares(sheet, exercise) == 1 => results.push(whole),
            _ => results = marking.mark_shares(exercise, &|| runner.quiet_host())?,
        }
        let verdicts: Vec<_> = results.iter().map(Verdict::of).collect();
        if results.iter().all(Result::is_ok) && sheet.is_unchecked(exercise) {
            self.unchecked += 1;
            return Ok(Verdict::Unchecked.line(title, look));
        }
        for error in results.iter().filter_map(|result| result.as_ref().err()) {
            if error.cause != Cause::Hole {
                self.report_once(error);
            }
        }
        let verdict = Verdict::of_checks(&verdicts);
        match verdict {
            Verdict::Passed => self.passed += 1,
            _ if verdicts.contains(&Verdict::Failed) => self.failed += 1,
            _ => self.to_do += 1,
        }
        let mut line = verdict.line(title, look);
        if verdict == Verdict::Partial {
            let passed = results.iter().filter(|result| result.is_ok()).count();
            line += &format!(" ({passed} of {} checks)", results.len());
        }
        Ok(line)
    }

    /// Runs all but the exercises, and gives what failed.
    fn checks(&mut self, script: &Document) -> Vec<Error> {
        let mut session = self.runner.session(Vec::new());
        // With a list to go into, a failed check at the top level does not stop the script.
        session.check_results().failures = Some(Vec::new());
        let result = session.run(script.origin(), &script.text, Mode::Script);
        self.passed += session.check_results().passed;
        let mut failures = session.check_results().failures.take().unwrap_or_default();
        if let Err(error) = result {
            failures.push(error);
        }
        failures.into_iter().map(|error| error.with_sources(session.sources())).collect()
    }
}
