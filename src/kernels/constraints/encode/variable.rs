//! The literals of an integer that is free to take any of its values, as a key is.

use rustc_hash::FxHashMap;

use super::binary::Binary;
use crate::kernels::circuit::{Int, MOST_VALUES, Values, position};
use crate::kernels::clauses::{Cnf, Literal};
use crate::limits::{Budget, Stoppable};

/// With no more values than this, it starts with a variable for each. Most such keys are never
/// compared by size.
const MOST_FOR_DIRECT: usize = 16;
/// What the solver keeps for a variable and its clauses.
const BYTES_PER_VALUE: usize = 256;

pub struct Variable {
    pub values: Values,
    /// For each value, that the integer is at least so large. Empty until it is needed.
    order: Vec<Literal>,
    /// By place among the values.
    direct: FxHashMap<usize, Literal>,
    /// Instead of the order, for a long run of values.
    binary: Option<Binary>,
}

impl Variable {
    /// The values rise, and there is one at least.
    pub fn new(values: Values, cnf: &mut Cnf, budget: &Budget) -> Stoppable<Self> {
        let count = values.len();
        let width = values[count - 1] - values[0];
        let mut this =
            Self { values, order: Vec::new(), direct: FxHashMap::default(), binary: None };
        if count > MOST_VALUES && width + 1 == count as Int {
            this.binary = Some(Binary::free(this.values[0], width, cnf));
        } else if (3..=MOST_FOR_DIRECT).contains(&count) {
            let literals: Vec<_> = (0..count).map(|_| cnf.new_literal()).collect();
            for &literal in &literals {
                cnf.mark_as_choice(literal);
            }
            cnf.add(&literals);
            cnf.at_most_one(Literal::TRUE, &literals);
            this.direct = literals.into_iter().enumerate().collect();
        } else {
            budget.reserve(count.saturating_mul(BYTES_PER_VALUE))?;
            this.add_order(cnf);
            cnf.mark_as_choice(this.order[count - 1]);
        }
        Ok(this)
    }

    pub fn binary(&self) -> Option<&Binary> {
        self.binary.as_ref()
    }

    fn add_order(&mut self, cnf: &mut Cnf) {
        let count = self.values.len();
        let has_direct = !self.direct.is_empty();
        self.order.push(Literal::TRUE);
        for place in 1..count {
            let literal = match place {
                1 if has_direct => !self.direct[&0],
                _ if has_direct && place + 1 == count => self.direct[&place],
                _ => cnf.new_literal(),
            };
            cnf.add(&[!literal, self.order[place - 1]]);
            self.order.push(literal);
        }
        for place in (1..count - 1).filter(|_| has_direct) {
            let [exactly, at_least, more] =
                [self.direct[&place], self.order[place], self.order[place + 1]];
            cnf.add(&[!exactly, at_least]);
            cnf.add(&[!exactly, !more]);
            cnf.add(&[exactly, !at_least, more]);
        }
    }

    pub fn at_least(&mut self, least: Int, cnf: &mut Cnf) -> Literal {
        let place = self.values.partition_point(|&value| value < least);
        if place == 0 || place == self.values.len() {
            return Literal::of(place == 0);
        }
        if let Some(binary) = &self.binary {
            return binary.at_least(least, cnf);
        }
        if self.order.is_empty() {
            self.add_order(cnf);
        }
        self.order[place]
    }

    pub fn equals(&mut self, wanted: Int, cnf: &mut Cnf) -> Literal {
        let Some(place) = position(&self.values, wanted) else { return Literal::FALSE };
        let literal = *self.direct.entry(place).or_insert_with(|| match &self.binary {
            Some(binary) => binary.equals(wanted, cnf),
            None => {
                let more = self.order.get(place + 1).copied().unwrap_or(Literal::FALSE);
                cnf.and(&[self.order[place], !more])
            }
        });
        cnf.mark_as_choice(literal);
        literal
    }

    /// Its value in a model.
    pub fn read(&self, holds: impl Fn(Literal) -> bool) -> Int {
        if let Some(binary) = &self.binary {
            return binary.read(holds);
        }
        // The order may have been added since the model was found.
        if (3..=MOST_FOR_DIRECT).contains(&self.values.len()) {
            let place = (0..self.values.len()).find(|place| holds(self.direct[place]));
            return self.values[place.expect("a clause says that one holds")];
        }
        self.values[self.order.partition_point(|&literal| holds(literal)) - 1]
    }
}
