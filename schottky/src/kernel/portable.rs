//! Each operation a byte at a time: the definition that every other kernel must match, and the tail of their loops.
//!
//! The contracts given here hold for the same operation in every backend.

use super::{NONZERO, Progress, SOURCE_NONZERO};

/// See [`super::plain`].
///
/// # Safety
/// With `STORE`, `dst` is valid for `src.len()` bytes of writes.
#[inline]
pub unsafe fn plain<const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let mut passed = true;
    for (at, &byte) in src.iter().enumerate() {
        if STORE {
            // SAFETY: `at` is below `src.len()`.
            unsafe { dst.add(at).write(byte ^ mask) };
        }
        passed &= match TEST {
            SOURCE_NONZERO => byte != 0,
            NONZERO => byte != mask,
            _ => (byte ^ mask).cast_signed() > 0,
        };
    }
    passed
}

/// Escapes and masks `src`, with no terminator, and returns the length written.
///
/// # Safety
/// `dst` is valid for writes of that length: `src.len()` plus the number of zeros in `src`.
#[inline]
pub unsafe fn escape(src: &[u8], dst: *mut u8, mask: u8) -> usize {
    let mut written = 0;
    for &byte in src {
        let extra = usize::from(byte == 0);
        // SAFETY: this byte's output is `1 + extra` long. Where `extra` is 0 the second store replaces the first.
        unsafe {
            dst.add(written + extra).write(!mask);
            dst.add(written).write(byte ^ mask);
        }
        written += 1 + extra;
    }
    written
}

/// Unmasks and unescapes `src` as far as it is well formed and `room` lasts. Bytes of `dst` past those reported as
/// written may be overwritten too.
///
/// # Safety
/// With `STORE`, `dst` is valid for `room` bytes of writes.
#[inline]
pub unsafe fn unescape<const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
    let (mut read, mut written) = (0, 0);
    while written < room {
        let Some(&byte) = src.get(read) else { break };
        if byte == mask {
            if src.get(read + 1) != Some(&!mask) {
                break;
            }
            read += 1;
        }
        if STORE {
            // SAFETY: `written` is below `room`.
            unsafe { dst.add(written).write(byte ^ mask) };
        }
        (read, written) = (read + 1, written + 1);
    }
    Progress { read, written }
}

/// Copies `src` with every bit flipped.
///
/// # Safety
/// `dst` is valid for `src.len()` bytes of writes.
#[inline]
pub unsafe fn complement(src: &[u8], dst: *mut u8) {
    for (at, &byte) in src.iter().enumerate() {
        // SAFETY: `at` is below `src.len()`.
        unsafe { dst.add(at).write(!byte) };
    }
}

/// See [`super::count`].
#[inline]
pub fn count(src: &[u8], byte: u8) -> usize {
    src.iter().filter(|&&other| other == byte).count()
}

/// See [`super::find`].
#[inline]
pub fn find(src: &[u8], byte: u8) -> usize {
    src.iter().position(|&other| other == byte).unwrap_or(src.len())
}
