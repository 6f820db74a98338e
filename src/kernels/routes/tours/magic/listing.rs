//! Lists magic tours. They are so rare that a search in order seldom meets one. So it takes turns
//! with many short searches in other orders, which for a knight keep to tours made of quartes. Only
//! the search in order is complete.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::numbering::Numbering;
use super::quartes::Quartes;
use super::{MagicTours, Route};
use crate::kernels::backtracking::{Luby, Walker};
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit};

impl MagicTours {
    pub fn list(self: &Arc<Self>) -> Stoppable<Listing> {
        self.check_size()?;
        Ok(Listing {
            tours: self.clone(),
            in_order: Some(Walker::new(Numbering::new(self.clone(), 0))),
            lengths: Luby::default(),
            rounds: 0,
            nodes: 0,
            seen: FxHashSet::default(),
            ready: VecDeque::new(),
        })
    }

    /// The turns, mirror images and reverses of a magic tour that are magic too, and have the ends
    /// and the symmetry that are asked for.
    fn wanted_images(&self, route: &[u32]) -> Vec<Route> {
        let image = |map: &Vec<u32>| route.iter().map(|&vertex| map[vertex as usize]).collect();
        let mut images: Vec<Route> = self.symmetries.iter().map(image).collect();
        if self.is_reversible() {
            let mut reverses = images.clone();
            reverses.iter_mut().for_each(|route| route.reverse());
            images.extend(reverses);
        }
        images.retain(|it| self.allows_ends(it[0], it[it.len() - 1]) && self.is_symmetric(it));
        images
    }

    /// The magic tours that one short search meets.
    fn guess(self: &Arc<Self>, seed: u64, nodes: u64, budget: &Budget) -> Stoppable<Vec<Route>> {
        let mut routes = Vec::new();
        if self.has_quartes {
            let tree = Quartes::new(self.clone(), seed);
            Walker::new(tree).each_within(nodes, budget, |tree, _| routes.push(tree.route()))?;
        } else {
            let tree = Numbering::new(self.clone(), seed);
            let tree = if self.is_full() && seed.is_multiple_of(2) { tree.paired() } else { tree };
            Walker::new(tree).each_within(nodes, budget, |tree, _| routes.push(tree.route()))?;
        }
        Ok(routes)
    }
}

/// Where a listing stands.
pub struct Listing {
    tours: Arc<MagicTours>,
    /// `None` once it has met every tour.
    in_order: Option<Walker<Numbering>>,
    lengths: Luby,
    rounds: u64,
    nodes: u64,
    seen: FxHashSet<Route>,
    ready: VecDeque<Route>,
}

impl Listing {
    const SEARCHES_PER_ROUND: u64 = 16;
    const SHORTEST_SEARCH: u64 = 2000;

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Route>> {
        while self.ready.is_empty() && self.in_order.is_some() {
            self.run_round(budget)?;
        }
        Ok(self.ready.pop_front())
    }

    fn run_round(&mut self, budget: &Budget) -> Stoppable<()> {
        let tours = &self.tours;
        // Nothing changes until the searches are over, so an interrupted round is run again whole.
        let mut lengths = self.lengths.clone();
        let nodes = lengths.next() * Self::SHORTEST_SEARCH;
        let seed = |number: usize| 1 + self.rounds * Self::SEARCHES_PER_ROUND + number as u64;
        let guess = |number| tours.guess(seed(number), nodes, budget);
        let mut routes = parallel::map(Self::SEARCHES_PER_ROUND as usize, guess)?.concat();
        // On boards with quartes the search in order is far from ending, and gets less of the work.
        let share = if tours.has_quartes { 2 } else { Self::SEARCHES_PER_ROUND };
        let Some(mut in_order) = self.in_order.clone() else { return Ok(()) };
        let has_ended =
            in_order.each_within(share * nodes, budget, |tree, _| routes.push(tree.route()))?;
        self.in_order = (!has_ended).then_some(in_order);
        let wanted = routes.iter().flat_map(|route| tours.wanted_images(route));
        self.ready.extend(wanted.filter(|route| self.seen.insert(route.clone())));
        self.lengths = lengths;
        self.rounds += 1;
        self.nodes += (Self::SEARCHES_PER_ROUND + share) * nodes;
        budget.report(self.nodes, None, Unit::States);
        Ok(())
    }
}
