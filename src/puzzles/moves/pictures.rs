//! Boards within the text of a path or a proof.

use crate::render::grid::{padded_cells, rows_text, table};
use crate::report::Result;
use crate::value::Board;

/// Boards of one height side by side, with a sign between them on the middle row.
pub fn side_by_side(boards: &[Board], sign: &str) -> Result<String> {
    let mut rows = vec![Vec::new(); boards.first().map_or(0, Board::height)];
    let middle = rows.len().saturating_sub(1) / 2;
    for board in boards {
        let mut cells = padded_cells(board)?;
        for (place, cell) in cells.iter_mut().enumerate() {
            if board.get(place).is_none() {
                *cell = " ".repeat(cell.len());
            }
        }
        let lines = rows_text(board.shape(), &cells)?;
        for (number, (row, line)) in rows.iter_mut().zip(lines).enumerate() {
            let between = if number == middle && !row.is_empty() { sign } else { "" };
            row.extend([between.to_owned(), line]);
        }
    }
    Ok(table(&rows))
}
