//! Primes, factors and divisors.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use super::declare::builtins;
use super::integers::SLOW_CUBIC_BITS;
use crate::kernels::factoring;
use crate::limits;
use crate::math::primes::{self, Primes};
use crate::report::Result;
use crate::value::number::off_thread_if;
use crate::value::{Cx, List, Sequence, Value, ValueIter, expected, iter_of, number};

fn test_prime(n: Option<BigInt>) -> Result<bool> {
    let Some(n) = n.and_then(|n| n.to_biguint()) else { return Ok(false) };
    Ok(off_thread_if(n.bits() > SLOW_CUBIC_BITS, move || primes::is_prime(&n))?)
}

fn prime_factors(cx: Cx, n: BigUint) -> Result<Vec<BigUint>> {
    if n.is_zero() {
        return Err(expected("a positive integer", &Value::Int(0)).in_argument("n"));
    }
    let budget = cx.budget().clone();
    Ok(off_thread_if(n.bits() > SLOW_CUBIC_BITS, move || factoring::factor(n, &budget))??)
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
