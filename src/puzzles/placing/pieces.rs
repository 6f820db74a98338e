//! Pieces of one kind on a board, none attacking another.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::BigUint;

use super::boards::{self, Motion, cell_name, filled_cells, pointing, same_shape, size_of};
use crate::kernels::placing::pieces::{PlacementIndex, Problem};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::math::burnside::count_orbits;
use crate::math::grid::{Shape, Symmetry};
use crate::math::piece::Piece;
use crate::puzzles::markings;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Indexing, Proof, Puzzle, Reason, Reasons, Symmetric, UpTo,
};
use crate::report::{Error, Result, counted};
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
    wanted: Option<usize>,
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

impl Placement {
    pub fn new(
        piece: &Piece,
        board: &Board,
        wanted: Option<usize>,
        symmetric: Vec<Symmetry>,
        wraps: bool,
    ) -> Result<Self> {
        markings::check_pieces(board).map_err(|error| error.in_argument("board"))?;
        let known = LETTERS.iter().find(|(known, ..)| known() == *piece);
        let (letter, noun) = known.map_or(("X", "piece"), |&(_, letter, noun)| (letter, noun));
        let given: Vec<_> = filled_cells(board).collect();
        for &cell in given.iter().filter(|_| known.is_some()) {
            let held = board.contents()[cell].as_str();
            if let Some((.., other)) =
                LETTERS.iter().find(|(_, mark, _)| held == Some(mark) && *mark != letter)
            {
                return Err(Error::new(format!(
                    "this puzzle places {noun}s, and {} holds a {other}",
                    cell_name(board, cell)
                ))
                .hint(format!(
                    "write {letter} for a {noun} that is already placed, or # for a cell that is not to be used"
                ))
                .in_argument("board"));
            }
        }
        let map = |&symmetry: &Symmetry| {
            // On a torus the margins are part of the lines, so they must be square too.
            let is_torn = wraps && symmetry.swaps_axes() && board.height() != board.width();
            board.shape().place_map(symmetry).filter(|_| !is_torn).ok_or_else(|| {
                let (_, _, height, width) = board.shape().bounds();
                let size = if is_torn { size_of(board) } else { format!("{height} by {width}") };
                Error::new(format!(
                    "{} needs a square board, and the cells of this one span {size}",
                    motion_name(symmetry)
                ))
                .in_argument("symmetric")
            })
        };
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
            board,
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
        if let Some(known) = self.wanted.map(Some).or(self.most.get().copied()) {
            return Ok(known);
        }
        let most = self.problem.most(cx.budget())?;
        Ok(*self.most.get_or_init(|| most))
    }

    fn show(&self, cells: Vec<usize>) -> Value {
        let mut board = self.board.clone();
        cells.into_iter().for_each(|cell| *board.content_mut(cell) = self.letter.into());
        board.into()
    }

    /// The places that a piece on a cell attacks, found by making its moves.
    fn targets(&self, cell: usize) -> Vec<usize> {
        let height = self.board.height() as i64;
        let width = self.board.width() as i64;
        let mut targets = Vec::new();
        for pattern in self.problem.piece.patterns() {
            for (down, right) in pattern.steps() {
                let mut row = cell as i64 / width;
                let mut column = cell as i64 % width;
                loop {
                    row += i64::from(down);
                    column += i64::from(right);
                    if self.problem.wraps {
                        row = row.rem_euclid(height);
                        column = column.rem_euclid(width);
                    }
                    let is_within = (0..height).contains(&row) && (0..width).contains(&column);
                    let target = (row * width + column) as usize;
                    if !is_within || target == cell {
                        break;
                    }
                    targets.push(target);
                    if !pattern.rides {
                        break;
                    }
                }
            }
        }
        targets
    }

    /// The first two pieces on a board that attack each other.
    fn attack(&self, cx: Cx, board: &Board, reason: Reason) -> Result<Option<Proof>> {
        let is_filled = |&place: &usize| !board.contents()[place].is_none();
        for cell in filled_cells(board) {
            cx.budget().check()?;
            if let Some(other) = self.targets(cell).into_iter().find(is_filled) {
                let [a, b] = [cell, other].map(|cell| cell_name(board, cell));
                let text = format!("The {}s on {a} and {b} attack each other.", self.noun);
                return Ok(Some(pointing(Proof::new(reason, text), board, [cell, other])));
            }
        }
        Ok(None)
    }

    /// A cell where another piece could stand, together with those that `symmetric:` asks for.
    fn room_for_another(&self, cx: Cx, board: &Board) -> Result<Option<usize>> {
        let mut is_free: Vec<bool> = board.shape().present.clone();
        for cell in filled_cells(board) {
            cx.budget().check()?;
            is_free[cell] = false;
            for target in self.targets(cell) {
                is_free[target] = false;
            }
        }
        for cell in (0..is_free.len()).filter(|&cell| is_free[cell]) {
            cx.budget().check()?;
            let mut orbit = vec![cell];
            let mut done = 0;
            while let Some(&member) = orbit.get(done) {
                for map in &self.problem.symmetries {
                    if !orbit.contains(&map[member]) {
                        orbit.push(map[member]);
                    }
                }
                done += 1;
            }
            let attacks_itself = self.targets(cell).iter().any(|target| orbit.contains(target));
            if !attacks_itself && orbit.iter().all(|&member| is_free[member]) {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }

    /// A symmetry moves pieces round in twos or fours, bar those on the cells that it leaves in
    /// place.
    fn left_over(&self) -> Option<Proof> {
        let wanted = self.wanted?;
        self.symmetric.iter().zip(&self.problem.symmetries).find_map(|(&symmetry, map)| {
            let period = if symmetry == Symmetry::QuarterTurn { 4 } else { 2 };
            let fixed = self.board.shape().cells().filter(|&cell| map[cell] == cell).count();
            let text = format!(
                "Under {}, the {}s fall into sets of {period}, and {wanted} of them leave {} over. \
                 Those need cells that stay in place, and the board has {}.",
                motion_name(symmetry),
                self.noun,
                wanted % period,
                if fixed == 0 { "none" } else { "only one" },
            );
            (wanted % period > fixed).then(|| Proof::new(Reason::Parity, text))
        })
    }

    /// Pólya's theorem (1918): n queens fit on a torus of side n only if n is prime to 6.
    fn torus_remainders(&self) -> Option<Proof> {
        let (side, piece) = (self.board.height(), &self.problem.piece);
        let is_full_torus = self.problem.wraps
            && side > 0
            && self.board.width() == side
            && self.wanted == Some(side);
        if !is_full_torus || *piece != Piece::queen() {
            return None;
        }
        let (sum, squares) =
            (side * (side - 1) / 2, (0..side).map(|rest| rest * rest).sum::<usize>());
        let argument = if side % 2 == 0 {
            format!(
                "Those remainders add up to {sum}. Adding r + c over the queens gives that sum both once and twice, so {sum}"
            )
        } else if side % 3 == 0 {
            format!(
                "The squares of those remainders add up to {squares}. Adding (r + c)^2 + (r - c)^2 = 2r^2 + 2c^2 over the \
                 queens gives that sum both twice and four times, so {}",
                2 * squares
            )
        } else {
            return None;
        };
        let text = format!(
            "Each row r, each column c and each diagonal has one queen, so each of r, c, r + c and r - c leaves every \
             remainder by {side} once. {argument} would be a multiple of {side}, and it is not."
        );
        Some(Proof::new(Reason::Parity, text))
    }

    /// The rotations and reflections that turn every solution into a solution.
    fn motions(&self) -> &[Motion] {
        self.motions.get_or_init(|| {
            let (mut motions, size) = (boards::motions(&self.board), self.board.contents().len());
            // A torus that is not square cannot be turned, though the cells that are left of it
            // could.
            motions.retain(|(symmetry, _)| {
                !(self.problem.wraps
                    && symmetry.swaps_axes()
                    && self.board.height() != self.board.width())
            });
            // Each cell is labelled with the least of those that `symmetric:` ties it to; a motion
            // must keep the ties.
            let mut label: Vec<_> = (0..size).collect();
            for map in self.problem.symmetries.iter().cycle().take(8 * self.symmetric.len()) {
                (0..size).for_each(|cell| label[cell] = label[cell].min(label[map[cell]]));
            }
            let mut is_usable = vec![true; size];
            (0..size)
                .filter(|&place| self.board.get(place).is_none())
                .for_each(|place| is_usable[label[place]] = false);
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

impl Puzzle for Placement {
    fn describe(&self) -> String {
        let pieces = self.wanted.map_or_else(
            || format!("the most {}s", self.noun),
            |wanted| counted(wanted, self.noun),
        );
        format!("{pieces} on {}", size_of(&self.board))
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
        let (board, noun) = match same_shape(&self.board, answer) {
            Ok(board) => (board, self.noun),
            Err(fault) => return Ok(Some(fault)),
        };
        let at = |cell, text| Ok(Some(pointing(Proof::fault(text), board, [cell])));
        if let Some(&cell) =
            self.problem.given.iter().find(|&&cell| board.contents()[cell].is_none())
        {
            return at(cell, format!("The {noun} given on {} is gone.", cell_name(board, cell)));
        }
        if let Some(attack) = self.attack(cx, board, Reason::Fault)? {
            return Ok(Some(attack));
        }
        for (&symmetry, map) in self.symmetric.iter().zip(&self.problem.symmetries) {
            if let Some(cell) =
                filled_cells(board).find(|&cell| board.contents()[map[cell]].is_none())
            {
                let (from, to) = (cell_name(board, cell), cell_name(board, map[cell]));
                return at(
                    cell,
                    format!(
                        "Under {}, the {noun} on {from} goes to {to}, which has none.",
                        motion_name(symmetry)
                    ),
                );
            }
        }
        if self.wanted.is_none()
            && let Some(cell) = self.room_for_another(cx, board)?
        {
            let name = cell_name(board, cell);
            return at(cell, format!("There is room for another {noun}, on {name}."));
        }
        let placed = filled_cells(board).count();
        let wanted = self.pieces(cx)?.expect("this answer shows that the given pieces can stand");
        let demand =
            if self.wanted.is_some() { "the puzzle asks for" } else { "there is room for" };
        Ok((placed != wanted).then(|| {
            Proof::fault(format!(
                "The board holds {}, and {demand} {wanted}.",
                counted(placed, noun)
            ))
        }))
    }
}

impl Reasons for Placement {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        let given = self.problem.given.len();
        let crowded = self.wanted.filter(|&wanted| wanted < given).map(|wanted| {
            let text = format!(
                "The board already holds {}, and only {wanted} may stand on it.",
                counted(given, self.noun)
            );
            Proof::new(Reason::Clash, text)
        });
        Ok(self
            .attack(cx, &self.board, Reason::Clash)?
            .or(crowded)
            .or_else(|| self.left_over())
            .or_else(|| self.torus_remainders()))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let (noun, wanted) = (self.noun, self.wanted.unwrap_or(0));
        Ok(match self.problem.bound(cx.budget())? {
            None => Proof::new(
                Reason::Clash,
                format!(
                    "The symmetry sends a given {noun} to a missing cell, or to one where it is attacked."
                ),
            ),
            Some(bound) if bound < wanted => {
                let text = format!(
                    "The cells that can be used fall into {}, and in each the cells all attack one another. \
                     A group holds one {noun} at most, so there is no room for {wanted}.",
                    counted(bound, "group")
                );
                Proof::new(Reason::Search, text).with("groups", bound)
            }
            Some(_) => Proof::new(
                Reason::Search,
                format!("Every way to place {} was tried, and none works.", counted(wanted, noun)),
            ),
        })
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
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let index = self.problem.index(pieces, cx.budget())?;
                self.index.get_or_init(|| index)
            }
        };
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
        self.problem
            .count_by_classes(pieces, share, cx.budget())?
            .try_map(classes)
            .map(Count::Known)
    }
}
