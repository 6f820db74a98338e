//! Numbered jobs on all the cores.
//!
//! rayon's iterators are compiled afresh for each closure, which was a twentieth of the crate's
//! code. Here its pool is reached through one function.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

pub fn threads() -> usize {
    rayon_core::current_num_threads()
}

/// Runs `work` on so many threads at once, of which this is one.
#[inline(never)]
fn together(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers <= 1 {
        return work();
    }
    rayon_core::in_place_scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|_| work());
        }
        work();
    });
}

/// The results of the jobs below `count`, or the first error. They are begun in order, by at most
/// so many `workers`, each with a workspace of its own; and no more are begun after an error.
pub fn map_with<W, T: Send, E: Send>(
    count: usize,
    workers: usize,
    workspace: impl Fn() -> W + Sync,
    job: impl Fn(&mut W, usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let mut results = Vec::new();
    results.resize_with(count, || None);
    let results = Mutex::new(results);
    together(workers.min(count), &|| {
        // A worker that gets no job makes no workspace.
        let mut own = None;
        while let number = next.fetch_add(1, Relaxed)
            && number < count
        {
            let result = job(own.get_or_insert_with(&workspace), number);
            if result.is_err() {
                next.store(count, Relaxed);
            }
            results.lock().unwrap_or_else(PoisonError::into_inner)[number] = Some(result);
        }
    });
    let mut outputs = Vec::with_capacity(count);
    let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    // Only jobs after an error were never begun, so no result is skipped.
    for result in results.into_iter().flatten() {
        outputs.push(result?);
    }
    Ok(outputs)
}

/// The same on every thread, without workspaces.
pub fn map<T: Send, E: Send>(
    count: usize,
    job: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map_with(count, threads(), || (), |(), number| job(number))
}

/// The same, with a job for each item.
pub fn map_owned<I: Send, T: Send, E: Send>(
    items: Vec<I>,
    job: impl Fn(I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    map(items.len(), |number| {
        let item = items[number].lock().unwrap_or_else(PoisonError::into_inner).take();
        job(item.expect("each job is begun once"))
    })
}

#[test]
fn results_come_in_order_and_an_error_ends_the_work() {
    assert_eq!(map(1000, |n| Ok::<_, ()>(n * n)), Ok((0..1000).map(|n| n * n).collect()));
    assert_eq!(map(1000, |n| if n % 300 == 299 { Err(n) } else { Ok(n) }), Err(299));
}
