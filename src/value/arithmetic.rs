//! The operators, on every kind of value. A generated sequence has been made a list before it gets
//! here.

use std::rc::Rc;

use super::{Kind, List, Set, Value, guard, number};
use crate::report::{Error, Result, fail};
use crate::syntax::ast::Operator;

/// The operator on two machine integers, if the result is one too.
#[inline(always)]
pub fn quick(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::FloorDivide if b > 0 && b & (b - 1) == 0 => Some(a >> b.trailing_zeros()),
        Operator::Remainder if b > 0 && b & (b - 1) == 0 => Some(a & (b - 1)),
        Operator::FloorDivide if b > 0 => Some(a.div_euclid(b)),
        Operator::Remainder if b > 0 => Some(a.rem_euclid(b)),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
        Operator::ShiftLeft if (0..63).contains(&b) => a.checked_mul(1 << b),
        Operator::ShiftRight if b >= 0 => Some(a >> b.min(63)),
        Operator::Power if b == 2 => a.checked_mul(a),
        Operator::Divide if b > 0 && a % b == 0 => Some(a / b),
        _ => None,
    }
}

pub fn apply(operator: Operator, a: &Value, b: &Value) -> Result<Value> {
    use Operator::{Add, And, Multiply, Or, Power, Subtract, Xor};
    if let (Value::Int(a), Value::Int(b)) = (a, b)
        && let Some(small) = quick(operator, *a, *b)
    {
        return Ok(Value::Int(small));
    }
    if a.is_number() && b.is_number() {
        return number::apply(operator, a, b)?.ok_or_else(|| mismatch(operator, a, b));
    }
    let members = |set: &Set, other: &Set, kept: bool| -> Vec<Value> {
        set.keys().filter(|member| other.contains(member) == kept).cloned().collect()
    };
    Ok(match (operator, a, b) {
        (Add, Value::Str(a), Value::Str(b)) => {
            guard::reserve(a.len() + b.len());
            [&***a, &***b].concat().into()
        }
        (Add, Value::List(a), Value::List(b)) => {
            guard::reserve((a.len() + b.len()) * size_of::<Value>());
            Value::list(a.iter().chain(b.iter()))
        }
        (Add, Value::Range(a), Value::List(_) | Value::Range(_)) => {
            return apply(Add, &a.to_list()?, b);
        }
        (Add, Value::List(_), Value::Range(b)) => return apply(Add, a, &b.to_list()?),
        (Multiply, Value::List(_) | Value::Str(_), Value::Int(_) | Value::Big(_)) => repeat(a, b)?,
        (Multiply, Value::Int(_) | Value::Big(_), Value::List(_) | Value::Str(_)) => repeat(b, a)?,
        (Or, Value::Set(a), Value::Set(b)) => {
            a.keys().chain(b.keys()).cloned().collect::<Set>().into()
        }
        (And, Value::Set(a), Value::Set(b)) => Set::from_iter(members(a, b, true)).into(),
        (Subtract, Value::Set(a), Value::Set(b)) => Set::from_iter(members(a, b, false)).into(),
        (Xor, Value::Set(a), Value::Set(b)) => {
            Set::from_iter([members(a, b, false), members(b, a, false)].concat()).into()
        }
        (Or, Value::Map(a), Value::Map(b)) => a
            .iter()
            .chain(b.iter())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect::<super::Map>()
            .into(),
        (Or, Value::Piece(a), Value::Piece(b)) => a.union(b).into(),
        (Xor, Value::True | Value::False, Value::True | Value::False) => (a != b).into(),
        (Multiply, Value::Permutation(a), Value::Permutation(b)) => a.then(b).into(),
        (Power, Value::Permutation(base), _) => {
            base.power(&number::integer(b).ok_or_else(|| mismatch(operator, a, b))?).into()
        }
        _ => return Err(mismatch(operator, a, b)),
    })
}

/// `place += b` and its like, without copying a container that only grows.
pub fn update(operator: Operator, place: &mut Value, b: &Value) -> Result<()> {
    match (operator, &mut *place, b) {
        (Operator::Add, Value::List(list), Value::List(more)) => Rc::make_mut(list).extend(more),
        (Operator::Add, Value::Str(text), Value::Str(more)) => {
            guard::reserve(more.len() * 2);
            Rc::make_mut(text).append(more);
        }
        (Operator::Subtract, Value::Set(set), Value::Set(less)) => {
            let set = Rc::make_mut(set);
            less.keys().for_each(|member| _ = set.remove(member));
        }
        _ => *place = apply(operator, place, b)?,
    }
    Ok(())
}

fn repeat(unit: &Value, times: &Value) -> Result<Value> {
    if *times < Value::Int(0) {
        fail!("cannot repeat something {times:?} times");
    }
    let times = if let Value::Int(times) = times {
        usize::try_from(*times).unwrap_or(usize::MAX)
    } else {
        usize::MAX
    };
    if let Value::Str(text) = unit {
        guard::reserve(text.len().saturating_mul(times));
        return Ok(if text.is_empty() { unit.clone() } else { text.repeat(times).into() });
    }
    let unit = unit.as_list().unwrap_or_default();
    let length = unit.len().saturating_mul(times);
    guard::reserve(length.saturating_mul(size_of::<Value>()));
    let mut items = Vec::with_capacity(length);
    while items.len() < length {
        // Stretches short enough to stay in the cache, and to poll between.
        let stretch = (length - items.len()).min(unit.len() << 12);
        guard::spend(stretch);
        match unit {
            [Value::Int(n)] => items.extend((0..stretch).map(|_| Value::Int(*n))),
            [Value::True] => items.extend((0..stretch).map(|_| Value::True)),
            [Value::False] => items.extend((0..stretch).map(|_| Value::False)),
            _ => items.extend(unit.iter().cycle().take(stretch).cloned()),
        }
    }
    Ok(List::from(items).into())
}

#[cold]
fn mismatch(operator: Operator, a: &Value, b: &Value) -> Error {
    use Operator::{Add, And, Or, Remainder, Subtract};
    let hint = match (operator, a.kind(), b.kind()) {
        (Add, Kind::String, _) | (Add, _, Kind::String) => {
            "put values into text as in \"n is {n}\", or read a number with `int(text)`"
        }
        (Add, Kind::List, _) => "`xs + [x]` joins an item on, and `xs.push(x)` adds it in place",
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
        _ => "",
    };
    Error::new(format!(
        "cannot apply `{}` to {} and {}",
        operator.symbol(),
        a.described(),
        b.described()
    ))
    .maybe_hint(Some(hint.to_owned()).filter(|hint| !hint.is_empty()))
}
