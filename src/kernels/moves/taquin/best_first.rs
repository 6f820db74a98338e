//! Shortest solutions by A*, for taquins in which many move sequences lead to one position: those
//! with several gaps, or with a few colors. Iterative deepening would search each such position
//! again and again.

use super::estimates::Estimates;
use super::{Label, Slides, Taquin};
use crate::kernels::search::{self, Routes, Space, Successors, Want, Weighted};
use crate::limits::{Budget, Stop, Stoppable};

const LARGEST_TABLE: u64 = 1 << 24;
/// The most entries in one table of each strength. The weaker ones are always tried first, even if
/// stronger ones are kept, so that the solution does not depend on what was solved before.
const STRENGTHS: [u64; 3] = [1 << 15, 1 << 20, LARGEST_TABLE];

enum Halt {
    Stopped(Stop),
    NeedsTables,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

struct Guided<'a> {
    slides: Slides<'a>,
    goal: Vec<u8>,
    estimates: &'a Estimates,
    expansions_left: u64,
    /// Reused for each estimate.
    labels: Vec<Label>,
}

impl Space for Guided<'_> {
    type Error = Halt;

    fn expand(&mut self, state: &[u8], next: &mut Successors) -> Result<(), Halt> {
        self.expansions_left = self.expansions_left.checked_sub(1).ok_or(Halt::NeedsTables)?;
        Ok(self.slides.expand(state, next)?)
    }

    fn is_goal(&mut self, state: &[u8]) -> Result<bool, Halt> {
        Ok(state == self.goal)
    }
}

impl Weighted for Guided<'_> {
    type Cost = u32;

    fn after_move(&mut self, spent: &u32, _: &[u8], _: &[u8]) -> Result<u32, Halt> {
        Ok(spent + 1)
    }

    fn least_total(&mut self, spent: &u32, state: &[u8]) -> Result<u32, Halt> {
        self.labels.clear();
        self.labels.extend(self.slides.labels(state));
        let estimate = self.estimates.of(&self.labels);
        Ok(spent + estimate.expect("moves can be undone, and the start has an estimate"))
    }
}

impl Taquin {
    pub(super) fn suits_best_first(&self) -> bool {
        let tiles = self.site.area() - self.gaps();
        self.gaps() > 1
            || (2 * self.tile_labels().len() <= tiles && self.fits_tables(LARGEST_TABLE))
    }

    /// `None` if it is plain without a search that there is no solution.
    pub(super) fn best_routes(&self, want: Want, budget: &Budget) -> Stoppable<Option<Routes>> {
        // Stronger tables are built after one expansion for so many of their entries. Those that
        // differ only in a lone gap's cell are filled together.
        let entries_per_expansion = if self.gaps() == 1 { 256 } else { 128 };
        for (strength, most_entries) in STRENGTHS.into_iter().enumerate() {
            let stronger = STRENGTHS.get(strength + 1);
            let expansions = stronger.map_or(u64::MAX, |entries| entries / entries_per_expansion);
            let estimates = Estimates::new(self, most_entries, budget)?;
            if estimates.of(&self.start).is_none() {
                return Ok(None);
            }
            let slides = Slides::new(&self.site);
            let start = Successors::one(&slides.pack(&self.start));
            let mut space = Guided {
                goal: slides.pack(&self.goal),
                slides,
                estimates: &estimates,
                expansions_left: expansions,
                labels: Vec::new(),
            };
            match search::cheapest(&mut space, start, want, budget) {
                Ok(routes) => return Ok(Some(routes)),
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::NeedsTables) => {}
            }
        }
        unreachable!("the last strength has no limit")
    }
}
