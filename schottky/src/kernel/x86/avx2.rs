//! 32-byte vectors.

use super::sse::Sse;
use crate::kernel::vector::Vector;
use core::arch::x86_64::*;

/// `WITH` is what its narrow vector may use.
#[derive(Clone, Copy)]
pub struct Avx2<const WITH: u8>(__m256i);

impl<const WITH: u8> Vector for Avx2<WITH> {
    const WIDTH: usize = 32;
    type Narrow = Sse<WITH>;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for AVX2 and 32 bytes, and the load needs no alignment.
        Self(unsafe { _mm256_loadu_si256(src.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for AVX2 and 32 bytes, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(dst.cast(), self.0) }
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
}
