//! The least value of a term by branch and bound on a linear relaxation (Land and Doig, 1960). It
//! settles weighted choices, such as a knapsack, a diet or a salesman's route, on which clauses
//! learn little.
//!
//! The simplex method works in floats, but only suggests: every bound that prunes is worked out
//! again in integers.

mod bounding;
mod branching;
mod form;
mod pseudocosts;
mod relaxation;
mod simplex;
mod subtours;

pub use branching::BranchAndBound;
pub use relaxation::Relaxation;

use super::Problem;
use crate::kernels::circuit::Int;
use crate::limits::{Budget, Stoppable};
use bounding::Bounding;

/// No coefficient, and no bound of a column, passes these; so the exact sums fit in an `i128`.
const LARGEST_FACTOR: i64 = 1 << 30;
const LARGEST_BOUND: i64 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 12;
/// So many rows at most are in the tableau at once.
const MOST_ROWS: usize = 1 << 10;

/// Columns, each once, with their factors.
type Terms = Vec<(usize, i64)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Range {
    low: i64,
    high: i64,
}

/// A sum that every solution keeps within a range.
#[derive(Clone)]
struct Row {
    terms: Terms,
    range: Range,
}

impl Row {
    /// How far a point is from obeying it.
    fn distance(&self, point: &[f64]) -> f64 {
        let terms = self.terms.iter().map(|&(column, factor)| factor as f64 * point[column]);
        let total: f64 = terms.sum();
        let excess = (self.range.low as f64 - total).max(total - self.range.high as f64);
        if excess <= 0.0 {
            return 0.0;
        }
        excess / self.terms.iter().map(|&(_, factor)| (factor * factor) as f64).sum::<f64>().sqrt()
    }
}

/// Whether the problem's sums are soon seen not to hold together, even in fractions: as when the
/// rows of a board add up to more than its columns. Clauses take exponential time to see that.
pub fn sums_clash(problem: &Problem, budget: &Budget) -> Stoppable<bool> {
    const MOST_WORK: u64 = 1 << 18;
    let Some(relaxation) = Relaxation::of_sums(problem) else { return Ok(false) };
    Ok(Bounding::new(relaxation).solve(Int::MAX, MOST_WORK, budget)?.is_none())
}
