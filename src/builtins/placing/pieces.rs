//! Pieces that do not attack each other.

use std::rc::Rc;

use super::BoardOrSide;
use crate::builtins::declare::builtins;
use crate::math::grid::Symmetry;
use crate::math::piece::Piece;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::placing::Placement;
use crate::report::{Error, Result};
use crate::value::{Board, Cx, FromValue, Value, choice};

struct Symmetric(Vec<Symmetry>);

impl FromValue for Symmetric {
    fn from_value(_: Cx, value: Value) -> Result<Self> {
        let names = [
            ("half_turn", Symmetry::HalfTurn),
            ("quarter_turn", Symmetry::QuarterTurn),
            ("diagonal", Symmetry::Transpose),
            ("antidiagonal", Symmetry::AntiTranspose),
            ("mirror", Symmetry::Mirror),
        ];
        let words = value.as_list().unwrap_or(std::slice::from_ref(&value));
        let asked = words.iter().map(|word| choice(word, &names)).collect::<Result<Vec<_>>>()?;
        // In one order and without repeats, however they were written.
        Ok(Self(Symmetry::ALL.into_iter().filter(|symmetry| asked.contains(symmetry)).collect()))
    }
}

builtins!(
    /// The puzzle of placing `k` pieces, or as many as fit, so that none attacks another.
    ///
    /// Pieces already on the board stay and count, and lines pass over missing cells. With
    /// `wrap: true`, opposite edges are joined. `symmetric:` asks for placements that are kept by a
    /// `"half_turn"`, a `"quarter_turn"`, the `"diagonal"` from the top left, the `"antidiagonal"`,
    /// a `"mirror"` left for right, or all of a list of these.
    ///
    /// > count(place(bishop, board(8), 8))
    /// 22522960
    /// > count(place(rook, board(8), symmetric: "quarter_turn"))
    /// 12
    fn place(
        _: Cx,
        piece: Rc<Piece>,
        board: BoardOrSide,
        k: Option<usize>,
        #[named] symmetric: Option<Symmetric>,
        #[named] wrap: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let symmetric = symmetric.map(|asked| asked.0).unwrap_or_default();
        Placement::new(&piece, &board.0, k, symmetric, wrap.unwrap_or(false)).map(AnyPuzzle::new)
    }

    /// The puzzle of n queens on an n by n board, none attacking another.
    ///
    /// Given a board, it wants as many queens as the shorter side has cells. Queens already there
    /// stay and count. `symmetric:` and `wrap:` are as for `place`.
    ///
    /// > [count(queens(8)), count(queens(8), up_to: "symmetry")]
    /// [92, 12]
    fn queens(
        _: Cx,
        board: BoardOrSide,
        #[named] symmetric: Option<Symmetric>,
        #[named] wrap: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let BoardOrSide(board) = board;
        let side = board.height().min(board.width());
        let symmetric = symmetric.map(|asked| asked.0).unwrap_or_default();
        let wrap = wrap.unwrap_or(false);
        Placement::new(&Piece::queen(), &board, Some(side), symmetric, wrap).map(AnyPuzzle::new)
    }

    /// Lucas's notation: the row of the piece in each column, counted from the bottom, or 0 for an
    /// empty column.
    ///
    /// > heights(board { . Q . . / . . . Q / Q . . . / . . Q . })
    /// [2, 4, 1, 3]
    fn heights(_: Cx, board: Rc<Board>) -> Result<Vec<usize>> {
        let mut heights = vec![0; board.width()];
        for cell in board.shape().cells().filter(|&cell| !board.contents()[cell].is_none()) {
            let (row, column) = board.shape().position(cell);
            if heights[column] != 0 {
                return Err(Error::new(format!("column {} holds more than one piece", column + 1))
                    .hint("`cells(b, \"Q\")` lists where the queens of any board stand")
                    .in_argument("board"));
            }
            heights[column] = board.height() - row;
        }
        Ok(heights)
    }
);
