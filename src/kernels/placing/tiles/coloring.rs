//! Colouring proofs, as in Golomb's "Checker boards and polyominoes" (1954): paint some cells in a
//! regular pattern, see how many painted cells each piece can cover, and show that these cannot add
//! up to the number painted.

use num_integer::Integer;

use super::{Kind, Layouts};
use crate::limits::{Budget, Stoppable};

const LONGEST_PERIOD: usize = 12;

/// A cell is painted when these expressions of its row and column, counted from 1, leave given
/// remainders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Sum(usize),
    Difference(usize),
    Row(usize),
    Column(usize),
    RowAndColumn(usize, usize),
}

impl Pattern {
    fn all(period: usize) -> impl Iterator<Item = Self> {
        let lines = [Self::Sum, Self::Row, Self::Column, Self::Difference];
        let stripes = lines.into_iter().flat_map(move |line| (0..period).map(line));
        let dot_count = if period <= 4 { period * period } else { 0 };
        let dots = (0..dot_count).map(move |at| Self::RowAndColumn(at / period, at % period));
        stripes.chain(dots)
    }

    fn paints(self, period: usize, (row, column): (usize, usize)) -> bool {
        let (row, column) = ((row + 1) % period, (column + 1) % period);
        match self {
            Self::Sum(rest) => (row + column) % period == rest,
            Self::Difference(rest) => (row + period - column) % period == rest,
            Self::Row(rest) => row == rest,
            Self::Column(rest) => column == rest,
            Self::RowAndColumn(down, across) => (row, column) == (down, across),
        }
    }
}

#[derive(Debug)]
pub struct Imbalance {
    pub pattern: Pattern,
    pub period: usize,
    pub painted: Vec<usize>,
    /// For each kind of piece, the numbers of painted cells that it can cover, in order.
    pub covers: Vec<Vec<usize>>,
    /// All the pieces together cover from `least` to `most` painted cells, in steps of `step`.
    pub least: usize,
    pub most: usize,
    pub step: usize,
}

/// The least and most painted cells that a whole tiling can cover, and the step between them.
fn totals(kinds: &[Kind], covers: &[Vec<usize>], area: usize) -> Option<(usize, usize, usize)> {
    let step_of = |numbers: &[usize]| {
        numbers.iter().fold(0, |step, number| number.abs_diff(numbers[0]).gcd(&step))
    };
    if kinds.iter().all(|kind| kind.copies.is_some()) {
        let mut least = 0;
        let mut most = 0;
        let mut step = 0;
        for (kind, covers) in kinds.iter().zip(covers) {
            least += kind.copies? * covers.first()?;
            most += kind.copies? * covers.last()?;
            step = step_of(covers).gcd(&step);
        }
        return Some((least, most, step));
    }
    // With any number of copies, the bounds come from the least and most paint for each cell.
    let cases = || {
        kinds.iter().zip(covers).flat_map(|(kind, covers)| {
            covers.iter().map(|&number| (number, kind.tile.cells().len()))
        })
    };
    let least = cases().map(|(number, size)| (area * number).div_ceil(size)).min()?;
    let most = cases().map(|(number, size)| area * number / size).max()?;
    let is_one_size = cases().map(|(_, size)| size).min() == cases().map(|(_, size)| size).max();
    Some((least, most, if is_one_size { step_of(&covers.concat()) } else { 1 }))
}

impl Layouts {
    /// The simplest colouring that rules out a tiling, if one of those tried does. The area is
    /// known to be possible.
    pub fn imbalance(&self, budget: &Budget) -> Stoppable<Option<Imbalance>> {
        let largest = self.kinds.iter().map(|kind| kind.tile.cells().len()).max().unwrap_or(0);
        for period in 2..=largest.min(LONGEST_PERIOD) {
            // A piece's cover depends only on its form and on where it lies within the period, so
            // one of each will do.
            let mut seen = rustc_hash::FxHashSet::default();
            let mut samples = Vec::new();
            let mut cells_at = vec![0; period * period];
            let within = |cell: usize| {
                let (row, column) = self.shape.position(cell);
                row % period * period + column % period
            };
            for (option, &form) in self.form_of.iter().enumerate() {
                budget.check()?;
                if seen.insert((form, self.cells(option).next().map(within))) {
                    let cells: Vec<_> = self.cells(option).map(within).collect();
                    samples.push((self.kind(option), cells));
                }
            }
            for &cell in &self.cells {
                cells_at[within(cell)] += 1;
            }
            for pattern in Pattern::all(period) {
                let paint: Vec<_> = (0..cells_at.len())
                    .map(|at| pattern.paints(period, (at / period, at % period)))
                    .collect();
                let mut covers = vec![Vec::new(); self.kinds.len()];
                for (kind, cells) in &samples {
                    budget.check()?;
                    let number = cells.iter().filter(|&&at| paint[at]).count();
                    if let Err(place) = covers[*kind].binary_search(&number) {
                        covers[*kind].insert(place, number);
                    }
                }
                let Some((least, most, step)) = totals(&self.kinds, &covers, self.cells.len())
                else {
                    return Ok(None);
                };
                let total: usize =
                    (0..cells_at.len()).filter(|&at| paint[at]).map(|at| cells_at[at]).sum();
                if !(least..=most).contains(&total) || !(total - least).is_multiple_of(step.max(1))
                {
                    let painted = self.shape.cells().filter(|&cell| paint[within(cell)]).collect();
                    return Ok(Some(Imbalance {
                        pattern,
                        period,
                        painted,
                        covers,
                        least,
                        most,
                        step,
                    }));
                }
            }
        }
        Ok(None)
    }
}
