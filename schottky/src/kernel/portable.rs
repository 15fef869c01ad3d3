//! Each operation a byte at a time: the definition that every other kernel must match, and the tail of their loops.
//!
//! The contracts given here hold for the same operation in every backend.

use super::{Escape, PLAIN, Progress, SOURCE_PLAIN};

/// See [`super::plain`].
///
/// # Safety
/// With `STORE`, `dst` is valid for `src.len()` bytes of writes.
#[inline]
pub unsafe fn plain<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let mut passed = true;
    for (at, &byte) in src.iter().enumerate() {
        if STORE {
            // SAFETY: `at` is below `src.len()`.
            unsafe { dst.add(at).write(byte ^ mask) };
        }
        passed &= match TEST {
            SOURCE_PLAIN => byte > E::LEAD,
            PLAIN => byte ^ mask > E::LEAD,
            _ => (byte ^ mask).cast_signed() > E::LEAD.cast_signed(),
        };
    }
    passed
}

/// Whether `src` is plain, and is UTF-8.
#[inline(never)]
pub fn text<E: Escape>(src: &[u8]) -> bool {
    src.iter().fold(true, |is_plain, &byte| is_plain & (byte > E::LEAD)) && core::str::from_utf8(src).is_ok()
}

/// Escapes and masks `src`, with no terminator, and returns the length written.
///
/// # Safety
/// `dst` is valid for writes of that length: `src.len()` plus the number of special bytes in `src`.
#[inline]
pub unsafe fn escape<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> usize {
    let mut written = 0;
    for &byte in src {
        let extra = usize::from(byte <= E::LEAD);
        let (added_at, byte_at) = if E::ADDS_BEFORE { (0, extra) } else { (extra, 0) };
        // SAFETY: this byte's output is `1 + extra` long. Where `extra` is 0 the second store replaces the first.
        unsafe {
            dst.add(written + added_at).write(E::ADDED ^ mask);
            dst.add(written + byte_at).write(byte ^ mask);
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
pub unsafe fn unescape<E: Escape, const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
    let (mut read, mut written) = (0, 0);
    while written < room {
        let Some(mut byte) = src.get(read).map(|byte| byte ^ mask) else { break };
        if byte <= E::LEAD {
            match src.get(read + 1).map(|second| second ^ mask) {
                Some(second) if E::ADDS_BEFORE && byte == E::ADDED && second <= E::LEAD => byte = second,
                Some(second) if !E::ADDS_BEFORE && second == E::ADDED => {}
                _ => break,
            }
            read += 1;
        }
        if STORE {
            // SAFETY: `written` is below `room`.
            unsafe { dst.add(written).write(byte) };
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

/// How many bytes are special once the mask is off.
#[inline]
pub fn count<E: Escape>(src: &[u8], mask: u8) -> usize {
    src.iter().filter(|&&byte| byte ^ mask <= E::LEAD).count()
}

/// See [`super::find`].
#[inline]
pub fn find<E: Escape>(src: &[u8], mask: u8) -> usize {
    src.iter().position(|&byte| byte ^ mask <= E::LEAD).unwrap_or(src.len())
}
