//! Boards and tables as aligned text.

use unicode_width::UnicodeWidthStr;

use crate::limits::{self, Stoppable};
use crate::value::Board;
use crate::value::source::cell_text;

/// The text of every cell, padded on the left to one width.
pub fn padded_cells(board: &Board) -> Stoppable<Vec<String>> {
    let text = |cell| limits::spend(1).and_then(|()| cell_text(board.get(cell)));
    let cells = (0..board.contents().len()).map(text).collect::<Stoppable<Vec<_>>>()?;
    let widest = cells.iter().map(|text| text.width()).max().unwrap_or(0);
    limits::reserve(widest.saturating_mul(cells.len()))?;
    Ok(cells.into_iter().map(|text| " ".repeat(widest - text.width()) + &text).collect())
}

/// The board's literal, one row a line.
pub fn board_text(board: &Board) -> Stoppable<String> {
    if board.contents().is_empty() {
        return Ok("board {}".to_owned());
    }
    let cells = padded_cells(board)?;
    let rows = cells.chunks(board.width()).map(|row| format!("  {}\n", row.join(" ")));
    Ok(format!("board {{\n{}}}", rows.collect::<String>()))
}

/// Rows of text in columns, each flush left, two spaces apart.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for row in rows {
        for (widest, text) in widths.iter_mut().zip(row) {
            *widest = text.width().max(*widest);
        }
    }
    let line = |row: &Vec<String>| {
        let mut line = String::new();
        for (text, width) in row.iter().zip(&widths) {
            // `{:width$}` would count characters, and some take two columns.
            line += text;
            line += &" ".repeat(width + 2 - text.width());
        }
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
