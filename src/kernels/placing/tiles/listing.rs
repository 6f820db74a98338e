//! Lists tilings by the method that counts them, symmetry included.

use std::collections::VecDeque;

use super::Layouts;
use super::symmetry::Anchor;
use crate::kernels::placing::cover::{Covers, Method};
use crate::kernels::{Lookup, Pick};
use crate::limits::{Budget, Stoppable};

pub struct Tilings {
    covers: Covers,
    /// If only one tiling of each class is searched for.
    anchored: Option<Anchored>,
    ready: VecDeque<Vec<u32>>,
}

struct Anchored {
    anchor: Anchor,
    /// For each option of the search, its number among all the options.
    options: Vec<u32>,
}

impl Tilings {
    /// The options of the next tiling.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        let Some(Anchored { anchor, options }) = &self.anchored else {
            return self.covers.next(budget);
        };
        if self.ready.is_empty()
            && let Some(found) = self.covers.next(budget)?
        {
            let tiling: Vec<u32> = found.iter().map(|&option| options[option as usize]).collect();
            self.ready.extend(anchor.images_of(&tiling));
        }
        Ok(self.ready.pop_front())
    }
}

impl Layouts {
    /// `group` is as for `count`.
    pub fn list(&self, group: &[Vec<usize>], budget: &Budget) -> Stoppable<Tilings> {
        let ready = VecDeque::new();
        let Some(anchor) = self.anchor(group, budget)? else {
            let covers = self.cover.list(self.method(), budget)?;
            return Ok(Tilings { covers, anchored: None, ready });
        };
        let is_kept = |option: usize| anchor.weight(option) != Some(0);
        let covers = self.cover.restricted(is_kept, budget)?.list(self.method(), budget)?;
        let kept = (0..self.cover.option_count()).filter(|&option| is_kept(option));
        let options = kept.map(|option| option as u32).collect();
        Ok(Tilings { covers, anchored: Some(Anchored { anchor, options }), ready })
    }

    /// The options of one of the tilings that `list` gives.
    pub fn pick(&self, pick: Pick, budget: &Budget) -> Stoppable<Lookup<Vec<u32>>> {
        if self.method() != Method::Frontier {
            return Ok(Lookup::NeedsListing);
        }
        self.index.pick(pick, || self.cover.list_by_sweep(budget), budget)
    }
}
