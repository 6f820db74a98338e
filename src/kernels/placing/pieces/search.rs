//! Placements as a tree: take the clique with fewest free cells, and put a piece on one of them or
//! leave it empty.

use std::sync::Arc;

use super::attacks::Attacks;
use super::cliques::Cliques;
use crate::kernels::backtracking::Tree;
use crate::kernels::placing::candidates::Candidates;

/// Marks the choice that leaves a clique empty; any other choice is a cell.
const EMPTY: u32 = 1 << 31;

pub struct Instance {
    pub attacks: Attacks,
    pub cliques: Cliques,
    clique_of: Vec<u32>,
}

impl Instance {
    pub fn new(attacks: Attacks, cliques: Cliques) -> Arc<Self> {
        Arc::new(Self { clique_of: attacks.numbering(&cliques), attacks, cliques })
    }

    /// The one cell that stands for an orbit in a sweep's solution.
    pub fn element(&self, cell: usize) -> u32 {
        self.attacks.orbit(cell).fold(cell, usize::min) as u32
    }

    pub fn elements(&self, choices: &[u32]) -> Vec<u32> {
        let cells = choices.iter().filter(|&&choice| choice < EMPTY);
        cells.map(|&cell| self.element(cell as usize)).collect()
    }

    /// Every piece on the board after these choices.
    pub fn cells(&self, choices: &[u32]) -> Vec<usize> {
        let cells = choices.iter().filter(|&&choice| choice < EMPTY);
        let chosen = cells.flat_map(|&cell| self.attacks.orbit(cell as usize));
        chosen.chain(self.attacks.standing.iter().copied()).collect()
    }
}

#[derive(Clone)]
pub struct Search {
    instance: Arc<Instance>,
    missing: usize,
    free: Vec<bool>,
    free_at_first: usize,
    candidates: Candidates,
    /// The cells no longer free, and how many there were before each choice.
    lost: Vec<u32>,
    marks: Vec<usize>,
}

impl Search {
    pub fn new(instance: &Arc<Instance>, missing: usize) -> Self {
        Self {
            instance: instance.clone(),
            missing,
            free: instance.attacks.free.clone(),
            free_at_first: instance.attacks.free_cells().count(),
            candidates: Candidates::new(instance.cliques.iter().map(Vec::len)),
            lost: Vec::new(),
            marks: Vec::new(),
        }
    }
}

impl Tree for Search {
    fn is_solved(&self) -> bool {
        self.missing == 0
    }

    fn known_count(&self) -> Option<u64> {
        match self.missing {
            0 => Some(1),
            // The last piece may stand on any free cell.
            1 if !self.instance.attacks.is_symmetric => {
                Some((self.free_at_first - self.lost.len()) as u64)
            }
            _ => None,
        }
    }

    fn choices(&self, out: &mut Vec<u32>) {
        let Some(spare) = self.candidates.alive().checked_sub(self.missing) else { return };
        let Some(clique) = self.candidates.scarcest() else { return };
        let fits = |cell: usize| {
            self.free[cell] && self.instance.attacks.orbit(cell).count() <= self.missing
        };
        out.extend(self.instance.cliques[clique].iter().filter(|&&cell| fits(cell as usize)));
        if spare > 0 {
            out.push(EMPTY | clique as u32);
        }
    }

    fn enter(&mut self, choice: u32) {
        let Instance { attacks, cliques, clique_of } = &*self.instance;
        self.marks.push(self.lost.len());
        let mut lose = |cell: usize| {
            if std::mem::take(&mut self.free[cell]) {
                self.candidates.lose(clique_of[cell] as usize);
                self.lost.push(cell as u32);
            }
        };
        if choice >= EMPTY {
            for &cell in &cliques[(choice - EMPTY) as usize] {
                for member in attacks.orbit(cell as usize) {
                    lose(member);
                }
            }
            return;
        }
        for cell in attacks.orbit(choice as usize) {
            self.missing -= 1;
            lose(cell);
            attacks.each_target(cell, |target| {
                if attacks.is_symmetric {
                    for member in attacks.orbit(target) {
                        lose(member);
                    }
                } else {
                    lose(target);
                }
            });
        }
    }

    fn leave(&mut self, choice: u32) {
        let mark = self.marks.pop().expect("a choice is left only after it is entered");
        for cell in self.lost.drain(mark..) {
            self.free[cell as usize] = true;
            self.candidates.gain(self.instance.clique_of[cell as usize] as usize);
        }
        if choice < EMPTY {
            self.missing += self.instance.attacks.orbit(choice as usize).count();
        }
    }
}
