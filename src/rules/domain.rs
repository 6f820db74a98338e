//! Script values as the integers of a circuit.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::unknown::{as_truth, is_same, small_integer};
use crate::kernels::circuit::{Int, Values};
use crate::limits::{self, Stoppable};
use crate::math::sorting::StableSort;
use crate::value::{Value, data};

/// A number for each value that is not an integer, or that stands among such.
#[derive(Clone, Default)]
pub struct Codes {
    values: Vec<Value>,
    /// For each, the first code of an equal value, as 1.0 is to 1; `None` for what is not data.
    classes: Vec<Option<u32>>,
    equal_ones: FxHashMap<Value, SmallVec<[u32; 1]>>,
}

impl Codes {
    /// The value is known.
    pub fn code(&mut self, value: &Value) -> Stoppable<Int> {
        let code = self.values.len() as u32;
        let mut class = None;
        if data::is_data(value)? {
            let equal = self.equal_ones.entry(value.clone()).or_default();
            if let Some(&same) = equal.iter().find(|&&it| is_same(&self.values[it as usize], value))
            {
                return Ok(same.into());
            }
            equal.push(code);
            class = Some(equal[0]);
        }
        self.values.push(value.clone());
        self.classes.push(class);
        Ok(code.into())
    }

    pub fn value(&self, code: Int) -> &Value {
        &self.values[code as usize]
    }

    pub fn class(&self, code: Int) -> Option<Int> {
        self.classes[code as usize].map(Int::from)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Integer,
    Truth,
    Coded,
}

impl Sort {
    /// The sort that all these known values have, and the number of each.
    pub fn numbers<'a>(
        values: impl Iterator<Item = &'a Value> + Clone,
        codes: &mut Codes,
    ) -> Stoppable<(Self, Vec<Int>)> {
        let as_bit = |value| as_truth(value)?.as_constant().map(Int::from);
        if let Some(integers) = values.clone().map(small_integer).collect() {
            Ok((Self::Integer, integers))
        } else if let Some(bits) = values.clone().map(as_bit).collect() {
            Ok((Self::Truth, bits))
        } else {
            Ok((Self::Coded, values.map(|value| codes.code(value)).collect::<Stoppable<_>>()?))
        }
    }
}

/// The values that a key may take, in the order of their numbers. That gives each its position.
pub struct Domain {
    pub values: Vec<Value>,
    pub(super) numbers: Values,
    pub(super) sort: Sort,
}

impl Domain {
    /// The values are data. Of equal ones it keeps the first.
    pub fn new(mut values: Vec<Value>, codes: &mut Codes) -> Stoppable<Self> {
        limits::reserve(values.len().saturating_mul(4 * size_of::<Value>()))?;
        let rises = |pair: &[Value]| matches!(pair, [Value::Int(a), Value::Int(b)] if a < b);
        if !values.windows(2).all(rises) {
            let mut seen = FxHashSet::default();
            values.retain(|value| seen.insert(value.clone()));
        }
        let (sort, numbers) = Sort::numbers(values.iter(), codes)?;
        if numbers.is_sorted() {
            return Ok(Self { values, numbers: numbers.into(), sort });
        }
        let mut pairs: Vec<_> = numbers.into_iter().zip(values).collect();
        pairs.stable_sort_by_key(|pair| pair.0);
        let (numbers, values): (Vec<_>, _) = pairs.into_iter().unzip();
        Ok(Self { values, numbers: numbers.into(), sort })
    }

    /// The position of a value that equals this piece of data.
    pub fn position(&self, value: &Value) -> Option<u32> {
        self.values.iter().position(|own| own == value).map(|position| position as u32)
    }
}
