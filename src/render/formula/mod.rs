//! A guess at the rule of a sequence, in the words of a textbook.

mod polynomial;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;
use polynomial::{Polynomial, Term, quotient, sum};

use crate::kernels::guess::{Guess, Kind, Relation, Source};
use crate::limits::{Budget, Stoppable};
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
    // Each formula, with the residues that have it.
    let mut cases = Vec::<(String, Vec<usize>)>::new();
    for residue in 0..period {
        let own = on_right(relation, Source::Class { period, residue });
        let formula = shared.plus(&own).text_over(denominator);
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
    if rest.length() > 1 || found.iter().any(|&(top, bottom, _)| top == 0 || bottom > 1) {
        return None;
    }
    let mut roots: Vec<_> = found.into_iter().map(|(top, _, times)| (top, times)).collect();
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

/// For a multiple of `root^n` over a denominator: the powers of the root in them, which go into the
/// exponent, and what is left of each.
fn power_term(
    root: i32,
    mut multiple: Polynomial,
    mut bottom: BigInt,
) -> (i64, Polynomial, BigInt) {
    let common = multiple.content().gcd(&bottom);
    multiple = multiple.over(&common);
    bottom /= common;
    let root = BigInt::from(root);
    let mut shift = 0;
    while root > BigInt::one() && multiple.content().is_multiple_of(&root) {
        multiple = multiple.over(&root);
        shift += 1;
    }
    while root > BigInt::one() && bottom.is_multiple_of(&root) {
        bottom /= &root;
        shift -= 1;
    }
    (shift, multiple, bottom)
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
    let common = values.iter().fold(BigInt::one(), |common, value| common.lcm(value.denom()));
    let mut numerators = values.iter().map(|value| value.numer() * (&common / value.denom()));
    let mut parts = Vec::new();
    for &(root, times) in &roots {
        let multiple = Polynomial::new(numerators.by_ref().take(times).collect());
        parts.extend(
            (!multiple.is_zero()).then(|| (root, power_term(root, multiple, common.clone()))),
        );
    }
    let denominator = parts.iter().fold(BigInt::one(), |common, (_, part)| common.lcm(&part.2));
    let mut summands = Vec::<Term>::new();
    for (root, (shift, multiple, bottom)) in parts {
        let multiple = multiple.times(&(&denominator / bottom));
        let exponent = if shift == 0 { "n".to_owned() } else { format!("(n{shift:+})") };
        match root {
            1 => summands.extend(multiple.terms()),
            ..=0 => summands.push(multiple.before(&format!("({root})^{exponent}"))),
            _ => summands.push(multiple.before(&format!("{root}^{exponent}"))),
        }
    }
    Ok(Some(format!("a(n) = {}{}", quotient(summands, &denominator), from(first))))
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
