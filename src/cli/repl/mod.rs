//! The REPL.

mod commands;
mod completion;
mod continuation;
mod editor;
#[cfg(test)]
mod manual_tests;
mod playing;
mod saving;
mod transcript;

use std::ops::ControlFlow;

use super::console::{remark, say};
use super::runner::{Runner, Status};
use crate::interp::{Mode, Session};
use crate::limits::fresh_seed;
use crate::prompt::commands::command_in;
use crate::prompt::evaluate;
use crate::render::terminal::show;
use crate::report::{Origin, Result, Sources};
use crate::value::Value;
use editor::{Editor, Input};
use transcript::Transcript;

struct Repl<'a> {
    runner: &'a Runner,
    session: Session,
    editor: Editor,
    transcript: Transcript,
}

/// The seed is kept, so that a saved script draws what the session drew.
fn fresh_session(runner: &Runner) -> (Session, Transcript) {
    let seed = fresh_seed() as u32;
    let mut session = runner.session(Vec::new());
    session.adopt(Sources::default(), seed.into());
    (session, Transcript { steps: Vec::new(), seed })
}

pub fn run(runner: &Runner) -> Status {
    let budget = runner.budget.clone();
    // At the prompt Ctrl-C stops the computation, and never the process.
    let _ = ctrlc::set_handler(move || budget.interrupt());
    let editor = match Editor::new(runner.look(&std::io::stdout())) {
        Ok(editor) => editor,
        Err(error) => return runner.report_error(&error),
    };
    let (session, transcript) = fresh_session(runner);
    let mut repl = Repl { runner, session, editor, transcript };
    let version = env!("CARGO_PKG_VERSION");
    remark(&format!("Rec {version}. Try count(queens(8)). :help gives help, and :quit leaves."));
    loop {
        let entry = match repl.editor.entry(&repl.session) {
            Input::Line(entry) => entry,
            Input::Canceled => continue,
            Input::End => break,
        };
        let result = match command_in(&repl.session, &entry) {
            Some(command) => repl.command(command),
            None => repl.evaluate_and_show(Origin::Typed, &entry).map(ControlFlow::Continue),
        };
        match result {
            Ok(ControlFlow::Break(())) => break,
            Ok(ControlFlow::Continue(())) => {}
            Err(error) => _ = runner.report_error(&error),
        }
    }
    Status::Success
}

impl Repl<'_> {
    fn evaluate(&mut self, origin: Origin, text: &str) -> Result<Option<Value>> {
        let result = evaluate(&mut self.session, origin.clone(), text, Mode::Entry);
        let shown = result.as_ref().ok().and_then(Option::as_ref);
        self.transcript.record(origin, text, &self.session, shown);
        result
    }

    fn evaluate_and_show(&mut self, origin: Origin, text: &str) -> Result<()> {
        match self.evaluate(origin, text)? {
            Some(value) => self.show(&value),
            None => Ok(()),
        }
    }

    fn show(&mut self, value: &Value) -> Result<()> {
        let look = self.runner.look(&std::io::stdout());
        say(&self.session.with_context(|cx| show(cx, value, look))?)
    }
}
