//! Burnside's lemma: a group sorts things into as many classes, or orbits, as each of its members
//! fixes on average.
//!
//! Of the 8 rows of three beads in two colors, reversal fixes 4, so there are (8 + 4) / 2 classes.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

/// `group` has each member once, and `fixed_by` counts the things that a member leaves as they are.
pub fn count_orbits<G, E>(
    group: impl IntoIterator<Item = G>,
    mut fixed_by: impl FnMut(G) -> Result<BigUint, E>,
) -> Result<BigUint, E> {
    let mut order = 0usize;
    let mut fixed = BigUint::ZERO;
    for member in group {
        order += 1;
        fixed += fixed_by(member)?;
    }
    let (orbits, remainder) = fixed.div_rem(&order.into());
    debug_assert!(remainder.is_zero(), "a group fixes a whole number of things on average");
    Ok(orbits)
}
