//! Room for deep recursion, where the engine's own stack is small and cannot be measured.
//!
//! Compiled Rust keeps a second stack in its memory, for whatever has an address, and the two grow
//! together. So that one is measured. When it has grown by an allowance, the work goes on on a new
//! stack of the engine's, which a browser with JavaScript Promise Integration (JSPI) can lend.

use std::hint::black_box;
use std::mem::MaybeUninit;

use super::{Global, by_way_of};

pub const CALLS_PER_STACK_CHECK: usize = 4;

/// In bytes of the stack in memory, for one lent stack of about a megabyte.
const ALLOWANCE: usize = 40 << 10;
/// How much more a stack may take once its work has come back from another.
const LEEWAY: usize = 8 << 10;
/// The same for the worker's own stack, where none is lent.
const ONLY_ALLOWANCE: usize = 160 << 10;
/// The stack in memory grows down to address 0. Calls leave this much of it to other work.
const RESERVE: usize = 8 << 20;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn run_on_new_stack(job: *mut std::ffi::c_void);
}

#[derive(Clone, Copy)]
struct Segment {
    /// The address below which a new stack is wanted.
    floor: usize,
    /// The floor may sink to this.
    lowest_floor: usize,
    can_borrow: bool,
}

static SEGMENT: Global<Segment> =
    Global::new(Segment { floor: 0, lowest_floor: 0, can_borrow: false });

/// The marker is large so that a recursion whose frames are all the engine's still counts.
#[inline(always)]
fn position() -> usize {
    let marker = MaybeUninit::<[u8; 64]>::uninit();
    black_box(marker.as_ptr()).addr()
}

/// To be called at the base of each of the engine's stacks.
pub fn begin_stack(can_borrow: bool) {
    let floor = position().saturating_sub(if can_borrow { ALLOWANCE } else { ONLY_ALLOWANCE });
    SEGMENT.set(Segment { floor, lowest_floor: floor.saturating_sub(LEEWAY), can_borrow });
}

/// Runs `work` on the stack that this is called on, whatever its depth.
pub(super) fn without_borrowing<T>(work: impl FnOnce() -> T) -> T {
    let outer = SEGMENT.get();
    SEGMENT.set(Segment { can_borrow: false, ..outer });
    let result = work();
    SEGMENT.set(outer);
    result
}

pub fn has_stack_for_calls() -> bool {
    let segment = SEGMENT.get();
    position() > if segment.can_borrow { RESERVE } else { segment.floor }
}

/// Runs `work`, on a new stack if this one is nearly full and another can be had.
#[inline]
pub fn ensure_stack<T>(work: impl FnOnce() -> T) -> T {
    let segment = SEGMENT.get();
    if position() > segment.floor || !segment.can_borrow { work() } else { on_new_stack(work) }
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    let outer = SEGMENT.get();
    let result = by_way_of(run_on_new_stack, || {
        begin_stack(true);
        work()
    });
    // Otherwise a loop that happens to lie just at the floor would borrow a stack at every turn.
    let floor = outer.floor.saturating_sub(LEEWAY / 16).max(outer.lowest_floor);
    SEGMENT.set(Segment { floor, ..outer });
    result.expect("a job on a new stack runs to its end")
}
