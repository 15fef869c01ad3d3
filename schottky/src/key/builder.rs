//! Making a key by hand.

use crate::{
    Error, Field, Order,
    field::{
        sink::{self, Content, Sink},
        style::Style,
    },
};

/// Builds a key field by field in a buffer, for a schema that is known only at run time.
///
/// Each push is all or nothing. After one fails the rest do nothing, and [`finish`](Self::finish) gives that first error.
///
/// ```
/// use schottky::{Builder, Order};
///
/// let mut buf = [0; 32];
/// let mut builder = Builder::new(&mut buf);
/// builder.push(&42_i64, Order::AscNullsLast).push("Ada", Order::DescNullsFirst);
/// assert_eq!(builder.finish()?, b"\x00\x80\0\0\0\0\0\0\x2a\x01\xbe\x9b\x9e\xff\xff");
/// # Ok::<(), schottky::Error>(())
/// ```
#[derive(Debug)]
pub struct Builder<'a> {
    buffer: &'a mut [u8],
    len: usize,
    fields: usize,
    /// The length that the first push to fail would have brought the key to.
    needed: Option<usize>,
}

struct Ordered<'a, T: ?Sized>(&'a T, Order);

impl<T: Field + ?Sized> Content for Ordered<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.0.write_field(sink, Style::new(self.1, 0));
    }
}

impl<'a> Builder<'a> {
    /// An empty key at the front of `buffer`. Bytes past the key's end stay as they are.
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, len: 0, fields: 0, needed: None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append(&mut self, content: &impl Content, fields: usize) -> &mut Self {
        if self.needed.is_none() {
            let free = &mut self.buffer[self.len..];
            match sink::shortfall(content, free.len()) {
                Some(needed) => self.needed = Some(self.len + needed),
                None => {
                    self.len += sink::write(content, free).len();
                    self.fields += fields;
                }
            }
        }
        self
    }

    /// Adds a field. An `Option` is a nullable one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push<T: Field + ?Sized>(&mut self, value: &T, order: Order) -> &mut Self {
        self.append(&Ordered(value, order), 1)
    }

    /// Adds a NULL, which is the same for every type.
    #[inline]
    pub fn push_null(&mut self, order: Order) -> &mut Self {
        self.push(&None::<()>, order)
    }

    /// Adds a tuple whose fields are already encoded, by another builder for instance. For it to sort as a PostgreSQL
    /// record, those fields must be [`Order::AscNullsLast`].
    #[inline]
    pub fn push_nested(&mut self, fields: &[u8], order: Order) -> &mut Self {
        self.push(fields, order)
    }

    /// Adds constant bytes, with no tag, as `#[key(prefix = b"..")]` does.
    #[inline]
    pub fn push_literal(&mut self, literal: &[u8]) -> &mut Self {
        self.append(&super::prefix::Literal(literal), 0)
    }

    /// The length so far. After a push it is a field boundary, so the key up to it is a scan prefix.
    #[must_use]
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether nothing has been written.
    #[must_use]
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The key.
    ///
    /// # Errors
    /// If a push did not fit. [`Error::needed`] is the key's length up to the end of that field.
    #[inline]
    pub fn finish(self) -> Result<&'a [u8], Error> {
        match self.needed {
            None => Ok(&self.buffer[..self.len]),
            Some(needed) => Err(Error::buffer_too_small(needed).in_field(self.fields, None).at(self.len)),
        }
    }
}

/// The exact length of `value` as a field, with its tag. It is the same in every order.
///
/// ```
/// assert_eq!(schottky::field_len("a\0b"), 7);
/// assert_eq!(schottky::field_len(&None::<u64>), 1);
/// ```
#[inline]
pub fn field_len<T: Field + ?Sized>(value: &T) -> usize {
    sink::exact_len(&Ordered(value, Order::AscNullsLast))
}
