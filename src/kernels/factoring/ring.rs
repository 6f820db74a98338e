//! The methods that work modulo n, compiled for a few sizes of n and chosen at run time.

use num_bigint::BigUint;

use super::limbs::{self, Limbs};
use super::montgomery::Montgomery;
use super::{ecm, primality, rho};
use crate::limits::{Budget, Stoppable};

/// Beyond a cycle of this length, elliptic curves find a factor sooner than rho.
const LONGEST_RHO_CYCLE: u64 = 512;

/// The integers modulo n. A divisor that a method gives is a proper one.
pub trait Ring: Sync {
    fn is_probable_prime(&self, budget: &Budget) -> Stoppable<bool>;

    fn rho(&self, budget: &Budget) -> Stoppable<Option<BigUint>>;

    fn try_curve(
        &self,
        plan: &ecm::Plan,
        curve: u64,
        budget: &Budget,
    ) -> Stoppable<Option<BigUint>>;
}

/// For an odd n above 1.
pub fn modulo(n: &BigUint) -> Box<dyn Ring> {
    match n.bits().div_ceil(64) {
        ..=2 => Box::new(Montgomery::<[u64; 2]>::new(n)),
        3 => Box::new(Montgomery::<[u64; 3]>::new(n)),
        4 => Box::new(Montgomery::<[u64; 4]>::new(n)),
        5..=6 => Box::new(Montgomery::<[u64; 6]>::new(n)),
        _ => Box::new(Montgomery::<Vec<u64>>::new(n)),
    }
}

impl<L: Limbs> Ring for Montgomery<L> {
    fn is_probable_prime(&self, budget: &Budget) -> Stoppable<bool> {
        primality::is_probable_prime(self, budget)
    }

    fn rho(&self, budget: &Budget) -> Stoppable<Option<BigUint>> {
        let divisor = rho::find_divisor(self, 1, LONGEST_RHO_CYCLE, budget)?;
        Ok(divisor.map(|divisor| limbs::to_big(divisor.as_ref())))
    }

    fn try_curve(
        &self,
        plan: &ecm::Plan,
        curve: u64,
        budget: &Budget,
    ) -> Stoppable<Option<BigUint>> {
        let divisor = ecm::try_curve(self, plan, curve, budget)?;
        Ok(divisor.map(|divisor| limbs::to_big(divisor.as_ref())))
    }
}
