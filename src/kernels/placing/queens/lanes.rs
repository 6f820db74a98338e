//! Several 32-bit words worked on at once, on whatever the processor has.

/// Every method needs the processor features of its type, which is why they are unsafe.
pub trait Lanes: Copy {
    const WIDTH: usize;

    unsafe fn splat(word: u32) -> Self;
    /// Reads `WIDTH` words.
    unsafe fn load(from: *const u32) -> Self;
    /// Writes the lanes whose bits are in `chosen` side by side. It may overwrite `WIDTH` words.
    unsafe fn pack(self, chosen: u32, to: *mut u32);
    unsafe fn or(self, other: Self) -> Self;
    unsafe fn without(self, other: Self) -> Self;
    unsafe fn minus(self, other: Self) -> Self;
    /// By less than 32 places, and by as many in every lane.
    unsafe fn up(self, places: Self) -> Self;
    unsafe fn down(self, places: Self) -> Self;
    /// One bit for each lane that is not zero.
    unsafe fn nonzero(self) -> u32;
}

macro_rules! lanes {
    (
        $type:ty, $width:literal,
        $(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? { $body:expr })*
    ) => {
        #[allow(unused_unsafe)]
        impl Lanes for $type {
            const WIDTH: usize = $width;
            $(
                #[inline(always)]
                unsafe fn $name($($parameters)*) $(-> $result)? {
                    // SAFETY: the caller has checked the processor, and the room behind a pointer.
                    unsafe { $body }
                }
            )*
        }
    };
}

lanes! { u32, 1,
    fn splat(word: u32) -> Self { word }
    fn load(from: *const u32) -> Self { *from }
    fn pack(self, _chosen: u32, to: *mut u32) { *to = self }
    fn or(self, other: Self) -> Self { self | other }
    fn without(self, other: Self) -> Self { self & !other }
    fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
    fn up(self, places: Self) -> Self { self.wrapping_shl(places) }
    fn down(self, places: Self) -> Self { self.wrapping_shr(places) }
    fn nonzero(self) -> u32 { u32::from(self != 0) }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Lanes;

    /// AVX2 cannot compress, so each set of lanes has its permutation.
    static PACKINGS: [[u32; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut entry = 0;
        while entry < 256 * 8 {
            let chosen = entry / 8;
            let lane = entry % 8;
            if chosen >> lane & 1 == 1 {
                table[chosen][(chosen & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
            }
            entry += 1;
        }
        table
    };

    lanes! { __m256i, 8,
        fn splat(word: u32) -> Self { _mm256_set1_epi32(word as i32) }
        fn load(from: *const u32) -> Self { _mm256_loadu_si256(from.cast()) }
        fn pack(self, chosen: u32, to: *mut u32) {
            _mm256_storeu_si256(
                to.cast(),
                _mm256_permutevar8x32_epi32(
                    self,
                    Self::load(PACKINGS[chosen as usize % 256].as_ptr()),
                ),
            )
        }
        fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
        fn without(self, other: Self) -> Self { _mm256_andnot_si256(other, self) }
        fn minus(self, other: Self) -> Self { _mm256_sub_epi32(self, other) }
        fn up(self, places: Self) -> Self { _mm256_sllv_epi32(self, places) }
        fn down(self, places: Self) -> Self { _mm256_srlv_epi32(self, places) }
        fn nonzero(self) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(
                _mm256_cmpeq_epi32(self, _mm256_setzero_si256()),
            )) as u32 ^ 0xff
        }
    }

    lanes! { __m512i, 16,
        fn splat(word: u32) -> Self { _mm512_set1_epi32(word as i32) }
        fn load(from: *const u32) -> Self { _mm512_loadu_si512(from.cast()) }
        fn pack(self, chosen: u32, to: *mut u32) {
            _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi32(chosen as u16, self))
        }
        fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
        fn without(self, other: Self) -> Self { _mm512_andnot_si512(other, self) }
        fn minus(self, other: Self) -> Self { _mm512_sub_epi32(self, other) }
        fn up(self, places: Self) -> Self { _mm512_sllv_epi32(self, places) }
        fn down(self, places: Self) -> Self { _mm512_srlv_epi32(self, places) }
        fn nonzero(self) -> u32 { _mm512_test_epi32_mask(self, self).into() }
    }
}

#[cfg(target_arch = "wasm32")]
mod wasm {
    use std::arch::wasm32::*;

    use super::Lanes;

    /// For each set of lanes, the places of their bytes.
    static PACKINGS: [[u8; 16]; 16] = {
        let mut table = [[0; 16]; 16];
        let mut entry = 0;
        while entry < 16 * 16 {
            let chosen: usize = entry / 16;
            let byte = entry % 16;
            let lane = byte / 4;
            if chosen >> lane & 1 == 1 {
                let lanes_before = (chosen & ((1 << lane) - 1)).count_ones() as usize;
                table[chosen][4 * lanes_before + byte % 4] = byte as u8;
            }
            entry += 1;
        }
        table
    };

    lanes! { v128, 4,
        fn splat(word: u32) -> Self { u32x4_splat(word) }
        fn load(from: *const u32) -> Self { v128_load(from.cast()) }
        fn pack(self, chosen: u32, to: *mut u32) {
            v128_store(
                to.cast(),
                u8x16_swizzle(self, v128_load(PACKINGS[chosen as usize % 16].as_ptr().cast())),
            )
        }
        fn or(self, other: Self) -> Self { v128_or(self, other) }
        fn without(self, other: Self) -> Self { v128_andnot(self, other) }
        fn minus(self, other: Self) -> Self { u32x4_sub(self, other) }
        fn up(self, places: Self) -> Self { u32x4_shl(self, u32x4_extract_lane::<0>(places)) }
        fn down(self, places: Self) -> Self { u32x4_shr(self, u32x4_extract_lane::<0>(places)) }
        fn nonzero(self) -> u32 { u32::from(u32x4_bitmask(u32x4_eq(self, u32x4_splat(0)))) ^ 0xf }
    }
}
