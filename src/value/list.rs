//! Lists: counted references to one block, which holds a header and then the items.
//!
//! `Rc<Vec<Value>>` would take two allocations for each list and two loads for each item, which is
//! most of the cost of the pairs and short states that puzzles are made of. Hence the `unsafe`
//! here. A list is copied when it is changed while it has another owner.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ops::Deref;
use std::ptr::NonNull;

use super::Value;
use crate::limits::{self, Stop, Stoppable, ensure_stack};

/// Its size is a multiple of a value's, and it is no more aligned, so it can stand in the place of
/// items.
#[repr(C)]
struct Header {
    owners: Cell<usize>,
    /// The items that are there, right after the header.
    length: usize,
    /// The items that there is room for, after the header.
    capacity: usize,
    /// The places before the header, which moves up as items come off the front.
    skipped: usize,
}

/// The header takes as many places.
const HEADER: usize = size_of::<Header>() / size_of::<Value>();
const _: () = assert!(size_of::<Header>() == HEADER * size_of::<Value>());
const _: () = assert!(align_of::<Header>() <= align_of::<Value>());

/// What a list that was empty makes room for.
const FIRST_ROOM: usize = 4;

pub struct List(NonNull<Header>);

#[inline(always)]
fn layout(places: usize) -> Layout {
    // More than can be counted is more than the allocator will give, and it reports that.
    const MOST: usize = isize::MAX as usize / size_of::<Value>();
    let places = places.saturating_add(HEADER);
    let layout = Layout::array::<Value>(places.min(MOST)).expect("the size is within bounds");
    // On 32 bits it might give that much, which is less than the list would then use.
    if usize::BITS < 64 && places > MOST {
        alloc::handle_alloc_error(layout)
    }
    layout
}

impl List {
    /// It does not ask the budget; `reserve` does.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        let layout = layout(capacity);
        // SAFETY: the layout is not empty, and has room for a header at its start.
        unsafe {
            let Some(header) = NonNull::new(alloc::alloc(layout).cast::<Header>()) else {
                alloc::handle_alloc_error(layout)
            };
            header.write(Header { owners: Cell::new(1), length: 0, capacity, skipped: 0 });
            Self(header)
        }
    }

    /// An empty list with room for a number of items that may be large.
    #[inline]
    pub fn reserving(capacity: usize) -> Stoppable<Self> {
        limits::reserve(capacity.saturating_mul(size_of::<Value>()))?;
        Ok(Self::with_capacity(capacity))
    }

    /// Like `collect`, for items that may be many or slow to make.
    pub fn gather(items: impl IntoIterator<Item: Into<Value>>) -> Stoppable<Self> {
        let items = items.into_iter();
        let mut list = Self::reserving(items.size_hint().0)?;
        for item in items {
            limits::spend(16)?;
            list.push(item.into())?;
        }
        Ok(list)
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the block lives as long as it has an owner.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn items(&self) -> *mut Value {
        // SAFETY: the items follow the header, within its block.
        unsafe { self.0.add(1).cast().as_ptr() }
    }

    /// # Safety
    /// The list has one owner, and just so many items are there.
    #[inline(always)]
    unsafe fn set_length(&mut self, length: usize) {
        unsafe { self.0.as_mut().length = length }
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.header().owners.get() > 1
    }

    #[inline(always)]
    pub fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// The item at a position counted from 1.
    #[inline(always)]
    pub fn at(&self, position: i64) -> Option<&Value> {
        // A position of 0 or less wraps to an index past any list, so one test serves for both
        // ends.
        self.get(usize::try_from(position.wrapping_sub(1) as u64).ok()?)
    }

    /// The items, if they can be changed without a copy.
    #[inline(always)]
    pub fn unshared(&mut self) -> Option<&mut [Value]> {
        // SAFETY: this is the only owner, and it is borrowed for as long.
        (!self.is_shared())
            .then(|| unsafe { std::slice::from_raw_parts_mut(self.items(), self.len()) })
    }

    #[inline]
    pub fn make_mut(&mut self) -> Stoppable<&mut [Value]> {
        self.reserve(0)?;
        Ok(self.unshared().expect("a list that has made room has one owner"))
    }

    #[inline(always)]
    fn has_room(&self, more: usize) -> bool {
        !self.is_shared() && self.header().capacity - self.len() >= more
    }

    /// Makes this the only owner of a block with room for so many more items.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) -> Stoppable<()> {
        if self.has_room(more) { Ok(()) } else { self.reserve_anew(more) }
    }

    #[inline(never)]
    fn reserve_anew(&mut self, more: usize) -> Stoppable<()> {
        let needed = self.len().checked_add(more).ok_or(Stop::Memory)?;
        limits::reserve(needed.saturating_mul(size_of::<Value>()))?;
        self.relocate(needed);
        Ok(())
    }

    /// Goes over to a new block that has room for at least `needed` items, and for those it has.
    fn relocate(&mut self, needed: usize) {
        let length = self.len();
        if self.is_shared() {
            let capacity = if length == 0 { needed.max(FIRST_ROOM) } else { needed.max(length) };
            let mut copy = Self::with_capacity(capacity);
            copy.append_copies(self);
            *self = copy;
            return;
        }
        // Doubling keeps a run of pushes linear in time.
        let mut larger = Self::with_capacity(needed.max(2 * length + HEADER).max(FIRST_ROOM));
        // SAFETY: each block has one owner. The items move, and the old block then holds none.
        unsafe {
            self.items().copy_to_nonoverlapping(larger.items(), length);
            larger.set_length(length);
            self.set_length(0);
        }
        *self = larger;
    }

    #[inline(always)]
    fn append_copies(&mut self, more: &[Value]) {
        assert!(self.has_room(more.len()));
        let length = self.len();
        // SAFETY: there is room. `more` is not within this block, which has no other owner to lend
        // it.
        unsafe {
            Value::clone_all(more, self.items().add(length));
            self.set_length(length + more.len());
        }
    }

    /// Adds copies of an item to a list that has room for them.
    #[inline]
    pub fn fill(&mut self, item: &Value, count: usize) {
        assert!(self.has_room(count));
        let length = self.len();
        // SAFETY: there is room.
        unsafe {
            let end = self.items().add(length);
            for offset in 0..count {
                end.add(offset).write(item.clone());
            }
            self.set_length(length + count);
        }
    }

    /// Adds an item without asking the budget, for a list that has room or is short.
    #[inline(always)]
    pub fn append(&mut self, item: Value) {
        if !self.has_room(1) {
            self.relocate(self.len() + 1);
        }
        let length = self.len();
        // SAFETY: there is one owner, and room.
        unsafe {
            self.items().add(length).write(item);
            self.set_length(length + 1);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) -> Stoppable<()> {
        self.reserve(1)?;
        self.append(item);
        Ok(())
    }

    pub fn extend(&mut self, more: &[Value]) -> Stoppable<()> {
        self.reserve(more.len())?;
        self.append_copies(more);
        Ok(())
    }

    /// The index is at most the length.
    pub fn insert(&mut self, index: usize, item: Value) -> Stoppable<()> {
        self.push(item)?;
        self.make_mut()?[index..].rotate_right(1);
        Ok(())
    }

    /// The index is below the length. Either end comes off in constant time.
    #[inline]
    pub fn remove(&mut self, index: usize) -> Stoppable<Value> {
        let items = self.make_mut()?;
        let item = std::mem::take(&mut items[index]);
        let last = items.len() - 1;
        // SAFETY: there is one owner, and the place that is given up holds `none`.
        unsafe {
            if index == 0 && last > 0 {
                // The header moves up by one place, over the first item, and no item moves.
                let old = self.0.read();
                let capacity = old.capacity - 1;
                let skipped = old.skipped + 1;
                self.0 = self.0.cast::<Value>().add(1).cast();
                self.0.write(Header { length: last, capacity, skipped, ..old });
            } else {
                if index < last {
                    let gap = self.items().add(index);
                    gap.copy_from(gap.add(1), last - index);
                }
                self.set_length(last);
            }
        }
        Ok(item)
    }

    #[inline(never)]
    fn free(&mut self) {
        let Header { length, capacity, skipped, .. } = *self.header();
        let owns_items = !Value::are_inline(self);
        // SAFETY: the last owner is going, and the block starts `skipped` places before the header.
        unsafe {
            if owns_items {
                for offset in 0..length {
                    let item = self.items().add(offset).read();
                    if let Some(last) = item.unless_shared() {
                        drop_nested(last);
                    }
                }
            }
            let block = self.0.cast::<Value>().sub(skipped);
            alloc::dealloc(block.cast().as_ptr(), layout(skipped + capacity));
        }
    }
}

/// Lists may nest deeper than the stack.
#[inline(never)]
fn drop_nested(item: Value) {
    ensure_stack(|| drop(item));
}

impl Default for List {
    #[inline]
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Clone for List {
    #[inline(always)]
    fn clone(&self) -> Self {
        let owners = &self.header().owners;
        // It cannot overflow, since each owner takes room of its own.
        owners.set(owners.get() + 1);
        Self(self.0)
    }
}

impl Drop for List {
    #[inline(always)]
    fn drop(&mut self) {
        let owners = &self.header().owners;
        owners.set(owners.get() - 1);
        if owners.get() == 0 {
            self.free();
        }
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: so many items are there, and only the one owner, borrowed mutably, changes them.
        unsafe { std::slice::from_raw_parts(self.items(), self.header().length) }
    }
}

impl From<&[Value]> for List {
    #[inline]
    fn from(items: &[Value]) -> Self {
        let mut list = Self::with_capacity(items.len());
        list.append_copies(items);
        list
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        items.into_iter().collect()
    }
}

impl FromIterator<Value> for List {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        let mut items = items.into_iter().fuse();
        let mut list = Self::with_capacity(items.size_hint().0);
        let places = list.items();
        let capacity = list.header().capacity;
        let mut length = 0;
        // SAFETY: there is one owner and room. Counting in a register lets the loop be vectorized.
        unsafe {
            for item in items.by_ref().take(capacity) {
                places.add(length).write(item);
                length += 1;
            }
            list.set_length(length);
        }
        // The size hint is only a lower bound.
        items.for_each(|item| list.append(item));
        list
    }
}

#[test]
fn it_agrees_with_a_vector_and_frees_what_it_holds() {
    let mut random = crate::math::random::Random::new(1891);
    let token = std::rc::Rc::new(super::Text::new("token".into()));
    let mut pairs = vec![(List::default(), Vec::<Value>::new()); 3];
    for step in 0..20_000 {
        let (other, others) = pairs[random.below(3)].clone();
        let (list, vector) = &mut pairs[random.below(3)];
        let item = if step % 3 == 0 { Value::Str(token.clone()) } else { Value::Int(step) };
        let anywhere = random.below(vector.len() + 1);
        let index = [0, vector.len().saturating_sub(1), anywhere][random.below(3)];
        match random.below(40) {
            0 => (*list, *vector) = (other, others),
            1 if others.len() < 50 => {
                list.extend(&other).unwrap();
                vector.extend(others);
            }
            2..20 if index < vector.len() => {
                drop(other);
                assert_eq!(list.remove(index).unwrap(), vector.remove(index));
            }
            20..24 if index < vector.len() => {
                list.make_mut().unwrap()[index] = item.clone();
                vector[index] = item;
            }
            _ => {
                drop(other);
                list.insert(index, item.clone()).unwrap();
                vector.insert(index, item);
            }
        }
        assert!(pairs.iter().all(|(list, vector)| list[..] == vector[..]));
    }
    drop(pairs);
    assert_eq!(std::rc::Rc::strong_count(&token), 1);
}
