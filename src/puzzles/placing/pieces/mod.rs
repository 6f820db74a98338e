//! Pieces of one kind on a board, none attacking another.

mod playing;
mod reasons;
mod rules;

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigUint;

use super::boards::{self, Motion, cell_name, filled_cells, size_of};
use crate::kernels::placing::pieces::{PlacementIndex, Problem};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::get_or_try_init;
use crate::math::burnside::count_orbits;
use crate::math::grid::{Shape, Symmetry};
use crate::math::piece::Piece;
use crate::math::word_size::clamped;
use crate::puzzles::markings;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Indexing, Proof, Puzzle, Symmetric, UpTo,
};
use crate::report::{Error, Result, grouped};
use crate::value::style::{Panel, Style};
use crate::value::{Board, Cx, Value, ValueIter, iter_of, iter_with};

/// A chess piece, its letter and its name.
type Named = (fn() -> Piece, &'static str, &'static str);

const LETTERS: [Named; 5] = [
    (Piece::queen, "Q", "queen"),
    (Piece::rook, "R", "rook"),
    (Piece::bishop, "B", "bishop"),
    (Piece::king, "K", "king"),
    (Piece::knight, "N", "knight"),
];

pub struct Placement {
    /// With `letter` for each given piece.
    board: Board,
    problem: Problem,
    symmetric: Vec<Symmetry>,
    /// `None` for as many as fit.
    wanted: Option<u64>,
    letter: &'static str,
    noun: &'static str,
    most: OnceCell<Option<usize>>,
    motions: OnceCell<Vec<Motion>>,
    index: OnceCell<PlacementIndex>,
}

fn motion_name(symmetry: Symmetry) -> &'static str {
    match symmetry {
        Symmetry::HalfTurn => "a half turn",
        Symmetry::Transpose => "reflection in the diagonal from the top left",
        Symmetry::AntiTranspose => "reflection in the diagonal from the bottom left",
        Symmetry::Mirror => "reflection left for right",
        Symmetry::Flip => "reflection top for bottom",
        _ => "a quarter turn",
    }
}

/// Refuses a board that holds the letter of another chess piece than the one that is placed.
fn check_letters(board: &Board, letter: &str, noun: &str) -> Result<()> {
    for cell in filled_cells(board) {
        let held = board.contents()[cell].as_str();
        let is_other = |(_, mark, _): &&Named| held == Some(mark) && *mark != letter;
        if let Some((.., other)) = LETTERS.iter().find(is_other) {
            let name = cell_name(board, cell);
            let message = format!("this puzzle places {noun}s, and {name} holds a {other}");
            let hint = format!(
                "write {letter} for a {noun} that is already placed, or # for a cell that is not \
                 to be used"
            );
            return Err(Error::new(message).hint(hint).in_argument("board"));
        }
    }
    Ok(())
}

/// Where a symmetry that `symmetric:` asks for sends each place.
fn symmetry_map(board: &Board, symmetry: Symmetry, wraps: bool) -> Result<Vec<usize>> {
    // On a torus the margins are part of the lines, so they must be square too.
    let size = if wraps && symmetry.swaps_axes() && board.height() != board.width() {
        size_of(board)
    } else if let Some(map) = board.shape().place_map(symmetry) {
        return Ok(map);
    } else {
        let (_, _, height, width) = board.shape().bounds();
        format!("{height} by {width}")
    };
    let motion = motion_name(symmetry);
    let message = format!("{motion} needs a square board, and the cells of this one span {size}");
    Err(Error::new(message).in_argument("symmetric"))
}

impl Placement {
    pub fn new(
        piece: &Piece,
        board: &Board,
        wanted: Option<u64>,
        symmetric: Vec<Symmetry>,
        wraps: bool,
    ) -> Result<Self> {
        board.refuse_hexagons("a placement").map_err(|error| error.in_argument("board"))?;
        markings::check_pieces(board).map_err(|error| error.in_argument("board"))?;
        let known = LETTERS.iter().find(|(known, ..)| known() == *piece);
        let (letter, noun) = known.map_or(("X", "piece"), |&(_, letter, noun)| (letter, noun));
        if known.is_some() {
            check_letters(board, letter, noun)?;
        }
        let given: Vec<_> = filled_cells(board).collect();
        let map = |&symmetry: &Symmetry| symmetry_map(board, symmetry, wraps);
        let symmetries = symmetric.iter().map(map).collect::<Result<_>>()?;
        let problem = Problem {
            shape: Shape::clone(board.shape()),
            piece: piece.clone(),
            wraps,
            given,
            symmetries,
        };
        let board = board.with_contents(|cell| {
            if board.contents()[cell].is_none() { Value::None } else { letter.into() }
        });
        Ok(Self {
            board: board.styled(Style::Chess),
            problem,
            symmetric,
            wanted,
            letter,
            noun,
            most: OnceCell::new(),
            motions: OnceCell::new(),
            index: OnceCell::new(),
        })
    }

    /// How many pieces a solution has, or `None` if even the given ones will not do.
    fn pieces(&self, cx: Cx) -> Result<Option<usize>> {
        if self.wanted.is_some() {
            return Ok(self.wanted.map(clamped));
        }
        Ok(*get_or_try_init(&self.most, || self.problem.most(cx.budget()))?)
    }

    fn show(&self, cells: Vec<usize>) -> Value {
        let mut board = self.board.clone();
        for cell in cells {
            *board.content_mut(cell) = self.letter.into();
        }
        board.into()
    }

    /// The rotations and reflections that turn every solution into a solution.
    fn motions(&self) -> &[Motion] {
        self.motions.get_or_init(|| {
            let mut motions = boards::motions(&self.board);
            let size = self.board.contents().len();
            // A torus that is not square cannot be turned, though the cells that are left of it
            // could.
            if self.problem.wraps && self.board.height() != self.board.width() {
                motions.retain(|(symmetry, _)| !symmetry.swaps_axes());
            }
            // Each cell is labeled with the least of those that `symmetric:` ties it to; a motion
            // must keep the ties.
            let mut label: Vec<_> = (0..size).collect();
            // An orbit has at most eight cells, so eight rounds carry its least label to them all.
            for map in self.problem.symmetries.iter().cycle().take(8 * self.symmetric.len()) {
                for cell in 0..size {
                    label[cell] = label[cell].min(label[map[cell]]);
                }
            }
            let mut is_usable = vec![true; size];
            for place in (0..size).filter(|&place| self.board.get(place).is_none()) {
                is_usable[label[place]] = false;
            }
            motions.retain(|(_, motion)| {
                (0..size).filter(|&cell| is_usable[label[cell]]).all(|cell| {
                    let image = label[motion[cell]];
                    is_usable[image] && image == label[motion[label[cell]]]
                })
            });
            motions
        })
    }
}

impl Placement {
    /// `8 queens`, for any number that may be asked for.
    fn so_many(&self, pieces: u64) -> String {
        format!("{} {}{}", grouped(pieces), self.noun, if pieces == 1 { "" } else { "s" })
    }
}

impl Puzzle for Placement {
    fn describe(&self) -> String {
        let pieces = match self.wanted {
            Some(wanted) => self.so_many(wanted),
            None => format!("the most {}s", self.noun),
        };
        format!("{pieces} on {}", size_of(&self.board))
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::of(self.board.clone())]
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let Some(pieces) = self.pieces(cx)? else { return Ok(iter_of([])) };
        let mut placements = self.problem.list(pieces, cx.budget())?;
        Ok(iter_with(move |cx| Ok(placements.next(cx.budget())?.map(|cells| self.show(cells)))))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        let Some(pieces) = self.pieces(cx)? else { return Ok(Answer::Impossible) };
        let cells = self.problem.find(pieces, cx.budget())?;
        Ok(Answer::of_complete_search(cells.map(|cells| self.show(cells))))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        self.judge(cx, answer)
    }
}

impl Counting for Placement {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        let Some(pieces) = self.pieces(cx)? else { return Ok(Portion::Divided(BigUint::ZERO)) };
        Ok(self.problem.count(pieces, share, cx.budget())?)
    }
}

impl Indexing for Placement {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let Some(pieces) = self.pieces(cx)? else { return Ok(Lookup::Absent) };
        let index = get_or_try_init(&self.index, || self.problem.index(pieces, cx.budget()))?;
        Ok(index.pick(pick, cx.budget())?.map(|cells| self.show(cells)))
    }
}

impl Symmetric for Placement {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        boards::only_symmetry(up_to)
    }

    fn images(&self, _: Cx, solution: &Value, _: UpTo) -> Result<Vec<Value>> {
        Ok(boards::images(solution, self.motions()))
    }

    fn count_classes(&self, cx: Cx, _: UpTo, share: Share) -> Result<Count> {
        let Some(pieces) = self.pieces(cx)? else { return self.count(cx, share).map(Count::Known) };
        // The placements that some motion fixes all fall to the first share.
        let classes = |all: BigUint| {
            count_orbits(self.motions(), |motion| {
                if boards::is_identity(motion) {
                    return Ok(all.clone());
                }
                if share.index > 0 {
                    return Ok(BigUint::ZERO);
                }
                let mut symmetric = self.problem.clone();
                symmetric.symmetries.push(motion.1.clone());
                Ok(symmetric.count(pieces, Share::WHOLE, cx.budget())?.count())
            })
        };
        let all = self.problem.count_by_classes(pieces, share, cx.budget())?;
        all.try_map(classes).map(Count::Known)
    }
}
