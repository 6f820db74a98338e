//! `recre test`.

use std::path::{Path, PathBuf};

use super::files;
use super::host::say;
use super::runner::{Runner, Status};
use crate::interp::Mode;
use crate::report::{Origin, Result};

#[derive(Default)]
struct Totals {
    passed: usize,
    failed: usize,
    is_interrupted: bool,
}

pub fn test(runner: &Runner, paths: &[PathBuf]) -> Status {
    runner.catch_interrupts();
    let mut totals = Totals::default();
    let run = files::scripts(paths).and_then(|scripts| {
        for script in &scripts {
            test_file(runner, script, &mut totals)?;
            if totals.is_interrupted {
                break;
            }
        }
        say(&format!("{} passed, {} failed", totals.passed, totals.failed))
    });
    match runner.conclude(run) {
        _ if totals.is_interrupted => Status::Interrupted,
        Status::Success if totals.failed == 0 => Status::Success,
        _ => Status::Failure,
    }
}

fn test_file(runner: &Runner, path: &Path, totals: &mut Totals) -> Result<()> {
    let mut session = runner.session(Vec::new());
    session.tally().failures = Some(Vec::new());
    let result = files::read(path).and_then(|text| session.run(Origin::File(path.to_owned()), &text, Mode::Script));
    let mut failures = session.tally().failures.take().unwrap_or_default();
    failures.extend(result.err());
    for failure in &failures {
        totals.is_interrupted |= runner.complain(failure, Some(&session)) == Status::Interrupted;
    }
    totals.passed += session.tally().passed;
    totals.failed += failures.len();
    say(&format!("{}: {}", path.display(), if failures.is_empty() { "ok" } else { "FAILED" }))
}
