//! 64-byte vectors, for CPUs with VBMI2, whose compress instruction closes the gaps between chosen bytes.
//!
//! The AVX-512 CPUs before those lower their clock for vectors this wide, and so keep to 32 bytes.

use super::{
    avx2::Avx2,
    sse::{MASKED, Sse},
};
use crate::kernel::{
    Escape,
    moves::{load, store},
    vector::Vector,
};
use core::{arch::x86_64::*, marker::PhantomData};

#[derive(Clone, Copy)]
pub struct Avx512<C>(__m512i, PhantomData<C>);

impl<C: Compress> Vector for Avx512<C> {
    const WIDTH: usize = 64;
    const PACKS_AT_ONCE: bool = true;
    type Narrow = Sse<MASKED>;
    type Text = Avx2<MASKED>;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for 64 bytes.
        Self(unsafe { load(src) }, PhantomData)
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for 64 bytes.
        unsafe { store(self.0, dst) }
    }

    #[inline(always)]
    unsafe fn xor(self, mask: u8) -> Self {
        // SAFETY: the caller vouches for AVX-512.
        Self(unsafe { _mm512_xor_si512(self.0, _mm512_set1_epi8(mask.cast_signed())) }, PhantomData)
    }

    #[inline(always)]
    unsafe fn or(self, bits: u8) -> Self {
        // SAFETY: the caller vouches for AVX-512.
        Self(unsafe { _mm512_or_si512(self.0, _mm512_set1_epi8(bits.cast_signed())) }, PhantomData)
    }

    #[inline(always)]
    unsafe fn equal(self, byte: u8) -> u64 {
        // SAFETY: the caller vouches for AVX-512.
        unsafe { _mm512_cmpeq_epi8_mask(self.0, _mm512_set1_epi8(byte.cast_signed())) }
    }

    #[inline(always)]
    unsafe fn below(self, limit: i8) -> u64 {
        // SAFETY: the caller vouches for AVX-512.
        unsafe { _mm512_cmplt_epi8_mask(self.0, _mm512_set1_epi8(limit)) }
    }

    /// One path for any number of escapes: a branch to a shorter one for few costs more than it saves.
    #[inline(always)]
    unsafe fn escape_block<E: Escape>(src: *const u8, dst: *mut u8, mask: u8) -> usize {
        const FIRST_OF_EACH_PAIR: u64 = 0x5555_5555_5555_5555;
        let mut written = 0;
        for half in [0, 32] {
            // SAFETY: the caller vouches for the instructions and the block. Each store starts within the output, and
            // so ends at most a block past it.
            unsafe {
                // Pair every byte with an added one, then keep only those beside a special byte.
                let widened = _mm512_cvtepu8_epi16(load(src.add(half)));
                let (bytes, added) = match E::ADDS_BEFORE {
                    true => (_mm512_slli_epi16::<8>(widened), i16::from_le_bytes([E::ADDED, 0])),
                    false => (widened, i16::from_le_bytes([0, E::ADDED])),
                };
                let pairs = Self(_mm512_or_si512(bytes, _mm512_set1_epi16(added)), PhantomData);
                let specials = pairs.special::<E>(0);
                let kept = match E::ADDS_BEFORE {
                    true => !FIRST_OF_EACH_PAIR | specials >> 1,
                    false => FIRST_OF_EACH_PAIR | specials << 1,
                };
                Self(C::compress(kept, pairs.xor(mask).0), PhantomData).store(dst.add(written));
                written += kept.count_ones() as usize;
            }
        }
        written
    }

    #[inline(always)]
    unsafe fn pack(src: *const u8, dropped: u64, dst: *mut u8, mask: u8) {
        // SAFETY: the caller vouches for the instructions, and for 64 bytes on each side.
        unsafe { Self(C::compress(!dropped, Self::load(src).xor(mask).0), PhantomData).store(dst) }
    }
}

pub trait Compress: Copy {
    /// Moves the `kept` lanes to the front. The rest may hold any bytes.
    unsafe fn compress(kept: u64, bytes: __m512i) -> __m512i;
}

#[derive(Clone, Copy)]
pub struct Native;

impl Compress for Native {
    #[inline(always)]
    unsafe fn compress(kept: u64, bytes: __m512i) -> __m512i {
        // SAFETY: the caller vouches for VBMI2.
        unsafe { _mm512_mask_compress_epi8(bytes, kept, bytes) }
    }
}

#[cfg(any(test, fuzzing))]
#[derive(Clone, Copy)]
pub struct Modelled;

#[cfg(any(test, fuzzing))]
impl Compress for Modelled {
    #[inline(always)]
    unsafe fn compress(kept: u64, bytes: __m512i) -> __m512i {
        let (lanes, mut packed) = (bytemuck::cast::<_, [u8; 64]>(bytes), [0_u8; 64]);
        for (to, from) in (0..64).filter(|lane| kept >> lane & 1 == 1).enumerate() {
            packed[to] = lanes[from];
        }
        bytemuck::cast(packed)
    }
}
