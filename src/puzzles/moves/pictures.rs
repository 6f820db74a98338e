//! Boards within the text of a path or a proof.

use crate::render::grid::{padded_cells, rows_text, table};
use crate::report::{Result, counted};
use crate::value::Board;

const LINE_WIDTH: usize = 80;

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

/// The first board and the last, and below them the moves in a paragraph.
pub fn ends_and_moves(ends: &[Board; 2], words: Vec<String>, separator: &str) -> Result<String> {
    let count = words.len();
    let colon = if words.is_empty() { "" } else { ":" };
    let mut lines = vec![counted(count, "move") + colon];
    for (number, mut word) in (1..).zip(words) {
        word += if number < count { separator } else { "" };
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_WIDTH => line.extend([" ", &word]),
            _ => lines.push(word),
        }
    }
    Ok(format!("{}\n{}", side_by_side(ends, "->")?, lines.join("\n")))
}
