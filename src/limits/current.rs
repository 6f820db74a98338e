//! The budget of the run on this thread, for code on values that is handed no context.

use std::cell::{Cell, RefCell};

use super::{Budget, Stoppable, ensure_stack};

thread_local! {
    static BUDGET: RefCell<Budget> = RefCell::default();
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` with this as the thread's budget.
pub fn with_budget<T>(budget: &Budget, work: impl FnOnce() -> T) -> T {
    let outer = BUDGET.replace(budget.clone());
    let result = ensure_stack(work);
    BUDGET.set(outer);
    result
}

pub(super) fn current_budget() -> Budget {
    BUDGET.with_borrow(Budget::clone)
}

/// Counts work done, and now and then asks the budget.
#[inline]
pub fn spend(steps: usize) -> Stoppable<()> {
    const BETWEEN_CHECKS: usize = 1 << 12;
    let spent = STEPS.get().saturating_add(steps);
    if spent < BETWEEN_CHECKS {
        // Unlike `set`, this is inlined in a build for size too.
        STEPS.with(|steps| steps.set(spent));
        return Ok(());
    }
    // After a stop the count stays full, so that every later call fails too.
    STEPS.set(BETWEEN_CHECKS);
    ask(0)?;
    STEPS.set(0);
    Ok(())
}

/// Makes sure that `bytes` more would fit.
#[inline]
pub fn reserve(bytes: usize) -> Stoppable<()> {
    const SMALL_REQUEST: usize = 1 << 16;
    if bytes < SMALL_REQUEST { Ok(()) } else { ask(bytes) }
}

#[inline(never)]
fn ask(bytes: usize) -> Stoppable<()> {
    BUDGET.with_borrow(|budget| budget.reserve(bytes))
}
