//! Reading escaped strings, of bytes or of text.
//!
//! Nearly every string has no zero in it. So each read first takes the string for plain, finds where it would end,
//! and verifies that while it copies. All else, every error included, goes the general way, out of line.

use super::{
    read::Scratch,
    reader::{Reader, cold},
    style::Style,
};
use crate::{ErrorKind, error::Fault, kernel};
#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::hint::select_unpredictable as select;

/// A string that may be plain. Only its terminator has been checked.
struct Guess<'de> {
    stored: &'de [u8],
    mask: u8,
    after: &'de [u8],
}

/// A value, and the bytes of the key that follow it. Slow paths return this, so that no reader has to live in memory.
type Read<'de, T> = Result<(T, &'de [u8]), Fault>;

impl<'de> Reader<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn guess(&self, mask: u8) -> Option<Guess<'de>> {
        if self.levels.depth > 0 {
            let mut inner = self.enter(mask).ok()?;
            let stored = inner.plain_run();
            let at_end = matches!(inner.next_byte(), Ok(None));
            return at_end.then_some(Guess { stored, mask: inner.levels.mask, after: inner.rest });
        }
        let len = match self.tail {
            Some(tail) => self.rest.len().checked_sub(tail + 2)?,
            None => kernel::find(self.rest, mask),
        };
        let (stored, rest) = self.rest.split_at_checked(len)?;
        let (terminator, after) = rest.split_first_chunk()?;
        (*terminator == [mask; 2]).then_some(Guess { stored, mask, after })
    }

    /// Steps over the bytes that no level escapes, and returns them still masked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_run(&mut self) -> &'de [u8] {
        let mask = self.levels.mask;
        let mut len = kernel::find(self.rest, mask);
        if self.levels.alternate() {
            len = kernel::find(&self.rest[..len], !mask);
        }
        let (run, rest) = self.rest.split_at(len);
        self.rest = rest;
        run
    }

    /// Hands `take` the string piece by piece, each piece with the mask that is still on it.
    fn pieces(self, mask: u8, mut take: impl FnMut(&[u8], u8)) -> Read<'de, ()> {
        let mut inner = self.enter(mask)?;
        loop {
            take(inner.plain_run(), inner.levels.mask);
            match inner.next_byte()? {
                Some(byte) => take(&[byte], 0),
                None => return Ok(((), inner.rest)),
            }
        }
    }

    /// Steps over the terminator, where a kernel stopped after `read` bytes.
    fn close(self, read: usize, mask: u8) -> Result<&'de [u8], Fault> {
        let mut inner = self.enter(mask)?;
        inner.rest = &inner.rest[read..];
        inner.finish()?;
        Ok(inner.rest)
    }

    /// The string's length once unescaped.
    #[inline(never)]
    fn measure(self, mask: u8) -> Read<'de, usize> {
        if self.levels.depth == 0 {
            let done = kernel::measure(self.rest, mask);
            return Ok((done.written, self.close(done.read, mask)?));
        }
        let mut len = 0;
        let ((), after) = self.pieces(mask, |piece, _| len += piece.len())?;
        Ok((len, after))
    }

    /// Unescapes into `space`, and gives `None` if the string is malformed or too long for it.
    fn fill(self, mask: u8, space: &mut [u8]) -> Option<(usize, &'de [u8])> {
        if self.levels.depth == 0 {
            let done = kernel::unescape(self.rest, space, mask);
            return Some((done.written, self.close(done.read, mask).ok()?));
        }
        let mut len = 0;
        let copy = |piece: &[u8], mask| {
            if let Some(target) = space.get_mut(len..len + piece.len()) {
                kernel::Cursor::new(target).push_masked(piece, mask);
            }
            len += piece.len();
        };
        let ((), after) = self.pieces(mask, copy).ok()?;
        (len <= space.len()).then_some((len, after))
    }

    #[inline(never)]
    fn general_bytes_in(self, mask: u8, scratch: &mut Scratch<'de>) -> Read<'de, &'de [u8]> {
        if let Some((len, after)) = self.fill(mask, scratch.free) {
            return Ok((kernel::take_front(&mut scratch.free, len), after));
        }
        let (len, after) = self.measure(mask)?;
        scratch.fell_short(len, after.len());
        Err(self.fault(ErrorKind::ScratchTooSmall))
    }

    #[inline(never)]
    fn general_str_in(self, mask: u8, scratch: &mut Scratch<'de>) -> Read<'de, &'de str> {
        // Plain bytes that are not UTF-8 are the fault, and no want of scratch.
        let (bytes, after) = { self }.run(|reader| reader.bytes_in(mask, scratch))?;
        Ok((core::str::from_utf8(bytes).map_err(|_| self.fault(ErrorKind::InvalidUtf8))?, after))
    }

    #[cfg(feature = "alloc")]
    #[inline(never)]
    fn general_vec(self, mask: u8) -> Read<'de, Vec<u8>> {
        if self.levels.depth > 0 {
            let mut bytes = Vec::new();
            let ((), after) = self.pieces(mask, |piece, mask| bytes.extend(piece.iter().map(|byte| byte ^ mask)))?;
            return Ok((bytes, after));
        }
        // The last varying field is about as long as the rest of the key, so it needs no pass to measure it.
        let capacity = if self.tail.is_some() { self.rest.len() } else { self.measure(mask)?.0 };
        let (bytes, read) = kernel::unescape_to_vec(self.rest, capacity, mask);
        Ok((bytes, self.close(read, mask)?))
    }

    #[cfg(feature = "alloc")]
    #[inline(never)]
    fn general_string(self, mask: u8) -> Read<'de, String> {
        let (bytes, after) = self.general_vec(mask)?;
        Ok((String::from_utf8(bytes).map_err(|_| self.fault(ErrorKind::InvalidUtf8))?, after))
    }

    fn run<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Read<'de, T> {
        Ok((read(&mut self)?, self.rest))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance<T>(&mut self, read: Read<'de, T>) -> Result<T, Fault> {
        let (value, after) = read?;
        self.rest = after;
        Ok(value)
    }

    /// Steps over an escaped string or a nested value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_escaped(&mut self, mask: u8) -> Result<(), Fault> {
        // Without a tail the guess comes from a search, and so is certain.
        match (Self { tail: None, ..*self }).guess(mask) {
            Some(guess) => self.advance(Ok(((), guess.after))),
            None => self.advance(self.measure(mask)).map(drop),
        }
    }

    /// Bytes, borrowed from the key if they stand there as they are, and otherwise from `scratch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bytes_in(&mut self, mask: u8, scratch: &mut Scratch<'de>) -> Result<&'de [u8], Fault> {
        if let Some(Guess { stored, mask, after }) = self.guess(mask)
            && let Some(bytes) = match mask {
                0 => kernel::is_plain(stored, 0).then_some(stored),
                _ => kernel::plain_bytes_in(stored, mask, &mut scratch.free),
            }
        {
            return self.advance(Ok((bytes, after)));
        }
        cold();
        let here = *self;
        self.advance(scratch.detached(|scratch| here.general_bytes_in(mask, scratch)))
    }

    /// Text, borrowed in the same way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn str_in(&mut self, mask: u8, scratch: &mut Scratch<'de>) -> Result<&'de str, Fault> {
        if let Some(Guess { stored, mask, after }) = self.guess(mask)
            && let Some(text) = match mask {
                0 => kernel::plain_str(stored),
                _ => kernel::plain_str_in(stored, mask, &mut scratch.free),
            }
        {
            return self.advance(Ok((text, after)));
        }
        cold();
        let here = *self;
        self.advance(scratch.detached(|scratch| here.general_str_in(mask, scratch)))
    }

    /// A nullable field of plain ascending text, with no branch on whether it is NULL: a NULL reads a stand-in. Any
    /// other field gives `None`, and is left unread.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_optional_str(&mut self, style: Style) -> Option<Option<&'de str>> {
        let (present, rest) = self.presence(style).filter(|_| style.mask() == 0)?;
        let field = rest.get(..rest.len().wrapping_sub(self.tail.unwrap_or(0)))?;
        let field = kernel::pick_slice(present, field, b"null\0\0");
        let guess = Self { rest: field, tail: self.tail.and(Some(0)), ..*self }.guess(0)?;
        let text = kernel::plain_str(guess.stored)?;
        self.rest = rest.get(select(present, text.len() + 2, 0)..)?;
        Some(select(present, Some(text), None))
    }

    /// Bytes, owned.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn vec(&mut self, mask: u8) -> Result<Vec<u8>, Fault> {
        self.advance(self.general_vec(mask))
    }

    /// Text, owned.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self, mask: u8) -> Result<String, Fault> {
        if let Some(Guess { stored, mask, after }) = self.guess(mask)
            && let Some(text) = kernel::plain_string(stored, mask)
        {
            return self.advance(Ok((text, after)));
        }
        cold();
        self.advance(self.general_string(mask))
    }
}
