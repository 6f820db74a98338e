//! The weighted sums of some numbers that given changes leave alone, exactly or modulo something.
//!
//! The changes generate a lattice. Row and column operations bring it to diagonal form (Smith,
//! 1861), and each column then gives a sum that is kept modulo its diagonal entry. All the sums
//! that are kept are combinations of these.
//!
//! For the changes (2, -1, -1), (-1, 2, -1) and (-1, -1, 2), they are a + b + c, and a - b modulo
//! 3.

use num_integer::Integer;

use crate::limits::{Budget, Stoppable};

/// Larger weights would help nobody to see a reason, and sums of these cannot overflow.
const LARGEST: i128 = 1 << 40;
/// Moduli up to this have their divisors and multipliers tried.
const SMALL: i64 = 200;
const MOST_STARTS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invariant {
    pub weights: Vec<i64>,
    /// 0 for a sum that is kept exactly.
    pub modulus: i64,
}

/// A weight has grown past `LARGEST`.
pub struct TooLarge;

fn bounded(n: i128) -> Result<i64, TooLarge> {
    if n.abs() <= LARGEST { Ok(n as i64) } else { Err(TooLarge) }
}

fn less_times(a: i64, times: i64, b: i64) -> Result<i64, TooLarge> {
    bounded(i128::from(a) - i128::from(times) * i128::from(b))
}

impl Invariant {
    /// The sum, or with a modulus its remainder.
    pub fn of(&self, numbers: &[i64]) -> i128 {
        let terms = self.weights.iter().zip(numbers);
        let sum: i128 = terms.map(|(&weight, &n)| i128::from(weight) * i128::from(n)).sum();
        if self.modulus == 0 || sum == 0 { sum } else { sum.rem_euclid(self.modulus.into()) }
    }

    /// This one and so many times another, with the weights nearest to 0.
    fn plus(&self, times: i64, other: &Self) -> Result<Self, TooLarge> {
        let modulus = i128::from(self.modulus);
        let weight = |(&a, &b): (&i64, &i64)| {
            let sum = i128::from(a) + i128::from(times) * i128::from(b);
            let half = (modulus - 1) / 2;
            bounded(if modulus == 0 { sum } else { (sum + half).rem_euclid(modulus) - half })
        };
        let weights =
            self.weights.iter().zip(&other.weights).map(weight).collect::<Result<_, _>>()?;
        Ok(Self { weights, modulus: self.modulus })
    }

    fn times(&self, times: i64) -> Result<Self, TooLarge> {
        self.plus(times - 1, self)
    }

    /// The sum of the sizes of its weights.
    pub fn size(&self) -> usize {
        self.weights
            .iter()
            .map(|weight| weight.unsigned_abs() as usize)
            .fold(0, usize::saturating_add)
    }

    fn cost(&self, changes: &[Vec<i64>], aim: Aim) -> Cost {
        let missed = changes.iter().filter(|change| self.of(change) == 0).count();
        let mut terms = self.weights.iter().filter(|&&weight| weight != 0);
        Cost {
            missed: if aim == Aim::Most { missed } else { usize::from(missed == changes.len()) },
            terms: terms.clone().count(),
            size: self.size(),
            starts_negative: terms.next().is_some_and(|&first| first < 0),
        }
    }
}

/// How many of some changes an invariant should tell from no change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Most,
    Any,
}

/// What counts against an invariant, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    missed: usize,
    terms: usize,
    size: usize,
    starts_negative: bool,
}

pub struct Invariants(Vec<Invariant>);

impl Invariants {
    /// Before any change, each number is kept.
    pub fn new(numbers: usize) -> Self {
        let unit = |own| Invariant {
            weights: (0..numbers).map(|it| i64::from(it == own)).collect(),
            modulus: 0,
        };
        Self((0..numbers).map(unit).collect())
    }

    /// Keeps only what one more change leaves alone.
    pub fn allow(&mut self, change: &[i64]) -> Result<(), TooLarge> {
        let mut broken: Vec<_> = self.0.extract_if(.., |it| it.of(change) != 0).collect();
        if broken.is_empty() {
            return Ok(());
        }
        // The lattice, in the coordinates that these sums give.
        let size = broken.len();
        let diagonal = |own: usize| {
            (0..size).map(|it| if it == own { broken[own].modulus } else { 0 }).collect()
        };
        let mut rows: Vec<Vec<i64>> = (0..size).map(diagonal).collect();
        rows.push(broken.iter().map(|it| bounded(it.of(change))).collect::<Result<_, _>>()?);
        for sum in &mut broken {
            sum.modulus = 0;
        }
        while let Some([row, column]) = least_entry(&rows) {
            if clear_around([row, column], &mut rows, &mut broken)? {
                let modulus = rows.swap_remove(row)[column].abs();
                for row in &mut rows {
                    row.remove(column);
                }
                let sum = Invariant { modulus, ..broken.remove(column) };
                if modulus > 1 {
                    self.0.push(sum.times(1)?);
                }
            }
        }
        self.0.extend(broken);
        Ok(())
    }

    /// What generates those that are kept modulo a number, or for 0 exactly.
    fn modulo(&self, modulus: i64) -> Vec<Invariant> {
        let scaled = |sum: &Invariant| match sum.modulus.gcd(&modulus) {
            0 => Some(sum.clone()),
            common if common == 1 || modulus == 0 => None,
            common => Invariant { modulus, ..sum.clone() }.times(modulus / common).ok(),
        };
        self.0.iter().filter_map(scaled).collect()
    }

    /// A simple invariant that one at least of these changes would break; by descent from
    /// each generator.
    pub fn simplest_against(
        &self,
        changes: &[Vec<i64>],
        aim: Aim,
        budget: &Budget,
    ) -> Stoppable<Option<Invariant>> {
        let divides_one =
            |divisor: &i64| self.0.iter().any(|it| it.modulus > 0 && it.modulus % divisor == 0);
        let large = self.0.iter().map(|it| it.modulus).filter(|&modulus| modulus > SMALL);
        let mut best: Option<(Cost, Invariant)> = None;
        for modulus in [0].into_iter().chain((2..=SMALL).filter(divides_one)).chain(large) {
            let generators = self.modulo(modulus);
            let useful =
                generators.iter().filter(|it| changes.iter().any(|change| it.of(change) != 0));
            for start in useful.take(MOST_STARTS) {
                let found = descend(start.clone(), &generators, changes, aim, budget)?;
                if best.as_ref().is_none_or(|best| found.0 < best.0) {
                    best = Some(found);
                }
            }
        }
        Ok(best.map(|(_, invariant)| invariant))
    }
}

/// The row and column of the least entry that is not 0.
fn least_entry(rows: &[Vec<i64>]) -> Option<[usize; 2]> {
    let places =
        (0..rows.len()).flat_map(|row| (0..rows[row].len()).map(move |column| [row, column]));
    places
        .filter(|&[row, column]| rows[row][column] != 0)
        .min_by_key(|&[row, column]| rows[row][column].abs())
}

/// Reduces the row and the column of a pivot by it, and says whether it is now alone in both.
fn clear_around(
    [row, column]: [usize; 2],
    rows: &mut [Vec<i64>],
    sums: &mut [Invariant],
) -> Result<bool, TooLarge> {
    let pivot = rows[row][column];
    let mut is_alone = true;
    for other in (0..sums.len()).filter(|&other| other != column) {
        let times = rows[row][other] / pivot;
        for row in rows.iter_mut() {
            row[other] = less_times(row[other], times, row[column])?;
        }
        sums[other] = sums[other].plus(-times, &sums[column])?;
        is_alone &= rows[row][other] == 0;
    }
    let pivot_row = rows[row].clone();
    for other in (0..rows.len()).filter(|&other| other != row) {
        let times = rows[other][column] / pivot;
        for (entry, &above) in rows[other].iter_mut().zip(&pivot_row) {
            *entry = less_times(*entry, times, above)?;
        }
        is_alone &= rows[other][column] == 0;
    }
    Ok(is_alone)
}

/// Multiplies an invariant, or adds a generator to it, while that makes it better.
fn descend(
    start: Invariant,
    generators: &[Invariant],
    changes: &[Vec<i64>],
    aim: Aim,
    budget: &Budget,
) -> Stoppable<(Cost, Invariant)> {
    let multipliers = (2..start.modulus.min(SMALL)).chain([-1]);
    let mut best = (start.cost(changes, aim), start);
    loop {
        let current = best.1.clone();
        let multiples = multipliers.clone().map(|times| current.times(times));
        let sums = generators
            .iter()
            .flat_map(|other| [1, -1, 2, -2].map(|times| current.plus(times, other)));
        for candidate in multiples.chain(sums).flatten() {
            budget.check()?;
            let cost = candidate.cost(changes, aim);
            if cost < best.0 {
                best = (cost, candidate);
            }
        }
        if best.1 == current {
            return Ok(best);
        }
    }
}
