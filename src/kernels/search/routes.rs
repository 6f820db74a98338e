//! The best routes that a search found, as a graph without cycles: counted by sums, indexed by
//! those, and listed one at a time.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::store::{Id, Store};
use crate::kernels::{Lookup, Pick};
use crate::limits::{Budget, Stoppable};

const START: Id = 0;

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
    /// The moves that lie on a best route. A goal has none.
    onward: FxHashMap<Id, Vec<(u32, Id)>>,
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
        let mut onward: FxHashMap<Id, Vec<(u32, Id)>> =
            goals.iter().map(|&goal| (goal, Vec::new())).collect();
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
        Ok(Self { store, onward, cursor: None })
    }

    pub fn states_seen(&self) -> usize {
        self.store.len()
    }

    /// For each state that lies on a best route, the number that go on from it.
    fn totals(&self, budget: &Budget) -> Stoppable<FxHashMap<Id, BigUint>> {
        let mut totals: FxHashMap<Id, BigUint> = FxHashMap::default();
        let mut pending = if self.onward.is_empty() { Vec::new() } else { vec![START] };
        // A state stays on the stack until all that it leads to have their totals.
        while let Some(&state) = pending.last() {
            budget.check()?;
            let targets = self.onward[&state].iter().map(|&(_, to)| to);
            let waiting = pending.len();
            pending.extend(targets.clone().filter(|to| !totals.contains_key(to)));
            if pending.len() == waiting {
                let is_goal = self.onward[&state].is_empty();
                let total = if is_goal { 1u8.into() } else { targets.map(|to| &totals[&to]).sum() };
                totals.insert(state, total);
                pending.pop();
            }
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
        let mut moves = &self.onward[&START][..];
        while let [(choice, to), later @ ..] = moves {
            if rank < totals[to] {
                steps.push((*choice, *to));
                moves = &self.onward[to];
            } else {
                rank -= &totals[to];
                moves = later;
            }
        }
        Ok(Lookup::Found(Route::along(&self.store, steps.into_iter())))
    }
}

impl Iterator for Routes {
    type Item = Route;

    fn next(&mut self) -> Option<Route> {
        let mut state = START;
        if let Some(cursor) = &mut self.cursor {
            state = loop {
                let (from, place) = cursor.pop()?;
                if let Some(&(_, to)) = self.onward[&from].get(place + 1) {
                    cursor.push((from, place + 1));
                    break to;
                }
            };
        }
        let cursor = self.cursor.get_or_insert_default();
        while let Some(&(_, to)) = self.onward.get(&state)?.first() {
            cursor.push((state, 0));
            state = to;
        }
        let steps = cursor.iter().map(|(from, place)| self.onward[from][*place]);
        Some(Route::along(&self.store, steps))
    }
}
