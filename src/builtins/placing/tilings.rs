//! Tilings and packings, and pieces for them.

use rustc_hash::FxHashSet;

use super::{BoardOrSide, MOST_CELLS};
use crate::builtins::declare::builtins;
use crate::kernels::placing::tiles::{Freedom, Tile, polyforms};
use crate::math::grid::Shape;
use crate::math::lattice::Lattice;
use crate::math::space::{Dimensions, Point, box_volume, plus};
use crate::puzzles::placing::tiling::{Drawn, Options, Site, Tiling};
use crate::puzzles::{AnyPuzzle, markings};
use crate::report::{Error, Result, fail, grouped};
use crate::value::coordinates::{FARTHEST, name_of, point_of};
use crate::value::style::Style;
use crate::value::{Board, Cursor, Cx, FromValue, Value, brief, data, expected};

const LARGEST_POLYOMINO: usize = 12;
const LARGEST_POLYHEX: usize = 10;
const LARGEST_POLYCUBE: usize = 10;

fn has_cells(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Set(_) | Value::Lazy(_))
}

/// Cells that all differ, and have as many coordinates. `owner` names them in a message.
fn read_cells(cx: Cx, cells: &Value, owner: &str) -> Result<(Vec<Point>, Dimensions)> {
    let mut points = Vec::new();
    let mut seen = FxHashSet::default();
    let mut common = None;
    let mut cursor = Cursor::finite(cx, cells)?;
    while let Some(cell) = cursor.next(cx)? {
        let cell = data::to_data(cx, cell)?;
        let Some((point, dimensions)) = point_of(&cell) else {
            let far = grouped(FARTHEST as u64);
            let wanted =
                format!("each cell of {owner} to be two or three integers, within {far} of 0");
            return Err(
                expected(&wanted, &cell).hint("a drawing in rows or in text needs `board(...)`")
            );
        };
        if *common.get_or_insert(dimensions) != dimensions {
            fail!("{owner} has cells with two coordinates and cells with three");
        }
        if !seen.insert(point) {
            fail!("{owner} has the cell {} twice", brief(&cell);
                "a drawing in rows needs `board(...)`");
        }
        if points.len() == MOST_CELLS {
            fail!("{owner} has at most {} cells", grouped(MOST_CELLS));
        }
        points.push(point);
    }
    Ok((points, common.unwrap_or(Dimensions::Two)))
}

impl FromValue for Site {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        if has_cells(&value) {
            let (points, dimensions) = read_cells(cx, &value, "the region")?;
            if box_volume(&points) > MOST_CELLS {
                fail!("a region lies within a box of at most {} cells", grouped(MOST_CELLS));
            }
            return Ok(Self::of_points(&points, dimensions));
        }
        let BoardOrSide(board) = BoardOrSide::from_value(cx, value)?;
        let is_empty = |cell: usize| board.contents()[cell].is_none();
        if board.shape().cells().any(is_empty) && !board.shape().cells().all(is_empty) {
            fail!("a tiling covers every cell, but only some of these are empty";
                "to cover just the empty ones, make the others `#`, \
                 or take them out with `without(b, cells)`");
        }
        markings::check_region(&board)?;
        Ok(Self::of_board(&board))
    }
}

struct Pieces(Vec<Drawn>);

impl FromValue for Pieces {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let single = |hint: &str| expected("a list of pieces", &value).hint(hint);
        if matches!(value, Value::Board(_)) {
            return Err(single("put a single piece in a list, as in `[board(1, 2)]`"));
        }
        let mut pieces = Vec::new();
        for (number, piece) in (1..).zip(data::to_list(cx, &value)?.iter()) {
            pieces.push(match piece {
                Value::Board(board) => Drawn::Board(board.clone()),
                _ if point_of(piece).is_some() => {
                    return Err(single("these are the cells of one piece: put them in a list"));
                }
                _ if has_cells(piece) => {
                    let (points, dimensions) = read_cells(cx, piece, &format!("piece {number}"))?;
                    Drawn::Points(points, dimensions)
                }
                _ => return Err(expected("a board or a list of cells as each piece", piece)),
            });
        }
        Ok(Self(pieces))
    }
}

/// As boards.
fn flat_pieces(cx: Cx, n: u64, lattice: Lattice, flips: bool) -> Result<Value> {
    let tiles = all_of_size(cx, n, &Freedom::new(Dimensions::Two, lattice, flips))?;
    Ok(Value::list(tiles.map(|tile| {
        let shape = Shape { lattice, ..tile.shape() };
        let contents = vec![Value::None; shape.present.len()];
        Board::new(shape, contents).styled(Style::Piece)
    })))
}

fn all_of_size(cx: Cx, n: u64, freedom: &Freedom) -> Result<impl Iterator<Item = Tile> + use<>> {
    let (name, largest) = match (freedom.dimensions, freedom.lattice) {
        (Dimensions::Two, Lattice::Square) => ("polyominoes", LARGEST_POLYOMINO),
        (Dimensions::Two, Lattice::Hexagonal) => ("polyhexes", LARGEST_POLYHEX),
        (Dimensions::Three, _) => ("polycubes", LARGEST_POLYCUBE),
    };
    if n > largest as u64 {
        let message = format!("{name} are listed up to {largest} cells, and this is {n}");
        return Err(Error::new(message).in_argument("n"));
    }
    Ok(polyforms(n as usize, freedom, cx.budget())?.into_iter())
}

builtins!(
    /// The puzzle of filling a board, or a region of space, with pieces.
    ///
    /// The region and each piece is a board, or a list of cells `[row, column]` or
    /// `[row, column, layer]`. Each piece is used exactly once, or with `reuse: true` any number of
    /// times. With `fill: false`, cells may stay empty. Pieces may be turned; flat ones on a flat
    /// region are flipped too, and those in space are not mirrored, unless `flip:` says otherwise.
    ///
    /// A solution is a board or a map, in which each cell holds the number of its piece: the
    /// piece's place in the list, or with `reuse:` its place in reading order.
    ///
    /// > rows(solve(tiling(board { . . . / . . # }, [board(1, 3), board(1, 2)])))
    /// [[1, 1, 1], [2, 2]]
    /// > count(tiling(board(8), polyominoes(2), reuse: true))
    /// 12988816
    /// > count(tiling(cartesian(1..2, repeat: 3), polycubes(2), reuse: true))
    /// 9
    fn tiling(
        cx: Cx,
        board: Site,
        pieces: Pieces,
        #[named] reuse: Option<bool>,
        #[named] flip: Option<bool>,
        #[named] fill: Option<bool>,
    ) -> Result<AnyPuzzle> {
        let options = Options {
            reuses: reuse.unwrap_or(false),
            flips: flip.unwrap_or(board.dimensions == Dimensions::Two),
            fills: fill.unwrap_or(true),
        };
        if options.reuses && !options.fills {
            let error = Error::new(
                "`fill: false` packs every piece, but `reuse:` does not say how many there are",
            );
            return Err(error.in_argument("fill").hint(
                "for so many copies, give `[piece] * 5`; for any number, add `board(1)` to the \
                 pieces, to stand for an empty cell",
            ));
        }
        Tiling::new(cx, board, &pieces.0, options).map(AnyPuzzle::new)
    }

    /// The different shapes made of n cells joined edge to edge, as boards, for n up to 12.
    ///
    /// With `flip: false`, a shape and its mirror image are different.
    ///
    /// > [len(polyominoes(n)) for n in 1..6]
    /// [1, 1, 2, 5, 12, 35]
    fn polyominoes(cx: Cx, n: u64, #[named] flip: Option<bool>) -> Result<Value> {
        flat_pieces(cx, n, Lattice::Square, flip.unwrap_or(true))
    }

    /// The different shapes made of n hexagons joined edge to edge, as hexagonal boards, for n up
    /// to 10.
    ///
    /// With `flip: false`, a shape and its mirror image are different.
    ///
    /// > [len(polyhexes(n)) for n in 1..6]
    /// [1, 1, 3, 7, 22, 82]
    /// > count(tiling(hexagonal(board(4, 7)), polyhexes(4)), up_to: "symmetry")
    /// 9
    fn polyhexes(cx: Cx, n: u64, #[named] flip: Option<bool>) -> Result<Value> {
        flat_pieces(cx, n, Lattice::Hexagonal, flip.unwrap_or(true))
    }

    /// The different solids made of n cubes joined face to face, as lists of cells, for n up to 10.
    ///
    /// A solid and its mirror image are different, unless `flip: true`.
    ///
    /// > polycubes(3)
    /// [[[1, 1, 1], [1, 2, 1], [1, 3, 1]], [[1, 1, 1], [1, 2, 1], [2, 1, 1]]]
    /// > [len(polycubes(5)), len(polycubes(5, flip: true))]
    /// [29, 23]
    fn polycubes(cx: Cx, n: u64, #[named] flip: Option<bool>) -> Result<Value> {
        let freedom = Freedom::new(Dimensions::Three, Lattice::Square, flip.unwrap_or(false));
        let name = |&cell: &Point| name_of(plus(cell, [1; 3]), Dimensions::Three);
        Ok(Value::list(
            all_of_size(cx, n, &freedom)?.map(|tile| Value::list(tile.cells().iter().map(name))),
        ))
    }
);
