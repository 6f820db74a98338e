//! A member of a group as a short product of its generators.
//!
//! A breadth-first search finds the shortest words, as many as there is room for. A member that is
//! one of them, or the product of two, is answered so. Any other goes through a `WordTable`, after
//! whichever short word leaves it the shortest.

use std::cell::OnceCell;

use indexmap::IndexMap;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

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

/// How the search came to a member.
#[derive(Clone, Copy)]
struct Arrival {
    from: usize,
    letter: usize,
}

pub struct ShortWords {
    points: Vec<usize>,
    order: BigUint,
    alphabet: Alphabet,
    /// In order of length, from the identity.
    near: IndexMap<Vec<u32>, Arrival, FxBuildHasher>,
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
        let start = (alphabet.identity().images, Arrival { from: 0, letter: 0 });
        let mut near = IndexMap::<_, _, FxBuildHasher>::from_iter([start]);
        let mut product = Vec::new();
        let mut from = 0;
        while from < near.len() && near.len() < most {
            for (letter, word) in alphabet.letters.iter().enumerate() {
                budget.check()?;
                multiply(near.get_index(from).expect("it is there").0, &word.images, &mut product);
                if !near.contains_key(&product) {
                    near.insert(product.clone(), Arrival { from, letter });
                }
            }
            from += 1;
        }
        Ok(Self { points, order: group.order(), alphabet, near, table: OnceCell::new() })
    }

    fn near_word(&self, mut member: usize) -> Word {
        let mut letters = Vec::new();
        while member > 0 {
            letters.push(self.near[member].letter);
            member = self.near[member].from;
        }
        let mut word = self.alphabet.identity();
        for &letter in letters.iter().rev() {
            self.alphabet.append(&mut word, &self.alphabet.letters[letter]);
        }
        word
    }

    /// A word that undoes a permutation, if two near members do.
    fn undo_by_near(&self, images: &[u32], budget: &Budget) -> Stoppable<Option<Word>> {
        let mut product = Vec::new();
        for (first, member) in self.near.keys().enumerate() {
            budget.check()?;
            multiply(images, member, &mut product);
            if let Some(left) = self.near.get_index_of(&product) {
                let second = self.alphabet.inverse(&self.near_word(left));
                return Ok(Some(self.alphabet.product(&self.near_word(first), &second)));
            }
        }
        Ok(None)
    }

    fn undo_by_table(&self, images: &[u32], budget: &Budget) -> Stoppable<Word> {
        let table = get_or_try_init(&self.table, || {
            let seeds = 1..self.near.len().min(SEEDS.max(self.alphabet.letters.len() + 1));
            let seeds: Vec<_> = seeds.map(|member| self.near_word(member)).collect();
            WordTable::new(&self.alphabet, &seeds, &self.order, budget)
        })?;
        let trials = (TRIAL_STEPS / (table.depth() * images.len())).clamp(1, self.near.len());
        let mut best: Option<Word> = None;
        for first in 0..trials {
            budget.check()?;
            let mut word = self.near_word(first);
            let mut product = Vec::new();
            multiply(images, &word.images, &mut product);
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
