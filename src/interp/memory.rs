//! Where the running code finds its variables: in its frame, its captures, the globals or the
//! constants. Each is an area with a base address, so one kind of node reads them all in two loads.
//!
//! Slots are not checked against their areas, since every operand of every node is read so. This is
//! sound because a node runs only in the frame and the environment that `resolve::layout` made its
//! slots for; builds with debug assertions check it. Every reference that is handed out borrows the
//! whole memory, so none outlives a change or a call.

use std::rc::Rc;

use crate::resolve::tree;
use crate::value::{Environment, Value};

#[derive(Clone, Copy, PartialEq)]
enum Area {
    Frame,
    Captures,
    Globals,
    Constants,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    area: Area,
    /// In bytes.
    offset: usize,
}

impl Slot {
    /// Two constants that are always there.
    pub const NONE: Self = Self::of(Area::Constants, 0);
    pub const ZERO: Self = Self::of(Area::Constants, 1);

    const fn of(area: Area, index: usize) -> Self {
        Self { area, offset: index * size_of::<Value>() }
    }

    pub fn new(area: tree::Area, index: usize) -> Self {
        let area = match area {
            tree::Area::Frame => Area::Frame,
            tree::Area::Captures => Area::Captures,
            tree::Area::Globals => Area::Globals,
        };
        Self::of(area, index)
    }

    pub fn local(index: usize) -> Self {
        Self::of(Area::Frame, index)
    }
}

#[derive(Clone, Copy)]
pub struct Region {
    start: *mut Value,
    #[cfg(debug_assertions)]
    length: usize,
}

impl Region {
    #[inline(always)]
    fn new(start: *mut Value, _length: usize) -> Self {
        Self {
            start,
            #[cfg(debug_assertions)]
            length: _length,
        }
    }
}

/// The regions come first, where the shortest instructions reach them.
#[repr(C)]
pub struct Memory {
    regions: [Region; 4],
    globals: Vec<Value>,
    constants: Vec<Value>,
    environment: Rc<Environment>,
}

impl Default for Memory {
    fn default() -> Self {
        let mut memory = Self {
            regions: [Region::new(std::ptr::dangling_mut(), 0); 4],
            globals: Vec::new(),
            constants: Vec::new(),
            environment: Rc::default(),
        };
        // `Slot::NONE` and `Slot::ZERO`.
        memory.add_constant(Value::None);
        memory.add_constant(Value::Int(0));
        memory
    }
}

impl Memory {
    pub fn add_constant(&mut self, value: Value) -> Slot {
        self.constants.push(value);
        // The push may have moved them.
        self.regions[Area::Constants as usize] =
            Region::new(self.constants.as_mut_ptr(), self.constants.len());
        Slot::of(Area::Constants, self.constants.len() - 1)
    }

    /// Makes sure that there are so many globals, and gives them all.
    pub fn change_globals(&mut self, count: usize, change: impl FnOnce(&mut [Value])) {
        self.globals.resize(count.max(self.globals.len()), Value::ABSENT);
        change(&mut self.globals);
        self.regions[Area::Globals as usize] =
            Region::new(self.globals.as_mut_ptr(), self.globals.len());
    }

    pub fn globals(&self) -> &[Value] {
        &self.globals
    }

    #[inline(always)]
    fn address(&self, slot: Slot) -> *mut Value {
        let region = self.regions[slot.area as usize];
        #[cfg(debug_assertions)]
        assert!(slot.offset / size_of::<Value>() < region.length);
        region.start.wrapping_byte_add(slot.offset)
    }

    /// What is in a slot, which may be a cell.
    #[inline(always)]
    pub fn at(&self, slot: Slot) -> &Value {
        // SAFETY: see the head of this file.
        unsafe { &*self.address(slot) }
    }

    /// For a slot of the frame or of the globals.
    #[inline(always)]
    pub fn at_mut(&mut self, slot: Slot) -> &mut Value {
        debug_assert!(matches!(slot.area, Area::Frame | Area::Globals));
        // SAFETY: see the head of this file.
        unsafe { &mut *self.address(slot) }
    }

    #[inline(always)]
    fn address_of_value(&self, slot: Slot) -> *mut Value {
        if let Value::Shared(cell) = self.at(slot) { cell.as_ptr() } else { self.address(slot) }
    }

    /// What is in a slot, or in the cell that is there.
    #[inline(always)]
    pub fn value(&self, slot: Slot) -> &Value {
        // SAFETY: the inside of a cell is reached only from here.
        unsafe { &*self.address_of_value(slot) }
    }

    #[inline(always)]
    pub fn value_mut(&mut self, slot: Slot) -> &mut Value {
        // SAFETY: as above. A capture that is changed is always in a cell.
        unsafe { &mut *self.address_of_value(slot) }
    }

    /// The first slots of a function's frame.
    #[inline(always)]
    pub fn arguments(&self, arity: usize) -> &[Value] {
        let frame = self.regions[Area::Frame as usize];
        #[cfg(debug_assertions)]
        assert!(arity <= frame.length);
        // SAFETY: a frame has a slot for each parameter.
        unsafe { std::slice::from_raw_parts(frame.start, arity) }
    }

    /// Gives the frame that was current, which must be put back before this one ends.
    #[inline(always)]
    pub fn open_frame(&mut self, frame: &mut [Value]) -> Region {
        let region = Region::new(frame.as_mut_ptr(), frame.len());
        std::mem::replace(&mut self.regions[Area::Frame as usize], region)
    }

    #[inline(always)]
    pub fn close_frame(&mut self, outer: Region) {
        self.regions[Area::Frame as usize] = outer;
    }

    pub fn environment(&self) -> &Rc<Environment> {
        &self.environment
    }

    #[inline(always)]
    pub fn swap_environment(&mut self, other: &mut Rc<Environment>) {
        std::mem::swap(&mut self.environment, other);
        let captures = &self.environment.captures;
        self.regions[Area::Captures as usize] =
            Region::new(captures.as_ptr().cast_mut(), captures.len());
    }
}
