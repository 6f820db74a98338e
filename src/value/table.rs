//! Sets and maps, which keep the order of insertion.
//!
//! Closing the gap at each removal would take linear time, so a removed key is replaced by a
//! marker, and the markers are swept out when they are half of the table.

use indexmap::{Equivalent, IndexMap};
use rustc_hash::FxBuildHasher;

use super::{Value, guard};

/// Its keys are data.
#[derive(Clone, Default)]
pub struct Table<V> {
    entries: IndexMap<Value, V, FxBuildHasher>,
    removed: usize,
    /// Every entry before this one is a marker.
    front: usize,
}

pub type Set = Table<()>;
pub type Map = Table<Value>;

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

impl<V: Default> Table<V> {
    pub fn len(&self) -> usize {
        self.entries.len() - self.removed
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&V> {
        if let Value::Int(n) = key { self.get_small(*n) } else { self.entries.get(key) }
    }

    #[inline(always)]
    pub fn get_small(&self, key: i64) -> Option<&V> {
        self.entries.get(&Small(key))
    }

    #[inline]
    pub fn get_mut(&mut self, key: &Value) -> Option<&mut V> {
        if let Value::Int(n) = key {
            self.entries.get_mut(&Small(*n))
        } else {
            self.entries.get_mut(key)
        }
    }

    /// The key as the table holds it, which may be of another kind than an equal one, and its value.
    pub fn entry(&self, key: &Value) -> Option<(&Value, &V)> {
        self.entries.get_key_value(key)
    }

    #[inline]
    pub fn contains(&self, key: &Value) -> bool {
        self.get(key).is_some()
    }

    /// Gives the value that the key had before.
    #[inline]
    pub fn insert(&mut self, key: Value, value: V) -> Option<V> {
        const SMALL: usize = 1 << 14;
        if self.entries.len() > SMALL && self.entries.len() == self.entries.capacity() {
            guard::reserve(self.entries.len() * 2 * size_of::<(Value, V, usize)>());
        }
        self.entries.insert(key, value)
    }

    pub fn remove(&mut self, key: &Value) -> Option<V> {
        let (index, _, value) = self.entries.get_full_mut(key)?;
        let value = std::mem::take(value);
        let _ = self.entries.replace_index(index, Value::Vacant(index as u64));
        self.removed += 1;
        while self.entries.last().is_some_and(|(key, _)| key.is_vacant()) {
            self.entries.pop();
            self.removed -= 1;
        }
        if self.removed * 2 >= self.entries.len() {
            self.entries.retain(|key, _| !key.is_vacant());
            (self.removed, self.front) = (0, 0);
        }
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

    /// The first key at or after a bookmark, which then moves past it. A bookmark starts at 0.
    pub fn next_key(&self, bookmark: &mut usize) -> Option<&Value> {
        loop {
            *bookmark = self.front.max(*bookmark) + 1;
            match self.entries.get_index(*bookmark - 1)? {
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
    pub fn add(&mut self, member: Value) -> bool {
        self.insert(member, ()).is_none()
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.len() <= other.len() && self.keys().all(|member| other.contains(member))
    }
}

impl<V> Drop for Table<V> {
    fn drop(&mut self) {
        guard::deep(|| drop(std::mem::take(&mut self.entries)));
    }
}

impl<V: Default> FromIterator<(Value, V)> for Table<V> {
    fn from_iter<I: IntoIterator<Item = (Value, V)>>(entries: I) -> Self {
        let mut table = Self::default();
        for (key, value) in entries {
            guard::spend(1);
            table.insert(key, value);
        }
        table
    }
}

impl FromIterator<Value> for Set {
    fn from_iter<I: IntoIterator<Item = Value>>(members: I) -> Self {
        members.into_iter().map(|member| (member, ())).collect()
    }
}
