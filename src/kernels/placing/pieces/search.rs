//! Placements as a tree: take the group with fewest free cells, and put a piece on one of them or
//! leave it empty.

use std::sync::Arc;

use super::field::Field;
use super::groups::Groups;
use crate::kernels::placing::scarcity::Scarcity;
use crate::kernels::placing::tree::Tree;

/// Marks the choice that leaves a group empty; any other choice is a cell.
const EMPTY: u32 = 1 << 31;

pub struct Ground {
    pub field: Field,
    pub groups: Groups,
    group_of: Vec<u32>,
}

impl Ground {
    pub fn new(field: Field, groups: Groups) -> Arc<Self> {
        Arc::new(Self { group_of: field.numbering(&groups), field, groups })
    }

    /// Every piece on the board after these choices.
    pub fn cells(&self, choices: &[u32]) -> Vec<usize> {
        let chosen = choices
            .iter()
            .filter(|&&choice| choice < EMPTY)
            .flat_map(|&cell| self.field.orbit(cell as usize));
        chosen.chain(self.field.standing.iter().copied()).collect()
    }
}

#[derive(Clone)]
pub struct Search {
    ground: Arc<Ground>,
    missing: usize,
    free: Vec<bool>,
    free_at_first: usize,
    scarcity: Scarcity,
    /// The cells no longer free, and how many there were before each choice.
    lost: Vec<u32>,
    marks: Vec<usize>,
}

impl Search {
    pub fn new(ground: &Arc<Ground>, missing: usize) -> Self {
        Self {
            ground: ground.clone(),
            missing,
            free: ground.field.free.clone(),
            free_at_first: ground.field.free_cells().count(),
            scarcity: Scarcity::new(ground.groups.iter().map(Vec::len)),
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
            1 if !self.ground.field.is_symmetric => {
                Some((self.free_at_first - self.lost.len()) as u64)
            }
            _ => None,
        }
    }

    fn choices(&self, out: &mut Vec<u32>) {
        let Some(spare) = self.scarcity.alive().checked_sub(self.missing) else { return };
        let Some(group) = self.scarcity.scarcest() else { return };
        let fits =
            |cell: usize| self.free[cell] && self.ground.field.orbit(cell).count() <= self.missing;
        out.extend(self.ground.groups[group].iter().filter(|&&cell| fits(cell as usize)));
        out.extend((spare > 0).then_some(EMPTY | group as u32));
    }

    fn enter(&mut self, choice: u32) {
        let Ground { field, groups, group_of } = &*self.ground;
        self.marks.push(self.lost.len());
        let mut lose = |cell: usize| {
            if std::mem::take(&mut self.free[cell]) {
                self.scarcity.lose(group_of[cell] as usize);
                self.lost.push(cell as u32);
            }
        };
        if choice >= EMPTY {
            return groups[(choice - EMPTY) as usize]
                .iter()
                .flat_map(|&cell| field.orbit(cell as usize))
                .for_each(lose);
        }
        for cell in field.orbit(choice as usize) {
            self.missing -= 1;
            lose(cell);
            field.each_target(cell, |target| {
                if field.is_symmetric {
                    field.orbit(target).for_each(&mut lose)
                } else {
                    lose(target)
                }
            });
        }
    }

    fn leave(&mut self, choice: u32) {
        for cell in self.lost.drain(self.marks.pop().unwrap_or(0)..) {
            self.free[cell as usize] = true;
            self.scarcity.gain(self.ground.group_of[cell as usize] as usize);
        }
        if choice < EMPTY {
            self.missing += self.ground.field.orbit(choice as usize).count();
        }
    }
}
