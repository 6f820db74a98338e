//! What helps a person who types code, on any host: the commands, completion, and when an entry
//! is whole.

pub mod commands;
mod names;

pub use names::{Highlight, Names};

use crate::report::{Cause, Origin, Sources};
use crate::syntax::parse;

/// The variable that holds the last value shown.
pub const ANSWER: &str = "ans";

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

pub fn is_unfinished(entry: &str) -> bool {
    let source = Sources::default().add(Origin::Typed, &entry[code_start(entry)..]);
    parse(&source).is_err_and(|error| error.cause == Cause::Unfinished)
}
