//! Reading a key by hand.

use super::skip::{SkipMode, skip_field};
use crate::{
    BorrowedField, Error, ErrorKind, Field, KeyFormat, Order, OwnedField,
    error::Fault,
    field::read::Owned,
    format::{Frame, Reader, Style, scratch::Scratch},
    layout::FieldDescription,
};

/// Evaluates `$read` with a reader of the decoder's format, and moves past what it reads, as `$fields` fields.
macro_rules! advance {
    ($decoder:expr, $fields:expr, |$reader:ident| $read:expr) => {{
        let read = $crate::format::in_format!($decoder.format(), F => {
            let $reader = &mut $crate::format::Reader::<F>::start($decoder.rest);
            $read.map(|value| (value, $reader.remaining()))
        });
        $decoder.moved($fields, read)
    }};
}
#[cfg(feature = "collation")]
pub(super) use advance;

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
    pub(super) rest: &'a [u8],
    fields: usize,
    format: KeyFormat,
    /// `skip_null` has looked at the next field, and found no NULL.
    next_is_nullable: bool,
}

impl<'a> Decoder<'a> {
    /// A decoder at the start of a key of format 1.
    #[must_use]
    #[inline]
    pub fn new(key: &'a [u8]) -> Self {
        Self { key, rest: key, fields: 0, format: KeyFormat::Classic, next_is_nullable: false }
    }

    /// A decoder at the start of a compact key. There only a nullable field has a tag, so read such a field as an
    /// `Option` or after [`skip_null`](Self::skip_null), and no other field so.
    ///
    /// ```
    /// use schottky::{Decoder, Order::AscNullsLast};
    ///
    /// let mut decoder = Decoder::compact(&[7, 3, 9]);
    /// assert_eq!(decoder.read::<u64>(AscNullsLast)?, 7);
    /// assert_eq!(decoder.read::<Option<u64>>(AscNullsLast)?, Some(9));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn compact(key: &'a [u8]) -> Self {
        Self { format: KeyFormat::Compact, ..Self::new(key) }
    }

    /// The format that it reads.
    #[must_use]
    #[inline]
    pub fn format(&self) -> KeyFormat {
        self.format
    }

    /// Moves past a read of `fields` fields, given its value and how many bytes are left; or turns its fault into an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn moved<T>(&mut self, fields: usize, read: Result<(T, usize), Fault>) -> Result<T, Error> {
        let (value, remaining) = read.map_err(|fault| self.error(fault))?;
        self.rest = &self.rest[self.rest.len() - remaining..];
        self.fields += fields;
        self.next_is_nullable = false;
        Ok(value)
    }

    fn error(&self, fault: Fault) -> Error {
        fault.into_error(self.key).in_field(self.fields, None)
    }

    inlined!(
        /// Fails unless the key has the format that `needed` says.
        pub(super) fn require(&self, needed: KeyFormat) -> Result<(), Error> {
            let fault = Fault { kind: ErrorKind::WrongFormat, remaining: self.rest.len() };
            if self.format == needed { Ok(()) } else { Err(self.error(fault)) }
        }

        pub(super) fn style(&self, order: Order, fixed: bool, raw: bool) -> Style {
            Frame::KEY.field(order, fixed, raw).nullable_if(self.next_is_nullable)
        }

        /// The style of a `T`, unless the key's format can hold none.
        fn style_of<T: Field + ?Sized>(&self, order: Order, fixed: bool, raw: bool) -> Result<Style, Error> {
            if const { T::LAYOUT.nesting().holds_recursion } {
                self.require(KeyFormat::Compact)?;
            }
            Ok(self.style(order, fixed, raw))
        }

        fn read_with<T: OwnedField>(&mut self, order: Order, fixed: bool, raw: bool) -> Result<T, Error> {
            let style = self.style_of::<T>(order, fixed, raw)?;
            advance!(self, 1, |reader| T::read_field(reader, &mut Owned, style))
        }

        /// Reads a field that borrows nothing. Read a nullable one as an `Option`.
        ///
        /// ```
        /// use schottky::{Decoder, Order::{AscNullsLast, DescNullsLast}};
        ///
        /// let mut decoder = Decoder::compact(b"JFK\0\x03\xfa");
        /// assert_eq!(decoder.read::<String>(AscNullsLast)?, "JFK");
        /// assert_eq!(decoder.read::<Option<u16>>(DescNullsLast)?, Some(5));
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// If the next bytes are not a `T` in this order.
        pub fn read<T: OwnedField>(&mut self, order: Order) -> Result<T, Error> {
            self.read_with(order, false, false)
        }

        /// Reads what [`Builder::push_fixed`](crate::Builder::push_fixed) wrote.
        ///
        /// ```
        /// use schottky::{Decoder, Order::AscNullsLast};
        ///
        /// let mut decoder = Decoder::compact(&[0, 0, 0, 7]);
        /// assert_eq!(decoder.read_fixed::<u32>(AscNullsLast)?, 7);
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// As [`read`](Self::read).
        pub fn read_fixed<T: OwnedField>(&mut self, order: Order) -> Result<T, Error> {
            const { FieldDescription::part("", T::ELEMENT).fixed() };
            self.read_with(order, true, false)
        }

        /// Reads what [`Builder::push_raw`](crate::Builder::push_raw) wrote.
        ///
        /// ```
        /// use schottky::Decoder;
        ///
        /// let mut decoder = Decoder::compact(b"a\0b");
        /// assert_eq!(decoder.read_raw::<Vec<u8>>()?, b"a\0b");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// As [`read`](Self::read).
        pub fn read_raw<T: OwnedField>(&mut self) -> Result<T, Error> {
            const { FieldDescription::part("", T::ELEMENT).raw() };
            self.read_with(Order::AscNullsLast, false, true)
        }

        /// Reads a field that may borrow, from the key or from `scratch`. Scratch as long as the field is always enough.
        ///
        /// ```
        /// use schottky::{Decoder, Order::AscNullsLast};
        ///
        /// let mut decoder = Decoder::compact(b"Ada\0");
        /// assert_eq!(decoder.read_in::<&str>(AscNullsLast, &mut [0; 16])?, "Ada");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// If the next bytes are not a `T` in this order, or if `scratch` is too short.
        pub fn read_in<'s, T: BorrowedField<'s>>(&mut self, order: Order, scratch: &'s mut [u8]) -> Result<T, Error>
        where
            'a: 's,
        {
            self.read_in_with(order, false, scratch)
        }

        /// [`read_raw`](Self::read_raw) for a field that may borrow. A compact key needs no scratch.
        ///
        /// ```
        /// use schottky::Decoder;
        ///
        /// let mut decoder = Decoder::compact(b"a/b");
        /// assert_eq!(decoder.read_raw_in::<&str>(&mut [])?, "a/b");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        ///
        /// # Errors
        /// As [`read_in`](Self::read_in).
        pub fn read_raw_in<'s, T: BorrowedField<'s>>(&mut self, scratch: &'s mut [u8]) -> Result<T, Error>
        where
            'a: 's,
        {
            const { FieldDescription::part("", T::ELEMENT).raw() };
            self.read_in_with(Order::AscNullsLast, true, scratch)
        }

        fn read_in_with<'s, T: BorrowedField<'s>>(
            &mut self,
            order: Order,
            raw: bool,
            scratch: &'s mut [u8],
        ) -> Result<T, Error>
        where
            'a: 's,
        {
            let (mut scratch, style) = (Scratch::new(scratch), self.style_of::<T>(order, false, raw)?);
            advance!(self, 1, |reader| T::read_field(reader, &mut scratch, style)).map_err(|error| {
                let mut ahead = self.clone();
                scratch.explain(error, ahead.skip::<T>(order).map_or(0, |()| ahead.remaining()))
            })
        }
    );

    /// Reads a tuple or a nested key as its encoded fields, for another decoder. It is the reverse of
    /// [`Builder::push_nested`](crate::Builder::push_nested).
    ///
    /// ```
    /// use schottky::{Decoder, Order::AscNullsLast};
    ///
    /// let mut decoder = Decoder::new(b"\0\0\xff\x07\0\0");
    /// let mut scratch = [0; 16];
    /// let mut parts = Decoder::new(decoder.read_nested(AscNullsLast, &mut scratch)?);
    /// assert_eq!(parts.read::<u8>(AscNullsLast)?, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`read_in`](Self::read_in). Always on a compact key, which does not mark where a tuple ends: read it by its type.
    pub fn read_nested<'s>(&mut self, order: Order, scratch: &'s mut [u8]) -> Result<&'s [u8], Error>
    where
        'a: 's,
    {
        self.require(KeyFormat::Classic)?;
        self.read_in(order, scratch)
    }

    /// Steps over the next field if it is NULL, whatever its type, and says whether it was. If not, read it next, as an
    /// `Option` or not. On a compact key, call this only for a nullable field.
    ///
    /// ```
    /// use schottky::{Decoder, Order::AscNullsLast};
    ///
    /// let mut decoder = Decoder::compact(&[4, 3, 9]);
    /// assert!(decoder.skip_null(AscNullsLast));
    /// assert!(!decoder.skip_null(AscNullsLast));
    /// assert_eq!(decoder.read::<u64>(AscNullsLast)?, 9);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn skip_null(&mut self, order: Order) -> bool {
        let (mut ahead, style) = (self.clone(), self.style(order, false, false));
        let is_null = advance!(ahead, 1, |reader| Ok(reader.null(style))) == Ok(true);
        *self = if is_null { ahead } else { Self { next_is_nullable: true, ..*self } };
        is_null
    }

    /// Steps over a field. It checks the tag and finds the end, and does not check the value. Read a field that is
    /// `fixed` or `raw` instead, which costs no more.
    ///
    /// ```
    /// use schottky::{Decoder, Order::AscNullsLast};
    ///
    /// let mut decoder = Decoder::compact(b"Ada\0\x07");
    /// decoder.skip::<str>(AscNullsLast)?;
    /// assert_eq!(decoder.read::<u64>(AscNullsLast)?, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the tag is wrong, or the field's end cannot be found.
    #[inline]
    pub fn skip<T: Field + ?Sized>(&mut self, order: Order) -> Result<(), Error> {
        let (element, style) = (const { &T::ELEMENT }, self.style_of::<T>(order, false, false)?);
        advance!(self, 1, |reader| skip_field(&element.layout, element.nullable, reader, style, SkipMode::FindEnd))
    }

    /// Steps over constant bytes.
    ///
    /// ```
    /// use schottky::{Decoder, Order::AscNullsLast};
    ///
    /// let mut decoder = Decoder::compact(b"user/\x07");
    /// assert!(decoder.skip_literal(b"post/").is_err());
    /// decoder.skip_literal(b"user/")?;
    /// assert_eq!(decoder.read::<u64>(AscNullsLast)?, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the next bytes are not `literal`.
    pub fn skip_literal(&mut self, literal: &[u8]) -> Result<(), Error> {
        advance!(self, 0, |reader| Frame::KEY.read_literal(literal, reader))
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
