//! Pieces that ride two families of lines, as rooks and bishops do. Call the families rows and
//! columns: a placement is a matching between them, and its count a coefficient of the rook
//! polynomial (Kaplansky and Riordan, 1946).

use num_bigint::BigUint;

use super::attacks::Attacks;
use super::cliques::{Cliques, directions};
use super::{polynomial, rook_polynomial};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::matching;
use crate::math::piece::Piece;

pub struct RookBoard {
    /// The cells of each row, and the column of each of those.
    pub cells: Vec<Vec<u32>>,
    pub rows: Vec<Vec<u32>>,
    pub columns: usize,
}

/// A part of the board that shares no line with the rest, such as one color for bishops.
pub struct Block {
    /// The numbers that its rows have on the whole board.
    pub sources: Vec<usize>,
    /// The columns of each row, renumbered from 0 up to `width`.
    pub rows: Vec<Vec<u32>>,
    pub width: usize,
}

impl Block {
    /// It holds no more pieces than this.
    pub fn room(&self) -> usize {
        self.rows.len().min(self.width)
    }
}

impl RookBoard {
    pub fn new(attacks: &Attacks, piece: &Piece, budget: &Budget) -> Stoppable<Option<Self>> {
        let ([_], &[along, across]) = (piece.patterns(), &directions(piece)[..]) else {
            return Ok(None);
        };
        let mut cells = attacks.lines(along, budget)?;
        let mut columns = attacks.lines(across, budget)?;
        // A sweep keeps a bit for each column, so the smaller family is the columns.
        if cells.len() < columns.len() {
            std::mem::swap(&mut cells, &mut columns);
        }
        let column_of = attacks.numbering(&columns);
        let columns_of =
            |row: &Vec<u32>| row.iter().map(|&cell| column_of[cell as usize]).collect();
        let rows = cells.iter().map(columns_of).collect();
        Ok(Some(Self { cells, rows, columns: columns.len() }))
    }

    /// The cells of a largest placement.
    pub fn fullest(&self, budget: &Budget) -> Stoppable<Vec<usize>> {
        let partners = matching::largest(&self.rows, self.columns, budget)?.partners;
        let cell = |row: usize| {
            let place = self.rows[row].iter().position(|&at| Some(at) == partners[row])?;
            Some(self.cells[row][place])
        };
        Ok((0..self.rows.len()).filter_map(cell).map(|cell| cell as usize).collect())
    }

    /// The fewest lines that hold every cell, each cell on just one of them.
    pub fn least_cover(&self, budget: &Budget) -> Stoppable<Cliques> {
        let covers = matching::largest(&self.rows, self.columns, budget)?.covers;
        let mut cliques = vec![Vec::new(); self.rows.len() + self.columns];
        for (row, cells) in self.cells.iter().enumerate() {
            for (&cell, &column) in cells.iter().zip(&self.rows[row]) {
                let line = if covers[row] { row } else { self.rows.len() + column as usize };
                cliques[line].push(cell);
            }
        }
        cliques.retain(|clique| !clique.is_empty());
        Ok(cliques)
    }

    pub fn blocks(&self) -> Vec<Block> {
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
            blocks.push(Block {
                sources: rows.iter().map(|&row| row as usize).collect(),
                rows: rows.iter().map(renumbered).collect(),
                width: columns.len(),
            });
        }
        blocks
    }

    pub fn count(&self, pieces: usize, budget: &Budget) -> Stoppable<BigUint> {
        let blocks = self.blocks();
        let Some(slack) = blocks.iter().map(Block::room).sum::<usize>().checked_sub(pieces) else {
            return Ok(BigUint::ZERO);
        };
        let factors = blocks.iter().map(|block| {
            let least = block.room().saturating_sub(slack);
            let most = block.room().min(pieces);
            rook_polynomial::of_block(&block.rows, block.width, least, most, budget)
        });
        polynomial::coefficient_of_product(factors, pieces, budget)
    }
}
