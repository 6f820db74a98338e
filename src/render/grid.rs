//! Boards and tables as aligned text.

use unicode_width::UnicodeWidthStr;

use crate::limits::{self, Stoppable};
use crate::math::grid::Shape;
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

/// The rows of a board, from the text of its cells, which all have one width. Each row of a
/// hexagonal board lies half a cell to the left of the one above.
pub fn rows_text(shape: &Shape, cells: &[String]) -> Stoppable<Vec<String>> {
    let rows = cells.chunks(shape.width.max(1));
    if !shape.is_hexagonal() {
        return Ok(rows.map(|row| row.join(" ")).collect());
    }
    let width = cells.first().map_or(0, |text| text.width());
    // Half of a cell and its gap must be a whole number of characters.
    let gap = if width % 2 == 1 { " " } else { "  " };
    let half = (width + gap.len()) / 2;
    limits::reserve(shape.height.saturating_mul(shape.height).saturating_mul(half))?;
    let indented = |(row, below): (&[String], usize)| " ".repeat(half * below) + &row.join(gap);
    Ok(rows.zip((0..shape.height).rev()).map(indented).collect())
}

/// The board's literal, one row a line.
pub fn board_text(board: &Board) -> Stoppable<String> {
    let literal = if board.contents().is_empty() {
        "board {}".to_owned()
    } else {
        let rows = rows_text(board.shape(), &padded_cells(board)?)?;
        format!("board {{\n  {}\n}}", rows.join("\n  "))
    };
    Ok(if board.shape().is_hexagonal() { format!("hexagonal({literal})") } else { literal })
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
