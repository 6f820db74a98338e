//! The complete search for magic tours. It writes the numbers from both ends towards the middle: 1,
//! the last, 2, the last but one, and so on. Those that are left then lie ever closer together,
//! which bounds what they can add to a line.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{MagicTours, Route, jitter};
use crate::kernels::backtracking::Tree;

#[derive(Clone)]
pub struct Numbering {
    tours: Arc<MagicTours>,
    seed: u64,
    /// Whether each high number stands opposite the low one that it complements.
    is_paired: bool,
    /// The vertices in the order that they were numbered.
    written: Vec<u32>,
    is_free: Vec<bool>,
    free_neighbors: Vec<u32>,
    /// What each line still lacks of its sum.
    lacks: Vec<i64>,
    /// The free cells of each line, by their color.
    free_cells: Vec<[i64; 2]>,
}

impl Numbering {
    pub fn new(tours: Arc<MagicTours>, seed: u64) -> Self {
        let vertices = 0..tours.order() as u32;
        let mut free_cells = vec![[0; 2]; 2 * tours.side];
        for vertex in vertices.clone() {
            for line in tours.lines[vertex as usize] {
                free_cells[line][tours.color(vertex)] += 1;
            }
        }
        Self {
            seed,
            is_paired: false,
            written: Vec::new(),
            is_free: vec![true; tours.order()],
            free_neighbors: vertices.map(|at| tours.adjacency.targets(at).count() as u32).collect(),
            lacks: vec![tours.total() as i64 / tours.side as i64; 2 * tours.side],
            free_cells,
            tours,
        }
    }

    /// A search of a full board that is not complete, but has far fewer sums to get right.
    pub fn paired(self) -> Self {
        Self { is_paired: true, ..self }
    }

    /// The mirror image, which makes every row right. With an odd side, the middle column would be
    /// its own image, so the board is turned instead, which ties the lines together in pairs.
    fn opposite(&self, cell: u32) -> u32 {
        let side = self.tours.side as u32;
        match side % 2 {
            0 => cell - cell % side + (side - 1 - cell % side),
            _ => side * side - 1 - cell,
        }
    }

    pub fn route(&self) -> Route {
        let rising = self.written.iter().step_by(2);
        let falling = self.written.iter().skip(1).step_by(2);
        rising.chain(falling.rev()).copied().collect()
    }

    /// The least and the greatest number that are not yet written.
    fn numbers_left(&self) -> (i64, i64) {
        let done = self.written.len();
        (1 + done.div_ceil(2) as i64, (self.tours.order() - done / 2) as i64)
    }

    fn next_number(&self) -> i64 {
        let (least, greatest) = self.numbers_left();
        if self.written.len().is_multiple_of(2) { least } else { greatest }
    }

    /// Whether the least numbers left add no more to a line than it lacks, and the greatest no
    /// less.
    fn can_be_filled(&self, line: usize) -> bool {
        let (least, greatest) = self.numbers_left();
        let bounds = |cells: i64, low: i64, high: i64, stride: i64| {
            let spread = stride * cells * (cells - 1) / 2;
            (cells * low + spread, cells * high - spread)
        };
        let cells = self.free_cells[line];
        let (lightest, heaviest) = match self.written.first() {
            // The color of the start has the odd numbers.
            Some(&start) if self.tours.changes_color => {
                let color = self.tours.color(start);
                let of_parity = |cells: i64, parity: i64| {
                    let low = least + (least - parity).rem_euclid(2);
                    let high = greatest - (greatest - parity).rem_euclid(2);
                    bounds(cells, low, high, 2)
                };
                let odd = of_parity(cells[color], 1);
                let even = of_parity(cells[1 - color], 0);
                (odd.0 + even.0, odd.1 + even.1)
            }
            _ => bounds(cells[0] + cells[1], least, greatest, 1),
        };
        (lightest..=heaviest).contains(&self.lacks[line])
    }

    /// Whether the last move has left a free cell without both a way in and a way out.
    fn has_dead_end(&self) -> bool {
        let [.., left, other_head, head] = self.written[..] else { return false };
        let is_dead_end = |cell: u32| {
            let heads =
                [head, other_head].into_iter().filter(|&at| self.tours.adjacency.leads(at, cell));
            let ways = self.free_neighbors[cell as usize] as usize;
            self.is_free[cell as usize] && ways < 2 && ways + heads.count() < 2
        };
        self.tours.adjacency.targets(left).any(is_dead_end)
    }

    /// What the next number on this cell would add to the squared errors of its lines, if their
    /// free cells held the mean. An error counts for less where many cells can still mend it. The
    /// result is in hundredths of the number's own squared distance from the mean.
    fn added_error(&self, cell: u32) -> i64 {
        let twice_mean = self.tours.order() as i64 + 1;
        let offset = 2 * self.next_number() - twice_mean;
        let change = |line: usize| {
            let cells: i64 = self.free_cells[line].iter().sum();
            let before = 2 * self.lacks[line] - cells * twice_mean;
            (before - offset).pow(2) / cells - before.pow(2) / (cells + 1)
        };
        let total: i64 = self.tours.lines[cell as usize].into_iter().map(change).sum();
        100 * total / (offset.pow(2) + 1)
    }

    /// Writes the next number on a cell, or with a sign of -1 rubs it out.
    fn mark(&mut self, cell: u32, sign: i64) {
        let number = self.next_number();
        self.is_free[cell as usize] = sign < 0;
        for line in self.tours.lines[cell as usize] {
            self.lacks[line] -= sign * number;
            self.free_cells[line][self.tours.color(cell)] -= sign;
        }
        for neighbor in self.tours.adjacency.targets(cell) {
            let free = &mut self.free_neighbors[neighbor as usize];
            *free = free.wrapping_add_signed(-sign as i32);
        }
    }
}

impl Tree for Numbering {
    fn is_solved(&self) -> bool {
        let ends_meet = || match self.written[..] {
            [only] => self.tours.allows_ends(only, only),
            [.., one, other] => self.tours.adjacency.leads(one, other),
            [] => false,
        };
        self.written.len() == self.tours.order()
            && self.lacks.iter().all(|&lack| lack == 0)
            && ends_meet()
            && self.tours.is_symmetric(&self.route())
    }

    fn choices(&self, out: &mut Vec<u32>) {
        let tours = &*self.tours;
        if !(0..2 * tours.side).all(|line| self.can_be_filled(line)) || self.has_dead_end() {
            return;
        }
        let mut cells: SmallVec<[u32; 8]> = match self.written[..] {
            [] => tours.starts().collect(),
            [first] => {
                let last_color = (tours.color(first) + tours.order() - 1) % 2;
                let fits = |&last: &u32| !tours.changes_color || tours.color(last) == last_color;
                let cells = (0..tours.order() as u32).filter(fits);
                cells.filter(|&last| tours.allows_ends(first, last)).collect()
            }
            [.., head, _] => tours.adjacency.targets(head).collect(),
        };
        cells.retain(|cell| self.is_free[*cell as usize]);
        if self.is_paired && self.written.len() % 2 == 1 {
            let opposite = self.opposite(self.written[self.written.len() - 1]);
            cells.retain(|cell| *cell == opposite);
        }
        let rank = |cell: u32| {
            let room = 10 * i64::from(self.free_neighbors[cell as usize]);
            self.added_error(cell) + room + jitter(self.seed, self.written.len(), cell)
        };
        let mut ranked: SmallVec<[_; 8]> = cells.iter().map(|&cell| (rank(cell), cell)).collect();
        ranked.sort_unstable();
        out.extend(ranked.into_iter().map(|(_, cell)| cell));
    }

    fn enter(&mut self, cell: u32) {
        self.mark(cell, 1);
        self.written.push(cell);
    }

    fn leave(&mut self, cell: u32) {
        self.written.pop();
        self.mark(cell, -1);
    }
}
