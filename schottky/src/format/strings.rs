//! Reading strings, of bytes or of text.
//!
//! Nearly every string is *plain*: it has no escape in it. So each read first assumes that, finds where it would end,
//! and verifies that while it copies. All else, every error included, goes the general way, out of line.

use super::{
    Format, Style,
    reader::{Reader, cold},
    scratch::Scratch,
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

/// A value, and the bytes of the key that follow it. A slow path returns this, since taking `&mut Reader`
/// would keep the reader in memory on the quick path too.
type Read<'de, T> = Result<(T, &'de [u8]), Fault>;

impl<'de, F: Format> Reader<'de, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn guess(&self, mask: u8) -> Option<Guess<'de>> {
        if !self.is_flat() {
            let (inner, mut after) = (self.levels().enter(self.rest, mask).ok()?, self.rest);
            let stored = inner.plain_run(&mut after);
            let at_end = matches!(inner.next(&mut after), Ok(None));
            return at_end.then_some(Guess { stored, mask: inner.mask, after });
        }
        let len = match self.tail {
            Some(tail) => self.rest.len().checked_sub(tail + F::SIZES.terminator)?,
            None => kernel::find_in_key::<F::Escape>(self.key, self.rest, mask),
        };
        let (stored, rest) = self.rest.split_at_checked(len)?;
        Some(Guess { stored, mask, after: F::after_terminator(rest, mask)? })
    }

    /// The string's length once unescaped.
    #[inline(never)]
    fn measure(self, mask: u8) -> Read<'de, usize> {
        if self.is_flat() {
            let done = kernel::measure::<F::Escape>(self.rest, mask);
            return Ok((done.written, F::close_string(&self.rest[done.read..], mask)?));
        }
        let mut len = 0;
        let after = self.levels().pieces(self.rest, mask, |piece, _| len += piece.len())?;
        Ok((len, after))
    }

    /// Unescapes into `space`, and gives `None` if the string is malformed or too long for it.
    fn unescape(self, mask: u8, space: &mut [u8]) -> Option<(usize, &'de [u8])> {
        if self.is_flat() {
            let done = kernel::unescape::<F::Escape>(self.rest, space, mask);
            return Some((done.written, F::close_string(&self.rest[done.read..], mask).ok()?));
        }
        let mut len = 0;
        let copy = |piece: &[u8], mask| {
            if let Some(target) = space.get_mut(len..len + piece.len()) {
                kernel::Cursor::new(target).push_masked(piece, mask);
            }
            len += piece.len();
        };
        let after = self.levels().pieces(self.rest, mask, copy).ok()?;
        (len <= space.len()).then_some((len, after))
    }

    /// Hands `take` each byte of the string here, with how many bytes of the key follow it, up to its end or a fault.
    pub fn each_string_byte(mut self, mask: u8, mut take: impl FnMut(u8, usize)) {
        let mut byte = [0];
        if self.is_flat() {
            while let done = kernel::unescape::<F::Escape>(self.rest, &mut byte, mask)
                && done.written == 1
            {
                self.rest = &self.rest[done.read..];
                take(byte[0], self.rest.len());
            }
        } else if F::enter(&mut self, mask).is_ok() {
            while let Ok(Some(byte)) = self.next_byte() {
                take(byte, self.rest.len());
            }
        }
    }

    #[inline(never)]
    fn general_bytes_in(self, mask: u8, scratch: &mut Scratch<'de>) -> Read<'de, &'de [u8]> {
        if let Some((len, after)) = self.unescape(mask, scratch.free) {
            return Ok((kernel::take_front(&mut scratch.free, len), after));
        }
        let (len, after) = self.measure(mask)?;
        scratch.fell_short(len, after.len());
        Err(self.fault(ErrorKind::ScratchTooSmall))
    }

    #[inline(never)]
    fn general_str_in(self, mask: u8, scratch: &mut Scratch<'de>) -> Read<'de, &'de str> {
        // `bytes_in` borrows plain bytes, so bad UTF-8 is reported as such even where scratch is short.
        let mut ahead = self;
        let bytes = ahead.bytes_in(Style::bare(mask), scratch)?;
        Ok((self.as_text(bytes)?, ahead.rest))
    }

    #[cfg(feature = "alloc")]
    #[inline(never)]
    fn general_vec(self, mask: u8) -> Read<'de, Vec<u8>> {
        if !self.is_flat() {
            let mut bytes = Vec::new();
            let copy = |piece: &[u8], mask: u8| bytes.extend(piece.iter().map(|byte| byte ^ mask));
            let after = self.levels().pieces(self.rest, mask, copy)?;
            return Ok((bytes, after));
        }
        // The last varying field is about as long as the rest of the key, so it needs no pass to measure it.
        let capacity = if self.tail.is_some() { self.rest.len() } else { self.measure(mask)?.0 };
        let (bytes, read) = kernel::unescape_to_vec::<F::Escape>(self.rest, capacity, mask);
        Ok((bytes, F::close_string(&self.rest[read..], mask)?))
    }

    #[cfg(feature = "alloc")]
    #[inline(never)]
    fn general_string(self, mask: u8) -> Read<'de, String> {
        let (bytes, after) = self.general_vec(mask)?;
        Ok((String::from_utf8(bytes).map_err(|_| self.fault(ErrorKind::InvalidUtf8))?, after))
    }

    inlined!(
        fn as_text<'a>(&self, bytes: &'a [u8]) -> Result<&'a str, Fault> {
            kernel::utf8(bytes).ok_or_else(|| self.fault(ErrorKind::InvalidUtf8))
        }

        fn advance<T>(&mut self, read: Read<'de, T>) -> Result<T, Fault> {
            let (value, after) = read?;
            self.rest = after;
            Ok(value)
        }

        /// Steps over the tag. For a `raw` field, it then gives the string, which is all that is left of the key.
        fn raw(&mut self, style: Style) -> Result<Option<&'de [u8]>, Fault> {
            self.tag(style)?;
            Ok(style.is_raw::<F>().then_some(self.rest))
        }

        /// Steps over escaped bytes and their terminator.
        pub fn skip_escaped(&mut self, mask: u8) -> Result<(), Fault> {
            // Without a tail the guess comes from a search, and so is certain.
            match (Self { tail: None, ..*self }).guess(mask) {
                Some(guess) => self.advance(Ok(((), guess.after))),
                None => self.advance(self.measure(mask)).map(drop),
            }
        }

        /// Steps over a field of text or bytes.
        pub fn skip_string(&mut self, style: Style) -> Result<(), Fault> {
            if self.raw(style)?.is_some() { self.advance(Ok(((), &[]))) } else { self.skip_escaped(style.mask()) }
        }

        /// A field of bytes, borrowed from the key if they stand there as they are, and otherwise from `scratch`.
        pub fn bytes_in(&mut self, style: Style, scratch: &mut Scratch<'de>) -> Result<&'de [u8], Fault> {
            if let Some(bytes) = self.raw(style)? {
                return self.advance(Ok((bytes, &[])));
            }
            if let Some(Guess { stored, mask, after }) = self.guess(style.mask())
                && let Some(bytes) = match mask {
                    0 => kernel::is_plain::<F::Escape>(stored, 0).then_some(stored),
                    _ => kernel::plain_bytes_in::<F::Escape>(stored, mask, &mut scratch.free),
                }
            {
                return self.advance(Ok((bytes, after)));
            }
            cold();
            let here = *self;
            self.advance(scratch.detached(|scratch| here.general_bytes_in(style.mask(), scratch)))
        }

        /// A field of text, borrowed from the key if it stands there as it is, and otherwise from `scratch`.
        pub fn str_in(&mut self, style: Style, scratch: &mut Scratch<'de>) -> Result<&'de str, Fault> {
            if let Some(bytes) = self.raw(style)? {
                return self.advance(Ok((self.as_text(bytes)?, &[])));
            }
            if let Some(Guess { stored, mask, after }) = self.guess(style.mask())
                && let Some(text) = match mask {
                    0 => kernel::plain_str::<F::Escape>(stored),
                    _ => kernel::plain_str_in::<F::Escape>(stored, mask, &mut scratch.free),
                }
            {
                return self.advance(Ok((text, after)));
            }
            cold();
            let here = *self;
            self.advance(scratch.detached(|scratch| here.general_str_in(style.mask(), scratch)))
        }

        /// A nullable field of plain ascending text, with no branch on whether it is NULL: a NULL reads a dummy. Any other
        /// field gives `None`, and is left unread.
        pub(crate) fn plain_optional_str(&mut self, style: Style) -> Option<Option<&'de str>> {
            let (present, rest) = self.presence(style).filter(|_| style.mask() == 0)?;
            let field = rest.get(..rest.len().wrapping_sub(self.tail.unwrap_or(0)))?;
            let field = kernel::pick_slice(present, field, &b"null\0\0"[..4 + F::SIZES.terminator]);
            let guess = Self { key: field, rest: field, tail: self.tail.and(Some(0)), ..*self }.guess(0)?;
            let text = kernel::plain_str::<F::Escape>(guess.stored)?;
            self.rest = rest.get(select(present, text.len() + F::SIZES.terminator, 0)..)?;
            Some(select(present, Some(text), None))
        }

        /// A field of bytes, owned.
        #[cfg(feature = "alloc")]
        pub fn vec(&mut self, style: Style) -> Result<Vec<u8>, Fault> {
            match self.raw(style)? {
                Some(bytes) => self.advance(Ok((bytes.to_vec(), &[]))),
                None => self.advance(self.general_vec(style.mask())),
            }
        }

        /// A field of text, owned.
        #[cfg(feature = "alloc")]
        pub fn string(&mut self, style: Style) -> Result<String, Fault> {
            if let Some(bytes) = self.raw(style)? {
                return self.advance(Ok((self.as_text(bytes)?.into(), &[])));
            }
            if let Some(Guess { stored, mask, after }) = self.guess(style.mask())
                && let Some(text) = kernel::plain_string::<F::Escape>(stored, mask)
            {
                return self.advance(Ok((text, after)));
            }
            cold();
            self.advance(self.general_string(style.mask()))
        }
    );
}
