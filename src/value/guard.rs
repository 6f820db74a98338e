//! Keeps comparing, hashing and printing within the limits, though their signatures cannot fail.
//!
//! They leave by unwinding, silently, to the nearest `catch`, which turns the reason into an
//! ordinary error.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::time::Duration;

pub use crate::limits::deep;
use crate::limits::{Budget, Stop};
use crate::report::{Cause, Error, Result};

thread_local! {
    static BUDGET: RefCell<Budget> = RefCell::default();
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

enum Escape {
    Stopped(Stop),
    Hole,
}

/// Runs `work` with this budget watching over the values of this thread.
pub fn under<T>(budget: &Budget, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = BUDGET.replace(budget.clone());
    let result = deep(|| catch(work));
    BUDGET.set(outer);
    result
}

#[inline]
pub fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        match payload.downcast::<Escape>() {
            Ok(escape) => Err(match *escape {
                Escape::Stopped(stop) => stop.into(),
                Escape::Hole => hole_error(),
            }),
            Err(panic) => resume_unwind(panic),
        }
    })
}

pub fn hole_error() -> Error {
    Error::new("this needs a value that is still `???`")
        .because(Cause::Hole)
        .hint("put your answer in place of `???`")
}

#[cold]
pub fn touch_hole() -> ! {
    resume_unwind(Box::new(Escape::Hole))
}

#[cold]
fn escape(stop: Stop) -> ! {
    resume_unwind(Box::new(Escape::Stopped(stop)))
}

/// Counts work done, and now and then asks the budget.
#[inline]
pub fn spend(steps: usize) {
    const BETWEEN_CHECKS: usize = 1 << 12;
    let spent = STEPS.get().saturating_add(steps);
    STEPS.set(if spent < BETWEEN_CHECKS { spent } else { 0 });
    if spent >= BETWEEN_CHECKS {
        reserve(0);
    }
}

/// Makes sure that `bytes` more would fit.
pub fn reserve(bytes: usize) {
    BUDGET.with_borrow(|budget| budget.reserve(bytes)).unwrap_or_else(|stop| escape(stop));
}

/// Goes one level into a container of `size` items.
#[inline]
pub fn descend<T>(size: usize, work: impl FnOnce() -> T) -> T {
    spend(size + 1);
    deep(work)
}

/// Runs arithmetic that cannot be interrupted on a thread of its own, and leaves it behind if the
/// budget runs out.
pub fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(work()).is_ok());
    loop {
        match receiver.recv_timeout(Duration::from_millis(10)) {
            Ok(result) => return result,
            Err(mpsc::RecvTimeoutError::Timeout) => reserve(0),
            Err(mpsc::RecvTimeoutError::Disconnected) => escape(Stop::Memory),
        }
    }
}
