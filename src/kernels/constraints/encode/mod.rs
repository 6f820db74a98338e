//! From a circuit to clauses.
//!
//! A narrow term has a literal for "is at least v" (the order encoding; Tamura and others, 2009)
//! and one for "is v". Each is made only when something asks for it, so a sum that is compared with
//! 3 never counts past 4. A wide term has bits. Every such literal is a function of the keys, and
//! may be used with either sign. A constraint that must simply hold gets stronger clauses, in
//! `require`.

mod binary;
mod carries;
mod diagrams;
mod distinct;
mod regions;
mod require;
mod sums;
mod tables;
mod variable;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use sums::PartialSum;

use super::Domains;
use crate::kernels::circuit::{Circuit, Int, Node, Term, Truth, position};
use crate::kernels::clauses::{Cnf, Literal, Region};
use crate::limits::{Budget, Stoppable, ensure_stack};
use binary::Binary;
use sums::Sums;
use variable::Variable;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Test {
    AtLeast,
    Equals,
}

pub struct Encoder {
    pub circuit: Arc<Circuit>,
    domains: Domains,
    pub cnf: Cnf,
    /// Those of the formula's regions that are connected only where their guards hold.
    exact_regions: Vec<Region<Literal>>,
    /// For the keys, and for the results of large tables.
    variables: FxHashMap<Term, Variable>,
    tests: FxHashMap<(Term, Test, Int), Literal>,
    binaries: FxHashMap<Term, Binary>,
    sums: Sums,
    budget: Budget,
}

impl Encoder {
    pub fn new(circuit: &Arc<Circuit>, domains: &Domains, budget: &Budget) -> Self {
        Self {
            circuit: circuit.clone(),
            domains: domains.clone(),
            cnf: Cnf::default(),
            exact_regions: Vec::new(),
            variables: FxHashMap::default(),
            tests: FxHashMap::default(),
            binaries: FxHashMap::default(),
            sums: Sums::default(),
            budget: budget.clone(),
        }
    }

    /// Gives a key its literals, unless it has them.
    pub fn add_key(&mut self, key: u32) -> Stoppable<()> {
        let term = self.circuit.key(key);
        if !self.variables.contains_key(&term) {
            let all = self.circuit.key_values(key);
            let open = self.domains.of(key).iter().map(|&position| all[position as usize]);
            let variable = Variable::new(open.collect(), &mut self.cnf, &self.budget)?;
            self.variables.insert(term, variable);
        }
        Ok(())
    }

    /// The literal that a key has the value at a position.
    pub fn key_is(&mut self, key: u32, position: u32) -> Stoppable<Literal> {
        let value = self.circuit.key_values(key)[position as usize];
        self.equals(self.circuit.key(key), value)
    }

    /// The position of an added key's value in a model.
    pub fn read_key(&self, key: u32, holds: impl Fn(Literal) -> bool) -> u32 {
        let value = self.variables[&self.circuit.key(key)].read(holds);
        position(self.circuit.key_values(key), value).expect("it is one of the key's") as u32
    }

    pub fn truth(&mut self, truth: Truth) -> Stoppable<Literal> {
        Ok(self.at_least(truth.term, 1)?.negated_if(truth.is_negated))
    }

    pub fn at_least(&mut self, term: Term, least: Int) -> Stoppable<Literal> {
        let bounds = self.circuit.bounds(term);
        if least <= bounds.low || least > bounds.high {
            return Ok(Literal::of(least <= bounds.low));
        }
        self.test(term, Test::AtLeast, least)
    }

    fn equals(&mut self, term: Term, wanted: Int) -> Stoppable<Literal> {
        let bounds = self.circuit.bounds(term);
        match bounds.width() {
            _ if !bounds.contains(wanted) => Ok(Literal::FALSE),
            0 => Ok(Literal::TRUE),
            1 => Ok(self.at_least(term, bounds.high)?.negated_if(wanted == bounds.low)),
            _ => self.test(term, Test::Equals, wanted),
        }
    }

    fn ask(&mut self, term: Term, test: Test, value: Int) -> Stoppable<Literal> {
        match test {
            Test::AtLeast => self.at_least(term, value),
            Test::Equals => self.equals(term, value),
        }
    }

    fn test(&mut self, term: Term, test: Test, value: Int) -> Stoppable<Literal> {
        if let Some(key) = self.circuit.as_key(term) {
            self.add_key(key)?;
        }
        if let Some(variable) = self.variables.get_mut(&term) {
            return Ok(match test {
                Test::AtLeast => variable.at_least(value, &mut self.cnf),
                Test::Equals => variable.equals(value, &mut self.cnf),
            });
        }
        if let Some(&known) = self.tests.get(&(term, test, value)) {
            return Ok(known);
        }
        self.budget.check()?;
        let literal = ensure_stack(|| self.define(term, test, value))?;
        self.tests.insert((term, test, value), literal);
        Ok(literal)
    }

    /// The bounds of the term do not decide the test. So of a truth, it asks whether it holds.
    fn define(&mut self, term: Term, test: Test, value: Int) -> Stoppable<Literal> {
        let circuit = self.circuit.clone();
        Ok(match (circuit.node(term), test) {
            (Node::Constant(_) | Node::Key(_), _) => unreachable!("`test` has dealt with them"),
            (Node::Linear(sum), _) => self.test_sum(term, sum, test, value)?,
            (Node::Table(inputs, rows), _) => self.test_table(term, inputs, rows, test, value)?,
            (Node::Select(index, options), _) => {
                let indices = circuit.values(*index).expect("an index has values");
                let mut cases = Vec::new();
                for (&at, &option) in indices.iter().zip(options) {
                    cases.push((self.equals(*index, at)?, self.ask(option, test, value)?));
                }
                self.cnf.select(&cases)
            }
            (Node::Max(a, b), Test::AtLeast) => {
                let either = [self.at_least(*a, value)?, self.at_least(*b, value)?];
                self.cnf.or(&either)
            }
            (Node::Quotient(input, divisor), Test::AtLeast) => {
                self.at_least(*input, value * divisor)?
            }
            (Node::Max(..) | Node::Quotient(..), Test::Equals) => {
                self.between(term, value, value)?
            }
            (Node::Product(..) | Node::Remainder(..), _) => self.test_bits(term, test, value)?,
            (Node::AtLeast(input, least), _) => self.at_least(*input, *least)?,
            (Node::Equals(input, wanted), _) => self.equals(*input, *wanted)?,
            (Node::And(truths), _) => {
                let literals = self.truths(truths)?;
                self.cnf.and(&literals)
            }
            (Node::Distinct(items), _) => self.are_distinct(items)?,
            (Node::Connected(present, neighbors, _), _) => {
                let literal = self.cnf.new_literal();
                self.add_region(literal, present, neighbors, true)?;
                literal
            }
        })
    }

    fn truths(&mut self, truths: &[Truth]) -> Stoppable<Vec<Literal>> {
        truths.iter().map(|&truth| self.truth(truth)).collect()
    }

    fn between(&mut self, term: Term, low: Int, high: Int) -> Stoppable<Literal> {
        let both = [self.at_least(term, low)?, !self.at_least(term, high + 1)?];
        Ok(self.cnf.and(&both))
    }

    /// The values that a term can have, unless it is wide. Those of a key are the open ones.
    pub fn open_values(&mut self, term: Term) -> Stoppable<Option<Arc<[Int]>>> {
        if let Node::Table(inputs, rows) = self.circuit.node(term)
            && let [input] = inputs[..]
            && let Some(key) = self.circuit.as_key(input)
            && self.domains.of(key).len() < rows.len()
        {
            let mut open: Vec<_> =
                self.domains.of(key).iter().map(|&at| rows[at as usize]).collect();
            open.sort_unstable();
            open.dedup();
            return Ok(Some(open.into()));
        }
        let Some(key) = self.circuit.as_key(term) else {
            return Ok(self.circuit.values(term).cloned());
        };
        self.add_key(key)?;
        let variable = &self.variables[&term];
        Ok(variable.binary().is_none().then(|| variable.values.clone()))
    }
}
