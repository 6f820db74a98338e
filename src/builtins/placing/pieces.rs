//! Pieces that do not attack each other.

use std::rc::Rc;

use super::BoardOrSide;
use crate::builtins::declare::builtins;
use crate::math::grid::Symmetry;
use crate::math::piece::Piece;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::placing::Placement;
use crate::render;
use crate::report::{Error, Result, fail};
use crate::value::style::Style;
use crate::value::{Board, Contents, Cx, FromValue, Value, brief, choice};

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

/// One for each column, and none above the number of columns.
struct Heights(Vec<usize>);

/// Heights as Lucas prints them: with 0 for the tenth row of ten, and on larger boards with letters
/// from the tenth on.
fn run_together(text: &str) -> Result<Vec<Value>> {
    let marks: Vec<char> = text.chars().collect();
    if text.contains([' ', ',']) {
        fail!("heights that are run together have no spaces or commas between them";
            "give a list, as `[2, 4, 1, 3]`; `integers(text)` makes one");
    }
    let zeros = marks.iter().filter(|&&mark| mark == '0').count();
    let is_tall = marks.len() >= 10;
    let is_tenth_row = marks.len() == 10 && zeros == 1;
    if is_tall && zeros > 0 && !is_tenth_row {
        fail!("among these {} heights, 0 could be the tenth row or an empty column", marks.len();
            "give the heights as a list, where 10 is the tenth row and 0 an empty column");
    }
    let height = |mark: char| match mark.to_digit(if is_tall { 36 } else { 10 }) {
        Some(0) if is_tall => Value::Int(10),
        Some(digit) => digit.into(),
        None => mark.into(),
    };
    Ok(marks.into_iter().map(height).collect())
}

impl FromValue for Heights {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let written = match value {
            Value::Int(_) | Value::Big(_) | Value::Str(_) => run_together(&render::text(&value)?)?,
            _ => Vec::<Value>::from_value(cx, value)?,
        };
        let side = written.len();
        let height = |item: &Value| match *item {
            Value::Int(height) if (0..=side as i64).contains(&height) => Ok(height as usize),
            _ => fail!(
                "with {side} columns a height is from 0 to {side}, and this is {}",
                brief(item)
            ),
        };
        written.iter().map(height).collect::<Result<_>>().map(Self)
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
        k: Option<u64>,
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
        Placement::new(&Piece::queen(), &board, Some(side as u64), symmetric, wrap)
            .map(AnyPuzzle::new)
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

    /// The square board with a queen, or another piece, in each column at these heights; the
    /// inverse of `heights`.
    ///
    /// It takes a list, or heights run together as Lucas prints them. A height of 0 is an empty
    /// column, except among ten that are run together, where it is the tenth row. From there on,
    /// `a` is 10 and `b` is 11. A number keeps no 0 at its front, so write such heights in quotes.
    ///
    /// > from_heights(2413) == from_heights([2, 4, 1, 3])
    /// true
    /// > heights(rotate(from_heights("68241753")))
    /// [4, 6, 1, 5, 2, 8, 3, 7]
    /// > heights(from_heights(2468013579))
    /// [2, 4, 6, 8, 10, 1, 3, 5, 7, 9]
    fn from_heights(_: Cx, notation: Heights, piece: Option<Contents>) -> Result<Board> {
        let Heights(heights) = notation;
        let side = heights.len();
        let piece = piece.map_or_else(|| "Q".into(), |piece| piece.0);
        let mut board = Board::empty(side as u64, side as u64)?.styled(Style::Chess);
        for (column, &height) in heights.iter().enumerate().filter(|(_, height)| **height > 0) {
            *board.content_mut((side - height) * side + column) = piece.clone();
        }
        Ok(board)
    }
);
