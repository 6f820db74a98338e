//! Coloring proofs, as in Golomb's "Checker boards and polyominoes" (1954): paint some cells in a
//! regular pattern, see how many painted cells each piece can cover, and show that these cannot add
//! up to the number painted.

use num_integer::Integer;

use super::{Kind, Layouts};
use crate::limits::{Budget, Stoppable};
use crate::math::space::{Dimensions, Point, Region};

const LONGEST_PERIOD: usize = 12;

/// A cell is painted by the remainders of its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Where their sum, with these signs, leaves one remainder.
    Stripes { signs: Point, rest: i32 },
    /// Where each leaves its own.
    Dots(Point),
}

impl Pattern {
    fn all(period: usize, dimensions: Dimensions) -> impl Iterator<Item = Self> {
        const FLAT: [Point; 4] = [[0, 1, 1], [0, 1, 0], [0, 0, 1], [0, 1, -1]];
        const SOLID: [Point; 13] = [
            [1, 1, 1],
            [0, 1, 0],
            [0, 0, 1],
            [1, 0, 0],
            [0, 1, 1],
            [1, 1, 0],
            [1, 0, 1],
            [0, 1, -1],
            [-1, 1, 0],
            [-1, 0, 1],
            [-1, 1, 1],
            [1, 1, -1],
            [-1, 1, -1],
        ];
        let directions = if dimensions == Dimensions::Two { &FLAT[..] } else { &SOLID };
        let rests = 0..period as i32;
        let stripes = directions
            .iter()
            .flat_map(move |&signs| rests.clone().map(move |rest| Self::Stripes { signs, rest }));
        let dots: Vec<_> =
            one_period(period, dimensions).points().filter(|_| period <= 4).collect();
        stripes.chain(dots.into_iter().map(Self::Dots))
    }

    fn paints(self, period: usize, remainders: Point) -> bool {
        match self {
            Self::Stripes { signs, rest } => {
                let sum: i32 = signs.iter().zip(remainders).map(|(sign, it)| sign * it).sum();
                sum.rem_euclid(period as i32) == rest
            }
            Self::Dots(dot) => remainders == dot,
        }
    }
}

/// All the remainders that the coordinates of a cell can leave.
fn one_period(period: usize, dimensions: Dimensions) -> Region {
    Region::whole_box([if dimensions == Dimensions::Two { 1 } else { period }, period, period])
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
    let shares = || cases().map(|(number, size)| (area as u64 * number as u64, size as u64));
    let least = shares().map(|(paint, size)| paint.div_ceil(size)).min()? as usize;
    let most = shares().map(|(paint, size)| paint / size).max()? as usize;
    let is_one_size = cases().map(|(_, size)| size).min() == cases().map(|(_, size)| size).max();
    Some((least, most, if is_one_size { step_of(&covers.concat()) } else { 1 }))
}

impl Layouts {
    /// The simplest coloring that rules out a tiling, if one of those tried does. The area is
    /// known to be possible.
    pub fn imbalance(&self, budget: &Budget) -> Stoppable<Option<Imbalance>> {
        let largest = self.kinds.iter().map(|kind| kind.tile.cells().len()).max().unwrap_or(0);
        for period in 2..=largest.min(LONGEST_PERIOD) {
            // A piece's cover depends only on its form and on where it lies within the period, so
            // one of each will do.
            let mut seen = rustc_hash::FxHashSet::default();
            let mut samples = Vec::new();
            let remainders = one_period(period, self.freedom.dimensions);
            let mut cells_at = vec![0; remainders.present.len()];
            let within = |cell: usize| {
                let point = self.region.point(cell).map(|it| it.rem_euclid(period as i32));
                remainders.at(point).expect("a flat region lies in layer 0")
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
            for pattern in Pattern::all(period, self.freedom.dimensions) {
                let paint: Vec<_> =
                    remainders.points().map(|it| pattern.paints(period, it)).collect();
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
                    let painted = self.region.cells().filter(|&cell| paint[within(cell)]).collect();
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
