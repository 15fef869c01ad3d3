//! Reading inside the escaped values of format 1.
//!
//! A nested value is never unescaped into a buffer. The reader keeps a stack of the masks that it is inside, and undoes
//! the escapes of every level as it goes. So only the strings at the leaves need space of their own.
//!
//! ```text
//! the field ("a", 0u8), ascending
//!
//! two levels in           61                                  the text
//! one level in     00     61  00     00     00     00         tag, text, its terminator, tag, 0
//! stored       00  00 ff  61  00 ff  00 ff  00 ff  00 ff  00 00
//!              │   └ each zero escaped                    └ the tuple's terminator
//!              └ the tuple's tag
//! ```
//!
//! A descending level is complemented after it is escaped, so to the level outside it an `ff` is a zero to escape.

use super::depth::MAX_ESCAPE_DEPTH;
use crate::{
    ErrorKind,
    error::Fault,
    kernel::{self, EscapeZero},
};

/// The escaped values that a reader is inside.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    /// A bit for each level that is complemented, the innermost lowest. Two words need less alignment than a `u128`.
    complemented: [u64; 2],
    pub(super) depth: u8,
    /// All of their masks together: what is xored onto a byte that needs no escape.
    pub(super) mask: u8,
    /// The depth of the outermost level, after the first, that is complemented; or 0.
    alternates_from: u8,
}

impl Levels {
    pub(super) const NONE: Self = Self { complemented: [0; 2], depth: 0, mask: 0, alternates_from: 0 };

    inlined!(
        /// These levels and one more, with this mask. `rest` only places the fault if that is too many.
        pub(super) fn enter(self, rest: &[u8], mask: u8) -> Result<Self, Fault> {
            if u32::from(self.depth) == MAX_ESCAPE_DEPTH {
                return Err(Fault { kind: ErrorKind::TooDeep, remaining: rest.len() });
            }
            let ([low, high], depth) = (self.complemented, self.depth + 1);
            let starts_alternating = mask != 0 && depth > 1 && !self.alternate();
            Ok(Self {
                complemented: [low << 1 | u64::from(mask & 1), high << 1 | low >> 63],
                depth,
                mask: self.mask ^ mask,
                alternates_from: if starts_alternating { depth } else { self.alternates_from },
            })
        }

        /// Whether any level but the outermost is complemented. Then one level's `ff` is a zero to the level outside it.
        fn alternate(self) -> bool {
            self.alternates_from != 0
        }
    );

    /// The levels outside the innermost, and the innermost's mask.
    pub(super) fn leave(self) -> (Self, u8) {
        let [low, high] = self.complemented;
        let mask = if low & 1 == 1 { 0xff } else { 0 };
        let alternates_from = if self.alternates_from == self.depth { 0 } else { self.alternates_from };
        let complemented = [low >> 1 | high << 63, high >> 1];
        (Self { complemented, depth: self.depth - 1, mask: self.mask ^ mask, alternates_from }, mask)
    }

    /// The next byte inside these levels, or `None` once their end is passed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn next(self, rest: &mut &[u8]) -> Result<Option<u8>, Fault> {
        let (zero, one) = (self.mask, !self.mask);
        match (self.depth, *rest) {
            (0, []) => Ok(None),
            (depth, &[byte, ref after @ ..]) if depth == 0 || byte != zero && (byte != one || !self.alternate()) => {
                *rest = after;
                Ok(Some(byte ^ self.mask))
            }
            (1, &[_, second @ (0 | 0xff), ref after @ ..]) => {
                *rest = after;
                Ok((second == one).then_some(0))
            }
            // The end of a string in a nested key.
            (2, &[a, b, c, d, ref after @ ..]) if [a, b, c, d] == [zero, one, zero, one] && !self.alternate() => {
                *rest = after;
                Ok(None)
            }
            _ => {
                let mut ahead = *rest;
                let byte = self.next_by_level(&mut ahead)?;
                *rest = ahead;
                Ok(byte)
            }
        }
    }

    /// [`Self::next`] in general: reads from the level outside, and undoes the escapes of this one.
    #[inline(never)]
    fn next_by_level(self, rest: &mut &[u8]) -> Result<Option<u8>, Fault> {
        let (outer, mask) = self.leave();
        let mut outer_byte = |missing| {
            let remaining = rest.len();
            Ok((outer.next(rest)?.ok_or(Fault { kind: missing, remaining })? ^ mask, remaining))
        };
        match outer_byte(ErrorKind::MissingTerminator)? {
            (0, _) => match outer_byte(ErrorKind::TruncatedEscape)? {
                (0, _) => Ok(None),
                (0xff, _) => Ok(Some(0)),
                (_, remaining) => Err(Fault { kind: ErrorKind::InvalidEscape, remaining }),
            },
            (byte, _) => Ok(Some(byte)),
        }
    }

    /// Steps over the bytes that no level escapes, and returns them still masked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_run<'de>(self, rest: &mut &'de [u8]) -> &'de [u8] {
        let mut len = kernel::find::<EscapeZero>(rest, self.mask);
        if self.alternate() {
            len = kernel::find::<EscapeZero>(&rest[..len], !self.mask);
        }
        let run;
        (run, *rest) = rest.split_at(len);
        run
    }

    /// Hands `take` the string at `rest` piece by piece, each with the mask that is still on it, and gives what follows.
    #[inline]
    pub(super) fn pieces(self, mut rest: &[u8], mask: u8, mut take: impl FnMut(&[u8], u8)) -> Result<&[u8], Fault> {
        let inner = self.enter(rest, mask)?;
        loop {
            take(inner.plain_run(&mut rest), inner.mask);
            match inner.next(&mut rest)? {
                Some(byte) => take(&[byte], 0),
                None => return Ok(rest),
            }
        }
    }
}
