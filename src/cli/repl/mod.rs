//! The REPL.

use super::host::say;
use super::runner::{Runner, Status};
use crate::interp::Mode;
use crate::render;
use crate::report::Origin;

pub fn run(runner: &Runner) -> Status {
    runner.catch_interrupts();
    let (mut session, Ok(mut editor)) = (runner.session(Vec::new()), rustyline::DefaultEditor::new()) else {
        return Status::Failure;
    };
    while let Ok(entry) = editor.readline("> ") {
        let shown = session
            .run(Origin::Typed, &entry, Mode::Entry)
            .and_then(|value| value.map_or(Ok(()), |value| say(&render::repr(&value))));
        if let Err(error) = shown {
            runner.complain(&error, Some(&session));
        }
    }
    Status::Success
}
