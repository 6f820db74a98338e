//! Guesses the rule of a sequence from its first terms, as gfun does (Salvy and Zimmermann, 1994).
//!
//! Every rule but a plain period is a linear relation among some *columns*, such as `n a(n-1)` and
//! `n^2`. The choices of columns are tried from the simplest. A rule is fitted to the last terms,
//! so that the first few may be irregular, and is believed only if enough other terms confirm it.

mod candidates;
mod evidence;
mod relation;
#[cfg(test)]
mod tests;

use evidence::{Evidence, Support};
use num_rational::BigRational;
pub use relation::{Column, Relation, Source};

use crate::limits::{Budget, Stoppable};
use crate::math::linear::field::Field;

/// How many more terms a guess gives.
const PREDICTED: usize = 10;

/// From the plainest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Periodic,
    Polynomial,
    Recurrence,
}

pub struct Guess {
    pub kind: Kind,
    pub relation: Relation,
    pub next: Vec<BigRational>,
    support: Support,
}

impl Guess {
    /// The terms that confirm it, and were not needed to fit it.
    pub fn spare(&self) -> usize {
        self.support.spare
    }

    /// `None` unless the terms support the relation, and it says how they go on.
    fn new(kind: Kind, relation: Relation, support: Support, evidence: &Evidence) -> Option<Self> {
        if !evidence.is_enough_for(support) {
            return None;
        }
        let next = relation.continued(evidence.terms, PREDICTED)?;
        Some(Self { kind, relation, next, support })
    }
}

/// The period and the start of it that take the fewest terms to state. The terms are read
/// backwards, with the failure function of Knuth, Morris and Pratt (1977).
fn periodic(evidence: &Evidence) -> Option<Guess> {
    let backwards: Vec<_> =
        evidence.terms.iter().rev().map(|it| (it.numer(), it.denom())).collect();
    // For each length, the longest beginning of so many terms that is also their end.
    let mut borders = vec![0; backwards.len() + 1];
    for length in 2..=backwards.len() {
        let mut border = borders[length - 1];
        while border > 0 && backwards[border] != backwards[length - 1] {
            border = borders[border];
        }
        borders[length] = border + usize::from(backwards[border] == backwards[length - 1]);
    }
    let (length, &spare) =
        borders.iter().enumerate().max_by_key(|&(length, border)| (border, length))?;
    let support = Support { fitted: length - spare, irregular: backwards.len() - length, spare };
    let relation = Relation::repeating(support.fitted, support.needed() + 1);
    Guess::new(Kind::Periodic, relation, support, evidence)
}

/// The best guess among some choices of columns, if one needs no more than `most` terms.
fn fitted(
    kind: Kind,
    mut choices: Vec<Vec<Column>>,
    mut most: usize,
    evidence: &Evidence,
    budget: &Budget,
) -> Stoppable<Option<Guess>> {
    let needed = |columns: &Vec<Column>| relation::order(columns) + columns.len() - 1;
    choices.sort_by_key(needed);
    let mut best = None;
    for columns in choices {
        let fitted = needed(&columns);
        if fitted > most {
            break;
        }
        let Some(relation) = Relation::fitting(columns, evidence, budget)? else { continue };
        let irregular = relation.first - relation.order() - 1;
        let Some(spare) = evidence.terms.len().checked_sub(fitted + irregular) else { continue };
        let support = Support { fitted, irregular, spare };
        if support.needed() <= most
            && let Some(guess) = Guess::new(kind, relation, support, evidence)
        {
            most = support.needed().saturating_sub(1);
            best = Some(guess);
        }
    }
    Ok(best)
}

/// The rule that takes the fewest terms to fit; or a rule of a plainer kind that goes on alike.
pub fn guess(terms: &[BigRational], budget: &Budget) -> Stoppable<Option<Guess>> {
    let Some(most) = terms.len().checked_sub(evidence::LEAST_SPARE) else { return Ok(None) };
    let evidence = Evidence::new(terms, budget)?;
    let mut best = periodic(&evidence);
    let (field, residues): &(Field, Vec<u64>) = &evidence.residues;
    for kind in [Kind::Polynomial, Kind::Recurrence] {
        let most = best.as_ref().map_or(most, |best| best.support.needed() - 1);
        let choices = match kind {
            Kind::Polynomial => candidates::polynomials(residues, *field, most, budget)?,
            _ => candidates::recurrences(residues, *field, most, budget)?,
        };
        if let Some(shorter) = fitted(kind, choices, most, &evidence, budget)?
            && best.as_ref().is_none_or(|plainer| plainer.next != shorter.next)
        {
            best = Some(shorter);
        }
    }
    Ok(best)
}
