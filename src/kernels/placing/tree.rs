//! Backtracking, written once: list the solutions of a tree of choices, find one, or count them in
//! parts.

use super::parts;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable, Unit};
use crate::math::random::Random;

/// A partial solution that can be extended by a choice, and taken back.
pub trait Tree: Clone + Send + Sync {
    fn is_solved(&self) -> bool;

    /// Adds the choices here, which divide the solutions among them. They depend only on the
    /// choices made so far.
    fn choices(&self, out: &mut Vec<u32>);

    fn enter(&mut self, choice: u32);

    /// Takes back the last choice.
    fn leave(&mut self, choice: u32);

    /// The number of solutions from here, if it is known without search.
    fn known_count(&self) -> Option<u64> {
        self.is_solved().then_some(1)
    }
}

/// How a search with limited patience ended.
pub enum Outcome<T> {
    Found(T),
    Exhausted,
    Tired,
}

impl<T> Outcome<T> {
    /// For a search whose patience was `UNLIMITED`.
    pub fn found(self) -> Option<T> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }
}

/// More nodes than any search will visit.
pub const UNLIMITED: u64 = u64::MAX;

/// A depth-first walk that can be resumed.
pub struct Walker<T> {
    tree: T,
    path: Vec<u32>,
    /// The untried choices of every node on the path, the next last, and where those of each node
    /// start.
    untried: Vec<u32>,
    starts: Vec<usize>,
    has_arrived: bool,
    visited: u64,
    shuffler: Option<Random>,
    /// The choices to try first on the way down, the next last.
    guide: Vec<u32>,
}

impl<T: Tree> Walker<T> {
    pub fn new(tree: T) -> Self {
        let (path, untried, starts) = Default::default();
        Self {
            tree,
            path,
            untried,
            starts,
            has_arrived: true,
            visited: 0,
            shuffler: None,
            guide: Vec::new(),
        }
    }

    /// A walk that goes first to this solution, where others are likely to lie near.
    pub fn starting_with(tree: T, mut solution: Vec<u32>) -> Self {
        solution.reverse();
        Self { guide: solution, ..Self::new(tree) }
    }

    /// The choices that make the next solution.
    pub fn next(&mut self, budget: &Budget) -> Stoppable<Option<&[u32]>> {
        Ok(self.seek(UNLIMITED, budget)?.found().map(|()| &self.path[..]))
    }

    fn seek(&mut self, node_limit: u64, budget: &Budget) -> Stoppable<Outcome<()>> {
        self.walk(self.visited.saturating_add(node_limit), budget, |tree, visited| {
            if visited % 4096 == 0 {
                budget.report(visited, None, Unit::States);
            }
            tree.is_solved().then_some(())
        })
    }

    /// Goes on to the next node that `stop` has an answer for, and will not go below it.
    fn walk<A>(
        &mut self,
        limit: u64,
        budget: &Budget,
        stop: impl Fn(&T, u64) -> Option<A>,
    ) -> Stoppable<Outcome<A>> {
        loop {
            budget.check()?;
            if self.has_arrived {
                if self.visited >= limit {
                    return Ok(Outcome::Tired);
                }
                let start = self.untried.len();
                self.starts.push(start);
                (self.has_arrived, self.visited) = (false, self.visited + 1);
                if let Some(answer) = stop(&self.tree, self.visited) {
                    return Ok(Outcome::Found(answer));
                }
                self.tree.choices(&mut self.untried);
                match &mut self.shuffler {
                    Some(random) => random.shuffle(&mut self.untried[start..]),
                    None => self.untried[start..].reverse(),
                }
                if let Some(first) = self.guide.pop() {
                    self.untried[start..].sort_by_key(|&choice| choice == first);
                }
            }
            let Some(&start) = self.starts.last() else { return Ok(Outcome::Exhausted) };
            if self.untried.len() > start
                && let Some(choice) = self.untried.pop()
            {
                self.tree.enter(choice);
                self.path.push(choice);
                self.has_arrived = true;
            } else {
                self.starts.pop();
                if let Some(choice) = self.path.pop() {
                    self.tree.leave(choice);
                }
            }
        }
    }

    /// Starts afresh, and will walk only what lies below these choices.
    fn restart_at(&mut self, prefix: &[u32]) {
        let shared = self.path.iter().zip(prefix).take_while(|(a, b)| a == b).count();
        self.path.drain(shared..).rev().for_each(|choice| self.tree.leave(choice));
        prefix[shared..].iter().for_each(|&choice| self.tree.enter(choice));
        self.path.extend(&prefix[shared..]);
        self.untried.clear();
        self.starts.clear();
        self.has_arrived = true;
    }

    /// The number of solutions not yet met, or `None` if that takes more than `node_limit` nodes.
    pub fn count_within(&mut self, node_limit: u64, budget: &Budget) -> Stoppable<Option<u128>> {
        let (limit, mut total) = (self.visited.saturating_add(node_limit), 0);
        loop {
            match self.walk(limit, budget, |tree, _| tree.known_count())? {
                Outcome::Found(count) => total += u128::from(count),
                Outcome::Exhausted => return Ok(Some(total)),
                Outcome::Tired => return Ok(None),
            }
        }
    }
}

/// One solution, of about `depth` choices.
///
/// One bad early choice can hold a depth-first search for ever, so the orderly walk takes turns
/// with short walks in random order, whose lengths follow Luby, Sinclair and Zuckerman (1993). The
/// orderly walk keeps it complete.
pub fn find<T: Tree>(
    tree: &T,
    depth: usize,
    node_limit: u64,
    budget: &Budget,
) -> Stoppable<Outcome<Vec<u32>>> {
    let (mut orderly, mut randomized) = (Walker::new(tree.clone()), Walker::new(tree.clone()));
    randomized.shuffler = Some(Random::new(1));
    let (mut round, mut length) = (1u64, 1u64);
    while orderly.visited < node_limit {
        randomized.restart_at(&[]);
        for walker in [&mut orderly, &mut randomized] {
            match walker.seek(length.saturating_mul(2 * depth as u64 + 200), budget)? {
                Outcome::Found(()) => return Ok(Outcome::Found(std::mem::take(&mut walker.path))),
                Outcome::Exhausted => return Ok(Outcome::Exhausted),
                Outcome::Tired => {}
            }
        }
        (round, length) = if 1 << round.trailing_zeros() == length {
            (round + 1, 1)
        } else {
            (round, 2 * length)
        };
    }
    Ok(Outcome::Tired)
}

/// Prefixes that divide the solutions among them: `wanted` or more, unless the tree is too small or
/// too thin.
fn divide<T: Tree>(tree: &T, wanted: usize, budget: &Budget) -> Stoppable<Vec<Vec<u32>>> {
    const MOST_ROUNDS: usize = 64;
    let (mut walker, mut prefixes, mut choices) =
        (Walker::new(tree.clone()), vec![Vec::new()], Vec::new());
    for _ in 0..MOST_ROUNDS {
        let (mut longer, mut waiting, mut has_grown) = (Vec::new(), prefixes.len(), false);
        for mut prefix in prefixes {
            waiting -= 1;
            loop {
                budget.check()?;
                walker.restart_at(&prefix);
                if walker.tree.known_count().is_some() || longer.len() + waiting >= 4 * wanted {
                    longer.push(prefix);
                    break;
                }
                choices.clear();
                walker.tree.choices(&mut choices);
                if let [forced] = choices[..] {
                    prefix.push(forced);
                    continue;
                }
                longer.extend(choices.iter().map(|&choice| [&prefix[..], &[choice]].concat()));
                has_grown = true;
                break;
            }
        }
        prefixes = longer;
        if prefixes.len() >= wanted || !has_grown {
            break;
        }
    }
    Ok(prefixes)
}

/// One share of the number of solutions, on every thread.
pub fn count<T: Tree>(tree: &T, share: Share, budget: &Budget) -> Stoppable<u128> {
    const NOT_WORTH_THREADS: u64 = 2000;
    if share == Share::WHOLE
        && let Some(count) = Walker::new(tree.clone()).count_within(NOT_WORTH_THREADS, budget)?
    {
        return Ok(count);
    }
    let below = |walker: &mut Walker<T>, prefix: &Vec<u32>| {
        walker.restart_at(prefix);
        Ok(walker.count_within(UNLIMITED, budget)?.unwrap_or_default())
    };
    parts::total(
        &divide(tree, parts::wanted(share), budget)?,
        share,
        budget,
        || Walker::new(tree.clone()),
        below,
    )
}
