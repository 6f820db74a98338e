use super::*;
use crate::math::primes::Primes;
use crate::math::random::Random;

const LISTED: u64 = 30_000_000;

static PRIMES: LazyLock<Vec<u64>> =
    LazyLock::new(|| Primes::default().take_while(|&prime| prime <= LISTED).collect());

fn listed_count(x: u64) -> Stoppable<u64> {
    Ok(PRIMES.partition_point(|&prime| prime <= x) as u64)
}

#[test]
fn counts_agree_with_the_sieve() {
    let budget = Budget::default();
    let mut random = Random::new(1870);
    let squares = PRIMES[..700].iter().step_by(5).map(|prime| prime.pow(2));
    let cubes = PRIMES[..62].iter().map(|prime| prime.pow(3));
    let boundaries = squares.chain(cubes).chain([SIEVED_X]).flat_map(|x| x - 1..=x + 1);
    let drawn = (0..300).map(|_| random.below(LISTED as usize) as u64);
    for x in (0..1000).chain(boundaries).chain(drawn) {
        assert_eq!(prime_count(x, &budget), listed_count(x), "{x}");
    }
}

#[test]
fn any_y_gives_the_same_count() {
    let budget = Budget::default();
    let mut random = Random::new(1985);
    for _ in 0..1000 {
        let x = 1000 + (random.below(LISTED as usize - 1000) >> random.below(16)) as u64;
        let least = ((x as f64).cbrt() as u64 + 1).max(17);
        let y = least + random.below((x.isqrt() - least + 1) as usize) as u64;
        assert_eq!(count_with(x, y, &budget), listed_count(x), "{x} with {y}");
    }
}

#[test]
fn large_counts_are_the_published_ones() {
    let budget = Budget::default();
    assert_eq!(prime_count(1 << 32, &budget), Ok(203_280_221));
    assert_eq!(prime_count(10u64.pow(10), &budget), Ok(455_052_511));
    assert_eq!(prime_count(10u64.pow(12), &budget), Ok(37_607_912_018));
    assert_eq!(nth_prime(10u64.pow(8), &budget), Ok(2_038_074_743));
    assert_eq!(nth_prime(10u64.pow(10), &budget), Ok(252_097_800_623));
}

#[test]
fn the_nth_prime_agrees_with_the_sieve() {
    let budget = Budget::default();
    let mut random = Random::new(1859);
    let drawn = (0..300).map(|_| random.below(PRIMES.len()));
    for index in (0..2000).chain(drawn) {
        assert_eq!(nth_prime(index as u64 + 1, &budget), Ok(PRIMES[index]));
    }
}

#[test]
fn limits_and_stops_end_a_count() {
    let budget = Budget::default();
    budget.interrupt();
    assert_eq!(prime_count(LARGEST_X, &budget), Err(Stop::Interrupted));
    assert_eq!(nth_prime(10u64.pow(16), &budget), Err(Stop::Interrupted));
    assert!(matches!(prime_count(LARGEST_X + 1, &budget), Err(Stop::TooLarge(_))));
    assert!(matches!(nth_prime(10u64.pow(16) + 1, &budget), Err(Stop::TooLarge(_))));
}
