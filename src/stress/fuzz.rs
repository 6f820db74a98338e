//! What the fuzz targets in `tests/fuzz` do with one input. A report is a proper answer to any
//! input, so only a panic or a hang is a fault.

use std::rc::Rc;
use std::time::Duration;

use super::SilentHost;
use crate::builtins;
use crate::interp::{Mode, Session};
use crate::limits::{self, Budget, Limits};
use crate::render::terminal::show;
use crate::report::{Look, Origin, Result, draw};
use crate::resolve::Library;
use crate::value::repr;

/// Far below libFuzzer's own limits, so that only code that never polls the budget meets those.
const LIMITS: Limits = Limits { time: Some(Duration::from_millis(100)), memory: Some(1 << 30) };

thread_local! {
    // Shared by all inputs, since each budget starts a thread.
    static BUDGET: Budget = Budget::new(LIMITS);
    static LIBRARY: Rc<Library> = builtins::library();
}

/// Parses, resolves and compiles a script, without running it.
pub fn parser(text: &str) {
    in_new_session(|session| {
        session.run(Origin::Typed, text, Mode::CompileOnly)?;
        Ok(())
    });
}

/// Runs a script and shows its value, as the REPL does.
pub fn interpreter(text: &str) {
    in_new_session(|session| run_and_show(session, text));
}

pub fn board_text(text: &str) {
    round_trip("board(text, wall: \"#\")", text);
}

pub fn permutation_text(text: &str) {
    round_trip("perm(text)", text);
}

pub fn graph6(text: &str) {
    round_trip("from_graph6(text)", text);
}

pub fn dot(text: &str) {
    round_trip("from_dot(text)", text);
}

pub fn csv(text: &str) {
    round_trip("from_csv(text)", text);
}

/// A puzzle has no source text to read back, so it is only shown.
pub fn sudoku_text(text: &str) {
    in_new_session(|session| {
        session.define("text", text.into());
        run_and_show(session, "sudoku(text)")
    });
}

fn run_and_show(session: &mut Session, script: &str) -> Result<()> {
    if let Some(value) = session.run(Origin::Typed, script, Mode::Entry)? {
        session.with_context(|cx| show(cx, &value, Look::Colored))?;
    }
    Ok(())
}

/// If `call` reads a value from `text`, the source text of that value must give an equal one.
fn round_trip(call: &str, text: &str) {
    in_new_session(|session| {
        session.define("text", text.into());
        let value = session.run(Origin::Typed, call, Mode::Entry)?;
        let value = value.expect("a reader never gives `none`");
        let source = session.with_context(|_| Ok(repr(&value)?))?;
        match session.run(Origin::Typed, &source, Mode::Entry) {
            Ok(again) => assert!(again == Some(value), "{source} reads back as another value"),
            // A limit was met, which says nothing about the source text.
            Err(error) if !error.is_catchable() => return Err(error),
            Err(error) => panic!("{source} does not read back: {}", error.message),
        }
        Ok(())
    });
}

fn in_new_session(work: impl FnOnce(&mut Session) -> Result<()>) {
    // One large stack for the whole input, or each run would map its own.
    limits::ensure_stack(|| {
        let library = LIBRARY.with(Rc::clone);
        let budget = BUDGET.with(Budget::clone);
        let mut session = Session::new(library, Box::new(SilentHost), budget);
        if let Err(error) = work(&mut session) {
            // Drawing slices the source by the error's spans, so it can panic too.
            draw(&error, Look::Plain);
        }
    });
}
