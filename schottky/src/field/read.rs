//! The traits of decoding.

use super::{Plain, prelude::*};
use crate::format::{Frame, scratch::Scratch};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// The mode of `decode`: nothing may be borrowed.
pub struct Owned;

/// The reverse of [`Field::write_field`], in the mode `M`. It accepts only bytes that would be written again.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be decoded this way",
    note = "a borrowed field needs a scratch buffer: use `decode_in`, `read_in` or the view's `_in` method",
    note = "a `nondeterministic` field has lost its text: read the other fields with `view`"
)]
pub trait ReadField<'de, M, C = Plain>: Sized {
    /// Reads the tag and the payload.
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault>;

    /// The reverse of [`Field::write_option`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_option<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Option<Self>, Fault> {
        if reader.null(style) { Ok(None) } else { Self::read_field(reader, mode, style).map(Some) }
    }

    /// Reads a `Vec<Self>`: a list, unless `u8` overrides it.
    #[cfg(feature = "alloc")]
    #[inline]
    fn read_vec<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Vec<Self>, Fault> {
        let mut elements = Vec::new();
        crate::format::frame::read_list(None, reader, style, |reader, style| {
            Self::read_field(reader, mode, style).map(|element| elements.push(element))
        })?;
        Ok(elements)
    }

    /// Reads a `[Self; N]`: a list, unless `u8` overrides it.
    #[inline]
    fn read_array<F: Format, const N: usize>(
        reader: &mut Reader<'de, F>,
        mode: &mut M,
        style: Style,
    ) -> Result<[Self; N], Fault> {
        super::list::read_array::<Self, M, C, F, N>(reader, mode, style)
    }

    /// `Some` for `u8` alone, whose slices can be borrowed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn borrow_slice<'a, F: Format>(
        _: &mut Reader<'de, F>,
        _: &mut Scratch<'de>,
        _: Style,
    ) -> Option<Result<&'a [Self], Fault>>
    where
        'de: 'a,
    {
        None
    }
}

/// [`ReadField`] for a key's field number `N`. Without the number, the compiler cannot tell the bound on a `&'a str`
/// from the bound on a `&'b str`.
pub trait ReadNth<'de, M, C, const N: usize>: Sized {
    /// `last_varying` is the number of the record's last field of varying length, and how many bytes of the key follow it.
    fn read_nth<F: Format>(
        reader: &mut Reader<'de, F>,
        mode: &mut M,
        style: Style,
        last_varying: Option<(usize, usize)>,
    ) -> Result<Self, Fault>;
}

impl<'de, M, C, T: ReadField<'de, M, C>, const N: usize> ReadNth<'de, M, C, N> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_nth<F: Format>(
        reader: &mut Reader<'de, F>,
        mode: &mut M,
        style: Style,
        last_varying: Option<(usize, usize)>,
    ) -> Result<Self, Fault> {
        reader.tail = match last_varying {
            Some((index, tail)) if index == N => Some(tail),
            _ => None,
        };
        T::read_field(reader, mode, style)
    }
}

/// A record's last field of varying length, and how many bytes of the key follow it, given how many of the record do.
#[must_use]
#[cfg_attr(not(debug_assertions), inline(always))]
pub const fn last_varying_in(frame: Frame, in_record: Option<(usize, usize)>) -> Option<(usize, usize)> {
    match (in_record, frame.tail()) {
        (Some((index, inner)), Some(outer)) => Some((index, inner + outer)),
        _ => None,
    }
}

/// A field that [`Decoder::read`](crate::Decoder::read) can decode: one that borrows nothing.
pub trait OwnedField: Field + for<'de> ReadField<'de, Owned> {}

impl<T: Field + for<'de> ReadField<'de, Owned>> OwnedField for T {}

/// A field that [`Decoder::read_in`](crate::Decoder::read_in) can decode from a key and scratch that live for `'a`.
pub trait BorrowedField<'a>: Field + ReadField<'a, Scratch<'a>> {}

impl<'a, T: Field + ReadField<'a, Scratch<'a>>> BorrowedField<'a> for T {}
