//! Sliding blocks as a space for the general search.
//!
//! A block is known by its *anchor*, which is its first cell in reading order. A state has a byte
//! for the anchor of each block; in its key, those of blocks that are alike are sorted.

use std::ops::Range;

use smallvec::SmallVec;

use super::Metric;
use crate::kernels::search::{Space, Successors};
use crate::limits::{Stop, Stoppable};
use crate::math::grid::Shape;
use crate::math::lattice::Step;

/// So that an anchor fits a byte.
pub const MOST_PLACES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    /// From its anchor to each of its cells.
    pub form: Vec<Step>,
    /// The ways that it may slide.
    pub steps: Vec<Step>,
    /// Where its anchor must come to, if that matters.
    pub goal: Option<u8>,
}

impl Block {
    /// Its cells, if it fits the board at an anchor.
    pub fn cells(&self, shape: &Shape, anchor: usize) -> Option<Vec<usize>> {
        self.form.iter().map(|&offset| shape.step(anchor, offset)).collect()
    }
}

/// A set of places.
#[derive(Clone, Copy, Default)]
struct Mask([u64; MOST_PLACES / 64]);

impl Mask {
    fn with(mut self, place: usize) -> Self {
        self.0[place / 64] |= 1 << (place % 64);
        self
    }

    fn has(self, place: u8) -> bool {
        self.0[usize::from(place / 64)] >> (place % 64) & 1 == 1
    }

    #[inline]
    fn toggled(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        (0..self.0.len()).fold(0, |common, word| common | self.0[word] & other.0[word]) != 0
    }
}

/// Blocks that are alike.
struct Kind {
    blocks: Range<usize>,
    goal: Option<u8>,
    /// For each anchor, the cells that it covers, and the anchors one step away at which it fits.
    covers: Vec<Mask>,
    exits: Vec<SmallVec<[u8; 6]>>,
}

pub struct Tray {
    kinds: Vec<Kind>,
    metric: Metric,
}

impl Tray {
    /// Equal blocks are side by side in the list.
    pub fn new(shape: &Shape, blocks: &[Block], metric: Metric) -> Self {
        let places = 0..shape.present.len();
        let mut kinds = Vec::<Kind>::new();
        for alike in blocks.chunk_by(|a, b| a == b) {
            let block = &alike[0];
            let cover = |anchor| {
                let cells = block.cells(shape, anchor).into_iter().flatten();
                cells.fold(Mask::default(), Mask::with)
            };
            let exits = |anchor| {
                let near = block.steps.iter().filter_map(|&step| shape.step(anchor, step));
                near.filter(|&to| block.cells(shape, to).is_some()).map(|to| to as u8).collect()
            };
            let first = kinds.last().map_or(0, |kind| kind.blocks.end);
            kinds.push(Kind {
                blocks: first..first + alike.len(),
                goal: block.goal,
                covers: places.clone().map(cover).collect(),
                exits: places.clone().map(exits).collect(),
            });
        }
        Self { kinds, metric }
    }

    pub fn start(&self, anchors: &[u8]) -> Successors {
        let mut start = Successors::default();
        start.push_keyed(&self.key_of(anchors), anchors);
        start
    }

    fn key_of(&self, state: &[u8]) -> SmallVec<[u8; 64]> {
        let mut key = SmallVec::from_slice(state);
        for kind in &self.kinds {
            key[kind.blocks.clone()].sort_unstable();
        }
        key
    }

    /// The anchor that a move leaves and the one that it comes to, from the keys of its states.
    pub fn slide(before: &[u8], after: &[u8]) -> [u8; 2] {
        // No two blocks share an anchor.
        let only_in = |own: &[u8], other: &[u8]| own.iter().copied().find(|it| !other.contains(it));
        [only_in(before, after), only_in(after, before)].map(|it| it.expect("a block has moved"))
    }
}

impl Space for &Tray {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        let mut after = SmallVec::<[u8; 64]>::from_slice(state);
        let sorted = self.key_of(state);
        let mut occupied = Mask::default();
        for kind in &self.kinds {
            for &anchor in &state[kind.blocks.clone()] {
                occupied = occupied.toggled(kind.covers[usize::from(anchor)]);
            }
        }
        let mut key = sorted.clone();
        let mut reached = SmallVec::<[u8; 64]>::new();
        for kind in &self.kinds {
            for block in kind.blocks.clone() {
                let from = state[block];
                let others = occupied.toggled(kind.covers[usize::from(from)]);
                let mut seen = Mask::default().with(from.into());
                reached.clear();
                reached.push(from);
                let mut done = 0;
                // Breadth first; by steps, only from where the block stands.
                while done < reached.len() && (done == 0 || self.metric == Metric::Move) {
                    for &to in &kind.exits[usize::from(reached[done])] {
                        if !seen.has(to) && !kind.covers[usize::from(to)].meets(others) {
                            seen = seen.with(to.into());
                            reached.push(to);
                        }
                    }
                    done += 1;
                }
                for &to in &reached[1..] {
                    after[block] = to;
                    let alike = &mut key[kind.blocks.clone()];
                    alike.copy_from_slice(&after[kind.blocks.clone()]);
                    alike.sort_unstable();
                    next.push_keyed(&key, &after);
                }
                after[block] = from;
            }
            key[kind.blocks.clone()].copy_from_slice(&sorted[kind.blocks.clone()]);
        }
        Ok(())
    }

    fn is_goal(&mut self, state: &[u8]) -> Stoppable<bool> {
        // A block with a goal is alone of its kind.
        Ok(self.kinds.iter().all(|kind| kind.goal.is_none_or(|it| state[kind.blocks.start] == it)))
    }
}
