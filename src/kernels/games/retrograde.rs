//! Works a game backwards from its ends (Zermelo, 1913), which also judges positions that repeat.
//!
//! The ends are taken from the largest stake down. A position is settled by its first move that
//! leads to a loss, since no later one wins more; or by the last of its moves, if all lead to wins.
//! What is never settled is worth 0.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Positions, Score, Search, Step};
use crate::kernels::search::Id;
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;
use crate::math::sorting::StableSort;

type Reached = IndexSet<Id, FxBuildHasher>;

/// Finds all that a position reaches, unless that is more than so many positions, and settles them.
pub struct Reach {
    reached: Reached,
    expanded: usize,
    most: usize,
}

impl Reach {
    pub fn new(root: Id, most: usize) -> Self {
        Self { reached: Reached::from_iter([root]), expanded: 0, most }
    }
}

impl<S: Score> Search<S> for Reach {
    type Output = Option<Retrograde>;

    fn advance(
        &mut self,
        positions: &mut Positions<S>,
        budget: &Budget,
    ) -> Stoppable<Step<Self::Output>> {
        while let Some(&position) = self.reached.get_index(self.expanded) {
            budget.check()?;
            if self.reached.len() > self.most {
                return Ok(Step::Done(None));
            }
            if !positions.is_expanded(position) {
                return Ok(Step::Expand(position));
            }
            self.reached.extend(positions.moves_from(position));
            self.expanded += 1;
        }
        let reached = std::mem::take(&mut self.reached);
        Ok(Step::Done(Some(Retrograde::new(reached, positions, budget)?)))
    }
}

/// The order in which positions were settled.
pub struct Retrograde {
    reached: Reached,
    ranks: Vec<usize>,
}

impl Retrograde {
    fn new<S: Score>(
        reached: Reached,
        positions: &mut Positions<S>,
        budget: &Budget,
    ) -> Stoppable<Self> {
        // For each position, its moves that are not yet settled; 0 once it is settled itself.
        let mut open: Vec<_> = reached.iter().map(|&it| positions.moves_from(it).len()).collect();
        budget.reserve_items::<[u64; 2]>(open.iter().sum())?;
        let mut edges = Vec::new();
        for (from, &position) in (0..).zip(&reached) {
            budget.check()?;
            let place = |next| reached.get_index_of(next).expect("all was reached") as u32;
            edges.extend(positions.moves_from(position).iter().map(|next| [place(next), from]));
        }
        let origins = Graph { order: reached.len(), directed: true, edges }.adjacency();

        let score_of = |end: usize| positions.value(reached[end]).expect("an end has its score");
        let ends = (0..reached.len()).filter(|&end| open[end] == 0 && *score_of(end) != S::zero());
        let mut ends: Vec<_> =
            ends.map(|end| (score_of(end).opposite().max(score_of(end).clone()), end)).collect();
        ends.stable_sort_by(|a, b| b.0.cmp(&a.0));
        let mut settled = Vec::new();
        let mut ranks = vec![0; reached.len()];
        for level in ends.chunk_by(|a, b| a.0 == b.0) {
            let stake = &level[0].0;
            let mut next = settled.len();
            settled.extend(level.iter().map(|&(_, end)| end));
            while let Some(&to) = settled.get(next) {
                budget.check()?;
                next += 1;
                ranks[to] = next;
                let is_loss = positions.value(reached[to]) != Some(stake);
                for from in origins.neighbors(to) {
                    if open[from] == 0 {
                        continue;
                    }
                    open[from] = if is_loss { 0 } else { open[from] - 1 };
                    if open[from] == 0 {
                        positions.settle(
                            reached[from],
                            if is_loss { stake.clone() } else { stake.opposite() },
                        );
                        settled.push(from);
                    }
                }
            }
        }
        for drawn in (0..reached.len()).filter(|&it| open[it] > 0) {
            positions.settle(reached[drawn], S::zero());
        }
        Ok(Self { reached, ranks })
    }

    /// Among positions of one value, one of lower rank is no farther from the end. So a winner who
    /// always moves to the lowest does end the game.
    pub fn rank(&self, position: Id) -> usize {
        self.reached.get_index_of(&position).map_or(usize::MAX, |place| self.ranks[place])
    }
}
