//! Games of two players who move in turn. A value is for the player who is to move, and so is the
//! opposite of the least value among the moves. Play that never ends is worth 0.
//!
//! All the searches share one table of `Positions`. None makes moves by itself: it stops with
//! `Step::Expand`, and goes on when its caller has recorded that position's moves. So the rules of
//! a game may ask about other positions of the same game.

mod alpha_beta;
mod grundy;
mod retrograde;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use alpha_beta::{AlphaBeta, Question};
pub use grundy::Grundy;
pub use retrograde::{Reach, Retrograde};

use super::search::Id;
use crate::limits::{Budget, Stoppable};

pub trait Score: Ord + Clone {
    fn zero() -> Self;

    fn opposite(&self) -> Self;
}

pub enum Step<T> {
    Expand(Id),
    Done(T),
}

pub trait Search<S> {
    type Output;

    fn advance(
        &mut self,
        positions: &mut Positions<S>,
        budget: &Budget,
    ) -> Stoppable<Step<Self::Output>>;
}

/// Play can come back to a position, which a depth-first search cannot judge.
pub struct Repeats;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Bound<S> {
    Least,
    Of(S),
    Greatest,
}

impl<S: Score> Bound<S> {
    fn opposite(&self) -> Self {
        match self {
            Self::Least => Self::Greatest,
            Self::Of(score) => Self::Of(score.opposite()),
            Self::Greatest => Self::Least,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moves {
    Unknown,
    AsGiven,
    /// In the order that alpha-beta tries them.
    Ordered,
}

struct Position<S> {
    lower: Bound<S>,
    upper: Bound<S>,
    grundy: Option<u32>,
    moves: Moves,
    /// Where its moves start among all, and how many they are.
    first_move: usize,
    move_count: u32,
}

/// What is known of each position met so far, by its number.
pub struct Positions<S> {
    all: Vec<Position<S>>,
    moves: Vec<Id>,
    /// The scores of the finished positions, and their opposites.
    scores: BTreeSet<S>,
}

impl<S> Default for Positions<S> {
    fn default() -> Self {
        Self { all: Vec::new(), moves: Vec::new(), scores: BTreeSet::new() }
    }
}

impl<S: Score> Positions<S> {
    /// Makes room for so many positions.
    pub fn grow_to(&mut self, count: usize, budget: &Budget) -> Stoppable<()> {
        if count > self.all.capacity() {
            budget.reserve_items::<Position<S>>(2 * count)?;
        }
        let unknown = || Position {
            lower: Bound::Least,
            upper: Bound::Greatest,
            grundy: None,
            moves: Moves::Unknown,
            first_move: 0,
            move_count: 0,
        };
        self.all.resize_with(count.max(self.all.len()), unknown);
        Ok(())
    }

    /// Records where the moves of a position lead.
    pub fn expand(&mut self, position: Id, moves: &[Id], budget: &Budget) -> Stoppable<()> {
        if self.moves.len() + moves.len() > self.moves.capacity() {
            budget.reserve_items::<Id>(2 * self.moves.len())?;
        }
        let position = &mut self.all[position as usize];
        position.moves = Moves::AsGiven;
        position.first_move = self.moves.len();
        position.move_count = moves.len() as u32;
        self.moves.extend(moves);
        Ok(())
    }

    /// Records that a position has no move.
    pub fn finish(&mut self, position: Id, score: S) {
        self.all[position as usize].moves = Moves::Ordered;
        if !self.scores.contains(&score) {
            self.scores.extend([score.clone(), score.opposite()]);
        }
        self.settle(position, score);
    }

    fn settle(&mut self, position: Id, value: S) {
        let position = &mut self.all[position as usize];
        position.lower = Bound::Of(value.clone());
        position.upper = Bound::Of(value);
    }

    pub fn is_expanded(&self, position: Id) -> bool {
        self.all[position as usize].moves != Moves::Unknown
    }

    pub fn moves_from(&self, position: Id) -> &[Id] {
        let position = &self.all[position as usize];
        &self.moves[position.first_move..][..position.move_count as usize]
    }

    /// The value, once its bounds have met.
    pub fn value(&self, position: Id) -> Option<&S> {
        match &self.all[position as usize] {
            Position { lower: Bound::Of(lower), upper: Bound::Of(upper), .. } if lower == upper => {
                Some(lower)
            }
            _ => None,
        }
    }
}
