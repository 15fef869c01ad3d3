//! The AArch64 backend. This module is compiled only where the target guarantees NEON.

use super::{
    Escape,
    moves::store,
    portable,
    shuffle::{PACK, expand},
    text::Windows,
    vector::{self, Vector},
};
use core::arch::aarch64::*;

#[path = "no_short.rs"]
pub mod short;

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg_attr(not(any(test, fuzzing)), expect(dead_code, reason = "only ever compared against"))]
    Portable,
    Neon,
}

impl Backend {
    #[inline(always)]
    pub fn best() -> Self {
        Self::Neon
    }

    #[cfg(any(test, fuzzing))]
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Neon].into_iter()
    }
}

macro_rules! dispatch {
    ($name:ident<$($escape:ident)?; $(const $generic:ident: $kind:ty),*>($($arg:ident: $ty:ty),*) -> $output:ty) => {
        #[inline]
        pub unsafe fn $name<$($escape: Escape,)? $(const $generic: $kind),*>(backend: Backend, $($arg: $ty),*) -> $output {
            // SAFETY: the same contract, and the target has NEON.
            unsafe {
                match backend {
                    Backend::Portable => portable::$name::<$($escape,)? $($generic),*>($($arg),*),
                    Backend::Neon => vector::$name::<Neon, $($escape,)? $($generic),*>($($arg),*),
                }
            }
        }
    };
}
super::operations!(dispatch);

#[derive(Clone, Copy)]
struct Neon(uint8x16_t);

/// Each lane's bit within its half of a register.
const LANE_BITS: u64 = 0x8040_2010_0804_0201;

/// NEON has no instruction for this: keep one bit in each lane, and add up each half.
#[inline(always)]
fn lanes(compared: uint8x16_t) -> u64 {
    // SAFETY: the target has NEON.
    unsafe {
        let bits = vandq_u8(compared, vreinterpretq_u8_u64(vdupq_n_u64(LANE_BITS)));
        u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
    }
}

impl Vector for Neon {
    const WIDTH: usize = 16;
    type Narrow = Self;
    type Text = Self;

    #[inline(always)]
    unsafe fn load(src: *const u8) -> Self {
        // SAFETY: the caller vouches for 16 bytes.
        Self(unsafe { vld1q_u8(src) })
    }

    #[inline(always)]
    unsafe fn store(self, dst: *mut u8) {
        // SAFETY: the caller vouches for 16 bytes.
        unsafe { vst1q_u8(dst, self.0) }
    }

    #[inline(always)]
    unsafe fn xor(self, mask: u8) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { veorq_u8(self.0, vdupq_n_u8(mask)) })
    }

    #[inline(always)]
    unsafe fn or(self, bits: u8) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vorrq_u8(self.0, vdupq_n_u8(bits)) })
    }

    #[inline(always)]
    unsafe fn equal(self, byte: u8) -> u64 {
        // SAFETY: the target has NEON.
        lanes(unsafe { vceqq_u8(self.0, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    unsafe fn below(self, limit: i8) -> u64 {
        // SAFETY: the target has NEON.
        lanes(unsafe { vcltq_s8(vreinterpretq_s8_u8(self.0), vdupq_n_s8(limit)) })
    }

    #[inline(always)]
    unsafe fn expand_eight<E: Escape>(src: u64, specials: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the loads are of whole arrays, and the caller vouches for 16 bytes at `dst`.
        unsafe {
            let bytes = vcombine_u8(vcreate_u8(src), vdup_n_u8(E::ADDED));
            Self(vqtbl1q_u8(bytes, vld1q_u8(expand::<E>(specials).as_ptr()))).xor(mask).store(dst);
        }
    }

    #[inline(always)]
    unsafe fn pack_eight(src: u64, dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the loads are of whole arrays, and the caller vouches for eight bytes at `dst`.
        unsafe {
            let packed = vtbl1_u8(vcreate_u8(src), vld1_u8(PACK[usize::from(dropped)].as_ptr()));
            store(veor_u8(packed, vdup_n_u8(mask)), dst);
        }
    }
}

impl Windows for Neon {
    #[inline(always)]
    unsafe fn gather(from: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: the caller vouches for NEON, and for 16 bytes at each pointer.
        unsafe { Self::load(from(0)) }
    }

    #[inline(always)]
    unsafe fn look_up(self, indexes: Self) -> Self {
        // SAFETY: the caller vouches for NEON.
        unsafe { Self(vqtbl1q_u8(self.0, indexes.0)) }
    }

    #[inline(always)]
    unsafe fn earlier(self) -> [Self; 3] {
        // SAFETY: the caller vouches for NEON.
        unsafe {
            [
                Self(vextq_u8::<15>(vdupq_n_u8(0), self.0)),
                Self(vextq_u8::<14>(vdupq_n_u8(0), self.0)),
                Self(vextq_u8::<13>(vdupq_n_u8(0), self.0)),
            ]
        }
    }

    #[inline(always)]
    unsafe fn nibbles(self) -> [Self; 2] {
        // SAFETY: the caller vouches for NEON.
        unsafe { [Self(vshrq_n_u8::<4>(self.0)), self.both(Self(vdupq_n_u8(0xf)))] }
    }

    #[inline(always)]
    unsafe fn saturating_sub(self, other: Self) -> Self {
        // SAFETY: the caller vouches for NEON.
        unsafe { Self(vqsubq_u8(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn both(self, other: Self) -> Self {
        // SAFETY: the caller vouches for NEON.
        unsafe { Self(vandq_u8(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn either(self, other: Self) -> Self {
        // SAFETY: the caller vouches for NEON.
        unsafe { Self(vorrq_u8(self.0, other.0)) }
    }

    #[inline(always)]
    unsafe fn differing(self, other: Self) -> Self {
        // SAFETY: the caller vouches for NEON.
        unsafe { Self(veorq_u8(self.0, other.0)) }
    }
}
