//! Boards and tables as aligned text.

use unicode_width::UnicodeWidthStr;

use super::repr;
use crate::value::{Board, Value, guard};

/// Whether a board literal can hold all that is on this board.
pub fn has_literal(board: &Board) -> bool {
    board.contents().iter().all(|content| {
        matches!(content, Value::None | Value::Int(_) | Value::Big(_) | Value::Str(_))
    })
}

/// A cell as it stands in a literal; `None` is a missing cell.
pub fn cell_text(content: Option<&Value>) -> String {
    let stands_alone = |character: char| {
        !character.is_whitespace()
            && !character.is_control()
            && !character.is_ascii_digit()
            && !".#/{}\"".contains(character)
    };
    match content {
        None => "#".to_owned(),
        Some(Value::None) => ".".to_owned(),
        Some(Value::Str(text)) if text.characters() == 1 && text.chars().all(stands_alone) => {
            text.to_string()
        }
        Some(other) => repr(other),
    }
}

/// The text of every cell, padded on the left to one width.
pub fn padded_cells(board: &Board) -> Vec<String> {
    let cells: Vec<_> = (0..board.contents().len())
        .inspect(|_| guard::spend(1))
        .map(|cell| cell_text(board.get(cell)))
        .collect();
    let widest = cells.iter().map(|text| text.width()).max().unwrap_or(0);
    guard::reserve(widest.saturating_mul(cells.len()));
    cells.into_iter().map(|text| " ".repeat(widest - text.width()) + &text).collect()
}

/// The board's literal, one row a line.
pub fn board_text(board: &Board) -> String {
    if board.contents().is_empty() {
        return "board {}".to_owned();
    }
    let rows: Vec<_> = padded_cells(board)
        .chunks(board.width())
        .map(|row| format!("  {}\n", row.join(" ")))
        .collect();
    format!("board {{\n{}}}", rows.concat())
}

/// Rows of text in columns, each flush left, two spaces apart.
pub fn table(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|text| text.width()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns).map(widest).collect();
    let line = |row: &Vec<String>| {
        guard::spend(row.len());
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(text, width)| format!("{text}{}", " ".repeat(width + 2 - text.width())));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
