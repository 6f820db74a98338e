//! Magic tours: tours of a square board whose numbers have one sum in every row and column.
//!
//! The numbers matter, so unlike any other closed tour, a closed magic one has a start.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{MoveGraph, Tour};
use crate::kernels::routes::tours::magic::{MagicTours, Obstacle, Route};
use crate::kernels::routes::walk::Ends;
use crate::kernels::share::{Portion, Share};
use crate::limits::get_or_try_init;
use crate::math::grid::Shape;
use crate::puzzles::{
    Abilities, Answer, AnyPuzzle, Counting, Handling, Moves, Playable, Proof, Puzzle, Reason,
    Reasons, Symmetric, UpTo,
};
use crate::report::{Result, fail, grouped};
use crate::value::style::Panel;
use crate::value::{Cx, Path, Value, ValueIter, iter_with};

pub struct MagicTour {
    /// The same puzzle without the sums.
    plain: Tour,
    shape: Rc<Shape>,
    tours: OnceCell<Arc<MagicTours>>,
    has_plain_tour: OnceCell<bool>,
    /// Kept, since each move of a game asks where it starts.
    first_route: OnceCell<Option<Route>>,
}

impl MagicTour {
    pub fn new(plain: Tour) -> Result<Self> {
        let MoveGraph::Board(piece_board) = &*plain.move_graph else {
            fail!("a graph has no rows and columns to add up"; "`magic:` is for a board")
        };
        let board = &piece_board.board;
        board.refuse_hexagons("a magic tour")?;
        if board.height() != board.width() {
            fail!(
                "a magic tour needs a square board, and this is {} by {}",
                board.height(),
                board.width();
                "its rows and its columns must all have one sum"
            );
        }
        Ok(Self {
            shape: board.shape().clone(),
            plain,
            tours: OnceCell::new(),
            has_plain_tour: OnceCell::new(),
            first_route: OnceCell::new(),
        })
    }

    fn tours(&self, cx: Cx) -> Result<&Arc<MagicTours>> {
        get_or_try_init(&self.tours, || {
            let by_symmetry = UpTo { symmetry: true, reversal: false };
            let symmetries = self.plain.move_graph.symmetries(by_symmetry);
            Ok(MagicTours::new(self.plain.tours(cx)?, &self.shape, symmetries))
        })
    }

    fn solution(&self, mut route: Route) -> Result<Value> {
        if self.plain.ends.closed {
            route.push(route[0]);
        }
        let cost = self.plain.move_graph.least_cost(&route)?;
        Ok(self.plain.path(route, cost).into())
    }

    fn first_route(&self, cx: Cx) -> Result<Option<Route>> {
        let search = || match self.has_plain_tour(cx)? {
            true => Ok(self.tours(cx)?.list()?.next(cx.budget())?),
            false => Ok(None),
        };
        get_or_try_init(&self.first_route, search).cloned()
    }

    /// If there is none, that is found far sooner without the sums.
    fn has_plain_tour(&self, cx: Cx) -> Result<bool> {
        let search = || Ok(self.plain.tours(cx)?.solve(cx.budget())?.is_some());
        get_or_try_init(&self.has_plain_tour, search).copied()
    }

    /// The plain tour that these moves are made in. They do not name the start: a whole tour's
    /// moves show it, and others are taken from where `solve` starts.
    fn played(&self, cx: Cx, moves: &[Value]) -> Result<Tour> {
        let Tour { move_graph, ends, .. } = &self.plain;
        let is_whole = moves.len() + usize::from(!ends.closed) >= move_graph.order();
        let start = match moves.last() {
            _ if ends.start.is_some() => ends.start,
            Some(last) if is_whole && ends.closed => move_graph.find(last),
            _ if is_whole || self.obstacle(cx)?.is_some() => None,
            _ => self.first_route(cx)?.map(|route| route[0]),
        };
        Ok(self.plain.with_ends(Ends { start, ..*ends }))
    }

    /// The first line whose sum is wrong, on a route that is a tour.
    fn wrong_sum(&self, places: &[u32]) -> Option<Proof> {
        let side = self.shape.width;
        let cells: Vec<usize> = self.shape.cells().collect();
        let mut sums = vec![0; 2 * side];
        for (&place, number) in places[..cells.len()].iter().zip(1u64..) {
            let (row, column) = self.shape.position(cells[place as usize]);
            sums[row] += number;
            sums[side + column] += number;
        }
        let other = sums.iter().position(|&sum| sum != sums[0])?;
        let kind = if other < side { "row" } else { "column" };
        Some(Proof::fault(format!(
            "It is a tour, but not a magic one: row 1 adds up to {}, and {kind} {} to {}.",
            grouped(sums[0]),
            other % side + 1,
            grouped(sums[other])
        )))
    }

    fn proof(&self, obstacle: Obstacle) -> Proof {
        const COLORS: &str = "Every move changes color, so one color has all the odd numbers and \
                              the other all the even ones.";
        let side = self.shape.width as u64;
        let text = match obstacle {
            Obstacle::Indivisible { total } => format!(
                "The numbers from 1 to {} add up to {}, which {side} rows cannot share equally.",
                grouped(self.plain.move_graph.order()),
                grouped(total)
            ),
            Obstacle::OddSide => format!(
                "{COLORS} The first row has {} cells of the color of the corners, and the second \
                 has {}. So one of them holds one odd number more than the other, and their sums \
                 cannot both be odd or both be even.",
                side / 2 + 1,
                side / 2
            ),
            Obstacle::SinglyEvenSide => {
                let evens = side * side / 2;
                format!(
                    "{COLORS} Rows 1, 3, 5 and so on must have the same total as columns 1, 3, 5 \
                     and so on, and also as the other columns. Leave out the cells that they \
                     share, and it follows that each color has the same total in the odd rows as \
                     in the even rows. But the even numbers add up to {}, and half of that is {}, \
                     which is odd, and so no sum of even numbers.",
                    grouped(evens * (evens + 1)),
                    grouped(evens * (evens + 1) / 2)
                )
            }
        };
        Proof::new(Reason::Parity, text)
    }
}

impl Puzzle for MagicTour {
    fn describe(&self) -> String {
        self.plain.describe().replacen("tour", "magic tour", 1)
    }

    fn panels(&self) -> Vec<Panel> {
        self.plain.panels()
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            symmetry: Some(self),
            moves: Some(self),
            play: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut listing = self.tours(cx)?.list()?;
        if !self.has_plain_tour(cx)? {
            return Ok(iter_with(|_| Ok(None)));
        }
        Ok(iter_with(move |cx| {
            listing.next(cx.budget())?.map(|route| self.solution(route)).transpose()
        }))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let places = match self.plain.read(cx, answer)? {
            Ok(places) => places,
            Err(fault) => return Ok(Some(fault)),
        };
        let start = Ends { start: self.plain.ends.start, ..Ends::default() };
        let wrong_start = || self.plain.move_graph.bad_ends(start, places[0], places[0]);
        Ok(self.plain.judge(&places).or_else(wrong_start).or_else(|| self.wrong_sum(&places)))
    }
}

impl Reasons for MagicTour {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        if let Some(proof) = self.plain.obstacle(cx)? {
            return Ok(Some(proof));
        }
        Ok(self.tours(cx)?.obstacle().map(|obstacle| self.proof(obstacle)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        if !self.has_plain_tour(cx)? {
            return self.plain.exhausted(cx);
        }
        Ok(Proof::new(Reason::Search, "Every possibility was tried, and none is a magic tour."))
    }
}

impl Counting for MagicTour {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        if !self.has_plain_tour(cx)? {
            return Ok(Portion::Divided(BigUint::ZERO));
        }
        Ok(Portion::divided(self.tours(cx)?.count(share, cx.budget())?))
    }
}

impl Symmetric for MagicTour {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        self.plain.move_graph.check_up_to(up_to)
    }

    /// The step that closes a tour has no number, so it is left out, as if the tour were open.
    fn images(&self, cx: Cx, solution: &Value, up_to: UpTo) -> Result<Vec<Value>> {
        let Tour { move_graph, ends, .. } = &self.plain;
        let mut places = move_graph.places_of(solution);
        places.truncate(move_graph.order());
        let reversal = up_to.reversal
            && ends.start.is_some() == ends.end.is_some()
            && self.tours(cx)?.is_reversible();
        Ok(move_graph.images(&places, Ends { closed: false, ..*ends }, UpTo { reversal, ..up_to }))
    }
}

impl Moves for MagicTour {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        self.played(cx, moves)?.replay(cx, moves)
    }
}

impl Playable for MagicTour {
    fn handling(&self) -> Handling {
        self.plain.handling()
    }

    fn starting_on(&self, place: &Value) -> Result<AnyPuzzle> {
        Self::new(self.plain.with_start(place)?).map(AnyPuzzle::new)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        let solution = self.first_route(cx)?.map(|route| self.solution(route)).transpose()?;
        Ok(Answer::of_complete_search(solution).cost())
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        self.played(cx, moves)?.legal_moves(cx, moves)
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        match self.played(cx, moves)?.best_move(cx, moves)? {
            Answer::Found(_) => fail!("a magic tour gives no hints"),
            Answer::Impossible => Ok(Answer::Impossible),
        }
    }
}
