//! Tours: a route that stands once on every cell of a board, or on every vertex of a graph.

use std::cell::OnceCell;
use std::rc::Rc;

use super::paths::{Marks, VertexSteps};
use super::{MoveGraph, salesman};
use crate::kernels::routes::tours::{Method, Tours};
use crate::kernels::routes::walk::{Ends, Walk, edge_of};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Outcome, Pick};
use crate::limits::get_or_try_init;
use crate::math::graph::Graph;
use crate::math::piece::Piece;
use crate::puzzles::{
    Abilities, Answer, AnyPuzzle, Attempt, Count, Counting, Handling, Indexing, Methods, Moves,
    Playable, Proof, Puzzle, Reasons, Symmetric, UpTo,
};
use crate::report::{Error, Result, fail};
use crate::value::style::Panel;
use crate::value::{Cx, Path, Value, ValueIter, choice, iter_with};

pub struct Tour {
    pub(super) move_graph: Rc<MoveGraph>,
    pub(super) ends: Ends,
    /// Where a half turn sends each place, if it must keep the tour.
    pub(super) half_turn: Option<Vec<u32>>,
    tours: OnceCell<Tours>,
}

impl Tour {
    /// There is a place, and two given ends of an open tour differ unless there is only one.
    pub fn new(move_graph: MoveGraph, ends: Ends, half_turn: Option<Vec<u32>>) -> Self {
        Self { move_graph: Rc::new(move_graph), ends, half_turn, tours: OnceCell::new() }
    }

    pub(super) fn with_ends(&self, ends: Ends) -> Self {
        let (move_graph, half_turn) = (self.move_graph.clone(), self.half_turn.clone());
        Self { move_graph, ends, half_turn, tours: OnceCell::new() }
    }

    pub(super) fn with_start(&self, place: &Value) -> Result<Self> {
        let start = Some(self.move_graph.place(place)?);
        if start == self.ends.end && !self.ends.closed && self.move_graph.order() > 1 {
            fail!("the tour must end there");
        }
        Ok(self.with_ends(Ends { start, ..self.ends }))
    }

    pub(super) fn tours(&self, cx: Cx) -> Result<&Tours> {
        get_or_try_init(&self.tours, || {
            let graph = self.move_graph.graph(cx.budget())?;
            Ok(Tours::new(graph, self.ends, self.half_turn.clone()))
        })
    }

    pub(super) fn path(&self, places: Vec<u32>, cost: Value) -> Path {
        let move_graph = self.move_graph.clone();
        Path::new(VertexSteps { move_graph, places, marks: Marks::Numbers }).with_cost(cost)
    }

    fn cost(&self, walk: &Walk) -> Result<Value> {
        self.move_graph.cost(walk.moves.iter().map(|&step| edge_of(step)))
    }

    fn solution(&self, tours: &Tours, walk: &Walk) -> Result<Value> {
        Ok(self.path(walk.vertices(tours.graph()).collect(), self.cost(walk)?).into())
    }

    fn any_tour(&self, cx: Cx) -> Result<Answer<Value>> {
        let tours = self.tours(cx)?;
        let Some(walk) = tours.solve(cx.budget())? else { return Ok(Answer::Impossible) };
        Ok(Answer::Found(self.solution(tours, &walk)?))
    }

    /// The height and width of the board, if the piece is a knight and no cell is missing.
    fn knights_rectangle(&self) -> Option<(usize, usize)> {
        let MoveGraph::Board(piece_board) = &*self.move_graph else { return None };
        let shape = piece_board.board.shape();
        let fits = shape.is_rectangle() && *piece_board.piece == Piece::knight();
        fits.then_some((shape.height, shape.width))
    }

    fn method(&self, name: &Value) -> Result<Method> {
        // Anything else counts as a board of 1 by 2, which the methods that need one refuse below.
        let (height, width) = self.knights_rectangle().unwrap_or((1, 2));
        let divides_both = |number| height % number == 0 && width % number == 0;
        let methods = [
            ("warnsdorff", Method::Warnsdorff),
            ("euler", Method::Euler),
            ("vandermonde", Method::Vandermonde(height, width)),
            ("roget", Method::Roget(width)),
            ("moon", Method::Moon(width)),
        ];
        match choice(name, &methods)? {
            _ if self.move_graph.is_directed() || self.half_turn.is_some() => {
                fail!("the named methods are not for arrows or symmetric tours";
                    "leave `method:` out")
            }
            Method::Vandermonde(..) if !divides_both(2) => {
                fail!("Vandermonde's method is for the knight on a full board whose sides are even")
            }
            Method::Roget(_) if !divides_both(4) => {
                fail!(
                    "Roget's method is for the knight on a full board whose sides are multiples \
                     of 4"
                )
            }
            Method::Moon(_) if height != width => {
                fail!("Moon's method is for the knight on a full square board")
            }
            method => Ok(method),
        }
    }

    /// The places of a path, of a list of them, or of a board that is numbered in their order.
    pub(super) fn read(
        &self,
        cx: Cx,
        answer: &Value,
    ) -> Result<std::result::Result<Vec<u32>, Proof>> {
        match (answer, &*self.move_graph) {
            (Value::Board(numbers), MoveGraph::Board(piece_board)) => {
                Ok(self.read_numbers(piece_board, numbers))
            }
            _ => self.move_graph.read(cx, answer),
        }
    }

    /// Moves do not name the start. If none was given, it is the one place that a whole tour's
    /// moves leave out, or else where `solve` starts.
    fn start(&self, cx: Cx, moves: &[Value]) -> Result<u32> {
        if let Some(start) = self.ends.start {
            return Ok(start);
        }
        if self.ends.closed {
            return Ok(0);
        }
        let mut is_left_out = vec![true; self.move_graph.order()];
        for place in moves.iter().filter_map(|step| self.move_graph.find(step)) {
            is_left_out[place as usize] = false;
        }
        let mut left_out =
            (0..self.move_graph.order() as u32).filter(|&place| is_left_out[place as usize]);
        match (left_out.next(), left_out.next()) {
            (Some(start), None) => Ok(start),
            _ => Ok(self.tours(cx)?.solve(cx.budget())?.map_or(0, |walk| walk.start)),
        }
    }

    /// Whether a tour that has passed these places may go on to another.
    fn may_enter(&self, places: &[u32], seen: &[bool], to: u32) -> bool {
        let closes = self.ends.closed && to == places[0] && places.len() == seen.len();
        !seen[to as usize] || (closes && self.can_close(places[places.len() - 1], to))
    }

    /// With only two places, the way back must be another edge.
    pub(super) fn can_close(&self, last: u32, first: u32) -> bool {
        let used_edges =
            usize::from(self.move_graph.order() == 2 && !self.move_graph.is_directed());
        self.move_graph.ways(last, first) > used_edges
    }

    fn follow(&self, cx: Cx, moves: &[Value]) -> Result<(Vec<u32>, Vec<bool>)> {
        let mut places = vec![self.start(cx, moves)?];
        let mut seen = vec![false; self.move_graph.order()];
        seen[places[0] as usize] = true;
        for (done, wanted) in moves.iter().enumerate() {
            cx.budget().check()?;
            let at = places[done];
            let may_enter = |to: u32| self.may_enter(&places, &seen, to);
            let is_legal = |&to: &u32| may_enter(to) && self.move_graph.ways(at, to) > 0;
            let Some(to) = self.move_graph.find(wanted).filter(is_legal) else {
                let legal = self.move_graph.moves(at, may_enter);
                let error = self.move_graph.illegal(done, wanted, at, legal);
                if done == 0 && self.ends.start.is_none() {
                    return Err(error.note("give the tour a `start:` to begin elsewhere"));
                }
                return Err(error);
            };
            seen[to as usize] = true;
            places.push(to);
        }
        Ok((places, seen))
    }
}

impl Puzzle for Tour {
    fn describe(&self) -> String {
        let kind = if self.ends.closed { "closed tour" } else { "tour" };
        format!("{kind} of {}", self.move_graph.describe())
    }

    fn panels(&self) -> Vec<Panel> {
        let ends = Vec::from_iter(self.ends.start.into_iter().chain(self.ends.end));
        vec![Panel::of(self.move_graph.subject()).marked(self.move_graph.marks([&ends[..]]))]
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            methods: Some(self),
            moves: Some(self),
            play: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        let mut listing = self.tours(cx)?.list(cx.budget())?;
        Ok(iter_with(move |cx| {
            let tours = self.tours(cx)?;
            listing.next(tours, cx.budget())?.map(|walk| self.solution(tours, &walk)).transpose()
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        self.any_tour(cx)
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        match self.read(cx, answer)? {
            Ok(places) => Ok(self.judge(&places)),
            Err(fault) => Ok(Some(fault)),
        }
    }
}

impl Reasons for Tour {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        Ok(self.tours(cx)?.plain_obstacle().map(|obstacle| self.proof(&obstacle)))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let tours = self.tours(cx)?;
        match tours.obstacle(cx.budget())? {
            Some(obstacle) => Ok(self.proof(&obstacle)),
            None => Ok(self.dead_ends(tours.graph())),
        }
    }
}

impl Counting for Tour {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        Ok(self.tours(cx)?.count(share, cx.budget())?)
    }
}

impl Indexing for Tour {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        let tours = self.tours(cx)?;
        tours.pick(pick, cx.budget())?.try_map(|walk| self.solution(tours, &walk))
    }
}

impl Symmetric for Tour {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        self.move_graph.check_up_to(up_to)?;
        let order = self.move_graph.order();
        if self.ends.closed && order <= 2 && self.can_close(order as u32 - 1, 0) {
            return Err(Error::new(
                "a closed tour of fewer than three vertices reads the same both ways",
            ));
        }
        Ok(())
    }

    /// With just one end given, a reverse is no solution of the same kind, even if a symmetry
    /// brings it there.
    fn images(&self, _: Cx, solution: &Value, up_to: UpTo) -> Result<Vec<Value>> {
        let reversal = up_to.reversal
            && (self.ends.closed || self.ends.start.is_some() == self.ends.end.is_some());
        let places = self.move_graph.places_of(solution);
        Ok(self.move_graph.images(&places, self.ends, UpTo { reversal, ..up_to }))
    }

    fn count_classes(&self, cx: Cx, up_to: UpTo, share: Share) -> Result<Count> {
        let Ends { start, end, closed } = self.ends;
        let mut group = self.move_graph.symmetries(up_to);
        let swaps_ends = |map: &Vec<u32>| {
            start.zip(end).is_some_and(|(a, b)| map[a as usize] == b && map[b as usize] == a)
        };
        let needs_listing = (up_to.symmetry && self.half_turn.is_some())
            || (up_to.reversal && group.iter().any(swaps_ends));
        if self.move_graph.order() < 3 || needs_listing {
            return Ok(Count::NeedsListing);
        }
        group.retain(|map| {
            closed || start.into_iter().chain(end).all(|place| map[place as usize] == place)
        });
        let reversal = up_to.reversal && (closed || start.or(end).is_none());
        if group.len() == 1 {
            // A tour and its reverse are in one share.
            let class_size: u8 = if reversal { 2 } else { 1 };
            return Ok(Count::Known(self.count(cx, share)?.map(|tours| tours / class_size)));
        }
        let tours = self.tours(cx)?;
        Ok(Count::Known(share.undivided(|| tours.count_classes(&group, reversal, cx.budget()))?))
    }
}

impl Methods for Tour {
    fn solve_by(&self, cx: Cx, method: &Value) -> Result<Attempt> {
        let method = self.method(method).map_err(|error| error.in_argument("method"))?;
        let tours = self.tours(cx)?;
        Ok(match tours.solve_by(method, cx.budget())? {
            Outcome::Found(walk) => Attempt::Decided(Answer::Found(self.solution(tours, &walk)?)),
            Outcome::Exhausted => Attempt::Decided(Answer::Impossible),
            Outcome::GaveUp => Attempt::GaveUp,
        })
    }
}

impl Moves for Tour {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        let (places, _) = self.follow(cx, moves)?;
        let cost = self.move_graph.least_cost(&places)?;
        Ok(self.path(places, cost))
    }
}

impl Playable for Tour {
    fn handling(&self) -> Handling {
        let end = self.ends.end.map(|end| self.move_graph.name_of(end));
        if self.ends.start.is_some() { Handling::Tour { end } } else { Handling::Start { end } }
    }

    fn starting_on(&self, place: &Value) -> Result<AnyPuzzle> {
        self.with_start(place).map(AnyPuzzle::new)
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        if self.move_graph.weights().is_none() {
            return Ok(self.any_tour(cx)?.cost());
        }
        if self.move_graph.order() > 2 {
            let least = salesman::least_total(&self.move_graph, self.ends, cx.budget())?;
            return Ok(Answer::of_complete_search(least));
        }
        // With one or two vertices, the tours differ only in their parallel edges, and are few.
        let tours = self.tours(cx)?;
        let mut listing = tours.list(cx.budget())?;
        let mut costs = Vec::new();
        while let Some(walk) = listing.next(tours, cx.budget())? {
            costs.push(self.cost(&walk)?);
        }
        Ok(Answer::of_complete_search(costs.into_iter().min()))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let (places, seen) = self.follow(cx, moves)?;
        Ok(self.move_graph.moves(places[moves.len()], |to| self.may_enter(&places, &seen, to)))
    }

    /// Solves the tour of what is left, from here to where it must end.
    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let (places, seen) = self.follow(cx, moves)?;
        let graph = self.tours(cx)?.graph();
        let at = places[moves.len()];
        let end = if self.ends.closed { Some(places[0]) } else { self.ends.end };
        if places.len() >= graph.order {
            return Ok(Answer::of_complete_search(self.legal_moves(cx, moves)?.pop()));
        }
        if !self.ends.closed && end.is_some_and(|end| seen[end as usize]) {
            return Ok(Answer::Impossible);
        }
        let is_left = |&place: &u32| !seen[place as usize] || place == at || Some(place) == end;
        let left: Vec<u32> = (0..graph.order as u32).filter(is_left).collect();
        let renamed = |place: u32| left.binary_search(&place).ok().map(|index| index as u32);
        let edges = graph.edges.iter().filter_map(|&[a, b]| Some([renamed(a)?, renamed(b)?]));
        let rest = Graph { order: left.len(), directed: graph.directed, edges: edges.collect() };
        let closed = end == Some(at);
        let end = if closed { None } else { end.and_then(renamed) };
        let rest = Tours::new(rest, Ends { start: renamed(at), end, closed }, None);
        let next = rest.solve(cx.budget())?.and_then(|walk| walk.vertices(rest.graph()).nth(1));
        // Where no tour at all is left, no symmetric one is.
        if next.is_some() && self.half_turn.is_some() {
            fail!("a symmetric tour gives no hints");
        }
        let name = next.map(|index| self.move_graph.name_of(left[index as usize]));
        Ok(Answer::of_complete_search(name))
    }
}
