//! Routes of any length that repeat no state and end at the first goal they meet.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Space;
use super::routes::{Arrivals, Route, Routes};
use super::store::{Id, Move, Store, Successors};
use crate::limits::Budget;

/// Some route. It dives, which finds deep goals, and in turn takes the oldest state, which no
/// endless branch can starve.
pub fn any_route<S: Space>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
) -> Result<Routes, S::Error> {
    let mut store = Store::new(start, budget);
    let (mut arrivals, mut moves) = (Arrivals::default(), Vec::new());
    let (mut dive, mut oldest, mut opened) = (Vec::new(), 0, vec![false]);
    let mut goals = Vec::new();
    for turn in 0usize.. {
        let dives = turn % 4 != 3;
        let from = match if dives { dive.pop() } else { None } {
            Some(newest) => newest,
            None if oldest == store.len() => break,
            None => {
                oldest += 1;
                oldest as Id - 1
            }
        };
        if std::mem::replace(&mut opened[from as usize], true) {
            continue;
        }
        if space.is_goal(store.state(from))? {
            goals.push(from);
            break;
        }
        store.expand(space, from, &mut moves)?;
        opened.resize(store.len(), false);
        for step in moves.iter().rev() {
            if step.is_new {
                arrivals.add(from, step.choice, step.to);
            }
            if dives && !opened[step.to as usize] {
                dive.push(step.to);
            }
        }
    }
    Ok(Routes::new(store, &arrivals, goals, budget)?)
}

#[derive(Clone, Default)]
struct Node {
    moves: Option<Range<usize>>,
    is_goal: bool,
    on_route: bool,
    /// Known once no cycle was met below it, for then the way here cannot matter.
    total: Option<BigUint>,
}

struct Frame {
    state: Id,
    choice: u32,
    untried: Range<usize>,
    found: BigUint,
    met_cycle: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    List,
    Count,
}

/// Backtracking that expands each state once and remembers the totals of the parts without cycles.
pub struct SimpleRoutes {
    store: Store,
    nodes: Vec<Node>,
    moves: Vec<Move>,
    route: Vec<Frame>,
    budget: Budget,
}

impl SimpleRoutes {
    pub fn new(start: Successors, budget: &Budget) -> Self {
        let (store, nodes) = (Store::new(start, budget), vec![Node::default()]);
        Self { store, nodes, moves: Vec::new(), route: Vec::new(), budget: budget.clone() }
    }

    pub fn next<S: Space>(&mut self, space: &mut S) -> Result<Option<Route>, S::Error> {
        let found = self.advance(space, Mode::List)?;
        Ok(found.then(|| {
            Route::along(
                &self.store,
                self.route[1..].iter().map(|frame| (frame.choice, frame.state)),
            )
        }))
    }

    pub fn total<S: Space>(mut self, space: &mut S) -> Result<BigUint, S::Error> {
        self.advance(space, Mode::Count)?;
        Ok(self.nodes[0].total.take().unwrap_or_default())
    }

    /// Goes on until a listing stands on a goal, or all is tried.
    fn advance<S: Space>(&mut self, space: &mut S, mode: Mode) -> Result<bool, S::Error> {
        if self.nodes[0].moves.is_none() && self.enter(space, 0, 0)? && mode == Mode::List {
            return Ok(true);
        }
        while let Some(frame) = self.route.last_mut() {
            self.budget.check()?;
            let Some(index) = frame.untried.next() else {
                self.leave();
                continue;
            };
            let step = self.moves[index];
            match &self.nodes[step.to as usize] {
                Node { on_route: true, .. } => frame.met_cycle = true,
                Node { total: Some(total), .. } if mode == Mode::Count || total.is_zero() => {
                    frame.found += total
                }
                _ => {
                    if self.enter(space, step.to, step.choice)? && mode == Mode::List {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Steps onto a state, and says whether it is a goal.
    fn enter<S: Space>(&mut self, space: &mut S, state: Id, choice: u32) -> Result<bool, S::Error> {
        if self.nodes[state as usize].moves.is_none() {
            let (is_goal, mut moves) = (space.is_goal(self.store.state(state))?, Vec::new());
            if !is_goal {
                self.store.expand(space, state, &mut moves)?;
                self.nodes.resize(self.store.len(), Node::default());
            }
            let range = self.moves.len()..self.moves.len() + moves.len();
            self.moves.extend(moves);
            self.nodes[state as usize] = Node { moves: Some(range), is_goal, ..Node::default() };
        }
        let node = &mut self.nodes[state as usize];
        node.on_route = true;
        let (untried, found) =
            (node.moves.clone().unwrap_or_default(), u32::from(node.is_goal).into());
        self.route.push(Frame { state, choice, untried, found, met_cycle: false });
        Ok(node.is_goal)
    }

    fn leave(&mut self) {
        let Some(done) = self.route.pop() else { return };
        let node = &mut self.nodes[done.state as usize];
        node.on_route = false;
        if let Some(parent) = self.route.last_mut() {
            parent.found += &done.found;
            parent.met_cycle |= done.met_cycle;
        }
        if !done.met_cycle || self.route.is_empty() {
            node.total = Some(done.found);
        }
    }
}
