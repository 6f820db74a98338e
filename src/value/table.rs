//! Sets and maps, which keep the order of insertion.
//!
//! Closing the gap at each removal would take linear time, so a removed key is replaced by a
//! marker, and the markers are swept out when they are half of the table.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use super::Value;
use super::compare::digest_of_all;
use super::style::Display;
use crate::limits::{self, Stoppable, ensure_stack};

/// Its keys are data.
#[derive(Clone, Default)]
pub struct Table<V> {
    entries: IndexMap<Value, V, FxBuildHasher>,
    removed: usize,
    /// Every entry before this one is a marker.
    front: usize,
    /// If a puzzle has made it, and says how it is shown.
    pub display: Option<Rc<Display>>,
}

pub type Set = Table<()>;
pub type Map = Table<Value>;

/// An inline cache: where one place in a script last found its field. Maps that were built alike
/// have it there too.
pub type FieldCache = Cell<usize>;

/// A key known to be a small integer, which spares a search the cases of all other values. It
/// hashes as its `Value`.
#[derive(Hash)]
struct Small(i64);

impl Equivalent<Value> for Small {
    #[inline(always)]
    fn equivalent(&self, key: &Value) -> bool {
        // `==` alone would build a value for each probe. A float may equal an integer.
        if let Value::Int(n) = key { *n == self.0 } else { *key == Value::Int(self.0) }
    }
}

/// Stands for the list of its two items.
struct Pair([Value; 2]);

impl Hash for Pair {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(digest_of_all(&self.0));
    }
}

impl Equivalent<Value> for Pair {
    fn equivalent(&self, key: &Value) -> bool {
        key.as_list() == Some(&self.0)
    }
}

#[inline(always)]
fn is_same_string(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Str(a), Value::Str(b)) if Rc::ptr_eq(a, b))
}

impl<V: Clone + Default> Table<V> {
    pub fn len(&self) -> usize {
        self.entries.len() - self.removed
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&V> {
        if let Value::Int(n) = key { self.entries.get(&Small(*n)) } else { self.entries.get(key) }
    }

    #[inline]
    pub fn get_mut(&mut self, key: &Value) -> Option<&mut V> {
        if let Value::Int(n) = key {
            self.entries.get_mut(&Small(*n))
        } else {
            self.entries.get_mut(key)
        }
    }

    /// The key as the table holds it, which may be of another kind than an equal one, and its
    /// value.
    pub fn entry(&self, key: &Value) -> Option<(&Value, &V)> {
        self.entries.get_key_value(key)
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> bool {
        self.get(key).is_some()
    }

    /// Gives the value that the key had before.
    #[inline]
    pub fn insert(&mut self, key: Value, value: V) -> Stoppable<Option<V>> {
        self.make_room()?;
        Ok(self.entries.insert(key, value))
    }

    #[inline]
    pub fn entry_or_default(&mut self, key: Value) -> Stoppable<&mut V> {
        self.make_room()?;
        Ok(self.entries.entry(key).or_default())
    }

    #[inline]
    fn make_room(&self) -> Stoppable<()> {
        if self.entries.len() < self.entries.capacity() {
            Ok(())
        } else {
            limits::reserve(2 * self.bytes())
        }
    }

    fn bytes(&self) -> usize {
        self.entries.len() * size_of::<(Value, V, usize)>()
    }

    /// A table that can be changed: this one, or a copy if it has another owner.
    #[inline]
    pub fn make_mut(table: &mut Rc<Self>) -> Stoppable<&mut Self> {
        if Rc::strong_count(table) > 1 {
            limits::reserve(table.bytes())?;
        }
        Ok(Rc::make_mut(table))
    }

    /// Adds the entries of another, whose values win. A variable must never be left half changed,
    /// so this is not stopped once it has begun; it takes no longer than making the other did.
    pub fn merge(&mut self, other: &Self) -> Stoppable<()> {
        limits::spend(other.len())?;
        if self.entries.len() + other.len() > self.entries.capacity() {
            limits::reserve(self.bytes() + other.bytes())?;
        }
        for (key, value) in other.iter() {
            self.entries.insert(key.clone(), value.clone());
        }
        Ok(())
    }

    /// The value at a bookmark, if its key is this very string. Scripts' literals share theirs.
    #[inline(always)]
    pub fn cached_field(&self, name: &Value, cache: &FieldCache) -> Option<&V> {
        let (key, value) = self.entries.get_index(cache.get())?;
        is_same_string(key, name).then_some(value)
    }

    #[inline(always)]
    pub fn cached_field_mut(&mut self, name: &Value, cache: &FieldCache) -> Option<&mut V> {
        let (key, value) = self.entries.get_index_mut(cache.get())?;
        is_same_string(key, name).then_some(value)
    }

    /// Finds a field, and moves the bookmark to it.
    #[inline]
    fn mark(&self, name: &Value, cache: &FieldCache) -> Option<usize> {
        if self.cached_field(name, cache).is_none() {
            cache.set(self.entries.get_index_of(name)?);
        }
        Some(cache.get())
    }

    #[inline]
    pub fn field(&self, name: &Value, cache: &FieldCache) -> Option<&V> {
        Some(&self.entries[self.mark(name, cache)?])
    }

    #[inline]
    pub fn field_mut(&mut self, name: &Value, cache: &FieldCache) -> Option<&mut V> {
        let entry = self.mark(name, cache)?;
        Some(&mut self.entries[entry])
    }

    /// The value for the key `[first, second]`, which is not built.
    pub fn get_pair(&self, first: &Value, second: &Value) -> Option<&V> {
        self.entries.get(&Pair([first.clone(), second.clone()]))
    }

    /// With room for so many keys, which are few.
    pub fn with_capacity(keys: usize) -> Self {
        let entries = IndexMap::with_capacity_and_hasher(keys, FxBuildHasher);
        Self { entries, removed: 0, front: 0, display: None }
    }

    /// For a table that has had no removal.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.values_mut()
    }

    pub fn remove(&mut self, key: &Value) -> Option<V> {
        let (index, _, value) = self.entries.get_full_mut(key)?;
        let value = std::mem::take(value);
        // Keys must differ, so each marker holds its own index.
        let _ = self.entries.replace_index(index, Value::Vacant(index as u64));
        self.removed += 1;
        while self.entries.last().is_some_and(|(key, _)| key.is_vacant()) {
            self.entries.pop();
            self.removed -= 1;
        }
        if self.removed * 2 >= self.entries.len() {
            self.entries.retain(|key, _| !key.is_vacant());
            self.removed = 0;
            self.front = 0;
        }
        // Without this, a table used as a queue would pass the same markers at every turn.
        while self.entries.get_index(self.front).is_some_and(|(key, _)| key.is_vacant()) {
            self.front += 1;
        }
        Some(value)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Value, &V)> + Clone {
        self.entries[self.front..].iter().filter(|(key, _)| !key.is_vacant())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Value> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// The first key at or after a position, which then moves past it. A position starts at 0.
    pub fn next_key(&self, position: &mut usize) -> Option<&Value> {
        loop {
            let index = self.front.max(*position);
            *position = index + 1;
            match self.entries.get_index(index)? {
                (Value::Vacant(_), _) => {}
                (key, _) => return Some(key),
            }
        }
    }

    /// The entries in the order of their keys, which is the same for all equal tables.
    pub fn sorted(&self) -> Vec<(&Value, &V)> {
        let mut entries: Vec<_> = self.iter().collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        entries
    }
}

impl Set {
    /// Says whether the member is new.
    #[inline]
    pub fn add(&mut self, member: Value) -> Stoppable<bool> {
        Ok(self.insert(member, ())?.is_none())
    }

    pub fn is_subset(&self, other: &Self) -> Stoppable<bool> {
        for member in self.keys() {
            limits::spend(member.size())?;
            if !other.contains(member) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes out the members of another; like `merge`, all or none.
    pub fn subtract(&mut self, other: &Self) -> Stoppable<()> {
        limits::spend(other.len())?;
        for member in other.keys() {
            self.remove(member);
        }
        Ok(())
    }

    /// In its own order, though only the smaller set is walked.
    pub fn intersection(&self, other: &Self) -> Stoppable<Self> {
        if self.len() <= 4 * other.len() {
            return self.selected(other, true);
        }
        limits::spend(other.len())?;
        let mut shared: Vec<_> =
            other.keys().filter_map(|member| self.entries.get_index_of(member)).collect();
        // Sorting the indexes restores this set's order.
        shared.sort_unstable();
        let member = |entry| self.entries.get_index(entry).map(|(member, ())| member.clone());
        Ok(shared.into_iter().filter_map(member).collect())
    }

    /// Its members that are in the other set, or those that are not.
    pub fn selected(&self, other: &Self, are_in: bool) -> Stoppable<Self> {
        let mut selected = Self::default();
        for member in self.keys() {
            limits::spend(member.size())?;
            if other.contains(member) == are_in {
                selected.add(member.clone())?;
            }
        }
        Ok(selected)
    }
}

impl<V> Drop for Table<V> {
    fn drop(&mut self) {
        // Tables may nest deeper than the stack.
        ensure_stack(|| self.entries.clear());
    }
}

impl<V: Clone + Default> FromIterator<(Value, V)> for Table<V> {
    fn from_iter<I: IntoIterator<Item = (Value, V)>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect(), removed: 0, front: 0, display: None }
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(members: I) -> Self {
        members.into_iter().map(|member| (member, ())).collect()
    }
}
