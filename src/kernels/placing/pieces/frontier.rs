//! Counts placements cell by cell, keeping of the past only the number of pieces and the cells
//! ahead that they attack. A piece of short reach leaves few such states.

use num_bigint::BigUint;
use num_traits::Zero;

use super::attacks::Attacks;
use super::cliques::Cliques;
use super::polynomial::{self, Polynomial};
use crate::kernels::placing::tally::{Tally, set_bit, slide};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::sorting::StableSort;

pub struct Frontier<'a> {
    attacks: &'a Attacks,
    /// Parts of the board that do not attack each other, each as the first cells of its orbits in
    /// the order of the sweep.
    blocks: Vec<Vec<usize>>,
    /// Where each cell's orbit comes in its block.
    turn: Vec<usize>,
    /// How many groups have their last turn at this cell.
    closes: Vec<usize>,
    cliques: usize,
}

impl<'a> Frontier<'a> {
    pub fn new(attacks: &'a Attacks, cliques: &Cliques, budget: &Budget) -> Stoppable<Self> {
        let size = attacks.free.len();
        let order = |&cell: &usize| {
            if attacks.width > attacks.height { (cell % attacks.width, cell) } else { (0, cell) }
        };
        let (mut is_left, mut blocks, mut turn) = (attacks.free.clone(), Vec::new(), vec![0; size]);
        let leader = |cell| attacks.orbit(cell).min_by_key(order).unwrap_or(cell);
        for start in attacks.free_cells() {
            let (mut block, mut waiting) =
                (Vec::new(), Vec::from_iter(std::mem::take(&mut is_left[start]).then_some(start)));
            while let Some(cell) = waiting.pop() {
                budget.check()?;
                block.extend((leader(cell) == cell).then_some(cell));
                let mut reach = |other: usize| {
                    waiting.extend(std::mem::take(&mut is_left[other]).then_some(other))
                };
                attacks.orbit(cell).for_each(&mut reach);
                attacks.each_target(cell, reach);
            }
            block.stable_sort_by_key(order);
            block
                .iter()
                .enumerate()
                .for_each(|(at, &cell)| attacks.orbit(cell).for_each(|other| turn[other] = at));
            blocks.extend((!block.is_empty()).then_some(block));
        }
        let mut closes = vec![0; size];
        let lasts = cliques
            .iter()
            .filter_map(|clique| clique.iter().max_by_key(|&&cell| turn[cell as usize]));
        lasts.for_each(|&cell| closes[leader(cell as usize)] += 1);
        Ok(Self { attacks, blocks, turn, closes, cliques: cliques.len() })
    }

    pub fn count(&self, pieces: usize, budget: &Budget) -> Stoppable<BigUint> {
        let Some(slack) = self.cliques.checked_sub(pieces) else { return Ok(BigUint::ZERO) };
        let factors = self.blocks.iter().map(|block| self.sweep(block, pieces, slack, budget));
        polynomial::coefficient_of_product(factors, pieces, budget)
    }

    /// The most pieces that fit.
    pub fn most(&self, budget: &Budget) -> Stoppable<usize> {
        let degree = |ways: Polynomial| ways.iter().rposition(|ways| !ways.is_zero()).unwrap_or(0);
        self.blocks
            .iter()
            .map(|block| self.sweep(block, self.cliques, self.cliques, budget).map(degree))
            .sum()
    }

    /// Visits how many turns ahead each orbit is that a piece here rules out.
    fn each_ahead(&self, cell: usize, mut visit: impl FnMut(usize)) {
        for member in self.attacks.orbit(cell) {
            self.attacks.each_target(member, |target| {
                self.turn[target].checked_sub(self.turn[cell]).into_iter().for_each(&mut visit)
            });
        }
    }

    /// The ways to place up to `most` pieces. Those that leave more than `slack` groups empty may
    /// be missed.
    fn sweep(
        &self,
        block: &[usize],
        most: usize,
        slack: usize,
        budget: &Budget,
    ) -> Stoppable<Polynomial> {
        let mut span = 0;
        for &cell in block {
            budget.check()?;
            self.each_ahead(cell, |ahead| span = span.max(ahead));
        }
        let (mut state, mut closed) = (vec![0; 2 + span / 64], 0);
        let (mut layer, mut next) = (Tally::starting(&state, budget)?, Tally::new(state.len()));
        for (turn, &cell) in block.iter().enumerate() {
            budget.report(turn as u64, Some(block.len() as u64), Unit::Layers);
            let mut attacked = vec![0; state.len() - 1];
            self.each_ahead(cell, |ahead| set_bit(&mut attacked, ahead));
            slide(&mut attacked);
            closed += self.closes[cell];
            let (least, weight) =
                (closed.saturating_sub(slack) as u64, self.attacks.orbit(cell).count() as u64);
            for (before, ways) in layer.iter() {
                state.copy_from_slice(before);
                slide(&mut state[1..]);
                if state[0] >= least {
                    next.add(&state, ways, budget)?;
                }
                state[0] += weight;
                if before[1] & 1 == 0 && (least..=most as u64).contains(&state[0]) {
                    let is_full = state[0] == most as u64;
                    state[1..]
                        .iter_mut()
                        .zip(&attacked)
                        .for_each(|(word, more)| *word = if is_full { 0 } else { *word | more });
                    next.add(&state, ways, budget)?;
                }
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Ok(polynomial::of_last_layer(&layer, most.min(closed)))
    }
}
