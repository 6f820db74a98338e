//! The REPL.

mod commands;
mod completion;
mod editor;
#[cfg(test)]
mod manual_tests;
mod play;
mod transcript;

use std::ops::ControlFlow;

use super::console::{remark, say};
use super::runner::{Runner, Status};
use crate::interp::{Mode, Session};
use crate::render::terminal::show;
use crate::report::{Origin, Result};
use crate::value::Value;
use editor::{Editor, Input};
use transcript::Transcript;

struct Repl<'a> {
    runner: &'a Runner,
    session: Session,
    editor: Editor,
    transcript: Transcript,
}

pub fn run(runner: &Runner) -> Status {
    runner.catch_interrupts();
    let editor = match Editor::new(runner.look(&std::io::stdout())) {
        Ok(editor) => editor,
        Err(error) => return runner.complain(&error),
    };
    let mut repl = Repl {
        runner,
        session: runner.session(Vec::new()),
        editor,
        transcript: Transcript::default(),
    };
    remark(&format!(
        "Rec {}. Try count(queens(8)). :help gives help, and :quit leaves.",
        env!("CARGO_PKG_VERSION")
    ));
    loop {
        let entry = match repl.editor.entry(&repl.session) {
            Input::Line(entry) => entry,
            Input::Cancelled => continue,
            Input::End => break,
        };
        let result = match entry.trim_start().strip_prefix(':') {
            Some(command) => repl.command(command),
            None => repl.evaluate_and_show(Origin::Typed, &entry).map(ControlFlow::Continue),
        };
        match result {
            Ok(ControlFlow::Break(())) => break,
            Ok(ControlFlow::Continue(())) => {}
            Err(error) => _ = runner.complain(&error),
        }
    }
    Status::Success
}

impl Repl<'_> {
    fn evaluate(&mut self, origin: Origin, text: &str) -> Result<Option<Value>> {
        let result = self.session.run(origin.clone(), text, Mode::Entry);
        if let Ok(Some(value)) = &result {
            self.session.define("ans", value.clone());
        }
        self.transcript.record(origin, text, &self.session, matches!(result, Ok(Some(_))));
        result
    }

    fn evaluate_and_show(&mut self, origin: Origin, text: &str) -> Result<()> {
        self.evaluate(origin, text)?.map_or(Ok(()), |value| self.show(&value))
    }

    fn show(&mut self, value: &Value) -> Result<()> {
        let look = self.runner.look(&std::io::stdout());
        say(&self.session.with_context(|cx| show(cx, value, look))?)
    }
}
