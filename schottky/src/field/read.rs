//! The traits of decoding, and the two places where a decoded string can live.

use super::{Field, Plain, reader::Reader, style::Style};
use crate::{Error, error::Fault};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// The mode of `decode`: nothing may be borrowed.
pub struct Owned;

/// The mode of `decode_in`: a string that cannot be borrowed from the key goes here.
pub struct Scratch<'de> {
    pub(super) free: &'de mut [u8],
    capacity: usize,
    needed: usize,
    unread: usize,
}

impl<'de> Scratch<'de> {
    /// Scratch that hands out `buffer` from the front.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(buffer: &'de mut [u8]) -> Self {
        Self { capacity: buffer.len(), free: buffer, needed: 0, unread: 0 }
    }

    /// Runs `read` on a copy. An out-of-line call would otherwise pin the original in memory on the quick path too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn detached<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = Self { free: core::mem::take(&mut self.free), ..*self };
        let value = read(&mut copy);
        *self = copy;
        value
    }

    /// Notes that a string of `len` bytes did not fit, and that `unread` bytes of the key follow it.
    pub(super) fn fell_short(&mut self, len: usize, unread: usize) {
        (self.needed, self.unread) = (self.capacity - self.free.len() + len, unread);
    }

    /// Adds to a want of scratch a length that is enough: all up to the string that did not fit, and as much again as
    /// the bytes after it could need, leaving out the last `beyond`, which were never going to be read.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn explain(&self, error: Error, beyond: usize) -> Error {
        if self.needed == 0 { error } else { error.needing(self.needed + self.unread.saturating_sub(beyond)) }
    }
}

/// The reverse of [`Field::write_field`], in the mode `M`. It accepts only bytes that would be written again.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded this way",
    note = "a borrowed field needs a scratch buffer: use `decode_in`, `read_in` or the view's `_in` method",
    note = "a `nondeterministic` field has lost its text: read the other fields with `view`"
)]
pub trait ReadField<'de, M, C = Plain>: Sized {
    /// Reads the tag and the payload.
    fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault>;

    /// The reverse of [`Field::write_option`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_option(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Option<Self>, Fault> {
        if reader.null(style) { Ok(None) } else { Self::read_field(reader, mode, style).map(Some) }
    }

    /// Reads a `Vec<Self>`: a list, unless `u8` overrides it.
    #[cfg(feature = "alloc")]
    #[inline]
    fn read_vec(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Vec<Self>, Fault> {
        super::list::read_vec::<Self, M, C>(reader, mode, style)
    }

    /// Reads a `[Self; N]`: a list, unless `u8` overrides it.
    #[inline]
    fn read_array<const N: usize>(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<[Self; N], Fault> {
        super::list::read_array::<Self, M, C, N>(reader, mode, style)
    }
}

/// [`ReadField`] for a key's field number `N`. Without the number, the compiler cannot tell the bound on a `&'a str`
/// from the bound on a `&'b str`.
pub trait ReadNth<'de, M, C, const N: usize>: Sized {
    /// `last_varying` is [`Layout::last_varying_field`](super::Layout::last_varying_field) for the key.
    fn read_nth(
        reader: &mut Reader<'de>,
        mode: &mut M,
        style: Style,
        last_varying: Option<(usize, usize)>,
    ) -> Result<Self, Fault>;
}

impl<'de, M, C, T: ReadField<'de, M, C>, const N: usize> ReadNth<'de, M, C, N> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_nth(
        reader: &mut Reader<'de>,
        mode: &mut M,
        style: Style,
        last_varying: Option<(usize, usize)>,
    ) -> Result<Self, Fault> {
        reader.expect_tail(match last_varying {
            Some((index, tail)) if index == N => Some(tail),
            _ => None,
        });
        T::read_field(reader, mode, style)
    }
}

/// A field that [`Decoder::read`](crate::Decoder::read) can decode: one that borrows nothing.
pub trait OwnedField: Field + for<'de> ReadField<'de, Owned> {}

impl<T: Field + for<'de> ReadField<'de, Owned>> OwnedField for T {}

/// A field that [`Decoder::read_in`](crate::Decoder::read_in) can decode from a key and scratch that live for `'a`.
pub trait BorrowedField<'a>: Field + ReadField<'a, Scratch<'a>> {}

impl<'a, T: Field + ReadField<'a, Scratch<'a>>> BorrowedField<'a> for T {}
