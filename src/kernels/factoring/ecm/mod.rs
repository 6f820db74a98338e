//! The elliptic curve method (Lenstra, 1987), with Montgomery's curves and second stage (1987).
//!
//! Modulo a prime factor p of n, the points of a curve form a group of about p elements. Stage 1
//! multiplies a point by every prime power up to a bound B1, and stage 2 tries each single further
//! prime up to B2. If the group's order divides one of these multipliers, the point becomes the
//! identity modulo p, and a gcd shows p. Each curve has another order, and so is another chance.
//!
//! Curves are numbered, and tried in levels. Each level doubles B1, and suits factors that are
//! about two digits longer than those of the level before.

mod curve;
mod plan;
mod stages;

use std::sync::OnceLock;

use num_bigint::BigUint;

pub use self::plan::Plan;
pub use self::stages::try_curve;
use super::montgomery::Halt;
use super::ring::Ring;
use super::siqs;
use crate::kernels::parallel;
use crate::limits::{Budget, Stoppable, Unit};

/// The plans of this many levels are small, and are kept for later numbers.
const KEPT_LEVELS: usize = 9;
/// This level is repeated forever. Its B1 is 42 million, which suits factors of 50 digits.
const LAST_LEVEL: usize = 20;

fn stage_one_bound(level: usize) -> u64 {
    40 << level.min(LAST_LEVEL)
}

/// Enough curves for an even chance at the factors that the level suits.
fn curves_in(level: usize) -> u64 {
    (2.5 * 1.52f64.powi(level.min(LAST_LEVEL) as i32)) as u64
}

fn kept_plan(level: usize) -> &'static Plan {
    static PLANS: [OnceLock<Plan>; KEPT_LEVELS] = [const { OnceLock::new() }; KEPT_LEVELS];
    PLANS[level].get_or_init(|| {
        Plan::new(stage_one_bound(level), &Budget::default()).expect("nothing stops this budget")
    })
}

/// The plan for a curve on a number below 2^64, whose least factor has at most 32 bits.
pub fn plan_for_word(n: u64, curve: u64) -> &'static Plan {
    let highest = match n.ilog2() {
        ..48 => 0,
        48..58 => 1,
        _ => 2,
    };
    kept_plan(curve.min(highest) as usize)
}

/// How many curves to try before the sieve: as many as take about a fifth of its time. There is no
/// end to them if the number is too large for the sieve.
fn curves_before_sieve(bits: u64) -> Option<u64> {
    if bits > siqs::MOST_BITS {
        return None;
    }
    // Work is the sum of B1 over the curves. What the sieve is worth doubles every 12 bits.
    let mut work = (1300.0 * ((bits as f64 - 100.0) / 12.0).exp2()) as u64;
    let mut curves = 0;
    for level in 0.. {
        let affordable = work / stage_one_bound(level);
        curves += affordable.min(curves_in(level));
        if affordable <= curves_in(level) {
            break;
        }
        work -= curves_in(level) * stage_one_bound(level);
    }
    Some(curves)
}

/// A proper divisor of the ring's modulus, which has so many `bits`, or `None` when it is time for
/// the sieve. Starts after the curves already `tried`, and counts on from there.
pub fn find_divisor(
    ring: &dyn Ring,
    bits: u64,
    tried: &mut u64,
    budget: &Budget,
) -> Stoppable<Option<BigUint>> {
    let total = curves_before_sieve(bits);
    let last = total.unwrap_or(u64::MAX);
    let mut level_end = 0;
    for level in 0.. {
        if *tried >= last {
            break;
        }
        level_end = last.min(level_end + curves_in(level));
        if *tried >= level_end {
            continue;
        }
        budget.report(*tried, total, Unit::Curves);
        if let Some(found) = try_level(ring, bits, level, *tried..level_end, budget)? {
            *tried = found.curve + 1;
            return Ok(Some(found.divisor));
        }
        *tried = level_end;
    }
    Ok(None)
}

struct Found {
    curve: u64,
    divisor: BigUint,
}

fn try_level(
    ring: &dyn Ring,
    bits: u64,
    level: usize,
    curves: std::ops::Range<u64>,
    budget: &Budget,
) -> Stoppable<Option<Found>> {
    /// B1 times the bits squared, for a curve that takes about as long as waking a thread.
    const THREADED_WORK: u64 = 600 * 128 * 128;
    let own_plan;
    let plan = if level < KEPT_LEVELS {
        kept_plan(level)
    } else {
        own_plan = Plan::new(stage_one_bound(level), budget)?;
        &own_plan
    };
    let work = stage_one_bound(level).saturating_mul(bits.saturating_pow(2));
    let workers = if work < THREADED_WORK { 1 } else { parallel::threads() };
    // A divisor is passed as an error, so that no more curves are begun.
    let job = |(): &mut (), index: usize| {
        let curve = curves.start + index as u64;
        if let Some(divisor) = ring.try_curve(plan, curve, budget)? {
            return Err(Halt::Divisor(Found { curve, divisor }));
        }
        budget.advance(1);
        Ok(())
    };
    match parallel::map_with((curves.end - curves.start) as usize, workers, || (), job) {
        Ok(_) => Ok(None),
        Err(Halt::Divisor(found)) => Ok(Some(found)),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}
