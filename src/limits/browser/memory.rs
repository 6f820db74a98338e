//! How much memory the worker uses. Its memory never shrinks, so the allocator counts what is live.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;

use super::Global;
use super::small_blocks::{self, padded};
use super::watch::count_allocation;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Ends the request, and with it the worker.
    safe fn out_of_memory() -> !;
}

/// The memory is grown by about this much at a time.
const GROWTH: usize = 8 << 20;

static LIVE_BYTES: Global<usize> = Global::new(0);
/// When more bytes than this are live, it is grown again.
static PROVIDED_FOR: Global<usize> = Global::new(0);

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
    if LIVE_BYTES.get() > PROVIDED_FOR.get() {
        grow();
    }
    block
}

/// The allocator would ask for 64 KiB at a time, and each request is slow. So a large block is
/// taken and given back, for it to keep.
#[cold]
fn grow() {
    PROVIDED_FOR.set(LIVE_BYTES.get() + GROWTH / 2);
    let layout = Layout::new::<[u8; GROWTH]>();
    // SAFETY: the block is not empty, and is freed as it was made.
    unsafe {
        let block = black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    }
}

// SAFETY: every block comes from the standard allocator, which always sees its padded layout.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        counted(unsafe { small_blocks::take(layout) }, 0, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count_allocation();
        counted(unsafe { System.alloc_zeroed(padded(layout)) }, 0, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let new_size = size.next_multiple_of(small_blocks::GRAIN);
        counted(unsafe { System.realloc(block, padded(layout), new_size) }, layout.size(), size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size());
        unsafe { small_blocks::give_back(block, layout) }
    }
}
