//! The taquin as a space for the general search, with one or two bytes for each cell.

use super::{Label, Site};
use crate::kernels::search::{Space, Successors};
use crate::limits::{Stop, Stoppable};

pub struct Slides<'a> {
    site: &'a Site,
    width: usize,
    after: Vec<u8>,
}

impl<'a> Slides<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, width: (site.area().max(2) - 1).ilog(256) as usize + 1, after: Vec::new() }
    }

    pub fn pack(&self, labels: &[Label]) -> Vec<u8> {
        labels.iter().flat_map(|label| label.to_le_bytes().into_iter().take(self.width)).collect()
    }

    pub fn unpack(&self, state: &[u8]) -> Vec<Label> {
        let label = |bytes: &[u8]| {
            bytes.iter().rev().fold(0, |label, &byte| label << 8 | Label::from(byte))
        };
        state.chunks(self.width).map(label).collect()
    }
}

impl Space for Slides<'_> {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        let gap = state
            .chunks(self.width)
            .take_while(|bytes| bytes.iter().any(|&byte| byte != 0))
            .count();
        for &cell in &self.site.neighbors[gap] {
            state.clone_into(&mut self.after);
            (0..self.width).for_each(|byte| {
                self.after.swap(gap * self.width + byte, cell * self.width + byte)
            });
            next.push(&self.after);
        }
        Ok(())
    }
}
