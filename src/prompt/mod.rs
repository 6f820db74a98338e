//! What helps a person who types code, on any host: the commands, completion, and when an entry
//! is whole.

pub mod calls;
pub mod commands;
mod names;

pub use names::{Breadth, Highlight, Names, Symbol};

use crate::interp::{Mode, Session};
use crate::report::{Cause, Origin, Result, Sources};
use crate::syntax::parse;
use crate::value::Value;

/// The variable that holds the last value shown.
pub const ANSWER: &str = "ans";

/// Runs code, and keeps the value that it shows as `ans`.
pub fn evaluate(
    session: &mut Session,
    origin: Origin,
    text: &str,
    mode: Mode,
) -> Result<Option<Value>> {
    let value = session.run(origin, text, mode)?;
    if let Some(value) = &value {
        session.define(ANSWER, value.clone());
    }
    Ok(value)
}

/// Where the code of an entry starts: after `:time` or `:play`, and for the other commands nowhere.
pub fn code_start(entry: &str) -> usize {
    match entry.trim_start().strip_prefix(':') {
        None => 0,
        // The first letter is enough, since a command may be shortened.
        Some(command) if command.starts_with(['t', 'p']) => {
            entry.len() - command.trim_start_matches(char::is_alphabetic).len()
        }
        Some(_) => entry.len(),
    }
}

/// Why an entry does not parse, if it does not.
pub fn syntax_fault(entry: &str) -> Option<Cause> {
    let source = Sources::default().add(Origin::Typed, &entry[code_start(entry)..]);
    parse(&source).err().map(|error| error.cause)
}

pub fn is_unfinished(entry: &str) -> bool {
    syntax_fault(entry) == Some(Cause::Unfinished)
}
