//! Where each prime of the base divides a polynomial.
//!
//! If s^2 = kn modulo p, then p divides g(x) at x = (s - B) / 2A and at x = (-s - B) / 2A. When a
//! term t (A / q) of B changes its sign, both move by t / q. These shifts are worked out once for a
//! family, after which a new polynomial costs two additions a prime: the "self-initialization".

use std::array::from_fn;

use super::factor_base::{FactorBase, LANES};
use crate::kernels::instructions;
use crate::limits::{Budget, Stoppable};

/// The term t (A / q) of B.
pub struct Term {
    pub q: u32,
    pub t: u32,
}

/// The lists have an entry for each prime of the base. For a prime of A it means nothing.
pub struct Roots {
    pub first: Vec<u32>,
    pub second: Vec<u32>,
    /// For each term, t / q.
    shifts: Vec<Vec<u32>>,
}

impl Roots {
    /// For the B that is the sum of the terms and so many multiples of A.
    pub fn new(
        base: &FactorBase,
        terms: &[Term],
        multiples_of_a: i32,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let size = base.primes.len();
        budget.reserve_items::<u32>(size * (terms.len() + 2))?;
        let list = || Vec::with_capacity(size);
        let shifts = terms.iter().map(|_| list()).collect();
        let mut roots = Self { first: list(), second: list(), shifts };
        instructions::with_best(
            #[inline(always)]
            || roots.fill(base, terms, multiples_of_a),
        );
        Ok(roots)
    }

    #[inline(always)]
    fn fill(&mut self, base: &FactorBase, terms: &[Term], multiples_of_a: i32) {
        let mut earlier_products = vec![[0.0; LANES]; terms.len()];
        let square_roots = base.square_roots.as_chunks::<LANES>().0;
        for (primes, square_roots) in base.primes.as_chunks().0.iter().zip(square_roots) {
            let moduli = Moduli::new(primes);
            let mut a = [1.0; LANES];
            for (term, earlier) in terms.iter().zip(&mut earlier_products) {
                *earlier = a;
                a = moduli.multiply(&a, &[term.q.into(); LANES]);
            }
            let a_inverse = moduli.invert(&a);

            // From the last term back, `inverse` is that of the product of the q so far.
            let mut inverse = a_inverse;
            let mut b_over_a = [f64::from(multiples_of_a); LANES];
            for (index, term) in terms.iter().enumerate().rev() {
                let q_inverse = moduli.multiply(&inverse, &earlier_products[index]);
                inverse = moduli.multiply(&inverse, &[term.q.into(); LANES]);
                let shift = moduli.multiply(&q_inverse, &[term.t.into(); LANES]);
                b_over_a = from_fn(|lane| b_over_a[lane] + shift[lane]);
                self.shifts[index].extend(moduli.least_residues(&shift));
            }

            let s_over_a = moduli.multiply(&from_fn(|lane| float(square_roots[lane])), &a_inverse);
            let half = from_fn(|lane| float(primes[lane] / 2 + 1));
            for (sign, roots) in [(1.0, &mut self.first), (-1.0, &mut self.second)] {
                let twice_root = from_fn(|lane| sign * s_over_a[lane] - b_over_a[lane]);
                roots.extend(moduli.least_residues(&moduli.multiply(&twice_root, &half)));
            }
        }
    }

    pub fn change_sign(&mut self, primes: &[u32], term: usize, turns_negative: bool) {
        instructions::with_best(
            #[inline(always)]
            || {
                let roots = self.first.iter_mut().zip(&mut self.second);
                for ((first, second), (&shift, &prime)) in
                    roots.zip(self.shifts[term].iter().zip(primes))
                {
                    let shift = if turns_negative { shift } else { prime - shift };
                    *first = reduced(*first + shift, prime);
                    *second = reduced(*second + shift, prime);
                }
            },
        );
    }
}

/// For a number below twice the prime. If it is below the prime, the difference wraps and is large.
#[inline(always)]
fn reduced(value: u32, prime: u32) -> u32 {
    value.min(value.wrapping_sub(prime))
}

/// By way of `i32`, which vectors convert in one instruction.
#[inline(always)]
fn float(value: u32) -> f64 {
    f64::from(value as i32)
}

/// A residue for each of several primes, of either sign. Floats are exact here, since the primes
/// are below 2^22; and vectors can reduce them, though they cannot divide integers.
type Residues = [f64; LANES];

/// Adding this to a float rounds it to an integer, which is left in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

struct Moduli {
    integers: [u32; LANES],
    primes: [f64; LANES],
    reciprocals: [f64; LANES],
}

impl Moduli {
    #[inline(always)]
    fn new(integers: &[u32; LANES]) -> Self {
        let primes = from_fn(|lane| float(integers[lane]));
        Self { integers: *integers, primes, reciprocals: from_fn(|lane| 1.0 / primes[lane]) }
    }

    #[inline(always)]
    fn multiply(&self, a: &Residues, b: &Residues) -> Residues {
        let mut result = [0.0; LANES];
        for lane in 0..LANES {
            let product = a[lane] * b[lane];
            let quotient = (product * self.reciprocals[lane] + ROUNDER) - ROUNDER;
            result[lane] = product - quotient * self.primes[lane];
        }
        result
    }

    /// The power p - 2, which is the inverse by Fermat's little theorem.
    #[inline(always)]
    fn invert(&self, value: &Residues) -> Residues {
        let mut result = [1.0; LANES];
        let mut square = *value;
        for bit in 0..=self.integers[LANES - 1].ilog2() {
            let product = self.multiply(&result, &square);
            for lane in 0..LANES {
                let is_set = (self.integers[lane] - 2) >> bit & 1 == 1;
                result[lane] = std::hint::select_unpredictable(is_set, product[lane], result[lane]);
            }
            square = self.multiply(&square, &square);
        }
        result
    }

    /// From 0 up, for results of `multiply`.
    #[inline(always)]
    fn least_residues(&self, values: &Residues) -> [u32; LANES] {
        let mut result = [0; LANES];
        for lane in 0..LANES {
            let positive = (values[lane] + self.primes[lane] + ROUNDER).to_bits() as u32;
            result[lane] = reduced(positive, self.integers[lane]);
        }
        result
    }
}
