//! Small covers, searched by the item with fewest options, as in Knuth's Algorithm X.
//!
//! Each node has a list of the masks that still fit, which is filtered from its parent's. The
//! options of all the items are counted at once, by adding the masks bit by bit into planes of
//! binary digits (Harley and Seal's carry-save method). On a packing in space this is over ten
//! times as fast as dancing cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Cover;
use super::masks::Masks;
use crate::kernels::backtracking::Tree;

/// The binary digits of a count of options.
const PLANES: usize = 16;

struct Tables {
    all: Masks,
    /// The top bits of the counters, and for each set of them that an option has, what it adds.
    counters: u128,
    counter_adds: FxHashMap<u128, u128>,
}

#[derive(Clone, Copy)]
struct Node {
    /// Its list is `lists[start..end]`. A choice is a place in that.
    start: usize,
    end: usize,
    used: u128,
}

#[derive(Clone)]
pub struct Filtered {
    tables: Arc<Tables>,
    lists: Vec<u128>,
    node: Node,
    ancestors: Vec<Node>,
}

/// The sum of three binary digits in each position, as its low digit and its carry.
#[inline(always)]
fn add(a: u128, b: u128, c: u128) -> (u128, u128) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

#[inline(always)]
fn carry_into(planes: &mut [u128], mut carry: u128) {
    for plane in planes {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
}

/// The first of these items that the fewest masks have, as its bit.
fn scarcest(masks: &[u128], items: u128) -> u128 {
    let mut planes = [0; PLANES];
    let digits = (usize::BITS - masks.len().leading_zeros()) as usize;
    let [mut ones, mut twos, mut fours] = [0; 3];
    let (eights, rest) = masks.as_chunks::<8>();
    for eight in eights {
        let mut carried_fours = [0; 2];
        for (four, carried) in eight.as_chunks::<4>().0.iter().zip(&mut carried_fours) {
            let (sum, first_two) = add(ones, four[0], four[1]);
            let (sum, second_two) = add(sum, four[2], four[3]);
            ones = sum;
            (twos, *carried) = add(twos, first_two, second_two);
        }
        let (sum, carried_eight) = add(fours, carried_fours[0], carried_fours[1]);
        fours = sum;
        carry_into(&mut planes[3..digits], carried_eight);
    }
    planes[..3].copy_from_slice(&[ones, twos, fours]);
    for &mask in rest {
        carry_into(&mut planes[..digits], mask);
    }
    // From the highest digit down, those with a 0 are the lesser, if there are any.
    let lesser =
        |least: u128, plane: &u128| if least & !plane != 0 { least & !plane } else { least };
    1 << planes[..digits].iter().rev().fold(items, lesser).trailing_zeros()
}

impl Filtered {
    pub fn new(cover: &Cover) -> Option<Self> {
        let all = Masks::new(cover).filter(|_| cover.option_count() < 1 << PLANES)?;
        let pairs = || all.masks.iter().zip(&all.adds);
        let counters = pairs().fold(0, |counters, (mask, adds)| counters | mask & !adds);
        let counter_adds = pairs().map(|(mask, adds)| (mask & counters, adds & !mask)).collect();
        let node = Node { start: 0, end: all.masks.len(), used: all.start };
        let lists = all.masks.clone();
        let tables = Arc::new(Tables { all, counters, counter_adds });
        Some(Self { tables, lists, node, ancestors: Vec::new() })
    }

    /// The options that some choices from the root stand for.
    pub fn options(&self, choices: Vec<u32>) -> Vec<u32> {
        let Masks { masks, adds, start, .. } = &self.tables.all;
        let mut fitting: Vec<_> = (0..masks.len()).collect();
        let mut used = *start;
        let take = |choice: u32| {
            let option = fitting[choice as usize];
            used += adds[option];
            fitting.retain(|&other| masks[other] & used == 0);
            option as u32
        };
        choices.into_iter().map(take).collect()
    }
}

impl Tree for Filtered {
    #[inline]
    fn is_solved(&self) -> bool {
        self.tables.all.required & !self.node.used == 0
    }

    #[inline]
    fn choices(&self, out: &mut Vec<u32>) {
        let masks = &self.lists[self.node.start..self.node.end];
        let uncovered = self.tables.all.required & !self.node.used;
        // Most nodes end here, with an item that no option is left for.
        if uncovered & !masks.iter().fold(0, |all, mask| all | mask) != 0 {
            return;
        }
        let item = scarcest(masks, uncovered);
        out.extend((0..).zip(masks).filter(|(_, mask)| *mask & item != 0).map(|(place, _)| place));
    }

    #[inline]
    fn enter(&mut self, choice: u32) {
        let Node { start, end, used } = self.node;
        let chosen = self.lists[start + choice as usize];
        let used = match chosen & self.tables.counters {
            0 => used + chosen,
            counted => used + (chosen ^ counted) + self.tables.counter_adds[&counted],
        };
        if self.lists.len() < end + (end - start) {
            self.lists.resize(end + (end - start), 0);
        }
        let (lists, room) = self.lists.split_at_mut(end);
        let mut kept = 0;
        for &mask in &lists[start..] {
            // Writing every mask, and counting only those that fit, needs no branch.
            room[kept] = mask;
            kept += usize::from(mask & used == 0);
        }
        self.ancestors.push(self.node);
        self.node = Node { start: end, end: end + kept, used };
    }

    #[inline]
    fn leave(&mut self, _: u32) {
        self.node = self.ancestors.pop().expect("a choice is left only after it is entered");
    }
}
