//! Divides the count of a sweep into shares.
//!
//! Dealing out the states of one layer gains little, since each share's states soon spread to the
//! whole of a later layer. What does last is whether a given vertex of the frontier is the end of a
//! path: that stays so until the sweep next touches the vertex. So the cycles are *split* in two by
//! such a question, each half by another, and so on, until there is a set for each share. A split
//! about halves the layers while it lasts, so the splits are put where the layers are largest.
//!
//! This serves a board that is nearly square, whose work lies in a few large layers. On a long one
//! the splits cover too few of the layers, and the count is not divided.

use super::plan::{Plan, Slots};
use crate::kernels::share::Share;

/// What is left of a layer on the larger side of a split: while its answer stands, and from then
/// until its vertex is removed. Both are fitted to the closed knight's tours of 7 by 8.
const WHILE_SETTLED: f64 = 0.6;
const UNTIL_REMOVED: f64 = 0.9;
/// Shares that are expected to take more of the whole than this are not worth their machines.
const LARGEST_SHARE: f64 = 0.5;
/// Two or three shares have only one split in common, so less is asked of them.
const LARGEST_OF_FEW_SHARES: f64 = 0.75;

/// The question whether a slot ends a path after a step.
#[derive(Clone, Copy)]
pub(super) struct Split {
    step: usize,
    slot: u32,
    /// The next step that touches the slot's vertex, and the one that removes it.
    touched: usize,
    removed: usize,
}

impl Split {
    /// What it leaves of the layer after a step.
    fn factor(self, step: usize) -> f64 {
        if step < self.touched { WHILE_SETTLED } else { UNTIL_REMOVED }
    }

    fn saving(self, sizes: &[f64]) -> f64 {
        (self.step..self.removed).map(|step| sizes[step] * (1.0 - self.factor(step))).sum()
    }

    fn is_of_same_vertex(self, other: Self) -> bool {
        self.slot == other.slot && self.removed == other.removed
    }
}

impl Plan {
    /// One for each time that a vertex is touched and stays in the frontier.
    pub(super) fn possible_splits(&self) -> Vec<Split> {
        let mut splits = Vec::new();
        // Going backwards, so that the next touch and the removal of each slot are known.
        let mut touched = [0; Slots::BITS as usize];
        let mut removed = touched;
        for (number, step) in self.steps.iter().enumerate().rev() {
            for &(slot, _) in &step.edges {
                let at = slot as usize;
                if step.retired >> slot & 1 == 1 {
                    removed[at] = number;
                } else if touched[at] > number {
                    splits.push(Split {
                        step: number,
                        slot,
                        touched: touched[at],
                        removed: removed[at],
                    });
                }
                touched[at] = number;
            }
            if let Some(slot) = step.slot {
                touched[slot as usize] = number;
                removed[slot as usize] = number;
            }
        }
        splits
    }

    /// Enough splits for so many shares, the most useful first; or `None` if a share would not be
    /// much less work than the whole.
    pub(super) fn splits(&self, shares: usize) -> Option<Vec<Split>> {
        if shares == 1 {
            return None;
        }
        let mut sizes = self.sizes.clone();
        let whole: f64 = sizes.iter().sum();
        let mut candidates = self.possible_splits();
        let mut chosen = Vec::new();
        let mut largest_share = whole;
        // Every share has the first `common` splits. Unless they number a power of two, some have
        // one more.
        let common = shares.ilog2() as usize;
        while chosen.len() < common + usize::from(!shares.is_power_of_two()) {
            let by_saving = |a: &&Split, b: &&Split| a.saving(&sizes).total_cmp(&b.saving(&sizes));
            let best = *candidates.iter().max_by(by_saving)?;
            candidates.retain(|&other| !other.is_of_same_vertex(best));
            for (step, size) in (best.step..best.removed).zip(&mut sizes[best.step..]) {
                *size *= best.factor(step);
            }
            chosen.push(best);
            if chosen.len() == common {
                largest_share = sizes.iter().sum();
            }
        }
        let worthwhile = if common == 1 { LARGEST_OF_FEW_SHARES } else { LARGEST_SHARE };
        (largest_share <= worthwhile * whole).then_some(chosen)
    }

    /// Keeps only the cycles of one share. Each split halves the shares that are still alike.
    pub(super) fn restrict(&mut self, splits: &[Split], share: Share) {
        let mut alike = 0..share.of;
        for split in splits {
            if alike.len() == 1 {
                break;
            }
            let middle = alike.start + alike.len().div_ceil(2);
            if share.index < middle {
                alike.end = middle;
                self.steps[split.step].ending |= 1 << split.slot;
                // A cycle that has closed by then ends no path, so it is the other half's.
                for step in &mut self.steps[..=split.step] {
                    step.closing = None;
                }
            } else {
                alike.start = middle;
                self.steps[split.step].not_ending |= 1 << split.slot;
            }
        }
    }
}
