//! Factoring a number below 2^64: trial division, then rho for small factors and elliptic curves
//! for the rest.

use std::sync::LazyLock;

use num_prime::nt_funcs::is_prime64;
use smallvec::SmallVec;

use super::limbs::word_inverse;
use super::montgomery::Montgomery;
use super::{ecm, rho};
use crate::limits::Budget;
use crate::math::primes::Primes;

const TRIAL_BOUND: u64 = 1 << 10;
/// Below this rho is quicker than curves, even for two factors of one size.
const RHO_BOUND: u64 = 1 << 40;

/// Multiplying by the inverse modulo 2^64 takes each multiple of the prime to its quotient. So it
/// takes every other number above the largest quotient (Granlund and Montgomery, 1994).
struct TrialDivisor {
    prime: u64,
    inverse: u64,
    largest_quotient: u64,
}

static TRIAL_DIVISORS: LazyLock<Vec<TrialDivisor>> = LazyLock::new(|| {
    let odd_primes = Primes::default().skip(1);
    let divisor = |prime| TrialDivisor {
        prime,
        inverse: word_inverse(prime),
        largest_quotient: u64::MAX / prime,
    };
    odd_primes.take_while(|&prime| prime < TRIAL_BOUND).map(divisor).collect()
});

/// The prime factors, with repeats, in increasing order. 0 and 1 have none.
pub fn factor_word(mut n: u64) -> SmallVec<[u64; 16]> {
    let mut factors = SmallVec::new();
    if n == 0 {
        return factors;
    }
    while n.is_multiple_of(2) {
        factors.push(2);
        n /= 2;
    }
    // The square root is looked for only once in each group, to save time.
    for group in TRIAL_DIVISORS.as_chunks::<3>().0 {
        if group[0].prime * group[0].prime > n {
            break;
        }
        for divisor in group {
            while let quotient = n.wrapping_mul(divisor.inverse)
                && quotient <= divisor.largest_quotient
            {
                factors.push(divisor.prime);
                n = quotient;
            }
        }
    }
    if n >= TRIAL_BOUND * TRIAL_BOUND {
        push_large_factors(n, &mut factors);
        factors.sort_unstable();
    } else if n > 1 {
        factors.push(n);
    }
    factors
}

/// For a number above 1 with no factor below the bound of trial division.
fn push_large_factors(n: u64, factors: &mut SmallVec<[u64; 16]>) {
    if n < TRIAL_BOUND * TRIAL_BOUND || is_prime64(n) {
        return factors.push(n);
    }
    let divisor = proper_divisor(n);
    push_large_factors(divisor, factors);
    push_large_factors(n / divisor, factors);
}

fn proper_divisor(composite: u64) -> u64 {
    // A word takes microseconds, so nothing needs to stop it.
    static UNLIMITED: LazyLock<Budget> = LazyLock::new(Budget::default);
    const CURVES: u64 = 100;

    let root = composite.isqrt();
    if root * root == composite {
        return root;
    }
    let ring = Montgomery::for_word(composite);
    if composite >= RHO_BOUND {
        if let Ok(Some([divisor])) = rho::find_divisor(&ring, 1, 128, &UNLIMITED) {
            return divisor;
        }
        for curve in 0..CURVES {
            let plan = ecm::plan_for_word(composite, curve);
            if let Ok(Some([divisor])) = ecm::try_curve(&ring, plan, curve, &UNLIMITED) {
                return divisor;
            }
        }
    }
    let mut c = 3;
    loop {
        if let Ok(Some([divisor])) = rho::find_divisor(&ring, c, u64::MAX, &UNLIMITED) {
            return divisor;
        }
        c += 1;
    }
}

#[test]
fn the_groups_of_trial_divisors_leave_none_over() {
    assert!(TRIAL_DIVISORS.as_chunks::<3>().1.is_empty());
}
