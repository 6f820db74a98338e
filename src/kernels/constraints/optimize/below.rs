//! A lower bound for a sum, from cores (OLL; Andres and others, 2012, and Morgado, Dodaro and
//! Marques-Silva, 2014). Each set of its steps that cannot all be avoided raises the bound, and is
//! replaced by a count of those steps. This is what proves the fewest pieces that cover a board.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Gap;
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Node, Term};
use crate::kernels::clauses::Literal;
use crate::kernels::constraints::encode::PartialSum;
use crate::kernels::constraints::{Judge, Problem, Solver};
use crate::limits::{Budget, Stoppable};

/// The conflicts that may go into showing that a core has a member to spare.
const CONFLICTS_TO_SHRINK: u64 = 50;
const LARGEST_CORE_TO_SHRINK: usize = 200;
/// It does not suit a sum of fewer terms, or of more steps.
const FEWEST_TERMS: usize = 3;
const MOST_STEPS: usize = 100_000;

/// A literal that costs something where it holds.
#[derive(Clone, Copy)]
struct Cost {
    weight: Int,
    /// If it says that a count is at least so much.
    count: Option<(PartialSum, Int)>,
}

/// The objective is always `low` plus the weights of what holds, and plus what the counts have
/// beyond their literals here.
pub struct FromBelow {
    solver: Solver,
    pub low: Int,
    costs: IndexMap<Literal, Cost, FxBuildHasher>,
    /// Cores, each with its weight, whose counts are made only once the rest has a solution (Berg
    /// and Järvisalo, 2017).
    cores: Vec<(Vec<Literal>, Int)>,
    /// Lighter costs are ignored for now.
    threshold: Int,
}

impl FromBelow {
    /// `None` if the objective is no sum that it suits.
    pub fn new<J: Judge>(
        problem: &Problem,
        objective: Term,
        judge: &J,
        budget: &Budget,
    ) -> Result<Option<Self>, J::Error> {
        let circuit = &problem.circuit;
        let Node::Linear(sum) = circuit.node(objective) else { return Ok(None) };
        let steps = sum.terms.iter().map(|&(term, _)| circuit.values(term).map(|it| it.len()));
        let steps = steps.sum::<Option<usize>>();
        if sum.terms.len() < FEWEST_TERMS || steps.is_none_or(|steps| steps > MOST_STEPS) {
            return Ok(None);
        }
        let solver = Solver::new(problem, None, judge, budget)?;
        let costs = IndexMap::default();
        let mut this = Self { solver, low: sum.constant, costs, cores: Vec::new(), threshold: 0 };
        for &(term, factor) in &sum.terms {
            let values = circuit.values(term).expect("its steps were counted");
            this.low += (factor * values[0]).min(factor * values[values.len() - 1]);
            for pair in values.windows(2) {
                let is_higher = this.solver.encoder.at_least(term, pair[1])?;
                let weight = factor.abs() * (pair[1] - pair[0]);
                this.add_cost(is_higher.negated_if(factor < 0), Cost { weight, count: None });
            }
        }
        this.threshold = this.heaviest_below(Int::MAX).map_or(1, |weight| weight / 2 + 1);
        Ok(Some(this))
    }

    pub fn propagations(&self) -> u64 {
        self.solver.propagations()
    }

    fn add_cost(&mut self, literal: Literal, cost: Cost) {
        if literal != Literal::FALSE {
            self.costs.entry(literal).and_modify(|it| it.weight += cost.weight).or_insert(cost);
        }
    }

    fn add_count(&mut self, count: PartialSum, least: Int, weight: Int) -> Stoppable<()> {
        let literal = self.solver.encoder.total_at_least(count, least)?;
        self.add_cost(literal, Cost { weight, count: Some((count, least)) });
        Ok(())
    }

    fn heaviest_below(&self, limit: Int) -> Option<Int> {
        self.costs.values().map(|cost| cost.weight).filter(|&weight| weight < limit).max()
    }

    /// One of a core's members holds, which is paid for. Each further one costs as much again.
    fn count_cores(&mut self) -> Stoppable<()> {
        for (core, weight) in std::mem::take(&mut self.cores) {
            let count = self.solver.encoder.count_of(&core);
            self.add_count(count, 2, weight)?;
        }
        Ok(())
    }

    fn pay_for(&mut self, core: Vec<Literal>) -> Stoppable<()> {
        let weight = core.iter().map(|literal| self.costs[literal].weight).min();
        let weight = weight.expect("there is a solution, so a core has a member");
        self.low += weight;
        for literal in &core {
            self.costs[literal].weight -= weight;
            if let Some((count, least)) = self.costs[literal].count {
                self.add_count(count, least + 1, weight)?;
            }
        }
        self.costs.retain(|_, cost| cost.weight > 0);
        self.solver.encoder.cnf.add(&core);
        self.cores.push((core, weight));
        Ok(())
    }

    pub fn advance<J: Judge>(
        &mut self,
        gap: &mut Gap,
        conflicts: u64,
        judge: &mut J,
    ) -> Result<(), J::Error> {
        let end = self.solver.conflicts() + conflicts;
        gap.low = gap.low.max(self.low);
        while !gap.is_closed()
            && let Some(left) = end.checked_sub(self.solver.conflicts())
        {
            let heavy = self.costs.iter().filter(|(_, cost)| cost.weight >= self.threshold);
            let avoided: Vec<_> = heavy.map(|(&literal, _)| !literal).collect();
            match self.solver.solve_within(&avoided, left, judge)? {
                Outcome::Found(()) => {
                    gap.offer(&self.solver.assignment);
                    if self.cores.is_empty() {
                        self.threshold =
                            self.heaviest_below(self.threshold).map_or(1, |it| it / 2 + 1);
                    }
                    self.count_cores()?;
                }
                Outcome::Exhausted => {
                    let mut core = self.solver.core_among(&avoided);
                    if (2..=LARGEST_CORE_TO_SHRINK).contains(&core.len()) {
                        core = self.solver.irreducible(&[], core, CONFLICTS_TO_SHRINK, judge)?;
                    }
                    self.pay_for(core.into_iter().map(|literal| !literal).collect())?;
                    gap.low = gap.low.max(self.low);
                }
                Outcome::GaveUp => break,
            }
        }
        Ok(())
    }

    /// The bound is met, so the best solutions are those that cost nothing more.
    pub fn into_solver(mut self) -> Stoppable<Solver> {
        self.count_cores()?;
        for &literal in self.costs.keys() {
            self.solver.encoder.cnf.add(&[!literal]);
        }
        Ok(self.solver)
    }
}
