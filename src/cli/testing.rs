//! `recre test`.

use std::path::{Path, PathBuf};

use super::console::say;
use super::files;
use super::runner::{Runner, Status};
use super::teaching::marking::{Marking, Verdict};
use super::teaching::{Document, Sheet};
use crate::interp::Mode;
use crate::limits::{self, Stop};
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
        scripts.iter().try_for_each(|script| tester.file(script))?;
        let to_do =
            if tester.to_do > 0 { format!(", {} to do", tester.to_do) } else { String::new() };
        let unchecked = if tester.unchecked > 0 {
            format!(", {} hidden", tester.unchecked)
        } else {
            String::new()
        };
        say(&format!("{} passed, {} failed{to_do}{unchecked}", tester.passed, tester.failed))
    });
    match runner.conclude(run) {
        Status::Success if tester.failed + tester.to_do + tester.unchecked > 0 => Status::Failure,
        status => status,
    }
}

impl Tester<'_> {
    /// Gives back only an error that ends the whole run.
    fn note(&mut self, result: Result<()>) -> Result<Verdict> {
        let verdict = Verdict::of(&result);
        match result {
            Ok(()) => self.passed += 1,
            Err(error)
                if matches!(
                    error.cause,
                    Cause::Stopped(Stop::Interrupted) | Cause::OutputClosed
                ) =>
            {
                return Err(error);
            }
            Err(_) if verdict == Verdict::ToDo => self.to_do += 1,
            Err(error) => {
                self.failed += 1;
                let drawn = draw(&error, Look::Plain);
                if !self.shown.iter().any(|earlier| earlier.contains(&drawn)) {
                    self.runner.complain(&error);
                    self.shown.push(drawn);
                }
            }
        }
        Ok(verdict)
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        let (before, look) =
            ((self.failed, self.to_do + self.unchecked), self.runner.look(&std::io::stdout()));
        self.shown.clear();
        let mut lines = Vec::new();
        self.runner.budget.restart();
        let document = limits::under(&self.runner.budget, || Document::read(path));
        match document.and_then(|document| Sheet::beside(self.runner, document, Sources::default()))
        {
            Err(error) => _ = self.note(Err(error))?,
            Ok(sheet) => {
                for failure in self.checks(&sheet.document) {
                    if self.note(Err(failure))? == Verdict::ToDo {
                        lines.push(format!(
                            "  {}",
                            Verdict::ToDo.line("(outside any exercise)", look)
                        ));
                    }
                }
                for exercise in sheet.exercises() {
                    let marking = Marking::of_itself(self.runner, &sheet);
                    let verdict = match marking.mark(&exercise, &|| self.runner.host(Vec::new())) {
                        Ok(()) if sheet.is_unchecked(&exercise) => {
                            self.unchecked += 1;
                            Verdict::Unchecked
                        }
                        result => self.note(result)?,
                    };
                    lines.push(format!("  {}", verdict.line(&exercise.written.title, look)));
                }
            }
        }
        let word = match (self.failed > before.0, self.to_do + self.unchecked > before.1) {
            (true, _) => "FAILED",
            (false, true) => "to do",
            (false, false) => "ok",
        };
        say(&visible(&format!("{}: {word}", path.display())))?;
        lines.iter().try_for_each(|line| say(line))
    }

    /// Runs all but the exercises, and gives what failed.
    fn checks(&mut self, script: &Document) -> Vec<Error> {
        let mut session = self.runner.session(Vec::new());
        session.tally().failures = Some(Vec::new());
        let result = session.run(script.origin(), &script.text, Mode::Script);
        self.passed += session.tally().passed;
        let failures = session.tally().failures.take().unwrap_or_default();
        failures
            .into_iter()
            .chain(result.err())
            .map(|error| error.keeping(session.sources()))
            .collect()
    }
}
