//! The two stages on one curve.

use std::mem::{replace, swap};

use super::curve::{Curve, Point};
use super::plan::Plan;
use crate::kernels::factoring::limbs::{self, Limbs};
use crate::kernels::factoring::montgomery::{Halt, Montgomery};
use crate::limits::{Budget, Stoppable};
use crate::math::integers::bits;

/// This many giant steps share an inversion.
const GIANT_BATCH: usize = 256;

/// A proper divisor of the ring's modulus, if the curve with this number finds one.
pub fn try_curve<L: Limbs>(
    ring: &Montgomery<L>,
    plan: &Plan,
    curve: u64,
    budget: &Budget,
) -> Stoppable<Option<L>> {
    match run_stages(ring, plan, curve + 6, budget) {
        Ok(()) => Ok(None),
        Err(Halt::Divisor(divisor)) => Ok((divisor != ring.modulus).then_some(divisor)),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

fn run_stages<L: Limbs>(
    ring: &Montgomery<L>,
    plan: &Plan,
    sigma: u64,
    budget: &Budget,
) -> Result<(), Halt<L>> {
    let (curve, mut x) = Curve::suyama(ring, sigma, budget)?;
    for multiplier in &plan.multipliers {
        let point = curve.multiple(&x, multiplier)?;
        // The inversion fails, and gives a divisor, once the point is the identity modulo a factor.
        x = ring.multiply(&point.x, &ring.invert(&point.z, budget)?);
    }
    stage_two(&curve, plan, &x)
}

/// If (g + b)P or (g - b)P is the identity modulo p, then gP and bP have the same x modulo p. So
/// one difference tests two numbers, and one gcd tests the product of many differences.
fn stage_two<L: Limbs>(curve: &Curve<L>, plan: &Plan, x: &L) -> Result<(), Halt<L>> {
    let Curve { ring, budget, .. } = *curve;
    let residues = 3 * (plan.baby_steps.len() + GIANT_BATCH);
    budget.reserve(residues.saturating_mul(size_of_val(x.as_ref())))?;
    let babies = curve.normalize(&baby_points(curve, plan, x)?)?;
    let stride = curve.multiple(x, &plan.stride.into())?;
    let mut giant = stride.clone();
    let mut next_giant = curve.double(&stride);
    let mut rows = plan.rows();
    while rows.len() > 0 {
        let mut giants = Vec::with_capacity(rows.len().min(GIANT_BATCH));
        for _ in 0..rows.len().min(GIANT_BATCH) {
            budget.check()?;
            let after_next = curve.add(&next_giant, &stride, &giant);
            giants.push(replace(&mut giant, replace(&mut next_giant, after_next)));
        }
        // Two products take turns, so that the processor can work on both at once.
        let mut product = ring.one.clone();
        let mut other_product = ring.one.clone();
        for (giant, row) in curve.normalize(&giants)?.iter().zip(&mut rows) {
            for (&word, babies) in row.iter().zip(babies.chunks(64)) {
                for place in bits(word) {
                    budget.check()?;
                    product = ring.multiply(&product, &ring.subtract(giant, &babies[place]));
                    swap(&mut product, &mut other_product);
                }
            }
        }
        let divisor = ring.gcd(&ring.multiply(&product, &other_product), budget)?;
        if !limbs::is_one(divisor.as_ref()) {
            return Err(Halt::Divisor(divisor));
        }
    }
    Ok(())
}

/// The multiples of a point by the baby steps, picked from all of its odd multiples.
fn baby_points<L: Limbs>(curve: &Curve<L>, plan: &Plan, x: &L) -> Stoppable<Vec<Point<L>>> {
    let mut current = curve.point(x);
    let twice = curve.double(&current);
    // The multiple before the first is by -1, which has the same x.
    let mut previous = current.clone();
    let mut multiplier = 1;
    let mut points = Vec::with_capacity(plan.baby_steps.len());
    for &step in &plan.baby_steps {
        while multiplier < step {
            curve.budget.check()?;
            let next = curve.add(&current, &twice, &previous);
            previous = replace(&mut current, next);
            multiplier += 2;
        }
        points.push(current.clone());
    }
    Ok(points)
}
