//! Pieces that ride two families of lines, as rooks and bishops do. Call the families rows and
//! columns: a placement is a matching between them, and its count a coefficient of the rook
//! polynomial (Kaplansky and Riordan, 1946).

use num_bigint::{BigInt, BigUint};

use super::attacks::Attacks;
use super::cliques::{Cliques, directions};
use super::matching;
use super::polynomial::{self, Polynomial};
use crate::kernels::placing::tally::{Tally, has_bit, set_bit};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::piece::Piece;
use crate::math::sorting::StableSort;

pub struct RookBoard {
    /// The cells of each row, and the column of each of those.
    cells: Vec<Vec<u32>>,
    rows: Vec<Vec<u32>>,
    columns: usize,
}

impl RookBoard {
    pub fn new(attacks: &Attacks, piece: &Piece, budget: &Budget) -> Stoppable<Option<Self>> {
        let ([_], &[along, across]) = (piece.patterns(), &directions(piece)[..]) else {
            return Ok(None);
        };
        let (mut cells, mut columns) =
            (attacks.lines(along, budget)?, attacks.lines(across, budget)?);
        if cells.len() < columns.len() {
            std::mem::swap(&mut cells, &mut columns);
        }
        let column_of = attacks.numbering(&columns);
        let rows = cells
            .iter()
            .map(|row| row.iter().map(|&cell| column_of[cell as usize]).collect())
            .collect();
        Ok(Some(Self { cells, rows, columns: columns.len() }))
    }

    /// The cells of a largest placement.
    pub fn fullest(&self, budget: &Budget) -> Stoppable<Vec<usize>> {
        let partners = matching::largest(&self.rows, self.columns, budget)?.partners;
        let cell = |row: usize| {
            Some(self.cells[row][self.rows[row].iter().position(|&at| Some(at) == partners[row])?])
        };
        Ok((0..self.rows.len()).filter_map(cell).map(|cell| cell as usize).collect())
    }

    /// The fewest lines that hold every cell, each cell on just one of them.
    pub fn least_cover(&self, budget: &Budget) -> Stoppable<Cliques> {
        let covers = matching::largest(&self.rows, self.columns, budget)?.covers;
        let mut cliques = vec![Vec::new(); self.rows.len() + self.columns];
        for (row, cells) in self.cells.iter().enumerate() {
            for (&cell, &column) in cells.iter().zip(&self.rows[row]) {
                cliques[if covers[row] { row } else { self.rows.len() + column as usize }]
                    .push(cell);
            }
        }
        cliques.retain(|clique| !clique.is_empty());
        Ok(cliques)
    }

    /// Parts of the board that share no line, such as the two colours for bishops, with their
    /// columns renumbered.
    fn blocks(&self) -> Vec<(Vec<Vec<u32>>, usize)> {
        let mut rows_of = vec![Vec::new(); self.columns];
        (0..).zip(&self.rows).for_each(|(row, columns)| {
            columns.iter().for_each(|&at| rows_of[at as usize].push(row))
        });
        let (mut is_seen, mut numbers, mut blocks) =
            (vec![false; self.rows.len()], vec![0; self.columns], Vec::new());
        for first in 0..self.rows.len() {
            let (mut waiting, mut members, mut width) = (vec![first], Vec::new(), 0);
            while let Some(row) = waiting.pop() {
                if std::mem::replace(&mut is_seen[row], true) {
                    continue;
                }
                members.push(row);
                for &column in &self.rows[row] {
                    if !rows_of[column as usize].is_empty() {
                        waiting.append(&mut rows_of[column as usize]);
                        (numbers[column as usize], width) = (width as u32, width + 1);
                    }
                }
            }
            members.sort_unstable();
            let renumbered = |&row: &usize| {
                self.rows[row].iter().map(|&column| numbers[column as usize]).collect()
            };
            blocks.extend((width > 0).then(|| (members.iter().map(renumbered).collect(), width)));
        }
        blocks
    }

    pub fn count(&self, pieces: usize, budget: &Budget) -> Stoppable<BigUint> {
        let blocks = self.blocks();
        let room = |(rows, width): &(Vec<Vec<u32>>, usize)| rows.len().min(*width);
        let Some(slack) = blocks.iter().map(room).sum::<usize>().checked_sub(pieces) else {
            return Ok(BigUint::ZERO);
        };
        let factors = blocks.iter().map(|block @ (rows, width)| {
            let (least, most) = (room(block).saturating_sub(slack), room(block).min(pieces));
            if is_staircase(rows, *width) {
                return on_staircase(rows, most, budget);
            }
            match complement(rows, *width) {
                Some(holes) => from_holes(
                    &row_by_row(&holes, *width, 0, most, budget)?,
                    rows.len(),
                    *width,
                    least,
                    most,
                    budget,
                ),
                None => row_by_row(rows, *width, least, most, budget),
            }
        });
        polynomial::coefficient_of_product(factors, pieces, budget)
    }
}

fn has_repeats(row: &[u32]) -> bool {
    let mut sorted = row.to_vec();
    sorted.sort_unstable();
    sorted.windows(2).any(|pair| pair[0] == pair[1])
}

/// Whether each row has all the columns of every shorter one. On a torus, two lines may cross
/// twice.
fn is_staircase(rows: &[Vec<u32>], width: usize) -> bool {
    let (mut by_length, mut met): (Vec<_>, _) = (rows.iter().collect(), vec![0; width]);
    by_length.stable_sort_by_key(|row| std::cmp::Reverse(row.len()));
    (0..).zip(by_length).all(|(longer, row)| {
        row.iter().all(|&column| std::mem::replace(&mut met[column as usize], longer + 1) == longer)
    })
}

/// From the shortest row up, each piece already placed takes exactly one cell from the next row.
fn on_staircase(rows: &[Vec<u32>], most: usize, budget: &Budget) -> Stoppable<Polynomial> {
    let (mut lengths, mut ways): (Vec<_>, _) =
        (rows.iter().map(Vec::len).collect(), vec![BigUint::ZERO; most + 1]);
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
    if 2 * rows.iter().map(Vec::len).sum::<usize>() <= rows.len() * width
        || rows.iter().any(|row| has_repeats(row))
    {
        return None;
    }
    let holes = |row: &Vec<u32>| {
        let mut is_cell = vec![false; width];
        row.iter().for_each(|&column| is_cell[column as usize] = true);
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
        let (mut total, mut others) = (BigInt::ZERO, BigUint::from(1u8));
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

/// A state is the number of pieces, then the taken columns that later rows cross. Coefficients
/// below `least` are left at zero.
fn row_by_row(
    rows: &[Vec<u32>],
    width: usize,
    least: usize,
    most: usize,
    budget: &Budget,
) -> Stoppable<Polynomial> {
    let mut last_row = vec![0; width];
    (0..).zip(rows).for_each(|(row, columns)| {
        columns.iter().for_each(|&column| last_row[column as usize] = row)
    });
    let mut state = vec![0; 1 + width.div_ceil(64)];
    let (mut layer, mut next) = (Tally::starting(&state, budget)?, Tally::new(state.len()));
    for (row, columns) in rows.iter().enumerate() {
        budget.report(row as u64, Some(rows.len() as u64), Unit::Layers);
        let mut ending = vec![0; state.len()];
        columns
            .iter()
            .filter(|&&at| last_row[at as usize] == row)
            .for_each(|&at| set_bit(&mut ending[1..], at as usize));
        for (before, ways) in layer.iter() {
            let open = columns.iter().filter(|&&column| !has_bit(&before[1..], column as usize));
            for choice in open.map(Some).chain([None]) {
                state.copy_from_slice(before);
                if let Some(&column) = choice {
                    state[0] += 1;
                    set_bit(&mut state[1..], column as usize);
                }
                state.iter_mut().zip(&ending).for_each(|(word, ending)| *word &= !ending);
                if state[0] as usize <= most && state[0] as usize + (rows.len() - 1 - row) >= least
                {
                    next.add(&state, ways, budget)?;
                }
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
    }
    Ok(polynomial::of_last_layer(&layer, most))
}
