//! The polynomials of a family, one after another.
//!
//! B must be a square root of kn modulo A. For each prime q of A there is a term t (A / q) that is
//! a root modulo q and zero modulo the others, so every sum of these terms with any signs is a B.
//! A Gray code goes through the signs, changing one at a time. The first sign stays, since -B
//! would give the same values.

use num_bigint::BigInt;
use num_integer::Integer;

use super::factor_base::FactorBase;
use super::roots::{Roots, Term};
use super::wide::Wide;
use crate::kernels::factoring::modular::{multiply, power, remainder};
use crate::limits::{Budget, Stoppable};

pub struct Polynomial<'a> {
    base: &'a FactorBase,
    /// The indices in the base of the primes of A.
    pub factors: Vec<usize>,
    pub roots: Roots,
    a: BigInt,
    b: BigInt,
    /// How much B changes with the sign of each term.
    twice_terms: Vec<BigInt>,
    /// The place of this polynomial in its family.
    number: usize,
}

/// A, B and C, in a form that is quick to evaluate.
pub struct Coefficients {
    a: Wide,
    b: Wide,
    c: Wide,
}

impl Coefficients {
    /// g(x).
    pub fn value(&self, x: u32) -> Wide {
        self.a.times_plus(x, self.b).times_plus(x, self.c)
    }

    /// 2Ax + B, whose square is 4A g(x) modulo n.
    pub fn square_root(&self, x: u32) -> Wide {
        self.a.times_plus(2 * x, self.b)
    }
}

impl<'a> Polynomial<'a> {
    /// The first of the family whose A has these factors, centered on `0..interval`.
    pub fn first(
        base: &'a FactorBase,
        factors: Vec<usize>,
        interval: usize,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let a: BigInt = factors.iter().map(|&index| base.primes[index]).product();
        let mut b = BigInt::ZERO;
        let mut terms = Vec::new();
        let mut twice_terms = Vec::new();
        for &index in &factors {
            let q = base.primes[index];
            let others = &a / q;
            let inverse = power(remainder(others.magnitude(), q.into()) as u32, q - 2, q);
            let t = multiply(base.square_roots[index], inverse, q);
            let term = others * t;
            b += &term;
            terms.push(Term { q, t });
            twice_terms.push(term * 2);
        }
        // Adding A makes B odd, and taking 2A from it moves the polynomial one place to the right.
        let multiples_of_a = i32::from(b.is_even()) - interval as i32;
        b += &a * multiples_of_a;
        let roots = Roots::new(base, &terms, multiples_of_a, budget)?;
        Ok(Self { base, factors, roots, a, b, twice_terms, number: 0 })
    }

    /// Becomes the next of the family, unless this was the last.
    pub fn advance(&mut self) -> bool {
        self.number += 1;
        let term = self.number.trailing_zeros() as usize + 1;
        let Some(change) = self.twice_terms.get(term) else { return false };
        let turns_negative = (self.number >> term).is_multiple_of(2);
        if turns_negative {
            self.b -= change;
        } else {
            self.b += change;
        }
        self.roots.change_sign(&self.base.primes, term, turns_negative);
        true
    }

    pub fn coefficients(&self) -> Coefficients {
        let c = (&self.b * &self.b - BigInt::from(self.base.kn.clone())) / &self.a / 4;
        Coefficients { a: Wide::from(&self.a), b: Wide::from(&self.b), c: Wide::from(&c) }
    }
}
