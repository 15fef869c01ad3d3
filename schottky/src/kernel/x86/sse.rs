//! 16-byte vectors.

use crate::kernel::{
    Escape, portable,
    shuffle::{PACK, expand},
    vector::{Vector, escape_end},
};
use core::arch::x86_64::*;

pub const SSE2: u8 = 0;
/// With the byte shuffle of SSSE3, which every CPU with AVX2 has.
pub const SHUFFLE: u8 = 1;
/// With that, and the masked moves of AVX-512.
pub const MASKED: u8 = 2;

/// `WITH` is one of the above.
#[derive(Clone, Copy)]
pub struct Sse<const WITH: u8>(pub __m128i);

impl<const WITH: u8> Vector for Sse<WITH> {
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
    unsafe fn or(self, bits: u8) -> Self {
        // SAFETY: the target has SSE2.
        Self(unsafe { _mm_or_si128(self.0, _mm_set1_epi8(bits.cast_signed())) })
    }

    #[inline(always)]
    unsafe fn equal(self, byte: u8) -> u64 {
        // SAFETY: the target has SSE2.
        unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte.cast_signed()))) }.cast_unsigned().into()
    }

    #[inline(always)]
    unsafe fn below(self, limit: i8) -> u64 {
        // SAFETY: the target has SSE2.
        unsafe { _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(limit), self.0)) }.cast_unsigned().into()
    }

    #[inline(always)]
    unsafe fn expand_eight<E: Escape>(src: &[u8; 8], specials: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for 16 bytes at `dst`, the most that eight escape to, and for `WITH`.
        unsafe {
            if WITH == SSE2 {
                portable::escape::<E>(src, dst, mask);
                return;
            }
            // The upper lanes hold zero, so one xor makes the filler there and masks all.
            let (filler, mask) = (i64::from_ne_bytes([E::ADDED ^ mask; 8]), i64::from_ne_bytes([mask; 8]));
            let bytes = _mm_xor_si128(_mm_cvtsi64_si128(i64::from_le_bytes(*src)), _mm_set_epi64x(filler, mask));
            Self(_mm_shuffle_epi8(bytes, Self::load(expand::<E>(specials).as_ptr()).0)).store(dst);
        }
    }

    #[inline(always)]
    unsafe fn pack_eight(src: &[u8; 8], dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for eight bytes at `dst`, and for `WITH`.
        unsafe {
            if WITH == SSE2 {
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

    #[inline(always)]
    unsafe fn escape_end<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> usize {
        if WITH != MASKED {
            // SAFETY: the same contract.
            return unsafe { escape_end::<Self, E>(src, dst, mask) };
        }
        let mut written = 0;
        for group in src.chunks(8) {
            // SAFETY: the caller vouches for AVX-512, and the masks cover just this group and its output.
            unsafe {
                let lanes = _bzhi_u32(u32::MAX, group.len() as u32) as u16;
                let bytes = _mm_mask_loadu_epi8(_mm_set1_epi8(E::ADDED.cast_signed()), lanes, group.as_ptr().cast());
                let specials = Self(bytes).special::<E>(0) as u8 & lanes as u8;
                let escaped = Self(_mm_shuffle_epi8(bytes, Self::load(expand::<E>(specials).as_ptr()).0)).xor(mask);
                let len = group.len() + specials.count_ones() as usize;
                _mm_mask_storeu_epi8(dst.add(written).cast(), _bzhi_u32(u32::MAX, len as u32) as u16, escaped.0);
                written += len;
            }
        }
        written
    }
}
