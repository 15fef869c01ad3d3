//! Making a key by hand.

use crate::{
    Error, ErrorKind, Field, KeyFormat, Order,
    format::{
        Content, Format, Format1, Frame, Sink, Style,
        depth::Unreadable,
        frame::Envelope,
        in_format,
        sink::{self, Literal, Unfit},
    },
    layout::FieldDescription,
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// Builds a key field by field, for a schema that is known only at run time.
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
    space: Space<'a>,
    format: KeyFormat,
    len: usize,
    fields: usize,
    next_is_nullable: bool,
    /// Whether a `raw` field, or a part of a field, has ended the key.
    pub(super) is_ended: bool,
    failure: Option<Failure>,
}

#[derive(Debug)]
enum Space<'a> {
    Buffer(&'a mut [u8]),
    /// The key is its last `len` bytes.
    #[cfg(feature = "alloc")]
    Vector(&'a mut Vec<u8>),
}

#[derive(Clone, Copy, Debug)]
enum Failure {
    Unfit(Unfit),
    WrongFormat,
    MisplacedRaw,
}

pub(super) struct Styled<'a, T: ?Sized>(pub &'a T, pub Style);

impl<T: Field + ?Sized> Content for Styled<'_, T> {
    inlined!(
        fn write_to<S: Sink>(&self, sink: &mut S) {
            self.0.write_field(sink, self.1);
        }

        fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
            work(&Self(self.0, self.1))
        }
    );
}

struct Nested<'a>(&'a [u8], Style);

impl Content for Nested<'_> {
    #[inline]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        Envelope::TUPLE.write(sink, self.1, |sink, frame| sink.put_slice(self.0, frame.mask()));
    }
}

impl<'a> Builder<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start(space: Space<'a>, format: KeyFormat) -> Self {
        Self { space, format, len: 0, fields: 0, next_is_nullable: false, is_ended: false, failure: None }
    }

    /// An empty key of format 1 at the front of `buffer`. Bytes past the key's end stay as they are.
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self::start(Space::Buffer(buffer), KeyFormat::Classic)
    }

    /// An empty compact key at the front of `buffer`. Only a nullable field has a tag there, so push every value of such a
    /// field as an `Option`, or after [`nullable`](Self::nullable).
    ///
    /// ```
    /// use schottky::{Builder, Order::AscNullsLast};
    ///
    /// let mut buf = [0; 8];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push(&7_u64, AscNullsLast).push(&Some(9_u64), AscNullsLast);
    /// assert_eq!(builder.finish()?, [7, 3, 9]);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn compact(buffer: &'a mut [u8]) -> Self {
        Self::start(Space::Buffer(buffer), KeyFormat::Compact)
    }

    /// An empty key at the end of `out`, which grows as it must. If [`finish`](Self::finish) fails, it leaves `out` as it
    /// was.
    ///
    /// ```
    /// use schottky::{Builder, KeyFormat, Order};
    ///
    /// let mut key = Vec::new();
    /// let mut builder = Builder::growing(&mut key, KeyFormat::Compact);
    /// builder.push("Ada", Order::AscNullsLast);
    /// builder.finish()?;
    /// assert_eq!(key, b"Ada\0");
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn growing(out: &'a mut Vec<u8>, format: KeyFormat) -> Self {
        Self::start(Space::Vector(out), format)
    }

    /// The format that it writes.
    #[must_use]
    #[inline]
    pub fn format(&self) -> KeyFormat {
        self.format
    }

    inlined!(
        fn write<F: Format>(&mut self, content: &impl Content) -> Result<usize, Unfit> {
            match &mut self.space {
                Space::Buffer(buffer) => {
                    let free = &mut buffer[self.len..];
                    sink::fit::<F>(content, free.len()).map(
                        #[inline(always)]
                        |()| sink::write::<F>(content, free).len(),
                    )
                }
                #[cfg(feature = "alloc")]
                Space::Vector(out) => {
                    let before = out.len();
                    sink::try_append::<F>(content, out, usize::MAX).map(|()| out.len() - before)
                }
            }
        }

        pub(super) fn append(&mut self, content: &impl Content, fields: usize) -> &mut Self {
            if self.is_ended {
                self.failure.get_or_insert(Failure::MisplacedRaw);
            }
            if self.failure.is_none() {
                match in_format!(self.format, F => self.write::<F>(content)) {
                    Ok(len) => (self.len, self.fields) = (self.len + len, self.fields + fields),
                    Err(unfit) => self.failure = Some(Failure::Unfit(unfit)),
                }
            }
            self
        }

        /// The style of the next field.
        pub(super) fn next_style(&mut self, order: Order, fixed: bool, raw: bool) -> Style {
            Frame::KEY.field(order, fixed, raw).nullable_if(core::mem::take(&mut self.next_is_nullable))
        }

        fn push_with<T: Field + ?Sized>(&mut self, value: &T, order: Order, fixed: bool, raw: bool) -> &mut Self {
            let refusal = in_format!(self.format, F => const {
                match F::NAME.cannot_hold(&T::LAYOUT) {
                    Some(Unreadable::Recursive) => Some(Failure::WrongFormat),
                    Some(Unreadable::TooDeep) => Some(Failure::Unfit(Unfit::TooDeep)),
                    None => None,
                }
            });
            self.failure = self.failure.or(refusal);
            let style = self.next_style(order, fixed, raw);
            self.append(&Styled(value, style), 1)
        }

        /// Adds a field. An `Option` is a nullable one.
        ///
        /// ```
        /// use schottky::{Builder, Order::{AscNullsLast, DescNullsLast}};
        ///
        /// let mut buf = [0; 64];
        /// let mut builder = Builder::compact(&mut buf);
        /// builder.push("JFK", AscNullsLast).push(&Some(5_u16), DescNullsLast);
        /// assert_eq!(builder.finish()?, b"JFK\0\x03\xfa");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        pub fn push<T: Field + ?Sized>(&mut self, value: &T, order: Order) -> &mut Self {
            self.push_with(value, order, false, false)
        }

        /// Adds a field as `#[key(fixed)]` does.
        ///
        /// ```
        /// use schottky::{Builder, Order::AscNullsLast};
        ///
        /// let mut buf = [0; 64];
        /// let mut builder = Builder::compact(&mut buf);
        /// builder.push(&7_u32, AscNullsLast).push_fixed(&7_u32, AscNullsLast);
        /// assert_eq!(builder.finish()?, [7, 0, 0, 0, 7]);
        /// # Ok::<(), schottky::Error>(())
        /// ```
        pub fn push_fixed<T: Field + ?Sized>(&mut self, value: &T, order: Order) -> &mut Self {
            const { FieldDescription::part("", T::ELEMENT).fixed() };
            self.push_with(value, order, true, false)
        }

        /// Adds ascending text or bytes as `#[key(raw)]` does. They run to the key's end, so they cannot be nullable, and
        /// nothing can be pushed after them.
        ///
        /// ```
        /// use schottky::{Builder, Order::AscNullsLast};
        ///
        /// let mut buf = [0; 64];
        /// let mut builder = Builder::compact(&mut buf);
        /// builder.push("docs", AscNullsLast).push_raw("a/b");
        /// assert_eq!(builder.finish()?, b"docs\0a/b");
        /// # Ok::<(), schottky::Error>(())
        /// ```
        pub fn push_raw<T: Field + ?Sized>(&mut self, value: &T) -> &mut Self {
            const { FieldDescription::part("", T::ELEMENT).raw() };
            self.is_ended |= self.next_is_nullable;
            self.push_with(value, Order::AscNullsLast, false, true).is_ended = true;
            self
        }
    );

    /// Makes the next field a nullable one, though its value is no `Option`. A compact key needs this before a nested or
    /// a collated value that could have been NULL.
    ///
    /// ```
    /// use schottky::{Builder, Order::AscNullsLast};
    ///
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.nullable().push(&9_u64, AscNullsLast).push(&Some(9_u64), AscNullsLast);
    /// assert_eq!(builder.finish()?, [3, 9, 3, 9]);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn nullable(&mut self) -> &mut Self {
        self.next_is_nullable = true;
        self
    }

    /// Adds a NULL, which is the same for every type.
    ///
    /// ```
    /// use schottky::{Builder, Order::AscNullsLast};
    ///
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push_null(AscNullsLast).push(&None::<u64>, AscNullsLast);
    /// assert_eq!(builder.finish()?, [4, 4]);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn push_null(&mut self, order: Order) -> &mut Self {
        self.push(&None::<()>, order)
    }

    /// Adds a tuple whose fields are already encoded in the same format, by another builder for instance. For it to sort
    /// as a PostgreSQL record, those fields must be [`Order::AscNullsLast`].
    ///
    /// ```
    /// use schottky::{Builder, Order::{AscNullsLast, DescNullsLast}};
    ///
    /// let (mut inner, mut by_parts, mut whole) = ([0; 32], [0; 32], [0; 32]);
    /// let mut parts = Builder::new(&mut inner);
    /// parts.push(&1_u8, AscNullsLast).push("a", AscNullsLast);
    ///
    /// let (mut by_parts, mut whole) = (Builder::new(&mut by_parts), Builder::new(&mut whole));
    /// by_parts.push_nested(parts.finish()?, DescNullsLast);
    /// whole.push(&(1_u8, "a"), DescNullsLast);
    /// assert_eq!(by_parts.finish()?, whole.finish()?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn push_nested(&mut self, fields: &[u8], order: Order) -> &mut Self {
        let style = self.next_style(order, false, false);
        self.append(&Nested(fields, style), 1)
    }

    /// Adds constant bytes, with no tag, as `#[key(prefix = b"..")]` does.
    ///
    /// ```
    /// use schottky::{Builder, Order::AscNullsLast};
    ///
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push_literal(b"user/").push(&7_u64, AscNullsLast);
    /// assert_eq!(builder.finish()?, b"user/\x07");
    /// # Ok::<(), schottky::Error>(())
    /// ```
    #[inline]
    pub fn push_literal(&mut self, literal: &[u8]) -> &mut Self {
        self.append(&Literal(literal), 0)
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
    /// If a push did not fit, when [`Error::needed`] is the key's length up to the end of that field. Also if a recursive
    /// value was too deep, or was pushed in format 1; if a `raw` field was nullable or not the last; and if ICU was given
    /// more than 128 combining marks in a row.
    #[inline]
    pub fn finish(self) -> Result<&'a [u8], Error> {
        let error = self.failure.map(|failure| match failure {
            Failure::Unfit(Unfit::TooLong(needed)) => Error::buffer_too_small(self.len.saturating_add(needed)),
            Failure::Unfit(unfit) => unfit.into(),
            Failure::WrongFormat => Error::new(ErrorKind::WrongFormat),
            Failure::MisplacedRaw => Error::new(ErrorKind::MisplacedRaw),
        });
        let key = match self.space {
            Space::Buffer(buffer) => &buffer[..self.len],
            #[cfg(feature = "alloc")]
            Space::Vector(out) => {
                let start = out.len() - self.len;
                if error.is_some() {
                    out.truncate(start);
                }
                &out[start..]
            }
        };
        error.map_or(Ok(key), |error| Err(error.in_field(self.fields, None).at(self.len)))
    }
}

/// The exact length of `value` as a field of format 1, with its tag. It is the same in every order.
///
/// ```
/// assert_eq!(schottky::field_len("a\0b"), 7);
/// assert_eq!(schottky::field_len(&None::<u64>), 1);
/// ```
///
/// That format cannot hold a recursive type:
///
/// ```compile_fail,E0080
/// #[derive(schottky::OrderedKey)]
/// #[key(compact, recursive)]
/// struct Tree(Vec<Tree>);
///
/// schottky::field_len(&Tree(Vec::new()));
/// ```
#[inline]
pub fn field_len<T: Field + ?Sized>(value: &T) -> usize {
    const { assert!(!T::LAYOUT.nesting().holds_recursion, "format 1 cannot hold a recursive type; use `encoded_len`") };
    sink::exact_len::<Format1>(&Styled(value, Frame::KEY.part()))
}
