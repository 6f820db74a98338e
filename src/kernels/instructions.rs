//! The choice of processor instructions at run time, for loops that are written in portable code.

/// Runs `work` compiled for AVX2 and the bit instructions of its generation, if the processor has
/// them. That applies only to what is inlined, so the closure and the loops that it calls are
/// marked `#[inline(always)]`.
#[inline(always)]
pub fn with_best<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        if has!("avx2") && has!("bmi2") && has!("popcnt") {
            // SAFETY: the processor has the features, which is all that the function requires.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
