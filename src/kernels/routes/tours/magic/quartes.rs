//! Magic knight's tours of the kind that Beverley (1848) and Jaenisch found. The board is cut into
//! blocks of 4 by 4, and the numbers into *quartes*: 1 to 4, 5 to 8, and so on. Each quarte stays
//! in one block, with a number on each of its rows and columns.
//!
//! So a quarte adds nearly the same to the four lines of a *band* of blocks, and the tour is magic
//! just when two simpler things hold. The quartes of every band are of average size. And every line
//! has as many numbers from the lower halves of their quartes as from the upper.
//!
//! Two chains of quartes are grown in turn, one with low numbers and one with high.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::{MagicTours, Route, jitter};
use crate::kernels::backtracking::Tree;
use crate::math::connectivity::pieces;
use crate::math::grid::Shape;

/// What orders the choices on a large board, beside a jitter of up to 50. Both were found by trial.
const EXCESS_WEIGHT: i64 = 15;
const ROOM_WEIGHT: i64 = 4;

/// Cells of a block, as bits in reading order.
type Cells = u16;

struct Quarte {
    /// The row and column of each cell in its block, in the order of the moves.
    path: [(usize, usize); 4],
    cells: Cells,
}

struct Catalog {
    quartes: Vec<Quarte>,
    /// For each cell of a block, the quartes that begin on it.
    beginning: [Vec<usize>; 16],
    /// For each set of cells, whether quartes can fill the rest of the block.
    can_be_finished: Vec<bool>,
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let is_leap = |pair: &[(usize, usize)]| {
        pair[0].0.abs_diff(pair[1].0) * pair[0].1.abs_diff(pair[1].1) == 2
    };
    let shares_no_line = |path: &[(usize, usize); 4]| {
        let differ = |a: usize, b: usize| path[a].0 != path[b].0 && path[a].1 != path[b].1;
        (0..4).all(|a| (0..a).all(|b| differ(a, b)))
    };
    // Every list of four cells, as the digits of a number in base 16.
    let position = |cell: usize| (cell / 4, cell % 4);
    let digit = |code: usize, k: usize| code >> (4 * k) & 15;
    let paths = (0..1 << 16).map(|code| std::array::from_fn(|k| position(digit(code, k))));
    let paths = paths.filter(shares_no_line).filter(|path| path.windows(2).all(is_leap));
    let cells_of = |path: [(usize, usize); 4]| {
        path.iter().fold(0, |cells, (row, column)| cells | 1 << (4 * row + column))
    };
    let quartes: Vec<_> = paths.map(|path| Quarte { path, cells: cells_of(path) }).collect();

    let mut can_be_finished = vec![false; 1 << 16];
    let mut pending = vec![Cells::MAX];
    while let Some(cells) = pending.pop() {
        if !std::mem::replace(&mut can_be_finished[usize::from(cells)], true) {
            let within = quartes.iter().filter(|quarte| quarte.cells & !cells == 0);
            pending.extend(within.map(|quarte| cells ^ quarte.cells));
        }
    }
    let beginning = std::array::from_fn(|cell| {
        (0..quartes.len()).filter(|&kind| quartes[kind].path[0] == position(cell)).collect()
    });
    Catalog { quartes, beginning, can_be_finished }
});

/// How the two chains grow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    /// From the ends of the tour, until they meet.
    Inward,
    /// From its middle, both through the same blocks, so that the sizes of their quartes cancel. On
    /// a board larger than the chessboard, the bands are otherwise hardly ever right. The ends fall
    /// where they may.
    Paired,
}

/// A quarte on the board, as a choice of the tree.
#[derive(Clone, Copy)]
struct Laid {
    block: usize,
    kind: usize,
}

impl Laid {
    const KINDS: usize = 256;

    fn of(choice: u32) -> Self {
        Self { block: choice as usize / Self::KINDS, kind: choice as usize % Self::KINDS }
    }

    fn choice(self) -> u32 {
        (self.block * Self::KINDS + self.kind) as u32
    }
}

#[derive(Clone)]
pub struct Quartes {
    tours: Arc<MagicTours>,
    seed: u64,
    /// The blocks along a side.
    blocks: usize,
    /// For each block, those that share a side with it.
    beside: Vec<Vec<u32>>,
    growth: Growth,
    /// The cells of each quarte so far, from the two chains in turn.
    laid: Vec<[u32; 4]>,
    filled: Vec<Cells>,
    /// For each line, its numbers from the upper halves of quartes less those from the lower.
    excesses: Vec<i64>,
    /// For each band, the sum of the `size` of its quartes, and the number that it has room for.
    sizes: Vec<i64>,
    room: Vec<i64>,
}

impl Quartes {
    pub fn new(tours: Arc<MagicTours>, seed: u64) -> Self {
        let side = tours.side;
        let blocks = side / 4;
        Self {
            tours,
            seed,
            blocks,
            beside: Shape::rectangle(blocks, blocks).neighbor_lists(),
            growth: if blocks > 2 { Growth::Paired } else { Growth::Inward },
            laid: Vec::new(),
            filled: vec![0; blocks * blocks],
            excesses: vec![0; 2 * side],
            sizes: vec![0; 2 * blocks],
            room: vec![side as i64; 2 * blocks],
        }
    }

    pub fn route(&self) -> Route {
        let chain = |first: usize| self.laid.iter().skip(first).step_by(2).flatten().copied();
        let [low, high]: [Route; 2] = [chain(0).collect(), chain(1).collect()];
        match self.growth {
            Growth::Inward => low.into_iter().chain(high.into_iter().rev()).collect(),
            Growth::Paired => low.into_iter().rev().chain(high).collect(),
        }
    }

    /// How far the quarte of this turn is from the average, in halves of a quarte, if the growth is
    /// inward. For paired chains it only matters that two turns cancel.
    fn size(&self, turn: usize) -> i64 {
        let distance = (self.tours.order() / 4) as i64 - 1 - 2 * (turn / 2) as i64;
        if turn.is_multiple_of(2) { -distance } else { distance }
    }

    fn block_of(&self, cell: u32) -> usize {
        let [row, column] = self.tours.lines[cell as usize];
        row / 4 * self.blocks + (column - self.tours.side) / 4
    }

    fn cells_of(&self, Laid { block, kind }: Laid) -> [u32; 4] {
        let (top, left) = (block / self.blocks * 4, block % self.blocks * 4);
        let cell = |(row, column)| ((top + row) * self.tours.side + left + column) as u32;
        CATALOG.quartes[kind].path.map(cell)
    }

    /// What a quarte's cell at this place adds to the excess of its lines, in this turn. The two
    /// chains count in opposite directions.
    fn excess(turn: usize, place: usize) -> i64 {
        if place / 2 == turn % 2 { -1 } else { 1 }
    }

    /// Lays a quarte, or with a sign of -1 takes it back.
    fn mark(&mut self, laid: Laid, sign: i64) {
        let turn = self.laid.len();
        self.filled[laid.block] ^= CATALOG.quartes[laid.kind].cells;
        for band in [laid.block / self.blocks, self.blocks + laid.block % self.blocks] {
            self.sizes[band] += sign * self.size(turn);
            self.room[band] -= sign;
        }
        for (place, cell) in self.cells_of(laid).into_iter().enumerate() {
            for line in self.tours.lines[cell as usize] {
                self.excesses[line] += sign * Self::excess(turn, place);
            }
        }
    }

    /// Whether the quartes that are left could still bring every band and every line right.
    fn can_be_balanced(&self) -> bool {
        let turn = self.laid.len();
        // The sizes that are left run by twos, between the next ones of the low and the high chain.
        let least = self.size(turn.next_multiple_of(2));
        let greatest = self.size(turn | 1);
        let mut bands = self.sizes.iter().zip(&self.room).zip(self.excesses.chunks(4));
        bands.all(|((&size, &room), excesses)| {
            let spread = room * (room - 1);
            (room * least + spread..=room * greatest - spread).contains(&-size)
                && excesses.iter().all(|excess| excess.abs() <= room)
        })
    }

    /// Whether the last quarte has filled a block that held the unfilled ones together.
    fn has_split_the_blocks(&self) -> bool {
        let is_open = |block: usize| self.filled[block] != Cells::MAX;
        let has_filled = self.laid.last().is_some_and(|last| !is_open(self.block_of(last[0])));
        self.growth == Growth::Paired && has_filled && pieces(&self.beside, is_open).len() > 1
    }

    /// The cells that the next quarte may begin on.
    fn entries(&self) -> SmallVec<[u32; 8]> {
        let tours = &*self.tours;
        match (&self.laid[..], self.growth) {
            ([], Growth::Inward) => tours.starts().collect(),
            ([], Growth::Paired) => (0..tours.order() as u32).collect(),
            ([first], Growth::Paired) => tours.adjacency.targets(first[0]).collect(),
            ([first], Growth::Inward) => (0..tours.order() as u32)
                .filter(|&last| tours.color(last) != tours.color(first[0]))
                .filter(|&last| tours.allows_ends(first[0], last))
                .collect(),
            ([.., chain, _], _) => tours.adjacency.targets(chain[3]).collect(),
        }
    }

    /// Lower for a quarte that levels its lines, and for one that has little room round it.
    fn rank(&self, laid: Laid) -> i64 {
        let turn = self.laid.len();
        let mut rank = jitter(self.seed, turn, laid.choice());
        // On the chessboard these preferences only make the searches repeat each other.
        if self.growth == Growth::Inward {
            return rank;
        }
        for (place, cell) in self.cells_of(laid).into_iter().enumerate() {
            for line in self.tours.lines[cell as usize] {
                rank += EXCESS_WEIGHT * self.excesses[line] * Self::excess(turn, place);
            }
        }
        let near = self.beside[laid.block].iter().map(|&block| block as usize).chain([laid.block]);
        let free_cells: u32 = near.map(|block| self.filled[block].count_zeros()).sum();
        rank + ROOM_WEIGHT * i64::from(free_cells)
    }
}

impl Tree for Quartes {
    /// It is a magic tour, though perhaps not with the ends or the symmetry that are asked for.
    fn is_solved(&self) -> bool {
        let tours = &*self.tours;
        if 4 * self.laid.len() < tours.order() || !self.can_be_balanced() {
            return false;
        }
        let route = self.route();
        let middle = route.len() / 2;
        tours.adjacency.leads(route[middle - 1], route[middle])
    }

    fn choices(&self, out: &mut Vec<u32>) {
        if !self.can_be_balanced() || self.has_split_the_blocks() {
            return;
        }
        let is_second = self.growth == Growth::Paired && self.laid.len() % 2 == 1;
        let only_block = self.laid.last().filter(|_| is_second).map(|last| self.block_of(last[0]));
        let mut ranked = SmallVec::<[(i64, u32); 16]>::new();
        for entry in self.entries() {
            let block = self.block_of(entry);
            if only_block.is_some_and(|only| only != block) {
                continue;
            }
            let [row, column] = self.tours.lines[entry as usize];
            for &kind in &CATALOG.beginning[row % 4 * 4 + column % 4] {
                let (cells, filled) = (CATALOG.quartes[kind].cells, self.filled[block]);
                if cells & filled == 0 && CATALOG.can_be_finished[usize::from(cells | filled)] {
                    let laid = Laid { block, kind };
                    ranked.push((self.rank(laid), laid.choice()));
                }
            }
        }
        ranked.sort_unstable();
        out.extend(ranked.into_iter().map(|(_, choice)| choice));
    }

    fn enter(&mut self, choice: u32) {
        let laid = Laid::of(choice);
        self.mark(laid, 1);
        self.laid.push(self.cells_of(laid));
    }

    fn leave(&mut self, choice: u32) {
        self.laid.pop();
        self.mark(Laid::of(choice), -1);
    }
}
