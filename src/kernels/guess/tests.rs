use num_bigint::BigInt;
use num_traits::Zero;

use super::*;
use crate::math::random::Random;
use crate::math::word_size::clamped;

fn whole(n: impl Into<BigInt>) -> BigRational {
    n.into().into()
}

fn small(random: &mut Random, most: usize) -> BigRational {
    whole(random.below(2 * most + 1) as i64 - most as i64)
}

/// It must foretell the last ten terms from the others.
fn assert_foretold(terms: &[BigRational]) -> Guess {
    let (given, hidden) = terms.split_at(terms.len() - PREDICTED);
    let guess = guess(given, &Budget::default()).unwrap();
    let guess = guess.unwrap_or_else(|| panic!("no guess for {given:?}"));
    assert_eq!(guess.next, hidden);
    guess
}

#[test]
fn it_finds_random_recurrences_after_an_irregular_start() {
    let mut random = Random::new(1202);
    for round in 0..120 {
        let degree = round % 3;
        let order = 1 + random.below(if degree == 0 { 30 } else { 3 });
        let irregular = random.below(4);
        let size = if round % 10 == 0 { clamped(1 << 50) } else { 9 };
        let polynomial = |_| (0..=degree).map(|_| small(&mut random, size)).collect::<Vec<_>>();
        let coefficients: Vec<_> = (0..order).map(polynomial).collect();
        let mut terms: Vec<_> = (0..order + irregular).map(|_| small(&mut random, 99)).collect();
        while terms.len() < (order + 1) * (degree + 2) + 2 * irregular + 20 {
            let n = whole(terms.len() + 1);
            let at_n =
                |own: &Vec<BigRational>| own.iter().fold(whole(0), |high, it| high * &n + it);
            let sum: BigRational =
                coefficients.iter().zip(terms.iter().rev()).map(|(c, it)| at_n(c) * it).sum();
            terms.push(if degree == 2 { sum / (&n + whole(1)) } else { sum });
        }
        assert_foretold(&terms);
    }
}

#[test]
fn it_finds_a_random_polynomial_for_each_residue_class() {
    let mut random = Random::new(1962);
    for _ in 0..60 {
        let period = 1 + random.below(6);
        let degree = 1 + random.below(5);
        let coefficient = |_| small(&mut random, 50) / whole(1 + random.below(12));
        let all: Vec<_> = (0..period * (degree + 1)).map(coefficient).collect();
        let term = |n: usize| {
            let own = all.chunks(degree + 1).nth(n % period).unwrap();
            own.iter().fold(BigRational::zero(), |high, it| high * whole(n) + it)
        };
        let terms: Vec<_> = (1..=all.len() + 5 + PREDICTED).map(term).collect();
        assert_eq!(assert_foretold(&terms).kind, Kind::Polynomial);
    }
}

#[test]
fn random_numbers_have_no_rule() {
    let mut random = Random::new(1927);
    for (range, lengths) in
        [(clamped(1 << 40), 4..60), (1000, 4..60), (10, 12..60), (6, 16..60), (2, 30..60)]
    {
        for length in lengths {
            let terms: Vec<_> = (0..length).map(|_| whole(random.below(range))).collect();
            assert!(guess(&terms, &Budget::default()).unwrap().is_none(), "{terms:?}");
        }
    }
}

#[test]
fn a_prime_that_divides_the_terms_misleads_nothing() {
    let prime = BigInt::from(Field::FIRST.prime);
    let mut random = Random::new(1);
    let noise: Vec<_> = (0..20u8).map(|n| whole(&prime * random.below(1000) + n)).collect();
    assert!(guess(&noise, &Budget::default()).unwrap().is_none());
    let shrinking: Vec<_> = (0..20).map(|n| BigRational::new(1.into(), prime.pow(n))).collect();
    assert_foretold(&shrinking);
}
