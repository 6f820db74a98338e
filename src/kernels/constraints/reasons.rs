//! What clause learning can tell beyond a solution, by solving under assumptions (Eén and
//! Sörensson, 2003): which rules clash, what is forced, and which clues are needed.

use rustc_hash::FxHashSet;

use super::{Domains, Judge, Model, Rule, Solver};
use crate::kernels::Outcome;
use crate::kernels::circuit::Truth;
use crate::kernels::clauses::Literal;
use crate::limits::{Budget, Stoppable};

/// Fewer rules can take far longer to refute, so each trial gets this many times the conflicts of
/// the whole, and the rule stays if that is not enough.
const TRIAL_FACTOR: u64 = 4;
const LEAST_TRIAL: u64 = 10_000;

impl Model {
    /// For every key and every value, under no rule yet.
    pub(super) fn bare_solver(&self, budget: &Budget) -> Stoppable<Solver> {
        let keys = (0..self.circuit.key_count() as u32).collect();
        Solver::without_rules(&self.circuit, &Domains::whole(&self.circuit), keys, None, budget)
    }

    /// Adds these rules, each with a literal that switches it on.
    pub(super) fn add_switched<J: Judge>(
        &self,
        solver: &mut Solver,
        rules: std::ops::Range<usize>,
        judge: &J,
    ) -> Result<Vec<Literal>, J::Error> {
        let add = |number: usize| {
            let switch = solver.new_switch();
            solver.add_rule(number, self.rules[number], switch, judge).map(|()| switch)
        };
        rules.map(add).collect()
    }
}

/// The places of the chosen literals among all.
pub(super) fn places_of(chosen: &[Literal], all: &[Literal]) -> Vec<usize> {
    let mut chosen: FxHashSet<_> = chosen.iter().collect();
    (0..all.len()).filter(|&place| chosen.remove(&all[place])).collect()
}

/// An assignment on which an encoded rule raises and no rule is false. The judge must not count an
/// error against a rule.
pub fn error_witness<J: Judge>(
    model: &Model,
    judge: &mut J,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, J::Error> {
    let raises = |rule: &Rule| match *rule {
        Rule::Encoded { raises, .. } if raises.as_constant() != Some(false) => Some(raises),
        _ => None,
    };
    let errors: Vec<_> = model.rules.iter().filter_map(raises).collect();
    if errors.is_empty() {
        return Ok(None);
    }
    // As a model of its own, it has all that helps to solve one.
    let mut circuit = (*model.circuit).clone();
    let mut not_false = |rule: &Rule| match *rule {
        Rule::Encoded { holds, raises } => {
            let conjuncts = circuit.conjuncts(holds);
            let weakened: Vec<_> = conjuncts.into_iter().map(|it| circuit.or(it, raises)).collect();
            Rule::plain(circuit.all(weakened))
        }
        Rule::Opaque => Rule::Opaque,
    };
    let mut rules: Vec<_> = model.rules.iter().map(&mut not_false).collect();
    rules.push(Rule::plain(circuit.any(errors)));
    super::solve(&Model { circuit: circuit.into(), rules }.problem(budget)?, judge, budget)
}

/// A few rules that cannot hold together, of a model that has no solution. The judge must not count
/// an error against a rule.
pub fn conflict<J: Judge>(
    model: &Model,
    judge: &mut J,
    budget: &Budget,
) -> Result<Vec<usize>, J::Error> {
    let problem = model.problem(budget)?;
    if let Some(rules) = problem.clash {
        return Ok(rules);
    }
    let mut solver = model.bare_solver(budget)?;
    let switches = model.add_switched(&mut solver, 0..model.rules.len(), judge)?;
    // Another engine may have found the proof, which clauses would take forever to repeat.
    const MOST_CONFLICTS: u64 = 300_000;
    let conflicts = if problem.is_impossible() { LEAST_TRIAL } else { MOST_CONFLICTS };
    if solver.solve_within(&switches, conflicts, judge)? != Outcome::Exhausted {
        return Ok(match problem.is_impossible() {
            true => needed_without_search(model, budget)?,
            false => (0..switches.len()).collect(),
        });
    }
    let trial = LEAST_TRIAL.max(TRIAL_FACTOR * solver.conflicts());
    let core = solver.core_among(&switches);
    // So that a large core of a hard proof does not cost the proof over again for each rule.
    let trial = trial.min(LEAST_TRIAL.max(MOST_CONFLICTS / 2) * 8 / core.len().max(8) as u64);
    Ok(places_of(&solver.irreducible(&[], core, trial, judge)?, &switches))
}

/// The rules that stay when each is left out, as long as the rest are seen to be impossible.
fn needed_without_search(model: &Model, budget: &Budget) -> Stoppable<Vec<usize>> {
    const MOST_TRIALS: usize = 500;
    let mut rest = model.clone();
    let mut needed = Vec::new();
    for (number, &rule) in model.rules.iter().enumerate() {
        rest.rules[number] = Rule::plain(Truth::TRUE);
        if number >= MOST_TRIALS || !rest.problem(budget)?.is_impossible() {
            rest.rules[number] = rule;
            needed.push(number);
        }
    }
    Ok(needed)
}

/// How hard to try to show that keys are forced.
#[derive(Clone, Copy)]
struct Effort {
    first_conflicts: u64,
    conflicts_each: u64,
    propagations: u64,
}

/// For each key, its position if all the solutions agree on it. `None` if there is no solution.
pub fn forced<J: Judge>(
    solver: &mut Solver,
    judge: &mut J,
) -> Result<Option<Vec<Option<u32>>>, J::Error> {
    let effort =
        Effort { first_conflicts: u64::MAX, conflicts_each: u64::MAX, propagations: u64::MAX };
    forced_within(solver, effort, judge)
}

/// Those of the forced keys that are soon shown to be, each with its position.
pub(super) fn plainly_forced<J: Judge>(
    solver: &mut Solver,
    judge: &mut J,
) -> Result<Vec<(u32, u32)>, J::Error> {
    let effort =
        Effort { first_conflicts: LEAST_TRIAL, conflicts_each: 100, propagations: 1 << 20 };
    let shared = forced_within(solver, effort, judge)?.unwrap_or_default();
    let entries = solver.keys().iter().zip(shared);
    Ok(entries.filter_map(|(&key, position)| Some((key, position?))).collect())
}

/// For each key, its position if it is shown to be forced. `None` if no solution is found.
fn forced_within<J: Judge>(
    solver: &mut Solver,
    effort: Effort,
    judge: &mut J,
) -> Result<Option<Vec<Option<u32>>>, J::Error> {
    if solver.solve_within(&[], effort.first_conflicts, judge)? != Outcome::Found(()) {
        return Ok(None);
    }
    let mut shared: Vec<_> = solver.assignment.iter().copied().map(Some).collect();
    for place in 0..shared.len() {
        let Some(position) = shared[place] else { continue };
        let key = solver.keys()[place];
        let same = solver.encoder.key_is(key, position)?;
        let another = if solver.is_fixed(same) {
            Outcome::Exhausted
        } else if solver.propagations() > effort.propagations {
            Outcome::GaveUp
        } else {
            solver.solve_within(&[!same], effort.conflicts_each, judge)?
        };
        match another {
            Outcome::Exhausted => solver.encoder.cnf.add(&[same]),
            Outcome::GaveUp => shared[place] = None,
            Outcome::Found(()) => {
                for (shared, position) in shared.iter_mut().zip(&solver.assignment) {
                    shared.take_if(|shared| shared != position);
                }
            }
        }
    }
    Ok(Some(shared))
}

/// What may be added to a puzzle to make its solution unique.
pub enum Clues {
    /// Keys, each with its position.
    Givens(Vec<(u32, u32)>),
    /// The last rules of a model that has grown from the solver's.
    Rules(Model, std::ops::Range<usize>),
}

/// Why clues cannot make a puzzle.
pub enum Unfit {
    NoSolution,
    SeveralSolutions,
}

/// The numbers of clues that leave one solution, and of which none can be spared. They are dropped
/// in the given order.
pub fn needed_clues<J: Judge>(
    mut solver: Solver,
    clues: &Clues,
    order: &[usize],
    judge: &mut J,
) -> Result<Result<Vec<usize>, Unfit>, J::Error> {
    let literals = match clues {
        Clues::Givens(givens) => {
            let literals = givens.iter().map(|&(key, at)| solver.encoder.key_is(key, at));
            literals.collect::<Stoppable<_>>()?
        }
        Clues::Rules(model, rules) => {
            solver.follow(&model.circuit);
            model.add_switched(&mut solver, rules.clone(), judge)?
        }
    };
    if !solver.solve(&literals, judge)? {
        return Ok(Err(Unfit::NoSolution));
    }
    solver.exclude(&solver.assignment.clone())?;
    let candidates: Vec<_> = order.iter().rev().map(|&number| literals[number]).collect();
    if solver.solve(&candidates, judge)? {
        return Ok(Err(Unfit::SeveralSolutions));
    }
    let core = solver.core_among(&candidates);
    Ok(Ok(places_of(&solver.irreducible(&[], core, u64::MAX, judge)?, &literals)))
}
