//! The multiplier k, and the primes that can divide a value of a polynomial.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::kernels::factoring::limbs::word_inverse;
use crate::kernels::factoring::modular::{jacobi, remainder, square_root};
use crate::limits::{Budget, Stoppable};
use crate::math::primes::Primes;

/// Loops over the base take this many primes at a time, which the compiler turns into vectors.
pub const LANES: usize = 16;

/// The lists have an entry for each odd prime of the base, and are a whole number of lanes long.
pub struct FactorBase {
    pub kn: BigUint,
    pub primes: Vec<u32>,
    /// A square root of kn modulo the prime. It is 0 where the prime divides kn.
    pub square_roots: Vec<u32>,
    /// The inverse of the prime modulo 2^64.
    pub inverses: Vec<u64>,
}

impl FactorBase {
    pub fn new(n: &BigUint, size: usize, budget: &Budget) -> Stoppable<Self> {
        let size = size.next_multiple_of(LANES);
        let kn = n * multiplier(n, size);
        let mut base = Self { kn, primes: vec![], square_roots: vec![], inverses: vec![] };
        let mut primes = Primes::above(2);
        while base.primes.len() < size {
            budget.check()?;
            let prime = primes.next_u64();
            let residue = remainder(&base.kn, prime);
            if jacobi(residue, prime) >= 0 {
                base.primes.push(prime as u32);
                base.square_roots.push(square_root(residue as u32, prime as u32));
                base.inverses.push(word_inverse(prime));
            }
        }
        Ok(base)
    }

    /// A prime of the base that divides n, which makes sieving needless.
    pub fn divisor_of(&self, n: &BigUint) -> Option<u32> {
        let divisors_of_kn =
            self.primes.iter().zip(&self.square_roots).filter(|(_, root)| **root == 0);
        divisors_of_kn.map(|(&prime, _)| prime).find(|&prime| remainder(n, prime.into()) == 0)
    }

    pub fn log2_kn(&self) -> f64 {
        self.kn.to_f64().expect("every integer has a nearest float").log2()
    }

    pub fn largest_prime(&self) -> u32 {
        self.primes[self.primes.len() - 1]
    }

    /// How many primes of the base are below a bound.
    pub fn count_below(&self, bound: u32) -> usize {
        self.primes.partition_point(|&prime| prime < bound)
    }

    /// The matrix has a row for each odd prime, by its index, and then one for 2 and one for -1.
    pub fn rows(&self) -> usize {
        self.primes.len() + 2
    }

    pub fn row_of_two(&self) -> u16 {
        self.primes.len() as u16
    }

    pub fn row_of_sign(&self) -> u16 {
        self.primes.len() as u16 + 1
    }
}

/// The k for which small primes are expected to make up the most of a value (Knuth and Schroeppel;
/// see Silverman, 1987). Only those with kn = 1 modulo 8 are tried: then B^2 - kn is a multiple of
/// 4A for an odd B, and every value is even.
fn multiplier(n: &BigUint, base_size: usize) -> u64 {
    struct Candidate {
        k: u64,
        score: f64,
    }
    let is_squarefree =
        |k: &u64| [9, 25, 49, 121, 169].iter().all(|&square| !k.is_multiple_of(square));
    // An odd number is its own inverse modulo 8.
    let multipliers = (remainder(n, 8)..200).step_by(8).filter(is_squarefree);
    // The values grow with the square root of k.
    let mut candidates: Vec<_> =
        multipliers.map(|k| Candidate { k, score: -(k as f64).ln() / 2.0 }).collect();
    for prime in Primes::above(2).take((base_size / 4).min(300)) {
        let symbol_of_n = jacobi(remainder(n, prime), prime);
        let log = (prime as f64).ln();
        for Candidate { k, score } in &mut candidates {
            *score += match symbol_of_n * jacobi(*k, prime) {
                1 => 2.0 * log / (prime - 1) as f64,
                0 => log / prime as f64,
                _ => 0.0,
            };
        }
    }
    let best = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    best.expect("1, 3, 5 and 7 are squarefree").k
}
