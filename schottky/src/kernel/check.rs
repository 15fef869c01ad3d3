//! Holds every kernel that this CPU can run against a naive model, for the tests and the fuzzer.

use super::{Backend, Escape, EscapeLow, EscapeZero, PLAIN, PLAIN_ASCII, Progress, SOURCE_PLAIN, backend, short};
use std::vec::Vec;

/// One way of doing [`super::plain`], with its contract.
pub type Path = unsafe fn(&[u8], *mut u8, u8) -> bool;

/// The names of the kernels that [`all`] runs.
#[cfg(test)]
pub fn names() -> Vec<std::string::String> {
    let inline = short::paths::<EscapeZero, PLAIN, true>(32).map(|(name, _)| name.into());
    Backend::available().map(|backend| std::format!("{backend:?}")).chain(inline).collect()
}

/// Runs every operation of every kernel on `src`. Each output goes to the end of `space`, so that an overrun leaves
/// it; `space` must be twice as long as `src`.
pub fn all(src: &[u8], space: &mut [u8]) {
    strings::<EscapeZero>(src, space);
    strings::<EscapeLow>(src, space);
    text(src);
    let flipped: Vec<u8> = src.iter().map(|byte| !byte).collect();
    for kernel in Backend::available() {
        let dst = dirty_end(space, src.len());
        // SAFETY: `dst` is as long as `src`.
        unsafe { backend::complement(kernel, src, dst.as_mut_ptr()) };
        assert_eq!(dst, flipped, "complement, {kernel:?}");
    }
}

/// Runs every check for UTF-8 on `src`.
pub fn text(src: &[u8]) {
    let expected = core::str::from_utf8(src).ok();
    assert_eq!(super::utf8(src), expected, "UTF-8, {src:02x?}");
    let plain = [0, 1].map(|lead| expected.is_some() && src.iter().all(|&byte| byte > lead));
    for kernel in Backend::available() {
        // SAFETY: the check has no contract.
        let found = unsafe { [backend::text::<EscapeZero>(kernel, src), backend::text::<EscapeLow>(kernel, src)] };
        assert_eq!(found, plain, "plain UTF-8, {kernel:?}, {src:02x?}");
    }
}

/// Each special byte and its escape, as the formats define them.
fn escapes<E: Escape>() -> &'static [(u8, [u8; 2])] {
    if E::LEAD == 0 { &[(0, [0, 0xff])] } else { &[(0, [1, 0]), (1, [1, 1])] }
}

fn escape_of<E: Escape>(byte: u8) -> Option<&'static [u8; 2]> {
    escapes::<E>().get(usize::from(byte)).map(|(_, escape)| escape)
}

fn strings<E: Escape>(src: &[u8], space: &mut [u8]) {
    let is_plain = |bytes: &[u8]| bytes.iter().all(|&byte| escape_of::<E>(byte).is_none());
    for mask in [0, 0xff] {
        let masked: Vec<u8> = src.iter().map(|byte| byte ^ mask).collect();
        plain::<E, SOURCE_PLAIN>(src, mask, &masked, is_plain(src), space);
        plain::<E, PLAIN>(src, mask, &masked, is_plain(&masked), space);
        plain::<E, PLAIN_ASCII>(src, mask, &masked, is_plain(&masked) && masked.is_ascii(), space);
        search::<E>(src, mask);
        escape::<E>(src, mask, space);
        unescape::<E>(src, mask, &masked, space);
    }
}

fn dirty_end(space: &mut [u8], len: usize) -> &mut [u8] {
    let start = space.len() - len;
    space[start..].fill(0xa5);
    &mut space[start..]
}

fn plain<E: Escape, const TEST: u8>(src: &[u8], mask: u8, masked: &[u8], passes: bool, space: &mut [u8]) {
    let mut check = |name: &dyn core::fmt::Debug, test: bool, copy: &dyn Fn(*mut u8) -> bool| {
        let dst = dirty_end(space, src.len());
        assert_eq!((test, copy(dst.as_mut_ptr())), (passes, passes), "test {TEST}, {name:?}, {src:02x?}");
        assert!(!passes || dst == masked, "copy for test {TEST}, {name:?}, {src:02x?}");
    };
    let nowhere = core::ptr::null_mut();
    // SAFETY: `check` gives each copy as many bytes as `src` has, and `paths` offers only what suits that length.
    unsafe {
        for kernel in Backend::available() {
            let test = backend::plain::<E, TEST, false>(kernel, src, nowhere, mask);
            check(&kernel, test, &|dst| backend::plain::<E, TEST, true>(kernel, src, dst, mask));
        }
        let paths = short::paths::<E, TEST, false>(src.len()).zip(short::paths::<E, TEST, true>(src.len()));
        for ((name, test), (_, copy)) in paths {
            check(&name, test(src, nowhere, mask), &|dst| copy(src, dst, mask));
        }
    }
}

fn search<E: Escape>(src: &[u8], mask: u8) {
    let places: Vec<usize> = (0..src.len()).filter(|&at| escape_of::<E>(src[at] ^ mask).is_some()).collect();
    let first = places.first().copied().unwrap_or(src.len());
    assert_eq!(super::find::<E>(src, mask), first, "inline find, {src:02x?}");
    for start in src.len().saturating_sub(34)..=src.len() {
        let next = places.get(places.partition_point(|&at| at < start)).copied().unwrap_or(src.len());
        assert_eq!(start + super::find_in_key::<E>(src, &src[start..], mask), next, "find from {start}, {src:02x?}");
    }
    for kernel in Backend::available() {
        // SAFETY: neither has a contract.
        let found = unsafe { (backend::count::<E>(kernel, src, mask), backend::find::<E>(kernel, src, mask)) };
        assert_eq!(found, (places.len(), first), "count and find, {kernel:?}, {src:02x?}");
    }
}

/// What escaping must give.
pub fn escaped<E: Escape>(src: &[u8], mask: u8) -> Vec<u8> {
    let mut out = Vec::new();
    for byte in src {
        out.extend(escape_of::<E>(*byte).map_or(core::slice::from_ref(byte), |escape| escape));
    }
    out.iter().map(|byte| byte ^ mask).collect()
}

fn escape<E: Escape>(src: &[u8], mask: u8, space: &mut [u8]) {
    let expected = escaped::<E>(src, mask);
    for kernel in Backend::available() {
        let dst = dirty_end(space, expected.len());
        // SAFETY: `dst` is as long as the output.
        let written = unsafe { backend::escape::<E>(kernel, src, dst.as_mut_ptr(), mask) };
        assert_eq!((written, &*dst), (expected.len(), &*expected), "escape, {kernel:?}");
    }
}

fn unescape<E: Escape>(src: &[u8], mask: u8, mut unmasked: &[u8], space: &mut [u8]) {
    // The bytes, and how much of `src` is used up before each and after the last.
    let (mut bytes, mut used) = (Vec::new(), std::vec![0]);
    while let [first, rest @ ..] = unmasked {
        let (byte, rest) = match escapes::<E>().iter().find(|(_, escape)| unmasked.starts_with(escape)) {
            Some((byte, _)) => (byte, &rest[1..]),
            None if escape_of::<E>(*first).is_none() => (first, rest),
            None => break,
        };
        bytes.push(*byte);
        used.push(src.len() - rest.len());
        unmasked = rest;
    }
    let expected = |written: usize| Progress { read: used[written], written };
    for kernel in Backend::available() {
        // SAFETY: nothing is stored.
        let measured = unsafe { backend::unescape::<E, false>(kernel, src, core::ptr::null_mut(), usize::MAX, mask) };
        assert_eq!(measured, expected(bytes.len()), "measure, {kernel:?}, {src:02x?}");
        for room in [src.len(), bytes.len(), bytes.len() * 2 / 3] {
            let dst = dirty_end(space, room);
            // SAFETY: `dst` is `room` long.
            let done = unsafe { backend::unescape::<E, true>(kernel, src, dst.as_mut_ptr(), room, mask) };
            assert_eq!(done, expected(room.min(bytes.len())), "unescape, {kernel:?}, {src:02x?}");
            assert_eq!(dst[..done.written], bytes[..done.written], "unescape, {kernel:?}");
        }
    }
}
