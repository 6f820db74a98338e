//! Whether the terms that agree with a rule are more than luck.
//!
//! Three are enough where they are large numbers, but among 0s and 1s any rule gets three right one
//! time in eight. So each term counts for as many bits as it would take to hit it blindly.
//! A smooth sequence, as the primes are, is easier to hit by its differences, and so counts as
//! those do.

use std::f64::consts::LN_2;

use num_rational::BigRational;
use rustc_hash::FxHashMap;

use crate::limits::{Budget, Stoppable};
use crate::math::linear::field::Field;
use crate::math::{gcd, real};

pub const LEAST_SPARE: usize = 3;
/// A longer irregular start must be small beside what confirms the rule.
pub const FEW_IRREGULAR: usize = 10;
/// A rule with more numbers in it is one of more that were tried, and so needs more bits.
const BITS_PER_NUMBER: f64 = 1.5;
const BITS_FOR_ANY_RULE: f64 = 24.0;
/// Only so many of the last terms are weighed.
const MOST_WEIGHED: usize = 400;
const DEEPEST_DIFFERENCE: usize = 3;
/// A rule with no more numbers is weighed by first differences only, since deeper ones would all
/// but state it.
const SHORT_RULE: usize = 6;

/// How the terms divide under a rule.
#[derive(Clone, Copy)]
pub struct Support {
    /// Those that set its coefficients and its start.
    pub fitted: usize,
    /// Those before it holds.
    pub irregular: usize,
    pub spare: usize,
}

/// Whether so many spare terms could confirm a rule, were they all large.
pub fn may_suffice(spare: usize, irregular: usize) -> bool {
    spare >= LEAST_SPARE && (irregular <= FEW_IRREGULAR || spare >= 2 * irregular)
}

impl Support {
    pub fn needed(self) -> usize {
        self.fitted + self.irregular
    }
}

/// What some numbers are worth.
struct Worth {
    bits: Vec<f64>,
    /// How many at the end are all equal.
    steady: usize,
}

pub struct Evidence<'a> {
    pub terms: &'a [BigRational],
    /// For the last terms; then for their differences, and so on.
    depths: Vec<Worth>,
    /// The terms in the first field that holds them.
    pub residues: (Field, Vec<u64>),
}

/// Each field in which the terms have residues, with those.
pub fn in_fields(terms: &[BigRational]) -> impl Iterator<Item = (Field, Vec<u64>)> {
    let residues =
        |field: Field| terms.iter().map(|it| field.of_fraction(it)).collect::<Option<_>>();
    Field::all().filter_map(move |field| Some((field, residues(field)?)))
}

/// For each of some numbers: if it repeats, as its share of the others says; else as their range
/// does.
fn worth_of(numbers: &[BigRational]) -> Worth {
    // The parts are in lowest terms, and quicker to hash than a fraction is.
    let parts = |number| (BigRational::numer(number), BigRational::denom(number));
    let mut counts = FxHashMap::<_, usize>::default();
    for number in numbers {
        *counts.entry(parts(number)).or_default() += 1;
    }
    let numerators = || numbers.iter().map(BigRational::numer);
    let range = numerators().max().zip(numerators().min()).map(|(most, least)| most - least);
    let range_bits = real::ln(&(range.unwrap_or_default() + 1u8).into()) / LN_2;
    let worth = |number| match counts[&parts(number)] {
        1 => range_bits + (number.denom().bits() - 1) as f64,
        count => ((numbers.len() - 1) as f64 / (count - 1) as f64).log2(),
    };
    let steady =
        numbers.iter().rev().take_while(|&it| Some(parts(it)) == numbers.last().map(parts));
    Worth { bits: numbers.iter().map(worth).collect(), steady: steady.count() }
}

impl<'a> Evidence<'a> {
    pub fn new(terms: &'a [BigRational], budget: &Budget) -> Stoppable<Self> {
        let mut numbers = terms[terms.len().saturating_sub(MOST_WEIGHED)..].to_vec();
        let mut depths = vec![worth_of(&numbers)];
        for _ in 0..DEEPEST_DIFFERENCE {
            let difference = |[old, new]: &[BigRational; 2]| {
                budget.check()?;
                Ok(gcd::sum([new.numer(), new.denom()], [&-old.numer(), old.denom()]))
            };
            numbers = numbers.array_windows().map(difference).collect::<Stoppable<_>>()?;
            depths.push(worth_of(&numbers));
        }
        let residues = in_fields(terms).next().expect("the primes do not all divide a denominator");
        Ok(Self { terms, depths, residues })
    }

    pub fn is_enough_for(&self, Support { fitted, irregular, spare }: Support) -> bool {
        if !may_suffice(spare, irregular) {
            return false;
        }
        // An irregular term is a failure of the rule, and so counts twice against it.
        let numbers = fitted + 2 * irregular;
        let deepest = if numbers <= SHORT_RULE { 1 } else { DEEPEST_DIFFERENCE };
        // Differences that stay the same throughout are the rule itself, and no easier way to it.
        let differences = self.depths[1..=deepest].iter().take_while(|it| it.steady <= spare);
        let weighed = self.depths[..1].iter().chain(differences);
        let totals = weighed.map(|worth| worth.bits.iter().rev().take(spare).sum::<f64>());
        let bits = totals.fold(f64::INFINITY, f64::min);
        spare >= numbers || bits >= (BITS_PER_NUMBER * numbers as f64).min(BITS_FOR_ANY_RULE)
    }
}
