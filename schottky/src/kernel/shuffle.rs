//! Byte shuffles that escape or unescape eight bytes at once, indexed by a bit for each of the eight.

use super::Escape;

/// The lane that must hold [`Escape::ADDED`] when a row of [`expand`] is applied.
const FILLER: u8 = 8;

/// Puts the filler beside each marked byte.
#[inline(always)]
pub fn expand<E: Escape>(marks: u8) -> &'static [u8; 16] {
    static BEFORE: [[u8; 16]; 256] = table(1, 1);
    static AFTER: [[u8; 16]; 256] = table(0, 2);
    &(if E::ADDS_BEFORE { &BEFORE } else { &AFTER })[usize::from(marks)]
}

/// Leaves out each marked byte.
pub static PACK: [[u8; 8]; 256] = table(0, 0);

/// Each marked byte moves the output on by `before` lanes before it is placed, and by `after` once it is.
const fn table<const N: usize>(before: usize, after: usize) -> [[u8; N]; 256] {
    let mut rows = [[FILLER; N]; 256];
    let mut marks = 0;
    while marks < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 8 {
            let (before, after) = if marks >> from & 1 == 1 { (before, after) } else { (0, 1) };
            rows[marks][to + before] = from;
            to += before + after;
            from += 1;
        }
        marks += 1;
    }
    rows
}
