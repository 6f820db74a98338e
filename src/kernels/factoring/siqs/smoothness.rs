//! Factoring the values that the sieve has marked, over the factor base.

use std::ops::Range;

use super::factor_base::{FactorBase, LANES};
use super::polynomial::{Coefficients, Polynomial};
use super::relations::Relation;
use super::roots::Roots;
use super::wide::Wide;
use crate::kernels::instructions;

/// Logarithms are rounded, and the sieve counts a prime only once, so its sum may fall this short.
const SIEVE_ERROR_BITS: f64 = 3.0;

pub struct Smoothness<'a> {
    base: &'a FactorBase,
    /// How many of the first primes are not sieved with.
    unsieved: usize,
    large_prime_bound: u32,
    /// A number times the inverse of a prime modulo 2^32 is at most the largest quotient just when
    /// the prime divides it.
    inverses: Vec<u32>,
    largest_quotients: Vec<u32>,
    /// For each prime, 1 if the present x is at one of its roots.
    marks: Vec<u8>,
    /// The rows of the factors found so far in the present value.
    rows: Vec<u16>,
}

impl<'a> Smoothness<'a> {
    pub fn new(base: &'a FactorBase, unsieved: usize, large_prime_ratio: u32) -> Self {
        Self {
            base,
            unsieved,
            large_prime_bound: base.largest_prime() * large_prime_ratio,
            inverses: base.inverses.iter().map(|&inverse| inverse as u32).collect(),
            largest_quotients: base.primes.iter().map(|prime| u32::MAX / prime).collect(),
            marks: vec![0; base.primes.len()],
            rows: Vec::new(),
        }
    }

    pub fn large_prime_bits(&self) -> f64 {
        f64::from(self.large_prime_bound).log2()
    }

    /// The relation at x, if g(x) has at most one prime beyond the base.
    pub fn relation(
        &mut self,
        polynomial: &Polynomial,
        coefficients: &Coefficients,
        x: u32,
        sieved_bits: f64,
    ) -> Option<Relation> {
        let value = coefficients.value(x);
        let mut rest = value.abs();
        let twos = rest.remove_twos()?;
        self.rows.clear();

        // Most candidates fail once the primes that the sieve left out are known.
        self.divide_by_hits(&mut rest, &polynomial.roots, x, 0..self.unsieved);
        let unexplained_bits = f64::from(rest.bits()) - sieved_bits;
        if unexplained_bits > self.large_prime_bits() + SIEVE_ERROR_BITS {
            return None;
        }
        self.divide_by_hits(&mut rest, &polynomial.roots, x, self.unsieved..self.base.primes.len());
        for &index in &polynomial.factors {
            self.divide_by(&mut rest, index);
        }
        // The bound is below the square of the largest prime, so what is left is 1 or a prime.
        let large_prime = rest.to_u32().filter(|&rest| rest <= self.large_prime_bound)?;

        // The relation is for 4A g(x).
        self.rows.extend(polynomial.factors.iter().map(|&index| index as u16));
        self.rows.extend(std::iter::repeat_n(self.base.row_of_two(), twos as usize + 2));
        if value.is_negative() {
            self.rows.push(self.base.row_of_sign());
        }
        let square_root = coefficients.square_root(x).abs();
        Some(Relation { square_root, rows: self.rows.as_slice().into(), large_prime })
    }

    /// Divides by those of these primes for which x is at a root.
    fn divide_by_hits(&mut self, rest: &mut Wide, roots: &Roots, x: u32, indices: Range<usize>) {
        let chunks = indices.start / LANES..indices.end.div_ceil(LANES);
        instructions::with_best(
            #[inline(always)]
            || self.mark_hits(roots, x, chunks.start * LANES..chunks.end * LANES),
        );
        for chunk in chunks {
            // Hits are rare, so a chunk's marks are read as one number.
            let mut marks = u128::from_le_bytes(self.marks.as_chunks().0[chunk]);
            while marks != 0 {
                let index = chunk * LANES + marks.trailing_zeros() as usize / 8;
                marks &= marks - 1;
                if indices.contains(&index) {
                    self.divide_by(rest, index);
                }
            }
        }
    }

    #[inline(always)]
    fn mark_hits(&mut self, roots: &Roots, x: u32, indices: Range<usize>) {
        let primes = &self.base.primes[indices.clone()];
        let firsts = &roots.first[indices.clone()];
        let seconds = &roots.second[indices.clone()];
        let inverses = &self.inverses[indices.clone()];
        let largest_quotients = &self.largest_quotients[indices.clone()];
        let marks = &mut self.marks[indices];
        for i in 0..marks.len() {
            let quotient = |root: u32| (x + primes[i] - root).wrapping_mul(inverses[i]);
            let least = quotient(firsts[i]).min(quotient(seconds[i]));
            marks[i] = u8::from(least <= largest_quotients[i]);
        }
    }

    #[inline]
    fn divide_by(&mut self, rest: &mut Wide, index: usize) {
        let prime = self.base.primes[index];
        while let Some(quotient) = rest.divided_exactly(prime, self.base.inverses[index]) {
            *rest = quotient;
            self.rows.push(index as u16);
        }
    }
}
