//! The least value of a term. Five ways take turns, and share the best value so far.
//!
//! From above, each solution asks clause learning for a better one. From below, cores raise a
//! bound. Backtracking may go through all that is better. Where the rules are local, a sweep finds
//! the least at once. And where they are `linear`, a relaxation bounds a search of its own.

mod above;
mod below;
pub(super) mod rivals;

use std::sync::Arc;

use super::linear::{BranchAndBound, Relaxation};
use super::search::WORK_PER_PROPAGATION;
use super::{Domains, Judge, Problem, Solver};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Program, Term};
use crate::limits::{Budget, Stoppable};
use above::FromAbove;
use below::FromBelow;
use rivals::{Rivals, after_branching, branch};

const FIRST_TURN: u64 = 1_000;
/// The work that the relaxation has for a weighted objective before any clause is written.
const HEAD_START: u64 = 1 << 23;

#[derive(Clone, Copy)]
pub struct Goal {
    /// A sum should be flat.
    pub objective: Term,
    /// A solution with no greater value is taken for the best.
    pub enough: Int,
    pub most_conflicts: u64,
    /// Whether the other best solutions will be asked for.
    pub wants_ties: bool,
}

impl Goal {
    pub fn least(objective: Term) -> Self {
        Self { objective, enough: Int::MIN, most_conflicts: u64::MAX, wants_ties: true }
    }
}

/// The least value, with whatever its proof has left that helps to find all that have it.
pub struct Optimum {
    pub least: Int,
    /// Its solutions are just those.
    pub solver: Option<Solver>,
    /// The positions that they have.
    pub domains: Option<Domains>,
}

/// What is known of the least value.
pub struct Gap<'a> {
    problem: &'a Problem,
    objective: Term,
    program: Program,
    pub low: Int,
    best: Int,
    best_solution: Vec<u32>,
    on_better: &'a mut dyn FnMut(&[u32], Int),
}

impl Gap<'_> {
    pub fn offer(&mut self, solution: &[u32]) {
        let value = self.program.value(&self.problem.circuit, |key| solution[key as usize]);
        if value < self.best {
            self.best = value;
            self.best_solution = solution.to_vec();
            (self.on_better)(solution, value);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.low >= self.best
    }

    /// The problem of the solutions whose value is at most so much.
    fn at_most(&self, most: Int, budget: &Budget) -> Stoppable<Problem> {
        let mut circuit = (*self.problem.circuit).clone();
        let is_more = circuit.at_least(self.objective, most + 1);
        // No rule is to blame for it.
        self.problem.with(&Arc::new(circuit), !is_more, usize::MAX, budget)
    }
}

/// `on_better` is shown each solution that beats those before it.
pub fn minimize<J: Judge>(
    problem: &Problem,
    goal: Goal,
    on_better: &mut dyn FnMut(&[u32], Int),
    judge: &mut J,
    budget: &Budget,
) -> Result<Outcome<Optimum>, J::Error> {
    let objective = goal.objective;
    let mut gap = Gap {
        problem,
        objective,
        program: Program::new(&problem.circuit, objective),
        low: problem.circuit.bounds(objective).low.max(goal.enough),
        best: Int::MAX,
        best_solution: Vec::new(),
        on_better,
    };
    let new_tree = |relaxation| BranchAndBound::new(problem, objective, relaxation, budget);
    let mut waiting = Relaxation::new(problem, objective);
    // Cores are good at a mere count, so the relaxation of one waits until they have had a turn.
    let weighted = waiting.take_if(|relaxation| relaxation.has_weights());
    let mut tree = weighted.map(new_tree).transpose()?;
    if let Some(tree) = &mut tree
        && (branch(tree, &mut gap, HEAD_START)? || gap.is_closed())
    {
        return Ok(after_branching(tree, &gap, goal)?);
    }
    let mut above = FromAbove::new(problem, judge, budget)?;
    if gap.best == Int::MAX {
        if !above.solver.solve(&[], judge)? {
            return Ok(Outcome::Exhausted);
        }
        gap.offer(&above.solver.assignment);
    }
    let mut below = FromBelow::new(problem, objective, judge, budget)?;
    let mut rivals = Rivals::default();
    let mut conflicts = 0;
    while !gap.is_closed() {
        if conflicts > goal.most_conflicts {
            return Ok(Outcome::GaveUp);
        }
        let propagations = |above: &FromAbove, below: &Option<FromBelow>| {
            above.solver.propagations() + below.as_ref().map_or(0, FromBelow::propagations)
        };
        let before = propagations(&above, &below);
        let turn = FIRST_TURN + conflicts / 3;
        if let Some(below) = &mut below {
            below.advance(&mut gap, 2 * turn, judge)?;
            conflicts += 2 * turn;
        }
        above.advance(&mut gap, turn, judge)?;
        conflicts += turn;
        for rival in [Rivals::sweep, Rivals::backtrack] {
            if !gap.is_closed() && !problem.has_opaque_rules() {
                rival(&mut rivals, &mut gap, conflicts, budget)?;
            }
        }
        if gap.is_closed() {
            break;
        }
        if let Some(relaxation) = waiting.take() {
            tree = Some(new_tree(relaxation)?);
        }
        if let Some(tree) = &mut tree {
            let spent = (propagations(&above, &below) - before) * WORK_PER_PROPAGATION;
            // Whichever has proved more is the likelier to finish.
            let work = if tree.low() > gap.low { 4 * spent } else { spent / 8 };
            if branch(tree, &mut gap, work)? {
                return Ok(after_branching(tree, &gap, goal)?);
            }
        }
        // The best so far may rule out so many values that smaller clauses are worth a new start.
        if !gap.is_closed()
            && let narrower = gap.at_most(gap.best, budget)?
            && 8 * narrower.size() < 7 * above.size
        {
            above = FromAbove::new(&narrower, judge, budget)?;
        }
    }
    let below = below.filter(|below| below.low == gap.best);
    let solver = below.map(FromBelow::into_solver).transpose()?;
    Ok(Outcome::Found(Optimum { least: gap.best, solver, domains: None }))
}
