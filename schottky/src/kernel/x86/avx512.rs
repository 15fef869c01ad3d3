//! 64-byte vectors, for CPUs with VBMI2, which closes and opens gaps between chosen bytes in one instruction.
//!
//! The AVX-512 CPUs before those lower their clock for vectors this wide, and so keep to 32 bytes.

use super::{
    avx2::Avx2,
    sse::{MASKED, Sse},
};
use crate::kernel::{
    Escape, Progress,
    moves::{load, store},
    vector::{Vector, leads},
};
use core::{arch::x86_64::*, marker::PhantomData};

#[derive(Clone, Copy)]
pub struct Avx512<C>(__m512i, PhantomData<C>);

/// The first `len` lanes, or all if it is from 64 to 255. The CPU must have BMI2.
#[inline(always)]
unsafe fn front(len: usize) -> u64 {
    // SAFETY: the same contract.
    unsafe { _bzhi_u64(u64::MAX, len as u32) }
}

impl<C: Compress> Avx512<C> {
    /// Escapes and masks half a block, and tells which lanes were kept: of two for each byte, one or both.
    #[inline(always)]
    unsafe fn escape_half<E: Escape>(half: __m256i, mask: u8) -> (Self, u64) {
        const FIRST_OF_EACH_PAIR: u64 = 0x5555_5555_5555_5555;
        // SAFETY: the caller vouches for the instructions.
        unsafe {
            // Pair every byte with an added one, then keep only those beside a special byte.
            let widened = _mm512_cvtepu8_epi16(half);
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
            (Self(C::compress(kept, pairs.xor(mask).0), PhantomData), kept)
        }
    }
}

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

    #[inline(always)]
    unsafe fn special<E: Escape>(self, mask: u8) -> u64 {
        // SAFETY: the caller vouches for AVX-512.
        unsafe { _mm512_cmple_epu8_mask(self.xor(mask).0, _mm512_set1_epi8(E::LEAD.cast_signed())) }
    }

    #[inline(always)]
    unsafe fn escape_block<E: Escape>(src: *const u8, dst: *mut u8, mask: u8) -> Progress {
        /// So many bytes and three added ones fit a block.
        const SPARSE: usize = 61;
        // SAFETY: the caller vouches for the instructions and the blocks. Each store starts where the output of
        // over a block of input does.
        unsafe {
            let block = Self::load(src);
            let specials = block.special::<E>(0) & front(SPARSE);
            if specials.count_ones() <= 3 {
                // Each special byte is moved on by one place for each that comes before it.
                let (after_one, after_two) = (_blsr_u64(specials), _blsr_u64(_blsr_u64(specials)));
                let added = (specials + after_one + 2 * after_two) << u32::from(!E::ADDS_BEFORE);
                Self(C::expand(!added, block.0, E::ADDED), PhantomData).xor(mask).store(dst);
                return Progress { read: SPARSE, written: SPARSE + specials.count_ones() as usize };
            }
            // As many halves as the contract allows share the cost of that test.
            let mut written = 0;
            for half in [0, 32, 64] {
                let (escaped, kept) = Self::escape_half::<E>(load(src.add(half)), mask);
                escaped.store(dst.add(written));
                written += kept.count_ones() as usize;
            }
            Progress { read: 96, written }
        }
    }

    #[inline(always)]
    unsafe fn escape_end<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> usize {
        let mut written = 0;
        for half in src.chunks(32) {
            // SAFETY: the caller vouches for the instructions, and the masks cover just these bytes and their output.
            unsafe {
                let bytes = _mm256_maskz_loadu_epi8(front(half.len()) as u32, half.as_ptr().cast());
                let (escaped, kept) = Self::escape_half::<E>(bytes, mask);
                let len = (kept & front(2 * half.len())).count_ones() as usize;
                _mm512_mask_storeu_epi8(dst.add(written).cast(), front(len), escaped.0);
                written += len;
            }
        }
        written
    }

    #[inline(always)]
    unsafe fn unescape_end<E: Escape, const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
        // SAFETY: the caller vouches for the instructions. The lanes that are loaded lie within `src`, and those that are
        // stored are checked to lie within `room`.
        unsafe {
            let lanes = front(src.len().min(Self::WIDTH));
            let block = Self(_mm512_maskz_loadu_epi8(lanes, src.as_ptr().cast()), PhantomData).xor(mask);
            let (leads, specials) = (leads::<E>(block.equal(E::LEAD), 0), block.special::<E>(0));
            let may_be_second = lanes & if E::ADDS_BEFORE { specials } else { block.equal(E::ADDED) };
            let escapes = leads & may_be_second >> 1;
            let read = (specials & !(escapes | escapes << 1) | !lanes).trailing_zeros() as usize;
            let kept = front(read) & !(escapes << u32::from(!E::ADDS_BEFORE));
            let written = kept.count_ones() as usize;
            if written > room {
                return Progress::default();
            }
            if STORE {
                _mm512_mask_storeu_epi8(dst.cast(), front(written), C::compress(kept, block.0));
            }
            Progress { read, written }
        }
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
    /// Moves the lanes at the front to the `chosen` ones, and puts `filler` in the rest.
    unsafe fn expand(chosen: u64, bytes: __m512i, filler: u8) -> __m512i;
}

#[derive(Clone, Copy)]
pub struct Native;

impl Compress for Native {
    #[inline(always)]
    unsafe fn compress(kept: u64, bytes: __m512i) -> __m512i {
        // SAFETY: the caller vouches for VBMI2.
        unsafe { _mm512_mask_compress_epi8(bytes, kept, bytes) }
    }

    #[inline(always)]
    unsafe fn expand(chosen: u64, bytes: __m512i, filler: u8) -> __m512i {
        // SAFETY: the caller vouches for VBMI2.
        unsafe { _mm512_mask_expand_epi8(_mm512_set1_epi8(filler.cast_signed()), chosen, bytes) }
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

    #[inline(always)]
    unsafe fn expand(chosen: u64, bytes: __m512i, filler: u8) -> __m512i {
        let (lanes, mut spread) = (bytemuck::cast::<_, [u8; 64]>(bytes), [filler; 64]);
        for (from, to) in (0..64).filter(|lane| chosen >> lane & 1 == 1).enumerate() {
            spread[to] = lanes[from];
        }
        bytemuck::cast(spread)
    }
}
