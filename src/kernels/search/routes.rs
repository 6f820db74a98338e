//! The best routes that a search found, as a graph: counted by sums, indexed by those, and listed
//! one at a time. Only moves that cost nothing can close a cycle in it.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::free_cycles::{FreeCycles, Taken};
use super::store::{Id, Store};
use crate::kernels::{Lookup, Pick};
use crate::limits::{Budget, Stoppable};

pub(super) const START: Id = 0;

/// For each state on a best route, the moves that keep to one: each a choice and where it leads.
pub(super) type Onward = FxHashMap<Id, Vec<(u32, Id)>>;
/// For some of those states, the number of best routes that go on from there.
pub(super) type Totals = FxHashMap<Id, BigUint>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    One,
    All,
}

/// From the start to a goal. `choices[k]` is the successor of `states[k]` that was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub states: Vec<Vec<u8>>,
    pub keys: Vec<Vec<u8>>,
    pub choices: Vec<usize>,
}

impl Route {
    pub(super) fn along(store: &Store, steps: impl Iterator<Item = (u32, Id)>) -> Self {
        let (choices, ids): (Vec<_>, Vec<_>) =
            steps.map(|(choice, to)| (choice as usize, to)).unzip();
        let ids = || [0].into_iter().chain(ids.iter().copied());
        Self {
            states: ids().map(|id| store.state(id).to_vec()).collect(),
            keys: ids().map(|id| store.key(id).to_vec()).collect(),
            choices,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Arrival {
    from: Id,
    choice: u32,
}

const NO_ARRIVAL: Arrival = Arrival { from: Id::MAX, choice: 0 };
const NO_MORE: usize = usize::MAX;

/// For each state, the moves that reach it at its best known distance.
#[derive(Default)]
pub(super) struct Arrivals {
    /// A search for one route needs no others.
    first: Vec<Arrival>,
    /// For each state the latest of its others, and for each of those the one before.
    latest: Vec<usize>,
    others: Vec<(Arrival, usize)>,
    pub may_have_cycles: bool,
}

impl Arrivals {
    #[inline]
    pub fn add(&mut self, from: Id, choice: u32, to: Id) {
        let arrival = Arrival { from, choice };
        let to = to as usize;
        if self.first.len() <= to {
            self.first.resize(to + 1, NO_ARRIVAL);
        }
        if self.first[to] == NO_ARRIVAL {
            self.first[to] = arrival;
            return;
        }
        self.latest.resize(self.first.len(), NO_MORE);
        let previous = std::mem::replace(&mut self.latest[to], self.others.len());
        self.others.push((arrival, previous));
    }

    pub fn forget(&mut self, to: Id) {
        if let Some(first) = self.first.get_mut(to as usize) {
            *first = NO_ARRIVAL;
        }
        if let Some(latest) = self.latest.get_mut(to as usize) {
            *latest = NO_MORE;
        }
    }

    fn at(&self, to: Id) -> impl Iterator<Item = &Arrival> {
        let latest = self.latest.get(to as usize).and_then(|&index| self.others.get(index));
        let others = std::iter::successors(latest, |(_, previous)| self.others.get(*previous));
        let first = self.first.get(to as usize).filter(|&&first| first != NO_ARRIVAL);
        others.map(|(arrival, _)| arrival).chain(first)
    }
}

/// Iterating gives each route once.
pub struct Routes {
    store: Store,
    /// A goal has no moves.
    onward: Onward,
    cycles: FreeCycles,
    /// The route last given, as each state with the place of the move taken from it; `None` before
    /// the first.
    cursor: Option<Vec<(Id, usize)>>,
}

impl Routes {
    pub(super) fn new(
        store: Store,
        arrivals: &Arrivals,
        goals: Vec<Id>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut onward: Onward = goals.iter().map(|&goal| (goal, Vec::new())).collect();
        // Backwards from the goals, which meets only the states that lie on a best route.
        let mut pending = goals;
        while let Some(to) = pending.pop() {
            budget.check()?;
            for arrival in arrivals.at(to) {
                let moves = onward.entry(arrival.from).or_default();
                if moves.is_empty() {
                    pending.push(arrival.from);
                }
                moves.push((arrival.choice, to));
            }
        }
        for moves in onward.values_mut() {
            moves.sort_unstable();
        }
        let cycles = match arrivals.may_have_cycles {
            true => FreeCycles::find(&onward, store.len()),
            false => FreeCycles::default(),
        };
        Ok(Self { store, onward, cycles, cursor: None })
    }

    pub fn states_seen(&self) -> usize {
        self.store.len()
    }

    /// Of a state on a cycle, only a route that enters its component there needs the total.
    fn totals(&self, budget: &Budget) -> Stoppable<Totals> {
        let mut totals = Totals::default();
        let mut pending = if self.onward.is_empty() { Vec::new() } else { vec![START] };
        // A state stays on the stack until all that it leads to have their totals.
        while let Some(&state) = pending.last() {
            budget.check()?;
            if totals.contains_key(&state) {
                pending.pop();
                continue;
            }
            let targets = self.onward[&state].iter().map(|(_, to)| to);
            let exits = self.cycles.exits(state);
            let waiting = pending.len();
            let is_unknown = |to: &&Id| !totals.contains_key(to);
            match exits {
                Some(exits) => pending.extend(exits.iter().filter(is_unknown)),
                None => pending.extend(targets.clone().filter(is_unknown)),
            }
            if pending.len() > waiting {
                continue;
            }
            let total = match exits {
                Some(_) => self.cycles.total_from(
                    &self.onward,
                    &totals,
                    state,
                    Taken::default(),
                    budget,
                )?,
                None if self.onward[&state].is_empty() => 1u8.into(),
                None => targets.map(|to| &totals[to]).sum(),
            };
            totals.insert(state, total);
        }
        Ok(totals)
    }

    pub fn total(&self, budget: &Budget) -> Stoppable<BigUint> {
        Ok(self.totals(budget)?.remove(&START).unwrap_or(BigUint::ZERO))
    }

    /// One of the routes that iterating gives, found by passing over the moves whose routes all
    /// come before it.
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Route>> {
        let totals = self.totals(budget)?;
        let Some(total) = totals.get(&START) else { return Ok(Lookup::Absent) };
        let mut rank = match pick {
            Pick::At(index) if index >= total => return Ok(Lookup::Absent),
            Pick::At(index) => index.clone(),
            Pick::Random(random) => random.index_below(total),
        };
        let mut steps = Vec::new();
        let mut taken = Taken::default();
        let mut from = START;
        let mut moves = &self.onward[&START][..];
        while let [(choice, to), later @ ..] = moves {
            let through = match self.cycles.are_together(from, *to) {
                true if taken.contains(to) => &BigUint::ZERO,
                true => {
                    &self.cycles.total_from(&self.onward, &totals, *to, taken.clone(), budget)?
                }
                false => &totals[to],
            };
            if rank < *through {
                steps.push((*choice, *to));
                taken.insert(*to);
                from = *to;
                moves = &self.onward[to];
            } else {
                rank -= through;
                moves = later;
            }
        }
        Ok(Lookup::Found(Route::along(&self.store, steps.into_iter())))
    }

    /// Extends a route by the first move out of a state, from the place `least` on, after which it
    /// can still be finished. Gives where that leads.
    fn extend(&self, route: &mut Vec<(Id, usize)>, from: Id, least: usize) -> Option<Id> {
        let is_open = |to: Id| {
            if !self.cycles.are_together(from, to) {
                return true;
            }
            let before = route.iter().rev().map(|&(state, _)| state);
            let near = before.take_while(|&state| self.cycles.are_together(from, state));
            let taken: Taken = near.chain([from]).collect();
            !taken.contains(&to) && self.cycles.can_leave(&self.onward, to, &taken)
        };
        let moves = &self.onward[&from];
        let place = (least..moves.len()).find(|&place| is_open(moves[place].1))?;
        route.push((from, place));
        Some(moves[place].1)
    }

    /// Makes a route into the next one, or into the first; `None` after the last.
    fn advance(&self, route: &mut Vec<(Id, usize)>, has_begun: bool) -> Option<Route> {
        let mut state = START;
        if has_begun {
            state = loop {
                let (from, place) = route.pop()?;
                if let Some(to) = self.extend(route, from, place + 1) {
                    break to;
                }
            };
        }
        while let Some(to) = self.extend(route, state, 0) {
            state = to;
        }
        let steps = route.iter().map(|(from, place)| self.onward[from][*place]);
        Some(Route::along(&self.store, steps))
    }
}

impl Iterator for Routes {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        if self.onward.is_empty() {
            return None;
        }
        let has_begun = self.cursor.is_some();
        let mut cursor = self.cursor.take().unwrap_or_default();
        let route = self.advance(&mut cursor, has_begun);
        self.cursor = Some(cursor);
        route
    }
}
