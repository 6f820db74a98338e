//! The limits in a browser's worker, which has one thread and a small stack.

pub mod memory;
mod small_blocks;
mod stack;
mod watch;

use std::cell::Cell;
use std::ops::Deref;

pub use stack::{CALLS_PER_STACK_CHECK, begin_stack, ensure_stack, has_stack_for_calls};
pub use watch::{ON_TICK, off_thread};
pub(super) use watch::{count_work, watch};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    safe fn random_word() -> u32;
}

pub fn seconds_since_start() -> f64 {
    milliseconds() / 1000.0
}

pub fn fresh_seed() -> u64 {
    u64::from(random_word()) << 32 | u64::from(random_word())
}

/// There is no other thread to do it.
pub fn drop_later<T: Send + 'static>(_: T) {}

/// A global of the one thread. `thread_local!` would do, but a build for size makes a call of each
/// use, which was measured at up to a tenth of a script's time.
struct Global<T>(Cell<T>);

// SAFETY: the module is built without threads.
#[cfg(not(target_feature = "atomics"))]
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }
}

impl<T> Deref for Global<T> {
    type Target = Cell<T>;

    #[inline(always)]
    fn deref(&self) -> &Cell<T> {
        &self.0
    }
}

/// A closure as an address, which the worker hands to `run_job`.
type Job<'a> = &'a mut dyn FnMut();

/// # Safety
///
/// The job is one that was lent to the worker by an import that has not yet returned.
#[unsafe(no_mangle)]
unsafe extern "C" fn run_job(job: &mut Job) {
    job();
}

/// Runs `work` by way of an import that calls `run_job`. `None` if that did not run it to its end.
fn by_way_of<T>(
    import: unsafe extern "C" fn(*mut std::ffi::c_void),
    work: impl FnOnce() -> T,
) -> Option<T> {
    let mut work = Some(work);
    let mut result = None;
    let mut job: Job = &mut || result = work.take().map(|work| work());
    // SAFETY: the job outlives the call, and the import only passes its address on.
    unsafe { import(std::ptr::from_mut(&mut job).cast()) };
    result
}
