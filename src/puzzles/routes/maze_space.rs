//! A maze as the general search sees it. A state is a place, and then with weights the edge that
//! led there.

use super::MoveGraph;
use crate::kernels::search::{self, Route, Routes, Space, Successors, Want, Weighted};
use crate::limits::Budget;
use crate::report::{Error, Result};
use crate::syntax::ast::Operator;
use crate::value::{Value, arithmetic};

pub struct MazeSpace<'a> {
    pub move_graph: &'a MoveGraph,
    pub end: u32,
    /// Places that it may not enter, in increasing order.
    pub barred: &'a [u32],
}

/// The `index`-th number of a state.
pub fn number(state: &[u8], index: usize) -> u32 {
    let bytes = state[4 * index..].first_chunk().expect("the state was packed with this number");
    u32::from_le_bytes(*bytes)
}

/// A cost is `None` before the first move.
pub fn plus(spent: &Option<Value>, weight: &Value) -> Result<Option<Value>> {
    match spent {
        None => Ok(Some(weight.clone())),
        Some(spent) => arithmetic::apply(Operator::Add, spent, weight).map(Some),
    }
}

impl MazeSpace<'_> {
    pub fn best_routes(&mut self, start: u32, want: Want, budget: &Budget) -> Result<Routes> {
        let start = Successors::one(&start.to_le_bytes());
        if self.move_graph.weights().is_none() {
            return search::shortest(self, start, want, budget);
        }
        self.move_graph.check_weights()?;
        search::cheapest(self, start, want, budget)
    }

    pub fn places(route: &Route) -> Vec<u32> {
        route.keys.iter().map(|key| number(key, 0)).collect()
    }
}

impl Space for MazeSpace<'_> {
    type Error = Error;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<()> {
        let length = if self.move_graph.weights().is_some() { 8 } else { 4 };
        // Parallel edges make different routes.
        next.keep_repeats();
        for (to, edge) in self.move_graph.exits(number(state, 0)) {
            if self.barred.binary_search(&to).is_err() {
                let bytes = (u64::from(edge) << 32 | u64::from(to)).to_le_bytes();
                next.push_keyed(&bytes[..4], &bytes[..length]);
            }
        }
        Ok(())
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool> {
        Ok(number(state, 0) == self.end)
    }
}

impl Weighted for MazeSpace<'_> {
    type Cost = Option<Value>;

    fn after_move(&mut self, spent: &Self::Cost, _: &[u8], to: &[u8]) -> Result<Self::Cost> {
        plus(spent, &self.move_graph.exact_weights()[number(to, 1) as usize])
    }

    fn least_total(&mut self, spent: &Self::Cost, _: &[u8]) -> Result<Self::Cost> {
        Ok(spent.clone())
    }
}
