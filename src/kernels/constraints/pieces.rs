//! Whether a region is connected, found out a vertex at a time.
//!
//! The state says, of each vertex that has been read and has a neighbor still to come, which piece
//! it is in so far. A piece that has no such vertex left is closed, and must be the only one.

use crate::kernels::circuit::Int;

/// A slot has five bits: 0 for a vertex that is absent, or the number of its piece.
const SLOTS: usize = 25;
const NEW_PIECE: u8 = 31;
const HAS_CLOSED_PIECE: Int = 1 << (5 * SLOTS);
pub const IN_PIECES: Int = -1;

/// What one vertex does to the state.
pub struct Visit {
    slot: usize,
    /// Those of its neighbors that came before it.
    neighbors: Vec<usize>,
    /// Those of the vertices that no later one touches.
    leaving: Vec<usize>,
}

/// A visit for each vertex of `order`; `None` if too many are waiting at some time.
pub fn visits(order: &[usize], neighbors: &[Vec<u32>]) -> Option<Vec<Visit>> {
    let mut slots = vec![None; neighbors.len()];
    let mut to_come: Vec<_> = neighbors.iter().map(Vec::len).collect();
    let mut free: Vec<_> = (0..SLOTS).rev().collect();
    let mut visits = Vec::new();
    for &vertex in order {
        let slot = *slots[vertex].insert(free.pop()?);
        let mut visit = Visit { slot, neighbors: Vec::new(), leaving: Vec::new() };
        for near in neighbors[vertex].iter().map(|&near| near as usize) {
            to_come[near] -= 1;
            visit.neighbors.extend(slots[near]);
            visit.leaving.extend(slots[near].filter(|_| to_come[near] == 0));
        }
        visit.leaving.extend((to_come[vertex] == 0).then_some(slot));
        free.extend(&visit.leaving);
        visits.push(visit);
    }
    Some(visits)
}

impl Visit {
    pub fn apply(&self, state: Int, is_present: bool) -> Int {
        if state == IN_PIECES || (is_present && state == HAS_CLOSED_PIECE) {
            return IN_PIECES;
        }
        let mut pieces: [u8; SLOTS] = std::array::from_fn(|slot| (state >> (5 * slot) & 31) as u8);
        if is_present {
            let joined =
                self.neighbors.iter().fold(0u32, |all, &slot| all | 1 << pieces[slot]) & !1;
            for piece in pieces.iter_mut().filter(|piece| joined >> **piece & 1 == 1) {
                *piece = NEW_PIECE;
            }
            pieces[self.slot] = NEW_PIECE;
        }
        let mut next = state & HAS_CLOSED_PIECE;
        for &slot in &self.leaving {
            let piece = std::mem::take(&mut pieces[slot]);
            if piece != 0 && !pieces.contains(&piece) {
                if pieces != [0; SLOTS] {
                    return IN_PIECES;
                }
                next = HAS_CLOSED_PIECE;
            }
        }
        // Numbered in order of appearance, so that equal states are seen to be.
        let mut numbers = [0; 32];
        let mut count = 0;
        for (slot, &piece) in pieces.iter().enumerate().filter(|(_, piece)| **piece != 0) {
            if numbers[piece as usize] == 0 {
                count += 1;
                numbers[piece as usize] = count;
            }
            next |= numbers[piece as usize] << (5 * slot);
        }
        next
    }
}
