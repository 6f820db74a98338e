//! The order in which to fill a magic square: lines are finished early, and a cell is computed as
//! soon as the equations of the lines, taken together, settle it. On 4 by 4 that leaves seven cells
//! to choose.

use num_integer::Integer;

use super::Magic;
use crate::limits::{Budget, Stoppable};

/// Up to here, Hadamard's bound keeps the coefficients of an elimination below 2^32.
const LARGEST_ELIMINATED: usize = 8;

/// The cell's number is `(sums * the magic sum - the sum of the terms) / divisor`.
pub struct Formula {
    pub terms: Vec<(usize, i128)>,
    pub sums: i128,
    pub divisor: i128,
}

pub struct Turn {
    pub cell: usize,
    /// The lines through the cell, each with the number of its cells that are filled later.
    pub lines: Vec<(usize, usize)>,
    pub formula: Option<Formula>,
}

/// A coefficient for each cell, then the multiple of the magic sum that they make.
type Equation = Vec<i128>;

/// Gauss-Jordan elimination on the open cells.
fn eliminate(equations: &mut [Equation], is_open: &[bool]) {
    for at in 0..equations.len() {
        let row = equations[at].clone();
        let Some(pivot) = (0..is_open.len()).find(|&cell| is_open[cell] && row[cell] != 0) else {
            continue;
        };
        for (_, other) in equations
            .iter_mut()
            .enumerate()
            .filter(|(index, other)| *index != at && other[pivot] != 0)
        {
            let times = other[pivot];
            other.iter_mut().zip(&row).for_each(|(a, b)| *a = *a * row[pivot] - b * times);
            let common = other.iter().fold(0, |common, a| a.gcd(&common)).max(1);
            other.iter_mut().for_each(|a| *a /= common);
        }
    }
}

fn settled(equation: &Equation, is_open: &[bool]) -> Option<(usize, Formula)> {
    let cells = (0..is_open.len()).filter(|&cell| equation[cell] != 0);
    let (open, filled): (Vec<_>, Vec<_>) = cells.partition(|&cell| is_open[cell]);
    let [cell] = open[..] else { return None };
    let terms = filled.into_iter().map(|cell| (cell, equation[cell])).collect();
    Some((cell, Formula { terms, sums: equation[is_open.len()], divisor: equation[cell] }))
}

/// The given cells come first.
pub fn turns(magic: &Magic, budget: &Budget) -> Stoppable<Vec<Turn>> {
    let (side, size) = (magic.side, magic.given.len());
    let (lines_of, mut open_in) = (magic.lines_through(), vec![side; magic.line_count()]);
    let equation =
        |line| lines_of.iter().map(|lines| i128::from(lines.contains(&line))).chain([1]).collect();
    let mut equations: Vec<Equation> =
        (0..open_in.len()).filter(|_| side <= LARGEST_ELIMINATED).map(equation).collect();
    let (mut is_open, mut turns) = (vec![true; size], Vec::new());
    loop {
        budget.check()?;
        eliminate(&mut equations, &is_open);
        let open = || (0..size).filter(|&cell| is_open[cell]);
        // A combination of lines may have fewer open cells than any line, as it does in a
        // pandiagonal square.
        let length = |equation: &Equation| open().filter(|&cell| equation[cell] != 0).count();
        let lengths: Vec<_> = equations.iter().map(length).collect();
        let urgency = |&cell: &usize| {
            let left = lines_of[cell].iter().map(|&line| open_in[line]);
            let combined = equations
                .iter()
                .zip(&lengths)
                .filter(|(equation, _)| equation[cell] != 0)
                .map(|(_, &length)| length);
            (
                left.clone().chain(combined).min(),
                std::cmp::Reverse(left.map(|left| side + 1 - left).sum::<usize>()),
            )
        };
        let given = open().find(|&cell| magic.given[cell].is_some()).map(|cell| (cell, None));
        let computed = || {
            equations
                .iter()
                .find_map(|equation| settled(equation, &is_open))
                .map(|(cell, formula)| (cell, Some(formula)))
        };
        let Some((cell, formula)) =
            given.or_else(computed).or_else(|| Some((open().min_by_key(urgency)?, None)))
        else {
            return Ok(turns);
        };
        is_open[cell] = false;
        lines_of[cell].iter().for_each(|&line| open_in[line] -= 1);
        turns.push(Turn {
            cell,
            lines: lines_of[cell].iter().map(|&line| (line, open_in[line])).collect(),
            formula,
        });
    }
}
