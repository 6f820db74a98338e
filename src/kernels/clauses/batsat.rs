//! The solver of the `batsat` crate, a port of MiniSat (Eén and Sörensson, 2003).

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::connected::{Region, Regions};
use super::{Cnf, Literal};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

const CONFLICTS_PER_REPORT: u64 = 256;
/// It keeps so many learned clauses, or a third as many as the formula has.
const LEAST_KEPT: usize = 3_000;
/// A learned clause that is no longer is worth telling another solver.
const LONGEST_SHARED: usize = 3;

/// Which value a variable is first tried with.
#[derive(Clone, Copy)]
pub enum Style {
    /// The one that it had last; at first true, or with a seed either.
    Saving(Option<u64>),
    /// The same, but always true if that gives a key a value: the one that is most in dispute.
    Eager,
}

struct Watch {
    budget: Budget,
    conflicts: u64,
    most_conflicts: u64,
    is_canceled: Arc<AtomicBool>,
    short_clauses: Vec<Vec<Lit>>,
    binary_clauses: usize,
}

impl Callbacks for Watch {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.conflicts += 1;
        self.binary_clauses += usize::from(clause.len() == 2);
        if clause.len() <= LONGEST_SHARED {
            self.short_clauses.push(clause.to_vec());
        }
        if self.conflicts.is_multiple_of(CONFLICTS_PER_REPORT) {
            self.budget.advance_dead_ends(CONFLICTS_PER_REPORT);
        }
    }

    fn stop(&self) -> bool {
        self.conflicts > self.most_conflicts
            || self.is_canceled.load(Relaxed)
            || self.budget.check().is_err()
    }
}

pub struct Batsat {
    solver: Solver<Watch>,
    style: Style,
    /// The solver's literal for each variable. It first tries its own as false.
    literals: Vec<Lit>,
    /// How many of the formula's clauses it has.
    clauses: usize,
    random: Option<Random>,
    buffer: Vec<Lit>,
    regions: Regions,
}

impl Batsat {
    /// It gives up soon after the flag is set.
    pub fn new(style: Style, is_canceled: Arc<AtomicBool>, budget: &Budget) -> Self {
        let mut options =
            SolverOpts { min_learnts_lim: LEAST_KEPT as i32, ..SolverOpts::default() };
        let mut random = None;
        match style {
            Style::Saving(None) => {}
            Style::Saving(Some(seed)) => {
                options.rnd_init_act = true;
                options.random_seed = 1.0 + random.insert(Random::new(seed)).below(1 << 30) as f64;
            }
            Style::Eager => {
                options.random_var_freq = 0.02;
            }
        }
        let watch = Watch {
            budget: budget.clone(),
            conflicts: 0,
            most_conflicts: 0,
            is_canceled,
            short_clauses: Vec::new(),
            binary_clauses: 0,
        };
        Self {
            solver: Solver::new(options, watch),
            style,
            literals: Vec::new(),
            clauses: 0,
            random,
            buffer: Vec::new(),
            regions: Regions::default(),
        }
    }

    fn own(&self, literal: Literal) -> Lit {
        let own = self.literals[literal.variable()];
        if literal.is_negated() { !own } else { own }
    }

    fn literal_of(&self, own: Lit) -> Literal {
        let variable = own.var().idx();
        Literal(2 * variable).negated_if(own != self.literals[variable as usize])
    }

    fn fill_buffer(&mut self, literals: &[Literal]) {
        self.buffer.clear();
        for &literal in literals {
            self.buffer.push(self.own(literal));
        }
    }

    /// Takes the variables and the clauses that the formula has gained.
    pub fn catch_up(&mut self, cnf: &Cnf) -> Stoppable<()> {
        while self.literals.len() < cnf.variables() {
            self.solver.cb().budget.check()?;
            let sign = self.random.as_mut().is_some_and(|random| random.below(2) == 0);
            let is_eager = matches!(self.style, Style::Eager) && cnf.is_choice(self.literals.len());
            let always = if is_eager { lbool::FALSE } else { lbool::UNDEF };
            self.literals.push(Lit::new(self.solver.new_var(always, true), sign));
        }
        while self.clauses < cnf.len() && !self.solver.cb().is_canceled.load(Relaxed) {
            self.solver.cb().budget.check()?;
            self.fill_buffer(cnf.clause(self.clauses));
            self.solver.add_clause_reuse(&mut self.buffer);
            self.clauses += 1;
        }
        for Region { guard, present, neighbors } in &cnf.regions[self.regions.count()..] {
            let present = present.iter().map(|&literal| self.own(literal)).collect();
            let region = Region { guard: self.own(*guard), present, neighbors: neighbors.clone() };
            self.regions.add(region);
        }
        Ok(())
    }

    pub fn solve(
        &mut self,
        cnf: &Cnf,
        assumptions: &[Literal],
        conflicts: u64,
    ) -> Stoppable<Outcome<()>> {
        self.catch_up(cnf)?;
        let watch = self.solver.cb_mut();
        watch.most_conflicts = watch.conflicts.saturating_add(conflicts);
        self.fill_buffer(assumptions);
        let result = self.solver.solve_limited_th(&mut self.regions, &self.buffer);
        self.solver.cb().budget.check()?;
        Ok(match result {
            _ if result == lbool::TRUE => Outcome::Found(()),
            _ if result == lbool::FALSE => Outcome::Exhausted,
            _ => Outcome::GaveUp,
        })
    }

    /// The short clauses that it has learned since it was last asked.
    pub fn lessons(&mut self) -> Vec<Vec<Literal>> {
        let clauses = std::mem::take(&mut self.solver.cb_mut().short_clauses);
        clauses
            .iter()
            .map(|clause| clause.iter().map(|&own| self.literal_of(own)).collect())
            .collect()
    }

    /// It never drops a learned clause of two literals. Once those filled its store, it would try
    /// to make room at every decision.
    pub fn is_clogged(&self) -> bool {
        self.solver.cb().binary_clauses
            > LEAST_KEPT.max(self.solver.num_clauses() as usize / 3) * 2 / 3
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.solver.value_lit(self.own(literal)) == lbool::TRUE
    }

    pub fn is_fixed(&self, literal: Literal) -> bool {
        let is_taken = literal.variable() < self.literals.len();
        is_taken && self.solver.value_lvl_0(self.own(literal)) == lbool::TRUE
    }

    pub fn core(&self) -> Vec<Literal> {
        // The solver gives a clause: the negations of the assumptions.
        self.solver.unsat_core().iter().map(|&own| !self.literal_of(own)).collect()
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.cb().conflicts
    }

    pub fn propagations(&self) -> u64 {
        self.solver.num_propagations()
    }
}
