//! Reads the pieces of a tiling, and refuses drawings whose shape is in doubt.

use std::rc::Rc;

use super::Numbers;
use crate::kernels::placing::tiles::Tile;
use crate::math::grid::{ORTHOGONAL, Shape};
use crate::puzzles::markings;
use crate::puzzles::placing::boards::filled_cells;
use crate::report::{Error, Result};
use crate::value::{Board, Cx};

/// Whether these places of a rectangle are joined by steps, and reach all four of its sides.
fn is_tight_piece(shape: &Shape) -> bool {
    let mut reached = vec![false; shape.present.len()];
    let mut pending: Vec<_> = shape.cells().take(1).collect();
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut reached[cell], true) {
            pending.extend(ORTHOGONAL.iter().filter_map(|&step| shape.step(cell, step)));
        }
    }
    reached == shape.present && shape.bounds() == (0, 0, shape.height, shape.width)
}

/// People draw a piece with `#` for its cells and `.` around them, which is just the other way
/// round. It shows in that the `#` make a proper piece, or that only they add up to the board.
fn refuse_pieces_drawn_in_hashes(board: &Board, pieces: &[Rc<Board>], reuses: bool) -> Result<()> {
    let hashes = |piece: &Board| Shape {
        present: piece.shape().present.iter().map(|present| !present).collect(),
        ..**piece.shape()
    };
    let is_bare =
        |piece: &Board| filled_cells(piece).next().is_none() && !piece.shape().is_rectangle();
    let cells: usize = pieces.iter().map(|piece| piece.shape().area()).sum();
    let others: usize = pieces.iter().map(|piece| piece.contents().len()).sum::<usize>() - cells;
    let only_hashes_fit = !reuses
        && others == board.shape().area()
        && cells != others
        && pieces.iter().all(|piece| is_bare(piece));
    let is_suspect =
        |piece: &Rc<Board>| is_bare(piece) && (only_hashes_fit || is_tight_piece(&hashes(piece)));
    let Some(place) = pieces.iter().position(is_suspect) else { return Ok(()) };
    let message = format!("the cells of piece {} could be its `.` or its `#`", place + 1);
    let hint = "if they are the `#`, write `board(text, wall: \". \")`; if they are the `.`, \
        write `o` for them, or `filled(piece, \"o\")`";
    Err(Error::new(message).hint(hint).in_argument("pieces"))
}

fn check_piece(piece: &Board, number: usize) -> Result<()> {
    let area = piece.shape().area();
    let filled = filled_cells(piece).count();
    if area == 0 {
        return Err(Error::new(format!("piece {number} has no cells")));
    }
    if filled != 0 && filled != area {
        let message =
            format!("piece {number} has both filled and empty cells, so its shape is unclear");
        let hint = "write # where the piece has no cell, as in `board { o o / o # }`";
        return Err(Error::new(message).hint(hint));
    }
    markings::check_piece(piece, number)
}

/// Checks the pieces, and sorts them into kinds of congruent ones.
pub(super) fn read(
    cx: Cx,
    board: &Board,
    pieces: &[Rc<Board>],
    reuses: bool,
    flips: bool,
) -> Result<Numbers> {
    refuse_pieces_drawn_in_hashes(board, pieces, reuses)?;
    let mut numbers = Numbers::default();
    for (number, piece) in (1..).zip(pieces) {
        cx.budget().check()?;
        check_piece(piece, number).map_err(|error| error.in_argument("pieces"))?;
        let tile = Tile::cut(piece.shape(), piece.shape().cells());
        numbers.entry(tile.canonical(flips)).or_default().push(number);
    }
    Ok(numbers)
}
