//! Checking that bytes are plain UTF-8, with no branch on what they hold or, for short text, on its length.
//!
//! The method is Keiser and Lemire's, from "Validating UTF-8 in less than one instruction per byte" (2021): three
//! lookups, by nibble, each give the faults that a pair of neighbours could have, and a fault that all three give is real.
//! A byte is judged by the three before it. So we take the text in *windows* of 16 bytes that overlap by three, and
//! ignore what a window says of its first three. No window needs another, and none reads past the text.

use super::{Escape, moves::load, portable, vector::Vector};
use core::hint::select_unpredictable as select;

/// A vector of one window or two. Every method is unsafe to call unless the CPU has the instruction set.
pub trait Windows: Vector {
    /// Each window is loaded from its own pointer, which must be valid for 16 bytes.
    unsafe fn gather(from: impl Fn(usize) -> *const u8) -> Self;

    /// In each window, the bytes at `indexes`, or zero for an index of `80`.
    unsafe fn look_up(self, indexes: Self) -> Self;

    /// In each window, the byte that stands one, two and three lanes earlier, or zero.
    unsafe fn earlier(self) -> [Self; 3];

    /// The high and the low half of each byte.
    unsafe fn nibbles(self) -> [Self; 2];

    unsafe fn saturating_sub(self, other: Self) -> Self;

    unsafe fn both(self, other: Self) -> Self;

    unsafe fn either(self, other: Self) -> Self;

    unsafe fn differing(self, other: Self) -> Self;
}

const WINDOW: usize = 16;
const OVERLAP: usize = 3;

// What can be wrong with two neighbours.
/// A lead, and then no continuation.
const SHORT: u8 = 0x01;
/// ASCII, and then a continuation.
const STRAY: u8 = 0x02;
/// `c0` or `c1`.
const OVERLONG_2: u8 = 0x04;
/// `e0`, and then less than `a0`.
const OVERLONG_3: u8 = 0x08;
/// `ed`, and then `a0` or more.
const SURROGATE: u8 = 0x10;
/// `f4` or more, and then `90` or more.
const LARGE: u8 = 0x20;
/// `f0`, which is overlong, or `f5` or more, which is too large, and then less than `90`.
const LOW_4: u8 = 0x40;
/// Two continuations, which is right exactly where a lead of three or four bytes calls for them.
const TWICE: u8 = 0x80;

/// A table by nibble, from each pattern's faults.
macro_rules! by_nibble {
    ($($nibbles:pat => $faults:expr),* $(,)?) => {{
        let (mut table, mut nibble) = ([0; 16], 0);
        while nibble < 16 {
            $(table[nibble] |= if matches!(nibble, $nibbles) { $faults } else { 0 };)*
            nibble += 1;
        }
        table
    }};
}

const FIRST_HIGH: [u8; 16] = by_nibble! {
    ..8 => STRAY, 8..0xc => TWICE, 0xc.. => SHORT, 0xc => OVERLONG_2, 0xe => OVERLONG_3 | SURROGATE, 0xf => LARGE | LOW_4,
};
const FIRST_LOW: [u8; 16] = by_nibble! {
    0.. => SHORT | STRAY | TWICE, 0 | 1 => OVERLONG_2, 0 => OVERLONG_3, 0xd => SURROGATE, 4.. => LARGE, 0 | 5.. => LOW_4,
};
const SECOND_HIGH: [u8; 16] = by_nibble! {
    ..8 | 0xc.. => SHORT, 8..0xc => STRAY | TWICE | OVERLONG_2, 8 | 9 => OVERLONG_3, 0xa | 0xb => SURROGATE,
    9..0xc => LARGE, 8 => LOW_4,
};

/// For each length, the shuffle that puts in order four words which were loaded from no later than the text's last.
static IN_ORDER: [[u8; WINDOW]; WINDOW + 1] = {
    let (mut rows, mut len) = ([[0x80; WINDOW]; WINDOW + 1], 4);
    while len <= WINDOW {
        let mut at = 0;
        while at < len {
            rows[len][at] = (at + (at / 4 * 4).saturating_sub(len - 4)) as u8;
            at += 1;
        }
        len += 1;
    }
    rows
};

inlined!(
    unsafe fn repeated<W: Windows>(window: &[u8; WINDOW]) -> W {
        // SAFETY: the array is a window long.
        unsafe { W::gather(|_| window.as_ptr()) }
    }

    /// A lane is zero unless its byte cannot follow those before it in its window, or that of `unordered` is special.
    unsafe fn faults<W: Windows, E: Escape>(bytes: W, unordered: W) -> W {
        // SAFETY: the CPU supports `W`.
        unsafe {
            let [first, two_back, three_back] = bytes.earlier();
            let ([first_high, first_low], [second_high, _]) = (first.nibbles(), bytes.nibbles());
            let in_pair = repeated::<W>(&FIRST_HIGH)
                .look_up(first_high)
                .both(repeated::<W>(&FIRST_LOW).look_up(first_low))
                .both(repeated::<W>(&SECOND_HIGH).look_up(second_high));
            let is_third = two_back.saturating_sub(repeated(&[0xe0 - TWICE; WINDOW]));
            let is_fourth = three_back.saturating_sub(repeated(&[0xf0 - TWICE; WINDOW]));
            let special = repeated::<W>(&[E::LEAD + 1; WINDOW]).saturating_sub(unordered);
            in_pair.differing(is_third.either(is_fourth).both(repeated(&[TWICE; WINDOW]))).either(special)
        }
    }

    /// [`portable::text`], on a CPU that supports `V`.
    pub unsafe fn text<V: Vector, E: Escape>(src: &[u8]) -> bool {
        match src.last_chunk() {
            Some(&[_, c, b, a]) if V::SHUFFLES => {
                let is_cut_short = (a >= 0xc0) | (b >= 0xe0) | (c >= 0xf0);
                // SAFETY: there are four bytes, and `V` has shuffles.
                unsafe {
                    !is_cut_short
                        & first_window::<<V::Narrow as Vector>::Text, E>(src)
                        & later_windows::<V::Text, E>(src)
                }
            }
            _ => portable::text::<E>(src),
        }
    }

    /// `src` must have four bytes, and `W` one window.
    unsafe fn first_window<W: Windows, E: Escape>(src: &[u8]) -> bool {
        // SAFETY: no word starts after the last, and four of them make a window.
        unsafe {
            let word = |at: usize| load::<u32>(src.as_ptr().add(at.min(src.len() - 4)));
            let words: W = repeated(&bytemuck::cast([word(0), word(4), word(8), word(12)]));
            faults::<W, E>(words.look_up(repeated(&IN_ORDER[src.len().min(WINDOW)])), words).equal(0) == 0xffff
        }
    }

    unsafe fn later_windows<W: Windows, E: Escape>(src: &[u8]) -> bool {
        const STEP: usize = WINDOW - OVERLAP;
        const AT_ONCE: usize = 4;
        let last = src.len().saturating_sub(WINDOW);
        let start = select(src.len() >= WINDOW, src.as_ptr(), const { &[b'a'; WINDOW] }.as_ptr());
        // SAFETY: no window starts after `last`, where a whole one is left of the text or of its dummy.
        unsafe {
            let (mut found, mut at) = (repeated::<W>(&[0; WINDOW]), 0);
            loop {
                for _ in 0..AT_ONCE * WINDOW / W::WIDTH {
                    let bytes = W::gather(|window| start.add(last.min(at + STEP * (1 + window))));
                    found = found.either(faults::<W, E>(bytes, bytes));
                    at += STEP * (W::WIDTH / WINDOW);
                }
                if at >= last {
                    return !found.equal(0) & 0xfff8_fff8 >> (32 - W::WIDTH) == 0;
                }
            }
        }
    }
);
