//! A sweep with very few states, for rooks and bishops where each block is a *staircase*: every row
//! has all the columns of each shorter one. That holds for rooks on a rectangle, and for bishops on
//! a square.
//!
//! Taking the rows from the shortest up, each piece already in the block rules out exactly one cell
//! of the next row. So a state need only count pieces, and a choice is "the j-th cell of the row
//! that is still free". Its element is the j-th of all the row's cells, which `decode` puts right.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::rook_polynomial::is_staircase;
use super::rooks::RookBoard;
use crate::kernels::frontier::{Choice, Next, State, Sweep};
use crate::math::sorting::StableSort;

struct Row {
    cells: Vec<u32>,
    /// The column of each cell.
    columns: Vec<u32>,
    /// The rows of its block that come after it, and the columns of that block.
    rows_after: usize,
    block_width: usize,
    /// The most pieces that the later blocks hold.
    room_after: usize,
}

/// The rows in the order of the sweep.
pub struct Staircase {
    rows: Vec<Row>,
    columns: usize,
}

impl Staircase {
    /// `None` unless every block is a staircase.
    pub fn new(board: &RookBoard) -> Option<Self> {
        // From the last row back, so that what comes after each is known.
        let mut rows = Vec::new();
        let mut room_after = 0;
        for mut block in board.blocks() {
            if !is_staircase(&block.rows, block.width) {
                return None;
            }
            block.sources.stable_sort_by_key(|&row| std::cmp::Reverse(board.rows[row].len()));
            for (rows_after, &row) in block.sources.iter().enumerate() {
                rows.push(Row {
                    cells: board.cells[row].clone(),
                    columns: board.rows[row].clone(),
                    rows_after,
                    block_width: block.width,
                    room_after,
                });
            }
            room_after += block.room();
        }
        rows.reverse();
        Some(Self { rows, columns: board.columns })
    }

    /// The elements of the placement on these cells.
    pub fn encode(&self, cells: &[u32]) -> Vec<u32> {
        self.translate(cells, |row, place, is_taken| {
            let free_before = row.columns[..place].iter().filter(|&&at| !is_taken[at as usize]);
            (place, free_before.count())
        })
    }

    /// The cells of the placement that has these elements.
    pub fn decode(&self, elements: &[u32]) -> Vec<u32> {
        self.translate(elements, |row, rank, is_taken| {
            let mut free = (0..row.cells.len()).filter(|&at| !is_taken[row.columns[at] as usize]);
            let place = free.nth(rank).expect("the sweep offers only so many as are free");
            (place, place)
        })
    }

    /// Goes through the rows. For each that has one of `given`, `read` gets its place in the row
    /// and the columns taken so far, and gives the place of the piece and that of the result.
    fn translate(
        &self,
        given: &[u32],
        read: impl Fn(&Row, usize, &[bool]) -> (usize, usize),
    ) -> Vec<u32> {
        let given: FxHashSet<u32> = given.iter().copied().collect();
        let mut is_taken = vec![false; self.columns];
        let mut results = Vec::with_capacity(given.len());
        for row in &self.rows {
            if let Some(place) = row.cells.iter().position(|cell| given.contains(cell)) {
                let (piece, result) = read(row, place, &is_taken);
                is_taken[row.columns[piece] as usize] = true;
                results.push(row.cells[result]);
            }
        }
        results
    }
}

/// The pieces so far: in all, and in the block that is being swept.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Placed {
    in_all: u32,
    in_block: u32,
}

impl State for Placed {
    fn hash(&self) -> u64 {
        (u64::from(self.in_all) << 32 | u64::from(self.in_block)).hash()
    }
}

pub struct StaircaseSweep {
    pub staircase: Arc<Staircase>,
    pub pieces: usize,
}

impl StaircaseSweep {
    /// The state after a row with or without one more piece, if the number can still come right.
    fn after(&self, row: &Row, before: &Placed, added: u32) -> Option<Placed> {
        let in_all = before.in_all + added;
        let in_block = before.in_block + added;
        let missing = self.pieces.checked_sub(in_all as usize)?;
        let room = row.rows_after.min(row.block_width.checked_sub(in_block as usize)?);
        let in_block = if row.rows_after == 0 { 0 } else { in_block };
        (missing <= room + row.room_after).then_some(Placed { in_all, in_block })
    }
}

impl Sweep for StaircaseSweep {
    type State = Placed;
    type Step = usize;

    fn steps(&self) -> usize {
        self.staircase.rows.len()
    }

    fn start(&self) -> Placed {
        Placed::default()
    }

    fn step(&self, number: usize) -> usize {
        number
    }

    fn choices(&self, &row: &usize, placed: &Placed, mut visit: impl FnMut(Choice, Next<Placed>)) {
        let row = &self.staircase.rows[row];
        if let Some(next) = self.after(row, placed, 0) {
            visit(Choice::Nothing, Next::State(next));
        }
        if let Some(next) = self.after(row, placed, 1) {
            let free = row.cells.len() - placed.in_block as usize;
            for &element in &row.cells[..free] {
                visit(Choice::One(element), Next::State(next.clone()));
            }
        }
    }

    fn most_choices(&self, &row: &usize) -> u64 {
        self.staircase.rows[row].cells.len() as u64 + 1
    }

    fn invariant(&self, _: &usize, _: &Placed) -> Placed {
        Placed::default()
    }

    fn is_solution(&self, placed: &Placed) -> bool {
        placed.in_all as usize == self.pieces
    }
}
