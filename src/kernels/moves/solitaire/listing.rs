//! Lists games depth first, remembering dead positions. The first descent follows a known solution,
//! so the search works outwards from a game that wins instead of sinking into a hopeless opening.

use rustc_hash::FxHashSet;

use super::Game;
use super::packed::{Packed, Pegs, with_width};
use crate::limits::{Budget, Stoppable, Unit};

/// Each solution once, as the numbers of its jumps.
pub type Listing = Box<dyn Iterator<Item = Stoppable<Vec<usize>>>>;

struct Frame<const N: usize> {
    pegs: Pegs<N>,
    /// The last is the jump being followed.
    untried: Vec<usize>,
    has_won: bool,
}

struct Lister<const N: usize> {
    game: Packed<N>,
    length: usize,
    first: Option<Vec<usize>>,
    frames: Vec<Frame<N>>,
    dead: FxHashSet<Pegs<N>>,
    budget: Budget,
}

impl Game {
    pub fn list(&self, budget: &Budget) -> Stoppable<Listing> {
        let Ok(first) = self.solve(budget)? else { return Ok(Box::new(std::iter::empty())) };
        Ok(with_width!(self, N => Box::new(Lister::new(Packed::<N>::new(self), first, budget))))
    }
}

impl<const N: usize> Lister<N> {
    fn new(game: Packed<N>, first: Vec<usize>, budget: &Budget) -> Self {
        let mut frames = Vec::new();
        let mut pegs = game.start;
        for &taken in &first {
            let mut untried = Vec::new();
            game.each_jump(pegs, |jump| {
                if jump != taken {
                    untried.push(jump);
                }
            });
            untried.push(taken);
            frames.push(Frame { pegs, untried, has_won: true });
            pegs = pegs ^ game.flips[taken].itself();
        }
        let dead = FxHashSet::default();
        let budget = budget.clone();
        Self { game, length: first.len(), first: Some(first), frames, dead, budget }
    }

    fn drop_current_jump(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.untried.pop();
        }
    }

    fn advance(&mut self) -> Stoppable<Option<Vec<usize>>> {
        while let Some(frame) = self.frames.last() {
            self.budget.check()?;
            let Some(&jump) = frame.untried.last() else {
                if !frame.has_won {
                    if self.dead.len() == self.dead.capacity() {
                        self.budget.report(self.dead.len() as u64, None, Unit::States);
                        self.budget.reserve_items::<Pegs<N>>(3 * self.dead.len())?;
                    }
                    self.dead.insert(self.game.images(frame.pegs).least());
                }
                self.frames.pop();
                self.drop_current_jump();
                continue;
            };
            let pegs = frame.pegs ^ self.game.flips[jump].itself();
            if self.frames.len() == self.length && self.game.goals.contains(&pegs) {
                for frame in &mut self.frames {
                    frame.has_won = true;
                }
                let jumps = self.frames.iter().filter_map(|frame| frame.untried.last().copied());
                return Ok(Some(jumps.collect()));
            }
            if self.frames.len() == self.length
                || self.dead.contains(&self.game.images(pegs).least())
            {
                self.drop_current_jump();
            } else {
                let mut untried = Vec::new();
                self.game.each_jump(pegs, |jump| untried.push(jump));
                self.frames.push(Frame { pegs, untried, has_won: false });
            }
        }
        Ok(None)
    }
}

impl<const N: usize> Iterator for Lister<N> {
    type Item = Stoppable<Vec<usize>>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = self.first.take().map(Ok).or_else(|| self.advance().transpose())?;
        if found.is_ok() {
            self.drop_current_jump();
        }
        Some(found)
    }
}
