//! Values as `print` shows them.

use super::{grid, repr};
use crate::value::{Path, Value, guard};

/// A string is its characters, a board has one row a line, and a path looks like its puzzle.
pub fn text(value: &Value) -> String {
    match value {
        Value::Str(text) => {
            guard::reserve(text.len());
            text.to_string()
        }
        Value::Board(board) if grid::has_literal(board) => grid::board_text(board),
        Value::Path(path) => path_text(path),
        _ => repr(value),
    }
}

/// Adds to a text, within the memory limit.
pub fn append(text: &mut String, more: &str) {
    if text.len() + more.len() > text.capacity() {
        // Growing copies what is there.
        guard::reserve(text.len() + more.len());
    }
    text.push_str(more);
}

pub fn append_text(out: &mut String, value: &Value) {
    match value.as_str() {
        Some(plain) => append(out, plain),
        None => append(out, &text(value)),
    }
}

pub(super) fn path_text(path: &Path) -> String {
    path.story().text().unwrap_or_else(|| steps(path))
}

/// One state a line, after the move that led to it unless that is the state itself.
fn steps(path: &Path) -> String {
    let moves = [None].into_iter().chain(path.story().moves().map(Some));
    let row = |(number, (state, step)): (usize, (Value, Option<Value>))| {
        let name = step.filter(|step| *step != state).map(|step| text(&step));
        vec![number.to_string(), repr(&state), name.unwrap_or_default()]
    };
    grid::table(&path.story().states().zip(moves).enumerate().map(row).collect::<Vec<_>>())
}

pub fn indented(text: &str, margin: &str) -> String {
    let line = |line: &str| if line.is_empty() { String::new() } else { format!("{margin}{line}") };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
