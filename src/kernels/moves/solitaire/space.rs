//! Solitaire as a space for the general search, with a bit for each hole.

use super::layout::{Layout, Position};
use crate::kernels::moves::Metric;
use crate::kernels::search::{Space, Successors};
use crate::limits::{self, Stop, Stoppable};

pub struct Jumps<'a> {
    layout: &'a Layout,
    metric: Metric,
    after: Vec<u8>,
}

fn has_peg(state: &[u8], hole: usize) -> bool {
    state[hole / 8] >> (hole % 8) & 1 == 1
}

impl<'a> Jumps<'a> {
    pub fn new(layout: &'a Layout, metric: Metric) -> Self {
        Self { layout, metric, after: Vec::new() }
    }

    pub fn pack(&self, position: &[bool]) -> Vec<u8> {
        position
            .chunks(8)
            .map(|pegs| pegs.iter().rev().fold(0, |byte, &peg| byte << 1 | u8::from(peg)))
            .collect()
    }

    pub fn unpack(&self, state: &[u8]) -> Position {
        (0..self.layout.holes()).map(|hole| has_peg(state, hole)).collect()
    }
}

impl Space for Jumps<'_> {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        if self.metric == Metric::Move {
            return self.layout.each_move(&self.unpack(state), self.metric, &mut |_, after| {
                next.push(&self.pack(after));
                limits::spend(after.len())
            });
        }
        for jump in &self.layout.jumps {
            if !has_peg(state, jump.to) && jump.emptied().all(|hole| has_peg(state, hole)) {
                state.clone_into(&mut self.after);
                for hole in jump.changed() {
                    self.after[hole / 8] ^= 1 << (hole % 8);
                }
                next.push(&self.after);
            }
        }
        Ok(())
    }
}
