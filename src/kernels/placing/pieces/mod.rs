//! Pieces of one kind, none attacking another. This file picks the method; the others are the
//! methods.

mod attacks;
mod cliques;
mod frontier;
mod matching;
mod polynomial;
mod rooks;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use attacks::Attacks;
use frontier::Frontier;
use rooks::RookBoard;
use search::{Instance, Search};

use super::queens::{self, Row};
use super::tree::{self, Outcome, UNLIMITED, Walker};
use crate::kernels::share::Share;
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

pub struct Placements(Option<(Arc<Instance>, Walker<Search>)>);

impl Placements {
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        let Some((instance, walker)) = &mut self.0 else { return Ok(None) };
        Ok(walker.next(budget)?.map(|choices| instance.cells(choices)))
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
        Ok(self.instance(budget)?.and_then(|instance| {
            let missing = pieces.checked_sub(instance.attacks.standing.len())?;
            (missing <= instance.cliques.len()).then_some((instance, missing))
        }))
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
    fn queen_rows(&self, attacks: &Attacks, missing: usize) -> Option<Vec<Row>> {
        if self.piece != Piece::queen()
            || self.wraps
            || attacks.is_symmetric
            || attacks.height.max(attacks.width) > queens::WIDEST
        {
            return None;
        }
        let lines = [false, true].map(|is_turned| {
            let mut rows: Vec<_> =
                (0..queens::WIDEST as u32).map(|number| Row { number, free: 0 }).collect();
            for (row, column) in attacks.free_cells().map(|cell| self.shape.position(cell)) {
                let (row, column) = if is_turned { (column, row) } else { (row, column) };
                rows[row].free |= 1 << column;
            }
            rows.retain(|row| row.free != 0);
            rows
        });
        lines.into_iter().find(|rows| rows.len() == missing)
    }

    /// A number of pieces that cannot be passed: those standing, and the groups of free cells that
    /// hold one each.
    pub fn bound(&self, budget: &Budget) -> Stoppable<Option<usize>> {
        Ok(self
            .instance(budget)?
            .map(|instance| instance.attacks.standing.len() + instance.cliques.len()))
    }

    /// The most pieces that fit, or `None` if the given ones break a rule.
    pub fn most(&self, budget: &Budget) -> Stoppable<Option<usize>> {
        if let Some(cells) = self.staircase() {
            return Ok(Some(cells.len()));
        }
        let Some(instance) = self.instance(budget)? else { return Ok(None) };
        let (standing, mut more) = (instance.attacks.standing.len(), instance.cliques.len());
        if self.rook_board(&instance.attacks, budget)?.is_some() {
            return Ok(Some(standing + more));
        }
        let node_limit = if self.has_few_frontiers() { self.node_limit() } else { UNLIMITED };
        loop {
            match tree::find(&Search::new(&instance, more), more, node_limit, budget)? {
                Outcome::Found(_) => return Ok(Some(standing + more)),
                Outcome::Exhausted => more -= 1,
                Outcome::Tired => {
                    return Ok(Some(
                        standing
                            + Frontier::new(&instance.attacks, &instance.cliques, budget)?
                                .most(budget)?,
                    ));
                }
            }
        }
    }

    /// The cells of one placement of so many pieces, the given ones included.
    pub fn find(&self, pieces: usize, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        if let Some(cells) = self.staircase() {
            return Ok(cells.get(..pieces).map(<[usize]>::to_vec));
        }
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else { return Ok(None) };
        if let Some(rook_board) = self.rook_board(&instance.attacks, budget)? {
            return Ok(rook_board
                .fullest(budget)?
                .get(..missing)
                .map(|cells| [cells, &instance.attacks.standing].concat()));
        }
        let choices =
            tree::find(&Search::new(&instance, missing), missing, UNLIMITED, budget)?.found();
        Ok(choices.map(|choices| instance.cells(&choices)))
    }

    pub fn list(&self, pieces: usize, budget: &Budget) -> Stoppable<Placements> {
        let start = |(instance, missing)| {
            let walker = Walker::new(Search::new(&instance, missing));
            (instance, walker)
        };
        Ok(Placements(self.instance_for(pieces, budget)?.map(start)))
    }

    /// A share of the count that, unless it is the first, is made of whole classes under the
    /// board's symmetries.
    pub fn count_by_classes(
        &self,
        pieces: usize,
        share: Share,
        budget: &Budget,
    ) -> Stoppable<BigUint> {
        let is_square = self.shape.height == pieces && self.shape.width == pieces;
        if self.is_bare_queens()
            && !self.wraps
            && is_square
            && (2..=queens::WIDEST).contains(&pieces)
        {
            return Ok(queens::count_by_eights(pieces as u32, share, budget)?.into());
        }
        if share.index == 0 { self.count(pieces, Share::WHOLE, budget) } else { Ok(BigUint::ZERO) }
    }

    /// A count by frontiers or rook polynomials is not divided: it all falls to the first share.
    pub fn count(&self, pieces: usize, share: Share, budget: &Budget) -> Stoppable<BigUint> {
        let Some((instance, missing)) = self.instance_for(pieces, budget)? else {
            return Ok(BigUint::ZERO);
        };
        if let Some(rows) = self.queen_rows(&instance.attacks, missing) {
            return Ok(queens::count(rows, share, budget)?.into());
        }
        let (search, rook_board) =
            (Search::new(&instance, missing), self.rook_board(&instance.attacks, budget)?);
        if rook_board.is_none() && (!self.has_few_frontiers() || missing <= 2) {
            return Ok(tree::count(&search, share, budget)?.into());
        }
        if share.index > 0 {
            return Ok(BigUint::ZERO);
        }
        if let Some(rook_board) = rook_board {
            return rook_board.count(missing, budget);
        }
        match Walker::new(search).count_within(self.node_limit(), budget)? {
            Some(count) => Ok(count.into()),
            None => {
                Frontier::new(&instance.attacks, &instance.cliques, budget)?.count(missing, budget)
            }
        }
    }
}
