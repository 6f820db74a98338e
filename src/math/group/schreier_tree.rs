//! What the letters of an alphabet make of something, by breadth-first search. Each result keeps
//! the letter that led to it, so that its shortest word can be read back: a Schreier tree.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::word::{Alphabet, Word};
use crate::limits::{Budget, Stoppable};

#[derive(Clone, Copy)]
struct Arrival {
    from: usize,
    letter: usize,
}

/// Its nodes are numbered in order of the length of their words, from the root.
pub struct SchreierTree<T>(IndexMap<Vec<T>, Arrival, FxBuildHasher>);

impl<T: Clone + Eq + Hash> SchreierTree<T> {
    /// Stops at about `most` nodes. `act` adds to an empty list what a letter makes of a node.
    pub fn grow(
        root: Vec<T>,
        alphabet: &Alphabet,
        most: usize,
        act: impl Fn(&[T], &Word, &mut Vec<T>),
        budget: &Budget,
    ) -> Stoppable<Self> {
        let mut nodes = IndexMap::from_iter([(root, Arrival { from: 0, letter: 0 })]);
        let mut image = Vec::new();
        let mut from = 0;
        while from < nodes.len() && nodes.len() < most {
            for (letter, word) in alphabet.letters.iter().enumerate() {
                budget.check()?;
                image.clear();
                act(&nodes.keys()[from], word, &mut image);
                if !nodes.contains_key(&image) {
                    nodes.insert(image.clone(), Arrival { from, letter });
                }
            }
            from += 1;
        }
        Ok(Self(nodes))
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Vec<T>> {
        self.0.keys()
    }

    pub fn number_of(&self, node: &[T]) -> Option<usize> {
        self.0.get_index_of(node)
    }

    /// The word that takes the root to the node with this number.
    pub fn word_to(&self, alphabet: &Alphabet, mut node: usize) -> Word {
        let mut letters = Vec::new();
        while node > 0 {
            letters.push(self.0[node].letter);
            node = self.0[node].from;
        }
        let mut word = alphabet.identity();
        for &letter in letters.iter().rev() {
            alphabet.append(&mut word, &alphabet.letters[letter]);
        }
        word
    }
}
