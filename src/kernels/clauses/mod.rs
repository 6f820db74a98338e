//! Clause learning: formulas in conjunctive normal form, and a solver for them behind a small
//! trait.

mod batsat;
mod cnf;
mod connected;
mod portfolio;

use std::ops::Not;

pub use cnf::Cnf;
pub use connected::Region;

use super::Outcome;
use crate::limits::{Budget, Stoppable};

/// A variable or its negation. Variable 0 is always true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub fn variable(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u32::from(is_negated))
    }

    /// As DIMACS writes it, with variables from 1.
    pub fn number(self) -> i64 {
        let number = self.variable() as i64 + 1;
        if self.is_negated() { -number } else { number }
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// A solver that keeps its clauses, and what it has learned, from one call to the next. What it
/// does depends only on its seed and its calls.
pub trait ClauseSolver {
    /// Takes the variables and the clauses that its formula has gained.
    fn load(&mut self, cnf: &Cnf) -> Stoppable<()>;

    /// Looks for a model in which the assumptions hold, for about so many conflicts. It may add
    /// clauses that follow from the others.
    fn solve(
        &mut self,
        cnf: &mut Cnf,
        assumptions: &[Literal],
        conflicts: u64,
    ) -> Stoppable<Outcome<()>>;

    /// In the last model that was found.
    fn holds(&self, literal: Literal) -> bool;

    /// Whether it holds in every model, as far as is known without search.
    fn is_fixed(&self, literal: Literal) -> bool;

    /// After `Exhausted`: some of the assumptions, which cannot hold together.
    fn core(&self) -> Vec<Literal>;

    fn conflicts(&self) -> u64;

    /// How many literals it has set, which is the best measure of its time.
    fn propagations(&self) -> u64;
}

/// With a seed, it tries variables and signs in an order drawn from it.
pub fn solver(seed: Option<u64>, budget: &Budget) -> Box<dyn ClauseSolver> {
    Box::new(portfolio::Portfolio::new(seed, budget))
}
