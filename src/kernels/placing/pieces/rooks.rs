//! Pieces that ride two families of lines, as rooks and bishops do. Call the families rows and
//! columns: a placement is a matching between them, and its count a coefficient of the rook
//! polynomial (Kaplansky and Riordan, 1946).

use num_bigint::{BigInt, BigUint};

use super::attacks::Attacks;
use super::cliques::{Cliques, directions};
use super::polynomial::{self, PieceCounter, Polynomial};
use crate::kernels::frontier::{Bits, Choice, Next, Sweep, with_bits};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::matching;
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

    /// Parts of the board that share no line, such as the two colours for bishops. Each is its rows,
    /// with the columns renumbered, and its number of columns.
    fn blocks(&self) -> Vec<(Vec<Vec<u32>>, usize)> {
        // A vertex for each row, and then one for each column.
        let height = self.rows.len() as u32;
        let mut edges = Vec::new();
        for (row, columns) in (0..).zip(&self.rows) {
            edges.extend(columns.iter().map(|column| [row, height + column]));
        }
        let lines = Graph::undirected(self.rows.len() + self.columns, edges);
        let mut numbers = vec![0; self.columns];
        let mut blocks = Vec::new();
        for part in lines.components() {
            let (rows, columns) = part.split_at(part.partition_point(|&line| line < height));
            for (number, column) in (0..).zip(columns) {
                numbers[(column - height) as usize] = number;
            }
            let renumbered = |&row: &u32| {
                self.rows[row as usize].iter().map(|&column| numbers[column as usize]).collect()
            };
            blocks.push((rows.iter().map(renumbered).collect(), columns.len()));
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
