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
        for (index, other) in equations.iter_mut().enumerate() {
            if index == at || other[pivot] == 0 {
                continue;
            }
            let times = other[pivot];
            for (a, b) in other.iter_mut().zip(&row) {
                *a = *a * row[pivot] - b * times;
            }
            // Dividing out the common factor keeps the coefficients small.
            let common = other.iter().fold(0, |common, a| a.gcd(&common)).max(1);
            for a in other.iter_mut() {
                *a /= common;
            }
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
    let side = magic.side;
    let size = magic.given.len();
    let lines_of = magic.lines_through();
    let mut open_in = vec![side; magic.line_count()];
    let equation =
        |line| lines_of.iter().map(|lines| i128::from(lines.contains(&line))).chain([1]).collect();
    let eliminated_lines = if side <= LARGEST_ELIMINATED { open_in.len() } else { 0 };
    let mut equations: Vec<Equation> = (0..eliminated_lines).map(equation).collect();
    let mut is_open = vec![true; size];
    let mut turns = Vec::new();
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
            let measured = equations.iter().zip(&lengths);
            let through_cell = measured.filter(|(equation, _)| equation[cell] != 0);
            let combined = through_cell.map(|(_, &length)| length);
            let shortest = left.clone().chain(combined).min();
            let fullness: usize = left.map(|left| side + 1 - left).sum();
            (shortest, std::cmp::Reverse(fullness))
        };
        let computed = || equations.iter().find_map(|equation| settled(equation, &is_open));
        let (cell, formula) = if let Some(cell) = open().find(|&cell| magic.given[cell].is_some()) {
            (cell, None)
        } else if let Some((cell, formula)) = computed() {
            (cell, Some(formula))
        } else if let Some(cell) = open().min_by_key(urgency) {
            (cell, None)
        } else {
            return Ok(turns);
        };
        is_open[cell] = false;
        for &line in &lines_of[cell] {
            open_in[line] -= 1;
        }
        let lines = lines_of[cell].iter().map(|&line| (line, open_in[line])).collect();
        turns.push(Turn { cell, lines, formula });
    }
}
