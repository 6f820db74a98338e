//! Sparse systems, solved exactly by p-adic lifting (Dixon, 1982).
//!
//! The matrix is eliminated once, modulo a prime. That gives the last digit of each unknown in the
//! base of that prime; what is left of the right side, divided by the prime, gives the next; and
//! enough digits give a fraction. So no long number takes part in the elimination.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::field::{Field, Reconstruction, SURE_BITS};
use super::sparse::Factors;
use crate::limits::{Budget, Stoppable, Unit};

/// A sum of multiples of unknowns, each of which it has once at most.
pub type Form = Vec<(u32, BigInt)>;

/// A numerator and a positive denominator, which may have a common factor.
pub type Quotient = (BigInt, BigInt);

/// After so many digits, a solution in small numbers shows.
const EARLY_DIGITS: usize = 4;
/// Where no coefficient has more, every sum fits 128 bits.
const SMALL_BITS: u64 = 31;

/// A square system, in which no minor on the diagonal is 0.
pub struct System {
    pub rows: Vec<Form>,
    pub right: Vec<BigInt>,
    /// Neither the determinant nor any cofactor has more bits.
    pub minor_bits: f64,
}

/// The integers that the right side is kept in.
trait Whole: Clone + Default + From<u64> + Into<BigInt> {
    fn of(n: &BigInt) -> Self;
    fn add_multiple(&mut self, coefficient: &Self, digit: u64);
    fn residue(&self, field: Field) -> u64;
    /// The prime divides it. `reciprocal` is that of the prime, modulo 2^128.
    fn divide(&mut self, field: Field, reciprocal: i128);
}

impl Whole for i128 {
    fn of(n: &BigInt) -> Self {
        n.to_i128().expect("the coefficients were seen to be small")
    }

    #[inline(always)]
    fn add_multiple(&mut self, coefficient: &Self, digit: u64) {
        *self += Self::from(*coefficient as i64) * Self::from(digit as i64);
    }

    #[inline(always)]
    fn residue(&self, field: Field) -> u64 {
        let size = field.reduce(self.unsigned_abs());
        if *self < 0 { field.negated(size) } else { size }
    }

    #[inline(always)]
    fn divide(&mut self, _: Field, reciprocal: i128) {
        *self = self.wrapping_mul(reciprocal);
    }
}

impl Whole for BigInt {
    fn of(n: &BigInt) -> Self {
        n.clone()
    }

    fn add_multiple(&mut self, coefficient: &Self, digit: u64) {
        *self += coefficient * digit;
    }

    fn residue(&self, field: Field) -> u64 {
        field.of_integer(self)
    }

    fn divide(&mut self, field: Field, _: i128) {
        *self /= field.prime;
    }
}

/// Gives the digits of the unknowns, from the last.
struct Lifter<T> {
    field: Field,
    factors: Factors,
    reciprocal: i128,
    negated_rows: Vec<Vec<(u32, T)>>,
    residuals: Vec<T>,
    /// The digits of the right side that have not yet entered the residuals, by row.
    unread: Vec<(usize, BigInt)>,
    digits: Vec<u64>,
}

fn converted<T: Whole>(forms: &[Form], sign: i8) -> Vec<Vec<(u32, T)>> {
    let term = |(unknown, coefficient): &(u32, BigInt)| (*unknown, T::of(&(coefficient * sign)));
    forms.iter().map(|form| form.iter().map(term).collect()).collect()
}

#[inline(always)]
fn add_form<T: Whole>(sum: &mut T, form: &[(u32, T)], digits: &[u64]) {
    for (unknown, coefficient) in form {
        sum.add_multiple(coefficient, digits[*unknown as usize]);
    }
}

impl<T: Whole> Lifter<T> {
    fn new(system: &System, budget: &Budget) -> Stoppable<Self> {
        let mut fields = Field::all();
        let (field, factors) = loop {
            // Few primes divide a pivot.
            let field = fields.next().expect("there are more primes than a pivot has factors");
            let row = |form: &Form| form.iter().map(|it| (it.0, field.of_integer(&it.1))).collect();
            let rows: Vec<_> = system.rows.iter().map(row).collect();
            if let Some(factors) = Factors::new(&rows, field, budget)? {
                break (field, factors);
            }
        };
        // Each of Newton's steps doubles the bits that are right.
        let prime = i128::from(field.prime);
        let step = |it: i128, _| it.wrapping_mul(2i128.wrapping_sub(prime.wrapping_mul(it)));
        let size = system.rows.len();
        Ok(Self {
            field,
            factors,
            reciprocal: (0..7).fold(1, step),
            negated_rows: converted(&system.rows, -1),
            residuals: vec![T::default(); size],
            unread: system.right.iter().cloned().enumerate().filter(|it| !it.1.is_zero()).collect(),
            digits: vec![0; size],
        })
    }

    fn next_digits(&mut self) -> &[u64] {
        let field = self.field;
        for (row, rest) in &mut self.unread {
            let digit;
            (*rest, digit) = rest.div_mod_floor(&field.prime.into());
            self.residuals[*row].add_multiple(&1.into(), field.of_integer(&digit));
        }
        self.unread.retain(|(_, rest)| !rest.is_zero());
        for (digit, residual) in self.digits.iter_mut().zip(&self.residuals) {
            *digit = residual.residue(field);
        }
        self.factors.solve(&mut self.digits);
        for (residual, row) in self.residuals.iter_mut().zip(&self.negated_rows) {
            add_form(residual, row, &self.digits);
            residual.divide(field, self.reciprocal);
        }
        &self.digits
    }
}

/// From its digits, the last first, which may be larger than the base.
fn from_digits(digits: impl DoubleEndedIterator<Item = BigInt>, base: u64) -> BigInt {
    digits.rev().fold(BigInt::ZERO, |high, digit| high * base + digit)
}

fn value_of(form: &Form, unknowns: &[BigInt]) -> BigInt {
    form.iter().map(|(unknown, coefficient)| coefficient * &unknowns[*unknown as usize]).sum()
}

impl System {
    /// The value of each form at the solution.
    pub fn solve(&self, wanted: &[Form], budget: &Budget) -> Stoppable<Vec<Quotient>> {
        let mut coefficients = self.rows.iter().chain(wanted).flatten();
        match coefficients.all(|(_, coefficient)| coefficient.bits() <= SMALL_BITS) {
            true => self.lift::<i128>(wanted, budget),
            false => self.lift::<BigInt>(wanted, budget),
        }
    }

    /// The numerators and the denominator of the solution, if a few digits show it.
    fn solution_in(
        &self,
        digits: &[Vec<u64>],
        field: Field,
        budget: &Budget,
    ) -> Stoppable<Option<(Vec<BigInt>, BigInt)>> {
        let residue =
            |unknown: usize| from_digits(digits.iter().map(|it| it[unknown].into()), field.prime);
        let modulus = BigInt::from(field.prime).pow(digits.len() as u32);
        let found = Reconstruction::of_small((0..self.rows.len()).map(residue), &modulus, budget)?;
        Ok(found.filter(|(numerators, denominator)| {
            let mut equations = self.rows.iter().zip(&self.right);
            equations.all(|(row, right)| value_of(row, numerators) == right * denominator)
        }))
    }

    fn lift<T: Whole>(&self, wanted: &[Form], budget: &Budget) -> Stoppable<Vec<Quotient>> {
        // By Cramer's rule, a numerator is a sum of cofactors times the right side and a form.
        let size = |form: &Form| form.iter().map(|term| term.1.abs()).sum::<BigInt>().bits();
        let right_bits = self.right.iter().map(Signed::abs).sum::<BigInt>().bits();
        let minor_bits = self.minor_bits.ceil() as u64 + 1;
        let numerator_bits = minor_bits + right_bits + wanted.iter().map(size).max().unwrap_or(0);
        let length = ((numerator_bits + minor_bits + 2) as f64 / SURE_BITS).ceil() as usize;

        let mut lifter = Lifter::<T>::new(self, budget)?;
        let field = lifter.field;
        let forms = converted::<T>(wanted, 1);
        let mut digits_of_forms = vec![Vec::new(); forms.len()];
        let mut early = Vec::new();
        for done in 0..length {
            budget.check()?;
            if done == EARLY_DIGITS
                && let Some((numerators, denominator)) = self.solution_in(&early, field, budget)?
            {
                let value = |form| (value_of(form, &numerators), denominator.clone());
                return Ok(wanted.iter().map(value).collect());
            }
            budget.report(done as u64, Some(length as u64), Unit::Parts);
            let digits = lifter.next_digits();
            early.extend((done < EARLY_DIGITS).then(|| digits.to_vec()));
            for (form, own) in forms.iter().zip(&mut digits_of_forms) {
                let mut sum = T::default();
                add_form(&mut sum, form, digits);
                own.push(sum);
            }
        }

        let modulus = BigInt::from(field.prime).pow(length as u32);
        let mut reconstruction = Reconstruction::new(&modulus, numerator_bits);
        let value = |digits: Vec<T>| {
            budget.check()?;
            let residue = from_digits(digits.into_iter().map(T::into), field.prime);
            Ok((reconstruction.numerator(&residue, budget)?, reconstruction.denominator.clone()))
        };
        digits_of_forms.into_iter().map(value).collect()
    }
}
