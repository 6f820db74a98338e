//! Counts paths in small dense graphs by the set that they have visited and where they stand (Held
//! and Karp, 1962).

use num_bigint::BigUint;

use super::walk::Ends;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::graph::Graph;

const MOST_VERTICES: usize = 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    All,
    Some,
}

/// `None` if the graph is too large, or the frontier method's price is lower. A closed route needs
/// three vertices.
pub fn count_if_cheaper(
    graph: &Graph,
    ends: Ends,
    visit: Visit,
    cost: Option<f64>,
    budget: &Budget,
) -> Stoppable<Option<BigUint>> {
    let order = graph.order;
    if !(3..=MOST_VERTICES).contains(&order)
        || cost.is_some_and(|cost| cost < (order << order) as f64 / 8.0)
    {
        return Ok(None);
    }
    let mut ways = vec![vec![0u128; order]; order];
    for &[from, to] in &graph.edges {
        ways[to as usize][from as usize] += 1;
        ways[from as usize][to as usize] += u128::from(!graph.directed);
    }
    let ends = if ends.closed { Ends { start: Some(0), ..Ends::CLOSED } } else { ends };
    // A path's last vertex is always in its set, so that bit is left out of the index.
    let index = |set: usize, last: usize| {
        (set >> (last + 1) << last | set & ((1 << last) - 1)) * order + last
    };
    let members = |set: usize| {
        let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    };
    budget.reserve_items::<u128>(order << (order - 1))?;
    let (mut paths, mut total, all) = (vec![0u128; order << (order - 1)], 0u128, (1 << order) - 1);
    for set in (1..=all).filter(|set: &usize| ends.start.is_none_or(|start| set >> start & 1 == 1))
    {
        if set % 1024 == 1023 {
            budget.report(set as u64, Some(all as u64), Unit::States);
        }
        budget.check()?;
        for last in members(set) {
            let before = set & !(1 << last);
            let count = members(before).fold(u128::from(before == 0), |count, previous| {
                count.saturating_add(
                    paths[index(before, previous)].saturating_mul(ways[last][previous]),
                )
            });
            paths[index(set, last)] = count;
            if (set == all || visit == Visit::Some)
                && ends.end.is_none_or(|end| end as usize == last)
            {
                total = total.saturating_add(count.saturating_mul(if ends.closed {
                    ways[0][last]
                } else {
                    1
                }));
            }
        }
    }
    Ok((total < u128::MAX).then(|| total.into()))
}
