//! Moves that cost nothing can close cycles among the best routes, and a route may repeat no state.
//!
//! Every cycle lies in one strongly connected component, and a route that has left a component
//! never comes back. So backtracking is needed only inside a component, and sums serve between
//! them.

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::routes::{Onward, Totals};
use super::store::Id;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

/// The states of a route so far.
pub type Taken = FxHashSet<Id>;

/// The components of more than one state.
#[derive(Default)]
pub struct FreeCycles {
    component: FxHashMap<Id, usize>,
    /// For each component, the states outside it that its moves lead to.
    exits: Vec<Vec<Id>>,
}

impl FreeCycles {
    /// The states are numbered below `states`.
    pub fn find(onward: &Onward, states: usize) -> Self {
        let arrows =
            onward.iter().flat_map(|(&from, moves)| moves.iter().map(move |&(_, to)| [from, to]));
        let graph = Graph { order: states, directed: true, edges: arrows.collect() };
        let mut cycles = Self::default();
        for members in graph.strong_components().iter().filter(|members| members.len() > 1) {
            cycles.component.extend(members.iter().map(|&state| (state, cycles.exits.len())));
            let targets = members.iter().flat_map(|state| &onward[state]).map(|&(_, to)| to);
            let exits = targets.filter(|&to| !cycles.are_together(members[0], to)).collect();
            cycles.exits.push(exits);
        }
        cycles
    }

    pub fn are_together(&self, a: Id, b: Id) -> bool {
        self.component.get(&a).is_some_and(|ours| self.component.get(&b) == Some(ours))
    }

    /// The exits of a state's component, if it lies on a cycle.
    pub fn exits(&self, state: Id) -> Option<&[Id]> {
        self.component.get(&state).map(|&component| &self.exits[component][..])
    }

    /// Whether a route can go on from a state that it has just entered, and leave its component.
    pub fn can_leave(&self, onward: &Onward, state: Id, taken: &Taken) -> bool {
        let mut seen = Taken::from_iter([state]);
        let mut pending = vec![state];
        while let Some(from) = pending.pop() {
            for &(_, to) in &onward[&from] {
                if !self.are_together(state, to) {
                    return true;
                }
                if !taken.contains(&to) && seen.insert(to) {
                    pending.push(to);
                }
            }
        }
        false
    }

    /// The number of ways on from a state of a component, once its exits have their totals.
    pub fn total_from(
        &self,
        onward: &Onward,
        totals: &Totals,
        state: Id,
        mut taken: Taken,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        let mut ways_to_exit = FxHashMap::<Id, u64>::default();
        taken.insert(state);
        let mut route = vec![(state, onward[&state].iter())];
        while let Some((last, untried)) = route.last_mut() {
            budget.check()?;
            match untried.next() {
                Some(&(_, to)) if !self.are_together(state, to) => {
                    *ways_to_exit.entry(to).or_default() += 1
                }
                Some(&(_, to)) => {
                    if taken.insert(to) {
                        route.push((to, onward[&to].iter()));
                    }
                }
                None => {
                    taken.remove(last);
                    route.pop();
                }
            }
        }
        Ok(ways_to_exit.iter().map(|(exit, &ways)| &totals[exit] * ways).sum())
    }
}
