//! Breadth-first search (Moore, 1959). States are numbered as they are met, so a layer is a range
//! of numbers.

use super::Space;
use super::routes::{Arrivals, Routes, Want};
use super::store::{Id, Store, Successors};
use crate::limits::Budget;

/// The routes with the fewest moves; there are none only if every reachable state was seen.
pub fn shortest<S: Space>(
    space: &mut S,
    start: Successors,
    want: Want,
    budget: &Budget,
) -> Result<Routes, S::Error> {
    let mut store = Store::new(start, budget);
    let mut arrivals = Arrivals::default();
    let mut moves = Vec::new();
    let mut goals = if space.is_goal(store.state(0))? { vec![0] } else { Vec::new() };
    let mut layer: std::ops::Range<Id> = 0..1;
    'search: while goals.is_empty() && !layer.is_empty() {
        for from in layer.clone() {
            store.expand(space, from, &mut moves)?;
            for step in &moves {
                // A state that this layer has already reached is just as near by this move.
                if step.is_new || (want == Want::All && step.to >= layer.end) {
                    arrivals.add(from, step.choice, step.to);
                }
                if step.is_new && space.is_goal(store.state(step.to))? {
                    goals.push(step.to);
                    if want == Want::One {
                        break 'search;
                    }
                }
            }
        }
        layer = layer.end..store.len() as Id;
    }
    Ok(Routes::new(store, &arrivals, goals, budget)?)
}

/// All that the start reaches, numbered from 0 in order of distance.
pub struct Explored {
    store: Store,
    /// How many states lie at each distance.
    pub layers: Vec<usize>,
}

impl Explored {
    pub fn states(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        (0..self.store.len() as Id).map(|id| self.store.state(id))
    }

    pub fn farthest(&self) -> impl Iterator<Item = &[u8]> {
        let last_layer = self.layers.last().expect("the start is a layer");
        self.states().skip(self.store.len() - last_layer)
    }
}

/// Visits every reachable state, and tells `on_move` the numbers of the two ends of each move.
pub fn explore<S: Space>(
    space: &mut S,
    start: Successors,
    budget: &Budget,
    mut on_move: impl FnMut(u32, u32),
) -> Result<Explored, S::Error> {
    let mut store = Store::new(start, budget);
    let mut layers = Vec::new();
    let mut moves = Vec::new();
    let mut layer: std::ops::Range<Id> = 0..1;
    while !layer.is_empty() {
        layers.push(layer.len());
        for from in layer.clone() {
            store.expand(space, from, &mut moves)?;
            for step in &moves {
                on_move(from, step.to);
            }
        }
        layer = layer.end..store.len() as Id;
    }
    Ok(Explored { store, layers })
}
