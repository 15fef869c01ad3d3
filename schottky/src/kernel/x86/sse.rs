//! 16-byte vectors.

use crate::kernel::{
    portable,
    shuffle::{EXPAND, PACK},
    vector::Vector,
};
use core::arch::x86_64::*;

/// SSE2, and with `SHUFFLE` the byte shuffle of SSSE3, which every CPU with AVX2 has.
#[derive(Clone, Copy)]
pub struct Sse<const SHUFFLE: bool>(pub __m128i);

impl<const SHUFFLE: bool> Vector for Sse<SHUFFLE> {
    const WIDTH: usize = 16;
    type Narrow = Self;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for 16 bytes, and the load needs no alignment.
        Self(unsafe { _mm_loadu_si128(src.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for 16 bytes, and the store needs no alignment.
        unsafe { _mm_storeu_si128(dst.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn xor(self, mask: u8) -> Self {
        // SAFETY: the target has SSE2.
        Self(unsafe { _mm_xor_si128(self.0, _mm_set1_epi8(mask.cast_signed())) })
    }

    #[inline(always)]
    unsafe fn equal(self, byte: u8) -> u64 {
        // SAFETY: the target has SSE2.
        unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte.cast_signed()))) }.cast_unsigned().into()
    }

    #[inline(always)]
    unsafe fn not_positive(self) -> u64 {
        // SAFETY: the target has SSE2.
        unsafe { _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(1), self.0)) }.cast_unsigned().into()
    }

    #[inline(always)]
    unsafe fn expand_eight(src: &[u8; 8], dst: *mut u8, mask: u8) -> usize {
        // SAFETY: the caller vouches for 16 bytes at `dst`, the most that eight escape to, and with `SHUFFLE` for SSSE3.
        unsafe {
            if !SHUFFLE {
                return portable::escape(src, dst, mask);
            }
            let bytes = Self(_mm_set_epi64x(-1, i64::from_le_bytes(*src)));
            let zeros = bytes.equal(0) as u8;
            Self(_mm_shuffle_epi8(bytes.0, Self::load(EXPAND[usize::from(zeros)].as_ptr()).0)).xor(mask).store(dst);
            8 + zeros.count_ones() as usize
        }
    }

    #[inline(always)]
    unsafe fn pack_eight(src: &[u8; 8], dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for eight bytes at `dst`, and with `SHUFFLE` for SSSE3.
        unsafe {
            if !SHUFFLE {
                let mut written = 0;
                for (lane, byte) in src.iter().enumerate() {
                    dst.add(written).write(byte ^ mask);
                    written += usize::from(!dropped >> lane & 1);
                }
                return;
            }
            let shuffle = _mm_cvtsi64_si128(i64::from_le_bytes(PACK[usize::from(dropped)]));
            let packed = Self(_mm_shuffle_epi8(_mm_cvtsi64_si128(i64::from_le_bytes(*src)), shuffle));
            _mm_storel_epi64(dst.cast(), packed.xor(mask).0);
        }
    }
}
