//! Absorbing Markov chains, solved exactly (Kemeny and Snell, 1960).
//!
//! The strongly connected parts are taken in the order that the walk can pass them. The chances
//! of entering a part at each state give the mean number of visits to each, by one sparse system;
//! and those give the time spent there, and the chances of entering the later parts.

mod amount;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use amount::Amount;
use num_bigint::BigInt;
use num_rational::BigRational;

use crate::limits::{Budget, Stoppable};
use crate::math::graph::{Adjacency, Graph};
use crate::math::linear::lifting::{Form, System};
use crate::math::real;

/// A walk from state 0, which reaches every state. It takes each move out of a state with a chance
/// in proportion to its weight, and ends where there is none.
pub struct Walk {
    pub moves: Graph,
    /// For each move; all are positive.
    pub weights: Vec<BigInt>,
    /// For each state. A goal has no move.
    pub is_goal: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Probability,
    Length,
}

/// Where a share of the walks goes when it leaves a part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outlet {
    Answer,
    State(u32),
}

struct Solver<'a> {
    walk: &'a Walk,
    adjacency: Adjacency,
    question: Question,
    /// For each state, the chance that the walk enters its part there.
    entering: Vec<Amount>,
    answer: Amount,
    budget: &'a Budget,
}

/// The equations of one part. An unknown is the mean number of visits to a state, over the total
/// weight of its moves.
struct Part {
    system: System,
    outlets: BTreeMap<Outlet, Form>,
    is_closed: bool,
}

/// Adds a multiple of an unknown. The unknowns come in order.
fn add_term(form: &mut Form, unknown: u32, coefficient: &BigInt) {
    match form.last_mut() {
        Some((last, sum)) if *last == unknown => *sum += coefficient,
        _ => form.push((unknown, coefficient.clone())),
    }
}

impl Walk {
    /// That of reaching a goal.
    pub fn probability(&self, budget: &Budget) -> Stoppable<BigRational> {
        if self.is_goal[0] {
            return Ok(BigInt::from(1).into());
        }
        Ok(self.answer(Question::Probability, budget)?.expect("only a length can be endless"))
    }

    /// The mean number of moves; `None` if the walk may go on forever.
    pub fn length(&self, budget: &Budget) -> Stoppable<Option<BigRational>> {
        self.answer(Question::Length, budget)
    }

    fn answer(&self, question: Question, budget: &Budget) -> Stoppable<Option<BigRational>> {
        budget.reserve_items::<Amount>(2 * self.moves.order)?;
        let mut entering = vec![Amount::default(); self.moves.order];
        entering[0] = Amount::new((1.into(), 1.into()));
        let adjacency = self.moves.adjacency();
        let answer = Amount::default();
        let mut solver = Solver { walk: self, adjacency, question, entering, answer, budget };
        for mut states in self.moves.strong_components() {
            budget.check()?;
            if solver.has_ended(states[0]) {
                continue;
            }
            states.sort_unstable();
            let part = solver.part(&states)?;
            match question {
                _ if !part.is_closed => solver.pass_through(&states, part)?,
                Question::Length => return Ok(None),
                Question::Probability => {}
            }
        }
        Ok(Some(solver.answer.in_lowest_terms()))
    }
}

impl Solver<'_> {
    fn has_ended(&self, state: u32) -> bool {
        self.adjacency.exits(state as usize).is_empty()
    }

    /// The states are in order.
    fn part(&self, states: &[u32]) -> Stoppable<Part> {
        let mut rows = vec![Form::new(); states.len()];
        let mut outlets = BTreeMap::<_, Form>::new();
        let mut is_closed = true;
        let mut minor_bits = 0.0;
        for (unknown, &state) in (0..).zip(states) {
            self.budget.check()?;
            let mut leaving = BigInt::ZERO;
            for exit in self.adjacency.exits(state as usize) {
                let weight = &self.walk.weights[exit.edge()];
                let mut flow_to =
                    |outlet| add_term(outlets.entry(outlet).or_default(), unknown, weight);
                if self.question == Question::Length {
                    flow_to(Outlet::Answer);
                }
                if exit.to == state {
                    continue;
                }
                leaving += weight;
                if let Ok(row) = states.binary_search(&exit.to) {
                    add_term(&mut rows[row], unknown, &-weight);
                    continue;
                }
                is_closed = false;
                if !self.has_ended(exit.to) {
                    flow_to(Outlet::State(exit.to));
                } else if self.question == Question::Probability
                    && self.walk.is_goal[exit.to as usize]
                {
                    flow_to(Outlet::Answer);
                }
            }
            // A minor counts forests, with at most one move from each state (Chaiken, 1982).
            if states.len() > 1 {
                minor_bits += real::ln(&leaving.clone().into()) / std::f64::consts::LN_2;
            }
            add_term(&mut rows[unknown as usize], unknown, &leaving);
        }
        Ok(Part { system: System { rows, right: Vec::new(), minor_bits }, outlets, is_closed })
    }

    /// Sends what enters a part on to its outlets.
    fn pass_through(&mut self, states: &[u32], mut part: Part) -> Stoppable<()> {
        let take = |&state: &u32| std::mem::take(&mut self.entering[state as usize]);
        let mut entering: Vec<_> = states.iter().map(take).collect();
        let (outlets, forms): (Vec<_>, Vec<_>) = part.outlets.into_iter().unzip();
        let amounts: Vec<_> = if let [alone] = &mut entering[..] {
            let unknown = std::mem::take(alone).over(&part.system.rows[0][0].1);
            forms.iter().map(|form| unknown.times(&form[0].1)).collect()
        } else if forms.is_empty() {
            Vec::new()
        } else {
            let scale;
            (part.system.right, scale) = Amount::over_one_denominator(entering);
            let values = part.system.solve(&forms, self.budget)?;
            values.into_iter().map(|(top, bottom)| Amount::new((top, bottom * &scale))).collect()
        };
        for (outlet, amount) in outlets.into_iter().zip(amounts) {
            self.budget.check()?;
            match outlet {
                Outlet::Answer => self.answer.add(amount),
                Outlet::State(state) => self.entering[state as usize].add(amount),
            }
        }
        Ok(())
    }
}
