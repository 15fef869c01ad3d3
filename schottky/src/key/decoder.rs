//! Reading a key by hand.

use super::skip::skip_field;
use crate::{
    BorrowedField, Error, Field, Order, OwnedField,
    error::Fault,
    field::{
        read::{Owned, Scratch},
        reader::Reader,
        style::Style,
    },
};

/// Reads a key field by field, each with the type and order that it was written with.
///
/// A read that fails leaves the decoder where it was.
///
/// ```
/// use schottky::{Decoder, Order};
///
/// let mut decoder = Decoder::new(b"\x00\x80\0\0\0\0\0\0\x2a\x01\xbe\x9b\x9e\xff\xff");
/// let mut scratch = [0; 16];
/// assert_eq!(decoder.read::<i64>(Order::AscNullsLast)?, 42);
/// assert_eq!(decoder.read_in::<&str>(Order::DescNullsFirst, &mut scratch)?, "Ada");
/// decoder.finish()?;
/// # Ok::<(), schottky::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Decoder<'a> {
    key: &'a [u8],
    rest: &'a [u8],
    fields: usize,
}

impl<'a> Decoder<'a> {
    /// A decoder at the start of `key`.
    #[must_use]
    #[inline]
    pub fn new(key: &'a [u8]) -> Self {
        Self { key, rest: key, fields: 0 }
    }

    /// Moves past what `read` reads, which counts as `fields` fields, unless it fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn advance<'r, T>(
        &mut self,
        fields: usize,
        read: impl FnOnce(&mut Reader<'r>) -> Result<T, Fault>,
    ) -> Result<T, Error>
    where
        'a: 'r,
    {
        let mut reader = Reader::new(self.rest);
        let value = read(&mut reader).map_err(|fault| fault.into_error(self.key).in_field(self.fields, None))?;
        self.rest = &self.rest[self.rest.len() - reader.remaining()..];
        self.fields += fields;
        Ok(value)
    }

    /// Reads a field that borrows nothing. Read a nullable one as an `Option`.
    ///
    /// # Errors
    /// If the next bytes are not a `T` in this order.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<T: OwnedField>(&mut self, order: Order) -> Result<T, Error> {
        self.advance(
            1,
            #[inline(always)]
            |reader| T::read_field(reader, &mut Owned, Style::new(order, 0)),
        )
    }

    /// Reads a field that may borrow, from the key or from `scratch`. Scratch as long as the field is always enough.
    ///
    /// # Errors
    /// If the next bytes are not a `T` in this order, or if `scratch` is too short.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_in<'s, T: BorrowedField<'s>>(&mut self, order: Order, scratch: &'s mut [u8]) -> Result<T, Error>
    where
        'a: 's,
    {
        let mut scratch = Scratch::new(scratch);
        self.advance(
            1,
            #[inline(always)]
            |reader| T::read_field(reader, &mut scratch, Style::new(order, 0)),
        )
        .map_err(|error| {
            let mut ahead = self.clone();
            scratch.explain(error, ahead.skip::<T>(order).map_or(0, |()| ahead.remaining()))
        })
    }

    /// Reads a tuple or a nested key as its encoded fields, for another decoder. It is the reverse of
    /// [`Builder::push_nested`](crate::Builder::push_nested).
    ///
    /// # Errors
    /// As [`read_in`](Self::read_in).
    pub fn read_nested<'s>(&mut self, order: Order, scratch: &'s mut [u8]) -> Result<&'s [u8], Error>
    where
        'a: 's,
    {
        self.read_in(order, scratch)
    }

    /// Steps over the next field if it is NULL, whatever its type, and says whether it was.
    pub fn skip_null(&mut self, order: Order) -> bool {
        let mut ahead = self.clone();
        let is_null = ahead.advance(1, |reader| Ok(reader.null(Style::new(order, 0)))) == Ok(true);
        if is_null {
            *self = ahead;
        }
        is_null
    }

    /// Steps over a field. It checks the tag and finds the end, and does not check the value.
    ///
    /// # Errors
    /// If the tag is wrong, or the field's end cannot be found.
    #[inline]
    pub fn skip<T: Field + ?Sized>(&mut self, order: Order) -> Result<(), Error> {
        self.advance(1, |reader| skip_field(&T::ELEMENT, reader, Style::new(order, 0)))
    }

    /// Steps over constant bytes.
    ///
    /// # Errors
    /// If the next bytes are not `literal`.
    pub fn skip_literal(&mut self, literal: &[u8]) -> Result<(), Error> {
        self.advance(0, |reader| reader.literal(literal, 0))
    }

    /// How many bytes have been read. It is always a field boundary.
    #[must_use]
    #[inline]
    pub fn position(&self) -> usize {
        self.key.len() - self.rest.len()
    }

    /// How many bytes are left.
    #[must_use]
    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Checks that the whole key has been read.
    ///
    /// # Errors
    /// If any bytes are left.
    #[inline]
    pub fn finish(self) -> Result<(), Error> {
        Reader::new(self.rest).finish().map_err(|fault| fault.into_error(self.key))
    }
}
