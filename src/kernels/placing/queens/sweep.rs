//! Counts the ways to put a queen on each of some rows, many partial placements at a time.
//!
//! A state is the usual three masks of attacked columns and diagonals (Richards, 1997), and the
//! cells of its row that are still to try. Each row has a stack of states. One step takes a batch
//! from a stack, tries one cell of each, and packs the survivors back, and their children onto the
//! next stack, so that no branch depends on a state.

use super::Row;
use super::lanes::Lanes;
use crate::limits::{Budget, Stoppable};

const BATCH: usize = 128;
/// A stack is below one batch when it gains at most another, and a vector may be written past its
/// end.
const CAPACITY: usize = 2 * BATCH + 16;
/// A child is dropped unless each of this many rows after it has a free cell.
const LOOKAHEAD: usize = 3;

#[derive(Clone)]
#[repr(align(64))]
pub struct Stack {
    /// Columns, rising diagonals, falling diagonals, and cells to try.
    fields: [[u32; CAPACITY]; 4],
    len: usize,
}

impl Stack {
    pub const EMPTY: Self = Self { fields: [[0; CAPACITY]; 4], len: 0 };
}

#[derive(Clone, Copy, Debug)]
pub struct Engine(unsafe fn(&[Row], &mut [Stack], &Budget) -> Stoppable<u64>);

impl Engine {
    const PORTABLE: Self = Self(sweep::<u32>);

    /// Those that this processor can run, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectors = {
            use std::arch::is_x86_feature_detected as has;
            [
                (has!("avx512f") && has!("popcnt"), Self(sweep_avx512)),
                (has!("avx2") && has!("popcnt"), Self(sweep_avx2)),
            ]
        };
        // A module with vector instructions loads only where they can run.
        #[cfg(target_arch = "wasm32")]
        let vectors = [(true, Self(sweep_simd128))];
        #[cfg(not(any(target_arch = "x86_64", target_arch = "wasm32")))]
        let vectors: [(bool, Self); 0] = [];
        let present = vectors.into_iter().filter(|&(is_present, _)| is_present);
        present.map(|(_, engine)| engine).chain([Self::PORTABLE])
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::PORTABLE)
    }

    /// There is a stack for each row.
    pub fn count(self, rows: &[Row], stacks: &mut [Stack], budget: &Budget) -> Stoppable<u64> {
        // SAFETY: an engine is only made for a processor that has its features.
        unsafe { self.0(rows, stacks, budget) }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
unsafe fn sweep_avx512(rows: &[Row], stacks: &mut [Stack], budget: &Budget) -> Stoppable<u64> {
    // SAFETY: the features are enabled here.
    unsafe { sweep::<std::arch::x86_64::__m512i>(rows, stacks, budget) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
unsafe fn sweep_avx2(rows: &[Row], stacks: &mut [Stack], budget: &Budget) -> Stoppable<u64> {
    // SAFETY: the features are enabled here.
    unsafe { sweep::<std::arch::x86_64::__m256i>(rows, stacks, budget) }
}

#[cfg(target_arch = "wasm32")]
#[target_feature(enable = "simd128")]
unsafe fn sweep_simd128(rows: &[Row], stacks: &mut [Stack], budget: &Budget) -> Stoppable<u64> {
    // SAFETY: the feature is enabled here.
    unsafe { sweep::<std::arch::wasm32::v128>(rows, stacks, budget) }
}

/// Works on the deepest stack that has a full batch, or else empties the shallowest.
#[inline(always)]
unsafe fn sweep<L: Lanes>(rows: &[Row], stacks: &mut [Stack], budget: &Budget) -> Stoppable<u64> {
    let Some(last) = rows.len().checked_sub(1) else { return Ok(1) };
    for stack in stacks.iter_mut() {
        stack.len = 0;
    }
    for (field, start) in stacks[0].fields.iter_mut().zip([0, 0, 0, rows[0].free]) {
        field[0] = start;
    }
    stacks[0].len = 1;
    let mut shallowest = 0;
    let mut depth = 0;
    let mut total = 0;
    while shallowest <= last {
        let worth_a_step = if depth == shallowest { 1 } else { BATCH };
        if stacks[depth].len < worth_a_step {
            shallowest += usize::from(depth == shallowest);
            depth = depth.saturating_sub(1).max(shallowest);
        } else if depth == last {
            let stack = &mut stacks[last];
            // On the last row, every cell that is still to try is a solution.
            let to_try = &stack.fields[3][..stack.len];
            total += to_try.iter().map(|free| u64::from(free.count_ones())).sum::<u64>();
            stack.len = 0;
        } else {
            budget.check()?;
            let (above, below) = stacks.split_at_mut(depth + 1);
            // SAFETY: the caller has checked the processor.
            unsafe { step::<L>(&rows[depth..], &mut above[depth], &mut below[0]) };
            depth += usize::from(below[0].len >= BATCH);
        }
    }
    Ok(total)
}

#[inline(always)]
unsafe fn step<L: Lanes>(rows: &[Row], stack: &mut Stack, next: &mut Stack) {
    assert!(stack.len < 2 * BATCH && next.len < BATCH);
    let end = stack.len;
    let mut read = stack.len.saturating_sub(BATCH);
    let mut kept = read;
    let mut children = next.len;
    let here = stack.fields.as_mut_ptr().cast::<u32>();
    let there = next.fields.as_mut_ptr().cast::<u32>();
    // SAFETY: `kept <= read < end` and `created_at < 2 * BATCH`, so a vector at any of them lies
    // within its field.
    unsafe {
        let zero = L::splat(0);
        let mut ahead = [(zero, zero); LOOKAHEAD];
        for (distance, view) in ahead.iter_mut().enumerate() {
            let row = rows[(distance + 1).min(rows.len() - 1)];
            *view = (L::splat(row.number - rows[0].number), L::splat(row.free));
        }
        // Lanes past the end have nothing to try.
        zero.pack(0, here.add(3 * CAPACITY + end));
        while read < end {
            let columns = L::load(here.add(read));
            let rising = L::load(here.add(CAPACITY + read));
            let falling = L::load(here.add(2 * CAPACITY + read));
            let to_try = L::load(here.add(3 * CAPACITY + read));
            // A number and its negation share only their lowest bit.
            let later = to_try.without(zero.minus(to_try));
            let queen = to_try.without(later);
            let unfinished = later.nonzero();
            pack([columns, rising, falling, later], unfinished, here.add(kept));
            kept += unfinished.count_ones() as usize;

            let attacks = [columns.or(queen), rising.or(queen), falling.or(queen)];
            let child = seen_from(attacks, ahead[0]);
            let mut viable = queen.nonzero() & child[3].nonzero();
            let mut further = 1;
            while further < LOOKAHEAD {
                viable &= seen_from(attacks, ahead[further])[3].nonzero();
                further += 1;
            }
            pack(child, viable, there.add(children));
            children += viable.count_ones() as usize;
            read += L::WIDTH;
        }
    }
    stack.len = kept;
    next.len = children;
}

/// The state that these attacks make on a row `gap` further on.
#[inline(always)]
unsafe fn seen_from<L: Lanes>([columns, rising, falling]: [L; 3], (gap, free): (L, L)) -> [L; 4] {
    // SAFETY: the caller has checked the processor.
    unsafe {
        let rising = rising.up(gap);
        let falling = falling.down(gap);
        [columns, rising, falling, free.without(columns.or(rising).or(falling))]
    }
}

#[inline(always)]
unsafe fn pack<L: Lanes>(state: [L; 4], chosen: u32, to: *mut u32) {
    // SAFETY: the caller has checked the processor, and that each field has room.
    unsafe {
        state[0].pack(chosen, to);
        state[1].pack(chosen, to.add(CAPACITY));
        state[2].pack(chosen, to.add(2 * CAPACITY));
        state[3].pack(chosen, to.add(3 * CAPACITY));
    }
}
