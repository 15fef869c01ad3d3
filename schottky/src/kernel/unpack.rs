//! Getting stored bytes and text back out, behind a safe interface.
//!
//! The `plain_` functions are the quick way: they fail on a string with an escape in it, or on text that is not UTF-8.

use super::{Backend, Escape, EscapeZero, PLAIN, PLAIN_ASCII, Progress, backend, plain};
#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::{ptr::null_mut, str};

inlined!(
    /// Whether `src` holds no escape.
    pub(crate) fn is_plain<E: Escape>(src: &[u8], mask: u8) -> bool {
        // SAFETY: nothing is stored.
        unsafe { plain::<E, PLAIN, false>(src, null_mut(), mask) }
    }

    /// Text in most scripts shows at once that it is not ASCII, and is then spared that test and its branch on the length.
    fn starts_as_ascii(src: &[u8], mask: u8) -> bool {
        src.first().is_none_or(|byte| (byte ^ mask).is_ascii())
    }
);

/// Whether bytes that failed the ASCII test are plain text all the same.
#[inline(never)]
fn is_plain_utf8<E: Escape>(bytes: &[u8]) -> bool {
    // SAFETY: the check has no contract.
    unsafe { backend::text::<E>(Backend::best(), bytes) }
}

inlined!(
    /// Copies `src` xor `mask` to `dst`, which must be valid for as many bytes. True if the copy is plain text.
    unsafe fn copy_text<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
        #[inline(never)]
        unsafe fn beyond_ascii<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
            // SAFETY: the same contract, and a `true` from `plain` means that the copy is whole.
            unsafe {
                // Fresh stores are slow to load again.
                plain::<E, PLAIN, true>(src, dst, mask)
                    && is_plain_utf8::<E>(if mask == 0 { src } else { core::slice::from_raw_parts(dst, src.len()) })
            }
        }
        // SAFETY: the same contract.
        unsafe { plain::<E, PLAIN_ASCII, true>(src, dst, mask) || beyond_ascii::<E>(src, dst, mask) }
    }

    /// Unmasked text, where it stands.
    pub(crate) fn plain_str<E: Escape>(src: &[u8]) -> Option<&str> {
        // SAFETY: nothing is stored, and the bytes are converted only once they are known to be ASCII or UTF-8.
        unsafe {
            (starts_as_ascii(src, 0) && plain::<E, PLAIN_ASCII, false>(src, null_mut(), 0) || is_plain_utf8::<E>(src))
                .then(|| str::from_utf8_unchecked(src))
        }
    }

    /// Any bytes as text, if they are UTF-8.
    pub(crate) fn utf8(src: &[u8]) -> Option<&str> {
        plain_str::<EscapeZero>(src).or_else(|| str::from_utf8(src).ok())
    }

    /// Moves the first `len` bytes out of `space`.
    pub(crate) fn take_front<'a>(space: &mut &'a mut [u8], len: usize) -> &'a mut [u8] {
        let (front, rest) = core::mem::take(space).split_at_mut(len);
        *space = rest;
        front
    }

    /// Text copied to the front of `space`, which is then taken off it.
    pub(crate) fn plain_str_in<'a, E: Escape>(src: &[u8], mask: u8, space: &mut &'a mut [u8]) -> Option<&'a str> {
        // SAFETY: `space` is long enough, and its front is converted only once it is known to be UTF-8.
        unsafe {
            (src.len() <= space.len() && copy_text::<E>(src, space.as_mut_ptr(), mask))
                .then(|| str::from_utf8_unchecked(take_front(space, src.len())))
        }
    }

    /// Bytes copied to the front of `space`, which is then taken off it.
    pub(crate) fn plain_bytes_in<'a, E: Escape>(src: &[u8], mask: u8, space: &mut &'a mut [u8]) -> Option<&'a [u8]> {
        // SAFETY: `space` is long enough.
        (src.len() <= space.len() && unsafe { plain::<E, PLAIN, true>(src, space.as_mut_ptr(), mask) })
            .then(|| &*take_front(space, src.len()))
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn plain_string<E: Escape>(src: &[u8], mask: u8) -> Option<String> {
        let mut text = Vec::with_capacity(src.len());
        // SAFETY: the capacity is enough, and a `true` means that all of those bytes are initialised and are UTF-8.
        unsafe {
            copy_text::<E>(src, text.as_mut_ptr(), mask).then(|| {
                text.set_len(src.len());
                String::from_utf8_unchecked(text)
            })
        }
    }
);

/// Unescapes into `dst`, as far as `src` is well formed and `dst` lasts.
pub(crate) fn unescape<E: Escape>(src: &[u8], dst: &mut [u8], mask: u8) -> Progress {
    // SAFETY: the room is the slice's length.
    unsafe { backend::unescape::<E, true>(Backend::best(), src, dst.as_mut_ptr(), dst.len(), mask) }
}

/// Unescapes at most `capacity` bytes into a new vector, and says how much of `src` that took.
#[cfg(feature = "alloc")]
pub(crate) fn unescape_to_vec<E: Escape>(src: &[u8], capacity: usize, mask: u8) -> (Vec<u8>, usize) {
    let mut bytes = Vec::with_capacity(capacity);
    // SAFETY: the room is the vector's capacity, and the kernel initialises the bytes that it reports as written.
    unsafe {
        let done = backend::unescape::<E, true>(Backend::best(), src, bytes.as_mut_ptr(), capacity, mask);
        bytes.set_len(done.written);
        (bytes, done.read)
    }
}
