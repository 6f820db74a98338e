//! The search: it dives from the open node with the least bound, and branches on the fractional
//! column that promises most.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Range;
use super::bounding::Bounding;
use super::pseudocosts::Pseudocosts;
use super::relaxation::{Column, Relaxation};
use super::simplex::Proof;
use crate::kernels::Outcome;
use crate::kernels::circuit::{Int, Program, Term};
use crate::kernels::constraints::Problem;
use crate::kernels::constraints::candidates::Candidates;
use crate::kernels::constraints::network::{Network, Scratch};
use crate::limits::{Budget, Stoppable};
use crate::math::sorting::StableSort;

/// A value this near to a whole number is taken for it.
const NEARLY_WHOLE: f64 = 1e-5;

/// A key's position is within `first..=last`, or is not.
#[derive(Clone, Copy)]
struct Split {
    key: usize,
    first: u32,
    last: u32,
    is_inside: bool,
}

#[derive(Clone, Copy)]
struct Node {
    /// With the split that leads here from it.
    parent: Option<(usize, Split)>,
    /// No solution below it costs less.
    bound: Int,
    lesson: Option<Lesson>,
}

/// What is needed to learn from a split how much it raises the cost.
#[derive(Clone, Copy)]
struct Lesson {
    column: usize,
    /// How far it moves the column.
    step: f64,
    cost_before: f64,
}

pub struct BranchAndBound {
    bounding: Bounding,
    network: Network,
    candidates: Candidates,
    scratch: Scratch,
    objective: Program,
    /// The mark of the candidates at the root; `None` if that has no solution.
    root: Option<usize>,
    nodes: Vec<Node>,
    open: BinaryHeap<(Reverse<Int>, usize)>,
    /// A child of the last node.
    dive: Option<usize>,
    gains: Pseudocosts,
    budget: Budget,
}

impl BranchAndBound {
    /// The relaxation is of this problem and objective.
    pub fn new(
        problem: &Problem,
        objective: Term,
        relaxation: Relaxation,
        budget: &Budget,
    ) -> Stoppable<Self> {
        let network = Network::new(problem, budget)?;
        let mut candidates = Candidates::new(problem, budget)?;
        let mut scratch = network.scratch();
        let is_open = network.propagate(&mut candidates, &mut scratch, |_| ());
        let mut this = Self {
            gains: Pseudocosts::new(relaxation.columns.len()),
            root: is_open.then(|| candidates.mark()),
            objective: Program::new(&problem.circuit, objective),
            bounding: Bounding::new(relaxation),
            network,
            candidates,
            scratch,
            nodes: Vec::new(),
            open: BinaryHeap::new(),
            dive: None,
            budget: budget.clone(),
        };
        this.restart();
        Ok(this)
    }

    pub fn restart(&mut self) {
        self.nodes = vec![Node { parent: None, bound: Int::MIN, lesson: None }];
        self.open = BinaryHeap::from([(Reverse(Int::MIN), 0)]);
        self.dive = None;
    }

    /// In units of about ten nanoseconds.
    pub fn work(&self) -> u64 {
        self.scratch.work + self.bounding.simplex.work
    }

    /// No solution that is yet to be given has a lower value.
    pub fn low(&self) -> Int {
        let open = self.open.peek().map(|&(_, node)| node).into_iter().chain(self.dive);
        open.map(|node| self.nodes[node].bound).min().unwrap_or(Int::MAX)
    }

    /// A solution whose value is at most `most`, unless all the work comes to `end` first. `most`
    /// never rises. Every such solution is given in the end, but one may come several times.
    pub fn next_before(&mut self, most: Int, end: u64) -> Stoppable<Outcome<Vec<u32>>> {
        let Some(root) = self.root else { return Ok(Outcome::Exhausted) };
        while self.work() < end {
            self.budget.check()?;
            let is_dive = self.dive.is_some();
            let Some(number) = self.dive.take().or_else(|| Some(self.open.pop()?.1)) else {
                return Ok(Outcome::Exhausted);
            };
            if self.nodes[number].bound > most {
                continue;
            }
            if !is_dive {
                self.candidates.undo(root);
            }
            let path = std::iter::successors(self.nodes[number].parent, |&(parent, _)| {
                self.nodes[parent].parent
            });
            // In a dive, the candidates already have all but the last split.
            let splits: Vec<_> = path.take(if is_dive { 1 } else { usize::MAX }).collect();
            if splits.into_iter().all(|(_, split)| self.apply(split))
                && let Some(solution) = self.visit(number, most)?
            {
                return Ok(Outcome::Found(solution));
            }
        }
        Ok(Outcome::GaveUp)
    }

    fn apply(&mut self, Split { key, first, last, is_inside }: Split) -> bool {
        self.retain(key, |position| (first..=last).contains(&(position as u32)) == is_inside)
    }

    fn retain(&mut self, key: usize, passes: impl Fn(usize) -> bool) -> bool {
        self.scratch.work += 1 + u64::from(self.candidates.size(key)) / 8;
        self.candidates.retain(key, passes)
    }

    fn propagate(&mut self) -> bool {
        self.network.propagate(&mut self.candidates, &mut self.scratch, |_| ())
    }

    fn values_of(&self, key: usize) -> &[Int] {
        let problem = &self.network.problem;
        problem.circuit.key_values(problem.keys[key])
    }

    /// Closes a node, or gives it two children. It may find a solution either way.
    fn visit(&mut self, number: usize, most: Int) -> Stoppable<Option<Vec<u32>>> {
        let Some(proof) = self.settle(most.saturating_sub(self.bounding.relaxation.offset))? else {
            return Ok(None);
        };
        let cost = proof.least as f64 / proof.unit as f64;
        if let Some(Lesson { column, step, cost_before }) = self.nodes[number].lesson {
            self.gains.learn(column, step, cost - cost_before);
        }
        let rounded_up = -(-proof.least).div_euclid(proof.unit);
        let bound = self.nodes[number].bound.max(self.bounding.relaxation.offset + rounded_up);
        let point = self.bounding.simplex.point();
        if let Some(column) = self.most_promising(&point) {
            let fraction = point[column] - point[column].floor();
            let below = self.split_below(column, point[column]);
            let steps = [-fraction, 1.0 - fraction];
            let lessons = steps.map(|step| Some(Lesson { column, step, cost_before: cost }));
            self.branch(number, bound, below, lessons, fraction >= 0.5);
            return Ok(None);
        }
        let solution = self.completed(&point, most);
        if let Some(key) =
            self.network.order.iter().copied().find(|&it| !self.candidates.is_set(it))
        {
            let lowest = self.candidates.ends(key)[0];
            let first = solution.as_ref().map_or(lowest, |solution| solution[key]);
            let split = Split { key, first, last: first, is_inside: true };
            self.branch(number, bound, split, [None; 2], false);
        }
        Ok(solution)
    }

    /// Makes a child for the split and one for its opposite, and dives into one of them.
    fn branch(
        &mut self,
        parent: usize,
        bound: Int,
        split: Split,
        lessons: [Option<Lesson>; 2],
        prefers_opposite: bool,
    ) {
        let opposite = Split { is_inside: !split.is_inside, ..split };
        let first = self.nodes.len();
        for (split, lesson) in [split, opposite].into_iter().zip(lessons) {
            self.nodes.push(Node { parent: Some((parent, split)), bound, lesson });
        }
        self.dive = Some(first + usize::from(prefers_opposite));
        self.open.push((Reverse(bound), first + usize::from(!prefers_opposite)));
    }

    /// The range that the candidates leave to a column; `None` for a gate.
    fn range_of(&self, column: usize) -> Option<Range> {
        Some(match self.bounding.relaxation.columns[column] {
            Column::Value { key } => {
                let ends = self.candidates.ends(key);
                let [low, high] =
                    ends.map(|position| self.values_of(key)[position as usize] as i64);
                Range { low, high }
            }
            Column::Choice { key, position } => {
                let high = i64::from(self.candidates.has(key, position));
                Range { low: high * i64::from(self.candidates.is_set(key)), high }
            }
            Column::Gate(_) => return None,
        })
    }

    /// Lets the rules and the relaxation narrow each other, until the candidates allow its point.
    /// `None` if no solution is left that costs at most `room`.
    fn settle(&mut self, room: Int) -> Stoppable<Option<Proof>> {
        let mut is_open = self.propagate();
        while is_open && let Some(proof) = self.relax(room)? {
            let slack = room.saturating_mul(proof.unit).saturating_sub(proof.least);
            let mark = self.candidates.mark();
            is_open = slack >= 0 && self.strike_dear_values(&proof, slack) && self.propagate();
            let is_unchanged = self.candidates.mark() == mark;
            if is_open && (is_unchanged || self.allows(&self.bounding.simplex.point())) {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    /// Whether each column of a point is within what the candidates leave to it.
    fn allows(&self, point: &[f64]) -> bool {
        point.iter().enumerate().all(|(column, value)| {
            let Some(Range { low, high }) = self.range_of(column) else { return true };
            (low as f64 - NEARLY_WHOLE..=high as f64 + NEARLY_WHOLE).contains(value)
        })
    }

    fn relax(&mut self, room: Int) -> Stoppable<Option<Proof>> {
        self.scratch.work += self.bounding.relaxation.columns.len() as u64;
        for column in 0..self.bounding.relaxation.columns.len() {
            if let Some(range) = self.range_of(column) {
                self.bounding.simplex.set_range(column, range);
            }
        }
        self.bounding.solve(room, u64::MAX, &self.budget)
    }

    /// Strikes the values that alone would cost more than the slack. Says whether each key keeps
    /// one.
    fn strike_dear_values(&mut self, proof: &Proof, slack: Int) -> bool {
        proof.slopes.iter().enumerate().all(|(column, &slope)| {
            let Range { low, high } = self.bounding.simplex.range(column);
            if slope.abs() * Int::from(high - low) <= slack {
                return true;
            }
            match self.bounding.relaxation.columns[column] {
                Column::Choice { key, position } if slope > 0 => {
                    self.candidates.strike(key, position)
                }
                Column::Choice { key, position } => self.retain(key, |it| it as u32 == position),
                Column::Value { key } => {
                    let cheapest = Int::from(if slope > 0 { low } else { high });
                    let reach = slack / slope.abs();
                    let values = self.values_of(key);
                    let first = values.partition_point(|&value| value < cheapest - reach);
                    let end = values.partition_point(|&value| value <= cheapest + reach);
                    self.retain(key, |position| (first..end).contains(&position))
                }
                Column::Gate(_) => true,
            }
        })
    }

    /// Of the columns on which a split would cut off the point and leave a value on each side.
    fn most_promising(&self, point: &[f64]) -> Option<usize> {
        let score = |(column, &value): (usize, &f64)| {
            let is_fractional = (value - value.round()).abs() > NEARLY_WHOLE;
            if !is_fractional {
                return None;
            }
            let Range { low, high } = self.range_of(column)?;
            let is_within = (low as f64) < value && value < high as f64;
            is_within.then(|| (column, self.gains.score(column, value - value.floor())))
        };
        Some(point.iter().enumerate().filter_map(score).max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    /// The split that keeps a column below a fractional value.
    fn split_below(&self, column: usize, value: f64) -> Split {
        match self.bounding.relaxation.columns[column] {
            Column::Choice { key, position } => {
                Split { key, first: position, last: position, is_inside: false }
            }
            Column::Value { key } => {
                let above = self.values_of(key).partition_point(|&it| (it as f64) < value);
                Split { key, first: above as u32, last: u32::MAX, is_inside: false }
            }
            Column::Gate(_) => unreachable!("a gate has no range to split"),
        }
    }

    /// The solution that follows a point as far as the rules allow, if that works and is cheap
    /// enough.
    fn completed(&mut self, point: &[f64], most: Int) -> Option<Vec<u32>> {
        let mut wanted = vec![None; self.candidates.positions.len()];
        for (column, &value) in self.bounding.relaxation.columns.iter().zip(point) {
            match *column {
                Column::Choice { key, position } if value > 0.5 => wanted[key] = Some(position),
                Column::Value { key } => {
                    let found = self.values_of(key).binary_search(&(value.round() as Int));
                    wanted[key] = found.ok().map(|position| position as u32);
                }
                _ => {}
            }
        }
        let mark = self.candidates.mark();
        let mut keys: Vec<_> = wanted.into_iter().enumerate().collect();
        keys.stable_sort_by_key(|(_, position)| position.is_none());
        let is_solved = keys.into_iter().all(|(key, position)| {
            if self.candidates.is_set(key) {
                return true;
            }
            let position = position.filter(|&position| self.candidates.has(key, position));
            self.candidates.set(key, position.unwrap_or(self.candidates.ends(key)[0]));
            self.propagate()
        });
        let solution = is_solved.then(|| self.candidates.positions.clone());
        self.candidates.undo(mark);
        self.scratch.work += self.objective.size() as u64;
        let circuit = &self.network.problem.circuit;
        solution.filter(|it| self.objective.value(circuit, |key| it[key as usize]) <= most)
    }
}
