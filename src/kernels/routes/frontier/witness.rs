//! Finds one cycle by going depth first through the frontier's states, none of them twice.

use rustc_hash::FxHashSet;

use super::plan::Plan;
use super::state::{Choice, Rule};
use crate::limits::{Budget, Stoppable, Unit};

/// A complete search that can be run a little at a time.
pub struct Witness<'a> {
    rules: Vec<Rule<'a, u128>>,
    seen: Vec<FxHashSet<u128>>,
    /// How many steps are done, the state that they reach, and the last one's choice.
    pending: Vec<(usize, Option<u128>, Choice)>,
    choices: Vec<Choice>,
    tried: u64,
}

impl<'a> Witness<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let (rules, seen) = (
            plan.steps.iter().map(Rule::new).collect(),
            vec![FxHashSet::default(); plan.steps.len()],
        );
        Self { rules, seen, pending: vec![(0, Some(0), [None; 2])], choices: Vec::new(), tried: 0 }
    }

    /// The edges of a cycle, if one turns up among the next `effort` states.
    pub fn advance(&mut self, effort: u64, budget: &Budget) -> Stoppable<Option<Vec<u32>>> {
        budget.report(self.tried, None, Unit::States);
        for _ in 0..effort {
            budget.check()?;
            let Some((done, state, choice)) = self.pending.pop() else { break };
            self.tried += 1;
            self.choices.truncate(done);
            self.choices.push(choice);
            let Some(state) = state else {
                return Ok(Some(self.choices.iter().flatten().flatten().copied().collect()));
            };
            if done < self.rules.len() && self.seen[done].insert(state) {
                self.rules[done]
                    .apply(state, |next, choice| self.pending.push((done + 1, next, choice)));
            }
        }
        Ok(None)
    }

    pub fn is_exhausted(&self) -> bool {
        self.pending.is_empty()
    }
}
