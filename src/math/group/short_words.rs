//! A member of a group as a short product of its generators.
//!
//! A breadth-first search finds the shortest words, as many as there is room for. A member that is
//! one of them, or the product of two, is answered so. Any other goes through a `WordTable`, after
//! whichever short word leaves it the shortest.

use std::cell::OnceCell;

use num_bigint::BigUint;

use super::schreier_tree::SchreierTree;
use super::word::{Alphabet, Power, Word, images_of};
use super::word_table::WordTable;
use super::{Group, within};
use crate::limits::{Budget, Stoppable, get_or_try_init};
use crate::math::permutation::Permutation;

/// The images that the search may keep, over all its members.
const ROOM: usize = 2_000_000;
/// The short words that start the table.
const SEEDS: usize = 4000;
/// About the number of images that the trials for one word may look at.
const TRIAL_STEPS: usize = 1_000_000;

pub struct ShortWords {
    points: Vec<usize>,
    order: BigUint,
    alphabet: Alphabet,
    /// Members as their images, from the identity.
    near: SchreierTree<u32>,
    table: OnceCell<WordTable>,
}

fn multiply(first: &[u32], second: &[u32], product: &mut Vec<u32>) {
    product.clear();
    product.extend(first.iter().map(|&point| second[point as usize]));
}

impl ShortWords {
    /// The generators are those of the group.
    pub fn new(group: &Group, generators: &[Permutation], budget: &Budget) -> Stoppable<Self> {
        let points = group.points.clone();
        let local = |p| within(&points, p).expect("a generator moves only the group's points");
        let alphabet =
            Alphabet::new(&generators.iter().map(local).collect::<Vec<_>>(), points.len());
        let most = (ROOM / points.len().max(16)).max(SEEDS);
        let times = |member: &[u32], letter: &Word, product: &mut Vec<u32>| {
            multiply(member, &letter.images, product)
        };
        let near = SchreierTree::grow(alphabet.identity().images, &alphabet, most, times, budget)?;
        Ok(Self { points, order: group.order(), alphabet, near, table: OnceCell::new() })
    }

    fn near_word(&self, member: usize) -> Word {
        self.near.word_to(&self.alphabet, member)
    }

    /// A word that undoes a permutation, if two near members do.
    fn undo_by_near(&self, images: &[u32], budget: &Budget) -> Stoppable<Option<Word>> {
        let mut product = Vec::new();
        for (first, member) in self.near.nodes().enumerate() {
            budget.check()?;
            multiply(images, member, &mut product);
            if let Some(left) = self.near.number_of(&product) {
                let second = self.alphabet.inverse(&self.near_word(left));
                return Ok(Some(self.alphabet.product(&self.near_word(first), &second)));
            }
        }
        Ok(None)
    }

    fn undo_by_table(&self, images: &[u32], budget: &Budget) -> Stoppable<Word> {
        let table = get_or_try_init(&self.table, || {
            let seeds = 1..self.near.nodes().len().min(SEEDS.max(self.alphabet.letters.len() + 1));
            let seeds: Vec<_> = seeds.map(|member| self.near_word(member)).collect();
            WordTable::new(&self.alphabet, &seeds, &self.order, budget)
        })?;
        let trials =
            (TRIAL_STEPS / (table.depth() * images.len())).clamp(1, self.near.nodes().len());
        let mut best: Option<Word> = None;
        for first in 0..trials {
            budget.check()?;
            let mut word = self.near_word(first);
            let mut product = Vec::new();
            multiply(images, &word.images, &mut product);
            // The images are now what is left to undo, and no longer what the powers come to.
            word.images = product;
            table.undo(&self.alphabet, &mut word);
            if best.as_ref().is_none_or(|best| word.length < best.length) {
                best = Some(word);
            }
        }
        Ok(best.expect("there was a trial"))
    }

    /// The permutation is a member.
    pub fn word_for(&self, member: &Permutation, budget: &Budget) -> Stoppable<Vec<Power>> {
        let member = within(&self.points, member).expect("a member moves only the group's points");
        // What undoes the inverse is the member itself.
        let images = images_of(&member.inverse(), self.points.len());
        let word = match self.undo_by_near(&images, budget)? {
            Some(word) => word,
            None => self.undo_by_table(&images, budget)?,
        };
        Ok(word.powers)
    }
}
