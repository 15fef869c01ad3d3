//! The AArch64 backend. This module is compiled only where the target guarantees NEON.

use super::{
    Escape, portable,
    shuffle::{PACK, expand},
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
    unsafe fn expand_eight<E: Escape>(src: &[u8; 8], specials: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the loads are of whole arrays, and the caller vouches for 16 bytes at `dst`.
        unsafe {
            let bytes = vcombine_u8(vld1_u8(src.as_ptr()), vdup_n_u8(E::ADDED));
            Self(vqtbl1q_u8(bytes, vld1q_u8(expand::<E>(specials).as_ptr()))).xor(mask).store(dst);
        }
    }

    #[inline(always)]
    unsafe fn pack_eight(src: &[u8; 8], dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the loads are of whole arrays, and the caller vouches for eight bytes at `dst`.
        unsafe {
            let packed = vtbl1_u8(vld1_u8(src.as_ptr()), vld1_u8(PACK[usize::from(dropped)].as_ptr()));
            vst1_u8(dst, veor_u8(packed, vdup_n_u8(mask)));
        }
    }
}
