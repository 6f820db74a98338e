//! Arithmetic modulo small numbers.

use num_bigint::BigUint;

use crate::math::integers::small_pow_mod;

pub fn remainder(n: &BigUint, modulus: u64) -> u64 {
    let append = |rest: u64, limb: u64| {
        ((u128::from(rest) << 64 | u128::from(limb)) % u128::from(modulus)) as u64
    };
    n.iter_u64_digits().rev().fold(0, append)
}

#[inline]
pub fn multiply(a: u32, b: u32, modulus: u32) -> u32 {
    (u64::from(a) * u64::from(b) % u64::from(modulus)) as u32
}

pub fn power(base: u32, exponent: u32, modulus: u32) -> u32 {
    small_pow_mod(base.into(), exponent.into(), modulus.into()) as u32
}

/// The Jacobi symbol, for an odd n. If n is prime, it is 1 for a square, -1 for a number that is no
/// square, and 0 for a multiple.
pub fn jacobi(mut a: u64, mut n: u64) -> i32 {
    let mut symbol = 1;
    a %= n;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        let twos_flip = twos % 2 == 1 && matches!(n % 8, 3 | 5);
        let reciprocity_flips = a % 4 == 3 && n % 4 == 3;
        if twos_flip != reciprocity_flips {
            symbol = -symbol;
        }
        (a, n) = (n % a, a);
    }
    if n == 1 { symbol } else { 0 }
}

/// A root of a square modulo an odd prime (Tonelli, 1891; Shanks, 1973).
pub fn square_root(square: u32, prime: u32) -> u32 {
    let mut twos = (prime - 1).trailing_zeros();
    let odd_part = (prime - 1) >> twos;
    // Throughout, root^2 = square * error, and the order of the error is a power of two.
    let partial = power(square, odd_part / 2, prime);
    let mut root = multiply(partial, square, prime);
    let mut error = multiply(partial, root, prime);
    if error <= 1 {
        return root;
    }
    let is_non_square = |&candidate: &u32| jacobi(candidate.into(), prime.into()) == -1;
    let non_square = (2..prime).find(is_non_square).expect("half of the residues are no squares");
    // Its order is 2^twos, and that of the error is less.
    let mut generator = power(non_square, odd_part, prime);
    while error != 1 {
        let generator_squared = multiply(generator, generator, prime);
        if power(error, 1 << (twos - 2), prime) != 1 {
            root = multiply(root, generator, prime);
            error = multiply(error, generator_squared, prime);
        }
        generator = generator_squared;
        twos -= 1;
    }
    root
}

#[test]
fn symbols_and_roots_agree_with_a_search() {
    for prime in crate::math::primes::Primes::default().skip(1).take(60).map(|prime| prime as u32) {
        for a in 0..prime {
            let is_square = (0..prime).any(|root| root * root % prime == a);
            assert_eq!(jacobi(a.into(), prime.into()) >= 0, is_square);
            if is_square {
                assert_eq!(square_root(a, prime).pow(2) % prime, a);
            }
        }
    }
}
