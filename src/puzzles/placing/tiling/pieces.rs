//! Reads the pieces of a tiling, and refuses drawings whose shape is in doubt.

use std::rc::Rc;

use super::{Numbers, Options, Site};
use crate::kernels::placing::tiles::{Freedom, Tile};
use crate::math::grid::Shape;
use crate::math::space::{self, Dimensions, Point, Region};
use crate::puzzles::markings;
use crate::puzzles::placing::boards::filled_cells;
use crate::report::{Error, Result, fail};
use crate::value::{Board, Cx};

/// A piece as a script gives it.
pub enum Drawn {
    Board(Rc<Board>),
    /// They all differ.
    Points(Vec<Point>, Dimensions),
}

/// Whether these places of a rectangle are joined by steps, and reach all four of its sides.
fn is_tight_piece(shape: &Shape) -> bool {
    let tile = Tile::new(Region::of_board(shape).points());
    tile.is_connected(&space::steps(Dimensions::Two, shape.lattice))
        && shape.bounds() == (0, 0, shape.height, shape.width)
}

/// People draw a piece with `#` for its cells and `.` around them, which is just the other way
/// round. It shows in that the `#` make a proper piece, or that only they add up to the board.
fn refuse_pieces_drawn_in_hashes(area: usize, drawn: &[Drawn], reuses: bool) -> Result<()> {
    let boards = (1..).zip(drawn).filter_map(|(number, piece)| match piece {
        Drawn::Board(board) => Some((number, board)),
        Drawn::Points(..) => None,
    });
    let (numbers, pieces): (Vec<usize>, Vec<_>) = boards.unzip();
    let hashes = |piece: &Board| Shape {
        present: piece.shape().present.iter().map(|present| !present).collect(),
        ..**piece.shape()
    };
    let is_bare =
        |piece: &Board| filled_cells(piece).next().is_none() && !piece.shape().is_rectangle();
    let cells: usize = pieces.iter().map(|piece| piece.shape().area()).sum();
    let others: usize = pieces.iter().map(|piece| piece.contents().len()).sum::<usize>() - cells;
    let only_hashes_fit =
        !reuses && others == area && cells != others && pieces.iter().all(|piece| is_bare(piece));
    let is_suspect =
        |piece: &&Rc<Board>| is_bare(piece) && (only_hashes_fit || is_tight_piece(&hashes(piece)));
    let Some(place) = pieces.iter().position(is_suspect) else { return Ok(()) };
    let message = format!("the cells of piece {} could be its `.` or its `#`", numbers[place]);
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

fn tile_of(site: &Site, piece: &Drawn, number: usize) -> Result<Tile> {
    let tile = match piece {
        Drawn::Board(board) if board.shape().lattice != site.lattice => {
            if board.shape().is_hexagonal() {
                fail!("piece {number} is hexagonal, and the {} is not", site.noun();
                    "make the board with `hexagonal(b)`")
            }
            fail!("the board is hexagonal, and piece {number} is not";
                "make it with `hexagonal(piece)`, or take `polyhexes(n)`")
        }
        Drawn::Board(board) => {
            check_piece(board, number)?;
            Tile::new(Region::of_board(board.shape()).points())
        }
        Drawn::Points(points, _) if points.is_empty() => fail!("piece {number} has no cells"),
        Drawn::Points(_, Dimensions::Three) if site.dimensions == Dimensions::Two => {
            fail!("piece {number} has three coordinates, and the {} is flat", site.noun();
                "a region in space is a list of cells, such as `cartesian(1..3, 1..4, 1..5)`")
        }
        Drawn::Points(points, _) => Tile::new(points.iter().copied()),
    };
    // A gap in a drawing on a board is there to be seen, and so is meant. In coordinates it is a
    // slip, and no solid has one.
    let may_fall_apart = site.is_board() && matches!(piece, Drawn::Board(_));
    if !may_fall_apart && !tile.is_connected(&space::steps(site.dimensions, site.lattice)) {
        fail!("piece {number} is not connected";
            "its cells must join side to side; one may be mistyped");
    }
    Ok(tile)
}

/// Checks the pieces, and sorts them into kinds of congruent ones.
pub(super) fn read(
    cx: Cx,
    site: &Site,
    pieces: &[Drawn],
    options: Options,
    freedom: &Freedom,
) -> Result<Numbers> {
    refuse_pieces_drawn_in_hashes(site.area(), pieces, options.reuses)?;
    let mut numbers = Numbers::default();
    for (number, piece) in (1..).zip(pieces) {
        cx.budget().check()?;
        let tile = tile_of(site, piece, number).map_err(|error| error.in_argument("pieces"))?;
        numbers.entry(tile.canonical(freedom)).or_default().push(number);
    }
    Ok(numbers)
}
