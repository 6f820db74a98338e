//! The built-ins that place things on boards.

mod covers;
mod pieces;
mod squares;

use std::rc::Rc;

use crate::report::Result;
use crate::value::{Board, Builtin, Cx, FromValue, Value, expected};

pub static GROUPS: &[&[Builtin]] = &[pieces::BUILTINS, squares::BUILTINS, covers::BUILTINS];

/// A board, or the side of an empty square one.
struct BoardOrSide(Rc<Board>);

impl FromValue for BoardOrSide {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        match value {
            Value::Board(board) => Ok(Self(board)),
            Value::Int(_) | Value::Big(_) => {
                let side = usize::from_value(cx, value)?;
                Ok(Self(Board::empty(side, side)?.into()))
            }
            Value::Str(_) | Value::List(_) => {
                Err(expected("a size or a board", &value).hint("`board(...)` makes a board from text or from rows"))
            }
            _ => Err(expected("a size or a board", &value)),
        }
    }
}
