//! The matador rule: touching halves add up to seven, or a blank or the double seven touches a
//! matador (0-0, 1-6, 2-5, 3-4 or 7-7).
//!
//! This is no trail, but Tarry's joining of edges still counts it. A run of tiles matters only by
//! the sorts of its two ends, so one end is joined to each that fits it, and the rings of each heap
//! of runs are remembered. A line is a ring through an added tile that fits anything. The listing
//! lays a tile only if the heap that remains makes a ring.

use num_bigint::BigUint;

use super::Tile;
use crate::kernels::routes::trails::{Bundle, Multigraph, Terms, check_holding};
use crate::limits::{Budget, Stoppable, Unit};

pub const MOST_MATADOR_TILES: usize = 100;

/// A sort of end is twice a place in this list, plus one on a matador. Ends are joined in this
/// order, which takes those that fit each other together; 8 stands for any more pips, which fit
/// nothing. The double seven has a place of its own: joined before the blanks, it makes far more
/// heaps.
const PIPS: [u8; 10] = [8, 7, 0, 7, 1, 6, 2, 5, 3, 4];
/// The sort at that place.
const DOUBLE_SEVEN: u32 = 2 * 3 + 1;
const ANYTHING: u32 = 2 * PIPS.len() as u32;

fn is_on_matador(sort: u32) -> bool {
    sort % 2 == 1
}

fn fits(one: u32, other: u32) -> bool {
    let pips = |sort: u32| PIPS[sort as usize / 2];
    let takes_matadors = |sort: u32| pips(sort) == 0 || sort == DOUBLE_SEVEN;
    let opens = |end: u32, other: u32| takes_matadors(end) && is_on_matador(other);
    one.max(other) == ANYTHING
        || pips(one) + pips(other) == 7
        || opens(one, other)
        || opens(other, one)
}

/// Once the sevens and blanks are all joined, a matador is a tile like any other, and far fewer
/// heaps differ.
fn without_idle_matadors(heap: Multigraph) -> Multigraph {
    let needs_matadors = heap.bundles()[0].0 <= DOUBLE_SEVEN;
    if needs_matadors || heap.bundles().iter().all(|&Bundle(a, b, _)| (a | b) % 2 == 0) {
        return heap;
    }
    let mut plain = Multigraph::default();
    for &Bundle(a, b, runs) in heap.bundles() {
        plain.add(a & !1, b & !1, runs);
    }
    plain
}

/// An end with pips that is on no matador fits only the pips that make seven with it. Whether more
/// of those are left over than the added tile can take.
fn has_spare_ends(heap: &Multigraph) -> bool {
    let [mut plain, mut all] = [[0; 9]; 2];
    let mut added = 0;
    for &Bundle(a, b, runs) in heap.bundles() {
        for sort in [a, b] {
            match PIPS.get(sort as usize / 2) {
                Some(&pips) => {
                    all[usize::from(pips)] += runs;
                    if !is_on_matador(sort) {
                        plain[usize::from(pips)] += runs;
                    }
                }
                None => added += runs,
            }
        }
    }
    let spare: u32 = (1..=7).map(|pips| u32::saturating_sub(plain[pips], all[7 - pips])).sum();
    spare + plain[8] > added
}

pub struct Matador {
    pips: Vec<u8>,
    known: Terms,
    heaps: u64,
}

impl Matador {
    pub fn new(pips: &[u8]) -> Self {
        Self {
            pips: pips.iter().map(|&pips| pips.min(8)).collect(),
            known: Terms::default(),
            heaps: 0,
        }
    }

    fn sorts(&self, tile: Tile) -> [u32; 2] {
        let [a, b] = tile.map(|half| self.pips[half as usize]);
        if [a, b] == [7, 7] {
            return [DOUBLE_SEVEN; 2];
        }
        let place = |pips: u8| {
            let found = PIPS.iter().position(|&listed| listed == pips);
            found.expect("`new` cuts the pips down to 8") as u32
        };
        let is_matador = matches!((a.min(b), a.max(b)), (0, 0) | (1, 6) | (2, 5) | (3, 4));
        [a, b].map(|pips| 2 * place(pips) + u32::from(is_matador))
    }

    /// As trails are counted: every tile and half is told apart, and a ring has two directions.
    pub fn count(&mut self, tiles: &[Tile], closed: bool, budget: &Budget) -> Stoppable<BigUint> {
        let mut heap = Multigraph::default();
        for &tile in tiles {
            let [a, b] = self.sorts(tile);
            heap.add(a, b, 1);
        }
        if !closed {
            heap.add(ANYTHING, ANYTHING, 1);
        }
        Ok(self.rings(heap, budget)? << u8::from(closed))
    }

    /// The ways to join the ends in pairs so as to make one ring.
    fn rings(&mut self, heap: Multigraph, budget: &Budget) -> Stoppable<BigUint> {
        let heap = without_idle_matadors(heap);
        if has_spare_ends(&heap) {
            return Ok(BigUint::ZERO);
        }
        if let Some(known) = self.known.get(&heap) {
            return Ok(known.clone());
        }
        check_holding(budget, || std::mem::take(&mut self.known))?;
        let Bundle(near, far, _) = heap.bundles()[0];
        let rest = heap.without(0);
        let mut rings = BigUint::from(rest.bundles().is_empty() && fits(near, far));
        for (index, &Bundle(a, b, runs)) in rest.bundles().iter().enumerate() {
            for (_, other) in [(a, b), (b, a)].into_iter().filter(|&(end, _)| fits(near, end)) {
                let mut joined = rest.without(index);
                joined.add(far, other, 1);
                rings += self.rings(joined, budget)? * runs;
            }
        }
        self.heaps += 1;
        if self.heaps.is_multiple_of(4096) {
            budget.report(self.heaps, None, Unit::States);
        }
        self.known.add(heap, rings.clone());
        Ok(rings)
    }
}

/// Where a listing stands. A choice is twice a place in the stock, plus one if the tile is turned
/// round.
pub struct Laying {
    matador: Matador,
    stock: Vec<(Tile, usize)>,
    /// The kind that a ring begins with; a line has none.
    leader: Option<Tile>,
    choices: Vec<usize>,
    next_choice: usize,
}

impl Laying {
    pub fn new(matador: Matador, stock: Vec<(Tile, usize)>, leader: Option<Tile>) -> Self {
        Self { matador, stock, leader, choices: Vec::new(), next_choice: 0 }
    }

    fn tile(&self, choice: usize) -> Tile {
        let [a, b] = self.stock[choice / 2].0;
        if choice % 2 == 1 { [b, a] } else { [a, b] }
    }

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<Tile>>> {
        loop {
            budget.check()?;
            let choice = self.next_choice;
            if choice == 2 * self.stock.len() {
                let Some(last) = self.choices.pop() else { return Ok(None) };
                self.stock[last / 2].1 += 1;
                self.next_choice = last + 1;
            } else if self.can_lay(choice, budget)? {
                self.stock[choice / 2].1 -= 1;
                self.choices.push(choice);
                self.next_choice = 0;
                if self.stock.iter().all(|&(_, copies)| copies == 0) {
                    let chain = self.choices.iter().map(|&choice| self.tile(choice));
                    return Ok(Some(chain.collect()));
                }
            } else {
                self.next_choice += 1;
            }
        }
    }

    fn can_lay(&mut self, choice: usize, budget: &Budget) -> Stoppable<bool> {
        let (kind @ [a, b], copies) = self.stock[choice / 2];
        let sorts = |choice: usize| self.matador.sorts(self.tile(choice));
        let may_come = match self.choices.last() {
            Some(&last) => fits(sorts(last)[1], sorts(choice)[0]),
            None => self.leader.is_none_or(|leader| leader == kind),
        };
        if copies == 0 || (a == b && choice % 2 == 1) || !may_come {
            return Ok(false);
        }
        let first = if self.leader.is_some() {
            sorts(*self.choices.first().unwrap_or(&choice))[0]
        } else {
            ANYTHING
        };
        // The tiles laid so far, with this one, are one run.
        let mut heap = Multigraph::default();
        heap.add(first, sorts(choice)[1], 1);
        for (index, &(tile, copies)) in self.stock.iter().enumerate() {
            let [a, b] = self.matador.sorts(tile);
            let left = copies - usize::from(index == choice / 2);
            if left > 0 {
                heap.add(a, b, left as u32);
            }
        }
        Ok(self.matador.rings(heap, budget)? != BigUint::ZERO)
    }
}
