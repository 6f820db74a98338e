//! The cycles of a graph as a sweep (Knuth's SIMPATH and DYNAHAM).
//!
//! Vertices are removed one at a time, each choosing its edges to those that remain. All that the
//! future needs to know of those choices is, for each vertex of the frontier, whether it is bare,
//! full, or the end of a path, and which vertex is that path's other end.
//!
//! Tours and paths become cycles by way of an added vertex that joins their ends. The elements of a
//! solution are the cycle's edges, so a cycle counts once whatever its direction.

mod plan;
mod shares;
mod state;

use std::marker::PhantomData;

use num_bigint::BigUint;

pub use plan::{Plan, Visit};
use state::{Packed, Rule};

use crate::kernels::frontier::{self, Builder, Choice, DepthFirst, Next, Sweep};
use crate::kernels::share::{Portion, Share};
use crate::limits::{Budget, Stoppable};
use crate::math::graph::Graph;

/// A plan, with the word `K` that its states are packed in.
pub struct CycleSweep<K> {
    plan: Plan,
    word: PhantomData<K>,
}

/// A plan for a diagram, unless it plainly has more than so many states.
pub fn plan_within(
    graph: &Graph,
    visit: Visit,
    most_states: u64,
    budget: &Budget,
) -> Stoppable<Option<Plan>> {
    // A first estimate can be this many times too high.
    const MARGIN: f64 = 16.0;
    Plan::within(graph, visit, MARGIN * most_states as f64, budget)
}

impl Plan {
    /// The same sweep, whose solutions have `sources[edge]` for each edge. Edges past the end of
    /// `sources` belong to the first step, are on every cycle, and are left out.
    pub fn renumbered(mut self, sources: &[u32]) -> Self {
        for step in &mut self.steps {
            for (_, edge) in &mut step.edges {
                match sources.get(*edge as usize) {
                    Some(&source) => *edge = source,
                    None => step.is_hidden = true,
                }
            }
        }
        self
    }

    fn sweep<K: Packed>(self) -> CycleSweep<K> {
        CycleSweep { plan: self, word: PhantomData }
    }

    fn fits_one_word(&self) -> bool {
        self.width <= u64::SLOTS
    }

    fn count_all(self, budget: &Budget) -> Stoppable<BigUint> {
        if self.fits_one_word() {
            frontier::count(&self.sweep::<u64>(), budget)
        } else {
            frontier::count(&self.sweep::<u128>(), budget)
        }
    }

    pub fn count(mut self, share: Share, budget: &Budget) -> Stoppable<Portion> {
        let Some(splits) = self.splits(share.of) else {
            return share.undivided(|| self.count_all(budget));
        };
        self.restrict(&splits, share);
        self.count_all(budget).map(Portion::Divided)
    }

    pub fn builder(self) -> Box<dyn Builder> {
        if self.fits_one_word() {
            frontier::builder(self.sweep::<u64>())
        } else {
            frontier::builder(self.sweep::<u128>())
        }
    }

    pub fn depth_first(self) -> DepthFirst<CycleSweep<u128>> {
        DepthFirst::new(self.sweep())
    }
}

impl<K: Packed> Sweep for CycleSweep<K> {
    type State = K;
    type Step = Rule<K>;

    fn steps(&self) -> usize {
        self.plan.steps.len()
    }

    fn start(&self) -> K {
        K::default()
    }

    fn step(&self, number: usize) -> Rule<K> {
        Rule::new(&self.plan.steps[number])
    }

    #[inline(always)]
    fn choices(&self, rule: &Rule<K>, state: &K, visit: impl FnMut(Choice, Next<K>)) {
        rule.apply(*state, visit);
    }

    fn most_choices(&self, rule: &Rule<K>) -> u64 {
        rule.most_choices()
    }

    #[inline(always)]
    fn invariant(&self, rule: &Rule<K>, state: &K) -> K {
        rule.invariant(*state)
    }

    /// A solution is whole only at the step that closes its cycle.
    fn is_solution(&self, _: &K) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::routes::subsets;
    use crate::kernels::routes::walk::Ends;
    use crate::math::random::Random;

    fn random_graph(random: &mut Random) -> Graph {
        let order = 3 + random.below(9);
        let edges = (0..3 * order).map(|_| [0; 2].map(|_| random.below(order) as u32));
        Graph::undirected(order, edges.filter(|[a, b]| a != b).collect())
    }

    /// Only searches too long for a test choose the wide word, so here it is forced.
    #[test]
    fn both_words_count_as_the_subsets_do() -> Stoppable<()> {
        let budget = &Budget::default();
        let mut random = Random::new(1);
        let mut total = BigUint::ZERO;
        for _ in 0..60 {
            let graph = random_graph(&mut random);
            let directed = subsets::count(&graph, Ends::CLOSED, subsets::Visit::All, budget)?;
            let wanted = directed >> 1u8;
            let plan = || Plan::new(&graph, Visit::All, budget).unwrap().unwrap();
            assert_eq!(frontier::count(&plan().sweep::<u64>(), budget)?, wanted, "{graph:?}");
            assert_eq!(frontier::count(&plan().sweep::<u128>(), budget)?, wanted, "{graph:?}");
            total += wanted;
        }
        assert!(total > BigUint::from(1000u32));
        Ok(())
    }

    /// Small graphs are never worth dividing, so here the splits are forced.
    #[test]
    fn any_splits_give_shares_that_add_up() -> Stoppable<()> {
        let budget = &Budget::default();
        let mut random = Random::new(2);
        for _ in 0..200 {
            let graph = random_graph(&mut random);
            let visit = [Visit::All, Visit::Only(0)][random.below(2)];
            let plan = || Plan::new(&graph, visit, budget).unwrap().unwrap();
            let mut splits = plan().possible_splits();
            random.shuffle(&mut splits);
            let of = 1 + random.below(1 << splits.len().min(4));
            let mut total = BigUint::ZERO;
            for index in 0..of {
                let mut plan = plan();
                plan.restrict(&splits, Share { index, of });
                total += plan.count_all(budget)?;
            }
            assert_eq!(total, plan().count_all(budget)?, "{graph:?}");
        }
        Ok(())
    }
}
