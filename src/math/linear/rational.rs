//! Elimination without fractions (Bareiss, 1968): each entry stays a minor of the matrix, so the
//! division by the pivot before is exact, and no number outgrows the determinant.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Zero};

use crate::limits::{Budget, Stoppable};

struct Echelon {
    rows: Vec<Vec<BigInt>>,
    /// The column of the pivot of each of the first rows.
    pivots: Vec<usize>,
    /// The determinant of the rows and columns of the pivots.
    last_pivot: BigInt,
    has_odd_swaps: bool,
}

/// Pivots are taken from the first `columns`.
fn eliminate(mut rows: Vec<Vec<BigInt>>, columns: usize, budget: &Budget) -> Stoppable<Echelon> {
    let mut pivots = Vec::new();
    let mut last_pivot = BigInt::one();
    let mut has_odd_swaps = false;
    // A row with 0 under a pivot would only be rescaled, which is put off. This has the pivot that
    // each row is up to date with.
    let mut scales = vec![BigInt::one(); rows.len()];
    for column in 0..columns {
        let top = pivots.len();
        let Some(found) = (top..rows.len()).find(|&row| !rows[row][column].is_zero()) else {
            continue;
        };
        rows.swap(top, found);
        scales.swap(top, found);
        has_odd_swaps ^= found != top;
        let (pivot_row, below) = rows[top..].split_first_mut().expect("a row was found");
        for entry in pivot_row.iter_mut().filter(|entry| !entry.is_zero()) {
            budget.check()?;
            *entry = &*entry * &last_pivot / &scales[top];
        }
        last_pivot = pivot_row[column].clone();
        for (row, scale) in below.iter_mut().zip(&mut scales[top + 1..]) {
            if row[column].is_zero() {
                continue;
            }
            let multiple = std::mem::take(&mut row[column]);
            for (entry, above) in row.iter_mut().zip(&*pivot_row).skip(column + 1) {
                if !entry.is_zero() || !above.is_zero() {
                    budget.check()?;
                    *entry = (&*entry * &last_pivot - above * &multiple) / &*scale;
                }
            }
            scale.clone_from(&last_pivot);
        }
        pivots.push(column);
    }
    Ok(Echelon { rows, pivots, last_pivot, has_odd_swaps })
}

/// The matrix is square.
pub fn determinant(rows: Vec<Vec<BigInt>>, budget: &Budget) -> Stoppable<BigInt> {
    let size = rows.len();
    let echelon = eliminate(rows, size, budget)?;
    Ok(match echelon.has_odd_swaps {
        _ if echelon.pivots.len() < size => BigInt::ZERO,
        true => -echelon.last_pivot,
        false => echelon.last_pivot,
    })
}

/// A solution in which each free unknown is 0; `None` if there is none.
pub fn solve(
    system: Vec<Vec<BigInt>>,
    unknowns: usize,
    budget: &Budget,
) -> Stoppable<Option<Vec<BigRational>>> {
    let Echelon { rows, pivots, last_pivot, .. } = eliminate(system, unknowns, budget)?;
    if rows[pivots.len()..].iter().any(|row| !row[unknowns].is_zero()) {
        return Ok(None);
    }
    // By Cramer's rule, the last pivot is a common denominator.
    let mut numerators = vec![BigInt::ZERO; unknowns];
    for (row, &column) in rows.iter().zip(&pivots).rev() {
        budget.check()?;
        let known: BigInt =
            (column + 1..unknowns).map(|later| &row[later] * &numerators[later]).sum();
        numerators[column] = (&row[unknowns] * &last_pivot - known) / &row[column];
    }
    let fraction =
        |numerator| budget.check().map(|()| BigRational::new(numerator, last_pivot.clone()));
    numerators.into_iter().map(fraction).collect::<Stoppable<_>>().map(Some)
}
