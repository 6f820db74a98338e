//! How much memory the worker uses. Its memory never shrinks, so the allocator counts what is live.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::watch::count_allocation;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Ends the request, and with it the worker.
    safe fn out_of_memory() -> !;
}

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
}

/// Whether `bytes` more would keep the worker within a limit.
pub fn fits(bytes: usize, limit: usize) -> bool {
    LIVE_BYTES.get().saturating_add(bytes) <= limit
}

/// No single block can be larger than this, which leaves half of the addresses for the gaps.
pub fn available() -> usize {
    isize::MAX as usize
}

pub struct Counting;

#[inline(always)]
fn counted(block: *mut u8, freed: usize, taken: usize) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    LIVE_BYTES.set(LIVE_BYTES.get() - freed + taken);
    block
}

// SAFETY: each call goes straight to the standard allocator.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        counted(unsafe { System.alloc(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        counted(unsafe { System.alloc_zeroed(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(unsafe { System.realloc(block, layout, size) }, layout.size(), size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size());
        unsafe { System.dealloc(block, layout) }
    }
}
