//! Several items of a value at once: `xs[a..b by step]`, and the first few.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::index::{Counting, Key, get, look_up, position, position_within};
use super::{Cursor, Cx, List, Range, Value, brief, data, expected, number};
use crate::kernels::Lookup;
use crate::limits;
use crate::math::word_size::clamped;
use crate::report::{Result, counted, fail};

/// `target[first..last by step]`.
pub fn slice(cx: Cx, target: &Value, ends: [(&Value, Counting); 2], step: &Value) -> Result<Value> {
    if let Some(items) = short_slice(target, ends, step) {
        return Ok(items);
    }
    let length = match target {
        Value::List(list) => list.len() as u64,
        Value::Str(text) => text.characters() as u64,
        Value::Range(range)
            if let Some(length) = range.length.as_ref().and_then(|it| it.to_i64()) =>
        {
            length as u64
        }
        // It is longer than any index that fits a word.
        Value::Range(_)
            if ends.iter().all(|end| matches!(end, (Value::Int(_), Counting::FromStart))) =>
        {
            i64::MAX as u64 - 1
        }
        Value::Range(_) | Value::Lazy(_) => {
            if let Some(items) = looked_up_slice(cx, target, ends, step)? {
                return Ok(items);
            }
            let list = match ends {
                [(Value::Int(a), Counting::FromStart), (Value::Int(b), Counting::FromStart)] => {
                    take(cx, target, clamped((*a).max(*b).max(0) as u64))?
                }
                _ => data::to_list(cx, target)?,
            };
            return slice(cx, &list.into(), ends, step);
        }
        Value::Map(_) | Value::Board(_) => {
            let key = Range::new(ends[0].0, ends[1].0, step)?.to_list()?.into();
            return get(cx, target, &Key::Index(key, Counting::FromStart));
        }
        _ => fail!("cannot take a slice of {}", target.described()?),
    };
    let first = position(ends[0].0, ends[0].1, length)?;
    let last = position(ends[1].0, ends[1].1, length)?;
    let Value::Int(step @ (..=-1 | 1..)) = *step else {
        return Err(expected("a step other than 0", step));
    };
    let positions = Cursor::integers(first, last, step);
    if positions.length_hint() > 0 {
        let more = "a slice stays within its list: `-1` is the last item, \
                    and `take(xs, n)` stops at the end";
        for (end, counting) in ends {
            position_within(end, counting, length)
                .map_err(|error| if *end == Value::Int(0) { error } else { error.hint(more) })?;
        }
    }
    let count = positions.length_hint();
    let item_size = if target.as_str().is_some() { 1 } else { size_of::<Value>() };
    limits::reserve(count.saturating_mul(item_size))?;
    // Those of a range may not fit a word.
    let wide_offsets = (0..count).map(|turn| (first + turn as i64 * step - 1) as u64);
    let offsets = wide_offsets.clone().map(|offset| offset as usize);
    let span = || first as usize - 1..last as usize;
    Ok(match target {
        Value::Str(text) if step == 1 && count > 0 => text.slice(span()).into(),
        Value::Str(text) => {
            offsets.map(|offset| text.slice(offset..offset + 1)).collect::<String>().into()
        }
        Value::List(list) if step == 1 && count > 0 => List::from(&list[span()]).into(),
        Value::Range(range) => range.items_at(wide_offsets)?.into(),
        _ => Value::list(offsets.filter_map(|offset| target.as_list()?.get(offset))),
    })
}

/// The common slice: a few neighboring items of a list or a string.
#[inline]
fn short_slice(target: &Value, ends: [(&Value, Counting); 2], step: &Value) -> Option<Value> {
    const MOST: usize = 1 << 12;
    let length = target.stored_length().filter(|_| matches!(step, Value::Int(1)))?;
    let position = |end| match end {
        (&Value::Int(n), Counting::FromStart) => usize::try_from(n).ok(),
        (&Value::Int(n @ ..0), Counting::FromEnd) => {
            (length + 1).checked_add_signed(n.try_into().ok()?)
        }
        _ => None,
    };
    let start = position(ends[0])?.checked_sub(1)?;
    let end = position(ends[1])?;
    match target {
        _ if start > end || end > length || end - start > MOST => None,
        Value::List(list) => Some(List::from(&list[start..end]).into()),
        Value::Str(text) => Some(text.slice(start..end).into()),
        _ => None,
    }
}

/// A slice of a sequence that can be indexed, item by item. `None` leaves it to a listing, which
/// also has the errors.
fn looked_up_slice(
    cx: Cx,
    sequence: &Value,
    ends: [(&Value, Counting); 2],
    step: &Value,
) -> Result<Option<Value>> {
    let Value::Lazy(lazy) = sequence else { return Ok(None) };
    let has_step = number::integer(step).is_some_and(|step| !step.is_zero());
    if !has_step {
        return Ok(None);
    }
    // The length may take long to find, so an end that is plainly near is looked at first.
    let is_near = |end: &(_, _)| end.1 == Counting::FromStart && far_position(*end, None).is_none();
    if ends.iter().any(is_near) {
        return Ok(None);
    }
    let is_from_end = ends.iter().any(|&(_, counting)| counting == Counting::FromEnd);
    let length = if is_from_end { lazy.length(cx)? } else { None };
    let [Some(first), Some(last)] = ends.map(|end| far_position(end, length.as_ref())) else {
        return Ok(None);
    };
    let positions = Range::new(&first.into(), &last.into(), step)?;
    let mut items = Vec::new();
    while Some(items.len().into()) != positions.length {
        cx.budget().check()?;
        let position = positions.item(&items.len().into())?;
        match look_up(cx, sequence, (&position - 1u8).magnitude())? {
            Lookup::Found(item) => items.push(item),
            Lookup::Absent => fail!("the sequence has no item {}", brief(&position.into())),
            Lookup::NeedsListing => return Ok(None),
        }
    }
    Ok(Some(items.into()))
}

/// The position that an end of a slice means, if it is too far for a listing to be the quicker.
fn far_position((end, counting): (&Value, Counting), length: Option<&BigInt>) -> Option<BigInt> {
    const NEAR: u32 = 100_000;
    let end = number::integer(end)?;
    let position = match counting {
        Counting::FromStart => end,
        Counting::FromEnd if end.is_negative() => length? + end + 1u8,
        Counting::FromEnd => return None,
    };
    (position > NEAR.into()).then_some(position)
}

/// `target[range]`, for a range that was computed rather than written.
pub fn slice_by_range(cx: Cx, target: &Value, range: &Range) -> Result<Value> {
    let Some(length) = &range.length else {
        fail!("a slice must end"; "`-1` is the last item, as in `xs[2..-1]`")
    };
    let ends = [range.first.clone(), range.item(&(length - BigInt::from(1)))?].map(Value::from);
    slice(
        cx,
        target,
        ends.each_ref().map(|end| (end, Counting::FromStart)),
        &range.step.clone().into(),
    )
}

/// The first items of a collection, or all if it has fewer.
pub fn take(cx: Cx, collection: &Value, most: usize) -> Result<List> {
    let mut cursor = Cursor::new(cx, collection)?;
    let mut items = List::reserving(cursor.length_hint().min(most))?;
    while items.len() < most
        && let Some(item) = cursor.next(cx)?
    {
        items.push(item)?;
    }
    Ok(items)
}

/// A value for each of the `parts` of a pattern. The one at the offset `rest` is the list of the
/// items that the others leave.
pub fn split_for_rest(cx: Cx, value: &Value, parts: usize, rest: usize) -> Result<List> {
    let wrong = || {
        let least = counted(parts - 1, "item");
        expected(&format!("a list of at least {least} for this pattern"), value)
    };
    if !matches!(value, Value::List(_) | Value::Str(_)) && !value.is_sequence() {
        return Err(wrong());
    }
    let items = data::to_list(cx, value)?;
    let Some(spare) = (items.len() + 1).checked_sub(parts) else { return Err(wrong()) };
    let mut middle = List::reserving(spare)?;
    middle.extend(&items[rest..rest + spare])?;
    let mut split = List::with_capacity(parts);
    split.extend(&items[..rest])?;
    split.append(middle.into());
    split.extend(&items[rest + spare..])?;
    Ok(split)
}
