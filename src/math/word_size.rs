//! What keeps results the same, and arithmetic quick, where a `usize` has 32 bits, as in a browser.

/// A size or an offset as a `usize`. One that is too large becomes `isize::MAX`, which is more than
/// any collection holds, and leaves room to add to it.
#[inline]
pub fn clamped(size: u64) -> usize {
    size.min(isize::MAX as u64) as usize
}

/// For a hash that decides something. It is what `FxHasher` gives on 64 bits; on 32 that gives
/// another.
#[inline]
pub fn hash_pair(first: u64, second: u64) -> u64 {
    const MULTIPLIER: u64 = 0xf135_7aea_2e62_a9c5;
    let sum = first.wrapping_mul(MULTIPLIER).wrapping_add(second);
    sum.wrapping_mul(MULTIPLIER).rotate_left(26)
}

/// Without it, a product of 128 bits is a call into the library, and so is a check for overflow.
pub const HAS_WIDE_PRODUCT: bool = usize::BITS >= 64;

#[inline(always)]
pub fn checked_product(a: i64, b: i64) -> Option<i64> {
    let is_short = |n: i64| i64::from(n as i32) == n;
    if !HAS_WIDE_PRODUCT && is_short(a) && is_short(b) { Some(a * b) } else { a.checked_mul(b) }
}
