//! Typed prefixes. A step holds its arguments, borrowed, and writes nothing until a range or a prefix is asked for.

#[cfg(feature = "alloc")]
use super::TypedRange;
use super::{
    KeyRange, OrderedKey,
    derived::{write_literal, write_rank},
    range::Edge,
};
use crate::{
    Error, Field, Order,
    field::{
        bytes::StartsWith,
        presence::{Optional, Presence},
        sink::{self, Content, Sink},
        style::Style,
    },
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{
    marker::PhantomData,
    ops::{Bound, RangeBounds},
};

/// What a step takes for a value of a field.
pub type Operand<'x, T, C> = <T as Field<C>>::Operand<'x>;

/// What a step takes for a field: an `Option` of the operand, if the field is one.
pub type Argument<'x, T, C> = <<T as Field<C>>::Presence as Presence>::Argument<Operand<'x, T, C>>;

/// Constant bytes.
#[derive(Clone, Copy)]
pub struct Literal<'x>(pub &'x [u8]);

impl Content for Literal<'_> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        write_literal(self.0, sink, 0);
    }
}

/// The start of an enum's key: its tag and a rank.
#[derive(Clone, Copy)]
pub struct Rank(u32);

impl Content for Rank {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        sink.tag(Style::INNER);
        write_rank(self.0, sink, 0);
    }
}

/// The start of a field, as far as a step fixes it.
pub struct Part<'x, T: Field<C> + 'x, C> {
    literal: &'static [u8],
    style: Style,
    value: Value<T::Operand<'x>>,
}

#[derive(Clone, Copy)]
enum Value<O> {
    Null,
    Any,
    Exactly(O),
}

impl<T: Field<C>, C> Clone for Part<'_, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Field<C>, C> Copy for Part<'_, T, C> {}

impl<T: Field<C>, C> Content for Part<'_, T, C> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        write_literal(self.literal, sink, 0);
        match self.value {
            Value::Null => sink.null(self.style),
            Value::Any => sink.tag(self.style),
            Value::Exactly(operand) => T::write_operand(operand, sink, self.style),
        }
    }
}

/// The start of a field whose value starts with `stem`.
pub struct StemPart<'x, T, Stem: ?Sized> {
    literal: &'static [u8],
    style: Style,
    stem: &'x Stem,
    field: PhantomData<fn() -> T>,
}

impl<T, Stem: ?Sized> Clone for StemPart<'_, T, Stem> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, Stem: ?Sized> Copy for StemPart<'_, T, Stem> {}

impl<T: StartsWith<Stem>, Stem: ?Sized> Content for StemPart<'_, T, Stem> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        write_literal(self.literal, sink, 0);
        sink.tag(self.style);
        T::write_stem(self.stem, sink, self.style.mask());
    }
}

/// What `_equivalent` takes: text, or for a nullable field an `Option` of it too.
#[diagnostic::on_unimplemented(message = "`_equivalent` takes `&str`, or `Option<&str>` on a nullable field")]
pub trait TextArgument<'x, P> {
    /// The text, unless the argument is NULL.
    fn text(self) -> Option<&'x str>;
}

impl<'x, P, T: AsRef<str> + ?Sized> TextArgument<'x, P> for &'x T {
    fn text(self) -> Option<&'x str> {
        Some(self.as_ref())
    }
}

impl<'x> TextArgument<'x, Optional> for Option<&'x str> {
    fn text(self) -> Self {
        self
    }
}

/// The leading fields of a key `K`, whole. Every generated step dereferences to this.
pub struct Prefix<K, P> {
    parts: P,
    key: PhantomData<fn() -> K>,
}

impl<K, P: Copy> Clone for Prefix<K, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, P: Copy> Copy for Prefix<K, P> {}

/// Whole fields, and then a condition on the next one.
#[must_use = "this describes a range; call `range` or `encode_range` for it"]
pub struct Scan<K, P> {
    /// `None` where no key can match.
    edges: Option<[Edge<P>; 2]>,
    key: PhantomData<fn() -> K>,
}

impl<K, P: Copy> Clone for Scan<K, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, P: Copy> Copy for Scan<K, P> {}

impl<K, P: Content + Copy> Scan<K, P> {
    #[inline(always)]
    fn starting_with(prefix: Option<P>) -> Self {
        let edges = prefix.map(|prefix| [Edge { prefix, past: false }, Edge { prefix, past: true }]);
        Self { edges, key: PhantomData }
    }

    /// The keys that meet the condition.
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline(always)]
    pub fn range(&self) -> KeyRange {
        KeyRange::between(self.edges)
    }

    /// The same range, for a table of [`Key<K>`](crate::Key).
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn typed_range(&self) -> TypedRange<K> {
        TypedRange::from_untyped(&self.range())
    }

    /// The same range, held in `buf`. It never allocates.
    ///
    /// # Errors
    /// If `buf` is too short for both bounds. Then nothing is written.
    #[inline(always)]
    pub fn encode_range<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
        KeyRange::encode(self.edges, buf)
    }
}

impl<K, P: Content + Copy> Prefix<K, P> {
    /// The keys that start with these fields.
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline(always)]
    pub fn range(&self) -> KeyRange {
        Scan::<K, P>::starting_with(Some(self.parts)).range()
    }

    /// The same range, for a table of [`Key<K>`](crate::Key).
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn typed_range(&self) -> TypedRange<K> {
        TypedRange::from_untyped(&self.range())
    }

    /// The same range, held in `buf`. It never allocates.
    ///
    /// # Errors
    /// If `buf` is too short for both bounds. Then nothing is written.
    #[inline(always)]
    pub fn encode_range<'b>(&self, buf: &'b mut [u8]) -> Result<KeyRange<&'b [u8]>, Error> {
        Scan::<K, P>::starting_with(Some(self.parts)).encode_range(buf)
    }

    /// The bytes that those keys start with.
    #[cfg(feature = "alloc")]
    #[must_use]
    #[inline]
    pub fn to_vec(&self) -> Vec<u8> {
        sink::to_vec(&self.parts)
    }

    /// The same bytes, at the front of `buf`.
    ///
    /// # Errors
    /// If `buf` is too short. Then nothing is written.
    #[inline]
    pub fn encode<'b>(&self, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        sink::encode(&self.parts, buf)
    }
}

#[cfg(feature = "alloc")]
impl<K, P: Content + Copy, Step: core::ops::Deref<Target = Prefix<K, P>>> From<Step> for KeyRange {
    fn from(step: Step) -> Self {
        Prefix::range(&step)
    }
}

#[cfg(feature = "alloc")]
impl<K, P: Content + Copy> From<Scan<K, P>> for KeyRange {
    fn from(scan: Scan<K, P>) -> Self {
        scan.range()
    }
}

// Generated steps call the functions below. They are not methods, which `Deref` would offer to users.

/// The first step.
#[inline(always)]
pub fn whole_table<K: OrderedKey>() -> Prefix<K, Literal<'static>> {
    Prefix { parts: Literal(const { K::DESCRIPTION.literal() }), key: PhantomData }
}

/// A variant of an enum.
#[inline(always)]
pub fn variant<K, P>(prefix: Prefix<K, P>, rank: u32) -> Prefix<K, (P, Rank)> {
    Prefix { parts: (prefix.parts, Rank(rank)), key: PhantomData }
}

/// `field(value)`
#[inline(always)]
pub fn equal<'x, T: Field<C>, C, K, P>(
    prefix: Prefix<K, P>,
    literal: &'static [u8],
    order: Order,
    argument: Argument<'x, T, C>,
) -> Prefix<K, (P, Part<'x, T, C>)> {
    let value = T::Presence::operand(argument).map_or(Value::Null, Value::Exactly);
    Prefix { parts: (prefix.parts, Part { literal, style: Style::new(order, 0), value }), key: PhantomData }
}

/// `field_in(bounds)`
#[inline(always)]
pub fn within<'x, T: Field<C>, C, K, P: Copy>(
    prefix: Prefix<K, P>,
    literal: &'static [u8],
    order: Order,
    bounds: impl RangeBounds<Operand<'x, T, C>>,
) -> Scan<K, (P, Part<'x, T, C>)> {
    let (low, high) = (bounds.start_bound().cloned(), bounds.end_bound().cloned());
    let (first, last) = if order.is_descending() { (high, low) } else { (low, high) };
    let edge = |bound, is_last: bool| {
        let (value, past) = match bound {
            // As in SQL, a comparison with NULL holds for no row.
            Bound::Included(operand) | Bound::Excluded(operand) if T::is_null_operand(operand) => return None,
            Bound::Included(operand) => (Value::Exactly(operand), is_last),
            Bound::Excluded(operand) => (Value::Exactly(operand), !is_last),
            // The tag alone stands for every value, and keeps the NULLs out.
            Bound::Unbounded => (Value::Any, is_last),
        };
        Some(Edge { prefix: (prefix.parts, Part { literal, style: Style::new(order, 0).for_bound(), value }), past })
    };
    Scan { edges: edge(first, false).zip(edge(last, true)).map(Into::into), key: PhantomData }
}

/// `field_starts_with(stem)`
#[inline(always)]
pub fn starts_with<'x, T: StartsWith<Stem>, Stem: ?Sized, K, P: Content + Copy>(
    prefix: Prefix<K, P>,
    literal: &'static [u8],
    order: Order,
    stem: &'x Stem,
) -> Scan<K, (P, StemPart<'x, T, Stem>)> {
    let part = StemPart { literal, style: Style::new(order, 0), stem, field: PhantomData };
    Scan::starting_with(T::can_start_with(stem).then_some((prefix.parts, part)))
}

/// `field_equivalent(text)`. `C` is the collated codec, whatever the field's type.
#[inline(always)]
pub fn equivalent<'x, C, K, P: Content + Copy>(
    prefix: Prefix<K, P>,
    literal: &'static [u8],
    order: Order,
    text: Option<&'x str>,
) -> Scan<K, (P, Part<'x, &'static str, C>)>
where
    &'static str: Field<C, Operand<'x> = &'x str>,
{
    let value = text.map_or(Value::Null, Value::Exactly);
    Scan::starting_with(Some((prefix.parts, Part { literal, style: Style::new(order, 0).for_bound(), value })))
}
