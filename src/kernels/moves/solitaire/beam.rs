//! Beam search: each layer keeps only its most promising positions. It finds games, and never
//! proves there is none.
//!
//! Outlying holes are the hardest to put right, so a position is scored by the squared distances
//! from the center of the holes in which it differs from the goal. The game is tried from both
//! ends, since one is often far easier.

use rustc_hash::FxHashSet;

use super::layout::Layout;
use super::packed::{Packed, Pegs};
use crate::limits::{Budget, Stoppable, Unit};

#[derive(Clone, Copy)]
struct Candidate<const N: usize> {
    pegs: Pegs<N>,
    score: i64,
    parent: u32,
    jump: u32,
}

/// The squared distance of each hole from the center of the board, in a unit that keeps it whole.
fn remoteness(layout: &Layout) -> Vec<i64> {
    let holes = layout.holes() as i64;
    let places = (0..layout.holes()).map(|hole| layout.place(hole));
    let row_sum: i64 = places.clone().map(|(row, _)| row as i64).sum();
    let column_sum: i64 = places.clone().map(|(_, column)| column as i64).sum();
    let squared_distance = |(row, column): (usize, usize)| {
        let down = row as i64 * holes - row_sum;
        let right = column as i64 * holes - column_sum;
        down.pow(2) + right.pow(2)
    };
    places.map(squared_distance).collect()
}

struct Beam<'a, const N: usize> {
    game: &'a Packed<N>,
    width: usize,
    budget: &'a Budget,
}

impl<const N: usize> Beam<'_, N> {
    /// What each jump adds to the score. With several goals, a hole is wanted full only if they all
    /// fill it.
    fn gains(&self, goals: &[Pegs<N>]) -> Vec<i64> {
        let mut weights = remoteness(&self.game.layout);
        let wanted =
            (0..self.game.layout.holes()).filter(|&hole| goals.iter().all(|goal| goal.has(hole)));
        for hole in wanted {
            weights[hole] *= -1;
        }
        let jumps = self.game.layout.jumps.iter();
        jumps
            .map(|jump| weights[jump.to] - jump.emptied().map(|hole| weights[hole]).sum::<i64>())
            .collect()
    }

    fn run(
        &self,
        starts: &[Pegs<N>],
        goals: &[Pegs<N>],
        length: usize,
    ) -> Stoppable<Option<Vec<usize>>> {
        // Ties are broken by a hash, which favors no part of the board.
        let rank = |candidate: &Candidate<N>| (candidate.score, candidate.pegs.scramble());
        let gains = self.gains(goals);
        let mut layer: Vec<_> =
            starts.iter().map(|&pegs| Candidate { pegs, score: 0, parent: 0, jump: 0 }).collect();
        let mut history = Vec::new();
        let mut seen = FxHashSet::default();
        for _ in 0..length {
            self.budget.reserve_items::<Candidate<N>>(16 * layer.len())?;
            let mut next = Vec::new();
            for (parent, candidate) in (0..).zip(&layer) {
                self.budget.check()?;
                let images = self.game.images(candidate.pegs);
                self.game.each_jump(candidate.pegs, |jump| {
                    let after = images ^ self.game.flips[jump];
                    if seen.insert(after.least()) {
                        let score = candidate.score + gains[jump];
                        next.push(Candidate {
                            pegs: after.itself(),
                            score,
                            parent,
                            jump: jump as u32,
                        });
                    }
                });
            }
            seen.clear();
            if next.len() > self.width {
                next.select_nth_unstable_by_key(self.width, rank);
                next.truncate(self.width);
                // The selection leaves an order that could differ between processors.
                next.sort_unstable_by_key(|candidate| (candidate.parent, candidate.jump));
            }
            let links: Vec<_> =
                next.iter().map(|candidate| (candidate.parent, candidate.jump)).collect();
            history.push(links);
            layer = next;
        }
        let Some(mut index) = layer.iter().position(|last| goals.contains(&last.pegs)) else {
            return Ok(None);
        };
        let last_first = history.iter().rev().map(|links| {
            let (parent, jump) = links[index];
            index = parent as usize;
            jump as usize
        });
        Ok(Some(last_first.collect()))
    }
}

pub fn search<const N: usize>(
    packed: &Packed<N>,
    width: usize,
    budget: &Budget,
) -> Stoppable<Option<Vec<usize>>> {
    let Some(length) = packed.length else { return Ok(None) };
    budget.report(width as u64 * length as u64, None, Unit::States);
    let beam = Beam { game: packed, width, budget };
    let complements: Vec<_> = packed.goals.iter().map(|&goal| goal ^ packed.full).collect();
    let (forward, backward) = rayon_core::join(
        || beam.run(&[packed.start], &packed.goals, length),
        || beam.run(&complements, &[packed.start ^ packed.full], length),
    );
    // A run gives its jumps last first, which for the backward game is the order of play.
    let forward = forward?.map(|last_first| last_first.into_iter().rev().collect());
    Ok(forward.or(backward?))
}
