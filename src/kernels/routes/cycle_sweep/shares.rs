//! Divides the count of a sweep into shares.
//!
//! Dealing out the states of one layer gains little, since each share's states soon spread to the
//! whole of a later layer. What does last is whether a given vertex of the frontier is the end of a
//! path: that stays so until the sweep next touches the vertex. So the cycles are *split* in two by
//! such a question, each half by another, and so on, until there is a set for each share. A split
//! about halves the layers while it lasts, so the splits are put where the layers are largest.
//!
//! This serves a knight on a board that is nearly square, whose work lies in a few large layers. On
//! a long board, or for single steps across a grid, the splits cover too few of the layers, and the
//! count is not divided.

use super::plan::{Plan, Slots};
use super::state::{Packed, Rule};
use crate::kernels::frontier::{Next, State};
use crate::kernels::share::Share;

/// The least that a split is expected to leave of a layer on its larger side.
const EVEN_SPLIT: f64 = 0.6;
/// How much of its gain is left from when its vertex is next touched until that is removed. Both
/// figures are fitted to the closed knight's tours of 7 by 8.
const LASTING: f64 = 0.25;
/// Shares that are expected to take more of the whole than this are not worth their machines.
const LARGEST_SHARE: f64 = 0.5;
/// Each split lasts a few steps, so on a longer sweep there is no need to try.
const MOST_STEPS: usize = 4096;
const SAMPLE_STATES: usize = 512;

/// The question whether a slot ends a path after a step.
#[derive(Clone, Copy)]
pub(super) struct Split {
    step: usize,
    slot: u32,
    /// The next step that touches the slot's vertex, and the one that removes it.
    touched: usize,
    removed: usize,
    /// What it leaves of a layer on its larger side, while its answer stands.
    larger_side: f64,
}

impl Split {
    /// What it leaves of the layer after a step.
    fn factor(self, step: usize) -> f64 {
        if step < self.touched {
            self.larger_side
        } else {
            1.0 - LASTING * (1.0 - self.larger_side)
        }
    }

    fn saving(self, sizes: &[f64]) -> f64 {
        (self.step..self.removed).map(|step| sizes[step] * (1.0 - self.factor(step))).sum()
    }

    fn is_of_same_vertex(self, other: Self) -> bool {
        self.slot == other.slot && self.removed == other.removed
    }
}

/// Some answers are all but forced, as next to a corner, and such a split gains nothing.
fn larger_side(sample: &[u128], slot: u32) -> f64 {
    if sample.is_empty() {
        return EVEN_SPLIT;
    }
    let ending = sample.iter().filter(|state| state.ends().get(slot) == 1).count();
    let larger = ending.max(sample.len() - ending);
    EVEN_SPLIT.max(larger as f64 / sample.len() as f64)
}

impl Plan {
    /// Some of the states after each step, from a sweep that keeps only those of least hash. They
    /// may die out before the end.
    fn samples(&self) -> Vec<Vec<u128>> {
        let mut samples: Vec<Vec<u128>> = Vec::new();
        for (number, step) in self.steps.iter().enumerate() {
            let rule = Rule::new(step);
            let mut next = Vec::new();
            for &state in samples.last().map_or(&[0][..], Vec::as_slice) {
                rule.apply(state, |_, after| {
                    if let Next::State(state) = after {
                        next.push(state);
                    }
                });
            }
            // The step is hashed too, or the same states would be favored at every one.
            next.sort_unstable_by_key(|&state| ((state.hash() ^ number as u64).hash(), state));
            next.dedup();
            next.truncate(SAMPLE_STATES);
            samples.push(next);
        }
        samples
    }

    /// One for each time that a vertex is touched and stays in the frontier.
    pub(super) fn possible_splits(&self) -> Vec<Split> {
        let samples = self.samples();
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
                        larger_side: larger_side(&samples[number], slot),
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
        if shares == 1 || self.steps.len() > MOST_STEPS {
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
        (largest_share <= LARGEST_SHARE * whole).then_some(chosen)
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
