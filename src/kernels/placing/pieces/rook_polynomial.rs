//! The rook polynomial of one block of a board: by a recurrence on a staircase, by inclusion and
//! exclusion where the holes are few, and otherwise by a sweep of the rows.

use num_bigint::{BigInt, BigUint};

use super::polynomial::{self, PieceCounter, Polynomial};
use crate::kernels::frontier::{Bits, Choice, Next, Sweep, with_bits};
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// The ways to place up to `most` rooks on a block, given as the columns of each row. Coefficients
/// below `least` may be left at zero.
pub fn of_block(
    rows: &[Vec<u32>],
    width: usize,
    least: usize,
    most: usize,
    budget: &Budget,
) -> Stoppable<Polynomial> {
    if is_staircase(rows, width) {
        return on_staircase(rows, most, budget);
    }
    let Some(holes) = complement(rows, width) else {
        return row_by_row(rows, width, least, most, budget);
    };
    let on_holes = row_by_row(&holes, width, 0, most, budget)?;
    from_holes(&on_holes, rows.len(), width, least, most, budget)
}

fn has_repeats(row: &[u32]) -> bool {
    let mut sorted = row.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

/// Whether each row has all the columns of every shorter one. On a torus, two lines may cross
/// twice.
pub(super) fn is_staircase(rows: &[Vec<u32>], width: usize) -> bool {
    let mut by_length: Vec<_> = rows.iter().collect();
    by_length.stable_sort_by_key(|row| std::cmp::Reverse(row.len()));
    // For each column, how many of the rows so far have it. A row's columns must be in them all.
    let mut met = vec![0; width];
    for (longer, row) in by_length.into_iter().enumerate() {
        for &column in row {
            if met[column as usize] != longer {
                return false;
            }
            met[column as usize] += 1;
        }
    }
    true
}

/// From the shortest row up, each piece already placed takes exactly one cell from the next row.
fn on_staircase(rows: &[Vec<u32>], most: usize, budget: &Budget) -> Stoppable<Polynomial> {
    let mut lengths: Vec<_> = rows.iter().map(Vec::len).collect();
    let mut ways = vec![BigUint::ZERO; most + 1];
    lengths.sort_unstable();
    ways[0] = 1u8.into();
    for length in lengths {
        budget.check()?;
        for placed in (0..most.min(length)).rev() {
            let more = &ways[placed] * (length - placed);
            ways[placed + 1] += more;
        }
    }
    Ok(ways)
}

/// The crossings that are not cells, if they are the fewer.
fn complement(rows: &[Vec<u32>], width: usize) -> Option<Vec<Vec<u32>>> {
    let cells: usize = rows.iter().map(Vec::len).sum();
    if 2 * cells <= rows.len() * width || rows.iter().any(|row| has_repeats(row)) {
        return None;
    }
    let holes = |row: &Vec<u32>| {
        let mut is_cell = vec![false; width];
        for &column in row {
            is_cell[column as usize] = true;
        }
        (0..width as u32).filter(|&column| !is_cell[column as usize]).collect()
    };
    Some(rows.iter().map(holes).collect())
}

/// Inclusion and exclusion over the pieces that stand on holes. Coefficients below `least` are left
/// at zero.
fn from_holes(
    on_holes: &Polynomial,
    height: usize,
    width: usize,
    least: usize,
    most: usize,
    budget: &Budget,
) -> Stoppable<Polynomial> {
    let mut ways = vec![BigUint::ZERO; least];
    for pieces in least..=most {
        // `others` counts the ways to put the other pieces on the lines that the bad ones leave.
        let mut total = BigInt::ZERO;
        let mut others = BigUint::from(1u8);
        for bad in (0..=pieces).rev() {
            budget.check()?;
            let term = BigInt::from(&on_holes[bad] * &others);
            total += if bad % 2 == 0 { term } else { -term };
            others = others * (height - bad + 1) * (width - bad + 1) / (pieces - bad + 1);
        }
        ways.push(total.into_parts().1);
    }
    Ok(ways)
}

/// Coefficients below `least` are left at zero.
fn row_by_row(
    rows: &[Vec<u32>],
    columns: usize,
    least: usize,
    most: usize,
    budget: &Budget,
) -> Stoppable<Polynomial> {
    let mut last_rows = vec![0; columns];
    for (row, crossed) in rows.iter().enumerate() {
        for &column in crossed {
            last_rows[column as usize] = row;
        }
    }
    let counter = PieceCounter::up_to(most);
    let width = counter.bits + columns;
    let mut ways = with_bits!(width, B => {
        let one = B::number(width, 1, 0);
        let sweep = RowSweep { rows, last_rows, counter, width, one, least, most };
        polynomial::of_sweep(&sweep, counter, budget)?
    });
    ways.resize(most + 1, BigUint::ZERO);
    Ok(ways)
}

/// A step for each row. A state is the number of pieces, and then the taken columns that later rows
/// cross.
struct RowSweep<'a, B> {
    rows: &'a [Vec<u32>],
    /// For each column, the last row that crosses it.
    last_rows: Vec<usize>,
    counter: PieceCounter,
    width: usize,
    one: B,
    least: usize,
    most: usize,
}

struct RowStep<B> {
    /// The bit of each column that the row crosses.
    columns: Vec<usize>,
    /// Those that no later row crosses.
    ending: B,
    touched: B,
    /// With fewer pieces after this row, the rows that remain could not make up the number.
    least: usize,
}

impl<B: Bits> Sweep for RowSweep<'_, B> {
    type State = B;
    type Step = RowStep<B>;

    fn steps(&self) -> usize {
        self.rows.len()
    }

    fn start(&self) -> B {
        B::zero(self.width)
    }

    fn step(&self, row: usize) -> RowStep<B> {
        let bit_of = |&column: &u32| self.counter.bits + column as usize;
        let columns: Vec<_> = self.rows[row].iter().map(bit_of).collect();
        let ending = self.rows[row].iter().filter(|&&at| self.last_rows[at as usize] == row);
        RowStep {
            ending: B::of(self.width, ending.map(bit_of)),
            touched: B::of(self.width, columns.iter().copied().chain(0..self.counter.bits)),
            columns,
            least: self.least.saturating_sub(self.rows.len() - 1 - row),
        }
    }

    /// Only the count is wanted, so the choices are not named.
    fn choices(&self, step: &RowStep<B>, state: &B, mut visit: impl FnMut(Choice, Next<B>)) {
        let placed = self.counter.read(state);
        if placed >= step.least {
            visit(Choice::Nothing, Next::State(state.without(&step.ending)));
        }
        if !(step.least..=self.most).contains(&(placed + 1)) {
            return;
        }
        for &column in step.columns.iter().filter(|&&column| !state.has(column)) {
            let mut next = state.plus(&self.one);
            next.set(column);
            visit(Choice::Nothing, Next::State(next.without(&step.ending)));
        }
    }

    fn most_choices(&self, step: &RowStep<B>) -> u64 {
        step.columns.len() as u64 + 1
    }

    fn invariant(&self, step: &RowStep<B>, state: &B) -> B {
        state.without(&step.touched)
    }

    fn is_solution(&self, state: &B) -> bool {
        self.counter.read(state) == self.most
    }
}
