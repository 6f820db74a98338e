//! Finds games that the beam misses, in which there is hardly a peg to spare: draw numbers of jumps
//! that balance every hole, and look for an order in which they can be played (Kiyomi and Matsui,
//! 2001).

use rustc_hash::FxHashSet;

use super::balance::{self, Case};
use super::layout::{Jump, Position};
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

/// Numbers that can be ordered at all are mostly ordered at once, so it pays to give up early and
/// draw again.
const MAX_POSITIONS: usize = 3000;

/// A depth-first search for an order in which to play given numbers of jumps.
struct OrderSearch<'a> {
    jumps: &'a [Jump],
    /// Each jump in use, and how many more times it must be played.
    quotas: Vec<(usize, usize)>,
    played: Vec<usize>,
    seen: FxHashSet<Position>,
}

impl OrderSearch<'_> {
    fn finish(&mut self, position: Position) -> bool {
        if self.seen.len() >= MAX_POSITIONS || !self.seen.insert(position.clone()) {
            return false;
        }
        for index in 0..self.quotas.len() {
            let (jump, quota) = self.quotas[index];
            if quota > 0 && self.jumps[jump].is_legal(&position) {
                self.quotas[index].1 -= 1;
                self.played.push(jump);
                if self.finish(self.jumps[jump].after(&position)) {
                    return true;
                }
                self.played.pop();
                self.quotas[index].1 += 1;
            }
        }
        self.quotas.iter().all(|&(_, quota)| quota == 0)
    }
}

/// Tries `draws` sets of numbers, which depend only on the case and on `draws`.
pub fn search(
    jumps: &[Jump],
    case: &Case,
    draws: usize,
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    let mut random = Random::new(draws as u64);
    for _ in 0..draws {
        let costs: Vec<f64> = jumps.iter().map(|_| random.unit()).collect();
        let Some(times) = balance::cheap_numbers(jumps, case, &costs, budget)? else {
            return Ok(None);
        };
        let quotas = times.into_iter().enumerate().filter(|&(_, times)| times > 0).collect();
        let mut order =
            OrderSearch { jumps, quotas, played: Vec::new(), seen: FxHashSet::default() };
        if order.finish(case.ends[0].clone()) {
            let mut reached = case.ends[0].clone();
            for &jump in &order.played {
                reached = jumps[jump].after(&reached);
            }
            // The numbers came from floating point.
            if reached.iter().zip(&case.ends[1]).all(|(peg, hole)| peg != hole) {
                let [opening, ending] = &case.fixed;
                let game = opening.iter().chain(&order.played).chain(ending.iter().rev());
                return Ok(Some(game.copied().collect()));
            }
        }
    }
    Ok(None)
}
