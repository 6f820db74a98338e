//! Linear relations among the terms of a sequence, which count from 1. One is found modulo primes,
//! put together by the Chinese remainder theorem, and checked exactly.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::evidence::{Evidence, in_fields, may_suffice};
use crate::limits::{Budget, Stoppable};
use crate::math::gcd;
use crate::math::linear::field::{Field, Reconstruction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// `a(n - back)`.
    Term { back: usize },
    /// 1 where `n` leaves this residue, and otherwise 0.
    Class { period: usize, residue: usize },
    /// `(-1)^n`.
    Sign,
}

impl Source {
    pub const ONE: Self = Self::Class { period: 1, residue: 0 };

    /// The value of one that is no term.
    fn unit(self, n: usize) -> i8 {
        match self {
            Self::Class { period, residue } => i8::from(n % period == residue),
            _ => [1, -1][n % 2],
        }
    }
}

/// A source times a power of `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub source: Source,
    pub power: u32,
}

/// How far back the columns look.
pub fn order(columns: &[Column]) -> usize {
    let back = |column: &Column| if let Source::Term { back } = column.source { back } else { 0 };
    columns.iter().map(back).max().unwrap_or(0)
}

/// That the columns, times their coefficients, add up to 0 for each `n` from `first` on.
pub struct Relation {
    /// Each source's powers come in order.
    pub columns: Vec<Column>,
    pub coefficients: Vec<BigInt>,
    pub first: usize,
}

/// A relation modulo a prime.
struct Image {
    /// That of the column `unit` is 1.
    coefficients: Vec<u64>,
    unit: usize,
    first: usize,
}

fn row_of(columns: &[Column], residues: &[u64], n: usize, field: Field) -> Vec<u64> {
    let highest = columns.iter().map(|column| column.power).max().unwrap_or(0);
    let powers = std::iter::successors(Some(1), |&lower| Some(field.product(lower, n as u64)));
    let powers: Vec<_> = powers.take(highest as usize + 1).collect();
    let entry = |column: &Column| {
        let power = powers[column.power as usize];
        match column.source {
            Source::Term { back } => field.product(residues[n - back - 1], power),
            source => match source.unit(n) {
                0 => 0,
                1 => power,
                _ => field.negated(power),
            },
        }
    };
    columns.iter().map(entry).collect()
}

/// The one relation that the last terms allow, if it leaves some to spare.
fn image(
    columns: &[Column],
    (field, residues): &(Field, Vec<u64>),
    budget: &Budget,
) -> Stoppable<Option<Image>> {
    let size = columns.len();
    let mut places = (order(columns) + 1..=residues.len()).rev();
    // For each column, the row that starts there, with a 1.
    let mut pivots: Vec<Option<Vec<u64>>> = vec![None; size];
    let mut first = residues.len() + 1;
    let mut rank = 0;
    while rank + 1 < size {
        budget.check()?;
        let Some(n) = places.next() else { return Ok(None) };
        first = n;
        let mut row = row_of(columns, residues, n, *field);
        for column in 0..size {
            let Some(pivot) = &pivots[column] else {
                let Some(inverse) = field.inverse(row[column]) else { continue };
                pivots[column] = Some(row.iter().map(|&it| field.product(it, inverse)).collect());
                rank += 1;
                break;
            };
            let times = field.negated(row[column]);
            if times != 0 {
                for (entry, &above) in row[column..].iter_mut().zip(&pivot[column..]) {
                    *entry = field.add_product(*entry, times, above);
                }
            }
        }
    }
    let dot = |a: &[u64], b: &[u64]| {
        a.iter().zip(b).fold(0, |sum, (&a, &b)| field.add_product(sum, a, b))
    };
    let unit = pivots.iter().position(Option::is_none).expect("the rank is one short");
    let mut coefficients = vec![0; size];
    coefficients[unit] = 1;
    for (column, pivot) in pivots.iter().enumerate().rev() {
        if let Some(pivot) = pivot {
            coefficients[column] = field.negated(dot(pivot, &coefficients));
        }
    }
    for n in places {
        budget.check()?;
        if dot(&row_of(columns, residues, n, *field), &coefficients) != 0 {
            break;
        }
        first = n;
    }
    let spare = (residues.len() + 1 - first) - (size - 1);
    let irregular = first - order(columns) - 1;
    Ok(may_suffice(spare, irregular).then_some(Image { coefficients, unit, first }))
}

impl Relation {
    /// `a(n) = a(n - period)`.
    pub fn repeating(period: usize, first: usize) -> Self {
        let columns = [0, period].map(|back| Column { source: Source::Term { back }, power: 0 });
        Self { columns: columns.into(), coefficients: vec![1.into(), (-1).into()], first }
    }

    /// The one that holds from as early as can be, if there is one that says what each term is.
    pub fn fitting(
        columns: Vec<Column>,
        evidence: &Evidence,
        budget: &Budget,
    ) -> Stoppable<Option<Self>> {
        // Most choices of columns fail in the first field, whose residues are kept.
        let later_fields = in_fields(evidence.terms).skip(1).map(Cow::Owned);
        let fields = [Cow::Borrowed(&evidence.residues)].into_iter().chain(later_fields);
        let mut relation = Self { columns, coefficients: Vec::new(), first: 0 };
        let mut residues = Vec::new();
        let mut modulus = BigInt::one();
        let mut outline = None;
        for (primes, terms) in (1usize..).zip(fields) {
            let Some(image) = image(&relation.columns, &terms, budget)? else { break };
            // A prime that divides a minor by chance gives another outline; then all starts afresh.
            if outline.replace((image.unit, image.first)) != Some((image.unit, image.first)) {
                residues = vec![BigInt::ZERO; relation.columns.len()];
                modulus = BigInt::one();
            }
            combine(&mut residues, &mut modulus, &image.coefficients, terms.0);
            // Reconstruction is dear, so it is tried ever more seldom.
            if primes > 8 && primes % (primes / 4) != 0 {
                continue;
            }
            let found = Reconstruction::of_small(residues.iter().cloned(), &modulus, budget)?;
            let Some((coefficients, _)) = found else { continue };
            relation.coefficients = coefficients;
            relation.first = image.first;
            if relation.holds(evidence.terms, budget)? {
                return Ok(relation.determining(evidence.terms.len()));
            }
        }
        Ok(None)
    }

    pub fn order(&self) -> usize {
        order(&self.columns)
    }

    /// The coefficients of a source, from the constant one up.
    pub fn polynomial_of(&self, source: Source) -> Vec<BigInt> {
        let mut polynomial = Vec::new();
        for (column, coefficient) in self.terms().filter(|(column, _)| column.source == source) {
            polynomial.resize(column.power as usize, BigInt::ZERO);
            polynomial.push(coefficient.clone());
        }
        polynomial
    }

    fn terms(&self) -> impl Iterator<Item = (&Column, &BigInt)> {
        self.columns
            .iter()
            .zip(&self.coefficients)
            .filter(|(_, coefficient)| !coefficient.is_zero())
    }

    /// The coefficient of `a(n)`.
    fn leading(&self, n: usize) -> BigInt {
        let own = self.terms().filter(|(column, _)| column.source == Source::Term { back: 0 });
        own.map(|(column, coefficient)| coefficient * BigInt::from(n).pow(column.power)).sum()
    }

    /// All else that is added, given the terms before `a(n)`. It is not in lowest terms.
    fn rest(&self, before: &[BigRational], n: usize) -> [BigInt; 2] {
        let mut top = BigInt::ZERO;
        let mut bottom = BigInt::one();
        for (column, coefficient) in self.terms() {
            let factor = coefficient * BigInt::from(n).pow(column.power);
            match column.source {
                Source::Term { back: 0 } => {}
                Source::Term { back } => {
                    let term = &before[before.len() - back];
                    top = top * term.denom() + factor * term.numer() * &bottom;
                    bottom *= term.denom();
                }
                source => top += factor * source.unit(n) * &bottom,
            }
        }
        [top, bottom]
    }

    fn holds(&self, terms: &[BigRational], budget: &Budget) -> Stoppable<bool> {
        for (n, term) in (1..).zip(terms).skip(self.first - 1) {
            budget.check()?;
            let [top, bottom] = self.rest(&terms[..n - 1], n);
            if !(self.leading(n) * term.numer() * bottom + top * term.denom()).is_zero() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Where the coefficient of `a(n)` is 0 the relation says nothing of it, so it starts after
    /// that. The highest power in that coefficient is made positive.
    fn determining(mut self, length: usize) -> Option<Self> {
        if self.polynomial_of(Source::Term { back: 0 }).last()?.is_negative() {
            self.coefficients = self.coefficients.into_iter().map(|it| -it).collect();
        }
        if let Some(silent) = (self.first..=length).rfind(|&n| self.leading(n).is_zero()) {
            self.first = silent + 1;
        }
        Some(self)
    }

    /// So many more terms; `None` if it says nothing of one.
    pub fn continued(&self, terms: &[BigRational], count: usize) -> Option<Vec<BigRational>> {
        let mut known = terms[terms.len() - self.order()..].to_vec();
        for n in terms.len() + 1..=terms.len() + count {
            let leading = Some(self.leading(n)).filter(|leading| !leading.is_zero())?;
            let [top, bottom] = self.rest(&known, n);
            known.push(gcd::in_lowest_terms(&(-top * leading.signum()), &(bottom * leading.abs())));
        }
        Some(known.split_off(self.order()))
    }
}

/// Makes the residues agree with those modulo one more prime.
fn combine(residues: &mut [BigInt], modulus: &mut BigInt, more: &[u64], field: Field) {
    let inverse = field.inverse(field.of_integer(modulus)).expect("the primes all differ");
    for (residue, &wanted) in residues.iter_mut().zip(more) {
        *residue +=
            &*modulus * field.product(field.difference(wanted, field.of_integer(residue)), inverse);
    }
    *modulus *= field.prime;
}
