//! Polynomials in `n`, and sums, as a textbook writes them.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// Roots are sought among the fractions with no larger terms.
const LARGEST_TOP: i32 = 100;
const LARGEST_BOTTOM: i32 = 12;

/// Its coefficients from the constant one up; the last is not 0.
#[derive(Clone, PartialEq)]
pub struct Polynomial(Vec<BigInt>);

/// The fraction `top / bottom`, with how often it is a root.
pub struct Root {
    pub top: i32,
    pub bottom: i32,
    pub times: usize,
}

/// One term of a sum.
pub struct Term {
    pub is_negative: bool,
    pub text: String,
}

/// `a - b + c`.
pub fn sum(terms: impl IntoIterator<Item = Term>) -> String {
    let mut sum = String::new();
    for Term { is_negative, text } in terms {
        sum += match (sum.is_empty(), is_negative) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        sum += &text;
    }
    if sum.is_empty() { "0".to_owned() } else { sum }
}

/// The sum over a positive denominator.
pub fn quotient(terms: Vec<Term>, denominator: &BigInt) -> String {
    match terms.len() {
        _ if denominator.is_one() => sum(terms),
        0 => sum(terms),
        1 => format!("{}/{denominator}", sum(terms)),
        _ => format!("({})/{denominator}", sum(terms)),
    }
}

fn raised(base: &str, power: usize) -> String {
    match power {
        0 => String::new(),
        1 => base.to_owned(),
        _ => format!("{base}^{power}"),
    }
}

/// A positive factor before some text, which may be empty.
fn scaled(factor: &BigInt, text: &str) -> String {
    if factor.is_one() && !text.is_empty() { text.to_owned() } else { format!("{factor}{text}") }
}

impl Polynomial {
    pub fn new(mut coefficients: Vec<BigInt>) -> Self {
        while coefficients.last().is_some_and(Zero::is_zero) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` if it has an `n`, or is 0.
    pub fn as_constant(&self) -> Option<&BigInt> {
        if let [constant] = &self.0[..] { Some(constant) } else { None }
    }

    pub fn length(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, n: usize) -> BigInt {
        self.0.iter().rev().fold(BigInt::ZERO, |higher, coefficient| higher * n + coefficient)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let coefficient = |power| [self, other].iter().filter_map(|it| it.0.get(power)).sum();
        Self::new((0..self.length().max(other.length())).map(coefficient).collect())
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        Self::new(self.0.iter().map(|coefficient| coefficient * factor).collect())
    }

    /// The divisor goes into the `content`.
    pub fn over(&self, divisor: &BigInt) -> Self {
        Self(self.0.iter().map(|coefficient| coefficient / divisor).collect())
    }

    /// The greatest common divisor of its coefficients.
    pub fn content(&self) -> BigInt {
        self.0.iter().fold(BigInt::ZERO, |common, coefficient| common.gcd(coefficient))
    }

    /// Divided by `bottom * n - top`, if that goes into it.
    fn without_root(&self, top: i32, bottom: i32) -> Option<Self> {
        let mut quotient = Vec::new();
        let mut carried = BigInt::ZERO;
        for coefficient in self.0.get(1..).filter(|higher| !higher.is_empty())?.iter().rev() {
            let (next, rest) = (coefficient + carried).div_rem(&bottom.into());
            if !rest.is_zero() {
                return None;
            }
            carried = &next * top;
            quotient.push(next);
        }
        quotient.reverse();
        (carried + &self.0[0]).is_zero().then_some(Self(quotient))
    }

    /// Its small rational roots, and the factor that is left.
    pub fn roots(&self) -> (Vec<Root>, Self) {
        let mut roots = Vec::new();
        let mut rest = self.clone();
        for bottom in 1..=LARGEST_BOTTOM {
            let tops = [0].into_iter().chain((1..=LARGEST_TOP).flat_map(|size| [size, -size]));
            for top in tops.filter(|top| top.gcd(&bottom) == 1) {
                let mut times = 0;
                while let Some(quotient) = rest.without_root(top, bottom) {
                    rest = quotient;
                    times += 1;
                }
                roots.extend((times > 0).then_some(Root { top, bottom, times }));
            }
        }
        (roots, rest)
    }

    /// From the highest power.
    fn expanded(&self) -> Vec<Term> {
        let term = |(power, coefficient): (usize, &BigInt)| Term {
            is_negative: coefficient.is_negative(),
            text: scaled(&coefficient.abs(), &raised("n", power)),
        };
        self.0.iter().enumerate().rev().filter(|(_, it)| !it.is_zero()).map(term).collect()
    }

    /// As something to multiply by: in brackets, if it is a sum. It is empty for 1.
    fn bracketed(&self) -> String {
        match self.expanded() {
            _ if self.as_constant().is_some_and(One::is_one) => String::new(),
            terms if terms.len() == 1 => sum(terms),
            terms => format!("({})", sum(terms)),
        }
    }

    /// As a product, with its sign and its content outside. It is not 0.
    pub fn factored(&self) -> Term {
        let is_negative = self.0[self.length() - 1].is_negative();
        let primitive = self.primitive();
        let (roots, rest) = primitive.roots();
        let linear = |Root { top, bottom, times }| {
            raised(&Self(vec![(-top).into(), bottom.into()]).bracketed(), times)
        };
        let mut product = String::new();
        for factor in roots.into_iter().map(linear).chain([rest.bracketed()]) {
            // A space keeps an exponent from the bracket after it.
            let is_after_power = product.ends_with(|it: char| it.is_ascii_digit());
            product.extend([if is_after_power && !factor.is_empty() { " " } else { "" }, &factor]);
        }
        let whole = primitive.bracketed();
        // The factors are preferred even if they take a third more room.
        let text = if 3 * product.len() <= 4 * whole.len() { product } else { whole };
        Term { is_negative, text: scaled(&self.content(), &text) }
    }

    /// As the terms of a sum: one, if it is better written as a product.
    pub fn terms(&self) -> Vec<Term> {
        let expanded = self.expanded();
        if self.length() <= 2 {
            return expanded;
        }
        let product = self.factored();
        let without_content = product.text.trim_start_matches(|it: char| it.is_ascii_digit());
        let has_factors = without_content != self.primitive().bracketed();
        if has_factors { vec![product] } else { expanded }
    }

    /// Over its content, and with a positive highest coefficient. It is not 0.
    fn primitive(&self) -> Self {
        self.over(&(self.content() * self.0[self.length() - 1].signum()))
    }

    /// Times something that starts with a letter or a bracket, or with a digit. It is not 0.
    pub fn before(&self, other: &str) -> Term {
        let Term { is_negative, text } = self.factored();
        let between = match self.as_constant() {
            Some(size) if size.abs().is_one() => {
                return Term { is_negative, text: other.to_owned() };
            }
            _ if other.starts_with(|it: char| it.is_ascii_digit()) => " * ",
            Some(_) => "",
            None => " ",
        };
        Term { is_negative, text: format!("{text}{between}{other}") }
    }

    /// Over a positive denominator, in lowest terms.
    pub fn text_over(&self, denominator: &BigInt) -> String {
        let common = self.content().gcd(denominator);
        quotient(self.over(&common).terms(), &(denominator / common))
    }
}
