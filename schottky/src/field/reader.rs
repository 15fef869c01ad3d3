//! Reading tags and fixed-width payloads, at any depth of nesting.
//!
//! A nested value is never unescaped into a buffer. The reader keeps a stack of the masks that it is inside, and undoes
//! the escapes of every level as it goes. So only the strings at the leaves need space of their own.

use super::{
    layout::MAX_DEPTH,
    style::{Style, masked},
};
use crate::{ErrorKind, error::Fault};

/// The escaped values that a reader is inside.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Levels {
    pub depth: u32,
    /// A bit for each level that is complemented, the innermost lowest.
    complemented: u64,
    /// All of their masks together: what is xored onto a byte that needs no escape.
    pub mask: u8,
}

impl Levels {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(self, mask: u8) -> Self {
        Self {
            depth: self.depth + 1,
            complemented: self.complemented << 1 | u64::from(mask & 1),
            mask: self.mask ^ mask,
        }
    }

    /// Whether any level but the outermost is complemented. Then one level's `ff` is a zero to the level outside it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn alternate(self) -> bool {
        self.complemented.trailing_zeros() + 1 < self.depth
    }

    /// The levels outside the innermost, and the innermost's mask.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave(self) -> (Self, u8) {
        let mask = if self.complemented & 1 == 1 { 0xff } else { 0 };
        (Self { depth: self.depth - 1, complemented: self.complemented >> 1, mask: self.mask ^ mask }, mask)
    }
}

/// A place in a key. It is `Copy`, so looking ahead is reading from a copy.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'de> {
    pub(super) rest: &'de [u8],
    pub(super) levels: Levels,
    /// How many bytes should follow the field being read. It is a guess that saves a search, and is always verified.
    pub(super) tail: Option<usize>,
}

/// The next byte inside `levels`, or `None` once their end is passed.
#[cfg_attr(not(debug_assertions), inline(always))]
fn next(rest: &mut &[u8], levels: Levels) -> Result<Option<u8>, Fault> {
    let (zero, one) = (levels.mask, !levels.mask);
    match (levels.depth, *rest) {
        (0, []) => Ok(None),
        (depth, &[byte, ref after @ ..]) if depth == 0 || byte != zero && (byte != one || !levels.alternate()) => {
            *rest = after;
            Ok(Some(byte ^ levels.mask))
        }
        (1, &[_, second @ (0 | 0xff), ref after @ ..]) => {
            *rest = after;
            Ok((second == one).then_some(0))
        }
        // The end of a string in a nested key.
        (2, &[a, b, c, d, ref after @ ..]) if [a, b, c, d] == [zero, one, zero, one] && !levels.alternate() => {
            *rest = after;
            Ok(None)
        }
        _ => {
            let mut ahead = *rest;
            let byte = next_by_level(&mut ahead, levels)?;
            *rest = ahead;
            Ok(byte)
        }
    }
}

/// [`next`] in general: reads from the level outside, and undoes the escapes of this one.
#[inline(never)]
fn next_by_level(rest: &mut &[u8], levels: Levels) -> Result<Option<u8>, Fault> {
    let (outer, mask) = levels.leave();
    let mut outer_byte = |missing| {
        let remaining = rest.len();
        Ok((next(rest, outer)?.ok_or(Fault { kind: missing, remaining })? ^ mask, remaining))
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

impl<'de> Reader<'de> {
    /// A reader at the start of `key`.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(key: &'de [u8]) -> Self {
        Self { rest: key, levels: Levels::default(), tail: None }
    }

    /// How many bytes of the key are left, escapes included.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// A fault at this place.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fault(&self, kind: ErrorKind) -> Fault {
        cold();
        Fault { kind, remaining: self.rest.len() }
    }

    /// Says how many bytes should follow the next field, if that is known.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn expect_tail(&mut self, tail: Option<usize>) {
        self.tail = tail;
    }

    /// The next byte, or `None` after stepping over the end of the nested value or at the end of the key.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_byte(&mut self) -> Result<Option<u8>, Fault> {
        next(&mut self.rest, self.levels)
    }

    /// One byte of a payload.
    ///
    /// # Errors
    /// Here and below: if the bytes run out, or are not what was asked for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn byte(&mut self, mask: u8) -> Result<u8, Fault> {
        let start = *self;
        Ok(self.next_byte()?.ok_or_else(|| start.fault(ErrorKind::Truncated))? ^ mask)
    }

    /// `N` bytes of a payload.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn array<const N: usize>(&mut self, mask: u8) -> Result<[u8; N], Fault> {
        if let Some((bytes, rest)) = self.rest.split_first_chunk()
            && self.levels.depth == 0
        {
            self.rest = rest;
            return Ok(masked(*bytes, mask));
        }
        if self.levels.depth == 0 {
            return Err(Self::new(&[]).fault(ErrorKind::Truncated));
        }
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte(mask)?;
        }
        Ok(bytes)
    }

    /// Steps over `len` bytes of a payload.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip(&mut self, len: usize) -> Result<(), Fault> {
        if self.levels.depth > 0 {
            return (0..len).try_for_each(|_| self.byte(0).map(drop));
        }
        self.rest = self.rest.get(len..).ok_or_else(|| Self::new(&[]).fault(ErrorKind::Truncated))?;
        Ok(())
    }

    /// Steps over the tag of a value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tag(&mut self, style: Style) -> Result<(), Fault> {
        let start = *self;
        match self.byte(0)? {
            tag if tag == style.present() => Ok(()),
            tag if tag == style.null() => Err(start.fault(ErrorKind::UnexpectedNull)),
            _ => Err(start.fault(ErrorKind::InvalidTag)),
        }
    }

    /// A whole field that has no `via` and no `collate`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn field<T: super::read::ReadField<'de, M>, M>(&mut self, mode: &mut M, style: Style) -> Result<T, Fault> {
        T::read_field(self, mode, style)
    }

    /// Steps over a NULL field, if one is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn null(&mut self, style: Style) -> bool {
        let mut ahead = *self;
        let is_null = matches!(ahead.next_byte(), Ok(Some(tag)) if tag == style.null());
        if is_null {
            self.rest = ahead.rest;
        }
        is_null
    }

    /// Whether the next field has a value, and what follows its tag, if that tag is valid and not nested.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn presence(&self, style: Style) -> Option<(bool, &'de [u8])> {
        let (tag, rest) = self.rest.split_first()?;
        (self.levels.depth == 0 && tag ^ style.present() <= 1).then_some((*tag == style.present(), rest))
    }

    /// Steps over bytes that must be `literal`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn literal(&mut self, literal: &[u8], mask: u8) -> Result<(), Fault> {
        for &expected in literal {
            let start = *self;
            if self.byte(mask)? != expected {
                return Err(start.fault(ErrorKind::LiteralMismatch));
            }
        }
        Ok(())
    }

    /// Whether the nested value, or the key, ends here.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at_end(&self) -> bool {
        matches!({ *self }.next_byte(), Ok(None))
    }

    /// Steps over the end of the nested value, or checks that the key ends here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(&mut self) -> Result<(), Fault> {
        let start = *self;
        match self.next_byte()? {
            None => Ok(()),
            Some(_) => Err(start.fault(ErrorKind::TrailingBytes)),
        }
    }

    /// A reader for the escaped value that starts here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&self, mask: u8) -> Result<Self, Fault> {
        if self.levels.depth == MAX_DEPTH {
            return Err(self.fault(ErrorKind::TooDeep));
        }
        Ok(Self { rest: self.rest, levels: self.levels.enter(mask), tail: None })
    }

    /// Lets `content` read an escaped value, all of it, and steps over its terminator.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn escaped<T>(&mut self, mask: u8, content: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let mut inner = self.enter(mask)?;
        let value = content(&mut inner)?;
        inner.finish()?;
        self.rest = inner.rest;
        Ok(value)
    }

    /// The same with a tag in front: the reverse of [`Sink::nested`](super::Sink::nested).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn nested<T>(&mut self, style: Style, content: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        self.tag(style)?;
        self.escaped(style.mask(), content)
    }
}

/// Marks the path that calls it as unlikely.
#[cold]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn cold() {}
