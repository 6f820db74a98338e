//! A solution at once, though not the shortest. A block is grown from a square of four cells by
//! adding ears: paths of new cells between two old ones (Whitney, 1932). Filling the ears from the
//! last to the first always leaves a region in which any tile can go anywhere, and parity puts the
//! last three tiles right. A block without a square is grown from a longer ring, which is solved
//! together with its first ear.

use super::laps::Laps;
use super::reach::{Assignment, turns};
use super::site::PathFinder;
use super::{Label, Site, Taquin, gap_of};
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::connectivity::Block;

/// A path whose two ends lie in the region that is still free once the cells between them are
/// filled.
type Ear = Vec<usize>;

struct EarSolver<'a> {
    site: &'a Site,
    finder: PathFinder<'a>,
    /// Within the block being solved, the cell that each tile is bound for.
    homes: Vec<usize>,
    /// The inverse of `homes`.
    cell_of: Vec<usize>,
    free: Vec<bool>,
    /// The cells that the gap has been on, from the first to the present.
    trail: Vec<usize>,
    budget: &'a Budget,
}

impl EarSolver<'_> {
    fn gap(&self) -> usize {
        self.trail[self.trail.len() - 1]
    }

    fn walk(&mut self, path: impl IntoIterator<Item = usize>) {
        for to in path {
            let from = self.gap();
            if to == from {
                continue;
            }
            self.homes.swap(from, to);
            self.cell_of[self.homes[from]] = from;
            self.cell_of[self.homes[to]] = to;
            // A step straight back cancels the step before it.
            if self.trail.iter().nth_back(1) == Some(&to) {
                self.trail.pop();
            } else {
                self.trail.push(to);
            }
        }
    }

    fn send_gap(&mut self, to: usize, sparing: Option<usize>) {
        let gap = self.gap();
        let is_open = |cell: usize| self.free[cell] && Some(cell) != sparing;
        let path = self.finder.path(gap, is_open, |cell| cell == to);
        self.walk(path);
    }

    /// Takes a tile to the nearest free cell that passes the test.
    fn carry(&mut self, tile: usize, is_end: impl Fn(usize) -> bool) {
        let path = self.finder.path(self.cell_of[tile], |cell| self.free[cell], is_end);
        for pair in path.windows(2) {
            self.send_gap(pair[1], Some(pair[0]));
            self.walk([pair[0]]);
        }
    }

    /// Shifts the tiles of an ear one place towards its last end, drawing in the tile at its first.
    fn feed(&mut self, ear: &[usize], sparing: Option<usize>) {
        self.send_gap(ear[ear.len() - 1], sparing);
        self.walk(ear.iter().rev().copied());
    }

    fn fill(&mut self, ear: &Ear) -> Stoppable<()> {
        let entrance = ear[0];
        let exit = ear[ear.len() - 1];
        let inner = &ear[1..ear.len() - 1];
        for &cell in inner {
            self.free[cell] = false;
        }
        // A gap inside the ear leaves it by the far end.
        if !self.free[self.gap()]
            && let Some(at) = ear.iter().position(|&cell| cell == self.gap())
        {
            self.walk(ear[at..].iter().copied());
        }
        if inner.iter().all(|&cell| self.homes[cell] == cell) {
            return Ok(());
        }
        let reversed: Ear = ear.iter().rev().copied().collect();
        for &tile in inner.iter().rev() {
            // A tile already in the ear is driven out at the far end, and the others are then
            // backed up without it.
            let mut shifts = 0;
            while !self.free[self.cell_of[tile]] {
                self.budget.check()?;
                self.feed(ear, None);
                shifts += 1;
            }
            for _ in 0..shifts {
                self.budget.check()?;
                self.carry(tile, |cell| cell != entrance && cell != exit);
                self.feed(&reversed, Some(self.cell_of[tile]));
            }
            self.budget.check()?;
            self.carry(tile, |cell| cell == entrance);
            self.feed(ear, Some(entrance));
        }
        Ok(())
    }

    /// The ears of the free region, nearest the ring first.
    fn ears(&mut self, ring: &[usize]) -> Stoppable<Vec<Ear>> {
        let site = self.site;
        let mut grown = ring.to_vec();
        let mut ears = Vec::new();
        let mut is_grown = vec![false; site.area()];
        for &cell in ring {
            is_grown[cell] = true;
        }
        let mut next = 0;
        while let Some(&entrance) = grown.get(next) {
            self.budget.check()?;
            for &first in &site.neighbors[entrance] {
                if self.free[first] && !is_grown[first] {
                    let rest = self.finder.path(
                        first,
                        |cell| self.free[cell] && cell != entrance,
                        |cell| is_grown[cell],
                    );
                    grown.extend(&rest[..rest.len() - 1]);
                    for &cell in &rest {
                        is_grown[cell] = true;
                    }
                    ears.push([vec![entrance], rest].concat());
                }
            }
            next += 1;
        }
        Ok(ears)
    }

    /// Four free cells in order round a square, with no barrier between them.
    fn square(&self, block: &Block) -> Option<[usize; 4]> {
        let site = self.site;
        let round = |&corner: &usize| {
            let step =
                |step| site.shape.step(site.places[corner], step).map(|place| site.cell(place));
            Some([corner, step((0, 1))?, step((1, 1))?, step((1, 0))?])
        };
        let squares = block.vertices.iter().chain([&block.entry]).filter_map(round);
        let is_open = |square: &[usize; 4]| {
            let leads_on = |at: usize| site.neighbors[square[at]].contains(&square[(at + 1) % 4]);
            (0..4).all(|at| self.free[square[at]] && leads_on(at))
        };
        squares.filter(is_open).max()
    }

    /// A shortest ring of free cells through a cell and one of its neighbors, in order.
    fn ring_through(&mut self, cell: usize) -> Vec<usize> {
        let neighbors = &self.site.neighbors[cell];
        let Some(&first) = neighbors.iter().find(|&&first| self.free[first]) else {
            return Vec::new();
        };
        let is_last = |other: usize| other != first && neighbors.contains(&other);
        let rest = self.finder.path(first, |other| self.free[other] && other != cell, is_last);
        [vec![cell], rest].concat()
    }

    /// Solves a ring and an ear that leaves from its first cell. Gives `false` if no way is found.
    fn finish_by_laps(&mut self, ring: &[usize], ear: &Ear) -> Stoppable<bool> {
        let onward = ring.iter().skip_while(|&cell| Some(cell) != ear.last());
        let other = ear[1..ear.len() - 1].iter().chain(onward).copied().collect();
        let Some(laps) = Laps::new(ring[0], [ring[1..].to_vec(), other], self.budget)? else {
            return Ok(false);
        };
        self.send_gap(ring[0], None);
        for (done, &home) in laps.cells.iter().enumerate() {
            self.budget.check()?;
            let from = self.cell_of[home];
            if from != home
                && let Some(&spare) = laps.cells[done + 1..].iter().find(|&&spare| spare != from)
            {
                self.walk(laps.turning([from, home, spare]));
            }
        }
        Ok(true)
    }

    /// Starts and ends with the gap at the entry. Gives `false` if no way is found.
    fn solve_block(&mut self, block: &Block, labels: &[Label], goal: &[Label]) -> Stoppable<bool> {
        let cells = &block.vertices;
        if block.is_ring() {
            let turns = turns(cells, labels, goal).expect("the plan has checked every ring");
            let mut lap = cells.clone();
            // Go round the shorter way.
            if 2 * turns > cells.len() {
                lap.reverse();
            }
            for _ in 0..turns.min(cells.len() - turns) {
                self.budget.check()?;
                self.walk(lap.iter().copied().chain([block.entry]));
            }
            return Ok(true);
        }
        self.free.fill(false);
        for &cell in cells.iter().chain([&block.entry]) {
            self.free[cell] = true;
        }
        let Some(mut assignment) = Assignment::new(cells, labels, goal) else { return Ok(false) };
        // Only even permutations can be made, and two like tiles can trade homes to make it one.
        if let Some((one, other)) = assignment.twins
            && assignment.exchanges() % 2 == 1
        {
            assignment.homes.swap(one, other);
        }
        let square = self.square(block);
        let mut ring = square.map_or_else(|| self.ring_through(block.entry), Vec::from);
        let mut ears = self.ears(&ring)?;
        let kept_ear = (square.is_none() && !ears.is_empty()).then(|| ears.remove(0));
        if let Some(ear) = &kept_ear
            && let Some(entrance) = ring.iter().position(|&cell| cell == ear[0])
        {
            ring.rotate_left(entrance);
        }
        // Aim at the goal as it would stand with its gap moved into the ring, and move the gap back
        // at the end.
        let detour = self.finder.path(block.entry, |cell| self.free[cell], |cell| cell == ring[0]);
        let mut shifted: Vec<usize> = (0..labels.len()).collect();
        for pair in detour.windows(2) {
            shifted[pair[1]] = pair[0];
        }
        self.homes = (0..labels.len()).collect();
        self.homes[block.entry] = ring[0];
        for (&cell, &home) in cells.iter().zip(&assignment.homes) {
            self.homes[cell] = shifted[cells[home]];
        }
        for (cell, &home) in self.homes.iter().enumerate() {
            self.cell_of[home] = cell;
        }
        for (done, ear) in ears.iter().rev().enumerate() {
            self.budget.report(done as u64, Some(ears.len() as u64), Unit::Layers);
            self.fill(ear)?;
        }
        match kept_ear {
            Some(ear) if !self.finish_by_laps(&ring, &ear)? => return Ok(false),
            Some(_) => {}
            None => {
                self.carry(ring[2], |cell| cell == ring[2]);
                self.send_gap(ring[0], Some(ring[2]));
            }
        }
        self.walk(detour.into_iter().rev());
        Ok(true)
    }
}

impl Taquin {
    /// For one gap. `None` if this method finds no solution.
    pub(super) fn quick_route(&self, budget: &Budget) -> Stoppable<Option<Vec<usize>>> {
        let Ok(plan) = self.plan() else { return Ok(None) };
        let site = &self.site;
        let area = self.site.area();
        let cells: Vec<usize> = (0..area).collect();
        let mut solver = EarSolver {
            site,
            finder: PathFinder::new(site),
            homes: cells.clone(),
            cell_of: cells,
            free: vec![false; area],
            trail: plan.gap_path,
            budget,
        };
        let is_unsolved =
            |block: &&Block| block.vertices.iter().any(|&at| plan.labels[at] != self.goal[at]);
        for block in plan.blocks.iter().filter(is_unsolved) {
            let approach =
                solver.finder.path(gap_of(&self.goal), |_| true, |cell| cell == block.entry);
            solver.walk(approach.iter().copied());
            if !solver.solve_block(block, &plan.labels, &self.goal)? {
                return Ok(None);
            }
            solver.walk(approach.into_iter().rev());
        }
        Ok(Some(solver.trail.split_off(1)))
    }
}
