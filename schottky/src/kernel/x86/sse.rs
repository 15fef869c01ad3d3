//! 16-byte vectors.

use crate::kernel::{
    Escape,
    moves::{load, store},
    portable,
    shuffle::{PACK, expand},
    text::Windows,
    vector::{Vector, escape_end},
};
use bytemuck::cast;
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
    const SHUFFLES: bool = WITH != SSE2;
    type Narrow = Self;
    type Text = Self;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for 16 bytes.
        Self(unsafe { load(src) })
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for 16 bytes.
        unsafe { store(self.0, dst) }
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
    unsafe fn expand_eight<E: Escape>(src: u64, specials: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for 16 bytes at `dst`, the most that eight escape to, and for `WITH`.
        unsafe {
            if WITH == SSE2 {
                portable::escape::<E>(&src.to_ne_bytes(), dst, mask);
                return;
            }
            // The upper lanes hold zero, so one xor makes the filler there and masks all.
            let (filler, mask) = (i64::from_ne_bytes([E::ADDED ^ mask; 8]), i64::from_ne_bytes([mask; 8]));
            let bytes = _mm_xor_si128(_mm_cvtsi64_si128(src.cast_signed()), _mm_set_epi64x(filler, mask));
            Self(_mm_shuffle_epi8(bytes, cast(*expand::<E>(specials)))).store(dst);
        }
    }

    #[inline(always)]
    unsafe fn pack_eight(src: u64, dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for eight bytes at `dst`, and for `WITH`.
        unsafe {
            if WITH == SSE2 {
                let mut written = 0;
                for (lane, byte) in src.to_ne_bytes().iter().enumerate() {
                    dst.add(written).write(byte ^ mask);
                    written += usize::from(!dropped >> lane & 1);
                }
                return;
            }
            let shuffle = _mm_cvtsi64_si128(i64::from_le_bytes(PACK[usize::from(dropped)]));
            let packed = Self(_mm_shuffle_epi8(_mm_cvtsi64_si128(src.cast_signed()), shuffle));
            store(cast::<_, [u64; 2]>(packed.xor(mask).0)[0], dst);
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
                let escaped = Self(_mm_shuffle_epi8(bytes, cast(*expand::<E>(specials)))).xor(mask);
                let len = group.len() + specials.count_ones() as usize;
                _mm_mask_storeu_epi8(dst.add(written).cast(), _bzhi_u32(u32::MAX, len as u32) as u16, escaped.0);
                written += len;
            }
        }
        written
    }
}

impl<const WITH: u8> Windows for Sse<WITH> {
    #[inline(always)]
    unsafe fn gather(from: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: the caller vouches for SSSE3, and for 16 bytes at each pointer.
        unsafe { Self::load(from(0)) }
    }

    #[inline(always)]
    unsafe fn look_up(self, indexes: Self) -> Self {
        // SAFETY: the caller vouches for SSSE3.
        unsafe { Self(_mm_shuffle_epi8(self.0, indexes.0)) }
    }

    #[inline(always)]
    unsafe fn earlier(self) -> [Self; 3] {
        // SAFETY: the caller vouches for SSSE3.
        unsafe {
            [Self(_mm_slli_si128::<1>(self.0)), Self(_mm_slli_si128::<2>(self.0)), Self(_mm_slli_si128::<3>(self.0))]
        }
    }

    #[inline(always)]
    unsafe fn nibbles(self) -> [Self; 2] {
        // SAFETY: the caller vouches for SSSE3.
        unsafe {
            let low = Self(_mm_set1_epi8(0xf));
            [Self(_mm_srli_epi16::<4>(self.0)).both(low), self.both(low)]
        }
    }

    #[inline(always)]
    unsafe fn saturating_sub(self, other: Self) -> Self {
        // SAFETY: the caller vouches for SSSE3.
        unsafe { Self(_mm_subs_epu8(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn both(self, other: Self) -> Self {
        // SAFETY: the caller vouches for SSSE3.
        unsafe { Self(_mm_and_si128(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn either(self, other: Self) -> Self {
        // SAFETY: the caller vouches for SSSE3.
        unsafe { Self(_mm_or_si128(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn differing(self, other: Self) -> Self {
        // SAFETY: the caller vouches for SSSE3.
        unsafe { Self(_mm_xor_si128(self.0, other.0)) }
    }
}
