//! The least value of a term. Five ways take turns, and share the best value so far.
//!
//! From above, each solution asks clause learning for a better one. From below, `cores` raise a
//! bound. Backtracking may go through all that is better. Where the rules are local, a sweep finds
//! the least at once. And where they are `linear`, a relaxation bounds a search of its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cores::FromBelow;
use super::linear::BranchAndBound;
use super::rivals::{Backtracking, PLANNING_PER_CONFLICT, STATES_PER_CONFLICT, most_states};
use super::search::WORK_PER_PROPAGATION;
use super::sweep::Plan;
use super::{Domains, Judge, Problem, Solver, positions_of};
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Program, Term};
use crate::limits::{Budget, Stoppable, get_or_try_insert};
use crate::math::random::Random;

const FIRST_TURN: u64 = 1_000;
/// A sweep that ends the search is worth more time than one that only might.
const SWEEP_SHARE: u64 = 8;
/// The work that the relaxation has for a weighted objective before any clause is written.
const HEAD_START: u64 = 1 << 23;
/// It looks for the solutions that tie with the best only if there are no more.
const MOST_TIES: usize = 1_000;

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

struct FromAbove {
    solver: Solver,
    /// That of the problem that the solver was made for.
    size: usize,
    /// How much better the next solution is asked to be. It doubles while that works.
    stride: Int,
    /// How many keys in a thousand may differ from the best solution, when one near it is sought.
    freedom: usize,
    random: Random,
}

impl FromAbove {
    fn new<J: Judge>(problem: &Problem, judge: &J, budget: &Budget) -> Result<Self, J::Error> {
        Ok(Self {
            solver: Solver::new(problem, None, judge, budget)?,
            size: problem.size(),
            stride: 1,
            freedom: 100,
            random: Random::new(0),
        })
    }

    fn advance<J: Judge>(
        &mut self,
        gap: &mut Gap,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        let end = self.solver.conflicts() + conflicts;
        while !gap.is_closed()
            && let Some(left) = end.checked_sub(self.solver.conflicts())
        {
            let goal = gap.best - self.stride.min((gap.best - gap.low + 1) / 2);
            let misses_goal = self.solver.encoder.at_least(gap.objective, goal + 1)?;
            match self.solver.solve_within(&[!misses_goal], left, judge)? {
                Outcome::Found(()) => {
                    gap.offer(&self.solver.assignment);
                    self.stride = (2 * self.stride).min((gap.best - gap.low) / 8).max(1);
                }
                Outcome::Exhausted => {
                    gap.low = goal + 1;
                    self.stride = 1;
                }
                Outcome::GaveUp => {
                    self.stride = 1;
                    return self.look_nearby(gap, conflicts / 4, judge);
                }
            }
        }
        Ok(())
    }

    /// Looks for better solutions that keep most of the best one's values (large neighborhood
    /// search; Shaw, 1998). It goes on for as long as that succeeds within so many conflicts.
    fn look_nearby<J: Judge>(
        &mut self,
        gap: &mut Gap,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        const CONFLICTS_EACH: u64 = 100;
        let mut left = conflicts;
        while left > 0 && !gap.is_closed() {
            let mut kept = Vec::new();
            for (key, &position) in (0..).zip(&gap.best_solution) {
                if self.random.below(1000) >= self.freedom {
                    kept.push(self.solver.encoder.key_is(key, position)?);
                }
            }
            kept.push(!self.solver.encoder.at_least(gap.objective, gap.best)?);
            let before = self.solver.conflicts();
            match self.solver.solve_within(&kept, CONFLICTS_EACH, judge)? {
                Outcome::Found(()) => {
                    gap.offer(&self.solver.assignment);
                    left = conflicts;
                }
                Outcome::Exhausted => self.freedom = (self.freedom * 9 / 8 + 1).min(900),
                Outcome::GaveUp => self.freedom = self.freedom * 3 / 4,
            }
            left = left.saturating_sub(self.solver.conflicts() - before + 4);
        }
        Ok(())
    }
}

/// The ways that need every rule encoded.
#[derive(Default)]
struct Rivals {
    /// For the solutions that are better than this value.
    backtracking: Option<(Int, Backtracking)>,
    plan: Option<Arc<Plan>>,
    /// The sweep is tried afresh only once the conflicts have come to this.
    next_sweep: u64,
}

impl Rivals {
    fn backtrack(&mut self, gap: &mut Gap, conflicts: u64, budget: &Budget) -> Stoppable<()> {
        // Each better solution starts a new search, of a smaller tree.
        const MOST_RESTARTS: usize = 8;
        for _ in 0..MOST_RESTARTS {
            self.backtracking.take_if(|(bound, _)| *bound != gap.best);
            let new =
                || Ok((gap.best, Backtracking::new(&gap.at_most(gap.best - 1, budget)?, budget)?));
            let made: Stoppable<_> = get_or_try_insert(&mut self.backtracking, new);
            match made?.1.advance(conflicts)? {
                Outcome::Found(solution) => gap.offer(&solution),
                Outcome::Exhausted => gap.low = gap.best,
                Outcome::GaveUp => break,
            }
            if gap.is_closed() {
                break;
            }
        }
        Ok(())
    }

    fn sweep(&mut self, gap: &mut Gap, conflicts: u64, budget: &Budget) -> Stoppable<()> {
        if conflicts < self.next_sweep {
            return Ok(());
        }
        self.next_sweep = 4 * conflicts;
        let Some(costs) = costs_by_key(gap.problem, gap.objective) else { return Ok(()) };
        if self.plan.is_none() {
            self.plan =
                Plan::new(gap.problem, conflicts * PLANNING_PER_CONFLICT * SWEEP_SHARE, budget)?;
        }
        let states = most_states(budget).min(conflicts * STATES_PER_CONFLICT * SWEEP_SHARE);
        if let Some(plan) = &self.plan
            && let Some(elements) = plan.cheapest_within(&costs, states, budget)?
        {
            gap.offer(&positions_of(gap.problem, elements));
            gap.low = gap.best;
        }
        Ok(())
    }
}

/// Gives the relaxation so much more work. Says whether it has gone through its whole tree.
fn branch(tree: &mut BranchAndBound, gap: &mut Gap, work: u64) -> Stoppable<bool> {
    let end = tree.work() + work;
    while !gap.is_closed() {
        match tree.next_before(gap.best - 1, end)? {
            Outcome::Found(solution) => gap.offer(&solution),
            Outcome::Exhausted => return Ok(true),
            Outcome::GaveUp => break,
        }
    }
    Ok(false)
}

/// The result, once the relaxation has gone through its whole tree. Clauses would take far longer to
/// prove that there are no more ties, so it looks for those too.
fn after_branching(
    tree: &mut BranchAndBound,
    gap: &Gap,
    goal: Goal,
) -> Stoppable<Outcome<Optimum>> {
    if gap.best == Int::MAX {
        return Ok(Outcome::Exhausted);
    }
    let end = 8 * tree.work() + HEAD_START;
    let mut ties = BTreeSet::new();
    let mut domains = None;
    tree.restart();
    while goal.wants_ties && ties.len() <= MOST_TIES {
        match tree.next_before(gap.best, end)? {
            Outcome::Found(solution) => drop(ties.insert(solution)),
            Outcome::Exhausted => {
                let of_key = |key: usize| BTreeSet::from_iter(ties.iter().map(|it| it[key]));
                let all = (0..gap.best_solution.len()).map(|key| Vec::from_iter(of_key(key)));
                domains = Some(Domains(Arc::new(all.collect())));
                break;
            }
            Outcome::GaveUp => break,
        }
    }
    Ok(Outcome::Found(Optimum { least: gap.best, solver: None, domains }))
}

/// What each position of each key adds to the objective, one key after another, if it is a sum of
/// such parts.
pub fn costs_by_key(problem: &Problem, objective: Term) -> Option<Vec<Int>> {
    let circuit = &problem.circuit;
    let zeros = |&key: &u32| vec![0; circuit.key_values(key).len()];
    let mut costs: Vec<_> = problem.keys.iter().map(zeros).collect();
    let mut pending = circuit.flattened(objective).terms;
    while let Some((term, factor)) = pending.pop() {
        let Some(key) = circuit.only_key(term) else {
            let inner = circuit.flattened(term).terms;
            if inner == [(term, 1)] {
                return None;
            }
            for (part, own) in inner {
                pending.push((part, own.checked_mul(factor)?));
            }
            continue;
        };
        for (cost, value) in costs[key as usize].iter_mut().zip(circuit.column(term, key)?.iter()) {
            *cost += factor * value;
        }
    }
    Some(costs.concat())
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
    let mut tree = BranchAndBound::new(problem, objective, true, budget)?;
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
        let is_first_round = conflicts == 0;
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
        if is_first_round && tree.is_none() {
            tree = BranchAndBound::new(problem, objective, false, budget)?;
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
