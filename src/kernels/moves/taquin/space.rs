//! The taquin as a space for the general search, with one or two bytes for each cell.

use super::{GAP, Label, Site, Slide};
use crate::kernels::search::{Route, Space, Successors};
use crate::limits::{Stop, Stoppable};

pub struct Slides<'a> {
    site: &'a Site,
    /// The bytes for each cell.
    width: usize,
    /// Reused for each successor.
    after: Vec<u8>,
}

impl<'a> Slides<'a> {
    pub fn new(site: &'a Site) -> Self {
        let greatest_label = site.area().max(2) - 1;
        Self { site, width: greatest_label.ilog(256) as usize + 1, after: Vec::new() }
    }

    pub fn pack(&self, labels: &[Label]) -> Vec<u8> {
        labels.iter().flat_map(|label| label.to_le_bytes().into_iter().take(self.width)).collect()
    }

    pub fn labels<'s>(&self, state: &'s [u8]) -> impl Iterator<Item = Label> + use<'s> {
        let label = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | Label::from(low));
        state.chunks(self.width).map(label)
    }

    /// The moves of a route that the search found.
    pub fn along(&self, route: &Route) -> Vec<Slide> {
        let between = |pair: &[Vec<u8>]| {
            let mut slide = Slide { from: 0, to: 0 };
            for (cell, labels) in self.labels(&pair[0]).zip(self.labels(&pair[1])).enumerate() {
                match labels {
                    (before, after) if before == after => {}
                    (GAP, _) => slide.to = cell,
                    _ => slide.from = cell,
                }
            }
            slide
        };
        route.states.windows(2).map(between).collect()
    }
}

impl Space for Slides<'_> {
    type Error = Stop;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Stoppable<()> {
        let width = self.width;
        let is_gap = |cell: usize| state[cell * width..][..width].iter().all(|&byte| byte == 0);
        for gap in (0..self.site.area()).filter(|&cell| is_gap(cell)) {
            for &cell in self.site.neighbors[gap].iter().filter(|&&cell| !is_gap(cell)) {
                state.clone_into(&mut self.after);
                for byte in 0..width {
                    self.after.swap(gap * width + byte, cell * width + byte);
                }
                next.push(&self.after);
            }
        }
        Ok(())
    }
}
