//! Cuts a tree into subtrees, to count or list its solutions on every thread.

use std::collections::VecDeque;

use super::{Tree, Walker};
use crate::kernels::parallel;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable};

/// A search of fewer nodes is over before another thread could start.
const NOT_WORTH_THREADS: u64 = 2000;

/// The choices that lead to a subtree.
type Prefix = Vec<u32>;

/// Prefixes that divide the solutions among them: `wanted` or more, unless the tree is too small or
/// too thin.
fn divide<T: Tree>(tree: &T, wanted: usize, budget: &Budget) -> Stoppable<Vec<Prefix>> {
    const MOST_ROUNDS: usize = 64;
    let mut walker = Walker::new(tree.clone());
    let mut prefixes = vec![Prefix::new()];
    let mut choices = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let mut longer = Vec::new();
        let mut waiting = prefixes.len();
        let mut has_branched = false;
        for mut prefix in prefixes {
            waiting -= 1;
            // Forced choices are followed until the tree branches.
            loop {
                budget.check()?;
                walker.restart_at(&prefix);
                let has_plenty = longer.len() + waiting >= 4 * wanted;
                if has_plenty || walker.tree().known_count().is_some() {
                    longer.push(prefix);
                    break;
                }
                choices.clear();
                walker.tree().choices(&mut choices);
                if let [forced] = choices[..] {
                    prefix.push(forced);
                    continue;
                }
                longer.extend(choices.iter().map(|&choice| [&prefix[..], &[choice]].concat()));
                has_branched = true;
                break;
            }
        }
        prefixes = longer;
        if prefixes.len() >= wanted || !has_branched {
            break;
        }
    }
    Ok(prefixes)
}

/// One share of the number of solutions.
pub fn count<T: Tree>(tree: &T, share: Share, budget: &Budget) -> Stoppable<u128> {
    if share == Share::WHOLE
        && let Some(count) = Walker::new(tree.clone()).count_within(NOT_WORTH_THREADS, budget)?
    {
        return Ok(count);
    }
    let prefixes = divide(tree, share.parts_wanted(), budget)?;
    let count_below = |walker: &mut Walker<T>, prefix: &Prefix| {
        walker.restart_at(prefix);
        Ok(walker.count_within(u64::MAX, budget)?.expect("no search lasts for 2^64 nodes"))
    };
    share.sum_parts(&prefixes, budget, || Walker::new(tree.clone()), count_below)
}

/// Lists solutions on every thread, in an order that does not depend on the threads.
///
/// A fixed number of subtrees are open at a time. In each round every one of them is searched for
/// so many nodes, and their solutions are then given subtree by subtree. The rounds start short, so
/// that the first solution does not wait.
pub struct ParallelListing<T> {
    tree: T,
    unopened: std::vec::IntoIter<Prefix>,
    open: Vec<Walker<T>>,
    nodes_per_round: u64,
    found: VecDeque<Vec<u32>>,
}

impl<T: Tree> ParallelListing<T> {
    const OPEN_SUBTREES: usize = 32;
    const FIRST_ROUND: u64 = 64;
    const LONGEST_ROUND: u64 = 1 << 14;

    /// The tree is copied for each open subtree, so it should be small.
    pub fn new(tree: T, budget: &Budget) -> Stoppable<Self> {
        let prefixes = divide(&tree, Share::WHOLE.parts_wanted(), budget)?;
        Ok(Self {
            tree,
            unopened: prefixes.into_iter(),
            open: Vec::new(),
            nodes_per_round: Self::FIRST_ROUND,
            found: VecDeque::new(),
        })
    }

    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        while self.found.is_empty() {
            for prefix in self.unopened.by_ref().take(Self::OPEN_SUBTREES - self.open.len()) {
                let mut walker = Walker::new(self.tree.clone());
                walker.restart_at(&prefix);
                self.open.push(walker);
            }
            if self.open.is_empty() {
                return Ok(None);
            }
            self.run_round(budget)?;
        }
        Ok(self.found.pop_front())
    }

    fn run_round(&mut self, budget: &Budget) -> Stoppable<()> {
        let nodes = self.nodes_per_round;
        let search = |mut walker: Walker<T>| {
            let mut solutions = Vec::new();
            let found = |_: &T, choices: &[u32]| solutions.push(choices.to_vec());
            let has_ended = walker.each_within(nodes, budget, found)?;
            Ok((solutions, (!has_ended).then_some(walker)))
        };
        // Copies are searched, so that a listing that was interrupted loses no solution.
        let results: Stoppable<Vec<_>> = parallel::map_owned(self.open.clone(), search);
        let results = results?;
        self.open.clear();
        for (solutions, unfinished) in results {
            self.found.extend(solutions);
            self.open.extend(unfinished);
        }
        self.nodes_per_round = Self::LONGEST_ROUND.min(2 * nodes);
        Ok(())
    }
}
