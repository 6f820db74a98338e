//! The ways to place each number of pieces. Parts of a board that do not interact multiply.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::kernels::placing::tally::Tally;
use crate::limits::{Budget, Stoppable};

pub type Polynomial = Vec<BigUint>;

/// From a layer whose states begin with their number of pieces.
pub fn of_last_layer(layer: &Tally, degree: usize) -> Polynomial {
    let mut sums = vec![BigUint::ZERO; degree + 1];
    layer.iter().for_each(|(state, ways)| sums[state[0] as usize] += ways);
    sums
}

pub fn coefficient_of_product(
    factors: impl Iterator<Item = Stoppable<Polynomial>>,
    degree: usize,
    budget: &Budget,
) -> Stoppable<BigUint> {
    // Without its leading zeros, which are `lowest` in number.
    let (mut product, mut lowest) = (vec![BigUint::from(1u8)], 0);
    for factor in factors {
        let factor = factor?;
        let zeros = factor.iter().take_while(|ways| ways.is_zero()).count();
        lowest += zeros;
        if zeros == factor.len() || lowest > degree {
            return Ok(BigUint::ZERO);
        }
        let mut longer = vec![
            BigUint::ZERO;
            (product.len() + factor.len() - zeros - 1).min(degree - lowest + 1)
        ];
        for (power, a) in product.iter().enumerate() {
            for (sum, b) in longer.iter_mut().skip(power).zip(&factor[zeros..]) {
                budget.check()?;
                *sum += a * b;
            }
        }
        product = longer;
    }
    Ok(product.get(degree - lowest).cloned().unwrap_or_default())
}
