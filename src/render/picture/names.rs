//! Values as the short names of vertices.

use unicode_width::UnicodeWidthStr;

use crate::limits::Stoppable;
use crate::render::grid::{padded_cells, rows_text};
use crate::render::pieces::clipped;
use crate::value::{Value, shortened};

const LONGEST: usize = 24;
const MOST_LINES: usize = 7;

/// Without quotes, and with no space after a comma.
pub fn short_name(value: &Value) -> String {
    match value.as_str() {
        Some(text) => clipped(text, LONGEST),
        None => {
            clipped(&shortened(value, 4 * LONGEST).replace(", ", ",").replace('"', ""), LONGEST)
        }
    }
}

/// A state of a crossing, or any such record, in a line for each field.
fn field_line((name, value): (&Value, &Value)) -> String {
    let text = match value.as_list() {
        Some(items) => items.iter().take(LONGEST).map(short_name).collect::<Vec<_>>().join(" "),
        None => short_name(value),
    };
    format!("{}: {}", short_name(name), clipped(&text, LONGEST))
}

/// A small board in its rows, a small map in its fields, and anything else on one line. The lines
/// have one width.
pub fn name_lines(value: &Value) -> Stoppable<Vec<String>> {
    let mut lines = match value {
        Value::Board(board) if board.height().max(board.width()) <= MOST_LINES => {
            rows_text(board.shape(), &padded_cells(board)?)?
        }
        Value::Map(map) if map.len() <= MOST_LINES => map.iter().map(field_line).collect(),
        _ => Vec::new(),
    };
    let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
    if lines.is_empty() || width > 2 * LONGEST {
        return Ok(vec![short_name(value)]);
    }
    for line in &mut lines {
        // SVG drops plain spaces at the ends of a text.
        *line = (line.clone() + &" ".repeat(width - line.width())).replace(' ', "\u{a0}");
    }
    Ok(lines)
}
