//! Drops dead positions from a layer. A few positions are put to a linear program; each pagoda
//! function that this finds is kept, in all its mirror images, if it also rules out a fair share
//! of the others.

use super::balance;
use super::packed::{Packed, Pegs};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// Functions are evaluated this many at a time: four of them, in eight images each.
const LANES: usize = 32;
const MAX_FUNCTIONS: usize = 32;
/// A function is kept if it rules out one in this many of the sample.
const FAIR_SHARE: usize = 30;

type Totals = [i16; LANES];

/// The functions that are evaluated together, one image in each lane.
struct Batch {
    /// What an empty board lacks of each function's least total in a goal, negated.
    base: Totals,
    by_byte: Vec<[Totals; 256]>,
}

/// A pagoda function, and the total below which no goal can be reached.
struct Pagoda {
    weights: Vec<i64>,
    least: i64,
}

fn total<const N: usize>(weights: &[i64], pegs: Pegs<N>) -> i64 {
    weights.iter().enumerate().map(|(hole, weight)| weight * i64::from(pegs.has(hole))).sum()
}

pub struct Pagodas<const N: usize> {
    goals: Vec<Pegs<N>>,
    batches: Vec<Batch>,
    functions: usize,
}

impl<const N: usize> Pagodas<N> {
    pub fn towards(goals: Vec<Pegs<N>>) -> Self {
        Self { goals, batches: Vec::new(), functions: 0 }
    }

    /// Whether some function shows that the position can reach no goal.
    #[inline(always)]
    pub fn rule_out(&self, pegs: Pegs<N>) -> bool {
        let mut signs = [0; LANES];
        for batch in &self.batches {
            let mut totals = batch.base;
            for byte in 0..8 * N {
                let Some(table) = batch.by_byte.get(byte) else { break };
                for (lane, total) in totals.iter_mut().enumerate() {
                    *total += table[pegs.byte(byte)][lane];
                }
            }
            for lane in 0..LANES {
                signs[lane] |= totals[lane];
            }
        }
        // The sign bit survives the or if any total fell short.
        signs.iter().fold(0, |all, sign| all | sign) < 0
    }

    fn keep(&mut self, pagoda: &Pagoda, maps: &[Vec<usize>]) {
        let first_lane = 8 * self.functions % LANES;
        if first_lane == 0 {
            self.batches.push(Batch {
                base: [0; LANES],
                by_byte: vec![[[0; LANES]; 256]; pagoda.weights.len().div_ceil(8)],
            });
        }
        self.functions += 1;
        let batch = self.batches.last_mut().expect("the first function starts a batch");
        for (lane, map) in (first_lane..).zip(maps) {
            batch.base[lane] = -pagoda.least as i16;
            for (&hole, &weight) in map.iter().zip(&pagoda.weights) {
                let holding = (0..256).filter(|value| value >> (hole % 8) & 1 == 1);
                for value in holding {
                    batch.by_byte[hole / 8][value][lane] += weight as i16;
                }
            }
        }
    }

    /// Puts up to `trials` positions of the sample to the test.
    pub fn learn(
        &mut self,
        game: &Packed<N>,
        mut sample: Vec<Pegs<N>>,
        trials: usize,
        budget: &Budget,
    ) -> Stoppable<()> {
        sample.retain(|&pegs| !self.rule_out(pegs));
        let refute = |(&pegs, &goal): (&Pegs<N>, &Pegs<N>)| {
            budget.check().ok()?;
            let ends = [pegs, goal ^ game.full]
                .map(|end| (0..game.layout.holes()).map(|hole| end.has(hole)).collect());
            let weights = balance::pagoda(&game.layout.jumps, &ends, budget)?;
            let least = self.goals.iter().map(|&goal| total(&weights, goal)).min()?;
            // No total may overflow its lane.
            let fits =
                weights.iter().map(|weight| weight.abs()).sum::<i64>() <= i64::from(i16::MAX);
            fits.then_some(Pagoda { weights, least })
        };
        let spread = sample.iter().step_by((sample.len() / trials).max(1));
        let cases: Vec<_> = spread.zip(self.goals.iter().cycle()).take(trials).collect();
        let found =
            parallel::map(cases.len(), |case| budget.check().map(|()| refute(cases[case])))?;
        let found: Vec<Pagoda> = found.into_iter().flatten().collect();
        let ruled_out = |pagoda: &Pagoda, sample: &[Pegs<N>]| {
            sample.iter().filter(|&&pegs| total(&pagoda.weights, pegs) < pagoda.least).count()
        };
        let mut ranked: Vec<_> =
            found.iter().map(|pagoda| (ruled_out(pagoda, &sample), pagoda)).collect();
        ranked.stable_sort_by_key(|&(ruled_out, _)| std::cmp::Reverse(ruled_out));
        for (_, pagoda) in ranked {
            if self.functions < MAX_FUNCTIONS
                && ruled_out(pagoda, &sample) * game.maps.len() * FAIR_SHARE > sample.len()
            {
                self.keep(pagoda, &game.maps);
                sample.retain(|&pegs| !self.rule_out(pegs));
            }
        }
        budget.check()
    }
}
