//! Peg solitaire on any board: cheap proofs of impossibility, then a beam to find one game and
//! layers to count all.
//!
//! Playing a game backwards with pegs and holes exchanged is again a game (Leibniz), so every
//! search runs forwards.

mod balance;
mod beam;
mod chains;
mod classes;
mod explore;
mod layers;
mod layout;
mod listing;
mod mantel;
mod ordering;
mod packed;
mod pagodas;
mod shards;
mod space;
mod symmetry;
#[cfg(test)]
mod tests;
mod winning;

use num_bigint::BigUint;
use num_traits::Zero;

pub use balance::Imbalance;
pub use classes::{Marking, reduce};
pub use layout::{Jump, Layout, MAX_HOLES, Position, Rule};
pub use mantel::Shortage;
pub use space::Jumps;

use crate::limits::{Budget, Stoppable};
use crate::math::burnside::count_orbits;
use packed::{Packed, with_width};

/// Beams up to this width cost less than the balance of jumps, so they go first.
const NARROW_BEAM: usize = 256;
/// How many positions a complete search may hold for each place in the beam that failed before it.
const COMPLETE_SHARE: usize = 16;

/// A start and the positions that win, which all have the same number of pegs.
#[derive(Clone)]
pub struct Game {
    pub layout: Layout,
    pub start: Position,
    pub goals: Vec<Position>,
}

pub enum Obstacle {
    /// Each goal differs from the start in the parity of its pegs on one of these markings.
    Class(Vec<Marking>),
    PegCount(Shortage),
    /// Each goal of the start's class, with its proof.
    Balance(Vec<(Position, Imbalance)>),
    Exhausted,
}

/// The numbers of the jumps to play, or why there are none.
pub type Verdict = Result<Vec<usize>, Obstacle>;

pub fn pegs(position: &[bool]) -> usize {
    position.iter().filter(|&&peg| peg).count()
}

impl Game {
    /// The number of jumps in any solution.
    fn length(&self) -> Option<usize> {
        let taken = pegs(&self.start).checked_sub(pegs(self.goals.first()?))?;
        taken.is_multiple_of(self.layout.rule.order).then(|| taken / self.layout.rule.order)
    }

    /// The same game with only the goals that counting cannot rule out.
    fn screened(&self, budget: &Budget) -> Stoppable<Result<Self, Obstacle>> {
        let (goals, markings) = classes::screen_goals(self, budget)?;
        if goals.is_empty() {
            return Ok(Err(Obstacle::Class(markings)));
        }
        let game = Self { goals, ..self.clone() };
        match mantel::shortage(&game) {
            Some(shortage) => Ok(Err(Obstacle::PegCount(shortage))),
            None => Ok(Ok(game)),
        }
    }

    pub fn solve(&self, budget: &Budget) -> Stoppable<Verdict> {
        match self.screened(budget)? {
            Ok(game) => with_width!(game, N => game.search::<N>(budget)),
            Err(obstacle) => Ok(Err(obstacle)),
        }
    }

    /// Ever wider beams take turns with ever larger complete searches, so a failed beam never
    /// decides.
    fn search<const N: usize>(mut self, budget: &Budget) -> Stoppable<Verdict> {
        let mut packed = Packed::<N>::new(&self);
        let mut width = 4;
        let mut known_possible = false;
        let mut open_cases = Vec::new();
        loop {
            if let Some(jumps) = beam::search(&packed, width, budget)? {
                return Ok(Ok(jumps));
            }
            if width == NARROW_BEAM {
                let screening = balance::screen_goals(&mut self, budget)?;
                if self.goals.is_empty() {
                    return Ok(Err(Obstacle::Balance(screening.refuted)));
                }
                packed = Packed::new(&self);
                open_cases = screening.open;
            }
            for case in &open_cases {
                let draws = (width.isqrt() * 2).div_ceil(open_cases.len());
                if let Some(jumps) = ordering::search(&self.layout.jumps, case, draws, budget)? {
                    return Ok(Ok(jumps));
                }
            }
            // Once a game is known to exist, only the beam and the ordering can find it.
            if width >= NARROW_BEAM && !known_possible {
                match layers::count(&packed, width * COMPLETE_SHARE, budget)? {
                    Some(total) if total.is_zero() => return Ok(Err(Obstacle::Exhausted)),
                    total => known_possible = total.is_some(),
                }
            }
            width *= 4;
        }
    }

    pub fn count(&self, budget: &Budget) -> Stoppable<BigUint> {
        let Ok(mut game) = self.screened(budget)? else { return Ok(BigUint::ZERO) };
        // A small game is counted sooner than its linear programs are solved.
        if let Some(total) = game.count_within(NARROW_BEAM * COMPLETE_SHARE, budget)? {
            return Ok(total);
        }
        balance::screen_goals(&mut game, budget)?;
        Ok(game.count_within(usize::MAX, budget)?.expect("no layer has so many positions"))
    }

    /// `None` if a layer has more than `cap` positions.
    fn count_within(&self, cap: usize, budget: &Budget) -> Stoppable<Option<BigUint>> {
        with_width!(self, N => layers::count(&Packed::<N>::new(self), cap, budget))
    }

    /// The rotations and reflections that keep the jumps, the start and the goals, as maps of
    /// holes.
    pub fn symmetries(&self) -> Vec<Vec<usize>> {
        let mut maps = self.layout.symmetries();
        maps.retain(|map| {
            let image =
                |position: &Position| map.iter().map(|&hole| position[hole]).collect::<Position>();
            image(&self.start) == self.start
                && self.goals.iter().all(|goal| self.goals.contains(&image(goal)))
        });
        maps
    }

    /// Solutions up to symmetry. A symmetry fixes a solution when it fixes each of its jumps.
    pub fn count_classes(&self, budget: &Budget) -> Stoppable<BigUint> {
        count_orbits(self.symmetries(), |map| {
            let mut fixed = self.clone();
            let is_fixed = |hole: usize| map[hole] == hole;
            fixed.layout.jumps.retain(|jump| is_fixed(jump.from) && is_fixed(jump.to));
            fixed.count(budget)
        })
    }
}
