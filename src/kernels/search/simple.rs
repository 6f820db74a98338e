//! Routes of any length that repeat no state and end at the first goal they meet.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Space;
use super::routes::{Arrivals, Route, Routes};
use super::store::{Id, Move, Store, Successors};
use crate::kernels::Outcome;
use crate::kernels::share::{Portion, Share};
use crate::limits::Budget;

const NO_LIMIT: u64 = u64::MAX;

/// Some route. It dives, which finds deep goals, and in turn takes the oldest state, which no
/// endless branch can starve.
pub fn any_route<S: Space>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
) -> Result<Routes, S::Error> {
    let mut store = Store::new(start, budget);
    let mut arrivals = Arrivals::default();
    let mut moves = Vec::new();
    let mut dive = Vec::new();
    let mut oldest = 0;
    let mut opened = vec![false];
    let mut goals = Vec::new();
    for turn in 0usize.. {
        let dives = turn % 4 != 3;
        let newest = if dives { dive.pop() } else { None };
        let from = match newest {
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
        Self {
            store: Store::new(start, budget),
            nodes: vec![Node::default()],
            moves: Vec::new(),
            route: Vec::new(),
            budget: budget.clone(),
        }
    }

    pub fn next<S: Space>(&mut self, space: &mut S) -> Result<Option<Route>, S::Error> {
        if self.advance(space, Mode::List, NO_LIMIT)? != Outcome::Found(()) {
            return Ok(None);
        }
        let steps = self.route[1..].iter().map(|frame| (frame.choice, frame.state));
        Ok(Some(Route::along(&self.store, steps)))
    }

    /// A count that the remembered totals keep short is not divided.
    pub fn count<S: Space>(mut self, space: &mut S, share: Share) -> Result<Portion, S::Error> {
        const MOVES_PER_STATE: u64 = 256;
        let limit = if share == Share::WHOLE { NO_LIMIT } else { MOVES_PER_STATE };
        if self.advance(space, Mode::Count, limit)? == Outcome::Exhausted {
            let total = self.nodes[0].total.take().expect("the search has left the start");
            return share.undivided(|| Ok(total));
        }
        self.count_parts(space, share, share.parts_wanted()).map(Portion::Divided)
    }

    /// One share of the routes, which are cut into about so many parts.
    pub(super) fn count_parts<S: Space>(
        &mut self,
        space: &mut S,
        share: Share,
        parts: usize,
    ) -> Result<BigUint, S::Error> {
        let prefixes = self.divide(space, parts)?;
        let mut total = BigUint::ZERO;
        for (_, prefix) in prefixes.iter().enumerate().filter(|&(part, _)| share.has_part(part)) {
            self.stand_at(space, prefix)?;
            // Only the last frame goes on, and the first gathers what it finds.
            for frame in &mut self.route[..prefix.len() - 1] {
                frame.untried = 0..0;
                // Some of its moves are left out, so its total must not be remembered.
                frame.met_cycle = true;
            }
            self.advance(space, Mode::Count, NO_LIMIT)?;
            total += self.nodes[0].total.take().expect("the search has left the start");
        }
        Ok(total)
    }

    /// Abandons the route, and enters these states in turn.
    fn stand_at<S: Space>(&mut self, space: &mut S, states: &[Id]) -> Result<(), S::Error> {
        for frame in self.route.drain(..) {
            self.nodes[frame.state as usize].on_route = false;
        }
        for &state in states {
            // The choice matters only to a listing.
            self.enter(space, state, 0)?;
        }
        Ok(())
    }

    /// Beginnings of routes, as their states, that divide the routes among them.
    fn divide<S: Space>(&mut self, space: &mut S, wanted: usize) -> Result<Vec<Vec<Id>>, S::Error> {
        let mut finished = Vec::new();
        let mut open = VecDeque::from([vec![0]]);
        while finished.len() + open.len() < wanted
            && let Some(prefix) = open.pop_front()
        {
            self.budget.check()?;
            self.stand_at(space, &prefix)?;
            let last = &self.route[prefix.len() - 1];
            for step in &self.moves[last.untried.clone()] {
                if !self.nodes[step.to as usize].on_route {
                    open.push_back([&prefix[..], &[step.to]].concat());
                }
            }
            if self.nodes[last.state as usize].is_goal {
                finished.push(prefix);
            }
        }
        finished.extend(open);
        Ok(finished)
    }

    /// Goes on until a listing stands on a goal, or all is tried. It gives up when it has tried
    /// more than so many moves for each state that it knows.
    fn advance<S: Space>(
        &mut self,
        space: &mut S,
        mode: Mode,
        moves_per_state: u64,
    ) -> Result<Outcome<()>, S::Error> {
        let has_begun = self.nodes[0].moves.is_some();
        if !has_begun && self.enter(space, 0, 0)? && mode == Mode::List {
            return Ok(Outcome::Found(()));
        }
        let mut tried: u64 = 0;
        while let Some(frame) = self.route.last_mut() {
            self.budget.check()?;
            tried += 1;
            if tried > moves_per_state.saturating_mul(self.nodes.len() as u64) {
                return Ok(Outcome::GaveUp);
            }
            let Some(index) = frame.untried.next() else {
                self.leave();
                continue;
            };
            let step = self.moves[index];
            match &self.nodes[step.to as usize] {
                Node { on_route: true, .. } => frame.met_cycle = true,
                // A listing must visit each route, so it can pass over only a part that has none.
                Node { total: Some(total), .. } if mode == Mode::Count || total.is_zero() => {
                    frame.found += total
                }
                _ => {
                    let is_goal = self.enter(space, step.to, step.choice)?;
                    if is_goal && mode == Mode::List {
                        return Ok(Outcome::Found(()));
                    }
                }
            }
        }
        Ok(Outcome::Exhausted)
    }

    /// Steps onto a state, and says whether it is a goal.
    fn enter<S: Space>(&mut self, space: &mut S, state: Id, choice: u32) -> Result<bool, S::Error> {
        if self.nodes[state as usize].moves.is_none() {
            let is_goal = space.is_goal(self.store.state(state))?;
            let mut moves = Vec::new();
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
        let untried = node.moves.clone().expect("the state has just been expanded, if not before");
        let found = u32::from(node.is_goal).into();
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
