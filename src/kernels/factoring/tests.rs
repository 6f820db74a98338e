use num_traits::One;

use super::*;
use crate::limits::{Stop, Unit};
use crate::math::primes::is_prime;
use crate::math::random::Random;

fn next_prime(mut n: BigUint) -> BigUint {
    while !is_prime(&n) {
        n += 1u8;
    }
    n
}

fn random_prime(bits: usize, random: &mut Random) -> BigUint {
    let least = BigUint::one() << (bits - 1);
    next_prime(random.below_big(&least) + least)
}

fn assert_recovers(mut primes: Vec<BigUint>) {
    primes.sort_unstable();
    assert_eq!(factor(primes.iter().product(), &Budget::default()), Ok(primes));
}

fn assert_factors(n: BigUint) {
    let factors = factor(n.clone(), &Budget::default()).unwrap();
    assert!(factors.is_sorted() && factors.iter().all(is_prime), "{n}");
    assert_eq!(factors.iter().product::<BigUint>(), n);
}

#[test]
fn words_are_factored() {
    let mut random = Random::new(1975);
    assert!(factor_word(0).is_empty());
    let drawn: Vec<_> = (0..5000).map(|_| random.bits() >> random.below(48) | 1).collect();
    let near_trial_bound = 1_030_000..1_070_000;
    for n in (1..5000).chain(near_trial_bound).chain(drawn).chain(u64::MAX - 200..=u64::MAX) {
        assert_factors(n.into());
    }
    for bits in 9..32 {
        for _ in 0..20 {
            assert_recovers((0..63 / bits).map(|_| random_prime(bits, &mut random)).collect());
            assert_recovers(vec![random_prime(bits, &mut random); 63 / bits]);
        }
    }
}

#[test]
fn the_primes_that_were_multiplied_come_back() {
    let mut random = Random::new(1987);
    for _ in 0..150 {
        let mut primes = Vec::new();
        for _ in 0..=random.below(5) {
            let prime = random_prime(2 + random.below(36), &mut random);
            primes.extend(vec![prime; [1, 1, 1, 2, 3][random.below(5)]]);
        }
        primes.push(random_prime(2 + random.below(100), &mut random));
        assert_recovers(primes);
    }
}

#[test]
fn special_forms_are_split() {
    let mut random = Random::new(1643);
    let prime = random_prime(300, &mut random);
    assert_recovers(vec![prime.clone(); 6]);
    assert_recovers(vec![prime.clone(), next_prime(&prime + 1u8)]);
    assert_recovers(vec![prime.clone(), prime.clone(), random_prime(30, &mut random)]);
    assert_recovers(vec![1_000_003u32.into(); 211]);
    assert_factors((1..2000u32).product());
    assert_factors((BigUint::one() << 300) - 1u8);
    assert_factors((BigUint::one() << 210) + 1u8);
    assert_factors(BigUint::from(10u8).pow(90) / 9u8);
}

#[test]
fn curves_alone_find_a_small_factor_at_every_size() {
    let mut random = Random::new(1985);
    for bits in [80, 140, 200, 300, 500] {
        let small = random_prime(36, &mut random);
        let n = &small * random_prime(bits, &mut random);
        // A size beyond the sieve's reach keeps the curves going.
        let found = ecm::find_divisor(&*ring::modulo(&n), 1000, &mut 0, &Budget::default());
        assert_eq!(found, Ok(Some(small)));
    }
}

#[test]
fn the_sieve_alone_splits_every_size() {
    let mut random = Random::new(1982);
    for bits in (66..110).chain(66..90).chain([120, 135, 150]) {
        let small = random_prime(bits / 2 - random.below(bits / 3), &mut random);
        let large = random_prime(bits + 1 - small.bits() as usize, &mut random);
        let divisor = siqs::find_divisor(&(&small * &large), &Budget::default()).unwrap();
        assert!(divisor == small || divisor == large, "{small} * {large}");
    }
}

#[test]
fn a_stop_ends_each_method_and_leaves_its_progress() {
    let mut random = Random::new(1997);
    let mut semiprime = |bits| random_prime(bits, &mut random) * random_prime(bits, &mut random);
    type Method = fn(BigUint, &Budget) -> Option<Stop>;
    let curves: Method = |n, budget| factor(n, budget).err();
    let sieve: Method = |n, budget| siqs::find_divisor(&n, budget).err();
    for (method, n, unit) in
        [(curves, semiprime(250), Unit::Curves), (sieve, semiprime(115), Unit::Relations)]
    {
        let budget = Budget::default();
        std::thread::scope(|scope| {
            let search = scope.spawn(|| method(n, &budget));
            while budget.progress().is_none_or(|progress| progress.done == 0) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            budget.interrupt();
            assert_eq!(search.join().unwrap(), Some(Stop::Interrupted));
        });
        assert_eq!(budget.progress().map(|progress| progress.unit), Some(unit));
        assert_eq!(factor(BigUint::from(7u8).pow(9999) + 2u8, &budget), Err(Stop::Interrupted));
    }
}
