//! The items of a collection that depends on the keys.

use super::run::{Flow, Run};
use super::unknown::{Collection, CollectionKind, Item, Unknown, collection, parts, unknown};
use crate::kernels::circuit::{Term, Truth};
use crate::value::{Cursor, Set, Value, data};

/// One pass over a collection.
pub enum Walk {
    Plain(Cursor),
    Guarded(std::vec::IntoIter<Item>),
}

impl Run {
    pub fn walk(&mut self, value: &Value) -> Flow<Walk> {
        Ok(match unknown(value) {
            None => Walk::Plain(self.natively(|cx| Cursor::new(cx, value))?),
            Some(_) => Walk::Guarded(self.items(value)?.into_iter()),
        })
    }

    pub fn next_item(&mut self, walk: &mut Walk) -> Flow<Option<Item>> {
        match walk {
            Walk::Plain(cursor) => Ok(self.natively(|cx| cursor.next(cx))?.map(Item::sure)),
            Walk::Guarded(items) => Ok(items.next()),
        }
    }

    /// The items in their order.
    pub fn items(&mut self, value: &Value) -> Flow<Vec<Item>> {
        match unknown(value) {
            None => {
                let mut cursor = self.natively(|cx| Cursor::finite(cx, value))?;
                let mut items = Vec::new();
                while let Some(item) = self.natively(|cx| cursor.next(cx))? {
                    self.spend(usize::from(!matches!(value, Value::List(_))))?;
                    items.push(Item::sure(item));
                }
                Ok(items)
            }
            Some(Unknown::Integer(_) | Unknown::Truth(_) | Unknown::Map(_)) => Err(self.raise()),
            Some(Unknown::Coded(_)) => self.items_of_coded(value),
            Some(Unknown::Collection(Collection { kind, items })) => match kind {
                CollectionKind::List => Ok(items.clone()),
                CollectionKind::Set | CollectionKind::Unique => self.without_repeats(items),
                CollectionKind::Sorted => self.in_order(items),
                CollectionKind::Unordered => Err(self.too_many_cases(std::slice::from_ref(value))),
            },
        }
    }

    /// The same in any order, and perhaps more than once.
    pub fn members(&mut self, value: &Value) -> Flow<Vec<Item>> {
        match collection(value) {
            Some(collection) => Ok(collection.items.clone()),
            None => self.items(value),
        }
    }

    /// The same in any order, but each as often as it comes.
    pub fn items_in_any_order(&mut self, value: &Value) -> Flow<Vec<Item>> {
        match collection(value) {
            Some(Collection {
                kind: CollectionKind::Sorted | CollectionKind::Unordered,
                items,
            }) => Ok(items.clone()),
            _ => self.items(value),
        }
    }

    fn items_of_coded(&mut self, value: &Value) -> Flow<Vec<Item>> {
        let value = std::slice::from_ref(value);
        let lists =
            self.tabulate_natively(value, |cx, row| data::to_list(cx, &row[0]).map(Value::List))?;
        if unknown(&lists).is_none() {
            return self.items(&lists);
        }
        let lists = [lists];
        let length = self.tabulate_natively(&lists, |cx, row| row[0].length(cx))?;
        let length = self.as_term(&length).expect("a length is an integer");
        let mut items = Vec::new();
        for place in 0..self.circuit.bounds(length).high {
            let present = self.circuit.at_least(length, place + 1);
            // Where the list is too short the item is not present, so that is no error.
            let raises = self.raises.len();
            let value =
                self.tabulate(&lists, |_, row| Ok(parts(&row[0]).nth(place as usize).cloned()))?;
            self.raises.truncate(raises);
            items.push(Item { present, value });
        }
        Ok(items)
    }

    fn without_repeats(&mut self, items: &[Item]) -> Flow<Vec<Item>> {
        let mut kept = Vec::new();
        for (place, item) in items.iter().enumerate() {
            let is_repeat = self.is_among(&item.value, &items[..place])?;
            let present = self.circuit.and(item.present, !is_repeat);
            kept.push(Item { present, value: item.value.clone() });
        }
        Ok(kept)
    }

    /// Integers, by an insertion sort of `min` and `max`. Those that are absent go to the end.
    fn in_order(&mut self, items: &[Item]) -> Flow<Vec<Item>> {
        let terms: Vec<_> = items.iter().filter_map(|item| self.as_term(&item.value)).collect();
        let highest = terms.iter().map(|&term| self.circuit.bounds(term).high).max();
        let highest = self.circuit.constant(highest.unwrap_or(0));
        let mut sorted = Vec::<Term>::new();
        for (item, term) in items.iter().zip(terms) {
            self.spend(4 * sorted.len())?;
            let mut carried = self.circuit.if_else(item.present, term, highest);
            for held in &mut sorted {
                (*held, carried) =
                    (self.circuit.min(*held, carried), self.circuit.max(*held, carried));
            }
            sorted.push(carried);
        }
        let length = self.count_present(items);
        let item = |(term, place)| Item {
            present: self.circuit.at_least(length, place),
            value: self.integer_value(term),
        };
        Ok(sorted.into_iter().zip(1..).map(item).collect())
    }

    pub fn count_where(&mut self, truths: impl IntoIterator<Item = Truth>) -> Term {
        let terms: Vec<_> =
            truths.into_iter().map(|truth| (self.circuit.indicator(truth), 1)).collect();
        self.circuit.sum(&terms, 0).expect("a count is small")
    }

    pub fn count_present(&mut self, items: &[Item]) -> Term {
        self.count_where(items.iter().map(|item| item.present))
    }

    /// The item that is so many from the front, from 0, among those that are present.
    pub fn item_at(&mut self, items: &[Item], offset: usize) -> Flow<Item> {
        let mut before = self.circuit.constant(0);
        let mut candidates = Vec::new();
        for item in items {
            self.spend(4)?;
            let is_next = self.circuit.equals(before, offset as i128);
            let present = self.circuit.and(item.present, is_next);
            candidates.push(Item { present, value: item.value.clone() });
            let step = self.circuit.indicator(item.present);
            before = self.circuit.sum(&[(before, 1), (step, 1)], 0).expect("a count is small");
        }
        let present = self.circuit.at_least(before, offset as i128 + 1);
        Ok(Item { present, value: self.first_present(candidates, None)?.unwrap_or_default() })
    }

    /// The value of the first item that is present, or else the fallback.
    pub fn first_present(
        &mut self,
        items: Vec<Item>,
        fallback: Option<Value>,
    ) -> Flow<Option<Value>> {
        let mut chosen = fallback;
        for Item { present, value } in
            items.into_iter().rev().filter(|it| it.present != Truth::FALSE)
        {
            chosen = Some(match chosen {
                Some(later) => self.merge(present, &value, &later)?,
                None => value,
            });
        }
        Ok(chosen)
    }

    /// A collection of these items: a plain one, if that can be.
    pub fn collect(&mut self, kind: CollectionKind, mut items: Vec<Item>) -> Flow<Value> {
        items.retain(|item| item.present != Truth::FALSE);
        let is_plain = items.iter().all(Item::is_sure)
            && (kind == CollectionKind::List
                || items.iter().all(|item| self.is_known(&item.value)));
        let values = items.iter().map(|item| item.value.clone());
        Ok(match kind {
            CollectionKind::List if is_plain => Value::list(values),
            CollectionKind::Set if is_plain => values.collect::<Set>().into(),
            _ => Value::object(Unknown::Collection(Collection { kind, items })),
        })
    }

    /// A value as a member of a set: sequences become lists, and what is not data raises.
    pub fn data_of(&mut self, value: Value) -> Flow<Value> {
        match unknown(&value) {
            None if self.is_known(&value) => self.natively(|cx| data::to_data(cx, value)),
            None => {
                let all = crate::limits::ensure_stack(|| {
                    parts(&value).map(|part| self.data_of(part.clone())).collect::<Flow<_>>()
                });
                Ok(super::merge::with_parts(&value, all?))
            }
            Some(Unknown::Integer(_) | Unknown::Truth(_)) => Ok(value),
            Some(Unknown::Coded(_)) if self.class_of(&value)?.is_some() => Ok(value),
            Some(Unknown::Coded(_)) => {
                self.tabulate_natively(&[value], |cx, row| data::to_data(cx, row[0].clone()))
            }
            Some(Unknown::Map(_)) => Err(self.too_many_cases(&[value])),
            Some(Unknown::Collection(Collection { kind, items })) => {
                let items = self.items_as_data(items.clone())?;
                self.collect(*kind, items)
            }
        }
    }

    pub fn items_as_data(&mut self, items: Vec<Item>) -> Flow<Vec<Item>> {
        self.map_items(items, |this, value| this.data_of(value))
    }

    /// Changes each item, on the path on which it is present.
    pub fn map_items(
        &mut self,
        items: Vec<Item>,
        mut change: impl FnMut(&mut Self, Value) -> Flow<Value>,
    ) -> Flow<Vec<Item>> {
        let mut changed = Vec::new();
        for Item { present, value } in items {
            let value = self.when(present, |this| change(this, value))?;
            changed.extend(value.map(|value| Item { present, value }));
        }
        Ok(changed)
    }
}
