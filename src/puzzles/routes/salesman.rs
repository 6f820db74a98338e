//! The lightest tour of a graph with weights, by the general search over what has been visited
//! (Held and Karp, 1962).
//!
//! A state is three numbers: the vertex where it stands, the set of vertices that it has entered,
//! and its last edge.

use super::MoveGraph;
use super::maze_space::{number, plus};
use crate::kernels::routes::walk::Ends;
use crate::kernels::search::{self, Space, Successors, Want, Weighted};
use crate::limits::{Budget, Stop};
use crate::report::{Error, Result};
use crate::value::Value;

/// Stands for the vertex before the start, and for the edge from there.
const NOWHERE: u32 = u32::MAX;

struct TourSpace<'a> {
    move_graph: &'a MoveGraph,
    ends: Ends,
    all: u32,
}

/// The graph has at least three vertices.
pub fn least_total(move_graph: &MoveGraph, ends: Ends, budget: &Budget) -> Result<Option<Value>> {
    move_graph.check_weights()?;
    if move_graph.order() > 32 {
        return Err(Stop::TooLarge("the lightest tour is found for at most 32 vertices").into());
    }
    // A closed tour costs the same from any start.
    let ends = if ends.closed { Ends { closed: true, ..Ends::between(0, 0) } } else { ends };
    let mut salesman = TourSpace { move_graph, ends, all: u32::MAX >> (32 - move_graph.order()) };
    let start = Successors::one([NOWHERE, 0].map(u32::to_le_bytes).as_flattened());
    let mut routes = search::cheapest(&mut salesman, start, Want::One, budget)?;
    let Some(route) = routes.next() else { return Ok(None) };
    let places: Vec<_> = route.keys[1..].iter().map(|key| number(key, 0)).collect();
    move_graph.least_cost(&places).map(Some)
}

impl Space for TourSpace<'_> {
    type Error = Error;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<()> {
        let at = number(state, 0);
        let entered = number(state, 1);
        let mut push = |to: u32, entered: u32, edge: u32| {
            let bytes = [to, entered, edge].map(u32::to_le_bytes);
            next.push_keyed(bytes[..2].as_flattened(), bytes.as_flattened());
        };
        if at == NOWHERE {
            let starts =
                self.ends.start.map_or(0..self.move_graph.order() as u32, |start| start..start + 1);
            let starts = starts.filter(|&start| self.ends.closed || self.ends.end != Some(start));
            // A closed tour has yet to enter its start.
            for start in starts {
                push(start, u32::from(!self.ends.closed) << start, NOWHERE);
            }
            return Ok(());
        }
        for (to, edge) in self.move_graph.exits(at) {
            let is_new = entered >> to & 1 == 0;
            // The end may be entered only last.
            if is_new && (self.ends.end != Some(to) || entered | 1 << to == self.all) {
                push(to, entered | 1 << to, edge);
            }
        }
        next.keep_repeats();
        Ok(())
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool> {
        Ok(number(state, 1) == self.all)
    }
}

impl Weighted for TourSpace<'_> {
    type Cost = Option<Value>;

    fn after_move(&mut self, spent: &Self::Cost, _: &[u8], to: &[u8]) -> Result<Self::Cost> {
        match number(to, 2) {
            NOWHERE => Ok(None),
            edge => plus(spent, &self.move_graph.exact_weights()[edge as usize]),
        }
    }

    fn least_total(&mut self, spent: &Self::Cost, _: &[u8]) -> Result<Self::Cost> {
        Ok(spent.clone())
    }
}
