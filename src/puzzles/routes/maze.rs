//! From one place to another: by the shortest ways, or by all that visit no place twice.

use std::cell::OnceCell;
use std::rc::Rc;

use super::MoveGraph;
use super::maze_space::{MazeSpace, number, plus};
use super::paths::{Marks, VertexSteps};
use crate::kernels::routes::flood::Flood;
use crate::kernels::routes::paths::SimplePaths;
use crate::kernels::routes::walk::{Ends, Walk, edge_of};
use crate::kernels::search::{self, Route, Routes, Successors, Want};
use crate::kernels::share::{Portion, Share};
use crate::kernels::{Lookup, Pick};
use crate::limits::get_or_try_init;
use crate::puzzles::exploration::explore;
use crate::puzzles::{
    Abilities, Answer, Count, Counting, Exploration, Handling, Hardest, Indexing, Moves, Playable,
    Proof, Puzzle, Reason, Reasons, StateSpace, Symmetric, UpTo,
};
use crate::report::{Result, grouped};
use crate::value::style::Panel;
use crate::value::{Cx, Path, Value, ValueIter, iter_with};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solutions {
    Shortest,
    Simple,
}

pub struct Maze {
    move_graph: Rc<MoveGraph>,
    start: u32,
    end: u32,
    solutions: Solutions,
    simple_paths: OnceCell<SimplePaths>,
}

impl Maze {
    pub fn new(move_graph: MoveGraph, start: u32, end: u32, solutions: Solutions) -> Self {
        Self {
            move_graph: Rc::new(move_graph),
            start,
            end,
            solutions,
            simple_paths: OnceCell::new(),
        }
    }

    fn maze_space(&self) -> MazeSpace<'_> {
        MazeSpace { move_graph: &self.move_graph, end: self.end, barred: &[] }
    }

    fn best_routes(&self, cx: Cx, want: Want) -> Result<Routes> {
        self.maze_space().best_routes(self.start, want, cx.budget())
    }

    /// The quicker search, which serves only where every move costs the same.
    fn flood(&self) -> Option<Flood<impl Fn(u32) -> smallvec::IntoIter<[u32; 8]>>> {
        let targets = |place: u32| self.move_graph.targets(place).into_iter();
        let is_unweighted = self.move_graph.weights().is_none();
        is_unweighted.then_some(Flood { order: self.move_graph.order(), targets })
    }

    fn best_route(&self, cx: Cx) -> Result<Option<Vec<u32>>> {
        match self.flood() {
            Some(flood) => Ok(flood.route(self.start, self.end, cx.budget())?),
            None => Ok(self.best_routes(cx, Want::One)?.next().as_ref().map(MazeSpace::places)),
        }
    }

    fn path(&self, places: Vec<u32>, cost: Value) -> Path {
        let move_graph = self.move_graph.clone();
        Path::new(VertexSteps { move_graph, places, marks: Marks::Arrows }).with_cost(cost)
    }

    fn cheapest_path(&self, places: Vec<u32>) -> Result<Path> {
        let cost = self.move_graph.least_cost(&places)?;
        Ok(self.path(places, cost))
    }

    fn along_route(&self, route: &Route) -> Result<Value> {
        Ok(self.cheapest_path(MazeSpace::places(route))?.into())
    }

    /// Of parallel edges, a simple path costs the one that it takes.
    fn along_walk(&self, paths: &SimplePaths, walk: &Walk) -> Result<Value> {
        let cost = self.move_graph.cost(walk.moves.iter().map(|&step| edge_of(step)))?;
        Ok(self.path(walk.vertices(paths.graph()).collect(), cost).into())
    }

    fn simple_paths(&self, cx: Cx) -> Result<&SimplePaths> {
        get_or_try_init(&self.simple_paths, || {
            let graph = self.move_graph.graph(cx.budget())?;
            Ok(SimplePaths::new(graph, self.start, self.end))
        })
    }

    /// The places that these moves pass, and for each place whether it is now barred.
    fn follow(&self, cx: Cx, moves: &[Value]) -> Result<(Vec<u32>, Vec<bool>)> {
        let mut places = vec![self.start];
        let mut barred = vec![false; self.move_graph.order()];
        barred[self.start as usize] = self.solutions == Solutions::Simple;
        for (done, wanted) in moves.iter().enumerate() {
            cx.budget().check()?;
            let at = places[done];
            let is_open = |to: u32| !barred[to as usize];
            let is_legal = |&to: &u32| is_open(to) && self.move_graph.ways(at, to) > 0;
            let Some(to) = self.move_graph.find(wanted).filter(is_legal) else {
                let legal = self.move_graph.moves(at, is_open);
                return Err(self.move_graph.illegal(done, wanted, at, legal));
            };
            barred[to as usize] = self.solutions == Solutions::Simple;
            places.push(to);
        }
        Ok((places, barred))
    }
}

impl Puzzle for Maze {
    fn describe(&self) -> String {
        let kind = if self.solutions == Solutions::Simple { "simple paths" } else { "maze" };
        format!(
            "{kind} from {} to {}",
            self.move_graph.word(self.start),
            self.move_graph.word(self.end)
        )
    }

    fn panels(&self) -> Vec<Panel> {
        let ends = self.move_graph.marks([&[self.start][..], &[self.end]]);
        vec![Panel::of(self.move_graph.subject()).marked(ends)]
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities {
            reasons: Some(self),
            counting: Some(self),
            indexing: Some(self),
            symmetry: Some(self),
            states: Some(self),
            moves: Some(self),
            play: Some(self),
            hardest: Some(self),
            ..Abilities::default()
        }
    }

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        if self.solutions == Solutions::Shortest {
            let mut routes = self.best_routes(cx, Want::All)?;
            return Ok(iter_with(move |_| {
                routes.next().map(|route| self.along_route(&route)).transpose()
            }));
        }
        let mut listing = self.simple_paths(cx)?.list();
        Ok(iter_with(move |cx| {
            let paths = self.simple_paths(cx)?;
            let edges = listing.next(cx.budget())?;
            edges.map(|edges| self.along_walk(paths, &paths.walk(edges))).transpose()
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Answer<Value>> {
        // Weights that no search for the cheapest can take do not matter to a simple path.
        if self.solutions == Solutions::Simple && self.move_graph.check_weights().is_err() {
            return Ok(Answer::of_complete_search(self.solutions(cx)?.next(cx)?));
        }
        let Some(places) = self.best_route(cx)? else { return Ok(Answer::Impossible) };
        Ok(Answer::Found(self.cheapest_path(places)?.into()))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let places = match self.move_graph.read(cx, answer)? {
            Ok(places) => places,
            Err(fault) => return Ok(Some(fault)),
        };
        if let Some(fault) = self.move_graph.bad_step(&places, self.solutions == Solutions::Simple)
        {
            return Ok(Some(fault));
        }
        let ends = Ends::between(self.start, self.end);
        Ok(self.move_graph.bad_ends(ends, places[0], places[places.len() - 1]))
    }
}

impl Reasons for Maze {
    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let start = Successors::one(&self.start.to_le_bytes());
        let explored = search::explore(&mut self.maze_space(), start, cx.budget(), |_, _| ())?;
        let reached = explored.states().len();
        let text = format!(
            "From {} the moves reach {} of the {}, and {} is not among them.",
            self.move_graph.word(self.start),
            grouped(reached),
            self.move_graph.counted(self.move_graph.order()),
            self.move_graph.word(self.end)
        );
        let places: Vec<_> = explored.states().map(|state| number(state, 0)).collect();
        let marks = self.move_graph.marks([&places[..], &[self.end]]);
        let panel = Panel::of(self.move_graph.subject()).marked(marks);
        Ok(Proof::new(Reason::Search, text).with("states", reached).showing([panel]))
    }
}

impl Counting for Maze {
    fn count(&self, cx: Cx, share: Share) -> Result<Portion> {
        if self.solutions == Solutions::Simple {
            return Ok(self.simple_paths(cx)?.count(share, cx.budget())?);
        }
        share.undivided(|| match self.flood() {
            Some(flood) => Ok(flood.count(self.start, self.end, cx.budget())?),
            None => Ok(self.best_routes(cx, Want::All)?.total(cx.budget())?),
        })
    }
}

impl Indexing for Maze {
    fn pick(&self, cx: Cx, pick: Pick) -> Result<Lookup<Value>> {
        if self.solutions == Solutions::Simple {
            let paths = self.simple_paths(cx)?;
            return paths.pick(pick, cx.budget())?.try_map(|walk| self.along_walk(paths, &walk));
        }
        let routes = self.best_routes(cx, Want::All)?;
        routes.pick(pick, cx.budget())?.try_map(|route| self.along_route(&route))
    }
}

impl Symmetric for Maze {
    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        self.move_graph.check_up_to(up_to)
    }

    fn images(&self, _: Cx, solution: &Value, up_to: UpTo) -> Result<Vec<Value>> {
        let places = self.move_graph.places_of(solution);
        Ok(self.move_graph.images(&places, Ends::between(self.start, self.end), up_to))
    }

    /// A reverse has the wrong ends, unless a symmetry swaps them back.
    fn count_classes(&self, cx: Cx, up_to: UpTo, share: Share) -> Result<Count> {
        if up_to.symmetry {
            Ok(Count::NeedsListing)
        } else {
            self.count(cx, share).map(Count::Known)
        }
    }
}

impl StateSpace for Maze {
    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let start = Successors::one(&self.start.to_le_bytes());
        explore(kind, &mut self.maze_space(), start, cx.budget(), |_, state| {
            self.move_graph.name_of(number(state, 0))
        })
    }
}

impl Moves for Maze {
    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        self.cheapest_path(self.follow(cx, moves)?.0)
    }
}

impl Playable for Maze {
    fn handling(&self) -> Handling {
        Handling::Maze { end: self.move_graph.name_of(self.end) }
    }

    fn distance(&self, cx: Cx) -> Result<Answer<Value>> {
        let Some(places) = self.best_route(cx)? else { return Ok(Answer::Impossible) };
        Ok(Answer::Found(self.move_graph.least_cost(&places)?))
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let (places, barred) = self.follow(cx, moves)?;
        Ok(self.move_graph.moves(places[moves.len()], |to| !barred[to as usize]))
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Answer<Value>> {
        let (places, is_barred) = self.follow(cx, moves)?;
        let barred: Vec<u32> =
            (0..is_barred.len() as u32).filter(|&place| is_barred[place as usize]).collect();
        let mut space = MazeSpace { barred: &barred, ..self.maze_space() };
        let route = space.best_routes(places[moves.len()], Want::One, cx.budget())?.next();
        let next = route.and_then(|route| MazeSpace::places(&route).get(1).copied());
        Ok(Answer::of_complete_search(next.map(|place| self.move_graph.name_of(place))))
    }
}

impl Hardest for Maze {
    fn hardest(&self, cx: Cx) -> Result<Answer<Value>> {
        let start = Successors::one(&self.start.to_le_bytes());
        let state = if self.move_graph.weights().is_some() {
            self.move_graph.check_weights()?;
            let add = |spent: &_, more: &Option<Value>| {
                more.iter().try_fold(Option::clone(spent), |sum, it| plus(&sum, it))
            };
            search::costliest(&mut self.maze_space(), start, cx.budget(), add)?
        } else {
            search::farthest(&mut self.maze_space(), start, cx.budget())?
        };
        let Some(state) = state else { return Ok(Answer::Impossible) };
        let route =
            self.maze_space().best_routes(number(&state, 0), Want::One, cx.budget())?.next();
        Ok(Answer::of_complete_search(route.map(|route| self.along_route(&route)).transpose()?))
    }
}
