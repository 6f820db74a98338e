//! `explore(p)` and `graph(p)`, for any puzzle that the general search can run.

use crate::kernels::search::{Space, Successors, explore};
use crate::limits::Budget;
use crate::math::graph::Graph;
use crate::report::{Error, Result};
use crate::value::{Network, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survey {
    /// The map that `explore` gives.
    Layers,
    /// A vertex for each state and an arrow for each move.
    Graph,
}

/// `unpack` gives the script value of a packed state.
pub fn survey<S: Space>(
    survey: Survey,
    space: &mut S,
    start: Successors,
    budget: &Budget,
    unpack: impl Fn(&S, &[u8]) -> Value,
) -> Result<Value>
where
    Error: From<S::Error>,
{
    let mut edges = Vec::new();
    let explored = explore(space, start, budget, |from, to| {
        edges.extend(Some([from, to]).filter(|_| survey == Survey::Graph))
    })?;
    let (order, unpack) = (explored.states().len(), |state| unpack(space, state));
    Ok(match survey {
        Survey::Graph => {
            Network::named(Graph { order, directed: true, edges }, explored.states().map(unpack))
                .into()
        }
        Survey::Layers => Value::record([
            ("states", order.into()),
            ("layers", explored.layers.clone().into()),
            ("farthest", Value::list(explored.farthest().map(unpack))),
        ]),
    })
}
