//! Each engine against plain evaluation, on random circuits.

use std::sync::Arc;

use num_bigint::BigUint;

use super::linear::{BranchAndBound, Relaxation};
use super::rivals::{Backtracking, Sweeping};
use super::sweep::Plan;
use super::*;
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Program, Term};
use crate::kernels::clauses;
use crate::kernels::share::Share;
use crate::limits::Budget;
use crate::math::random::Random;

struct Maker {
    circuit: Circuit,
    random: Random,
}

impl Maker {
    fn new(seed: u64) -> Self {
        let mut this = Self { circuit: Circuit::default(), random: Random::new(seed) };
        for _ in 0..2 + this.random.below(4) {
            let (first, step) = (this.int(3), [1, 1, 1, 2, 1500][this.random.below(5)]);
            let count = [1, 2, 2, 3, 4, 5][this.random.below(6)];
            this.circuit.add_key((0..count).map(|at| first + at * step).collect());
        }
        if seed.is_multiple_of(8) {
            this.circuit.add_key((0..20).collect());
        }
        this
    }

    fn int(&mut self, reach: usize) -> Int {
        self.random.below(2 * reach + 1) as Int - reach as Int
    }

    fn term(&mut self, depth: usize) -> Term {
        let key = self.circuit.key(self.random.below(self.circuit.key_count()) as u32);
        if depth == 0 {
            return key;
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.random.below(depth);
            self.term(depth)
        });
        let divisor = [2, 3, 10, 5000][self.random.below(4)];
        match self.random.below(10) {
            0..3 => {
                let reach = [1, 3, 100_000][self.random.below(3)];
                let mut terms = vec![(a, self.int(reach)), (b, self.int(reach))];
                terms.extend((0..self.random.below(5)).map(|_| (self.term(0), self.int(reach))));
                let constant = self.int(5);
                self.circuit.sum(&terms, constant)
            }
            3 => self.circuit.product(a, b),
            4 => Some(self.circuit.quotient(a, divisor)),
            5 => Some(self.circuit.remainder(a, divisor)),
            6 => Some(if divisor > 5 { self.circuit.max(a, b) } else { self.circuit.min(a, b) }),
            7 => Some(self.circuit.absolute(a)),
            8 => self.circuit.difference(a, b),
            _ => {
                let condition = self.truth(depth - 1);
                Some(self.circuit.if_else(condition, a, b))
            }
        }
        .unwrap_or(key)
    }

    fn truths(&mut self, count: usize, depth: usize) -> Vec<Truth> {
        (0..count).map(|_| self.truth(depth.saturating_sub(1))).collect()
    }

    fn truth(&mut self, depth: usize) -> Truth {
        let term = self.term(depth);
        // A value that the term does have somewhere, so that the test is not idle.
        let all = assignments(&self.circuit);
        let value = value_at(&self.circuit, term, &all[self.random.below(all.len())]);
        let truth = match self.random.below(if depth == 0 { 4 } else { 8 }) {
            0 | 1 => self.circuit.at_least(term, value),
            2 | 3 => self.circuit.equals(term, value),
            4 | 5 => {
                let truths = self.truths(3, depth);
                self.circuit.any(truths)
            }
            6 => {
                let present =
                    [vec![Truth::TRUE; 3], self.truths(value.rem_euclid(3) as usize, depth)]
                        .concat();
                let items: Vec<_> =
                    present.into_iter().map(|it| (it, self.term(depth - 1))).collect();
                self.circuit.distinct(items)
            }
            _ => {
                let ring = (0..6).map(|at| vec![(at + 1) % 6, (at + 5) % 6]).collect();
                let present = self.truths(6, depth);
                self.circuit.connected(present, ring, None)
            }
        };
        if self.random.below(3) == 0 { !truth } else { truth }
    }
}

fn assignments(circuit: &Circuit) -> Vec<Vec<u32>> {
    (0..circuit.key_count() as u32).fold(vec![Vec::new()], |all, key| {
        let positions = 0..circuit.key_values(key).len() as u32;
        let longer = |start: &Vec<u32>| {
            positions.clone().map(|at| [&start[..], &[at]].concat()).collect::<Vec<_>>()
        };
        all.iter().flat_map(longer).collect()
    })
}

fn value_at(circuit: &Circuit, term: Term, positions: &[u32]) -> Int {
    Program::new(circuit, term).value(circuit, |key| positions[key as usize])
}

/// A model, a term, and the solutions in order.
fn instance(seed: u64) -> (Model, Term, Vec<Vec<u32>>) {
    let mut maker = Maker::new(seed);
    let truths = maker.truths(1 + seed as usize % 3, 4);
    let term = maker.term(2);
    solved(maker, truths, term)
}

/// The same for weighted sums, which have a relaxation that is worth something.
fn linear_instance(seed: u64) -> (Model, Term, Vec<Vec<u32>>) {
    let mut maker = Maker::new(seed);
    let mut sums = Vec::new();
    for _ in 0..4 {
        let reach = [2, 50, 1_000_000][maker.random.below(3)];
        let depths = [0, 0, 0, 0, 0, 1, seed as usize % 3];
        let terms = depths.map(|depth| (maker.term(depth), maker.int(reach)));
        sums.push(maker.circuit.sum(&terms, 0).unwrap_or(terms[0].0));
    }
    let all = assignments(&maker.circuit);
    let witness = &all[maker.random.below(all.len())];
    let mut truths = maker.truths(seed as usize % 2, 1);
    for &sum in &sums[1..] {
        let value = value_at(&maker.circuit, sum, witness);
        truths.push(maker.circuit.at_least(sum, value));
    }
    solved(maker, truths, sums[0])
}

fn solved(mut maker: Maker, truths: Vec<Truth>, term: Term) -> (Model, Term, Vec<Vec<u32>>) {
    let term = maker.circuit.flat(term);
    let circuit = Arc::new(maker.circuit);
    let mut solutions = assignments(&circuit);
    for truth in &truths {
        let program = Program::new(&circuit, truth.term);
        solutions.retain(|it| truth.holds_at(program.value(&circuit, |key| it[key as usize])));
    }
    (Model { circuit, rules: truths.into_iter().map(Rule::plain).collect() }, term, solutions)
}

fn all_of(mut solver: Solver) -> Vec<Vec<u32>> {
    let mut found = Vec::new();
    while solver.solve(&[], &mut NoJudge).unwrap() {
        found.push(solver.assignment.clone());
        solver.exclude(&solver.assignment.clone()).unwrap();
    }
    found.sort();
    found
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

#[test]
fn the_clauses_have_just_the_solutions() {
    let budget = Budget::default();
    for seed in seeds() {
        let (model, _, solutions) = instance(seed);
        let problem = model.problem(&budget).unwrap();
        assert_eq!(
            all_of(Solver::new(&problem, Some(seed), &NoJudge, &budget).unwrap()),
            solutions,
            "{seed}"
        );

        let mut solver = Solver::new(&problem, None, &NoJudge, &budget).unwrap();
        let is_shared = |&(key, at): &(u32, u32)| solutions.iter().all(|it| it[key as usize] == at);
        let first = (0..).zip(solutions.first().into_iter().flatten().copied());
        let shared: Vec<_> = first.filter(is_shared).collect();
        assert_eq!(reasons::plainly_forced(&mut solver, &mut NoJudge).unwrap(), shared, "{seed}");

        // Gate by gate, without presolve or diagrams.
        let mut plain = model.bare_solver(&budget).unwrap();
        for rule in &model.rules {
            let Rule::Encoded { holds, .. } = *rule else { unreachable!() };
            let literal = plain.literal_of(holds).unwrap();
            plain.encoder.cnf.add(&[literal]);
        }
        assert_eq!(all_of(plain), solutions, "{seed}");

        // As they are written out, with regions spelled out.
        let Dimacs { mut cnf, literals } = Dimacs::new(&problem, &NoJudge, &budget).unwrap();
        let mut solver = clauses::solver(None, &budget);
        for positions in assignments(&model.circuit).iter().step_by(7) {
            let chosen: Vec<_> =
                literals.iter().zip(positions).map(|(it, &at)| it[at as usize]).collect();
            let is_model = solver.solve(&mut cnf, &chosen, u64::MAX).unwrap() == Outcome::Found(());
            assert_eq!(is_model, solutions.contains(positions), "{seed}");
        }
    }
}

#[test]
fn the_search_and_the_sweep_have_just_the_solutions() {
    let budget = Budget::default();
    let mut swept = 0;
    for seed in seeds() {
        let (model, _, solutions) = instance(seed);
        let problem = model.problem(&budget).unwrap();
        for asks_at_once in [false, true] {
            let mut search = Search::new(&problem, None, &budget).unwrap();
            let mut found = Vec::new();
            loop {
                if asks_at_once {
                    search.impatient();
                }
                let Some(solution) = search.next(&mut NoJudge).unwrap() else { break };
                found.push(solution.to_vec());
            }
            found.sort();
            assert_eq!(found, solutions, "{seed}");
        }

        let total = BigUint::from(solutions.len());
        let share = |index| count(&problem, None, Share { index, of: 3 }, &mut NoJudge, &budget);
        assert_eq!(
            (0..3).map(|index| share(index).unwrap().count()).sum::<BigUint>(),
            total,
            "{seed}"
        );
        let mut search = Search::new(&problem, None, &budget).unwrap();
        let mut in_parts = 0;
        for prefix in search.split(9, &mut NoJudge).unwrap() {
            search.restart_at(&prefix, &mut NoJudge).unwrap();
            search.impatient();
            while search.next(&mut NoJudge).unwrap().is_some() {
                in_parts += 1;
            }
        }
        assert_eq!(in_parts, solutions.len(), "{seed}");
        if let Some(plan) = Plan::new(&problem, 1 << 22, &budget).unwrap() {
            assert_eq!(plan.count_within(usize::MAX, &budget).unwrap(), Some(total), "{seed}");
            swept += 1;
        }

        let rivals = [
            Backtracking::new(&problem, &budget).unwrap().advance(1 << 20).unwrap(),
            Sweeping::default().advance(&problem, 1 << 20, &budget).unwrap(),
        ];
        for outcome in rivals {
            match outcome {
                Outcome::Found(solution) => assert!(solutions.contains(&solution), "{seed}"),
                outcome => assert!(outcome == Outcome::Exhausted && solutions.is_empty(), "{seed}"),
            }
        }
    }
    assert!(swept > seeds().end / 2);
}

#[test]
fn every_way_finds_the_least_value() {
    let budget = Budget::default();
    let (mut by_cores, mut by_sweep) = (0, 0);
    for seed in seeds() {
        let (model, objective, solutions) = instance(seed);
        let problem = model.problem(&budget).unwrap();
        let value = |positions: &Vec<u32>| value_at(&model.circuit, objective, positions);
        let outcome =
            minimize(&problem, Goal::least(objective), &mut |_, _| (), &mut NoJudge, &budget);
        let Outcome::Found(Optimum { least, solver, .. }) = outcome.unwrap() else {
            assert!(solutions.is_empty(), "{seed}");
            continue;
        };
        assert_eq!(solutions.iter().map(value).min(), Some(least), "{seed}");
        if let Some(solver) = solver {
            let best: Vec<_> = solutions.iter().filter(|&it| value(it) == least).cloned().collect();
            assert_eq!(all_of(solver), best, "{seed}");
            by_cores += 1;
        }
        if let Some(costs) = optimize::rivals::costs_by_key(&problem, objective) {
            let plan = Plan::new(&problem, 1 << 22, &budget).unwrap().unwrap();
            let elements = plan.cheapest_within(&costs, u64::MAX, &budget).unwrap().unwrap();
            let cheapest = positions_of(&problem, elements);
            assert!(solutions.contains(&cheapest) && value(&cheapest) == least, "{seed}");
            by_sweep += 1;
        }
    }
    assert!(by_cores > 5 && by_sweep > 20, "{by_cores}, {by_sweep}");
}

#[test]
fn the_relaxation_cuts_off_no_solution() {
    let budget = Budget::default();
    let (mut relaxed, mut narrowed) = (0, 0);
    for (seed, make) in seeds().flat_map(|seed| [instance, linear_instance].map(|it| (seed, it))) {
        let (model, objective, mut solutions) = make(seed);
        let problem = model.problem(&budget).unwrap();
        let value = |positions: &Vec<u32>| value_at(&model.circuit, objective, positions);
        let Some(relaxation) = Relaxation::new(&problem, objective) else { continue };
        let mut tree = BranchAndBound::new(&problem, objective, relaxation, &budget).unwrap();
        relaxed += 1;
        let most = solutions.get(seed as usize % 5).map_or(Int::MAX, value);
        let mut found = std::collections::BTreeSet::new();
        while let Outcome::Found(solution) = tree.next_before(most, u64::MAX).unwrap() {
            found.insert(solution);
        }
        solutions.retain(|it| value(it) <= most);
        assert_eq!(Vec::from_iter(found), solutions, "{seed}");

        let least = solutions.iter().map(value).min();
        solutions.retain(|it| Some(value(it)) == least);
        let goal = Goal::least(objective);
        match minimize(&problem, goal, &mut |_, _| (), &mut NoJudge, &budget).unwrap() {
            Outcome::Found(optimum) => {
                assert_eq!(Some(optimum.least), least, "{seed}");
                let Some(domains) = optimum.domains else { continue };
                let is_open = |(key, position)| domains.of(key).contains(position);
                assert!(solutions.iter().all(|it| (0..).zip(it).all(is_open)), "{seed}");
                narrowed += 1;
            }
            _ => assert_eq!(least, None, "{seed}"),
        }
    }
    assert!(relaxed > seeds().end / 2 && narrowed > 20, "{relaxed}, {narrowed}");
}
