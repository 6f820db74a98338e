//! Scripts make and drop small lists by the million. A few freed blocks of each size are kept in a
//! list, since the standard allocator was measured at up to a fifth of a script's time.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

use super::Global;

/// Sizes are rounded up to this, and every block is aligned to it.
pub const GRAIN: usize = 8;
const SIZES: usize = 32;
/// Of each size. The rest go back, where they can be joined into larger blocks.
const MOST_KEPT: usize = 256;

/// Each block holds the address of the next.
struct FreeList {
    first: Global<*mut u8>,
    length: Global<usize>,
}

static LISTS: [FreeList; SIZES] =
    [const { FreeList { first: Global::new(null_mut()), length: Global::new(0) } }; SIZES];

#[inline(always)]
pub fn padded(layout: Layout) -> Layout {
    let size = layout.size().next_multiple_of(GRAIN);
    // A size that cannot be padded is more than can be had anyway.
    Layout::from_size_align(size, layout.align().max(GRAIN)).unwrap_or(layout)
}

#[inline(always)]
fn list_for(layout: Layout) -> Option<&'static FreeList> {
    LISTS.get(layout.size().div_ceil(GRAIN)).filter(|_| layout.align() <= GRAIN)
}

/// # Safety
///
/// As for `GlobalAlloc::alloc`.
#[inline(always)]
pub unsafe fn take(layout: Layout) -> *mut u8 {
    let Some(list) = list_for(layout).filter(|list| list.length.get() > 0) else {
        return unsafe { System.alloc(padded(layout)) };
    };
    let block = list.first.get();
    // SAFETY: `give_back` wrote an address there.
    list.first.set(unsafe { block.cast::<*mut u8>().read() });
    list.length.set(list.length.get() - 1);
    block
}

/// # Safety
///
/// As for `GlobalAlloc::dealloc`.
#[inline(always)]
pub unsafe fn give_back(block: *mut u8, layout: Layout) {
    let Some(list) = list_for(layout).filter(|list| list.length.get() < MOST_KEPT) else {
        return unsafe { System.dealloc(block, padded(layout)) };
    };
    // SAFETY: the block is no longer used, and has the room and the alignment for an address.
    unsafe { block.cast::<*mut u8>().write(list.first.get()) };
    list.first.set(block);
    list.length.set(list.length.get() + 1);
}
