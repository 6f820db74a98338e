//! Uses a region's symmetries to shorten the search for tilings by many different pieces.
//!
//! The piece with fewest classes of places under the group is the *anchor*. It is laid in only one
//! place of each class, the one that the search meets first. Each tiling that is found then stands for one
//! tiling at every place of that class (Scott, 1958).

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Layouts;
use crate::kernels::placing::cover::Method;
use crate::limits::{Budget, Stoppable};

pub struct Anchor {
    /// For each member of the group, where it sends each option.
    images: Vec<Vec<u32>>,
    /// For each place of the anchor: a member that sends it to each place of its class, or none if
    /// it is not the first of its class.
    members: FxHashMap<u32, Vec<usize>>,
}

impl Anchor {
    /// How many tilings each with this option stands for, if it is a place of the anchor.
    pub fn weight(&self, option: usize) -> Option<usize> {
        self.members.get(&(option as u32)).map(Vec::len)
    }

    /// The weights that occur, but for 0.
    pub fn weights(&self) -> BTreeSet<usize> {
        self.members.values().map(Vec::len).filter(|&weight| weight > 0).collect()
    }

    /// The tilings that one stands for.
    pub fn images_of(&self, tiling: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        let members = tiling.iter().find_map(|option| self.members.get(option));
        members.expect("a tiling has every piece").iter().map(|&member| {
            tiling.iter().map(|&option| self.images[member][option as usize]).collect()
        })
    }
}

impl Layouts {
    /// `None` if the tilings are not found by backtracking, or no piece fits.
    pub(super) fn anchor(
        &self,
        group: &[Vec<usize>],
        budget: &Budget,
    ) -> Stoppable<Option<Anchor>> {
        if self.method() != Method::InOrder {
            return Ok(None);
        }
        let mut images: Vec<_> =
            group.iter().map(|map| self.images(map, budget)).collect::<Stoppable<_>>()?;
        // A reflection may exchange two pieces, and then serves neither as the anchor.
        let keeps = |images: &[u32], kind: u32| {
            let place = self.kind_of.partition_point(|&other| other < kind);
            self.kind_of[images[place] as usize] == kind
        };
        let classes = |places: &[u32]| {
            places.len() as f64 / images.iter().filter(|it| keeps(it, places[0])).count() as f64
        };
        let singles = self.kind_of.chunk_by(|a, b| a == b);
        let singles = singles.filter(|places| self.kinds[places[0] as usize].copies == Some(1));
        let Some(&[kind, ..]) = singles.min_by(|a, b| classes(a).total_cmp(&classes(b))) else {
            return Ok(None);
        };
        images.retain(|images| keeps(images, kind));
        let mut members = FxHashMap::default();
        for place in (0..self.kind_of.len()).filter(|&option| self.kind_of[option] == kind) {
            let image = |member: usize| images[member][place] as usize;
            let items = |option: usize| self.cover.option(option);
            let is_first = (0..images.len()).all(|member| items(place) <= items(image(member)));
            let is_new = |&member: &usize| (0..member).all(|other| image(other) != image(member));
            let senders =
                if is_first { (0..images.len()).filter(is_new).collect() } else { vec![] };
            members.insert(place as u32, senders);
        }
        Ok(Some(Anchor { images, members }))
    }

    /// Where a map of the cells that keeps the puzzle sends each option.
    pub(super) fn images(&self, cell_map: &[usize], budget: &Budget) -> Stoppable<Vec<u32>> {
        let mut by_cells = FxHashMap::default();
        by_cells.reserve(self.kind_of.len());
        for (option, items) in (0u32..).zip(self.cover.options()) {
            budget.check()?;
            // The item of the piece itself, if it has one, comes after the cells.
            let kind = &self.kinds[self.kind(option as usize)];
            by_cells.insert((&items[..kind.tile.cells().len()], kind.is_gap), option);
        }
        let image = |option| {
            budget.check()?;
            let mut items: Vec<_> =
                self.cells(option).map(|cell| self.item_of[cell_map[cell]]).collect();
            items.sort_unstable();
            Ok(by_cells[&(&items[..], self.kinds[self.kind(option)].is_gap)])
        };
        (0..self.kind_of.len()).map(image).collect()
    }
}
