//! The operators, on every kind of value. A generated sequence has been made a list before it gets
//! here.

use std::rc::Rc;

use super::{Float, Kind, List, Map, Set, Value, floats, number};
use crate::limits;
use crate::math::word_size::checked_product;
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;
use crate::syntax::remedies;

/// The operator on two machine integers, if the result is one too.
#[inline(always)]
pub fn quick(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => checked_product(a, b),
        // For a power of two, a shift and a mask round down just as `//` and `%` must.
        Operator::FloorDivide if b > 0 && b & (b - 1) == 0 => Some(a >> b.trailing_zeros()),
        Operator::Remainder if b > 0 && b & (b - 1) == 0 => Some(a & (b - 1)),
        // With a positive divisor, Euclid's division is the one that rounds down.
        Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
        // As a product, since `checked_shl` does not notice bits that fall off.
        Operator::ShiftLeft if (0..63).contains(&b) => checked_product(a, 1 << b),
        Operator::ShiftRight if b >= 0 => Some(a >> b.min(63)),
        Operator::Power if b == 2 => checked_product(a, a),
        Operator::Divide if b > 0 && a % b == 0 => Some(a / b),
        _ => None,
    }
}

/// The operator on two machine integers or two floats, if the result is one too.
#[inline(always)]
pub fn of_inline(operator: Operator, a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => quick(operator, *a, *b).map(Value::Int),
        (Value::Float(a), Value::Float(b)) => quick_float(operator, a.get(), b.get()),
        _ => None,
    }
}

#[inline(always)]
fn quick_float(operator: Operator, a: f64, b: f64) -> Option<Value> {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide if b != 0.0 => a / b,
        _ => return None,
    };
    Float::new(result).map(Value::Float)
}

/// The operator on any two numbers that are short, unless it is an error.
pub fn of_short_numbers(operator: Operator, a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) if let Some(small) = quick(operator, *a, *b) => {
            Some(Value::Int(small))
        }
        (&Value::Int(a), &Value::Int(b)) if operator == Operator::Power => {
            a.checked_pow(b.try_into().ok()?).map(Value::Int)
        }
        (Value::Float(x), Value::Fraction(fraction)) => {
            floats::with_short_fraction(operator, x.get(), fraction)
        }
        // These two commute, so the case above serves.
        (Value::Fraction(_), Value::Float(_))
            if matches!(operator, Operator::Add | Operator::Multiply) =>
        {
            of_short_numbers(operator, b, a)
        }
        (Value::Float(_), _) | (_, Value::Float(_)) => {
            let (a, b) = (floats::lossless(a)?, floats::lossless(b)?);
            match operator {
                Operator::Power if a != 0.0 => Float::new(a.powf(b)).map(Value::Float),
                _ => quick_float(operator, a, b),
            }
        }
        _ => number::of_short(operator, a, b),
    }
}

pub fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    use Operator::{Add, And, Multiply, Or, Power, Subtract, Xor};
    if a.is_number() && b.is_number() {
        if let Some(result) = of_short_numbers(operator, a, b) {
            return Ok(result);
        }
        return number::apply(operator, a, b)?.map_or_else(|| mismatch(operator, a, b), Ok);
    }
    Ok(match (operator, a, b) {
        (Add, Value::Str(a), Value::Str(b)) => a.joined(b)?.into(),
        (Add, Value::List(a), Value::List(b)) => {
            let mut joined = List::reserving(a.len() + b.len())?;
            joined.extend(a)?;
            joined.extend(b)?;
            joined.into()
        }
        (Add, Value::Range(a), Value::List(_) | Value::Range(_)) => {
            updated(Add, a.to_list()?.into(), b)?
        }
        (Add, Value::List(_), Value::Range(_))
        | (Or, Value::Set(_), Value::Set(_))
        | (Or, Value::Map(_), Value::Map(_)) => updated(operator, a.clone(), b)?,
        (Multiply, Value::List(_) | Value::Str(_), Value::Int(_) | Value::Big(_)) => repeat(a, b)?,
        (Multiply, Value::Int(_) | Value::Big(_), Value::List(_) | Value::Str(_)) => repeat(b, a)?,
        (And, Value::Set(a), Value::Set(b)) => a.intersection(b)?.into(),
        (Subtract, Value::Set(a), Value::Set(b)) => a.selected(b, false)?.into(),
        (Xor, Value::Set(a), Value::Set(b)) => {
            let mut either = a.selected(b, false)?;
            either.merge(&b.selected(a, false)?)?;
            either.into()
        }
        (Or, Value::Piece(a), Value::Piece(b)) => a.union(b).into(),
        (Xor, Value::True | Value::False, Value::True | Value::False) => (a != b).into(),
        (Multiply, Value::Permutation(a), Value::Permutation(b)) => a.then(b).into(),
        (Power, Value::Permutation(base), _) if let Some(exponent) = number::integer(b) => {
            base.power(&exponent).into()
        }
        _ => return mismatch(operator, a, b),
    })
}

/// `a + b` and its like, which reuses `a` if nothing else holds it.
#[inline]
pub fn updated(operator: Operator, mut a: Value, b: &Value) -> Result<Value> {
    update(operator, &mut a, b).map(|()| a)
}

/// `place += b` and its like, in time that grows with `b` alone where that can be. After an error
/// the place is as it was.
pub fn update(operator: Operator, place: &mut Value, b: &Value) -> Result<()> {
    use Operator::{Add, Multiply, Or, Subtract};
    match (operator, &mut *place, b) {
        (Add, Value::List(list), Value::List(more)) => list.extend(more)?,
        // `[x] * n`, short enough that it need not ask the budget.
        (Multiply, Value::List(list), &Value::Int(times @ 1..=4096)) if list.len() == 1 => {
            let mut repeated = List::with_capacity(times as usize);
            repeated.fill(&list[0], times as usize);
            *list = repeated
        }
        (Add, Value::List(list), Value::Range(more)) => list.extend(&more.to_list()?)?,
        (Add, Value::Str(text), Value::Str(more)) if Rc::strong_count(text) == 1 => {
            Rc::make_mut(text).append(more)?
        }
        (Or, Value::Set(set), Value::Set(more)) => Set::make_mut(set)?.merge(more)?,
        (Or, Value::Map(map), Value::Map(more)) => Map::make_mut(map)?.merge(more)?,
        // Copying a table is quicker than building one, if most of it stays.
        (Subtract, Value::Set(set), Value::Set(less))
            if less.len() * if Rc::strong_count(set) == 1 { 1 } else { 4 } <= set.len() =>
        {
            Set::make_mut(set)?.subtract(less)?
        }
        // A sum of two that have one sign is no smaller, so it is still too large for a word.
        (Add, Value::Big(total), Value::Big(more))
            if Rc::strong_count(total) == 1 && total.sign() == more.sign() =>
        {
            *Rc::make_mut(total) += &**more
        }
        _ => *place = apply(operator, place, b)?,
    }
    Ok(())
}

fn repeat(unit: &Value, times: &Value) -> Result<Value> {
    if *times < Value::Int(0) {
        fail!("cannot repeat something {times:?} times");
    }
    // Too many for a word is refused for its memory below, unless the unit is empty.
    let times = match times {
        Value::Int(times) => usize::try_from(*times).unwrap_or(usize::MAX),
        _ => usize::MAX,
    };
    if let Value::Str(text) = unit {
        limits::reserve(text.len().saturating_mul(times))?;
        return Ok(if text.is_empty() { unit.clone() } else { text.repeat(times).into() });
    }
    let unit = unit.as_list().expect("only strings and lists are repeated");
    let length = unit.len().saturating_mul(times);
    let mut list = List::reserving(length)?;
    while list.len() < length {
        // In stretches, so that Ctrl-C is seen between them.
        let stretch = (length - list.len()).min(unit.len() << 12);
        limits::spend(stretch)?;
        match unit {
            [only] => list.fill(only, stretch),
            _ => {
                for _ in 0..stretch / unit.len() {
                    list.extend(unit)?;
                }
            }
        }
    }
    Ok(list.into())
}

#[cold]
fn mismatch(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    let hint = mismatch_hint(operator, a.kind()?, b.kind()?);
    let symbol = operator.symbol();
    let message = format!("cannot apply `{symbol}` to {} and {}", a.described()?, b.described()?);
    let error = Error::new(message).maybe_hint(hint.map(str::to_owned));
    Err(match (operator, a, b) {
        // Text before `%` is a format, as in Python, more often than a numeral.
        (Operator::Remainder, Value::Str(text), _) if text.contains('%') => error,
        (_, Value::Str(_), _) if b.is_number() => error.remedy(remedies::text_on_left),
        (_, _, Value::Str(_)) if a.is_number() => error.remedy(remedies::text_on_right),
        (Operator::Add, Value::List(_), _) => error.remedy(remedies::item_added_to_list),
        _ => error,
    })
}

fn mismatch_hint(operator: Operator, a: Kind, b: Kind) -> Option<&'static str> {
    use Operator::{Add, And, Or, Remainder, Subtract};
    Some(match (operator, a, b) {
        (Add, Kind::String, _) | (Add, _, Kind::String) => {
            "put values into text as in \"n is {n}\", or read a number with `int(text)`"
        }
        (Add, Kind::List, _) => {
            "`xs + [x]` joins an item on, and `xs.push(x)` adds it in place; \
             arithmetic is grouped with `(...)`, never `[...]`"
        }
        (Add, Kind::Set, _) => "`a | b` joins sets, and `s.add(x)` adds a member in place",
        (Subtract, Kind::Set, _) => "`s - {x}` leaves a member out",
        (Subtract, Kind::List, Kind::List) => {
            "for the items of one that are not in the other, use `set(a) - set(b)`"
        }
        (And, Kind::Boolean, _) | (And, _, Kind::Boolean) => "conditions are joined with `and`",
        (Or, Kind::Boolean, _) | (Or, _, Kind::Boolean) => "conditions are joined with `or`",
        (Remainder, Kind::String, _) => "put values into text as in \"n is {n}\"",
        (_, Kind::Boolean, _) | (_, _, Kind::Boolean) => {
            "`int(condition)` is 1 or 0, and `count(xs, test)` counts"
        }
        (_, Kind::None, _) | (_, _, Kind::None) => {
            "`none` is what an empty cell holds, and what a function without a result gives"
        }
        (_, Kind::Function, _) | (_, _, Kind::Function) => {
            "to call a function, put `(...)` after its name"
        }
        (_, Kind::String, Kind::String | Kind::Integer) | (_, Kind::Integer, Kind::String) => {
            "`int(text)` turns a string into a number"
        }
        (_, Kind::Sequence, Kind::Integer) | (_, Kind::Integer, Kind::Sequence) => {
            "`for n in 1..9` takes the numbers of a range one at a time, and `sum` adds them up"
        }
        (_, Kind::List, Kind::Integer) | (_, Kind::Integer, Kind::List) => {
            "square brackets make a list; arithmetic is grouped with `(...)`"
        }
        _ => return None,
    })
}
