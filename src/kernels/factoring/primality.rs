//! The Baillie-PSW test (Baillie and Wagstaff, 1980), in Montgomery's arithmetic.
//!
//! It is a strong test to the base 2 and then a Lucas test, and no composite is known to pass both.
//! Unlike `math::primes::is_prime` it can be stopped, and it is quick enough to ask of every piece.

use num_bigint::BigUint;

use super::limbs::{self, Limbs};
use super::modular::{jacobi, remainder};
use super::montgomery::Montgomery;
use crate::limits::{Budget, Stoppable};

/// For a modulus that is no square, and has no small factor.
pub fn is_probable_prime<L: Limbs>(ring: &Montgomery<L>, budget: &Budget) -> Stoppable<bool> {
    let n = limbs::to_big(ring.modulus.as_ref());
    Ok(passes_strong_test(ring, &n, budget)? && passes_lucas_test(ring, &n, budget)?)
}

/// Let n - 1 be d 2^s, with d odd. Modulo a prime, 2^d is 1, or fewer than s squarings make it -1.
fn passes_strong_test<L: Limbs>(
    ring: &Montgomery<L>,
    n: &BigUint,
    budget: &Budget,
) -> Stoppable<bool> {
    let exponent = n - 1u8;
    let twos = exponent.trailing_zeros().expect("n is above 1");
    let mut power = ring.one.clone();
    for bit in (twos..exponent.bits()).rev() {
        budget.check()?;
        power = ring.square(&power);
        if exponent.bit(bit) {
            power = ring.add(&power, &power);
        }
    }
    if power == ring.one {
        return Ok(true);
    }
    let minus_one = ring.subtract(&ring.zero(), &ring.one);
    for _ in 0..twos {
        budget.check()?;
        if power == minus_one {
            return Ok(true);
        }
        power = ring.square(&power);
    }
    Ok(false)
}

/// The extra strong test (Grantham, 2001), on the sequence V(0) = 2, V(1) = P,
/// V(k + 1) = P V(k) - V(k - 1). Let n + 1 be d 2^s, with d odd. Modulo a prime, either V(d) is 2
/// or -2 with 2 V(d + 1) = P V(d), or one of V(d), V(2d), ... before V((n + 1) / 2) is 0.
fn passes_lucas_test<L: Limbs>(
    ring: &Montgomery<L>,
    n: &BigUint,
    budget: &Budget,
) -> Stoppable<bool> {
    let p = ring.residue(lucas_parameter(n));
    let two = ring.residue(2);
    let doubled = |term: &L| ring.subtract(&ring.square(term), &two);
    let index = n + 1u8;
    let twos = index.trailing_zeros().expect("n + 1 is positive");
    // V(k) and V(k + 1), where k is the leading bits of d.
    let mut term = two.clone();
    let mut next = p.clone();
    for bit in (twos..index.bits()).rev() {
        budget.check()?;
        let between = ring.subtract(&ring.multiply(&term, &next), &p);
        if index.bit(bit) {
            term = between;
            next = doubled(&next);
        } else {
            term = doubled(&term);
            next = between;
        }
    }
    if term == two || ring.add(&term, &two) == ring.zero() {
        return Ok(ring.add(&next, &next) == ring.multiply(&p, &term));
    }
    for _ in 1..twos {
        budget.check()?;
        if term == ring.zero() {
            return Ok(true);
        }
        term = doubled(&term);
    }
    Ok(false)
}

/// The least P from 3 for which the Jacobi symbol of P^2 - 4 over n is -1.
fn lucas_parameter(n: &BigUint) -> u64 {
    let suits = |p: &u64| {
        let discriminant = p * p - 4;
        // As a function of n, the symbol has the period 4 times the discriminant.
        jacobi(discriminant, remainder(n, 4 * discriminant)) == -1
    };
    (3..).find(suits).expect("half of all P suit a number that is no square")
}

#[test]
fn it_agrees_with_the_library() {
    let budget = Budget::default();
    // These pass the strong test, so only the Lucas test exposes them.
    let pseudoprimes = [2047, 3277, 4033, 1_373_653, 3_215_031_751, 3_825_123_056_546_413_051];
    let near_powers = [20, 64, 127].into_iter().flat_map(|bits| {
        let power = 1u128 << bits;
        (power - 1001..power + 1000).step_by(2)
    });
    for n in near_powers.chain(pseudoprimes).map(BigUint::from) {
        let verdict = is_probable_prime(&Montgomery::<[u64; 2]>::new(&n), &budget);
        assert_eq!(verdict, Ok(crate::math::primes::is_prime(&n)), "{n}");
    }
}
