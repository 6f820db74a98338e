//! Wide terms as bits. Each is a sum of literals with weights, which is added up column by column
//! with full adders (Warners, 1998).

use std::collections::VecDeque;

use super::{Encoder, Test};
use crate::kernels::circuit::{Bounds, Int, Node, Term};
use crate::kernels::clauses::{Cnf, Literal};
use crate::limits::{Stoppable, ensure_stack};

/// An offset plus the number that the bits spell, the lowest first.
#[derive(Clone)]
pub struct Binary {
    offset: Int,
    bits: Vec<Literal>,
}

fn bits_for(width: Int) -> usize {
    (Int::BITS - width.leading_zeros()) as usize
}

/// A constant, and the weight of each literal that holds. Only the lowest bits of a total are
/// kept, so the arithmetic may wrap.
#[derive(Default)]
struct Weighted {
    constant: Int,
    literals: Vec<(Literal, Int)>,
}

impl Weighted {
    fn add(&mut self, binary: &Binary, factor: Int) {
        self.constant = self.constant.wrapping_add(binary.offset.wrapping_mul(factor));
        for (place, &bit) in binary.bits.iter().enumerate() {
            self.literals.push((bit, factor.wrapping_shl(place as u32)));
        }
    }

    /// The total lies within the bounds.
    fn total(self, bounds: Bounds, cnf: &mut Cnf) -> Binary {
        let length = bits_for(bounds.width());
        let mut columns = vec![VecDeque::new(); length + 1];
        let mut add = |literal: Literal, weight: Int| {
            for place in (0..length).filter(|place| weight >> place & 1 == 1) {
                columns[place].push_back(literal);
            }
        };
        let mut constant = self.constant.wrapping_sub(bounds.low);
        for (literal, weight) in self.literals {
            match literal {
                Literal::FALSE => {}
                Literal::TRUE => constant = constant.wrapping_add(weight),
                // A negative weight has many bits set, so the opposite literal takes it.
                _ if weight < 0 => {
                    constant = constant.wrapping_add(weight);
                    add(!literal, weight.wrapping_neg());
                }
                _ => add(literal, weight),
            }
        }
        add(Literal::TRUE, constant);
        let mut bits = Vec::new();
        for place in 0..length {
            while columns[place].len() > 1 {
                let inputs = [(); 3].map(|()| columns[place].pop_front().unwrap_or(Literal::FALSE));
                let [sum, carry] = cnf.full_adder(inputs);
                columns[place].push_back(sum);
                columns[place + 1].push_back(carry);
            }
            bits.push(columns[place].pop_front().unwrap_or(Literal::FALSE));
        }
        Binary { offset: bounds.low, bits }
    }
}

impl Binary {
    /// Any integer from `low` to `low + width`.
    pub fn free(low: Int, width: Int, cnf: &mut Cnf) -> Self {
        let this =
            Self { offset: low, bits: (0..bits_for(width)).map(|_| cnf.new_literal()).collect() };
        let is_too_large = this.at_least(low + width + 1, cnf);
        cnf.add(&[!is_too_large]);
        this
    }

    pub fn at_least(&self, least: Int, cnf: &mut Cnf) -> Literal {
        let least = least - self.offset;
        if least <= 0 || bits_for(least) > self.bits.len() {
            return Literal::of(least <= 0);
        }
        // From the lowest bit up: whether the bits so far are enough.
        let mut is_enough = Literal::TRUE;
        for (place, &bit) in self.bits.iter().enumerate() {
            let both = [bit, is_enough];
            is_enough = if least >> place & 1 == 1 { cnf.and(&both) } else { cnf.or(&both) };
        }
        is_enough
    }

    pub fn equals(&self, wanted: Int, cnf: &mut Cnf) -> Literal {
        let wanted = wanted - self.offset;
        if wanted < 0 || bits_for(wanted) > self.bits.len() {
            return Literal::FALSE;
        }
        let agrees = |(place, bit): (usize, &Literal)| bit.negated_if(wanted >> place & 1 == 0);
        cnf.and(&self.bits.iter().enumerate().map(agrees).collect::<Vec<_>>())
    }

    pub fn read(&self, holds: impl Fn(Literal) -> bool) -> Int {
        self.offset + self.bits.iter().rev().fold(0, |high, &bit| 2 * high + Int::from(holds(bit)))
    }
}

impl Encoder {
    pub(super) fn test_bits(&mut self, term: Term, test: Test, value: Int) -> Stoppable<Literal> {
        let binary = self.binary(term)?;
        Ok(match test {
            Test::AtLeast => binary.at_least(value, &mut self.cnf),
            Test::Equals => binary.equals(value, &mut self.cnf),
        })
    }

    fn binary(&mut self, term: Term) -> Stoppable<Binary> {
        if let Some(known) = self.binaries.get(&term) {
            return Ok(known.clone());
        }
        self.budget.check()?;
        let binary = ensure_stack(|| self.define_binary(term))?;
        self.binaries.insert(term, binary.clone());
        Ok(binary)
    }

    fn define_binary(&mut self, term: Term) -> Stoppable<Binary> {
        let circuit = self.circuit.clone();
        let bounds = circuit.bounds(term);
        let mut sum = Weighted::default();
        match (circuit.node(term), self.open_values(term)?) {
            (Node::Key(_), None) => {
                return Ok(self.variables[&term].binary().expect("a wide key has bits").clone());
            }
            (Node::Linear(linear), _) => {
                sum.constant = linear.constant;
                for &(part, factor) in &linear.terms {
                    sum.add(&self.binary(part)?, factor);
                }
            }
            (Node::Product(a, b), _) => {
                let [a, b] = [self.binary(*a)?, self.binary(*b)?];
                sum.add(&b, a.offset);
                for (place, &bit) in a.bits.iter().enumerate() {
                    self.add_where(&mut sum, bit, &b, 1 << place);
                }
            }
            (Node::Quotient(input, divisor), _) => return Ok(self.divide(*input, *divisor)?.0),
            (Node::Remainder(input, divisor), _) => return Ok(self.divide(*input, *divisor)?.1),
            (_, Some(values)) => return self.bits_of_values(term, &values),
            (Node::Select(index, options), None) => {
                let indices = circuit.values(*index).expect("an index has values");
                for (&at, &option) in indices.iter().zip(options) {
                    let is_chosen = self.equals(*index, at)?;
                    let option = self.binary(option)?;
                    self.add_where(&mut sum, is_chosen, &option, 1);
                }
            }
            (Node::Max(a, b), None) => {
                let is_first = self.difference(*a, *b)?.at_least(0, &mut self.cnf);
                let [a, b] = [self.binary(*a)?, self.binary(*b)?];
                self.add_where(&mut sum, is_first, &a, 1);
                self.add_where(&mut sum, !is_first, &b, 1);
            }
            (_, None) => unreachable!("tables and truths have values"),
        }
        Ok(sum.total(bounds, &mut self.cnf))
    }

    fn difference(&mut self, a: Term, b: Term) -> Stoppable<Binary> {
        let mut difference = Weighted::default();
        difference.add(&self.binary(a)?, 1);
        difference.add(&self.binary(b)?, -1);
        let [a, b] = [a, b].map(|term| self.circuit.bounds(term));
        Ok(difference.total(Bounds { low: a.low - b.high, high: a.high - b.low }, &mut self.cnf))
    }

    pub(super) fn have_same_bits(&mut self, a: Term, b: Term) -> Stoppable<Literal> {
        Ok(self.difference(a, b)?.equals(0, &mut self.cnf))
    }

    fn add_where(&mut self, sum: &mut Weighted, guard: Literal, binary: &Binary, factor: Int) {
        sum.literals.push((guard, binary.offset.wrapping_mul(factor)));
        for (place, &bit) in binary.bits.iter().enumerate() {
            sum.literals.push((self.cnf.and(&[guard, bit]), factor.wrapping_shl(place as u32)));
        }
    }

    fn bits_of_values(&mut self, term: Term, values: &[Int]) -> Stoppable<Binary> {
        let offset = values[0];
        let mut bits = Vec::new();
        for place in 0..bits_for(values[values.len() - 1] - offset) {
            let is_set = |at: usize| (values[at] - offset) >> place & 1 == 1;
            bits.push(self.is_among(term, values, is_set)?);
        }
        Ok(Binary { offset, bits })
    }

    /// The quotient and the remainder are new, and only the true ones give the dividend back.
    fn divide(&mut self, dividend: Term, divisor: Int) -> Stoppable<(Binary, Binary)> {
        let bounds = self.circuit.bounds(dividend);
        let low = bounds.low.div_euclid(divisor);
        let quotient = Binary::free(low, bounds.high.div_euclid(divisor) - low, &mut self.cnf);
        let remainder = Binary::free(0, divisor - 1, &mut self.cnf);
        let mut difference = Weighted::default();
        difference.add(&quotient, divisor);
        difference.add(&remainder, 1);
        difference.add(&self.binary(dividend)?, -1);
        let reach = bounds.width() + divisor;
        let difference = difference.total(Bounds { low: -reach, high: reach }, &mut self.cnf);
        let is_right = difference.equals(0, &mut self.cnf);
        self.cnf.add(&[is_right]);
        Ok((quotient, remainder))
    }
}
