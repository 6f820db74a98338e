//! Whether the terms that agree with a rule are more than luck.
//!
//! Three are enough where they are large numbers, but among 0s and 1s any rule gets three right one
//! time in eight. So each term counts for as many bits as it would take to hit it blindly.

use num_rational::BigRational;
use num_traits::One;
use rustc_hash::FxHashMap;

use crate::limits::{Budget, Stoppable};
use crate::math::linear::field::Field;
use crate::math::real;

pub const LEAST_SPARE: usize = 3;
/// A longer irregular start must be small beside what confirms the rule.
pub const FEW_IRREGULAR: usize = 10;
/// A rule with more numbers in it is one of more that were tried, and so needs more bits.
const BITS_PER_NUMBER: f64 = 1.5;
const BITS_FOR_ANY_RULE: f64 = 20.0;

/// How the terms divide under a rule.
#[derive(Clone, Copy)]
pub struct Support {
    /// Those that set its coefficients and its start.
    pub fitted: usize,
    /// Those before it holds.
    pub irregular: usize,
    pub spare: usize,
}

impl Support {
    pub fn needed(self) -> usize {
        self.fitted + self.irregular
    }
}

pub struct Evidence<'a> {
    pub terms: &'a [BigRational],
    /// For each term, a number that equal terms share.
    pub classes: Vec<usize>,
    /// For each term, what it is worth.
    bits: Vec<f64>,
    /// The terms in the first field that holds them.
    pub residues: (Field, Vec<u64>),
}

/// Each field in which the terms have residues, with those.
pub fn in_fields(terms: &[BigRational]) -> impl Iterator<Item = (Field, Vec<u64>)> {
    let residues =
        |field: Field| terms.iter().map(|it| field.of_fraction(it)).collect::<Option<_>>();
    Field::all().filter_map(move |field| Some((field, residues(field)?)))
}

impl<'a> Evidence<'a> {
    /// There are several terms.
    pub fn new(terms: &'a [BigRational], budget: &Budget) -> Stoppable<Self> {
        let mut numbers = FxHashMap::default();
        let mut classes = Vec::new();
        let mut counts = vec![0.0; terms.len()];
        for term in terms {
            budget.check()?;
            let unused = numbers.len();
            // Its parts are in lowest terms, and quicker to hash than the fraction is.
            let class = *numbers.entry((term.numer(), term.denom())).or_insert(unused);
            counts[class] += 1.0;
            classes.push(class);
        }
        let numerators = || terms.iter().map(BigRational::numer);
        let range = numerators().max().zip(numerators().min()).map(|(most, least)| most - least);
        let range_bits =
            real::ln(&(range.unwrap_or_default() + 1u8).into()) / std::f64::consts::LN_2;
        let others = (terms.len() - 1) as f64;
        let worth = |(term, &class): (&BigRational, &usize)| match counts[class] {
            1.0 if term.denom().is_one() => range_bits,
            1.0 => range_bits + term.denom().bits() as f64,
            count => (others / (count - 1.0)).log2(),
        };
        let bits = terms.iter().zip(&classes).map(worth).collect();
        let residues = in_fields(terms).next().expect("the primes do not all divide a denominator");
        Ok(Self { terms, classes, bits, residues })
    }

    pub fn is_enough_for(&self, Support { fitted, irregular, spare }: Support) -> bool {
        if spare < LEAST_SPARE || (irregular > FEW_IRREGULAR && spare < 2 * irregular) {
            return false;
        }
        // An irregular term is a failure of the rule, and so counts twice against it.
        let numbers = fitted + 2 * irregular;
        let bits: f64 = self.bits.iter().rev().take(spare).sum();
        spare >= numbers || bits >= (BITS_PER_NUMBER * numbers as f64).min(BITS_FOR_ANY_RULE)
    }
}
