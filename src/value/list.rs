//! Lists: a vector with a moving front, so that both ends come off in constant time.

use std::ops::{Deref, DerefMut};

use super::{Value, guard};

#[derive(Default)]
pub struct List {
    items: Vec<Value>,
    front: usize,
}

impl List {
    /// Up to this many items are stored without asking the budget.
    pub const SMALL: usize = 1 << 16;

    /// The item at a position counted from 1.
    #[inline(always)]
    pub fn at(&self, position: i64) -> Option<&Value> {
        self.get(usize::try_from(position.wrapping_sub(1) as u64).ok()?)
    }

    #[inline(always)]
    pub fn at_mut(&mut self, position: i64) -> Option<&mut Value> {
        self.get_mut(usize::try_from(position.wrapping_sub(1) as u64).ok()?)
    }

    #[inline]
    pub fn push(&mut self, item: Value) {
        if self.items.len() == self.items.capacity() && self.items.len() >= Self::SMALL {
            self.make_room(1);
        }
        self.items.push(item);
    }

    pub fn extend(&mut self, more: &[Value]) {
        self.make_room(more.len());
        self.items.extend(more.iter().map(Value::copy));
    }

    pub fn make_room(&mut self, more: usize) {
        let needed = self.items.len() + more;
        if needed > Self::SMALL && needed > self.items.capacity() {
            guard::reserve(needed * size_of::<Value>());
        }
        self.items.reserve(more);
    }

    pub fn insert(&mut self, index: usize, item: Value) {
        self.items.insert(self.front + index, item);
    }

    pub fn remove(&mut self, index: usize) -> Value {
        if index > 0 {
            return self.items.remove(self.front + index);
        }
        let first = std::mem::take(&mut self.items[self.front]);
        self.front += 1;
        if self.front * 2 >= self.items.len() {
            self.items.drain(..std::mem::take(&mut self.front));
        }
        first
    }
}

impl Clone for List {
    fn clone(&self) -> Self {
        if self.len() > Self::SMALL {
            guard::reserve(self.len() * size_of::<Value>());
        }
        self.iter().map(Value::copy).collect()
    }
}

impl Drop for List {
    fn drop(&mut self) {
        if self.items.iter().all(Value::is_inline) {
            std::mem::take(&mut self.items).into_iter().for_each(std::mem::forget);
        } else {
            guard::deep(|| self.items.clear());
        }
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items[self.front..]
    }
}

impl DerefMut for List {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Value] {
        &mut self.items[self.front..]
    }
}

impl From<Vec<Value>> for List {
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        Self { items, front: 0 }
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}
