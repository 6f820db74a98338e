//! A* (Hart, Nilsson and Raphael, 1968), which without an estimate is Dijkstra's search.
//!
//! A state is opened again when a cheaper way to it turns up, so the estimate need only never be
//! too high.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::Space;
use super::routes::{Arrivals, Routes, START, Want};
use super::store::{Store, Successors};
use crate::limits::Budget;

pub trait Weighted: Space {
    /// The default is zero.
    type Cost: Ord + Clone + Default;

    /// `spent` plus the cost of one move, which is 0 or more.
    fn after_move(
        &mut self,
        spent: &Self::Cost,
        from: &[u8],
        to: &[u8],
    ) -> Result<Self::Cost, Self::Error>;

    /// `spent` plus a lower bound on what it still costs to reach a goal.
    fn least_total(&mut self, spent: &Self::Cost, state: &[u8]) -> Result<Self::Cost, Self::Error>;
}

pub fn cheapest<S: Weighted>(
    space: &mut S,
    start: Successors,
    want: Want,
    budget: &Budget,
) -> Result<Routes, S::Error> {
    let mut store = Store::new(start, budget);
    let mut arrivals = Arrivals::default();
    let mut moves = Vec::new();
    let mut goals = Vec::new();
    let mut spent = vec![S::Cost::default()];
    // Among equal bounds the deepest goes first, being nearest a goal.
    let mut open =
        BinaryHeap::from([(Reverse(S::Cost::default()), S::Cost::default(), Reverse(0))]);
    while let Some((Reverse(bound), so_far, Reverse(from))) = open.pop() {
        if goals.first().is_some_and(|&goal| bound > spent[goal as usize]) {
            break;
        }
        // A cheaper way to this state was found after this entry was queued.
        if so_far > spent[from as usize] {
            continue;
        }
        if space.is_goal(store.state(from))? {
            goals.push(from);
            match want {
                Want::One => break,
                Want::All => continue,
            }
        }
        store.expand(space, from, &mut moves)?;
        spent.resize(store.len(), S::Cost::default());
        for step in &moves {
            let next = store.successors.state(step.choice as usize);
            let cost = space.after_move(&so_far, store.state(from), next)?;
            let comparison =
                if step.is_new { Ordering::Less } else { cost.cmp(&spent[step.to as usize]) };
            match comparison {
                Ordering::Less => {
                    arrivals.forget(step.to);
                    arrivals.add(from, step.choice, step.to);
                    let least_total = space.least_total(&cost, next)?;
                    open.push((Reverse(least_total), cost.clone(), Reverse(step.to)));
                    spent[step.to as usize] = cost;
                }
                // No route comes back to the start, or stays where it is.
                Ordering::Equal if want == Want::All && step.to != START && step.to != from => {
                    arrivals.may_have_cycles |= cost == so_far;
                    arrivals.add(from, step.choice, step.to)
                }
                _ => {}
            }
        }
    }
    Ok(Routes::new(store, &arrivals, goals, budget)?)
}
