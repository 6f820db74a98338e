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

/// The map that `explore` gives. `layers` has the number of states at each distance.
pub fn summary(layers: Vec<u64>, farthest: Value) -> Value {
    let states: u64 = layers.iter().sum();
    Value::record([("states", states.into()), ("layers", layers.into()), ("farthest", farthest)])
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
        if kind == Exploration::Graph {
            edges.push([from, to]);
        }
    })?;
    let unpack = |state| unpack(space, state);
    Ok(match kind {
        Exploration::Graph => {
            let graph = Graph { order: explored.states().len(), directed: true, edges };
            Network::named(graph, explored.states().map(unpack)).into()
        }
        Exploration::Layers => {
            let layers = explored.layers.iter().map(|&states| states as u64).collect();
            summary(layers, Value::list(explored.farthest().map(unpack)))
        }
    })
}
