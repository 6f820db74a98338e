//! The solver of the `batsat` crate, a port of MiniSat (Eén and Sörensson, 2003).

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::{ClauseSolver, Cnf, Literal};
use crate::kernels::Outcome;
use crate::limits::{Budget, Stoppable};
use crate::math::random::Random;

const CONFLICTS_PER_REPORT: u64 = 256;

struct Limits {
    budget: Budget,
    conflicts: u64,
    most_conflicts: u64,
}

impl Callbacks for Limits {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.conflicts += 1;
        if self.conflicts.is_multiple_of(CONFLICTS_PER_REPORT) {
            self.budget.advance_dead_ends(CONFLICTS_PER_REPORT);
        }
    }

    fn stop(&self) -> bool {
        self.conflicts > self.most_conflicts || self.budget.check().is_err()
    }
}

pub struct Batsat {
    solver: Solver<Limits>,
    /// The solver's literal for each variable. It first tries its own as false, so random signs
    /// here make its first guesses random.
    literals: Vec<Lit>,
    random: Option<Random>,
    buffer: Vec<Lit>,
}

impl Batsat {
    pub fn new(seed: Option<u64>, budget: &Budget) -> Self {
        let mut random = seed.map(Random::new);
        let mut options = SolverOpts { min_learnts_lim: 2000, ..SolverOpts::default() };
        if let Some(random) = &mut random {
            options.rnd_init_act = true;
            options.random_seed = 1.0 + random.below(1 << 30) as f64;
        }
        let limits = Limits { budget: budget.clone(), conflicts: 0, most_conflicts: 0 };
        let solver = Solver::new(options, limits);
        Self { solver, literals: Vec::new(), random, buffer: Vec::new() }
    }

    fn own(&self, literal: Literal) -> Lit {
        let own = self.literals[literal.variable()];
        if literal.is_negated() { !own } else { own }
    }

    fn fill_buffer(&mut self, literals: &[Literal]) {
        self.buffer.clear();
        for &literal in literals {
            self.buffer.push(self.own(literal));
        }
    }
}

impl ClauseSolver for Batsat {
    fn take(&mut self, cnf: &mut Cnf) -> Stoppable<()> {
        while self.literals.len() < cnf.variables() {
            self.solver.cb().budget.check()?;
            let sign = self.random.as_mut().is_none_or(|random| random.below(2) == 0);
            self.literals.push(Lit::new(self.solver.new_var_default(), sign));
        }
        for clause in cnf.clauses() {
            self.solver.cb().budget.check()?;
            self.fill_buffer(clause);
            self.solver.add_clause_reuse(&mut self.buffer);
        }
        cnf.forget_clauses();
        Ok(())
    }

    fn solve(&mut self, assumptions: &[Literal], conflicts: u64) -> Stoppable<Outcome<()>> {
        let limits = self.solver.cb_mut();
        limits.most_conflicts = limits.conflicts.saturating_add(conflicts);
        self.fill_buffer(assumptions);
        let result = self.solver.solve_limited(&self.buffer);
        self.solver.cb().budget.check()?;
        Ok(match result {
            _ if result == lbool::TRUE => Outcome::Found(()),
            _ if result == lbool::FALSE => Outcome::Exhausted,
            _ => Outcome::GaveUp,
        })
    }

    fn holds(&self, literal: Literal) -> bool {
        self.solver.value_lit(self.own(literal)) == lbool::TRUE
    }

    fn is_fixed(&self, literal: Literal) -> bool {
        let is_taken = literal.variable() < self.literals.len();
        is_taken && self.solver.value_lvl_0(self.own(literal)) == lbool::TRUE
    }

    fn core(&self) -> Vec<Literal> {
        // The solver gives a clause: the negations of the assumptions.
        let assumption = |&own: &Lit| {
            let variable = own.var().idx();
            Literal(2 * variable).negated_if(own == self.literals[variable as usize])
        };
        self.solver.unsat_core().iter().map(assumption).collect()
    }

    fn conflicts(&self) -> u64 {
        self.solver.cb().conflicts
    }

    fn propagations(&self) -> u64 {
        self.solver.num_propagations()
    }
}
