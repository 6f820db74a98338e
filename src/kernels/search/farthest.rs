//! The reachable state that is farthest from a goal: all the moves are recorded, and then followed
//! backwards from the goals by Dijkstra's search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::store::{Id, Store, Successors};
use super::{Space, Weighted};
use crate::limits::Budget;

/// A move, as the state that it leads to keeps it.
struct Arrival<C> {
    from: Id,
    cost: C,
    /// The place of the arrival at that state before this one, plus 1; or 0.
    earlier: usize,
}

/// By the number of moves. `None` if no goal is reached.
pub fn farthest<S: Space>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
) -> Result<Option<Vec<u8>>, S::Error> {
    search(space, start, budget, |_, _, _| Ok(()), |spent: &u32, ()| Ok(spent + 1))
}

/// By the cost of the moves, which `plus` adds.
pub fn costliest<S: Weighted>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
    plus: impl Fn(&S::Cost, &S::Cost) -> Result<S::Cost, S::Error>,
) -> Result<Option<Vec<u8>>, S::Error> {
    let cost =
        |space: &mut S, from: &[u8], to: &[u8]| space.after_move(&S::Cost::default(), from, to);
    search(space, start, budget, cost, plus)
}

fn search<S: Space, C, Total: Ord + Default>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
    mut cost: impl FnMut(&mut S, &[u8], &[u8]) -> Result<C, S::Error>,
    plus: impl Fn(&Total, &C) -> Result<Total, S::Error>,
) -> Result<Option<Vec<u8>>, S::Error> {
    let mut store = Store::new(start, budget);
    let mut moves = Vec::new();
    let mut arrivals = Vec::new();
    // For each state, the place of its latest arrival, plus 1.
    let mut latest = vec![0];
    // Of equally far states the one nearest the start comes out last, and so is the answer.
    let mut open = BinaryHeap::new();
    let mut from = 0;
    while (from as usize) < store.len() {
        if space.is_goal(store.state(from))? {
            open.push((Reverse(Total::default()), from));
        }
        store.expand(space, from, &mut moves)?;
        latest.resize(store.len(), 0);
        for step in &moves {
            let cost =
                cost(space, store.state(from), store.successors.state(step.choice as usize))?;
            arrivals.push(Arrival { from, cost, earlier: latest[step.to as usize] });
            latest[step.to as usize] = arrivals.len();
        }
        from += 1;
    }

    let mut is_settled = vec![false; store.len()];
    let mut last = None;
    while let Some((Reverse(total), state)) = open.pop() {
        if std::mem::replace(&mut is_settled[state as usize], true) {
            continue;
        }
        budget.check()?;
        last = Some(state);
        let mut place = latest[state as usize];
        while let Some(Arrival { from, cost, earlier }) =
            place.checked_sub(1).map(|it| &arrivals[it])
        {
            if !is_settled[*from as usize] {
                open.push((Reverse(plus(&total, cost)?), *from));
            }
            place = *earlier;
        }
    }
    Ok(last.map(|state| store.state(state).to_vec()))
}
