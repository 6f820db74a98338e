//! Scripts make and drop small lists by the million, which mimalloc does faster than the system's
//! allocator.
//!
//! The `mimalloc` crate always takes the aligned entry points, which were measured at nearly three
//! times the cost for small blocks. The plain ones are enough for anything aligned to a word.

use std::alloc::{GlobalAlloc, Layout};

use libmimalloc_sys::{
    mi_free, mi_malloc, mi_malloc_aligned, mi_realloc_aligned, mi_zalloc_aligned,
};

pub struct Mimalloc;

// SAFETY: each call goes straight to mimalloc, whose blocks are all aligned to at least a word.
unsafe impl GlobalAlloc for Mimalloc {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        unsafe {
            if align <= align_of::<usize>() {
                mi_malloc(size)
            } else {
                mi_malloc_aligned(size, align)
            }
        }
        .cast()
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { mi_zalloc_aligned(layout.size(), layout.align()) }.cast()
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { mi_realloc_aligned(block.cast(), size, layout.align()) }.cast()
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { mi_free(block.cast()) }
    }
}
