//! Counts paths in small dense graphs by the set that they have visited and where they stand (Held
//! and Karp, 1962).

use num_bigint::BigUint;

use super::walk::Ends;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::Graph;
use crate::math::integers::bits;

const MOST_VERTICES: usize = 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    All,
    Some,
}

/// Whether the graph suits this method, and it costs less than a sweep with so many states, if
/// there is one.
pub fn is_cheaper(graph: &Graph, sweep_cost: Option<f64>) -> bool {
    let order = graph.order;
    if !(3..=MOST_VERTICES).contains(&order) {
        return false;
    }
    // A path is its start and, at each vertex, one of the exits or none. So this bounds the counts.
    let adjacency = graph.adjacency();
    let mut choices = (0..order).map(|vertex| adjacency.exits(vertex).len() as u128 + 1);
    let fits = choices.try_fold(order as u128, u128::checked_mul).is_some();
    // A state of this table is about an eighth of the work of a sweep's.
    fits && sweep_cost.is_none_or(|cost| cost >= (order << order) as f64 / 8.0)
}

/// The graph passes `is_cheaper`.
pub fn count(graph: &Graph, ends: Ends, visit: Visit, budget: &Budget) -> Stoppable<BigUint> {
    let order = graph.order;
    let mut edges_into = vec![vec![0u128; order]; order];
    for &[from, to] in &graph.edges {
        edges_into[to as usize][from as usize] += 1;
        edges_into[from as usize][to as usize] += u128::from(!graph.directed);
    }
    let ends = if ends.closed { Ends { start: Some(0), ..Ends::CLOSED } } else { ends };
    // A path's last vertex is always in its set, so that bit is left out of the index.
    let index = |set: usize, last: usize| {
        let others = set >> (last + 1) << last | set & ((1 << last) - 1);
        others * order + last
    };
    budget.reserve_items::<u128>(order << (order - 1))?;
    let mut paths = vec![0u128; order << (order - 1)];
    let mut total = 0u128;
    let all: usize = (1 << order) - 1;
    for set in (1..=all).filter(|set| ends.start.is_none_or(|start| set >> start & 1 == 1)) {
        if set % 1024 == 1023 {
            budget.report(set as u64, Some(all as u64), Unit::States);
        }
        budget.check()?;
        for last in bits(set as u64) {
            let before = set & !(1 << last);
            let mut count = u128::from(before == 0);
            for previous in bits(before as u64) {
                count += paths[index(before, previous)] * edges_into[last][previous];
            }
            paths[index(set, last)] = count;
            let has_visited = set == all || visit == Visit::Some;
            if has_visited && ends.end.is_none_or(|end| end as usize == last) {
                total += if ends.closed { count * edges_into[0][last] } else { count };
            }
        }
    }
    Ok(total.into())
}
