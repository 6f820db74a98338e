//! `explore(p)` and `graph(p)`, for any puzzle that the general search can run.

use crate::kernels::search::{self, Space, Successors};
use crate::limits::Budget;
use crate::math::graph::Graph;
use crate::report::{Error, Result};
use crate::value::{Network, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exploration {
    /// The map that `explore` gives.
    Layers,
    /// A vertex for each state and an arrow for each move.
    Graph,
}

/// `unpack` gives the script value of a packed state.
pub fn explore<S: Space>(
    kind: Exploration,
    space: &mut S,
    start: Successors,
    budget: &Budget,
    unpack: impl Fn(&S, &[u8]) -> Value,
) -> Result<Value>
where
    Error: From<S::Error>,
{
    let mut edges = Vec::new();
    let explored = search::explore(space, start, budget, |from, to| {
        edges.extend(Some([from, to]).filter(|_| kind == Exploration::Graph))
    })?;
    let (order, unpack) = (explored.states().len(), |state| unpack(space, state));
    Ok(match kind {
        Exploration::Graph => {
            Network::named(Graph { order, directed: true, edges }, explored.states().map(unpack))
                .into()
        }
        Exploration::Layers => Value::record([
            ("states", order.into()),
            ("layers", explored.layers.clone().into()),
            ("farthest", Value::list(explored.farthest().map(unpack))),
        ]),
    })
}
