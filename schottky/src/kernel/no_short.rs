//! For backends with no inline path: every string, however short, goes to the backend's kernel.

use crate::kernel::Escape;

#[inline(always)]
pub unsafe fn plain<E: Escape, const TEST: u8, const STORE: bool>(
    _src: &[u8],
    _dst: *mut u8,
    _mask: u8,
) -> Option<bool> {
    None
}

#[inline(always)]
pub fn find<E: Escape>(_key: &[u8], _src: &[u8], _mask: u8) -> Option<usize> {
    None
}

#[inline(always)]
pub fn has_masked_stores() -> bool {
    false
}

pub use has_masked_stores as masked_stores_known;

pub unsafe fn store_end(_word: u64, _len: usize, _end: *mut u8) {
    unreachable!("this target has no masked stores");
}

#[cfg(any(test, fuzzing))]
pub fn paths<E: Escape, const TEST: u8, const STORE: bool>(
    _len: usize,
) -> impl Iterator<Item = (&'static str, crate::kernel::check::Path)> {
    core::iter::empty()
}
