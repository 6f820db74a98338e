//! Proofs by numbers written in the cells, for where no regular coloring serves.
//!
//! If each piece covers the same sum wherever it lies, modulo some number, then all the cells must
//! add up to the sum of those. Such numbers solve a system of linear equations (Conway and
//! Lagarias, 1990; Reid, 2003). If each piece covers at most some sum, the cells can add up to no
//! more than those; such numbers solve a linear program (Farkas's lemma). Floating point only
//! suggests them, and the proof is checked in integers.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::Layouts;
use crate::kernels::Outcome;
use crate::kernels::placing::cover::QUICK_SEARCH;
use crate::limits::{self, Budget, Stoppable};
use crate::math::linear::modular::System;

/// Each modulus, with its prime.
const MODULI: [[i32; 2]; 7] = [[2, 2], [3, 3], [4, 2], [5, 5], [7, 7], [8, 2], [9, 3]];
/// Beyond these, the search for weights would itself take long.
const MOST_CELLS: usize = 600;
const MOST_EQUATIONS: usize = 30_000;
const MOST_INEQUALITIES: usize = 3000;
const LARGEST_SCALE: i32 = 60;

#[derive(Clone, Copy)]
pub enum Need {
    ToExplain,
    /// Then there is none where a short search settles the matter.
    ToSpareSearch,
}

pub struct Weights {
    /// For each place of the region.
    pub of_cell: Vec<i64>,
    /// For each kind of piece, what it covers: modulo the modulus, or else at most. It is 0 for a
    /// piece that may be used any number of times.
    pub of_kind: Vec<i64>,
    pub modulus: Option<i64>,
    /// The sums over the cells and over the pieces, which cannot be reconciled.
    pub of_region: i64,
    pub of_pieces: i64,
}

impl Layouts {
    /// The unknowns are the weights of the cells, by their items, and then those of the kinds. This
    /// has the terms of an option's cells less its piece.
    fn terms_of(&self, option: usize) -> impl Iterator<Item = (usize, i32)> {
        let kind = self.kind(option);
        let piece = self.kinds[kind].copies.map(|_| (self.cells.len() + kind, -1));
        self.cells(option).map(|cell| (self.item_of[cell] as usize, 1)).chain(piece)
    }

    /// The same for all the cells less all the pieces.
    fn terms_of_whole(&self) -> Vec<i32> {
        let pieces = self.kinds.iter().map(|kind| -(kind.copies.unwrap_or(0) as i32));
        std::iter::repeat_n(1, self.cells.len()).chain(pieces).collect()
    }

    fn weights_modulo(
        &self,
        [modulus, prime]: [i32; 2],
        budget: &Budget,
    ) -> Stoppable<Option<Vec<i64>>> {
        let unknowns = self.cells.len() + self.kinds.len();
        let mut system = System::new(unknowns, modulus);
        for option in 0..self.cover.option_count() {
            let mut equation = vec![0; unknowns + 1];
            for (unknown, coefficient) in self.terms_of(option) {
                equation[unknown] = coefficient;
            }
            system.add(&equation, budget)?;
        }
        // Any remainder but 0 has this one as a multiple.
        system.add(&[self.terms_of_whole(), vec![modulus / prime]].concat(), budget)?;
        Ok(system.solution().map(|values| values.into_iter().map(i64::from).collect()))
    }

    /// Real weights for the cells, as small as can be, that come to more than the pieces cover.
    fn real_weights(&self) -> Stoppable<Option<Vec<f64>>> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        // Each unknown is the difference of two that are not negative, so that its size is linear.
        let mut unknown = |cost| [(); 2].map(|()| problem.add_var(cost, (0.0, f64::INFINITY)));
        let costs = self.cells.iter().map(|_| 1.0).chain(self.kinds.iter().map(|_| 0.0));
        let unknowns: Vec<_> = costs.map(&mut unknown).collect();
        let both = |(unknown, coefficient): (usize, i32)| {
            let [positive, negative] = unknowns[unknown];
            [(positive, f64::from(coefficient)), (negative, -f64::from(coefficient))]
        };
        for option in 0..self.cover.option_count() {
            problem.add_constraint(self.terms_of(option).flat_map(both), ComparisonOp::Le, 0.0);
        }
        let whole = self.terms_of_whole().into_iter().enumerate();
        problem.add_constraint(whole.flat_map(both), ComparisonOp::Ge, 1.0);
        // A linear program cannot be interrupted.
        limits::off_thread(move || {
            let solution = problem.solve().ok()?;
            Some(
                unknowns
                    .iter()
                    .map(|&[positive, negative]| solution[positive] - solution[negative])
                    .collect(),
            )
        })
    }

    /// The proof that some weights of the items give, if they give one.
    fn checked(&self, of_item: &[i64], modulus: Option<i64>) -> Option<Weights> {
        let reduced = |sum: i64| modulus.map_or(sum, |modulus| sum.rem_euclid(modulus));
        let mut of_cell = vec![0; self.item_of.len()];
        for (&cell, &weight) in self.cells.iter().zip(of_item) {
            of_cell[cell] = weight;
        }
        let mut covers: Vec<_> =
            self.kinds.iter().map(|kind| kind.copies.is_none().then_some(0)).collect();
        for option in 0..self.cover.option_count() {
            let sum = reduced(self.cells(option).map(|cell| of_cell[cell]).sum());
            let cover = covers[self.kind(option)].get_or_insert(sum);
            match modulus {
                Some(_) if sum != *cover => return None,
                None if sum > 0 && self.kinds[self.kind(option)].copies.is_none() => return None,
                _ => *cover = sum.max(*cover),
            }
        }
        let of_kind: Vec<i64> = covers.into_iter().collect::<Option<_>>()?;
        let copies = self.kinds.iter().map(|kind| kind.copies.unwrap_or(0) as i64);
        let of_pieces = copies.zip(&of_kind).map(|(copies, cover)| copies * cover).sum();
        let of_region = of_cell.iter().sum();
        let is_proof = match modulus {
            Some(_) => reduced(of_region - of_pieces) != 0,
            None => of_region > of_pieces,
        };
        is_proof.then_some(Weights { of_cell, of_kind, modulus, of_region, of_pieces })
    }

    /// Weights that rule out a tiling, if some of the kinds tried do.
    pub fn weights(&self, need: Need, budget: &Budget) -> Stoppable<Option<Weights>> {
        let options = self.cover.option_count();
        if self.cells.len() > MOST_CELLS || options > MOST_EQUATIONS {
            return Ok(None);
        }
        // Most puzzles have a tiling, and soon show it.
        match (self.cover.find_within(QUICK_SEARCH, budget)?, need) {
            (Outcome::Found(_), _) | (Outcome::Exhausted, Need::ToSpareSearch) => return Ok(None),
            (Outcome::Exhausted | Outcome::GaveUp, _) => {}
        }
        let by_bounds = if options <= MOST_INEQUALITIES { self.bounding_weights()? } else { None };
        for modulus in MODULI {
            if let Some(values) = self.weights_modulo(modulus, budget)? {
                // The proof with fewer numbers in it is the easier to check.
                let both =
                    self.checked(&values, Some(modulus[0].into())).into_iter().chain(by_bounds);
                return Ok(
                    both.min_by_key(|it| it.of_cell.iter().filter(|&&weight| weight != 0).count())
                );
            }
        }
        Ok(by_bounds)
    }

    fn bounding_weights(&self) -> Stoppable<Option<Weights>> {
        let Some(real) = self.real_weights()? else { return Ok(None) };
        // The weights are fractions of unknown denominator.
        let scaled = |scale: i32| {
            let whole = |weight: &f64| i64::from((weight * f64::from(scale)).round() as i32);
            self.checked(&real.iter().map(whole).collect::<Vec<_>>(), None)
        };
        Ok((1..=LARGEST_SCALE).chain([1000]).find_map(scaled))
    }
}
