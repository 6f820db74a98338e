//! Knuth's Algorithm X on sparse sets, his "dancing cells" (The Art of Computer Programming,
//! 7.2.2.3).
//!
//! An entry is one item of one option. Each item keeps its live entries at the front of its stretch
//! of `sets`. An entry is hidden by a swap with the last live one, so that taking a choice back
//! only restores lengths.

use std::sync::Arc;

use super::Cover;
use crate::kernels::backtracking::Tree;
use crate::kernels::placing::candidates::Candidates;
use crate::limits::{Budget, Stoppable};

struct Matrix {
    cover: Cover,
    option_of: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Item {
    /// Its live entries are `sets[start..end]`. Once its stock is used up they stay as they are.
    start: u32,
    end: u32,
    stock: u32,
}

#[derive(Clone)]
pub struct Dancing {
    matrix: Arc<Matrix>,
    items: Vec<Item>,
    sets: Vec<u32>,
    /// Where each entry is in `sets`.
    places: Vec<u32>,
    uncovered: usize,
    candidates: Candidates,
    /// The items that lost an entry, and how many there were before each choice.
    shortened: Vec<u32>,
    marks: Vec<usize>,
}

impl Dancing {
    pub fn cover(&self) -> &Cover {
        &self.matrix.cover
    }

    pub fn new(cover: &Cover, budget: &Budget) -> Stoppable<Self> {
        budget.reserve(cover.entries.len().saturating_mul(40))?;
        let mut sizes = vec![0; cover.stock.len()];
        for &item in &cover.entries {
            sizes[item as usize] += 1;
        }
        let mut items = Vec::with_capacity(sizes.len());
        let mut start = 0;
        for (&size, &stock) in sizes.iter().zip(&cover.stock) {
            items.push(Item { start, end: start, stock });
            start += size as u32;
        }
        let mut sets = vec![0; cover.entries.len()];
        let mut places = Vec::new();
        let mut option_of = Vec::new();
        for (option, members) in (0..).zip(cover.options()) {
            budget.check()?;
            for &item in members {
                let end = &mut items[item as usize].end;
                sets[*end as usize] = places.len() as u32;
                places.push(*end);
                option_of.push(option);
                *end += 1;
            }
        }
        Ok(Self {
            matrix: Arc::new(Matrix { cover: cover.clone(), option_of }),
            items,
            sets,
            places,
            uncovered: cover.required,
            candidates: Candidates::new(sizes[..cover.required].iter().copied()),
            shortened: Vec::new(),
            marks: Vec::new(),
        })
    }
}

impl Tree for Dancing {
    fn is_solved(&self) -> bool {
        self.uncovered == 0
    }

    fn choices(&self, out: &mut Vec<u32>) {
        let Matrix { cover, option_of } = &*self.matrix;
        // Some item that is not covered has no option left.
        if self.candidates.alive() < self.uncovered {
            return;
        }
        let Some(scarcest) = self.candidates.scarcest() else { return };
        let Item { start, end, .. } = self.items[scarcest];
        // Only an item that is not required can be used twice by one option.
        let is_in_stock = |&option: &u32| {
            let mut runs = cover.option(option as usize).chunk_by(|a, b| a == b);
            cover.required == cover.stock.len()
                || runs.all(|uses| uses.len() <= self.items[uses[0] as usize].stock as usize)
        };
        let before = out.len();
        let live = &self.sets[start as usize..end as usize];
        out.extend(live.iter().map(|&entry| option_of[entry as usize]).filter(is_in_stock));
        // Hiding entries shuffles a set, and the order of the solutions must not depend on that.
        out[before..].sort_unstable();
    }

    fn enter(&mut self, choice: u32) {
        let Matrix { cover, option_of } = &*self.matrix;
        self.marks.push(self.shortened.len());
        for &used in cover.option(choice as usize) {
            self.items[used as usize].stock -= 1;
            let Item { start, end, stock: 0 } = self.items[used as usize] else { continue };
            if (used as usize) < cover.required {
                self.uncovered -= 1;
                self.candidates.set(used as usize, 0);
            }
            for place in start..end {
                let rival = option_of[self.sets[place as usize] as usize] as usize;
                for entry in cover.starts[rival]..cover.starts[rival + 1] {
                    let number = cover.entries[entry as usize];
                    let item = &mut self.items[number as usize];
                    let place = self.places[entry as usize];
                    if item.stock == 0 || place >= item.end {
                        continue;
                    }
                    item.end -= 1;
                    let last = std::mem::replace(&mut self.sets[item.end as usize], entry);
                    self.sets[place as usize] = last;
                    self.places[last as usize] = place;
                    self.places[entry as usize] = item.end;
                    self.shortened.push(number);
                    if (number as usize) < cover.required {
                        self.candidates.lose(number as usize);
                    }
                }
            }
        }
    }

    fn leave(&mut self, choice: u32) {
        let cover = &self.matrix.cover;
        for &used in cover.option(choice as usize) {
            let item = &mut self.items[used as usize];
            item.stock += 1;
            if (used as usize) < cover.required {
                self.uncovered += 1;
                self.candidates.set(used as usize, item.end - item.start);
            }
        }
        let mark = self.marks.pop().expect("a choice is left only after it is entered");
        for number in self.shortened.drain(mark..) {
            self.items[number as usize].end += 1;
            if (number as usize) < cover.required {
                self.candidates.gain(number as usize);
            }
        }
    }
}
