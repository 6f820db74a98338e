//! The choices of columns that are worth fitting. Where there would be too many to try, a quick
//! test modulo a prime picks them.

use super::evidence::{FEW_IRREGULAR, LEAST_SPARE};
use super::relation::{Column, Source};
use crate::limits::{Budget, Stoppable};
use crate::math::linear::field::Field;

const LONGEST_PERIOD: usize = 60;
const HIGHEST_DEGREE: usize = 60;
const MOST_IN_POLYNOMIALS: usize = 200;
/// Of a recurrence with constant coefficients.
const HIGHEST_ORDER: usize = 300;
/// Of one with polynomial coefficients.
const HIGHEST_VARYING_ORDER: usize = 12;
const HIGHEST_COEFFICIENT_DEGREE: usize = 10;
const MOST_COLUMNS: usize = 80;
/// Only a recurrence of such an order is tried with a term that stands alone.
const HIGHEST_WITH_EXTRA: usize = 4;

fn powers(source: Source, count: usize) -> impl Iterator<Item = Column> {
    (0..count as u32).map(move |power| Column { source, power })
}

fn differences(values: &[u64], gap: usize, field: Field) -> Vec<u64> {
    values
        .iter()
        .zip(values.iter().skip(gap))
        .map(|(&old, &new)| field.difference(new, old))
        .collect()
}

/// `a(n)` as a polynomial whose lowest few coefficients depend on `n` modulo a period. Differences
/// across that period remove those, and plain differences the rest.
pub fn polynomials(
    residues: &[u64],
    field: Field,
    most: usize,
    budget: &Budget,
) -> Stoppable<Vec<Vec<Column>>> {
    let most = most.min(MOST_IN_POLYNOMIALS);
    let tail = &residues[residues.len().saturating_sub(most + LEAST_SPARE)..];
    let mut choices = Vec::new();
    for period in 1..=LONGEST_PERIOD {
        let mut across = tail.to_vec();
        let most_varying = if period == 1 { 1 } else { (most / period).min(HIGHEST_DEGREE + 1) };
        for varying in 1..=most_varying {
            budget.check()?;
            across = differences(&across, period, field);
            let mut rest = across.clone();
            for degree in varying - 1..=HIGHEST_DEGREE {
                let Some(last) = rest.last_chunk::<LEAST_SPARE>() else { break };
                if *last == [0; LEAST_SPARE] {
                    choices.push(polynomial(period, varying, degree));
                    break;
                }
                rest = differences(&rest, 1, field);
            }
        }
    }
    Ok(choices)
}

fn polynomial(period: usize, varying: usize, degree: usize) -> Vec<Column> {
    let classes =
        (0..period).flat_map(|residue| powers(Source::Class { period, residue }, varying));
    let shared = powers(Source::ONE, degree + 1).skip(varying);
    powers(Source::Term { back: 0 }, 1).chain(classes).chain(shared).collect()
}

/// `a(n)` has a coefficient of the degree `leading`, and the earlier terms of the degree `degree`.
fn recurrence(order: usize, leading: usize, degree: usize) -> Vec<Column> {
    let earlier = (1..=order).flat_map(|back| powers(Source::Term { back }, degree + 1));
    powers(Source::Term { back: 0 }, leading + 1).chain(earlier).collect()
}

/// The order of the shortest recurrence with constant coefficients, by the method of Berlekamp and
/// Massey (1969). A start that it does not hold for is not counted.
fn constant_order(residues: &[u64], field: Field, budget: &Budget) -> Stoppable<usize> {
    let mut current = vec![1];
    let mut length = 0;
    // The recurrence before the length last grew, scaled so that its error was 1; and when that
    // was.
    let mut before = vec![1];
    let mut grew_at = 0;
    for done in 0..residues.len() {
        budget.check()?;
        let pairs = current.iter().zip(residues[..=done].iter().rev());
        let error =
            pairs.fold(0, |sum, (&coefficient, &term)| field.add_product(sum, coefficient, term));
        if error == 0 {
            continue;
        }
        let old = current.clone();
        let shift = done + 1 - grew_at;
        current.resize(current.len().max(before.len() + shift), 0);
        for (own, &other) in current[shift..].iter_mut().zip(&before) {
            *own = field.add_product(*own, field.negated(error), other);
        }
        if 2 * length <= done {
            let scale = field.inverse(error).expect("it is not 0");
            before = old.into_iter().map(|it| field.product(it, scale)).collect();
            length = done + 1 - length;
            grew_at = done + 1;
        }
    }
    Ok(current.iter().rposition(|&coefficient| coefficient != 0).expect("the first is 1"))
}

pub fn recurrences(
    residues: &[u64],
    field: Field,
    most: usize,
    budget: &Budget,
) -> Stoppable<Vec<Vec<Column>>> {
    let mut choices = Vec::new();
    for degree in 0..=HIGHEST_COEFFICIENT_DEGREE {
        for order in 1..=HIGHEST_VARYING_ORDER {
            let mut leading = vec![0, degree.saturating_sub(1), degree];
            leading.dedup();
            choices.extend(leading.into_iter().map(|leading| recurrence(order, leading, degree)));
        }
    }
    // As in a(n) = 2a(n-1) + 1, and a(n) = n a(n-1) + (-1)^n.
    let extras = [(Source::ONE, 1), (Source::Sign, 1), (Source::ONE, 2), (Source::ONE, 3)];
    let mut with_extras = Vec::new();
    for columns in &choices {
        if super::relation::order(columns) <= HIGHEST_WITH_EXTRA
            && columns.len() <= MOST_COLUMNS / 3
        {
            let with =
                |(source, count)| columns.iter().copied().chain(powers(source, count)).collect();
            with_extras.extend(extras.map(with));
        }
    }
    choices.append(&mut with_extras);
    // One of order 0 is a quotient of polynomials.
    for leading in 1..=HIGHEST_COEFFICIENT_DEGREE {
        let over = |count| recurrence(0, leading, 0).into_iter().chain(powers(Source::ONE, count));
        choices
            .splice(..0, (1..=HIGHEST_COEFFICIENT_DEGREE + 1).map(|count| over(count).collect()));
    }
    choices.retain(|columns| columns.len() <= MOST_COLUMNS);

    let mut long_orders = Vec::new();
    let window = residues.len().saturating_sub(2 * HIGHEST_ORDER + LEAST_SPARE + FEW_IRREGULAR);
    for skipped in (0..=FEW_IRREGULAR).filter(|&skipped| skipped < residues.len()) {
        let tail = &residues[window + skipped..];
        let order = constant_order(tail, field, budget)?;
        let is_new = order > HIGHEST_VARYING_ORDER && !long_orders.contains(&order);
        if is_new && 2 * order <= most.min(tail.len() - LEAST_SPARE.min(tail.len())) {
            long_orders.push(order);
        }
    }
    choices.extend(long_orders.into_iter().map(|order| recurrence(order, 0, 0)));
    Ok(choices)
}
