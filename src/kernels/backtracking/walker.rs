//! A depth-first search of a tree that can be stopped and resumed.

use super::Tree;
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::random::Random;

const NODES_PER_REPORT: u64 = 4096;

#[derive(Clone)]
pub struct Walker<T> {
    tree: T,
    /// The choices that lead to the present node.
    path: Vec<u32>,
    /// The untried choices of every node on the path, the next last.
    untried: Vec<u32>,
    /// Where those of each node start.
    starts: Vec<usize>,
    /// Whether the present node has yet to be looked at.
    is_new_node: bool,
    visited: u64,
    shuffler: Option<Random>,
    /// The choices to try first on the way down, the next last.
    guide: Vec<u32>,
}

impl<T: Tree> Walker<T> {
    pub fn new(tree: T) -> Self {
        Self {
            tree,
            path: Vec::new(),
            untried: Vec::new(),
            starts: Vec::new(),
            is_new_node: true,
            visited: 0,
            shuffler: None,
            guide: Vec::new(),
        }
    }

    /// A search that takes each node's choices in random order.
    pub(super) fn shuffled(tree: T) -> Self {
        Self { shuffler: Some(Random::new(1)), ..Self::new(tree) }
    }

    /// A search that goes first to this solution, where others are likely to lie near.
    pub fn starting_with(tree: T, mut solution: Vec<u32>) -> Self {
        solution.reverse();
        Self { guide: solution, ..Self::new(tree) }
    }

    /// The tree at the present node, which after a find is the solution.
    pub fn tree(&self) -> &T {
        &self.tree
    }

    pub(super) fn visited(&self) -> u64 {
        self.visited
    }

    /// The choices that make the next solution.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<&[u32]>> {
        match self.next_within(u64::MAX, budget)? {
            Outcome::Found(choices) => Ok(Some(choices)),
            Outcome::Exhausted => Ok(None),
            Outcome::GaveUp => unreachable!("no search lasts for 2^64 nodes"),
        }
    }

    /// The same, if it is found within so many more nodes. A search that gave up can go on.
    pub fn next_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Outcome<&[u32]>> {
        let limit = self.visited.saturating_add(nodes);
        let outcome = self.advance(limit, budget, |tree, visited| {
            if visited % NODES_PER_REPORT == 0 {
                budget.report(visited, None, Unit::States);
            }
            tree.is_solved().then_some(())
        })?;
        Ok(outcome.map(|()| &self.path[..]))
    }

    /// Gives each solution that is met within so many more nodes, as the tree there and its
    /// choices. Tells whether the search has ended.
    pub fn each_within(
        &mut self,
        nodes: u64,
        budget: &Budget,
        mut found: impl FnMut(&T, &[u32]),
    ) -> Stoppable<bool> {
        let limit = self.visited + nodes;
        loop {
            match self.next_within(limit - self.visited, budget)?.map(drop) {
                Outcome::Found(()) => found(&self.tree, &self.path),
                Outcome::Exhausted => return Ok(true),
                Outcome::GaveUp => return Ok(false),
            }
        }
    }

    /// The number of solutions not yet met, if counting them takes at most so many nodes.
    pub fn count_within(&mut self, nodes: u64, budget: &Budget) -> Stoppable<Option<u128>> {
        let limit = self.visited.saturating_add(nodes);
        let mut total = 0;
        loop {
            match self.advance(limit, budget, |tree, _| tree.known_count())? {
                Outcome::Found(count) => total += u128::from(count),
                Outcome::Exhausted => return Ok(Some(total)),
                Outcome::GaveUp => return Ok(None),
            }
        }
    }

    /// Starts afresh, and will search only what lies below these choices.
    pub(super) fn restart_at(&mut self, prefix: &[u32]) {
        let shared = self.path.iter().zip(prefix).take_while(|(a, b)| a == b).count();
        for choice in self.path.drain(shared..).rev() {
            self.tree.leave(choice);
        }
        for &choice in &prefix[shared..] {
            self.tree.enter(choice);
            self.path.push(choice);
        }
        self.untried.clear();
        self.starts.clear();
        self.is_new_node = true;
    }

    /// Goes on to the next node that `answer` has an answer for, and will not go below it.
    fn advance<A>(
        &mut self,
        limit: u64,
        budget: &Budget,
        answer: impl Fn(&T, u64) -> Option<A>,
    ) -> Stoppable<Outcome<A>> {
        loop {
            budget.check()?;
            if self.is_new_node {
                if self.visited >= limit {
                    return Ok(Outcome::GaveUp);
                }
                self.starts.push(self.untried.len());
                self.is_new_node = false;
                self.visited += 1;
                if let Some(answer) = answer(&self.tree, self.visited) {
                    return Ok(Outcome::Found(answer));
                }
                self.add_choices();
            }
            let Some(&start) = self.starts.last() else { return Ok(Outcome::Exhausted) };
            if self.untried.len() > start
                && let Some(choice) = self.untried.pop()
            {
                self.tree.enter(choice);
                self.path.push(choice);
                self.is_new_node = true;
            } else {
                self.starts.pop();
                if let Some(choice) = self.path.pop() {
                    self.tree.leave(choice);
                }
            }
        }
    }

    #[inline(always)]
    fn add_choices(&mut self) {
        let start = self.untried.len();
        self.tree.choices(&mut self.untried);
        let added = &mut self.untried[start..];
        match &mut self.shuffler {
            Some(random) => random.shuffle(added),
            // They are taken from the end.
            None => added.reverse(),
        }
        if let Some(first) = self.guide.pop() {
            added.sort_by_key(|&choice| choice == first);
        }
    }
}
