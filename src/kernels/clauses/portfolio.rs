//! Two solvers of different styles, since on a hard formula either may be several times the faster.
//!
//! The second joins when the first has not answered soon. They then run in rounds of so many
//! conflicts each, on two threads if there are two, and exchange short clauses after each round.
//! The first's answer is taken if it has one at the end of a round. So the threads change nothing
//! but the time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::batsat::{Batsat, Style};
use super::{ClauseSolver, Cnf, Literal};
use crate::kernels::{Outcome, parallel};
use crate::limits::{Budget, Stoppable};

/// The conflicts that the first has alone, and those of the first round.
const HEAD_START: u64 = 300;

pub struct Portfolio {
    style: Style,
    first: Batsat,
    second: Option<Batsat>,
    /// Stops the second, whose state then depends on the clock, so that it must be dropped.
    is_canceled: Arc<AtomicBool>,
    has_second_answered: bool,
    /// Those of the first's forerunners.
    earlier_conflicts: u64,
    earlier_propagations: u64,
    budget: Budget,
}

impl Portfolio {
    pub fn new(seed: Option<u64>, budget: &Budget) -> Self {
        let style = Style::Saving(seed);
        Self {
            style,
            first: Batsat::new(style, Arc::default(), budget),
            second: None,
            is_canceled: Arc::default(),
            has_second_answered: false,
            earlier_conflicts: 0,
            earlier_propagations: 0,
            budget: budget.clone(),
        }
    }

    fn answerer(&self) -> &Batsat {
        self.second.as_ref().filter(|_| self.has_second_answered).unwrap_or(&self.first)
    }

    fn share_lessons(&mut self, cnf: &mut Cnf) {
        for solver in std::iter::once(&mut self.first).chain(&mut self.second) {
            for clause in solver.lessons() {
                cnf.add(&clause);
            }
        }
        self.second.take_if(|second| second.is_clogged());
        if self.first.is_clogged() {
            self.earlier_conflicts += self.first.conflicts();
            self.earlier_propagations += self.first.propagations();
            self.first = Batsat::new(self.style, Arc::default(), &self.budget);
        }
    }

    fn round(
        &mut self,
        cnf: &mut Cnf,
        assumptions: &[Literal],
        conflicts: u64,
    ) -> Stoppable<Outcome<()>> {
        self.share_lessons(cnf);
        let Self { first, second, is_canceled, budget, .. } = self;
        is_canceled.store(false, Relaxed);
        let partner =
            second.get_or_insert_with(|| Batsat::new(Style::Eager, is_canceled.clone(), budget));
        let outcomes =
            parallel::map_owned(vec![(first, true), (partner, false)], |(solver, is_first)| {
                let outcome = solver.solve(cnf, assumptions, conflicts)?;
                if is_first && outcome != Outcome::GaveUp {
                    is_canceled.store(true, Relaxed);
                }
                Ok(outcome)
            })?;
        self.has_second_answered = outcomes[0] == Outcome::GaveUp;
        if !self.has_second_answered {
            self.second = None;
        }
        Ok(outcomes[usize::from(self.has_second_answered)].clone())
    }
}

impl ClauseSolver for Portfolio {
    fn load(&mut self, cnf: &Cnf) -> Stoppable<()> {
        self.first.catch_up(cnf)
    }

    fn solve(
        &mut self,
        cnf: &mut Cnf,
        assumptions: &[Literal],
        conflicts: u64,
    ) -> Stoppable<Outcome<()>> {
        self.has_second_answered = false;
        if self.first.is_clogged() {
            self.share_lessons(cnf);
        }
        let mut done = HEAD_START.min(conflicts);
        let mut outcome = self.first.solve(cnf, assumptions, done)?;
        while outcome == Outcome::GaveUp && done < conflicts {
            // A long round lets the solvers keep more, and a short one wastes less at the end.
            let turn = (HEAD_START + done / 3).min(conflicts - done);
            outcome = self.round(cnf, assumptions, turn)?;
            done += turn;
        }
        Ok(outcome)
    }

    fn holds(&self, literal: Literal) -> bool {
        self.answerer().holds(literal)
    }

    fn is_fixed(&self, literal: Literal) -> bool {
        self.first.is_fixed(literal)
    }

    fn core(&self) -> Vec<Literal> {
        self.answerer().core()
    }

    fn conflicts(&self) -> u64 {
        self.earlier_conflicts + self.first.conflicts()
    }

    fn propagations(&self) -> u64 {
        self.earlier_propagations + self.first.propagations()
    }
}
