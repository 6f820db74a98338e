//! Members that move few points, as the solvers of puzzles use them.
//!
//! A power of a word keeps only some of its cycles. Moves that bring other points into those
//! places, then that power, and then those moves undone, do the same to the other points.

use num_integer::Integer;

use super::schreier_tree::SchreierTree;
use super::word::{Alphabet, Word};
use crate::limits::{Budget, Stoppable};
use crate::math::permutation::Permutation;

const LONGEST_POWER: usize = 5000;
/// The moved points that the search may keep, over all the conjugates.
const ROOM: usize = 1_500_000;

/// Each point that moves with its image, in order.
pub type Arrows = Vec<[u32; 2]>;

pub struct Conjugates {
    first: Word,
    /// As their `Arrows`.
    all: SchreierTree<[u32; 2]>,
}

/// The power of some seed that moves fewest points, other than none.
fn smallest_power(alphabet: &Alphabet, seeds: &[Word], budget: &Budget) -> Stoppable<Option<Word>> {
    let mut best = None;
    for seed in seeds {
        budget.check()?;
        let cycles = Permutation::from_images(seed.images.clone()).cycles();
        for kept in cycles.iter().map(Vec::len) {
            let others = cycles.iter().map(Vec::len).filter(|length| length % kept != 0);
            let exponent =
                others.fold(1, |exponent: usize, length| exponent.lcm(&length).min(LONGEST_POWER));
            let moved: usize = cycles.iter().map(Vec::len).filter(|&it| exponent % it != 0).sum();
            let cost = [moved, exponent.saturating_mul(seed.length)];
            if moved > 0 && cost[1] < LONGEST_POWER && best.is_none_or(|(least, _, _)| cost < least)
            {
                best = Some((cost, seed, exponent));
            }
        }
    }
    Ok(best.map(|(_, seed, exponent)| {
        let mut power = alphabet.identity();
        for _ in 0..exponent {
            alphabet.append(&mut power, seed);
        }
        power
    }))
}

impl Conjugates {
    /// Those of one small power, by breadth-first search, as far as there is room.
    pub fn find(alphabet: &Alphabet, seeds: &[Word], budget: &Budget) -> Stoppable<Option<Self>> {
        let Some(first) = smallest_power(alphabet, seeds, budget)? else { return Ok(None) };
        let arrows = (0..).zip(&first.images).map(|(point, &image)| [point, image]);
        let arrows: Arrows = arrows.filter(|[point, image]| point != image).collect();
        let most = ROOM / arrows.len();
        let conjugate = |arrows: &[[u32; 2]], letter: &Word, moved: &mut Arrows| {
            let image = |point: u32| letter.images[point as usize];
            moved.extend(arrows.iter().map(|arrow| arrow.map(image)));
            moved.sort_unstable();
        };
        let all = SchreierTree::grow(arrows, alphabet, most, conjugate, budget)?;
        Ok(Some(Self { first, all }))
    }

    pub fn arrows(&self) -> impl Iterator<Item = &Arrows> {
        self.all.nodes()
    }

    pub fn word(&self, alphabet: &Alphabet, conjugate: usize) -> Word {
        let after = self.all.word_to(alphabet, conjugate);
        let before = alphabet.inverse(&after);
        alphabet.product(&alphabet.product(&before, &self.first), &after)
    }
}
