//! Pieces of one kind, none attacking another. This file picks the method; the others are the
//! methods.

mod attacks;
mod cliques;
mod frontier;
mod learning;
mod listing;
mod polynomial;
mod rook_polynomial;
mod rooks;
mod search;
mod staircase;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use attacks::Attacks;
use frontier::Frontier;
pub use listing::PlacementIndex;
use rooks::RookBoard;
use search::{Instance, Search};

use super::queens::{self, Row};
use crate::kernels::Outcome;
use crate::kernels::backtracking::{self, Walker};
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable};
use crate::math::grid::Shape;
use crate::math::piece::Piece;

/// The nodes, beyond a few for each cell, that backtracking gets before a frontier count takes
/// over.
const NODE_LIMIT: u64 = 20_000;

#[derive(Clone, Debug)]
pub struct Problem {
    pub shape: Shape,
    pub piece: Piece,
    /// Opposite edges of the rectangle are joined.
    pub wraps: bool,
    pub given: Vec<usize>,
    /// Maps of the rectangle's places that must keep a placement. Each keeps attacks.
    pub symmetries: Vec<Vec<usize>>,
}

/// Which lines of the board need a queen each.
#[derive(Clone, Copy)]
enum Lines {
    Rows,
    Columns,
}

impl Lines {
    /// What one step across the lines, and one along them, adds to a cell.
    fn strides(self, width: usize) -> [u32; 2] {
        match self {
            Self::Rows => [width as u32, 1],
            Self::Columns => [1, width as u32],
        }
    }
}

impl Problem {
    fn instance(&self, budget: &Budget) -> Stoppable<Option<Arc<Instance>>> {
        let Some(attacks) = Attacks::new(self, budget)? else { return Ok(None) };
        let cliques = cliques::fewest(&attacks, &self.piece, budget)?;
        Ok(Some(Instance::new(attacks, cliques)))
    }

    /// With the number of pieces still to be placed, of `pieces` in all.
    fn instance_for(
        &self,
        pieces: usize,
        budget: &Budget,
    ) -> Stoppable<Option<(Arc<Instance>, usize)>> {
        let Some(instance) = self.instance(budget)? else { return Ok(None) };
        let standing = instance.attacks.standing.len();
        let Some(missing) = pieces.checked_sub(standing) else { return Ok(None) };
        Ok((missing <= instance.cliques.len()).then_some((instance, missing)))
    }

    fn rook_board(&self, attacks: &Attacks, budget: &Budget) -> Stoppable<Option<RookBoard>> {
        if attacks.is_symmetric { Ok(None) } else { RookBoard::new(attacks, &self.piece, budget) }
    }

    /// Whether many placements attack the same cells ahead, so that a frontier count gains on
    /// backtracking.
    fn has_few_frontiers(&self) -> bool {
        cliques::directions(&self.piece).len() <= 2
    }

    fn node_limit(&self) -> u64 {
        NODE_LIMIT + 4 * self.shape.present.len() as u64
    }

    fn is_bare_queens(&self) -> bool {
        self.piece == Piece::queen()
            && self.given.is_empty()
            && self.symmetries.is_empty()
            && self.shape.is_rectangle()
    }

    /// A queen on each row or on each column, if the board is plain enough to construct that.
    fn staircase(&self) -> Option<Vec<usize>> {
        let Shape { height, width, .. } = self.shape;
        if !self.is_bare_queens() || (self.wraps && height != width) {
            return None;
        }
        let columns = queens::staircase(height.min(width), self.wraps)?;
        Some(columns.into_iter().enumerate().map(|(row, column)| row * width + column).collect())
    }

    /// The free cells by rows or by columns, if these are queens and each such line needs one.
    fn queen_rows(&self, attacks: &Attacks, missing: usize) -> Option<(Vec<Row>, Lines)> {
        let is_plain = self.piece == Piece::queen() && !self.wraps && !attacks.is_symmetric;
        if !is_plain || attacks.height.max(attacks.width) > queens::WIDEST {
            return None;
        }
        for lines in [Lines::Rows, Lines::Columns] {
            let numbers = 0..queens::WIDEST as u32;
            let mut rows: Vec<_> = numbers.map(|number| Row { number, free: 0 }).collect();
            for (row, column) in attacks.free_cells().map(|cell| self.shape.position(cell)) {
                match lines {
                    Lines::Rows => rows[row].free |= 1 << column,
                    Lines::Columns => rows[column].free |= 1 << row,
                }
            }
            rows.retain(|row| row.free != 0);
            if rows.len() == missing {
                return Some((rows, lines));
            }
        }
        None
    }

    /// A number of pieces that cannot be passed: those standing, and one for each clique of free
    /// cells.
    pub fn bound(&self, budget: &Budget) -> Stoppable<Option<usize>> {
        let Some(instance) = self.instance(budget)? else { return Ok(None) };
        Ok(Some(instance.attacks.standing.len() + instance.cliques.len()))
    }

    /// The most pieces that fit, or `None` if the given ones break a rule.
    pub fn most(&self, budget: &Budget) -> Stoppable<Option<usize>> {
        if let Some(cells) = self.staircase() {
            return Ok(Some(cells.len()));
        }
        let Some(instance) = self.instance(budget)? else { return Ok(None) };
        Ok(Some(instance.attacks.standing.len() + self.most_added(&instance, budget)?))
    }

    fn most_added(&self, instance: &Arc<Instance>, budget: &Budget) -> Stoppable<usize> {
        let mut more = instance.cliques.len();
        // By Kőnig's theorem, rooks fill a least cover by lines.
        if self.rook_board(&instance.attacks, budget)?.is_some() {
            return Ok(more);
        }
        let node_limit = if self.has_few_frontiers() { self.node_limit() } else { u64::MAX };
        loop {
            let search = Search::new(instance, more);
            match backtracking::find_within(&search, more, node_limit, budget)? {
                Outcome::Found(_) => return Ok(more),
                Outcome::Exhausted => more -= 1,
                Outcome::GaveUp => break,
            }
        }
        match self.fullest_by_learning(instance, more, budget)? {
            Some(cells) => Ok(cells.len()),
            None => Frontier::new(instance, budget)?.most(budget),
        }
    }

    /// As many more pieces as fit, or `enough` or more, where a frontier would be wide.
    fn fullest_by_learning(
        &self,
        instance: &Instance,
        enough: usize,
        budget: &Budget,
    ) -> Stoppable<Option<Vec<usize>>> {
        const WIDEST_FOR_FRONTIER: usize = 7;
        let is_wide = self.shape.height.min(self.shape.width) > WIDEST_FOR_FRONTIER;
        if !is_wide || !(self.wraps || instance.attacks.is_symmetric) || !self.has_few_frontiers() {
            return Ok(None);
        }
        learning::fullest(instance, enough, budget)
    }

    /// The cells of one placement of so many pieces, the given ones included.
    pub fn find(&self, pieces: usize, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        if let Some(cells) = self.staircase() {
            return Ok(cells.get(..pieces).map(<[usize]>::to_vec));
        }
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else { return Ok(None) };
        if let Some(rook_board) = self.rook_board(&instance.attacks, budget)? {
            let fullest = rook_board.fullest(budget)?;
            let added = fullest.get(..missing);
            return Ok(added.map(|cells| [cells, &instance.attacks.standing].concat()));
        }
        let search = Search::new(&instance, missing);
        let choices = match backtracking::find_within(&search, missing, self.node_limit(), budget)?
        {
            Outcome::Found(choices) => Some(choices),
            Outcome::Exhausted => None,
            Outcome::GaveUp => match self.fullest_by_learning(&instance, missing, budget)? {
                Some(cells) if cells.len() < missing => None,
                // Of a symmetric placement, pieces cannot be taken away one by one.
                Some(cells) if cells.len() == missing || !instance.attacks.is_symmetric => {
                    return Ok(Some([&cells[..missing], &instance.attacks.standing].concat()));
                }
                _ => backtracking::find(&search, missing, budget)?,
            },
        };
        Ok(choices.map(|choices| instance.cells(&choices)))
    }

    /// A share of the count that, unless it is the first, is made of whole classes under the
    /// board's symmetries.
    pub fn count_by_classes(
        &self,
        pieces: usize,
        share: Share,
        budget: &Budget,
    ) -> Stoppable<Portion> {
        let is_square = self.shape.height == pieces && self.shape.width == pieces;
        if self.is_bare_queens()
            && !self.wraps
            && is_square
            && (2..=queens::WIDEST).contains(&pieces)
        {
            return queens::count_by_eights(pieces as u32, share, budget).map(Portion::divided);
        }
        share.undivided(|| Ok(self.count(pieces, Share::WHOLE, budget)?.count()))
    }

    pub fn count(&self, pieces: usize, share: Share, budget: &Budget) -> Stoppable<Portion> {
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else {
            return Ok(Portion::Divided(BigUint::ZERO));
        };
        if let Some((rows, _)) = self.queen_rows(&instance.attacks, missing) {
            return queens::count(rows, share, budget).map(Portion::divided);
        }
        if let Some(rook_board) = self.rook_board(&instance.attacks, budget)? {
            return share.undivided(|| rook_board.count(missing, budget));
        }
        let search = Search::new(&instance, missing);
        if !self.has_few_frontiers() || missing <= 2 {
            return backtracking::count(&search, share, budget).map(Portion::divided);
        }
        share.undivided(|| match Walker::new(search).count_within(self.node_limit(), budget)? {
            Some(count) => Ok(count.into()),
            None => Frontier::new(&instance, budget)?.count(missing, budget),
        })
    }
}
