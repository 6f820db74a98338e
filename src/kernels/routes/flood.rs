//! Shortest routes where every move costs one and the places are numbered (Moore, 1959).
//!
//! With the numbers as indices no place is hashed, which makes this several times quicker than the
//! general search.

use num_bigint::BigUint;

use crate::limits::{Budget, Stoppable, Unit};

const UNSEEN: u32 = u32::MAX;

/// The places `0..order`, and a function that gives where each move from a place leads.
pub struct Flood<F> {
    pub order: usize,
    pub targets: F,
}

impl<F: Fn(u32) -> I, I: Iterator<Item = u32>> Flood<F> {
    /// The places of the first shortest route, in the order of the moves.
    pub fn route(&self, start: u32, end: u32, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        budget.reserve_items::<[u32; 2]>(self.order)?;
        let mut parents = vec![UNSEEN; self.order];
        let mut met = vec![start];
        let mut done = 0;
        parents[start as usize] = start;
        while parents[end as usize] == UNSEEN {
            let Some(&from) = met.get(done) else { return Ok(None) };
            budget.check()?;
            if done % 4096 == 0 {
                budget.report(met.len() as u64, None, Unit::States);
            }
            for to in (self.targets)(from) {
                if parents[to as usize] == UNSEEN {
                    parents[to as usize] = from;
                    met.push(to);
                }
            }
            done += 1;
        }
        let back =
            std::iter::successors(Some(end), |&at| (at != start).then(|| parents[at as usize]));
        let mut route: Vec<u32> = back.collect();
        route.reverse();
        Ok(Some(route))
    }

    /// How many routes are shortest. Only two layers of counts are kept, since each can have
    /// thousands of digits.
    pub fn count(&self, start: u32, end: u32, budget: &Budget) -> Stoppable<BigUint> {
        budget.reserve_items::<u32>(self.order)?;
        // Each place's number in the order of meeting, so a layer is a range of numbers.
        let mut numbers = vec![UNSEEN; self.order];
        let mut first = 0;
        let mut layer = vec![(start, BigUint::from(1u32))];
        numbers[start as usize] = 0;
        while numbers[end as usize] == UNSEEN {
            if layer.is_empty() {
                return Ok(BigUint::ZERO);
            }
            first += layer.len() as u32;
            budget.report(first.into(), None, Unit::States);
            for (from, routes) in std::mem::take(&mut layer) {
                budget.check()?;
                for to in (self.targets)(from) {
                    let number = &mut numbers[to as usize];
                    if *number == UNSEEN {
                        *number = first + layer.len() as u32;
                        layer.push((to, routes.clone()));
                    } else if *number >= first {
                        layer[(*number - first) as usize].1 += &routes;
                    }
                }
            }
        }
        Ok(layer.swap_remove((numbers[end as usize] - first) as usize).1)
    }
}
