//! Primes, factors and divisors.

use num_bigint::{BigInt, BigUint};
use num_prime::nt_funcs::is_prime64;
use num_traits::{One, Signed, ToPrimitive};

use super::declare::builtins;
use super::integers::SLOW_CUBIC_BITS;
use crate::kernels::Lookup;
use crate::kernels::factoring::{self, factor_word};
use crate::kernels::prime_counting::{nth_prime, prime_count};
use crate::limits;
use crate::math::primes::{self, Primes};
use crate::puzzles::searching;
use crate::report::Result;
use crate::value::number::off_thread_if;
use crate::value::{Cx, FromValue, List, Sequence, Value, ValueIter, expected, iter_of, number};

const LARGEST_LISTED: u64 = 10_000_000_000;

fn test_prime(n: Option<BigInt>) -> Result<bool> {
    let Some(n) = n.and_then(|n| n.to_biguint()) else { return Ok(false) };
    Ok(off_thread_if(n.bits() > SLOW_CUBIC_BITS, move || primes::is_prime(&n))?)
}

struct Positive(BigUint);

impl FromValue for Positive {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let n = BigInt::from_value(cx, value.clone())?;
        if n.is_positive() {
            Ok(Self(n.into_parts().1))
        } else {
            Err(expected("a positive integer", &value))
        }
    }
}

fn prime_factors(cx: Cx, Positive(n): Positive) -> Result<Vec<BigUint>> {
    let budget = cx.budget().clone();
    let is_slow = n.bits() > SLOW_CUBIC_BITS;
    searching(cx, |_| Ok(off_thread_if(is_slow, move || factoring::factor(n, &budget))??))
}

fn small_totient(n: u64) -> u64 {
    let mut primes = factor_word(n);
    primes.dedup();
    primes.iter().fold(n, |count, prime| count / prime * (prime - 1))
}

fn small_divisors(n: u64) -> Vec<u64> {
    let mut divisors = vec![1];
    for power in factor_word(n).chunk_by(PartialEq::eq) {
        // The index runs on into what this loop adds, which gives the higher powers.
        for index in 0..divisors.len() * power.len() {
            divisors.push(divisors[index] * power[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

struct AllPrimes;

impl Sequence for AllPrimes {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        Ok(iter_of(Primes::default().map(Value::from)))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        let number = (index + 1u8).to_u64().unwrap_or(u64::MAX);
        let prime = searching(cx, |cx| Ok(nth_prime(number, cx.budget())?))?;
        Ok(Lookup::Found(prime.into()))
    }

    fn contains(&self, _: Cx, item: &Value) -> Result<Option<bool>> {
        test_prime(number::equal_integer(item)).map(Some)
    }

    fn is_fixed(&self) -> bool {
        true
    }

    fn is_endless(&self) -> bool {
        true
    }
}

fn count_primes(cx: Cx, limit: u64) -> Result<u64> {
    searching(cx, |cx| Ok(prime_count(limit, cx.budget())?))
}

/// The primes up to a limit, where a list of them would take gigabytes.
struct PrimesUpTo(u64);

impl Sequence for PrimesUpTo {
    fn iter(&self, _: Cx) -> Result<Box<dyn ValueIter>> {
        let limit = self.0;
        Ok(iter_of(Primes::default().take_while(move |&it| it <= limit).map(Value::from)))
    }

    fn length(&self, cx: Cx) -> Result<Option<BigInt>> {
        Ok(Some(count_primes(cx, self.0)?.into()))
    }

    fn item(&self, cx: Cx, index: &BigUint) -> Result<Lookup<Value>> {
        // There are fewer primes than odd numbers.
        if *index > (self.0 / 2).into() {
            return Ok(Lookup::Absent);
        }
        Ok(match AllPrimes.item(cx, index)? {
            Lookup::Found(prime) if prime <= self.0.into() => Lookup::Found(prime),
            _ => Lookup::Absent,
        })
    }

    fn random_item(&self, cx: Cx) -> Result<Lookup<Value>> {
        let count = count_primes(cx, self.0)?;
        let index = cx.random().index_below(&count.into());
        AllPrimes.item(cx, &index)
    }

    fn contains(&self, cx: Cx, item: &Value) -> Result<Option<bool>> {
        if *item > self.0.into() { Ok(Some(false)) } else { AllPrimes.contains(cx, item) }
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

    /// The least prime above an integer.
    ///
    /// > [next_prime(7), next_prime(10^20) - 10^20]
    /// [11, 39]
    #[quick(
        [&Value::Int(n @ 0..)] => (n as u64 + 1..).find(|&it| is_prime64(it)).map(Value::from),
    )]
    fn next_prime(cx: Cx, n: BigInt) -> Result<BigInt> {
        if n < 2.into() {
            return Ok(2.into());
        }
        let mut candidate = (n + 1u8) | BigInt::one();
        while !test_prime(Some(candidate.clone()))? {
            cx.budget().check()?;
            candidate += 2u8;
        }
        Ok(candidate)
    }

    /// The number of primes up to a limit of at most 10^18, counted without listing them.
    ///
    /// > prime_count(10^9)
    /// 50847534
    fn prime_count(cx: Cx, limit: BigInt) -> Result<u64> {
        let limit = limit.max(BigInt::ZERO).to_u64().unwrap_or(u64::MAX);
        count_primes(cx, limit).map_err(|error| error.in_argument("limit"))
    }

    /// The primes up to a limit, as a list; or all the primes, lazily.
    ///
    /// With a limit above 10^10 they are lazy too. A lazy one is counted and indexed by formula.
    ///
    /// > primes(20)
    /// [2, 3, 5, 7, 11, 13, 17, 19]
    /// > primes()[10^8]
    /// 2038074743
    fn primes(cx: Cx, limit: Option<u64>) -> Result<Value> {
        let Some(limit) = limit else { return Ok(Value::lazy(AllPrimes)) };
        if limit > LARGEST_LISTED {
            return Ok(Value::lazy(PrimesUpTo(limit)));
        }
        // The prime number theorem: about x / ln x.
        let estimate = limit as f64 / (limit as f64 + 3.0).ln();
        cx.budget().reserve_items::<Value>(estimate as usize)?;
        let primes = Primes::default().take_while(|&prime| prime <= limit);
        Ok(List::gather(primes)?.into())
    }

    /// The prime factors of a positive integer, in order and with repeats.
    ///
    /// Any number of up to 70 digits takes seconds at most, by elliptic curves and the quadratic
    /// sieve. A longer one is quick if all its factors but one are small.
    ///
    /// > factor(360)
    /// [2, 2, 2, 3, 3, 5]
    #[quick([Value::Int(n @ 1..)] => Some(Value::list(factor_word(n.unsigned_abs()))))]
    fn factor(cx: Cx, n: Positive) -> Result<Vec<BigUint>> {
        prime_factors(cx, n)
    }

    /// Euler's function: how many of the integers from 1 to n have no factor in common with n.
    ///
    /// > totient(36)
    /// 12
    #[quick([Value::Int(n @ 1..)] => Some(small_totient(n.unsigned_abs()).into()))]
    fn totient(cx: Cx, n: Positive) -> Result<BigUint> {
        let whole = n.0.clone();
        let mut primes = prime_factors(cx, n)?;
        primes.dedup();
        Ok(primes.iter().fold(whole, |count, prime| count / prime * (prime - 1u8)))
    }

    /// The divisors of a positive integer, in order.
    ///
    /// > divisors(28)
    /// [1, 2, 4, 7, 14, 28]
    #[quick([Value::Int(n @ 1..)] => Some(Value::list(small_divisors(n.unsigned_abs()))))]
    fn divisors(cx: Cx, n: Positive) -> Result<List> {
        let bytes_each = n.0.bits() as usize / 16 + 64;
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
