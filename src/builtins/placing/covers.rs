//! Exact covers and tilings.

use std::rc::Rc;

use super::BoardOrSide;
use crate::builtins::declare::builtins;
use crate::kernels::placing::tiles;
use crate::puzzles::AnyPuzzle;
use crate::puzzles::placing::{ExactCover, Tiling};
use crate::report::{Error, Result};
use crate::value::{Board, Cx, Data, FromValue, Value, expected};

const LARGEST_POLYOMINO: usize = 12;

struct Pieces(Vec<Rc<Board>>);

impl FromValue for Pieces {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if matches!(value, Value::Board(_)) {
            return Err(expected("a list of pieces", &value)
                .hint("put a single piece in a list, as in `[board(1, 2)]`"));
        }
        Vec::from_value(cx, value).map(Self)
    }
}

builtins!(
    /// The puzzle of choosing options, each a list of items, so that every item is in exactly one.
    ///
    /// An item of `optional:` is in one at most. Options with the same items count once, and an
    /// option without a required item is never chosen. A solution lists its options in the order
    /// given.
    ///
    /// > list(solutions(exact_cover(1..3, [[1, 2], [3], [1], [2, 3]])))
    /// [[[1, 2], [3]], [[1], [2, 3]]]
    fn exact_cover(
        cx: Cx,
        items: Vec<Data>,
        options: Vec<Data>,
        #[named] optional: Option<Vec<Data>>,
    ) -> Result<AnyPuzzle> {
        let [items, options, optional] = [items, options, optional.unwrap_or_default()]
            .map(|list| list.into_iter().map(|data| data.0).collect());
        ExactCover::new(cx, items, options, optional).map(AnyPuzzle::new)
    }

    /// The puzzle of covering a board with pieces, which are boards too.
    ///
    /// Each piece is used exactly once, or with `reuse: true` any number of times. Pieces may be
    /// turned, and flipped unless `flip: false`. In a solution each cell holds the number of its
    /// piece: the piece's place in the list, or with `reuse:` its place in reading order.
    ///
    /// > rows(solve(tiling(board { . . . / . . # }, [board(1, 3), board(1, 2)])))
    /// [[1, 1, 1], [2, 2]]
    /// > count(tiling(board(8), polyominoes(2), reuse: true))
    /// 12988816
    fn tiling(
        cx: Cx,
        board: BoardOrSide,
        pieces: Pieces,
        #[named] reuse: Option<bool>,
        #[named] flip: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let BoardOrSide(board) = board;
        let is_empty = |cell: usize| board.contents()[cell].is_none();
        if board.shape().cells().any(is_empty) && !board.shape().cells().all(is_empty) {
            let error = Error::new("a tiling covers every cell, but only some of these are empty");
            return Err(error.in_argument("board").hint(
                "to cover just the empty ones, make the others `#`, \
                 or take them out with `without(b, cells)`",
            ));
        }
        let reuse = reuse.unwrap_or(false);
        let flip = flip.unwrap_or(true);
        Tiling::new(cx, &board, &pieces.0, reuse, flip).map(AnyPuzzle::new)
    }

    /// The different shapes made of n cells joined edge to edge, as boards, for n up to 12.
    ///
    /// With `flip: false`, a shape and its mirror image are different.
    ///
    /// > [len(polyominoes(n)) for n in 1..6]
    /// [1, 1, 2, 5, 12, 35]
    fn polyominoes(cx: Cx, n: usize, #[named] flip: Option<bool>) -> Result<Value> {
        if n > LARGEST_POLYOMINO {
            let message =
                format!("polyominoes are listed up to {LARGEST_POLYOMINO} cells, and this is {n}");
            return Err(Error::new(message).in_argument("n"));
        }
        let tiles = tiles::polyominoes(n, flip.unwrap_or(true), cx.budget())?;
        Ok(Value::list(tiles.into_iter().map(|tile| {
            let shape = tile.shape();
            let contents = vec![Value::None; shape.present.len()];
            Board::new(shape, contents)
        })))
    }
);
