//! 32-byte vectors.

use super::sse::Sse;
use crate::kernel::{
    moves::{load, store},
    shuffle::PACK,
    text::Windows,
    vector::Vector,
};
use core::arch::x86_64::*;

/// `WITH` is what its narrow vector may use.
#[derive(Clone, Copy)]
pub struct Avx2<const WITH: u8>(__m256i);

impl<const WITH: u8> Vector for Avx2<WITH> {
    const WIDTH: usize = 32;
    type Narrow = Sse<WITH>;
    type Text = Self;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for 32 bytes.
        Self(unsafe { load(src) })
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for 32 bytes.
        unsafe { store(self.0, dst) }
    }

    #[inline(always)]
    unsafe fn xor(self, mask: u8) -> Self {
        // SAFETY: the caller vouches for AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, _mm256_set1_epi8(mask.cast_signed())) })
    }

    #[inline(always)]
    unsafe fn or(self, bits: u8) -> Self {
        // SAFETY: the caller vouches for AVX2.
        Self(unsafe { _mm256_or_si256(self.0, _mm256_set1_epi8(bits.cast_signed())) })
    }

    #[inline(always)]
    unsafe fn equal(self, byte: u8) -> u64 {
        // SAFETY: the caller vouches for AVX2.
        let lanes = unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.0, _mm256_set1_epi8(byte.cast_signed()))) };
        lanes.cast_unsigned().into()
    }

    #[inline(always)]
    unsafe fn below(self, limit: i8) -> u64 {
        // SAFETY: the caller vouches for AVX2.
        unsafe { _mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(limit), self.0)) }.cast_unsigned().into()
    }

    /// A blend and one store are quicker than two stores that overlap.
    #[inline(always)]
    unsafe fn store_without(self, gap: usize, src: *const u8, dst: *mut u8, mask: u8) {
        const CLEAR_THEN_SET: &[[u8; 32]; 2] = &[[0; 32], [0xff; 32]];
        // SAFETY: the caller vouches for AVX2 and for over two blocks. `gap` is at most 32, so the table holds that load.
        unsafe {
            let from_gap = load(CLEAR_THEN_SET.as_ptr().cast::<u8>().add(32 - gap));
            store(_mm256_blendv_epi8(self.0, Self::load(src.add(1)).xor(mask).0, from_gap), dst);
        }
    }

    /// One shuffle packs each group of eight within its own lanes.
    #[inline(always)]
    unsafe fn pack(src: *const u8, dropped: u64, dst: *mut u8, mask: u8) {
        const SECOND_GROUP: i64 = i64::from_ne_bytes([8; 8]);
        let [a, b, c, d] = [0, 8, 16, 24].map(|first| i64::from_le_bytes(PACK[usize::from((dropped >> first) as u8)]));
        let place = |first: u32| dst.wrapping_add((!dropped & ((1 << first) - 1)).count_ones() as usize);
        // SAFETY: the caller vouches for AVX2 and for 32 bytes on each side. No group is stored later than where it stands.
        unsafe {
            let indexes =
                _mm256_or_si256(_mm256_set_epi64x(d, c, b, a), _mm256_set_epi64x(SECOND_GROUP, 0, SECOND_GROUP, 0));
            let packed = _mm256_shuffle_epi8(Self::load(src).xor(mask).0, indexes);
            // As floats, the groups are stored straight from the vector.
            for (group, first) in bytemuck::cast::<_, [f64; 4]>(packed).into_iter().zip([0, 8, 16, 24]) {
                store(group, place(first));
            }
        }
    }
}

impl<const WITH: u8> Windows for Avx2<WITH> {
    #[inline(always)]
    unsafe fn gather(from: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: the caller vouches for AVX2, and for 16 bytes at each pointer.
        unsafe { Self(_mm256_set_m128i(load(from(1)), load(from(0)))) }
    }

    #[inline(always)]
    unsafe fn look_up(self, indexes: Self) -> Self {
        // SAFETY: the caller vouches for AVX2.
        unsafe { Self(_mm256_shuffle_epi8(self.0, indexes.0)) }
    }

    #[inline(always)]
    unsafe fn earlier(self) -> [Self; 3] {
        // SAFETY: the caller vouches for AVX2.
        unsafe {
            [
                Self(_mm256_slli_si256::<1>(self.0)),
                Self(_mm256_slli_si256::<2>(self.0)),
                Self(_mm256_slli_si256::<3>(self.0)),
            ]
        }
    }

    #[inline(always)]
    unsafe fn nibbles(self) -> [Self; 2] {
        // SAFETY: the caller vouches for AVX2.
        unsafe {
            let low = Self(_mm256_set1_epi8(0xf));
            [Self(_mm256_srli_epi16::<4>(self.0)).both(low), self.both(low)]
        }
    }

    #[inline(always)]
    unsafe fn saturating_sub(self, other: Self) -> Self {
        // SAFETY: the caller vouches for AVX2.
        unsafe { Self(_mm256_subs_epu8(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn both(self, other: Self) -> Self {
        // SAFETY: the caller vouches for AVX2.
        unsafe { Self(_mm256_and_si256(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn either(self, other: Self) -> Self {
        // SAFETY: the caller vouches for AVX2.
        unsafe { Self(_mm256_or_si256(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn differing(self, other: Self) -> Self {
        // SAFETY: the caller vouches for AVX2.
        unsafe { Self(_mm256_xor_si256(self.0, other.0)) }
    }
}
