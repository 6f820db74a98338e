//! Keeping items in groups or in order, and lists as rows and as coordinates.

use super::declare::builtins;
use crate::report::{Error, Result, counted, fail};
use crate::syntax::ast::Operator;
use crate::value::index::{self, Counting, Key};
use crate::value::{
    Callable, Cx, Data, FromValue, Heap, Items, List, Map, Stream, Table, Value, arithmetic, data,
    expected, relations,
};

/// Lists of one length.
pub(super) struct Rows(pub Vec<List>);

impl Rows {
    pub fn width(&self) -> usize {
        self.0.first().map_or(0, |row| row.len())
    }
}

impl FromValue for Rows {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let rows = Vec::<Items>::from_value(cx, value)?;
        let rows = Self(rows.into_iter().map(|row| row.0).collect());
        let width = rows.width();
        if let Some(odd) = rows.0.iter().position(|row| row.len() != width) {
            let items = counted(rows.0[odd].len(), "item");
            fail!("the rows differ in length: row {} has {items}, and row 1 has {width}", odd + 1);
        }
        Ok(rows)
    }
}

pub(super) fn columns_of(rows: &Rows) -> Result<Value> {
    let mut columns = List::reserving(rows.width())?;
    for column in 0..rows.width() {
        columns.append(List::gather(rows.0.iter().map(|row| &row[column]))?.into());
    }
    Ok(columns.into())
}

/// `None` unless `quick_order` can compare all that it meets.
#[inline]
fn quick_bisect(sorted: &[Value], item: &Value) -> Option<Value> {
    let mut is_sure = item.is_small_data();
    let below = sorted.partition_point(|other| {
        let order = relations::quick_order(other, item);
        is_sure &= order.is_some();
        order.is_some_and(std::cmp::Ordering::is_lt)
    });
    is_sure.then(|| (below + 1).into())
}

#[inline]
fn quick_shifted(cell: &[Value], step: &[Value]) -> Option<Value> {
    let mut sum = List::with_capacity(cell.len());
    for (coordinate, change) in cell.iter().zip(step) {
        sum.append(arithmetic::of_inline(Operator::Add, coordinate, change)?);
    }
    Some(sum.into())
}

/// A list of numbers.
struct Coordinates(List);

impl FromValue for Coordinates {
    fn from_value(cx: Cx, value: Value) -> Result<Self> {
        let is_list = matches!(value, Value::List(_)) || value.is_sequence();
        match is_list.then(|| data::to_list(cx, &value)).transpose()? {
            Some(list) if list.iter().all(Value::is_number) => Ok(Self(list)),
            _ => Err(expected("a list of coordinates, such as [2, 3]", &value)),
        }
    }
}

builtins!(
    /// A map from each result of a function to the list of the items that give it.
    ///
    /// > group_by(["eat", "tan", "tea"], word => join(sorted(word)))
    /// {"aet": ["eat", "tea"], "ant": ["tan"]}
    fn group_by(cx: Cx, items: Items, function: Callable) -> Result<Map> {
        // The groups are counted first, since many lists that grow side by side are slow.
        let mut numbers = Table::<usize>::default();
        let mut sizes = Vec::new();
        cx.budget().reserve_items::<usize>(items.0.len())?;
        let mut group_of = Vec::with_capacity(items.0.len());
        for item in items.0.iter() {
            cx.budget().check()?;
            let key = cx.call(&function.0, std::slice::from_ref(item))?;
            let key = if key.is_atom() { key } else { data::to_data(cx, key)? };
            let group = numbers.get(&key).copied().unwrap_or(sizes.len());
            if group == sizes.len() {
                numbers.insert(key, group)?;
                sizes.push(0);
            } else {
                key.discard();
            }
            sizes[group] += 1;
            group_of.push(group);
        }
        cx.budget().reserve_items::<Value>(items.0.len())?;
        let mut groups: Vec<_> = sizes.into_iter().map(List::with_capacity).collect();
        for (item, group) in items.0.iter().zip(group_of) {
            groups[group].append(item.clone());
        }
        Ok(numbers.keys().cloned().zip(groups.into_iter().map(Value::List)).collect())
    }

    /// The first place at which an item could be inserted into a sorted list or range, by halving.
    ///
    /// With `key:`, the list is sorted by that function, and `item` is compared with its results.
    ///
    /// > bisect([10, 20, 20, 30], 20)
    /// 2
    /// > bisect(1..10^18, 10^30, key: n => n * (n + 1) / 2)
    /// 1414213562373095
    #[quick([Value::List(sorted), item] => quick_bisect(sorted, item))]
    fn bisect(cx: Cx, sorted: Value, item: Data, #[named] key: Option<Callable>) -> Result<Value> {
        let blame = |error: Error| error.in_argument("sorted");
        let sorted = match sorted {
            Value::List(_) | Value::Range(_) | Value::Str(_) => sorted,
            Value::Lazy(_) => data::to_list(cx, &sorted).map_err(blame)?.into(),
            _ => return Err(blame(expected("a sorted list or a range", &sorted))),
        };
        // The place is from `low` to `high`. A range may be longer than a word can count.
        let one = Value::Int(1);
        let mut low = one.clone();
        let mut high = arithmetic::apply(Operator::Add, &sorted.length(cx).map_err(blame)?, &one)?;
        while low < high {
            cx.budget().check()?;
            let sum = arithmetic::apply(Operator::Add, &low, &high)?;
            let middle = arithmetic::apply(Operator::ShiftRight, &sum, &one)?;
            let other = index::get(cx, &sorted, &Key::Index(middle.clone(), Counting::FromStart))?;
            let other = match &key {
                Some(key) => cx.call(&key.0, &[other])?,
                None => other,
            };
            if data::to_data(cx, other)?.compare(&item.0)?.is_lt() {
                low = arithmetic::apply(Operator::Add, &middle, &one)?;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }

    /// A priority queue of these items, or an empty one: `push` adds an item, and `pop()` takes out
    /// the least.
    ///
    /// The order is that of `sorted`, so an item is often `[priority, thing]`. `first` looks at the
    /// least, and a loop meets the items in order.
    ///
    /// > let queue = heap([5, 1, 3]); queue.push(2)
    /// > [queue.pop(), first(queue), len(queue)]
    /// [1, 2, 3]
    fn heap(cx: Cx, items: Option<Stream>) -> Result<Heap> {
        let mut heap = Heap::default();
        if let Some(items) = items {
            let items = items.finite(cx).map_err(|error| error.in_argument("items"))?;
            items.each(cx, |cx, item| Ok(heap.push(data::to_data(cx, item)?)?))?;
        }
        Ok(heap)
    }

    /// A cell moved by a step: the sums of their coordinates, of which there may be any number.
    ///
    /// > shifted([2, 3], [-1, 1])
    /// [1, 4]
    #[quick(
        [Value::List(cell), Value::List(step)] if cell.len() == step.len() && cell.len() <= 64 => {
            quick_shifted(cell, step)
        },
    )]
    fn shifted(_: Cx, cell: Coordinates, step: Coordinates) -> Result<List> {
        if cell.0.len() != step.0.len() {
            let wanted = counted(cell.0.len(), "coordinate");
            let wanted = format!("a step with {wanted}, as the cell has");
            return Err(expected(&wanted, &step.0.into()).in_argument("step"));
        }
        let pairs = cell.0.iter().zip(step.0.iter());
        pairs
            .map(|(coordinate, change)| arithmetic::apply(Operator::Add, coordinate, change))
            .collect()
    }
);
