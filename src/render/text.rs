//! Values as `print` shows them.

use super::grid;
use super::picture::Picture;
use super::solid::Solid;
use crate::limits;
use crate::report::Result;
use crate::value::source::has_literal;
use crate::value::{Cx, Path, TextBuilder, Value, data, repr};

/// A string is its characters, a board has one row a line, and a solution looks like its puzzle.
pub fn text(value: &Value) -> Result<String> {
    Ok(match value {
        Value::Str(text) => {
            limits::reserve(text.len())?;
            text.to_string()
        }
        Value::Board(board) if has_literal(board) => grid::board_text(board)?,
        Value::Map(map) if let Some(solid) = Solid::shown_for(map) => solid.text(|_, text| text)?,
        Value::Path(path) => path_text(path)?,
        _ if let Some(plot) = value.as_object().and_then(Picture::characters) => plot.to_owned(),
        _ => repr(value)?,
    })
}

/// Adds the text of any value, whose sequences are first listed.
#[inline]
pub fn append_text(cx: Cx, out: &mut TextBuilder, value: &Value) -> Result<()> {
    Ok(match value {
        Value::Str(plain) => out.push(plain),
        Value::Int(n) => out.push_integer(*n),
        _ => out.push(&text(&data::to_shown(cx, value)?)?),
    }?)
}

pub(super) fn path_text(path: &Path) -> Result<String> {
    match path.steps().text()? {
        Some(text) => Ok(text),
        None => steps(path),
    }
}

/// One state a line, after the move that led to it unless that is the state itself.
fn steps(path: &Path) -> Result<String> {
    // No move leads to the first state.
    let moves = [None].into_iter().chain(path.steps().moves().map(Some));
    let mut rows = Vec::new();
    for (number, (state, step)) in path.steps().states().zip(moves).enumerate() {
        limits::spend(state.size())?;
        let name = match step {
            Some(step) if step != state => text(&step)?,
            _ => String::new(),
        };
        rows.push(vec![number.to_string(), repr(&state)?, name]);
    }
    Ok(grid::table(&rows))
}

pub fn indented(text: &str, margin: &str) -> String {
    let line = |line: &str| if line.is_empty() { String::new() } else { format!("{margin}{line}") };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}
