//! The values of a narrow term, and functions that are given as tables of them.

use std::sync::Arc;

use num_integer::Integer;
use smallvec::SmallVec;

use super::{Circuit, Int, Node, Sum, Term};
use crate::limits::ensure_stack;

/// In rising order.
pub type Values = Arc<[Int]>;

/// A term with more values than this is wide, and unless it is a key or a table they are not
/// listed.
pub const MOST_VALUES: usize = 1 << 12;
/// Whatever depends on one key of no more values is worked out for each of them.
const MOST_VALUES_TO_FOLD: usize = 256;

/// Where a value stands among rising ones.
#[inline]
pub fn position(values: &[Int], value: Int) -> Option<usize> {
    // Most are consecutive.
    let guess = (value - values.first()?) as usize;
    if values.get(guess) == Some(&value) { Some(guess) } else { values.binary_search(&value).ok() }
}

/// Visits each choice of one value from each list, the last changing fastest.
pub fn for_each_row(lists: &[&Values], mut visit: impl FnMut(&[Int])) {
    let mut places = vec![0; lists.len()];
    let mut row: Vec<_> = lists.iter().map(|values| values[0]).collect();
    loop {
        visit(&row);
        let has_more = |&column: &usize| places[column] + 1 < lists[column].len();
        let Some(column) = (0..lists.len()).rfind(has_more) else { return };
        places[column] += 1;
        places[column + 1..].fill(0);
        for later in column..lists.len() {
            row[later] = lists[later][places[later]];
        }
    }
}

fn in_order(mut values: Vec<Int>) -> Values {
    values.sort_unstable();
    values.dedup();
    values.into()
}

impl Circuit {
    /// All that a term can be, and perhaps more; `None` if it is wide. A sum should be `flat`.
    #[inline]
    pub fn values(&self, term: Term) -> Option<&Values> {
        let list = || ensure_stack(|| self.list_values(term));
        self.entries[term.0 as usize].values.get_or_init(list).as_ref()
    }

    fn list_values(&self, term: Term) -> Option<Values> {
        let bounds = self.bounds(term);
        let union = |terms: &[Term]| {
            let mut all = Vec::new();
            for &term in terms {
                all.extend(self.values(term)?.iter().filter(|&&value| bounds.contains(value)));
            }
            Some(in_order(all)).filter(|all| all.len() <= MOST_VALUES)
        };
        match self.node(term) {
            Node::Table(_, rows) => Some(in_order(rows.to_vec())),
            Node::Linear(sum) => self.values_of_sum(sum),
            Node::Select(_, options) => union(options),
            Node::Max(a, b) => union(&[*a, *b]),
            _ => {
                (bounds.width() < MOST_VALUES as Int).then(|| (bounds.low..=bounds.high).collect())
            }
        }
    }

    fn values_of_sum(&self, sum: &Sum) -> Option<Values> {
        let mut totals = vec![sum.constant];
        let mut spread = Spread::point(sum.constant);
        let mut is_exact = true;
        for &(term, factor) in &sum.terms {
            let values = self.values(term)?;
            spread = spread.plus(Spread::of(values, factor));
            // Few choices may reach only a few of the values between the bounds.
            let choices = totals.len().saturating_mul(values.len());
            is_exact &= choices <= MOST_VALUES && sum.terms.len() <= 12;
            if is_exact {
                let sums = |total: Int| values.iter().map(move |value| total + factor * value);
                totals = in_order(totals.into_iter().flat_map(sums).collect()).to_vec();
            }
        }
        if is_exact {
            return Some(totals.into());
        }
        (spread.count() <= MOST_VALUES as Int).then(|| spread.values().collect())
    }

    /// The inputs have `values`, and there is a row for each choice of them.
    pub fn table(&mut self, inputs: &[Term], rows: Vec<Int>) -> Term {
        if let [input] = *inputs {
            let values = self.values(input).expect("an input has values");
            if values[..] == rows {
                return input;
            }
            // A table of a table is one table.
            if let Node::Table(inner_inputs, inner_rows) = self.node(input) {
                let place = |&value| position(values, value).expect("these are its values");
                let rows = inner_rows.iter().map(|value| rows[place(value)]).collect();
                return self.table(&inner_inputs.clone(), rows);
            }
        }
        self.add(Node::Table(inputs.into(), rows.into()))
    }

    /// A function of a term that has `values`.
    pub fn mapped(&mut self, term: Term, function: impl Fn(Int) -> Int) -> Term {
        let values = self.values(term).expect("the term is narrow");
        let rows = values.iter().map(|&value| function(value)).collect();
        self.table(&[term], rows)
    }

    /// A node that depends on one key, as a table on that key. Tests of one key then combine
    /// exactly, and a loop that one key decides is seen to end.
    pub(super) fn as_table_on(&mut self, key: u32, node: &Node) -> Option<Term> {
        let key_term = self.key(key);
        let is_simplest = match node {
            Node::Table(inputs, _) => inputs[..] == [key_term],
            Node::Linear(_) => true,
            _ => false,
        };
        let count = self.key_values(key).len();
        if is_simplest || count > MOST_VALUES_TO_FOLD {
            return None;
        }
        let columns: Option<Vec<_>> =
            node.inputs().iter().map(|&it| self.column(it, key)).collect();
        let columns = columns?;
        let row = |place: usize| {
            let inputs: SmallVec<[_; 4]> = columns.iter().map(|column| column[place]).collect();
            self.value_of(node, &inputs)
        };
        let rows = (0..count).map(row).collect();
        Some(self.table(&[key_term], rows))
    }

    /// The value of a term at each value of a key, if it is a simple function of that key alone.
    pub fn column(&self, term: Term, key: u32) -> Option<Values> {
        let values = self.key_values(key);
        match self.node(term) {
            Node::Key(own) if *own == key => Some(values.clone()),
            Node::Constant(value) => Some(vec![*value; values.len()].into()),
            Node::Table(inputs, rows) if inputs[..] == [self.key(key)] => Some(rows.clone()),
            Node::Linear(_) => {
                let sum = self.flattened(term);
                let mut totals = vec![sum.constant; values.len()];
                for (part, factor) in sum.terms {
                    let column = ensure_stack(|| (part != term).then(|| self.column(part, key)))??;
                    for (total, value) in totals.iter_mut().zip(column.iter()) {
                        *total = total.checked_add(factor.checked_mul(*value)?)?;
                    }
                }
                Some(totals.into())
            }
            _ => None,
        }
    }
}

/// Evenly spaced values, among which are all those of a sum.
#[derive(Clone, Copy)]
pub struct Spread {
    pub low: Int,
    pub high: Int,
    /// 0 if there is only one value.
    pub step: Int,
}

impl Spread {
    pub fn point(value: Int) -> Self {
        Self { low: value, high: value, step: 0 }
    }

    /// Of these rising values, times a factor.
    pub fn of(values: &[Int], factor: Int) -> Self {
        let ends = [values[0] * factor, values[values.len() - 1] * factor];
        let step = values.iter().fold(0, |step: Int, value| match step {
            1 => 1,
            _ => step.gcd(&(value - values[0])),
        });
        Self { low: ends[0].min(ends[1]), high: ends[0].max(ends[1]), step: step * factor.abs() }
    }

    pub fn plus(self, other: Self) -> Self {
        let step = if self.step == other.step { self.step } else { self.step.gcd(&other.step) };
        Self { low: self.low + other.low, high: self.high + other.high, step }
    }

    pub fn count(self) -> Int {
        (self.high - self.low) / self.step.max(1) + 1
    }

    pub fn values(self) -> impl Iterator<Item = Int> {
        (0..self.count()).map(move |steps| self.low + steps * self.step)
    }
}
