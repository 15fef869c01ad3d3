//! The byte loops under every variable-length field, and the crate's only `unsafe`.
//!
//! Each format has its [`Escape`]. A *mask* is `00` for an ascending value and `ff` for a descending one, and is xored
//! onto every stored byte. A string is *plain* when it needs no escape.
//!
//! [`portable`] defines each operation, [`vector`] does the same a block at a time for any instruction set, and
//! [`backend`] picks one for the target and the CPU. No operation reads or writes outside the slices that it is given.
#![allow(unsafe_code)]

#[cfg(all(target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2", not(miri)))]
#[path = "x86/mod.rs"]
mod backend;
#[cfg(all(target_arch = "aarch64", target_endian = "little", target_feature = "neon", not(miri)))]
#[path = "neon.rs"]
mod backend;
#[cfg(any(
    miri,
    not(any(
        all(target_arch = "x86_64", target_pointer_width = "64", target_feature = "sse2"),
        all(target_arch = "aarch64", target_endian = "little", target_feature = "neon"),
    ))
))]
#[path = "fallback.rs"]
mod backend;

#[cfg(any(test, fuzzing))]
pub mod check;
mod cursor;
mod escape;
mod moves;
mod number;
mod pick;
mod portable;
#[allow(dead_code, reason = "unused on targets without SIMD")]
mod shuffle;
#[cfg(test)]
mod tests;
#[allow(dead_code, reason = "unused on targets without SIMD")]
mod text;
mod unpack;
#[allow(dead_code, unused_imports, reason = "unused on targets without SIMD")]
mod vector;

use backend::{Backend, short};
pub(crate) use cursor::{Cursor, overflow};
pub use escape::{Escape, EscapeLow, EscapeZero};
pub use number::Number;
pub(crate) use pick::{pick_slice, some_or};
pub(crate) use unpack::*;

/// Hands each operation's signature to `$define`, with which a backend module writes its dispatch.
macro_rules! operations {
    ($define:ident) => {
        $define!(plain<E; const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool);
        $define!(escape<E;>(src: &[u8], dst: *mut u8, mask: u8) -> usize);
        $define!(unescape<E; const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> super::Progress);
        $define!(text<E;>(src: &[u8]) -> bool);
        $define!(complement<;>(src: &[u8], dst: *mut u8) -> ());
        $define!(count<E;>(src: &[u8], mask: u8) -> usize);
        $define!(find<E;>(src: &[u8], mask: u8) -> usize);
    };
}
use operations;

/// What [`plain`] demands of each byte: that it is not special as given (before encoding)...
const SOURCE_PLAIN: u8 = 0;
/// ...that it is not special once the mask is off (after encoding)...
const PLAIN: u8 = 1;
/// ...or that, with the mask off, it is ASCII too, which spares a second pass for UTF-8.
const PLAIN_ASCII: u8 = 2;

/// How far a pass came. Unescaping stops at a terminator, a bad escape, or the end of either buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Progress {
    pub read: usize,
    pub written: usize,
}

impl core::ops::AddAssign for Progress {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_assign(&mut self, more: Self) {
        (self.read, self.written) = (self.read + more.read, self.written + more.written);
    }
}

/// Whether every byte passes `TEST`. With `STORE`, a `true` also means that `dst` now holds `src` xor `mask`.
///
/// # Safety
/// With `STORE`, `dst` is valid for `src.len()` bytes of writes.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn plain<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    #[inline(never)]
    unsafe fn far<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
        // SAFETY: the same contract.
        unsafe {
            if src.len() < 4 {
                portable::plain::<E, TEST, STORE>(src, dst, mask)
            } else {
                backend::plain::<E, TEST, STORE>(Backend::best(), src, dst, mask)
            }
        }
    }
    // SAFETY: both calls have this function's contract.
    unsafe {
        match short::plain::<E, TEST, STORE>(src, dst, mask) {
            Some(passed) => passed,
            None => far::<E, TEST, STORE>(src, dst, mask),
        }
    }
}

/// How often `byte` occurs.
pub(crate) fn count(src: &[u8], byte: u8) -> usize {
    count_special::<EscapeZero>(src, byte)
}

fn count_special<E: Escape>(src: &[u8], mask: u8) -> usize {
    // SAFETY: counting has no contract.
    unsafe { backend::count::<E>(Backend::best(), src, mask) }
}

inlined!(
    /// How many bytes escaping would add. It is quickest where there are none.
    pub(crate) fn count_escapes<E: Escape>(src: &[u8]) -> usize {
        // SAFETY: nothing is stored.
        if unsafe { plain::<E, SOURCE_PLAIN, false>(src, core::ptr::null_mut(), 0) } {
            0
        } else {
            count_special::<E>(src, 0)
        }
    }

    /// Where the first byte is that is special once the mask is off, or the length if there is none.
    pub(crate) fn find<E: Escape>(src: &[u8], mask: u8) -> usize {
        find_in_key::<E>(src, src, mask)
    }

    /// Like [`find`], where `key` ends with `src`. A short search is quicker if it may load the bytes before it.
    pub(crate) fn find_in_key<E: Escape>(key: &[u8], src: &[u8], mask: u8) -> usize {
        #[inline(never)]
        fn far<E: Escape>(src: &[u8], mask: u8) -> usize {
            // SAFETY: searching has no contract.
            unsafe { backend::find::<E>(Backend::best(), src, mask) }
        }
        debug_assert!(src.is_empty() || key.as_ptr_range().end == src.as_ptr_range().end);
        short::find::<E>(key, src, mask).unwrap_or_else(|| far::<E>(src, mask))
    }
);

/// Measures an escaped string without storing it.
pub(crate) fn measure<E: Escape>(src: &[u8], mask: u8) -> Progress {
    // SAFETY: nothing is stored.
    unsafe { backend::unescape::<E, false>(Backend::best(), src, core::ptr::null_mut(), usize::MAX, mask) }
}
