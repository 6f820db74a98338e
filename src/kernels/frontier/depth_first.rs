//! Finds one solution by going depth first through a sweep's states, none of them twice.

use super::table::Table;
use super::{Choice, Next, Sweep};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable, Unit};

/// A choice that is yet to be followed.
struct Branch<K> {
    /// The number of steps taken, counting this choice.
    depth: usize,
    choice: Choice,
    next: Next<K>,
}

/// A complete search that can be run a little at a time.
pub struct DepthFirst<S: Sweep> {
    sweep: S,
    steps: Vec<S::Step>,
    /// The states that have been met before each step.
    seen: Vec<Table<S::State, ()>>,
    pending: Vec<Branch<S::State>>,
    path: Vec<Choice>,
    tried: u64,
}

impl<S: Sweep> DepthFirst<S> {
    pub fn new(sweep: S) -> Self {
        let empty_table = |_| {
            let mut table = Table::new();
            table.prepare(0);
            table
        };
        let root = Branch { depth: 0, choice: Choice::Nothing, next: Next::State(sweep.start()) };
        Self {
            steps: (0..sweep.steps()).map(|number| sweep.step(number)).collect(),
            seen: (0..sweep.steps()).map(empty_table).collect(),
            pending: vec![root],
            path: Vec::new(),
            tried: 0,
            sweep,
        }
    }

    /// The elements of a solution, if one turns up among so many more states.
    pub fn find_within(&mut self, states: u64, budget: &Budget) -> Stoppable<Outcome<Vec<u32>>> {
        budget.report(self.tried, None, Unit::States);
        for _ in 0..states {
            budget.check()?;
            let Some(Branch { depth, choice, next }) = self.pending.pop() else {
                return Ok(Outcome::Exhausted);
            };
            self.tried += 1;
            self.path.truncate(depth);
            self.path.push(choice);
            match next {
                Next::State(state) if depth < self.steps.len() => self.expand(depth, state),
                Next::State(state) if !self.sweep.is_solution(&state) => {}
                _ => {
                    let mut elements = Vec::new();
                    for choice in &self.path {
                        choice.add_to(&mut elements);
                    }
                    return Ok(Outcome::Found(elements));
                }
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn expand(&mut self, depth: usize, state: S::State) {
        let seen = &mut self.seen[depth];
        let known = seen.len();
        let is_new = seen.number(state.clone()) as usize == known;
        if is_new {
            self.sweep.choices(&self.steps[depth], &state, |choice, next| {
                self.pending.push(Branch { depth: depth + 1, choice, next });
            });
        }
    }
}
