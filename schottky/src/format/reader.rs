//! Reading tags, literals and payloads of a fixed width.
//!
//! ```text
//! (42u16, "Ada" DESC NULLS FIRST)
//!
//! format 1    00    00 2a    01    be 9b 9e ff ff
//! compact           2a       03    be 9b 9e ff
//!             │     │        │     └ `string`: escaped, terminated, and here xored with the mask ff
//!             │     │        └ `tag` or `null`
//!             │     └ `scalar`
//!             └ `tag`, which reads nothing where the format writes none
//! ```
//!
//! Every read fails if the bytes run out, or are not what was asked for.

use super::{Format, Format1, Style, levels::Levels, style::masked};
use crate::{ErrorKind, error::Fault, layout::Integer};

/// A place in a key. It is `Copy`, so looking ahead is reading from a copy.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'de, F: Format = Format1> {
    pub(super) key: &'de [u8],
    /// The part of `key` that is not yet read.
    pub(crate) rest: &'de [u8],
    pub(super) state: F::ReadState,
    /// How many bytes should follow the field being read. It is a guess that saves a search, and is always verified.
    pub(crate) tail: Option<usize>,
}

impl<'de> Reader<'de> {
    /// A reader of format 1 at the start of `key`.
    #[must_use]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(key: &'de [u8]) -> Self {
        Self::start(key)
    }
}

impl<'de, F: Format> Reader<'de, F> {
    inlined!(
        /// A reader at the start of `key`.
        #[must_use]
        pub fn start(key: &'de [u8]) -> Self {
            Self { key, rest: key, state: F::start(key), tail: None }
        }

        /// How many bytes of the key are left, escapes included.
        #[must_use]
        pub fn remaining(&self) -> usize {
            self.rest.len()
        }

        pub(super) fn offset(&self) -> usize {
            self.rest.as_ptr().addr().wrapping_sub(self.key.as_ptr().addr())
        }

        /// A fault at this place.
        #[must_use]
        pub fn fault(&self, kind: ErrorKind) -> Fault {
            cold();
            Fault { kind, remaining: self.rest.len() }
        }

        pub(super) fn levels(&self) -> Levels {
            F::levels(self.state)
        }

        /// A reader of format 1 at this place, for a binary collation's image, which has those escapes in every format.
        #[cfg(feature = "collation")]
        pub(crate) fn to_format1(self) -> Reader<'de> {
            Reader { key: self.key, rest: self.rest, state: self.levels(), tail: None }
        }

        /// Whether the reader is inside no escaped value, so that it can take the key's bytes as they stand.
        pub(super) fn is_flat(&self) -> bool {
            self.levels().depth == 0
        }

        /// The next byte, or `None` after stepping over the end of an escaped value or at the end of the key.
        pub(crate) fn next_byte(&mut self) -> Result<Option<u8>, Fault> {
            self.levels().next(&mut self.rest)
        }

        /// One byte of a payload.
        pub fn byte(&mut self, mask: u8) -> Result<u8, Fault> {
            let start = *self;
            Ok(self.next_byte()?.ok_or_else(|| start.fault(ErrorKind::Truncated))? ^ mask)
        }

        /// As many bytes of a payload as `bytes` holds.
        pub fn fill(&mut self, bytes: &mut [u8], mask: u8) -> Result<(), Fault> {
            for byte in bytes {
                *byte = self.byte(mask)?;
            }
            Ok(())
        }

        /// `N` bytes of a payload.
        pub fn array<const N: usize>(&mut self, mask: u8) -> Result<[u8; N], Fault> {
            if !self.is_flat() {
                let mut bytes = [0; N];
                return self.fill(&mut bytes, mask).map(|()| bytes);
            }
            let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
            self.rest = rest;
            Ok(masked(*bytes, mask))
        }

        /// Steps over `len` bytes of a payload.
        pub fn skip(&mut self, len: usize) -> Result<(), Fault> {
            if !self.is_flat() {
                return (0..len).try_for_each(|_| self.byte(0).map(drop));
            }
            self.rest = self.rest.get(len..).ok_or_else(cut_short)?;
            Ok(())
        }

        /// The reverse of [`Sink::scalar`](super::Sink::scalar).
        pub fn scalar<const N: usize>(&mut self, integers: &[Integer], style: Style) -> Result<[u8; N], Fault> {
            self.tag(style)?;
            if F::SIZES.keeps_width(integers, style.is_fixed()) {
                return self.array(style.mask());
            }
            let mut payload = [0; N];
            let (first, second) = payload.split_at_mut(integers[0].width);
            F::read_integer(first, integers[0], self, style.mask())?;
            if let [_, integer] = *integers {
                F::read_integer(second, integer, self, style.mask())?;
            }
            Ok(payload)
        }

        /// Steps over what [`Self::scalar`] would read, at `width` bytes if its integers kept theirs.
        pub fn skip_scalar(&mut self, width: usize, integers: &[Integer], style: Style) -> Result<(), Fault> {
            self.tag(style)?;
            if F::SIZES.keeps_width(integers, style.is_fixed()) {
                return self.skip(width);
            }
            F::skip_integer(integers[0], self, style.mask())?;
            if let [_, integer] = *integers { F::skip_integer(integer, self, style.mask()) } else { Ok(()) }
        }

        /// Steps over the tag of a value, if the field has one.
        pub fn tag(&mut self, style: Style) -> Result<(), Fault> {
            if !style.has_tag::<F>() {
                return Ok(());
            }
            let start = *self;
            match self.byte(0)? {
                tag if tag == style.present::<F>() => Ok(()),
                tag if tag == style.null::<F>() => Err(start.fault(ErrorKind::UnexpectedNull)),
                _ => Err(start.fault(ErrorKind::InvalidTag)),
            }
        }

        /// Steps over the next field, which is nullable, if it is NULL.
        pub fn null(&mut self, style: Style) -> bool {
            let mut ahead = *self;
            let is_null = matches!(ahead.next_byte(), Ok(Some(tag)) if tag == style.null::<F>());
            if is_null {
                self.rest = ahead.rest;
            }
            is_null
        }

        /// Whether the next field, which is nullable, has a value, and the bytes after its tag. It is `None` for a bad tag,
        /// and inside an escaped value.
        pub(crate) fn presence(&self, style: Style) -> Option<(bool, &'de [u8])> {
            let (&tag, rest) = self.rest.split_first()?;
            let (present, null) = (style.present::<F>(), style.null::<F>());
            // The two tags are neighbours.
            (self.is_flat() && tag.wrapping_sub(present.min(null)) <= 1).then_some((tag == present, rest))
        }

        /// A fault in the payload of the field that starts here.
        #[must_use]
        pub fn payload_fault(mut self, kind: ErrorKind, style: Style) -> Fault {
            self.tag(style).err().unwrap_or(self.fault(kind))
        }

        /// Steps over bytes that must be `literal`.
        pub fn literal(&mut self, literal: &[u8], mask: u8) -> Result<(), Fault> {
            for &expected in literal {
                let start = *self;
                if self.byte(mask)? != expected {
                    return Err(start.fault(ErrorKind::LiteralMismatch));
                }
            }
            Ok(())
        }

        /// Whether the escaped value, or the key, ends here.
        #[must_use]
        pub fn at_end(&self) -> bool {
            matches!({ *self }.next_byte(), Ok(None))
        }

        /// Steps over the end of the escaped value, or checks that the key ends here.
        pub fn finish(&mut self) -> Result<(), Fault> {
            let start = *self;
            match self.next_byte()? {
                None => Ok(()),
                Some(_) => Err(start.fault(ErrorKind::TrailingBytes)),
            }
        }

        /// Lets `content` read a value of a recursive type, unless that would pass the limit.
        pub fn recursive<T>(&mut self, content: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
            F::read_recursive(self, content)
        }
    );
}

inlined!(
    fn cut_short() -> Fault {
        cold();
        Fault { kind: ErrorKind::Truncated, remaining: 0 }
    }

    /// Marks the path that calls it as unlikely.
    #[cold]
    pub(crate) fn cold() {}
);
