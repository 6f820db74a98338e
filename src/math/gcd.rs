//! Greatest common divisors, and the arithmetic of fractions that rests on them.
//!
//! The library's divisor takes a pass over the numbers for each bit. Lehmer's method (Knuth, *The
//! Art of Computer Programming*, 4.5.2, Algorithm L) works out about 30 bits of Euclid's algorithm
//! from the leading words, and then makes one pass. Sums and products of fractions take their
//! divisors from the operands rather than from the larger result (4.5.1).

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (a, b) = (a.magnitude(), b.magnitude());
    let (large, small) = if a >= b { (a, b) } else { (b, a) };
    if small.is_zero() {
        return large.clone().into();
    }
    if small.is_one() {
        return BigInt::one();
    }
    let rest = large % small;
    let mut large = small.clone();
    let mut small = rest;
    while small.bits() > 64 {
        (large, small) = lehmer_step(&large, small);
    }
    let small = small.to_u64().expect("the loop has cut it to a word");
    if small == 0 {
        return large.into();
    }
    let rest = (large % small).to_u64().expect("a remainder is below its divisor");
    rest.gcd(&small).into()
}

/// Some steps of Euclid's algorithm on two long numbers, as the multiples of the larger and of the
/// smaller that make each of the next pair. `None` if the leading words settle no quotient.
pub fn leading_steps(large: &BigUint, small: &BigUint) -> Option<[[i64; 2]; 2]> {
    // Leading parts of 62 bits leave room in a signed word for the sums below.
    let dropped = large.bits() - 62;
    let leading = |n: &BigUint| (n >> dropped).to_i64().expect("at most 62 bits are left");
    let [mut x, mut y] = [large, small].map(leading);
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while y + c != 0 && y + d != 0 {
        // The true quotient lies between these two.
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) {
            break;
        }
        [a, b, c, d] = [c, d, a - quotient * c, b - quotient * d];
        [x, y] = [y, x - quotient * y];
    }
    (b != 0).then_some([[a, b], [c, d]])
}

/// A later pair of Euclid's algorithm.
fn lehmer_step(large: &BigUint, small: BigUint) -> (BigUint, BigUint) {
    let Some([[a, b], [c, d]]) = leading_steps(large, &small) else {
        let rest = large % &small;
        return (small, rest);
    };
    // The two factors never have one sign.
    let combined = |first: i64, second: i64| {
        let of_large = large * first.unsigned_abs();
        let of_small = &small * second.unsigned_abs();
        if second <= 0 { of_large - of_small } else { of_small - of_large }
    };
    (combined(a, b), combined(c, d))
}

/// `n / divisor`, where that is whole.
fn canceled(n: &BigInt, divisor: &BigInt) -> BigInt {
    if divisor.is_one() { n.clone() } else { n / divisor }
}

/// Two numbers, not both 0, over their greatest common divisor.
pub fn made_coprime(a: &BigInt, b: &BigInt) -> [BigInt; 2] {
    let common = gcd(a, b);
    [canceled(a, &common), canceled(b, &common)]
}

/// The denominator is positive.
pub fn in_lowest_terms(top: &BigInt, bottom: &BigInt) -> BigRational {
    let [top, bottom] = made_coprime(top, bottom);
    BigRational::new_raw(top, bottom)
}

/// The numerators of some fractions over their least common denominator, and that denominator.
pub fn over_common_denominator(fractions: &[BigRational]) -> (Vec<BigInt>, BigInt) {
    let mut common = BigInt::one();
    for fraction in fractions.iter().filter(|fraction| !fraction.is_integer()) {
        common = common.lcm(fraction.denom());
    }
    let numerator = |fraction: &BigRational| fraction.numer() * (&common / fraction.denom());
    (fractions.iter().map(numerator).collect(), common)
}

/// A numerator and a positive denominator, in lowest terms.
pub type Terms<'a> = [&'a BigInt; 2];

pub fn sum([a, b]: Terms, [c, d]: Terms) -> BigRational {
    let shared = gcd(b, d);
    let own = canceled(b, &shared);
    let top = a * canceled(d, &shared) + c * &own;
    if top.is_zero() {
        return BigRational::zero();
    }
    let common = gcd(&top, &shared);
    BigRational::new_raw(canceled(&top, &common), own * canceled(d, &common))
}

pub fn product([a, b]: Terms, [c, d]: Terms) -> BigRational {
    let first = gcd(a, d);
    let second = gcd(c, b);
    let top = canceled(a, &first) * canceled(c, &second);
    BigRational::new_raw(top, canceled(b, &second) * canceled(d, &first))
}

#[test]
fn it_agrees_with_the_library() {
    let mut random = super::random::Random::new(1891);
    let mut number = || {
        let words = random.below(7);
        let size = BigUint::new((0..words).map(|_| random.bits() as u32).collect());
        BigInt::from(size >> random.below(32)) * [1, -1][random.below(2)]
    };
    for _ in 0..3000 {
        let shared = number();
        let [a, b, c, d] = [number() * &shared, number() * &shared, number(), number() * &shared];
        assert_eq!(gcd(&a, &b), a.gcd(&b));
        if b.is_zero() || d.is_zero() {
            continue;
        }
        let (x, y) = (BigRational::new(a, b), BigRational::new(c, d));
        let terms = ([x.numer(), x.denom()], [y.numer(), y.denom()]);
        assert_eq!(sum(terms.0, terms.1).into_raw(), (&x + &y).into_raw());
        assert_eq!(product(terms.0, terms.1).into_raw(), (&x * &y).into_raw());
    }
}
