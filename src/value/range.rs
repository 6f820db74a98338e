//! Ranges: arithmetic progressions of integers of any size, which may be endless.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::number::product_or_quotient;
use super::sequence::endless_error;
use super::{Cursor, List, Value, expected, number};
use crate::limits::{self, Stoppable};
use crate::report::{Error, Result, fail};

/// An arithmetic progression of integers.
#[derive(Clone)]
pub struct Range {
    pub first: BigInt,
    pub step: BigInt,
    /// `None` if it is endless.
    pub length: Option<BigInt>,
}

impl Range {
    pub fn new(first: &Value, last: &Value, step: &Value) -> Result<Self> {
        if let (&Value::Int(first), &Value::Int(last), &Value::Int(step @ (..=-1 | 1..))) =
            (first, last, step)
            && let Cursor::Integers { left: length, .. } = Cursor::integers(first, last, step)
            && length < u64::MAX
        {
            return Ok(Self {
                first: first.into(),
                step: step.into(),
                length: Some(length.into()),
            });
        }
        let integer =
            |value: &Value| number::integer(value).ok_or_else(|| range_bound_error(value));
        let first = integer(first)?;
        let step = integer(step)?;
        if step.is_zero() {
            fail!("a range cannot go by 0");
        }
        let length = match last {
            Value::Float(end) if end.get().is_infinite() => {
                (end.get().is_sign_positive() != step.is_positive()).then(BigInt::zero)
            }
            _ => {
                let steps =
                    product_or_quotient(&(integer(last)? - &first), &step, Integer::div_floor)?;
                Some((steps + 1u8).max(BigInt::zero()))
            }
        };
        Ok(Self { first, step, length })
    }

    /// The item at an index from 0, which may lie outside.
    pub fn item(&self, index: &BigInt) -> Stoppable<BigInt> {
        Ok(&self.first + product_or_quotient(&self.step, index, |step, index| step * index)?)
    }

    /// Its first item, its step and its length, if all its items fit a word.
    pub(super) fn small(&self) -> Option<(i64, i64, u64)> {
        // No run lasts the 2^48 turns after which an endless range of small numbers could overflow.
        let length = self.length.as_ref().map_or(Some(1 << 48), BigInt::to_u64)?;
        let first = self.first.to_i64()?;
        let step = self.step.to_i64()?;
        let end = i128::from(step).checked_mul(length.into())?.checked_add(first.into())?;
        i64::try_from(end).ok().map(|_| (first, step, length))
    }

    /// The items at some offsets within it.
    pub fn items_at(&self, offsets: impl ExactSizeIterator<Item = u64>) -> Stoppable<List> {
        let small = self.small();
        let mut list = List::reserving(offsets.len())?;
        for offset in offsets {
            limits::spend(1)?;
            list.append(match small {
                Some((first, step, length)) if offset < length => {
                    Value::Int(first.wrapping_add(step.wrapping_mul(offset as i64)))
                }
                _ => self.item(&offset.into())?.into(),
            });
        }
        Ok(list)
    }

    pub fn position(&self, item: &Value) -> Stoppable<Option<BigInt>> {
        let Some(item) = number::equal_integer(item) else { return Ok(None) };
        let (index, rest) =
            product_or_quotient(&(item - &self.first), &self.step, Integer::div_rem)?;
        let is_within = self.length.as_ref().is_none_or(|length| &index < length);
        Ok((rest.is_zero() && !index.is_negative() && is_within).then_some(index))
    }

    /// Its items as a list, for which no script code is needed.
    pub fn to_list(&self) -> Result<List> {
        let length =
            self.length.as_ref().ok_or_else(endless_error)?.to_usize().unwrap_or(usize::MAX);
        Ok(self.items_at((0..length).map(|offset| offset as u64))?)
    }
}

impl PartialEq for Range {
    fn eq(&self, other: &Self) -> bool {
        let at_most = |size: u8| self.length.as_ref().is_some_and(|length| *length <= size.into());
        self.length == other.length
            && (at_most(0)
                || (self.first == other.first && (at_most(1) || self.step == other.step)))
    }
}

#[cold]
fn range_bound_error(found: &Value) -> Error {
    let hint = match found {
        Value::Fraction(_) => Some("`//` divides and rounds down, as in `1..n // 2`"),
        Value::Float(_) => Some("`isqrt(n)` and `floor(x)` give integers, and a million is `10^6`"),
        _ => None,
    };
    expected("an integer in a range", found).maybe_hint(hint.map(str::to_owned))
}
