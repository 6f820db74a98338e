//! Generating functions: power series in x with integer coefficients, cut off after some power.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::limits::{Budget, Stoppable};

pub struct Series(Vec<BigInt>);

impl Series {
    /// The series 1, to be kept up to this power.
    pub fn one(highest: usize, budget: &Budget) -> Stoppable<Self> {
        budget.reserve_items::<BigInt>(highest)?;
        let mut coefficients = vec![BigInt::ZERO; highest + 1];
        coefficients[0] = 1.into();
        Ok(Self(coefficients))
    }

    /// The coefficient of a power, which counts something.
    pub fn at(&self, power: usize) -> &BigUint {
        self.0[power].magnitude()
    }

    pub fn keep_up_to(&mut self, highest: usize) {
        self.0.truncate(highest + 1);
    }

    /// Multiplies by `1 - x^step`.
    pub fn multiply(&mut self, step: usize, budget: &Budget) -> Stoppable<()> {
        for power in (step..self.0.len()).rev() {
            budget.check()?;
            let (lower, higher) = self.0.split_at_mut(power);
            higher[0] -= &lower[power - step];
        }
        Ok(())
    }

    /// Divides by `1 - x^step`, which is to multiply by `1 + x^step + x^(2 step) + ...`.
    pub fn divide(&mut self, step: usize, budget: &Budget) -> Stoppable<()> {
        for power in step..self.0.len() {
            budget.check()?;
            let (lower, higher) = self.0.split_at_mut(power);
            higher[0] += &lower[power - step];
        }
        Ok(())
    }

    /// Multiplies by `(1 - x^top) / (1 - x^bottom)`.
    pub fn scale(&mut self, top: usize, bottom: usize, budget: &Budget) -> Stoppable<()> {
        self.multiply(top, budget)?;
        self.divide(bottom, budget)
    }

    /// The coefficient of a far power in the reciprocal of this polynomial, which starts with 1.
    ///
    /// Bostan and Mori (2021): multiplying above and below by q(-x) leaves only even powers below,
    /// so half of the powers above can be dropped, and the wanted power halved.
    pub fn reciprocal_at(self, mut power: u64, budget: &Budget) -> Stoppable<BigUint> {
        let mut above = vec![BigInt::from(1)];
        let mut below = self.0;
        while power > 0 {
            let signed =
                |(at, term): (usize, &BigInt)| if at % 2 == 0 { term.clone() } else { -term };
            let reflected: Vec<_> = below.iter().enumerate().map(signed).collect();
            above = half_of_product(&above, &reflected, (power % 2) as usize, budget)?;
            below = half_of_product(&below, &reflected, 0, budget)?;
            power /= 2;
        }
        Ok(above.swap_remove(0).into_parts().1)
    }
}

/// The coefficients of a product's even powers, or with a `parity` of 1 of its odd ones.
fn half_of_product(
    a: &[BigInt],
    b: &[BigInt],
    parity: usize,
    budget: &Budget,
) -> Stoppable<Vec<BigInt>> {
    let mut half = vec![BigInt::ZERO; (a.len() + b.len()) / 2];
    for (i, left) in a.iter().enumerate().filter(|(_, left)| !left.is_zero()) {
        budget.check()?;
        for (j, right) in b.iter().enumerate().skip((i + parity) % 2).step_by(2) {
            half[(i + j) / 2] += left * right;
        }
    }
    Ok(half)
}
