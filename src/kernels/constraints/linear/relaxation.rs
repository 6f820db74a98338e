//! Linear rows that every solution obeys. What has no linear form is left out, which only weakens
//! the bound.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::form::{Form, within};
use super::subtours::Loop;
use super::{LARGEST_BOUND, MOST_COLUMNS, Range, Row};
use crate::kernels::circuit::{Int, Node, Term, Truth};
use crate::kernels::constraints::Problem;
use crate::kernels::constraints::facts::bounded_sum;
use crate::kernels::constraints::presolve::Group;

/// A larger problem is left to the other engines.
const MOST_STEPS: usize = 2_000_000;

/// A key is known here by its place in the problem.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Column {
    Value {
        key: usize,
    },
    /// 1 if the key has the position, and else 0.
    Choice {
        key: usize,
        position: u32,
    },
    /// A term of several keys.
    Gate(Term),
}

pub struct Relaxation {
    pub(super) columns: Vec<Column>,
    pub(super) ranges: Vec<Range>,
    pub(super) rows: Vec<Row>,
    pub(super) loops: Vec<Loop>,
    /// The objective is `offset` plus each column times its cost.
    pub(super) costs: Vec<i64>,
    pub(super) offset: Int,
}

impl Relaxation {
    /// `None` if the objective is not linear enough, or the problem is too large, has an opaque
    /// rule, or is known to have no solution.
    pub fn new(problem: &Problem, objective: Term) -> Option<Self> {
        if problem.has_opaque_rules() || problem.is_impossible() {
            return None;
        }
        let mut maker = Maker::new(problem);
        let form = maker.form(objective)?;
        let is_defined = |column: &Column| match *column {
            Column::Gate(term) => has_rows(problem.circuit.node(term)),
            _ => true,
        };
        if !maker.columns.iter().all(is_defined) {
            return None;
        }
        for constraint in &problem.constraints {
            maker.require(constraint.truth);
        }
        maker.finish(&form)
    }

    /// Of the sums alone, with no objective. `None` if they are too few or too many to be worth it.
    pub fn of_sums(problem: &Problem) -> Option<Self> {
        const SHORTEST_SUM: usize = 3;
        const SUMS: RangeInclusive<usize> = 2..=400;
        let is_sum = |&truth: &Truth| {
            bounded_sum(&problem.circuit, truth).is_some_and(|it| it.0.terms.len() >= SHORTEST_SUM)
        };
        let sums: Vec<_> = problem.constraints.iter().map(|it| it.truth).filter(is_sum).collect();
        if !SUMS.contains(&sums.len()) {
            return None;
        }
        let mut maker = Maker::new(problem);
        for sum in sums {
            maker.require(sum);
        }
        maker.finish(&Form::default())
    }

    /// Whether the objective is more than a count.
    pub fn has_weights(&self) -> bool {
        let mut sizes = self.costs.iter().map(|cost| cost.abs()).filter(|&size| size > 0);
        sizes.next().is_some_and(|first| sizes.any(|size| size != first))
    }
}

fn has_rows(node: &Node) -> bool {
    matches!(node, Node::And(_) | Node::Max(..) | Node::AtLeast(..) | Node::Product(..))
}

/// Its methods give `None` for what is too large, which is then left out.
struct Maker<'a> {
    problem: &'a Problem,
    columns: Vec<Column>,
    numbers: FxHashMap<Column, usize>,
    ranges: Vec<Range>,
    rows: Vec<Row>,
    loops: Vec<Loop>,
    steps: usize,
}

impl<'a> Maker<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            columns: Vec::new(),
            numbers: FxHashMap::default(),
            ranges: Vec::new(),
            rows: Vec::new(),
            loops: Vec::new(),
            steps: 0,
        }
    }

    /// Adds the rows that tie the columns to each other.
    fn finish(mut self, objective: &Form) -> Option<Relaxation> {
        let mut defined = 0;
        while let Some(&column) = self.columns.get(defined) {
            if let Column::Gate(term) = column {
                self.define_gate(term, &Form::of_column(defined));
            }
            defined += 1;
        }
        for place in 0..self.problem.keys.len() {
            self.define_key(place);
        }
        if self.steps > MOST_STEPS {
            return None;
        }
        let Self { columns, ranges, rows, loops, .. } = self;
        let mut costs = vec![0; columns.len()];
        for (column, cost) in objective.merged()? {
            costs[column] = cost;
        }
        Some(Relaxation { columns, ranges, rows, loops, costs, offset: objective.constant })
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps <= MOST_STEPS).then_some(())
    }

    fn column(&mut self, column: Column, low: Int, high: Int) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&column) {
            return Some(number);
        }
        if self.columns.len() == MOST_COLUMNS {
            // This ends the whole relaxation, and not only the row that asked.
            self.steps += MOST_STEPS + 1;
            return None;
        }
        let range = Range { low: within(low, LARGEST_BOUND)?, high: within(high, LARGEST_BOUND)? };
        self.ranges.push(range);
        self.numbers.insert(column, self.columns.len());
        self.columns.push(column);
        Some(self.columns.len() - 1)
    }

    /// A function of one key, given its value at each position.
    fn function(&mut self, key: u32, results: &[Int]) -> Option<Form> {
        let problem = self.problem;
        let (domain, place) = (problem.domains.of(key), problem.place_of(key));
        self.spend(domain.len())?;
        let result = |&position: &u32| results[position as usize];
        if domain.len() > 2
            && let Some(form) = self.multiple_of_value(key, results)
        {
            return Some(form);
        }
        // The lowest position needs no term, nor any that has the same result.
        let mut form = Form { terms: Vec::new(), constant: result(&domain[0]) };
        for position in domain.iter().filter(|it| result(it) != form.constant) {
            let column = self.column(Column::Choice { key: place, position: *position }, 0, 1)?;
            form.terms.push((column, result(position) - form.constant));
        }
        Some(form)
    }

    /// The same, if it is a multiple of the key's value, plus a constant.
    fn multiple_of_value(&mut self, key: u32, results: &[Int]) -> Option<Form> {
        let problem = self.problem;
        let values = problem.circuit.key_values(key);
        let open = problem.domains.of(key).iter();
        let mut points = open.map(|&at| (values[at as usize], results[at as usize]));
        let (first, last) = (points.next()?, points.next_back()?);
        let slope = (last.1 - first.1) / (last.0 - first.0);
        let constant = first.1.checked_sub(slope.checked_mul(first.0)?)?;
        let is_on_line =
            |(value, result): (Int, Int)| result - first.1 == slope * (value - first.0);
        if !points.chain([last]).all(is_on_line) {
            return None;
        }
        let column = self.column(Column::Value { key: problem.place_of(key) }, first.0, last.0)?;
        Some(Form { terms: vec![(column, slope)], constant })
    }

    fn form(&mut self, term: Term) -> Option<Form> {
        let circuit = &*self.problem.circuit;
        let mut form = Form::default();
        let mut pending = vec![(term, 1)];
        while let Some((term, factor)) = pending.pop() {
            self.spend(1)?;
            let part = if let Some(key) = circuit.only_key(term)
                && let Some(results) = circuit.column(term, key)
            {
                self.function(key, &results)?
            } else if let sum = circuit.flattened(term)
                && sum.terms != [(term, 1)]
            {
                for (inner, own) in sum.terms {
                    pending.push((inner, own.checked_mul(factor)?));
                }
                Form { terms: Vec::new(), constant: sum.constant }
            } else {
                let bounds = circuit.bounds(term);
                Form::of_column(self.column(Column::Gate(term), bounds.low, bounds.high)?)
            };
            form.add(&part, factor)?;
        }
        Some(form)
    }

    /// How many of these hold.
    fn count(&mut self, truths: &[Truth]) -> Option<Form> {
        let mut count = Form::default();
        for truth in truths {
            count.constant += Int::from(truth.is_negated);
            count.add(&self.form(truth.term)?, if truth.is_negated { -1 } else { 1 })?;
        }
        Some(count)
    }

    /// Adds the row that keeps a sum of forms, each with its factor, between two values.
    fn row(&mut self, parts: &[(&Form, Int)], low: Int, high: Int) -> Option<()> {
        let mut total = Form::default();
        for &(part, factor) in parts {
            total.add(part, factor)?;
        }
        self.spend(total.terms.len())?;
        self.rows.extend(total.between(low, high, &self.ranges));
        Some(())
    }

    fn require(&mut self, truth: Truth) -> Option<()> {
        let circuit = &*self.problem.circuit;
        let (form, low, high) = match (circuit.node(truth.term), truth.is_negated) {
            (&Node::Equals(term, value), false) => (self.form(term)?, value, value),
            (&Node::AtLeast(term, least), false) => (self.form(term)?, least, Int::MAX),
            (&Node::AtLeast(term, least), true) => (self.form(term)?, Int::MIN, least - 1),
            (Node::And(truths), true) => (self.count(truths)?, 0, truths.len() as Int - 1),
            (Node::Distinct(_), false) => {
                return self.require_distinct(&Group::of(circuit, truth)?);
            }
            (Node::Connected(present, _, Some(ends)), false) => {
                let edges = present.iter().zip(ends.iter());
                let edges = edges.map(|(&it, &ends)| Some((ends, self.count(&[it])?)));
                let edges = edges.collect::<Option<_>>()?;
                self.loops.push(Loop { edges });
                return Some(());
            }
            _ => return None,
        };
        self.row(&[(&form, 1)], low, high)
    }

    /// Each value has one holder at most; and if there is none to spare, just one.
    fn require_distinct(&mut self, group: &Group) -> Option<()> {
        let problem = self.problem;
        let mut holders = BTreeMap::<Int, Form>::new();
        for (key, results) in &group.members {
            for &position in problem.domains.of(*key) {
                let choice = self.choice(*key, position)?;
                holders.entry(results[position as usize]).or_default().add(&choice, 1)?;
            }
        }
        let least = Int::from(holders.len() == group.members.len());
        holders.values().try_for_each(|count| self.row(&[(count, 1)], least, 1))
    }

    /// 1 if the key has this open position. A key with two has only one column.
    fn choice(&mut self, key: u32, position: u32) -> Option<Form> {
        self.spend(1)?;
        let problem = self.problem;
        let place = problem.place_of(key);
        let mut column = |position| self.column(Column::Choice { key: place, position }, 0, 1);
        Some(match *problem.domains.of(key) {
            [_] => Form { terms: Vec::new(), constant: 1 },
            [first, last] if position == first => {
                Form { terms: vec![(column(last)?, -1)], constant: 1 }
            }
            _ => Form::of_column(column(position)?),
        })
    }

    /// A key has one position, whose value is the key's.
    fn define_key(&mut self, place: usize) -> Option<()> {
        let problem = self.problem;
        let key = problem.keys[place];
        let (domain, values) = (problem.domains.of(key), problem.circuit.key_values(key));
        let column = |&position: &u32| self.numbers.get(&Column::Choice { key: place, position });
        let terms: Vec<_> = domain.iter().filter_map(column).map(|&column| (column, 1)).collect();
        let own = self.numbers.get(&Column::Value { key: place }).filter(|_| !terms.is_empty());
        let Some(own) = own.copied().map(Form::of_column) else {
            let least = Int::from(terms.len() == domain.len());
            return self.row(&[(&Form { terms, constant: 0 }, 1)], least, 1);
        };
        let (mut count, mut value) = (Form::default(), Form::default());
        for &position in domain {
            let choice = self.choice(key, position)?;
            count.add(&choice, 1)?;
            value.add(&choice, values[position as usize])?;
        }
        self.row(&[(&count, 1)], 1, 1)?;
        self.row(&[(&value, 1), (&own, -1)], 0, 0)
    }

    fn define_gate(&mut self, term: Term, gate: &Form) -> Option<()> {
        let circuit = &*self.problem.circuit;
        match *circuit.node(term) {
            Node::And(ref truths) => {
                for &truth in truths {
                    let part = self.count(&[truth])?;
                    self.row(&[(&part, 1), (gate, -1)], 0, Int::MAX)?;
                }
                let count = self.count(truths)?;
                self.row(&[(&count, 1), (gate, -1)], Int::MIN, truths.len() as Int - 1)
            }
            Node::Max(a, b) => [a, b].into_iter().try_for_each(|input| {
                let input = self.form(input)?;
                self.row(&[(gate, 1), (&input, -1)], 0, Int::MAX)
            }),
            Node::AtLeast(input, least) => {
                let (form, bounds) = (self.form(input)?, circuit.bounds(input));
                self.row(&[(&form, 1), (gate, bounds.low - least)], bounds.low, Int::MAX)?;
                self.row(&[(&form, 1), (gate, least - 1 - bounds.high)], Int::MIN, least - 1)
            }
            // The sign of (a - x)(b - y) is known where x and y are bounds (McCormick, 1976).
            Node::Product(a, b) => {
                let (left, right) = (self.form(a)?, self.form(b)?);
                let ends = |term| [(circuit.bounds(term).low, 1), (circuit.bounds(term).high, -1)];
                for (x, x_sign) in ends(a) {
                    for (y, y_sign) in ends(b) {
                        let sign = x_sign * y_sign;
                        let parts = [(gate, sign), (&left, -sign * y), (&right, -sign * x)];
                        self.row(&parts, (-sign * x).checked_mul(y)?, Int::MAX)?;
                    }
                }
                Some(())
            }
            _ => None,
        }
    }
}
