//! The ways to place each number of pieces. Parts of a board that do not interact multiply.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::kernels::frontier::{self, Bits, Sweep};
use crate::limits::{Budget, Stoppable};

pub type Polynomial = Vec<BigUint>;

/// The lowest bits of a sweep's state, which hold its number of pieces.
#[derive(Clone, Copy)]
pub struct PieceCounter {
    pub bits: usize,
}

impl PieceCounter {
    pub fn up_to(most: usize) -> Self {
        // At least four bits, so that the size of any orbit can be written in it.
        Self { bits: most.max(8).ilog2() as usize + 1 }
    }

    #[inline(always)]
    pub fn read(self, state: &impl Bits) -> usize {
        (state.low_word() & ((1 << self.bits) - 1)) as usize
    }
}

/// The ways through a sweep, by the number of pieces. Coefficients past the end are 0.
pub fn of_sweep<S: Sweep<State: Bits>>(
    sweep: &S,
    counter: PieceCounter,
    budget: &Budget,
) -> Stoppable<Polynomial> {
    let mut sums = Polynomial::new();
    for (state, ways) in frontier::last_layer(sweep, budget)? {
        let pieces = counter.read(&state);
        sums.resize(sums.len().max(pieces + 1), BigUint::ZERO);
        sums[pieces] += ways;
    }
    Ok(sums)
}

pub fn coefficient_of_product(
    factors: impl Iterator<Item = Stoppable<Polynomial>>,
    degree: usize,
    budget: &Budget,
) -> Stoppable<BigUint> {
    // Without its leading zeros, which are `lowest` in number.
    let mut product = vec![BigUint::from(1u8)];
    let mut lowest = 0;
    for factor in factors {
        let factor = factor?;
        let zeros = factor.iter().take_while(|ways| ways.is_zero()).count();
        lowest += zeros;
        if zeros == factor.len() || lowest > degree {
            return Ok(BigUint::ZERO);
        }
        // Terms above the degree that is wanted are never made.
        let length = (product.len() + factor.len() - zeros - 1).min(degree - lowest + 1);
        let mut longer = vec![BigUint::ZERO; length];
        for (power, a) in product.iter().enumerate() {
            for (sum, b) in longer.iter_mut().skip(power).zip(&factor[zeros..]) {
                budget.check()?;
                *sum += a * b;
            }
        }
        product = longer;
    }
    Ok(product.get(degree - lowest).cloned().unwrap_or(BigUint::ZERO))
}
