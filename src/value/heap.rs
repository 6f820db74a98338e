//! A priority queue, kept as a binary heap (Williams, 1964).

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::sorting::sorted_by;
use super::{List, Value};
use crate::limits::{self, Stoppable, ensure_stack};

/// Its items are data. Two heaps are equal if they have the same items, as often.
#[derive(Clone, Default)]
pub struct Heap(BinaryHeap<LeastFirst>);

/// The order of `sorted`, backwards, since the library's heap gives its greatest item.
#[derive(Clone, PartialEq, Eq)]
struct LeastFirst(Value);

impl Ord for LeastFirst {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Most items are `[priority, thing]`, and the priority decides.
        if let (Some([Value::Int(a), ..]), Some([Value::Int(b), ..])) =
            (self.0.as_list(), other.0.as_list())
            && a != b
        {
            return b.cmp(a);
        }
        other.0.cmp(&self.0)
    }
}

impl PartialOrd for LeastFirst {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Heap {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn least(&self) -> Option<&Value> {
        self.0.peek().map(|least| &least.0)
    }

    /// The item is data.
    #[inline]
    pub fn push(&mut self, item: Value) -> Stoppable<()> {
        if self.0.len() == self.0.capacity() {
            limits::reserve(2 * self.len() * size_of::<Value>())?;
        }
        self.0.push(LeastFirst(item));
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Value> {
        self.0.pop().map(|least| least.0)
    }

    /// The heap to change, which is first copied if it is shared.
    pub fn make_mut(heap: &mut Rc<Self>) -> Stoppable<&mut Self> {
        if Rc::strong_count(heap) > 1 {
            limits::reserve(heap.len() * size_of::<Value>())?;
        }
        Ok(Rc::make_mut(heap))
    }

    /// In no particular order.
    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|item| &item.0)
    }

    /// The items from the least up.
    pub fn sorted(&self) -> Stoppable<List> {
        let items = List::gather(self.items())?;
        sorted_by(&items, &items, false)
    }

    /// What heaps are compared by: the same, where it cannot be stopped.
    pub(super) fn identity(&self) -> Vec<&Value> {
        let mut items: Vec<_> = self.items().collect();
        items.sort_unstable();
        items
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // A heap may hold another to any depth.
        ensure_stack(|| self.0.clear());
    }
}
