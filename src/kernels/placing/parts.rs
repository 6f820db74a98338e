//! Deals the independent parts of a count to shares, and a share's parts to threads.

use crate::kernels::parallel;
use crate::kernels::share::Share;
use crate::limits::{Budget, Stoppable, Unit};

/// How many parts make even shares. It does not depend on the threads, so every machine cuts alike.
pub fn wanted(share: Share) -> usize {
    const EACH: usize = 256;
    const MOST: usize = 1 << 18;
    share.of.saturating_mul(EACH).min(MOST)
}

/// Parts are dealt like cards, each round starting one share further on, so that no period in them
/// favours a share.
pub fn is_dealt(part: usize, share: Share) -> bool {
    (part + part / share.of) % share.of == share.index
}

/// The sum of `count` over the parts of this share. Each thread works in a `workspace` of its own.
pub fn total<P: Sync, W>(
    parts: &[P],
    share: Share,
    budget: &Budget,
    workspace: impl Fn() -> W + Send + Sync,
    count: impl Fn(&mut W, &P) -> Stoppable<u128> + Send + Sync,
) -> Stoppable<u128> {
    let ours: Vec<_> = (0..parts.len()).filter(|&part| is_dealt(part, share)).collect();
    budget.report(0, Some(ours.len() as u64), Unit::Branches);
    let count = |workspace: &mut W, number: usize| {
        budget.check()?;
        count(workspace, &parts[ours[number]]).inspect(|_| budget.advance(1))
    };
    Ok(parallel::map_with(ours.len(), parallel::threads(), workspace, count)?.into_iter().sum())
}
