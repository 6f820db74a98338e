//! Points on a curve By^2 = x^3 + Ax^2 + x modulo n (Montgomery, 1987).
//!
//! A point is kept as the fraction x/z of its first coordinate alone, so it is not told from its
//! negative. Two points can still be added, given their difference. The identity has z = 0.

use num_bigint::BigUint;

use crate::kernels::factoring::limbs::Limbs;
use crate::kernels::factoring::montgomery::{Halt, Montgomery, swap_if};
use crate::limits::{Budget, Stoppable};

#[derive(Clone)]
pub struct Point<L> {
    pub x: L,
    pub z: L,
}

pub struct Curve<'a, L> {
    pub ring: &'a Montgomery<L>,
    pub budget: &'a Budget,
    /// (A + 2) / 4, which is all that doubling needs of the curve.
    a24: L,
}

impl<'a, L: Limbs> Curve<'a, L> {
    /// Suyama's curve (1985) for a parameter from 6 on, and the x of a point on it. Its order is a
    /// multiple of 12, and so likelier to have only small factors.
    pub fn suyama(
        ring: &'a Montgomery<L>,
        sigma: u64,
        budget: &'a Budget,
    ) -> Result<(Self, L), Halt<L>> {
        let cube = |value: &L| ring.multiply(&ring.square(value), value);
        let u = ring.residue(sigma * sigma - 5);
        let v = ring.residue(4 * sigma);
        let start = Point { x: cube(&u), z: cube(&v) };
        // a24 = (v - u)^3 (3u + v) / (16 u^3 v).
        let linear = ring.residue(3 * (sigma * sigma - 5) + 4 * sigma);
        let numerator = ring.multiply(&cube(&ring.subtract(&v, &u)), &linear);
        let denominator = ring.multiply(&start.x, &ring.residue(64 * sigma));
        // One inversion serves both fractions.
        let inverse = ring.invert(&ring.multiply(&denominator, &start.z), budget)?;
        let a24 = ring.multiply(&numerator, &ring.multiply(&inverse, &start.z));
        let x = ring.multiply(&start.x, &ring.multiply(&inverse, &denominator));
        Ok((Self { ring, budget, a24 }, x))
    }

    pub fn point(&self, x: &L) -> Point<L> {
        Point { x: x.clone(), z: self.ring.one.clone() }
    }

    pub fn double(&self, point: &Point<L>) -> Point<L> {
        self.double_mixed(&self.mix(point))
    }

    pub fn add(&self, p: &Point<L>, q: &Point<L>, difference: &Point<L>) -> Point<L> {
        let Point { x, z } = self.add_mixed(&self.mix(p), &self.mix(q));
        Point { x: self.ring.multiply(&x, &difference.z), z: self.ring.multiply(&z, &difference.x) }
    }

    /// The multiple of the point with this x, by Montgomery's ladder. The multiplier is positive.
    pub fn multiple(&self, x: &L, multiplier: &BigUint) -> Stoppable<Point<L>> {
        // For k the leading bits of the multiplier, these are the multiples k and k + 1, in either
        // order. So their difference is always the point itself.
        let mut doubled = self.point(x);
        let mut other = self.double(&doubled);
        let mut is_swapped = false;
        for place in (0..multiplier.bits() - 1).rev() {
            self.budget.check()?;
            let bit = multiplier.bit(place);
            swap_if(bit != is_swapped, &mut doubled.x, &mut other.x);
            swap_if(bit != is_swapped, &mut doubled.z, &mut other.z);
            is_swapped = bit;
            let mixed = self.mix(&doubled);
            other = self.add_mixed(&mixed, &self.mix(&other));
            doubled = self.double_mixed(&mixed);
            other.z = self.ring.multiply(&other.z, x);
        }
        Ok(if is_swapped { other } else { doubled })
    }

    /// The fractions x/z of some points, with one inversion for all (Montgomery's trick).
    pub fn normalize(&self, points: &[Point<L>]) -> Result<Vec<L>, Halt<L>> {
        let ring = self.ring;
        // At first each x is multiplied by every z before it.
        let mut fractions = Vec::with_capacity(points.len());
        let mut product = ring.one.clone();
        for point in points {
            self.budget.check()?;
            fractions.push(ring.multiply(&point.x, &product));
            product = ring.multiply(&product, &point.z);
        }
        // Then it is divided by those and its own.
        let mut inverse = ring.invert(&product, self.budget)?;
        for (fraction, point) in fractions.iter_mut().zip(points).rev() {
            self.budget.check()?;
            *fraction = ring.multiply(fraction, &inverse);
            inverse = ring.multiply(&inverse, &point.z);
        }
        Ok(fractions)
    }

    #[inline(always)]
    fn mix(&self, Point { x, z }: &Point<L>) -> Mixed<L> {
        Mixed { sum: self.ring.add(x, z), difference: self.ring.subtract(x, z) }
    }

    #[inline(always)]
    fn double_mixed(&self, point: &Mixed<L>) -> Point<L> {
        let ring = self.ring;
        let sum_squared = ring.square(&point.sum);
        let difference_squared = ring.square(&point.difference);
        let four_xz = ring.subtract(&sum_squared, &difference_squared);
        let cofactor = ring.add(&difference_squared, &ring.multiply(&self.a24, &four_xz));
        Point {
            x: ring.multiply(&sum_squared, &difference_squared),
            z: ring.multiply(&four_xz, &cofactor),
        }
    }

    /// The x/z of the sum of two points, times the x/z of their difference.
    #[inline(always)]
    fn add_mixed(&self, p: &Mixed<L>, q: &Mixed<L>) -> Point<L> {
        let ring = self.ring;
        let first = ring.multiply(&p.difference, &q.sum);
        let second = ring.multiply(&p.sum, &q.difference);
        Point {
            x: ring.square(&ring.add(&first, &second)),
            z: ring.square(&ring.subtract(&first, &second)),
        }
    }
}

/// The x + z and x - z of a point, from which both doubling and adding start.
struct Mixed<L> {
    sum: L,
    difference: L,
}
