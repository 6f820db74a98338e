//! Scripts make and drop small lists by the million, which mimalloc does faster than the system's
//! allocator.
//!
//! The `mimalloc` crate always takes the aligned entry points, which were measured at nearly three
//! times the cost for small blocks. The plain ones are enough for anything aligned to a word.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;

use libmimalloc_sys::{
    mi_collect, mi_free, mi_malloc, mi_malloc_aligned, mi_option_set, mi_option_t,
    mi_realloc_aligned, mi_zalloc_aligned,
};

use super::memory;

/// mimalloc's option for how many KiB of addresses it takes at a time, which its binding omits.
const ARENA_RESERVE: mi_option_t = 23;

pub struct Mimalloc;

/// Returns the pages that have been freed to the system.
pub fn release_free_pages() {
    // SAFETY: it has no preconditions.
    unsafe { mi_collect(true) }
}

/// By default it takes a gibibyte of addresses at a time, which could leave none for the stacks.
/// To be called before any other thread is started.
pub fn fit_address_limit() {
    if memory::address_limit().is_some() {
        // SAFETY: no other thread reads the options yet.
        unsafe { mi_option_set(ARENA_RESERVE, 32 << 10) }
    }
}

/// Rust aborts when it is refused memory, so the host gets the chance to make a report first.
#[inline(always)]
fn check_allocation(block: *mut c_void) -> *mut u8 {
    #[cold]
    fn refused() {
        if let Some(give_up) = memory::ON_EXHAUSTION.get() {
            give_up();
        }
    }
    if block.is_null() {
        refused();
    }
    block.cast()
}

// SAFETY: each call goes straight to mimalloc, whose blocks are all aligned to at least a word.
unsafe impl GlobalAlloc for Mimalloc {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size();
        let align = layout.align();
        if align <= align_of::<usize>() {
            check_allocation(unsafe { mi_malloc(size) })
        } else {
            check_allocation(unsafe { mi_malloc_aligned(size, align) })
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        check_allocation(unsafe { mi_zalloc_aligned(layout.size(), layout.align()) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        check_allocation(unsafe { mi_realloc_aligned(block.cast(), size, layout.align()) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { mi_free(block.cast()) }
    }
}

#[test]
fn the_option_for_arenas_has_the_number_that_is_used_here() {
    // SAFETY: it only reads.
    assert_eq!(unsafe { libmimalloc_sys::mi_option_get(ARENA_RESERVE) }, 1 << 20);
}
