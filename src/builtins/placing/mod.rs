//! The built-ins that place things on boards.

mod covers;
mod pieces;
mod squares;
mod sudoku_text;
mod tilings;

use std::rc::Rc;

use crate::report::{Result, fail};
use crate::value::{Board, Builtin, Cx, FromValue, Value, expected};

pub static GROUPS: &[&[Builtin]] =
    &[pieces::BUILTINS, squares::BUILTINS, covers::BUILTINS, tilings::BUILTINS];

/// A board, or the side of an empty square one.
struct BoardOrSide(Rc<Board>);

/// Boards are copied and scanned whole, which must not keep Ctrl-C waiting.
const MOST_CELLS: usize = 4_000_000;

fn make_room(cx: Cx, height: u64, width: u64) -> Result<()> {
    // The board, the puzzle's copy of it, and a solution.
    const COPIES: usize = 3;
    if height.saturating_mul(width) > MOST_CELLS as u64 {
        fail!(
            "the board of this puzzle has at most 4,000,000 cells, and this is {height} by {width}"
        );
    }
    Ok(cx.budget().reserve_items::<Value>(COPIES * (height * width) as usize)?)
}

impl FromValue for BoardOrSide {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        match value {
            Value::Board(board) => {
                make_room(cx, board.height() as u64, board.width() as u64)?;
                Ok(Self(board))
            }
            Value::Int(_) | Value::Big(_) => {
                let side = u64::from_value(cx, value)?;
                make_room(cx, side, side)?;
                Ok(Self(Board::empty(side, side)?.into()))
            }
            Value::Str(_) | Value::List(_) => Err(expected("a size or a board", &value)
                .hint("`board(...)` makes a board from text or from rows")),
            _ => Err(expected("a size or a board", &value)),
        }
    }
}
