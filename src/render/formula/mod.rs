//! A guess at the rule of a sequence, in the words of a textbook.

mod polynomial;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;
use polynomial::{Polynomial, quotient};
pub use polynomial::{Term, sum};

use crate::kernels::guess::{Guess, Kind, Relation, Source};
use crate::limits::{Budget, Stoppable};
use crate::math::gcd::over_common_denominator;
use crate::math::linear::rational;
use crate::report::{grouped, listed};
use crate::value::{Value, brief};

/// More terms than these are not written out.
const MOST_LISTED: usize = 12;
const MOST_ROOTS: usize = 6;

/// The coefficient of a source once it is moved to the right side.
fn on_right(relation: &Relation, source: Source) -> Polynomial {
    Polynomial::new(relation.polynomial_of(source)).times(&BigInt::from(-1))
}

fn leading(relation: &Relation) -> Polynomial {
    Polynomial::new(relation.polynomial_of(Source::Term { back: 0 }))
}

fn written(terms: &[BigRational]) -> String {
    let shown = terms.iter().take(MOST_LISTED).map(|term| brief(&Value::from(term.clone())));
    let more = (terms.len() > MOST_LISTED).then(|| "...".to_owned());
    shown.chain(more).collect::<Vec<_>>().join(", ")
}

/// Where a formula starts to hold, unless it always does.
fn from(first: usize) -> String {
    if first > 1 { format!(", from n = {first} on") } else { String::new() }
}

fn periodic(relation: &Relation, terms: &[BigRational]) -> String {
    let period = relation.order();
    let first = relation.first - period;
    let cycle = written(&terms[first - 1..][..period]);
    if period == 1 {
        return format!("a(n) = {cycle}{}", from(first));
    }
    format!("a(n + {period}) = a(n){}: the terms {cycle} repeat", from(first))
}

/// The one of the residue classes' numerators that gives all the values, if its quotient is rounded
/// down.
fn rounded_down<'a>(classes: &'a [Polynomial], denominator: &BigInt) -> Option<&'a Polynomial> {
    let highest = classes.iter().max_by_key(|own| own.at(0))?;
    let serves = |(residue, own): (usize, &Polynomial)| {
        let excess = highest.plus(&own.times(&BigInt::from(-1)));
        // A polynomial is whole all along if it is so for one more step than its degree.
        let mut places = (residue..).step_by(classes.len()).take(own.length());
        let is_whole = places.all(|n| own.at(n).is_multiple_of(denominator));
        is_whole && excess.length() <= 1 && excess.at(0) < *denominator
    };
    classes.iter().enumerate().all(serves).then_some(highest)
}

fn polynomial(relation: &Relation) -> String {
    let leading = leading(relation);
    let denominator =
        leading.as_constant().expect("`a(n)` stands alone in a polynomial's relation");
    let period_of = |source| if let Source::Class { period, .. } = source { period } else { 1 };
    let period = relation.columns.iter().map(|it| period_of(it.source)).max().unwrap_or(1);
    let shared = on_right(relation, Source::ONE);
    if period == 1 {
        return format!("a(n) = {}{}", shared.text_over(denominator), from(relation.first));
    }
    let of_class = |residue| shared.plus(&on_right(relation, Source::Class { period, residue }));
    let classes: Vec<_> = (0..period).map(of_class).collect();
    if let Some(rounded) = rounded_down(&classes, denominator) {
        return format!("a(n) = floor({}){}", rounded.text_over(denominator), from(relation.first));
    }
    // Each formula, with the residues that have it.
    let mut cases = Vec::<(String, Vec<usize>)>::new();
    for (residue, own) in classes.iter().enumerate() {
        let formula = own.text_over(denominator);
        match cases.iter_mut().find(|case| case.0 == formula) {
            Some(case) => case.1.push(residue),
            None => cases.push((formula, vec![residue])),
        }
    }
    let case = |(formula, residues): (String, Vec<usize>)| match (period, &residues[..]) {
        (2, [0]) => format!("{formula} for even n"),
        (2, [1]) => format!("{formula} for odd n"),
        _ => format!("{formula} for n = {} mod {period}", listed(residues, "or")),
    };
    let mut cases: Vec<_> = cases.into_iter().map(case).collect();
    let last = cases.pop().expect("there is a residue");
    format!("a(n) = {}, and {last}{}", cases.join(", "), from(relation.first))
}

fn recurrence(relation: &Relation, terms: &[BigRational]) -> String {
    let earlier =
        (1..=relation.order()).map(|back| (Source::Term { back }, format!("a(n-{back})")));
    let mut right = Vec::new();
    for (source, name) in earlier.chain([(Source::Sign, "(-1)^n".to_owned())]) {
        let coefficient = on_right(relation, source);
        right.extend((!coefficient.is_zero()).then(|| coefficient.before(&name)));
    }
    right.extend(on_right(relation, Source::ONE).terms());
    let leading = leading(relation);
    if relation.order() == 0 {
        let divisor = leading.factored().text;
        // A power or a bracket binds tighter than the stroke, and a product does not.
        let is_one_factor = match divisor.matches('(').count() {
            0 => divisor.starts_with('n'),
            brackets => brackets == 1 && divisor.starts_with('('),
        };
        let divisor = if is_one_factor { divisor } else { format!("({divisor})") };
        let dividend = if right.len() > 1 { format!("({})", sum(right)) } else { sum(right) };
        return format!("a(n) = {dividend}/{divisor}{}", from(relation.first));
    }
    let equation = match leading.as_constant() {
        Some(denominator) => format!("a(n) = {}", quotient(right, denominator)),
        None => format!("{} = {}", sum([leading.before("a(n)")]), sum(right)),
    };
    match &terms[..relation.first - 1] {
        [only] => format!("{equation}, with a(1) = {}", written(std::slice::from_ref(only))),
        start => format!("{equation} for n > {}, after {}", start.len(), written(start)),
    }
}

/// The roots of a recurrence with constant coefficients, each with how often it is one, the largest
/// first; if they are few, and all integers.
fn integer_roots(relation: &Relation) -> Option<Vec<(i32, usize)>> {
    let mut characteristic = Vec::new();
    for back in (0..=relation.order()).rev() {
        match &relation.polynomial_of(Source::Term { back })[..] {
            [] => characteristic.push(BigInt::ZERO),
            [constant] => characteristic.push(constant.clone()),
            _ => return None,
        }
    }
    let (found, rest) = Polynomial::new(characteristic).roots();
    if rest.length() > 1 || found.iter().any(|root| root.top == 0 || root.bottom > 1) {
        return None;
    }
    let mut roots: Vec<_> = found.into_iter().map(|root| (root.top, root.times)).collect();
    // A term that stands alone is one more root.
    for (root, source) in [(1, Source::ONE), (-1, Source::Sign)] {
        let more = relation.polynomial_of(source).len();
        match roots.iter_mut().find(|known| known.0 == root) {
            Some(known) => known.1 += more,
            None => roots.extend((more > 0).then_some((root, more))),
        }
    }
    roots.sort_by_key(|&(root, _)| (root == 1, -root.abs(), -root));
    (roots.iter().map(|root| root.1).sum::<usize>() <= MOST_ROOTS).then_some(roots)
}

/// How often a root above 1 divides a positive number.
fn times_in(root: i32, number: &BigInt) -> u32 {
    let divides = |power: &u32| root > 1 && number.is_multiple_of(&BigInt::from(root).pow(*power));
    (1..).take_while(divides).last().unwrap_or(0)
}

/// A sum of multiples of powers, over a denominator. Where the root itself is a factor above or
/// below, it goes into the exponent.
fn powers_text(parts: Vec<(i32, Polynomial)>, common: &BigInt) -> String {
    let power = |root: i32, times: u32| BigInt::from(root).pow(times);
    let left_below = |(root, multiple): &(i32, Polynomial)| {
        let bottom = common / multiple.content().gcd(common);
        &bottom / power(*root, times_in(*root, &bottom))
    };
    let denominator = parts.iter().map(left_below).fold(BigInt::one(), |all, own| all.lcm(&own));
    let mut summands = Vec::<Term>::new();
    for (root, multiple) in parts {
        let below = times_in(root, common);
        let multiple = multiple.times(&(&denominator * power(root, below))).over(common);
        let above = times_in(root, &multiple.content());
        let multiple = multiple.over(&power(root, above));
        let exponent = match i64::from(above) - i64::from(below) {
            0 => "n".to_owned(),
            shift => format!("(n{shift:+})"),
        };
        match root {
            1 => summands.extend(multiple.terms()),
            ..=0 => summands.push(multiple.before(&format!("({root})^{exponent}"))),
            _ => summands.push(multiple.before(&format!("{root}^{exponent}"))),
        }
    }
    quotient(summands, &denominator)
}

/// A sum of powers, as in `2^n - 1`, where the recurrence has one.
fn closed_form(guess: &Guess, terms: &[BigRational], budget: &Budget) -> Stoppable<Option<String>> {
    let Some(roots) = integer_roots(&guess.relation) else { return Ok(None) };
    let unknowns: usize = roots.iter().map(|root| root.1).sum();
    let first = guess.relation.first - guess.relation.order();
    let equation = |(n, term): (u32, &BigRational)| {
        let entries = |&(root, times): &(i32, usize)| {
            (0..times as u32)
                .map(move |it| BigInt::from(root).pow(n) * BigInt::from(n).pow(it) * term.denom())
        };
        roots.iter().flat_map(entries).chain([term.numer().clone()]).collect()
    };
    let known = (1..).zip(terms.iter().chain(&guess.next)).skip(first - 1).take(unknowns);
    let Some(values) = rational::solve(known.map(equation).collect(), unknowns, budget)? else {
        return Ok(None);
    };
    let (numerators, common) = over_common_denominator(&values);
    let mut numerators = numerators.into_iter();
    let mut parts = Vec::new();
    for &(root, times) in &roots {
        let multiple = Polynomial::new(numerators.by_ref().take(times).collect());
        parts.extend((!multiple.is_zero()).then_some((root, multiple)));
    }
    Ok(Some(format!("a(n) = {}{}", powers_text(parts, &common), from(first))))
}

/// Two sentences: the rule, and what it rests on.
pub fn text(guess: &Guess, terms: &[BigRational], budget: &Budget) -> Stoppable<String> {
    let rule = match guess.kind {
        Kind::Periodic => periodic(&guess.relation, terms),
        Kind::Polynomial => polynomial(&guess.relation),
        Kind::Recurrence => {
            let solved = closed_form(guess, terms, budget)?;
            let solved = solved.map_or(String::new(), |formula| format!("; that is, {formula}"));
            recurrence(&guess.relation, terms) + &solved
        }
    };
    let [count, spare] = [terms.len(), guess.spare()].map(grouped);
    Ok(format!("It seems that {rule}. This is a guess from {count} terms, with {spare} to spare."))
}
