//! Pieces of one kind, none attacking another. This file picks the method; the others are the
//! methods.

mod field;
mod frontier;
mod groups;
mod matching;
mod polynomial;
mod rooks;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigUint;

use field::Field;
use frontier::Frontier;
use rooks::Crossings;
use search::{Ground, Search};

use super::queens::{self, Row};
use super::tree::{self, ENDLESS, Outcome, Walker};
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};
use crate::math::grid::Shape;
use crate::math::piece::Piece;

/// The nodes, beyond a few for each cell, that backtracking gets before a frontier count takes
/// over.
const PATIENCE: u64 = 20_000;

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

pub struct Placements(Option<(Arc<Ground>, Walker<Search>)>);

impl Placements {
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        let Some((ground, walker)) = &mut self.0 else { return Ok(None) };
        Ok(walker.next(budget)?.map(|choices| ground.cells(choices)))
    }
}

impl Problem {
    fn ground(&self, budget: &Budget) -> Stoppable<Option<Arc<Ground>>> {
        let Some(field) = Field::new(self, budget)? else { return Ok(None) };
        let groups = groups::fewest(&field, &self.piece, budget)?;
        Ok(Some(Ground::new(field, groups)))
    }

    /// With the number of pieces still to be placed, of `pieces` in all.
    fn ground_for(
        &self,
        pieces: usize,
        budget: &Budget,
    ) -> Stoppable<Option<(Arc<Ground>, usize)>> {
        Ok(self.ground(budget)?.and_then(|ground| {
            let missing = pieces.checked_sub(ground.field.standing.len())?;
            (missing <= ground.groups.len()).then_some((ground, missing))
        }))
    }

    fn crossings(&self, field: &Field, budget: &Budget) -> Stoppable<Option<Crossings>> {
        if field.is_symmetric { Ok(None) } else { Crossings::new(field, &self.piece, budget) }
    }

    /// Whether many placements attack the same cells ahead, so that a frontier count gains on
    /// backtracking.
    fn has_few_frontiers(&self) -> bool {
        groups::directions(&self.piece).len() <= 2
    }

    fn patience(&self) -> u64 {
        PATIENCE + 4 * self.shape.present.len() as u64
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
    fn queen_rows(&self, field: &Field, missing: usize) -> Option<Vec<Row>> {
        if self.piece != Piece::queen()
            || self.wraps
            || field.is_symmetric
            || field.height.max(field.width) > queens::WIDEST
        {
            return None;
        }
        let lines = [false, true].map(|is_turned| {
            let mut rows: Vec<_> =
                (0..queens::WIDEST as u32).map(|number| Row { number, free: 0 }).collect();
            for (row, column) in field.free_cells().map(|cell| self.shape.position(cell)) {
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
        Ok(self.ground(budget)?.map(|ground| ground.field.standing.len() + ground.groups.len()))
    }

    /// The most pieces that fit, or `None` if the given ones break a rule.
    pub fn most(&self, budget: &Budget) -> Stoppable<Option<usize>> {
        if let Some(cells) = self.staircase() {
            return Ok(Some(cells.len()));
        }
        let Some(ground) = self.ground(budget)? else { return Ok(None) };
        let (standing, mut more) = (ground.field.standing.len(), ground.groups.len());
        if self.crossings(&ground.field, budget)?.is_some() {
            return Ok(Some(standing + more));
        }
        let patience = if self.has_few_frontiers() { self.patience() } else { ENDLESS };
        loop {
            match tree::find(&Search::new(&ground, more), more, patience, budget)? {
                Outcome::Found(_) => return Ok(Some(standing + more)),
                Outcome::Exhausted => more -= 1,
                Outcome::Tired => {
                    return Ok(Some(
                        standing
                            + Frontier::new(&ground.field, &ground.groups, budget)?.most(budget)?,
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
        let Some((ground, missing)) = self.ground_for(pieces, budget)? else { return Ok(None) };
        if let Some(crossings) = self.crossings(&ground.field, budget)? {
            return Ok(crossings
                .fullest(budget)?
                .get(..missing)
                .map(|cells| [cells, &ground.field.standing].concat()));
        }
        let choices = tree::find(&Search::new(&ground, missing), missing, ENDLESS, budget)?.found();
        Ok(choices.map(|choices| ground.cells(&choices)))
    }

    pub fn list(&self, pieces: usize, budget: &Budget) -> Stoppable<Placements> {
        let start = |(ground, missing)| {
            let walker = Walker::new(Search::new(&ground, missing));
            (ground, walker)
        };
        Ok(Placements(self.ground_for(pieces, budget)?.map(start)))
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
        let Some((ground, missing)) = self.ground_for(pieces, budget)? else {
            return Ok(BigUint::ZERO);
        };
        if let Some(rows) = self.queen_rows(&ground.field, missing) {
            return Ok(queens::count(rows, share, budget)?.into());
        }
        let (search, crossings) =
            (Search::new(&ground, missing), self.crossings(&ground.field, budget)?);
        if crossings.is_none() && (!self.has_few_frontiers() || missing <= 2) {
            return Ok(tree::count(&search, share, budget)?.into());
        }
        if share.index > 0 {
            return Ok(BigUint::ZERO);
        }
        if let Some(crossings) = crossings {
            return crossings.count(missing, budget);
        }
        match Walker::new(search).count_within(self.patience(), budget)? {
            Some(count) => Ok(count.into()),
            None => Frontier::new(&ground.field, &ground.groups, budget)?.count(missing, budget),
        }
    }
}
