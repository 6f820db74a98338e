//! Squares of numbers.

use std::rc::Rc;

use super::{BoardOrSide, sudoku_text};
use crate::builtins::declare::builtins;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::placing::{LatinSquare, MagicSquare};
use crate::value::{FromValue, Value};

builtins!(
    /// The puzzle of filling a square so that its rows, its columns and its two long diagonals have
    /// one sum.
    ///
    /// It takes the order n, or a board with some numbers given. The numbers are 1 to n^2, or the
    /// integers of `numbers:`, which may repeat. With `pandiagonal: true`, the broken diagonals
    /// have that sum too.
    ///
    /// > rows(solve(magic_square(board { . 1 . / . . . / 4 . . })))
    /// [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
    /// > count(magic_square(4), up_to: "symmetry")
    /// 880
    fn magic_square(
        _: Cx,
        board: BoardOrSide,
        #[named] numbers: Option<Vec<i64>>,
        #[named] pandiagonal: Option<bool>,
    ) -> Result<AnyPuzzle> {
        MagicSquare::new(board.0, numbers, pandiagonal.unwrap_or(false)).map(AnyPuzzle::new)
    }

    /// The puzzle of filling a square so that each row and each column has the numbers 1 to n.
    ///
    /// It takes the order n, or a board with some numbers given.
    ///
    /// > count(latin_square(6))
    /// 812851200
    fn latin_square(_: Cx, board: BoardOrSide) -> Result<AnyPuzzle> {
        LatinSquare::new(&board.0).map(AnyPuzzle::new)
    }

    /// The puzzle of completing a Latin square so that each box, too, has every number.
    ///
    /// It takes a board, in which `.` and 0 are empty cells, or the side of an empty one. The boxes
    /// are as near to square as the side allows, and wider than high: 3 by 3 for a side of 9, and 2
    /// by 3 for 6.
    ///
    /// It also takes the text of one puzzle: on a line, in rows or as CSV. `.` or 0 is empty and A
    /// is 10. Rules, lines that start with `#` and a title are skipped.
    ///
    /// > count(sudoku("1.....2..3.....4"))
    /// 1
    /// > rows(solve(sudoku(board { 1 . . . / . . 2 . / . 3 . . / . . . 4 })))
    /// [[1, 2, 4, 3], [3, 4, 2, 1], [4, 3, 1, 2], [2, 1, 3, 4]]
    fn sudoku(cx: Cx, board: Value) -> Result<AnyPuzzle> {
        let board = match board.as_str() {
            Some(text) => sudoku_text::read(text).map(Rc::new),
            None => BoardOrSide::from_value(cx, board).map(|board| board.0),
        };
        let board = board.map_err(|error| error.in_argument("board"))?;
        LatinSquare::sudoku(&board).map(AnyPuzzle::new)
    }
);
