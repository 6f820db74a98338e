//! Uses a region's symmetries to shorten the search for tilings.
//!
//! One piece is the *anchor*: one that is alone of its kind, or else whichever covers the cell that
//! most symmetries keep. It is laid in only one place of each class under the group, the one that
//! the search meets first. Each tiling that is found then stands for one tiling at every place of
//! that class (Scott, 1958).

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Layouts;
use crate::kernels::placing::cover::Method;
use crate::limits::{Budget, Stoppable};

/// For each place of the anchor: a member of the group that sends it to each place of its class, or
/// none if it is not the first of its class.
type Members = FxHashMap<u32, Vec<usize>>;

pub struct Anchor {
    /// For each member of the group, where it sends each option.
    images: Vec<Vec<u32>>,
    members: Members,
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
        members.expect("a tiling has the anchor").iter().map(|&member| {
            tiling.iter().map(|&option| self.images[member][option as usize]).collect()
        })
    }
}

impl Layouts {
    /// The classes of some options, of which every tiling has just one. Only the members of the
    /// group that keep them serve: a reflection may exchange a piece with another.
    fn members_for(&self, places: &[usize], images: &[Vec<u32>]) -> Members {
        let is_place = |option: u32| places.binary_search(&(option as usize)).is_ok();
        let keeps = |&member: &usize| places.iter().all(|&place| is_place(images[member][place]));
        let group: Vec<_> = (0..images.len()).filter(keeps).collect();
        let senders = |place: usize| {
            let image = |member: usize| images[member][place] as usize;
            let items = |option: usize| self.cover.option(option);
            if group.iter().any(|&member| items(image(member)) < items(place)) {
                return Vec::new();
            }
            let mut met = FxHashSet::default();
            group.iter().copied().filter(|&member| met.insert(image(member))).collect()
        };
        places.iter().map(|&place| (place as u32, senders(place))).collect()
    }

    /// `None` if the tilings are not found by backtracking, or no piece fits.
    pub(super) fn anchor(
        &self,
        group: &[Vec<usize>],
        budget: &Budget,
    ) -> Stoppable<Option<Anchor>> {
        let method = self.method();
        if method == Method::Frontier {
            return Ok(None);
        }
        let images: Vec<_> =
            group.iter().map(|map| self.images(map, budget)).collect::<Stoppable<_>>()?;
        let mut candidates = Vec::new();
        for kind in (0..self.kinds.len()).filter(|&kind| self.kinds[kind].copies == Some(1)) {
            budget.check()?;
            let first_from = |kind: usize| self.kind_of.partition_point(|&it| (it as usize) < kind);
            let places: Vec<_> = (first_from(kind)..first_from(kind + 1)).collect();
            candidates.push(self.members_for(&places, &images));
        }
        let keepers = |&cell: &usize| group.iter().filter(|map| map[cell] == cell).count();
        if candidates.is_empty()
            && let Some(center) = self.region.cells().max_by_key(keepers)
        {
            let covers_center = |&option: &usize| self.cells(option).any(|cell| cell == center);
            let places: Vec<_> = (0..self.kind_of.len()).filter(covers_center).collect();
            candidates.push(self.members_for(&places, &images));
        }
        candidates.retain(|members| !members.is_empty());
        let classes = |members: &Members| members.values().filter(|it| !it.is_empty()).count();
        if method == Method::Scarcest {
            // In a place that some symmetry keeps, the anchor does nothing to break that symmetry.
            // A search in order gains more from an anchor that it soon has to lay.
            let share = |members: &Members| classes(members) as f64 / members.len() as f64;
            let least = candidates.iter().map(share).fold(1.0, f64::min);
            candidates.retain(|members| share(members) <= 1.1 * least);
        }
        Ok(candidates.into_iter().min_by_key(classes).map(|members| Anchor { images, members }))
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
