//! Divisibility, primes, and the counting functions.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::declare::builtins;
use crate::limits;
use crate::math::primes::{self, Primes};
use crate::math::{gcd, integers};
use crate::report::{Result, fail};
use crate::value::number::{SLOW_BITS, SLOW_QUADRATIC_BITS, check_size, log2, off_thread_if};
use crate::value::{
    Cx, FromValue, List, Rest, Sequence, Value, ValueIter, expected, iter_of, number,
};

/// A modular power of this many bits takes cubic time, and long enough to need its own thread.
const SLOW_CUBIC_BITS: u64 = 2000;

/// Folds several integers, or one collection of them.
fn combine(
    cx: Cx,
    Rest(given): Rest,
    start: u8,
    join: fn(&BigInt, &BigInt) -> BigInt,
) -> Result<BigInt> {
    let numbers: Vec<BigInt> = match &given[..] {
        [collection] if !collection.is_number() => Vec::from_value(cx, collection.clone())?,
        _ => given.into_iter().map(|n| BigInt::from_value(cx, n)).collect::<Result<_>>()?,
    };
    let mut total = BigInt::from(start);
    for n in numbers {
        cx.budget().check()?;
        let bits = total.bits() + n.bits();
        check_size(bits as f64)?;
        total = off_thread_if(bits > SLOW_QUADRATIC_BITS, move || join(&total, &n))?;
    }
    Ok(total)
}

fn test_prime(n: Option<BigInt>) -> Result<bool> {
    let Some(n) = n.and_then(|n| n.to_biguint()) else { return Ok(false) };
    Ok(off_thread_if(n.bits() > SLOW_CUBIC_BITS, move || primes::is_prime(&n))?)
}

fn prime_factors(cx: Cx, n: BigUint) -> Result<Vec<BigUint>> {
    if n.is_zero() {
        return Err(expected("a positive integer", &Value::Int(0)).in_argument("n"));
    }
    let budget = cx.budget().clone();
    Ok(off_thread_if(n.bits() > SLOW_CUBIC_BITS, move || primes::factor(n, &budget))??)
}

struct AllPrimes;

impl Sequence for AllPrimes {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(iter_of(Primes::default().map(Value::from)))
    }

    fn contains(&self, _: Cx, item: &Value) -> Result<Option<bool>> {
        test_prime(number::equal_integer(item)).map(Some)
    }

    fn is_endless(&self) -> bool {
        true
    }
}

builtins!(
    /// The product of the integers from 1 to n.
    ///
    /// > factorial(20)
    /// 2432902008176640000
    fn factorial(_: Cx, n: usize) -> Result<BigUint> {
        // Stirling's formula: about n log2(n / e).
        let bits = n as f64 * ((n as f64 + 3.0).log2() - std::f64::consts::LOG2_E);
        check_size(bits)?;
        Ok(off_thread_if(bits > SLOW_BITS as f64, move || integers::factorial(n as u64))?)
    }

    /// The number of ways to choose k things among n.
    ///
    /// > binomial(52, 5)
    /// 2598960
    fn binomial(_: Cx, n: BigUint, k: BigInt) -> Result<BigUint> {
        let Some(k) = k.to_biguint().filter(|k| *k <= n) else { return Ok(BigUint::ZERO) };
        // Choosing k is choosing the n - k that are left, so the smaller will do. One that fits no
        // word is refused for its size below.
        let k = (&n - &k).min(k).to_u64().unwrap_or(u64::MAX);
        let bits = k as f64 * log2(&(&n + 1u8).into());
        check_size(bits)?;
        Ok(off_thread_if(bits > SLOW_BITS as f64, move || integers::binomial(&n, k))?)
    }

    /// The greatest common divisor of some integers, or of one collection of them.
    ///
    /// > gcd(12, 18)
    /// 6
    #[quick([Value::Int(a), Value::Int(b)] => Some(a.unsigned_abs().gcd(&b.unsigned_abs()).into()))]
    fn gcd(cx: Cx, numbers: Rest) -> Result<BigInt> {
        combine(cx, numbers, 0, gcd::gcd)
    }

    /// The least common multiple of some integers, or of one collection of them.
    ///
    /// > lcm(1..10)
    /// 2520
    fn lcm(cx: Cx, numbers: Rest) -> Result<BigInt> {
        combine(cx, numbers, 1, |a, b| {
            if b.is_zero() { BigInt::ZERO } else { (a * (b / gcd::gcd(a, b))).abs() }
        })
    }

    /// The greatest integer whose square is at most n.
    ///
    /// > isqrt(99)
    /// 9
    #[quick([Value::Int(n)] => n.checked_isqrt().map(Value::Int))]
    fn isqrt(_: Cx, n: BigUint) -> Result<BigUint> {
        Ok(off_thread_if(n.bits() > SLOW_QUADRATIC_BITS, move || n.sqrt())?)
    }

    /// A power modulo a positive integer. A negative exponent takes the inverse.
    ///
    /// > [pow_mod(2, 340, 341), pow_mod(3, -1, 7)]
    /// [1, 5]
    fn pow_mod(_: Cx, base: BigInt, exponent: BigInt, modulus: BigInt) -> Result<BigInt> {
        if !modulus.is_positive() {
            return Err(expected("a positive integer", &modulus.into()).in_argument("modulus"));
        }
        if let Some(base) = base.to_u64()
            && let Some(exponent) = exponent.to_u64()
            && let Some(modulus) = modulus.to_u64()
        {
            return Ok(integers::small_pow_mod(base, exponent, modulus).into());
        }
        let is_slow =
            modulus.bits().max(exponent.bits() / 16).max(base.bits() / 256) > SLOW_CUBIC_BITS;
        let power = off_thread_if(is_slow, move || {
            let base = if exponent.is_negative() { base.modinv(&modulus)? } else { base };
            Some(base.modpow(&exponent.abs(), &modulus))
        })?;
        let Some(power) = power else {
            fail!("the base has no inverse, since it shares a factor with the modulus")
        };
        Ok(power)
    }

    /// Whether an integer is prime. Above 2^64 this is the Baillie-PSW test, which no known
    /// composite passes.
    ///
    /// > is_prime(2^61 - 1)
    /// true
    #[quick([Value::Int(n @ 0..)] => Some(primes::is_prime(&n.unsigned_abs().into()).into()))]
    fn is_prime(_: Cx, n: BigInt) -> Result<bool> {
        test_prime(Some(n))
    }

    /// The primes up to a limit, as a list; or all the primes, lazily.
    ///
    /// > primes(20)
    /// [2, 3, 5, 7, 11, 13, 17, 19]
    /// > primes()[1000]
    /// 7919
    fn primes(cx: Cx, limit: Option<usize>) -> Result<Value> {
        let Some(limit) = limit else { return Ok(Value::lazy(AllPrimes)) };
        // The prime number theorem: about x / ln x.
        let estimate = limit as f64 / (limit as f64 + 3.0).ln();
        cx.budget().reserve_items::<Value>(estimate as usize)?;
        let primes = Primes::default().take_while(|&prime| prime <= limit);
        Ok(List::gather(primes)?.into())
    }

    /// The prime factors of a positive integer, in order and with repeats.
    ///
    /// > factor(360)
    /// [2, 2, 2, 3, 3, 5]
    fn factor(cx: Cx, n: BigUint) -> Result<Vec<BigUint>> {
        prime_factors(cx, n)
    }

    /// The divisors of a positive integer, in order.
    ///
    /// > divisors(28)
    /// [1, 2, 4, 7, 14, 28]
    fn divisors(cx: Cx, n: BigUint) -> Result<List> {
        let bytes_each = n.bits() as usize / 16 + 64;
        let factors = prime_factors(cx, n)?;
        let powers = || factors.chunk_by(PartialEq::eq);
        let count = powers().fold(1usize, |count, power| count.saturating_mul(power.len() + 1));
        cx.budget().reserve(count.saturating_mul(bytes_each))?;
        let mut divisors = vec![BigUint::one()];
        for power in powers() {
            // The index runs on into what this loop adds, which gives the higher powers.
            for index in 0..divisors.len() * power.len() {
                cx.budget().check()?;
                divisors.push(&divisors[index] * &power[0]);
            }
        }
        let mut in_order: Vec<_> = divisors.iter().collect();
        limits::sort_by(&mut in_order, &|a, b| Ok(a.cmp(b)))?;
        Ok(List::gather(in_order.into_iter().cloned())?)
    }
);
