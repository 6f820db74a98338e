//! A placing problem as the engines see it: which cells are free, which attack each other, and
//! which go together.

use super::Problem;
use crate::limits::{Budget, Stoppable};
use crate::math::lattice::Step;

const MOST_LISTED_ATTACKS: usize = 1 << 22;

pub struct Attacks {
    pub height: usize,
    pub width: usize,
    pub wraps: bool,
    /// Where another piece may stand.
    pub free: Vec<bool>,
    /// The given pieces, and their images.
    pub standing: Vec<usize>,
    pub is_symmetric: bool,
    /// The next cell of each cell's orbit, which is the cells that must be filled together.
    next_in_orbit: Vec<u32>,
    /// Every displacement of an attack, in order; one that wraps is there in each of its forms.
    steps: Vec<Step>,
    /// The free cells that each cell attacks, if the board is small enough to list them.
    targets: Vec<Vec<u32>>,
}

fn attacking_steps(problem: &Problem) -> Vec<Step> {
    let (height, width) = (problem.shape.height as i32, problem.shape.width as i32);
    if !problem.wraps || height == 0 {
        return problem.piece.reach(problem.shape.height, problem.shape.width);
    }
    let mut steps = Vec::new();
    for pattern in problem.piece.patterns() {
        for (down, right) in pattern.steps() {
            let onward = |&(row, column): &Step| {
                Some(((row + down).rem_euclid(height), (column + right).rem_euclid(width)))
            };
            let round_trip = std::iter::successors(Some((0, 0)), onward).skip(1);
            let line = round_trip.take_while(|&step| step != (0, 0));
            let reach = if pattern.rides { usize::MAX } else { 1 };
            for (row, column) in line.take(reach) {
                steps.extend([
                    (row, column),
                    (row - height, column),
                    (row, column - width),
                    (row - height, column - width),
                ]);
            }
        }
    }
    steps.retain(|&(down, right)| down > -height && right > -width);
    steps.sort_unstable();
    steps.dedup();
    steps
}

fn link_orbits(size: usize, maps: &[Vec<usize>]) -> Vec<u32> {
    let mut next_in_orbit = vec![u32::MAX; size];
    let mut orbit = Vec::new();
    for cell in 0..size {
        if next_in_orbit[cell] != u32::MAX {
            continue;
        }
        orbit.clear();
        orbit.push(cell);
        let new_image = |orbit: &[usize]| {
            let mut images = orbit.iter().flat_map(|&at| maps.iter().map(move |map| map[at]));
            images.find(|at| !orbit.contains(at))
        };
        while let Some(image) = new_image(&orbit) {
            orbit.push(image);
        }
        for at in 0..orbit.len() {
            next_in_orbit[orbit[at]] = orbit[(at + 1) % orbit.len()] as u32;
        }
    }
    next_in_orbit
}

impl Attacks {
    /// `None` if the given pieces, with their images, already break a rule.
    pub fn new(problem: &Problem, budget: &Budget) -> Stoppable<Option<Self>> {
        let shape = &problem.shape;
        let size = problem.shape.present.len();
        budget.reserve(64 * size)?;
        let mut attacks = Self {
            height: shape.height,
            width: shape.width,
            wraps: problem.wraps,
            free: Vec::new(),
            standing: Vec::new(),
            is_symmetric: !problem.symmetries.is_empty(),
            next_in_orbit: link_orbits(size, &problem.symmetries),
            steps: attacking_steps(problem),
            targets: Vec::new(),
        };
        let is_usable = |cell| {
            attacks.orbit(cell).all(|other| shape.present[other] && !attacks.is_attack(cell, other))
        };
        attacks.free = (0..size)
            .map(|cell| budget.check().map(|()| is_usable(cell)))
            .collect::<Stoppable<_>>()?;
        let mut standing: Vec<_> =
            problem.given.iter().flat_map(|&cell| attacks.orbit(cell)).collect();
        standing.sort_unstable();
        standing.dedup();
        let mut free = attacks.free.clone();
        for &cell in &standing {
            budget.check()?;
            if !std::mem::take(&mut free[cell]) {
                return Ok(None);
            }
            attacks.each_target(cell, |target| {
                for other in attacks.orbit(target) {
                    free[other] = false;
                }
            });
        }
        attacks.free = free;
        attacks.standing = standing;
        if size.saturating_mul(attacks.steps.len()) <= MOST_LISTED_ATTACKS {
            attacks.targets = (0..size).map(|cell| attacks.targets_of(cell)).collect();
        }
        Ok(Some(attacks))
    }

    pub fn free_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.free.len()).filter(|&cell| self.free[cell])
    }

    /// The cell, and those that must be filled with it.
    #[inline]
    pub fn orbit(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), move |&at| {
            Some(self.next_in_orbit[at] as usize).filter(|&next| next != cell)
        })
    }

    fn position(&self, cell: usize) -> Step {
        ((cell / self.width) as i32, (cell % self.width) as i32)
    }

    fn place_at(&self, row: i32, column: i32) -> Option<usize> {
        // A negative number turns into a huge one, so one comparison tests both edges.
        let is_inside = (row as usize) < self.height && (column as usize) < self.width;
        is_inside.then(|| row as usize * self.width + column as usize)
    }

    /// The place one step on, free or not.
    pub fn step(&self, cell: usize, (down, right): Step) -> Option<usize> {
        let (row, column) = self.position(cell);
        if self.wraps {
            return self.place_at(
                (row + down).rem_euclid(self.height as i32),
                (column + right).rem_euclid(self.width as i32),
            );
        }
        self.place_at(row + down, column + right)
    }

    pub fn is_attack(&self, cell: usize, other: usize) -> bool {
        let (from, to) = (self.position(cell), self.position(other));
        cell != other && self.steps.binary_search(&(to.0 - from.0, to.1 - from.1)).is_ok()
    }

    /// Visits the free cells that a piece here attacks, in reading order.
    #[inline]
    pub fn each_target(&self, cell: usize, mut visit: impl FnMut(usize)) {
        if let Some(targets) = self.targets.get(cell) {
            for &target in targets {
                visit(target as usize);
            }
            return;
        }
        let (row, column) = self.position(cell);
        for (down, right) in &self.steps {
            if let Some(target) = self.place_at(row + down, column + right)
                && self.free[target]
            {
                visit(target);
            }
        }
    }

    pub fn targets_of(&self, cell: usize) -> Vec<u32> {
        let mut targets = Vec::new();
        self.each_target(cell, |target| targets.push(target as u32));
        targets
    }

    /// The free cells of each line in this direction that has any.
    pub fn lines(&self, step: Step, budget: &Budget) -> Stoppable<Vec<Vec<u32>>> {
        let mut is_seen = vec![false; self.free.len()];
        let mut lines = Vec::new();
        for start in self.free_cells() {
            budget.check()?;
            let mut line = Vec::new();
            let mut place = Some(start);
            while let Some(cell) = place
                && !is_seen[cell]
            {
                is_seen[cell] = true;
                if self.free[cell] {
                    line.push(cell as u32);
                }
                place = self.step(cell, step);
            }
            if !line.is_empty() {
                lines.push(line);
            }
        }
        Ok(lines)
    }

    /// For each free cell, which of these sets holds it.
    pub fn numbering(&self, sets: &[Vec<u32>]) -> Vec<u32> {
        let mut numbers = vec![u32::MAX; self.free.len()];
        for (number, set) in (0..).zip(sets) {
            for &cell in set {
                numbers[cell as usize] = number;
            }
        }
        numbers
    }
}
