//! Arithmetic, and the operators of lists and sets.

use super::run::{Flow, Run};
use super::unknown::{
    CollectionKind, Item, Unknown, as_truth, collection, from_truth, is_integer, small_integer,
    unknown,
};
use crate::kernels::circuit::Term;
use crate::report::Result;
use crate::resolve::tree::Operator;
use crate::value::{Cx, Value, arithmetic, data, number};

fn apply(cx: Cx, operator: Operator, a: Value, b: Value) -> Result<Value> {
    let a = data::listed_if_lazy(cx, a)?;
    let b = data::listed_if_lazy(cx, b)?;
    arithmetic::updated(operator, a, &b)
}

pub fn is_set(value: &Value) -> bool {
    matches!(value, Value::Set(_))
        || collection(value).is_some_and(|it| it.kind == CollectionKind::Set)
}

/// Whether it is a list, or would be taken for one, and has an end.
pub fn is_list(value: &Value) -> bool {
    match value {
        Value::List(_) | Value::Range(_) | Value::Lazy(_) => !value.is_endless(),
        _ => collection(value).is_some() && !is_set(value),
    }
}

impl Run {
    pub fn binary(&mut self, operator: Operator, a: Value, b: Value) -> Flow<Value> {
        // No operator looks at the items of a list or the values of a map.
        if unknown(&a).is_none() && unknown(&b).is_none() {
            let result = self.natively(|cx| apply(cx, operator, a, b))?;
            let is_arithmetic = matches!(result, Value::Big(_) | Value::Fraction(_));
            self.spend(if is_arithmetic { result.size() } else { 0 })?;
            return Ok(result);
        }
        if is_integer(&a)
            && is_integer(&b)
            && let Some(term) = self.on_integers(operator, &a, &b)
        {
            return Ok(self.integer_value(term));
        }
        match (operator, as_truth(&a).zip(as_truth(&b))) {
            (Operator::Xor, Some((a, b))) => Ok(from_truth(self.circuit.choice(a, !b, b))),
            (Operator::Add, _) if is_list(&a) && is_list(&b) => {
                let items = [self.items(&a)?, self.items(&b)?].concat();
                self.collect(CollectionKind::List, items)
            }
            (Operator::Or | Operator::Subtract, _) if is_set(&a) && is_set(&b) => {
                let members = match operator {
                    Operator::Or => [self.members(&a)?, self.members(&b)?].concat(),
                    _ => self.selected(&a, &b, false)?,
                };
                self.collect(CollectionKind::Set, members)
            }
            (Operator::And, _) if is_set(&a) && is_set(&b) => {
                let members = self.selected(&a, &b, true)?;
                self.collect(CollectionKind::Set, members)
            }
            _ => self.tabulate_natively(&[a, b], |cx, row| {
                apply(cx, operator, std::mem::take(&mut row[0]), std::mem::take(&mut row[1]))
            }),
        }
    }

    /// The members of one set that are in another, or that are not.
    fn selected(&mut self, set: &Value, other: &Value, are_in: bool) -> Flow<Vec<Item>> {
        let mut members = self.members(set)?;
        for member in &mut members {
            let is_in = self.contains(other, &member.value)?;
            member.present = self.circuit.and(member.present, if are_in { is_in } else { !is_in });
        }
        Ok(members)
    }

    /// `None` if the circuit has no such node, or the result could be too large.
    fn on_integers(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Term> {
        let known = small_integer(b);
        let (a, b) = (self.as_term(a)?, self.as_term(b)?);
        let circuit = &mut self.circuit;
        match (operator, known) {
            (Operator::Add, _) => circuit.sum(&[(a, 1), (b, 1)], 0),
            (Operator::Subtract, _) => circuit.difference(a, b),
            (Operator::Multiply, _) => circuit.product(a, b),
            (Operator::FloorDivide, Some(divisor @ 1..)) => Some(circuit.quotient(a, divisor)),
            (Operator::Remainder, Some(divisor @ 1..)) => Some(circuit.remainder(a, divisor)),
            (Operator::ShiftLeft, Some(places @ 0..100)) => circuit.sum(&[(a, 1 << places)], 0),
            (Operator::ShiftRight, Some(places @ 0..100)) => Some(circuit.quotient(a, 1 << places)),
            (Operator::Power, Some(exponent @ 1..100)) => {
                let base = circuit.flat(a);
                if circuit.values(base).is_some() {
                    // A table has fewer nodes than the products.
                    return None;
                }
                (1..exponent).try_fold(base, |power, _| circuit.product(power, base))
            }
            _ => None,
        }
    }

    pub fn negate(&mut self, value: Value) -> Flow<Value> {
        match unknown(&value) {
            Some(Unknown::Integer(term)) => {
                let negative = self.circuit.negative(*term);
                Ok(self.integer_value(negative))
            }
            _ => self.tabulate_natively(&[value], |_, row| number::negate(&row[0])),
        }
    }
}
