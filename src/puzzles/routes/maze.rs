//! From one place to another: by the shortest ways, or by all that visit no place twice.

use std::rc::Rc;

use num_bigint::BigUint;

use super::MoveGraph;
use super::maze_space::{MazeSpace, number};
use super::paths::{Marks, VertexSteps};
use crate::kernels::routes::flood::Flood;
use crate::kernels::routes::mazes::{SimplePaths, count_simple_paths};
use crate::kernels::routes::walk::{Ends, edge_of};
use crate::kernels::search::{self, Routes, Successors, Want};
use crate::puzzles::exploration::explore;
use crate::puzzles::{Exploration, Proof, Puzzle, Reason, UpTo};
use crate::report::{Result, grouped};
use crate::value::{Cx, Path, Value, ValueIter, iter_with};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solutions {
    Shortest,
    Simple,
}

pub struct Maze {
    pub move_graph: Rc<MoveGraph>,
    pub start: u32,
    pub end: u32,
    pub solutions: Solutions,
}

impl Maze {
    fn maze_space(&self) -> MazeSpace<'_> {
        MazeSpace { move_graph: &self.move_graph, end: self.end, barred: &[] }
    }

    fn best_routes(&self, cx: Cx, want: Want) -> Result<Routes> {
        self.maze_space().best_routes(self.start, want, cx.budget())
    }

    fn flood(&self) -> Option<Flood<impl Fn(u32) -> smallvec::IntoIter<[u32; 8]>>> {
        let targets = |place: u32| self.move_graph.targets(place).into_iter();
        self.move_graph
            .weights()
            .is_none()
            .then_some(Flood { order: self.move_graph.order(), targets })
    }

    fn best_route(&self, cx: Cx) -> Result<Option<Vec<u32>>> {
        match self.flood() {
            Some(flood) => Ok(flood.route(self.start, self.end, cx.budget())?),
            None => Ok(self.best_routes(cx, Want::One)?.next().as_ref().map(MazeSpace::places)),
        }
    }

    fn path(&self, places: Vec<u32>, cost: Value) -> Path {
        Path::new(VertexSteps { move_graph: self.move_graph.clone(), places, marks: Marks::Arrows })
            .with_cost(cost)
    }

    fn cheapest_path(&self, places: Vec<u32>) -> Result<Path> {
        let cost = self.move_graph.least_cost(&places)?;
        Ok(self.path(places, cost))
    }

    fn solution(&self, places: Option<Vec<u32>>) -> Result<Option<Value>> {
        places.map(|places| self.cheapest_path(places).map(Value::from)).transpose()
    }

    /// The places that these moves pass, and for each place whether it is now barred.
    fn follow(&self, cx: Cx, moves: &[Value]) -> Result<(Vec<u32>, Vec<bool>)> {
        let (mut places, mut barred) = (vec![self.start], vec![false; self.move_graph.order()]);
        barred[self.start as usize] = self.solutions == Solutions::Simple;
        for (done, wanted) in moves.iter().enumerate() {
            cx.budget().check()?;
            let at = places[done];
            let Some(to) = self
                .move_graph
                .find(wanted)
                .filter(|&to| !barred[to as usize] && self.move_graph.ways(at, to) > 0)
            else {
                return Err(self.move_graph.illegal(
                    done,
                    wanted,
                    at,
                    self.move_graph.moves(at, |to| !barred[to as usize]),
                ));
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

    fn solutions(self: Rc<Self>, cx: Cx) -> Result<Box<dyn ValueIter>> {
        if self.solutions == Solutions::Shortest {
            let mut routes = self.best_routes(cx, Want::All)?;
            return Ok(iter_with(move |_| {
                self.solution(routes.next().as_ref().map(MazeSpace::places))
            }));
        }
        let graph = self.move_graph.graph(cx.budget())?;
        let mut paths = SimplePaths::new(&graph, self.start, self.end);
        Ok(iter_with(move |cx| {
            let Some(walk) = paths.next(cx.budget())? else { return Ok(None) };
            let cost = self.move_graph.cost(walk.moves.iter().map(|&step| edge_of(step)))?;
            Ok(Some(self.path(walk.vertices(&graph).collect(), cost).into()))
        }))
    }

    fn solve(self: Rc<Self>, cx: Cx) -> Result<Option<Value>> {
        if self.solutions == Solutions::Simple && self.move_graph.check_weights().is_err() {
            return self.solutions(cx)?.next(cx);
        }
        self.solution(self.best_route(cx)?)
    }

    fn distance(self: Rc<Self>, cx: Cx) -> Result<Option<Value>> {
        self.best_route(cx)?.map(|places| self.move_graph.least_cost(&places)).transpose()
    }

    fn count(&self, cx: Cx) -> Result<Option<BigUint>> {
        Ok(Some(match self.solutions {
            Solutions::Shortest => match self.flood() {
                Some(flood) => flood.count(self.start, self.end, cx.budget())?,
                None => self.best_routes(cx, Want::All)?.total(cx.budget())?,
            },
            Solutions::Simple => count_simple_paths(
                &self.move_graph.graph(cx.budget())?,
                self.start,
                self.end,
                cx.budget(),
            )?,
        }))
    }

    fn check_up_to(&self, up_to: UpTo) -> Result<()> {
        self.move_graph.check_up_to(up_to)
    }

    /// A reverse has the wrong ends, unless a symmetry swaps them back.
    fn count_classes(&self, cx: Cx, up_to: UpTo) -> Result<Option<BigUint>> {
        if up_to.symmetry { Ok(None) } else { self.count(cx) }
    }

    fn images(&self, _: Cx, solution: &Value, up_to: UpTo) -> Result<Vec<Value>> {
        Ok(self.move_graph.images(solution, Ends::between(self.start, self.end), up_to))
    }

    fn exhausted(&self, cx: Cx) -> Result<Proof> {
        let start = Successors::one(&self.start.to_le_bytes());
        let reached =
            search::explore(&mut self.maze_space(), start, cx.budget(), |_, _| ())?.states().len();
        let text = format!(
            "From {} the moves reach {} of the {}, and {} is not among them.",
            self.move_graph.word(self.start),
            grouped(reached),
            self.move_graph.counted(self.move_graph.order()),
            self.move_graph.word(self.end)
        );
        Ok(Proof::new(Reason::Search, text).with("states", reached))
    }

    fn fault(&self, cx: Cx, answer: &Value) -> Result<Option<Proof>> {
        let judge = |places: Vec<u32>| {
            let ends = self.move_graph.bad_ends(
                Ends::between(self.start, self.end),
                places[0],
                places[places.len() - 1],
            );
            self.move_graph.bad_step(&places, self.solutions == Solutions::Simple).or(ends)
        };
        Ok(self.move_graph.read(cx, answer)?.map_or_else(Some, judge))
    }

    fn explore(&self, cx: Cx, kind: Exploration) -> Result<Value> {
        let start = Successors::one(&self.start.to_le_bytes());
        explore(kind, &mut self.maze_space(), start, cx.budget(), |_, state| {
            self.move_graph.name_of(number(state, 0))
        })
    }

    fn replay(&self, cx: Cx, moves: &[Value]) -> Result<Path> {
        self.cheapest_path(self.follow(cx, moves)?.0)
    }

    fn legal_moves(&self, cx: Cx, moves: &[Value]) -> Result<Vec<Value>> {
        let (places, barred) = self.follow(cx, moves)?;
        Ok(self.move_graph.moves(places[moves.len()], |to| !barred[to as usize]))
    }

    fn best_move(&self, cx: Cx, moves: &[Value]) -> Result<Option<Value>> {
        let (places, barred) = self.follow(cx, moves)?;
        let barred: Vec<u32> =
            (0..barred.len() as u32).filter(|&place| barred[place as usize]).collect();
        let mut maze_space = MazeSpace { barred: &barred, ..self.maze_space() };
        let route = maze_space.best_routes(places[moves.len()], Want::One, cx.budget())?.next();
        Ok(route.and_then(|route| Some(self.move_graph.name_of(number(route.keys.get(1)?, 0)))))
    }
}
