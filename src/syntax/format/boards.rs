//! Board literals: on one line with slashes, or a row to a line with the columns aligned.

use unicode_width::UnicodeWidthStr;

use super::piece::Piece;
use super::{Formatter, Pair, Rule, start};

fn rows(board: Pair) -> Vec<Vec<Pair>> {
    let parts: Vec<_> = board.into_inner().collect();
    let rows = parts.split(|part| part.as_rule() == Rule::row_end);
    rows.filter(|row| !row.is_empty()).map(<[Pair]>::to_vec).collect()
}

/// Row by row, as they are written.
pub fn cells(board: Pair<'_>) -> impl Iterator<Item = Vec<&str>> {
    rows(board).into_iter().map(|row| row.iter().map(Pair::as_str).collect())
}

/// The rows as lines, with each column's cells ending in one place, as numbers do.
fn aligned(rows: &[Vec<&str>]) -> Vec<String> {
    let mut widths = vec![0; rows[0].len()];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let padded = |(cell, width): (&&str, &usize)| " ".repeat(width - cell.width()) + cell;
    let line = |row: &Vec<&str>| row.iter().zip(&widths).map(padded).collect::<Vec<_>>().join(" ");
    rows.iter().map(line).collect()
}

impl<'a> Formatter<'a> {
    pub(super) fn board(&self, board: Pair<'a>) -> Piece<'a> {
        let written = board.as_str();
        let cells: Vec<_> = cells(board.clone()).collect();
        if cells.is_empty() {
            return self.text("board {}");
        }
        // With a space after it, this cell would end its row.
        if cells.iter().flatten().any(|&cell| cell == "/") {
            return Piece::verbatim(self.arena, written);
        }
        let mut lines = self.text("");
        for (place, (row, line)) in rows(board).iter().zip(aligned(&cells)).enumerate() {
            let before = match place {
                0 => Piece::newline(self.arena),
                _ => self.new_line(start(&row[0])),
            };
            lines += before + Piece::text(self.arena, line);
        }
        let opening = self.text("board {").as_head();
        let open = opening + lines.indented() + Piece::newline(self.arena) + "}";
        if written.contains('\n') {
            return open;
        }
        let rows: Vec<_> = cells.iter().map(|row| row.join(" ")).collect();
        let flat = Piece::text(self.arena, format!("board {{ {} }}", rows.join(" / ")));
        let mut either = open.if_broken_else(flat).group();
        either.head = opening.head;
        either
    }
}
