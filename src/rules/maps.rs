//! Maps whose keys depend on the assignment, as a tally's do.
//!
//! Each key that may be there has an entry with a guard. The order of the keys is not followed, so
//! only what does not depend on it can be asked.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::run::{Flow, Run};
use super::unknown::{CollectionKind, Item, Unknown, from_truth, is_same, unknown};
use crate::kernels::circuit::Truth;
use crate::value::{Symbolic, Value};

pub type Entries = IndexMap<Value, Item, FxBuildHasher>;

pub fn guarded_map(value: &Value) -> Option<&Entries> {
    if let Some(Unknown::Map(entries)) = unknown(value) { Some(entries) } else { None }
}

/// Those of a map of either sort.
pub fn entries_of(value: &Value) -> Option<Entries> {
    let Value::Map(map) = value else { return guarded_map(value).cloned() };
    Some(map.iter().map(|(key, value)| (key.clone(), Item::sure(value.clone()))).collect())
}

impl Run {
    /// Where the item is present, the key has its value.
    pub fn put(&mut self, entries: &mut Entries, key: Value, item: Item) -> Flow<()> {
        let item = match entries.get_key_value(&key) {
            // Which of 1 and 1.0 is the key would depend on which came first.
            Some((own, _)) if !is_same(own, &key) => return Err(self.too_many_cases(&[])),
            Some((_, old)) => Item {
                present: self.circuit.or(item.present, old.present),
                value: self.merge(item.present, &item.value, &old.value)?,
            },
            None => item,
        };
        entries.insert(key, item);
        Ok(())
    }

    pub fn merge_maps(
        &mut self,
        condition: Truth,
        then: Entries,
        mut otherwise: Entries,
    ) -> Flow<Value> {
        self.spend(then.len() + otherwise.len())?;
        for (key, entry) in &mut otherwise {
            if !then.contains_key(key) {
                entry.present = self.circuit.and(!condition, entry.present);
            }
        }
        for (key, Item { present, value }) in then {
            let before = otherwise.get(&key).map_or(Truth::FALSE, |entry| entry.present);
            self.put(&mut otherwise, key.clone(), Item { present: condition, value })?;
            otherwise[&key].present = self.circuit.choice(condition, present, before);
        }
        Ok(Value::object(Unknown::Map(otherwise)))
    }

    /// Where the map has a key, and its value there.
    pub fn look_up(&mut self, entries: &Entries, key: &Value) -> Flow<Item> {
        let key = self.data_of(key.clone())?;
        let filler = entries.first().map(|(_, entry)| entry.value.clone()).unwrap_or_default();
        let found = self.tabulate(&[key], |_, row| {
            let absent = || [Value::False, filler.clone()];
            let pair = entries
                .get(&row[0])
                .map_or_else(absent, |it| [from_truth(it.present), it.value.clone()]);
            Ok(Some(pair.into()))
        })?;
        self.as_item(&found)
    }

    /// A pair of a truth and a value.
    pub fn as_item(&mut self, pair: &Value) -> Flow<Item> {
        let [present, value] = <[_; 2]>::try_from(self.unpack(pair, 2)?).expect("it is a pair");
        Ok(Item { present: self.truth_of(present)?, value })
    }

    pub fn tally(&mut self, source: &Value) -> Flow<Value> {
        let items = self.items_in_any_order(source)?;
        let mut holders = IndexMap::<Value, Vec<Truth>, FxBuildHasher>::default();
        for Item { present, value } in self.known_cases(items)? {
            if holders.get_key_value(&value).is_some_and(|(own, _)| !is_same(own, &value)) {
                return Err(self.too_many_cases(std::slice::from_ref(source)));
            }
            holders.entry(value).or_default().push(present);
        }
        let entry = |(key, holders): (Value, Vec<Truth>)| {
            let count = self.count_where(holders);
            (
                key,
                Item { present: self.circuit.at_least(count, 1), value: self.integer_value(count) },
            )
        };
        Ok(Value::object(Unknown::Map(holders.into_iter().map(entry).collect())))
    }

    /// `keys`, `values` or `items`.
    pub fn listed(&mut self, form: Symbolic, entries: &Entries) -> Flow<Value> {
        let item = |(key, entry): (&Value, &Item)| {
            let value = match form {
                Symbolic::Keys => key.clone(),
                Symbolic::Values => entry.value.clone(),
                _ => [key, &entry.value].into(),
            };
            Item { present: entry.present, value }
        };
        self.collect(CollectionKind::Unordered, entries.iter().map(item).collect())
    }

    pub fn equal_maps(&mut self, a: &Entries, b: &Entries) -> Flow<Truth> {
        let only_second = b.iter().filter(|(key, _)| !a.contains_key(*key));
        let mut conditions: Vec<_> = only_second.map(|(_, entry)| !entry.present).collect();
        for (key, own) in a {
            let Some(other) = b.get(key) else {
                conditions.push(!own.present);
                continue;
            };
            let is_equal = self.equal(&own.value, &other.value)?;
            let is_matched = self.circuit.and(other.present, is_equal);
            conditions.push(self.circuit.choice(own.present, is_matched, !other.present));
        }
        Ok(self.circuit.all(conditions))
    }
}
