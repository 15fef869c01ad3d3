//! Conditions on one field, which steps and queries share.
//!
//! Each holds between two *edges*. An edge is some bytes and a side: just before them, or just past all that start with them.

use crate::{
    Field,
    field::{
        edge::Edge,
        presence::{Optional, Presence},
        stem::Stem,
    },
    format::{Sink, Style},
};
use core::{marker::PhantomData, ops::Bound};

/// What a step takes for a value of a field.
pub type Operand<'x, T, C> = <T as Field<C>>::Operand<'x>;

/// What a step takes for a field: an `Option` of the operand, if the field is one.
pub type Argument<'x, T, C> = <<T as Field<C>>::Presence as Presence>::Argument<Operand<'x, T, C>>;

/// A condition. `is_last` chooses between its two edges, in the order of the keys.
pub trait Condition: Copy {
    /// Whether it holds for one value alone, so that both edges have that value's bytes.
    const IS_WHOLE: bool = false;

    /// Whether both its edges hold every literal inside the field.
    const FIXES_LITERALS: bool = Self::IS_WHOLE;

    /// Whether it compares with NULL, so that as in SQL, neither it nor its opposite holds for any row.
    fn is_unknown(&self) -> bool {
        false
    }

    /// The side of the edge, or `None` if the condition holds for no value.
    fn side(&self, is_last: bool, is_raw: bool) -> Option<Edge>;

    /// Writes the bytes of the edge.
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, style: Style);
}

/// A value that a field is compared with.
pub trait Comparand: Copy {
    /// Writes it as the field, or as a bound of it.
    fn write<S: Sink>(self, sink: &mut S, style: Style);

    /// Whether it is written as NULL, as an `Option` inside a wrapper can be.
    fn is_null(self) -> bool;
}

/// The operand of a typed field.
pub struct Typed<'x, T: Field<C> + 'x, C>(pub Operand<'x, T, C>);

impl<T: Field<C>, C> Clone for Typed<'_, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Field<C>, C> Copy for Typed<'_, T, C> {}

impl<T: Field<C>, C> Comparand for Typed<'_, T, C> {
    #[inline(always)]
    fn write<S: Sink>(self, sink: &mut S, style: Style) {
        T::write_operand(self.0, sink, style);
    }

    #[inline(always)]
    fn is_null(self) -> bool {
        T::is_null_operand(self.0)
    }
}

/// The side of an edge at one value. A `raw` value has no terminator, so past all that start with it would take in longer
/// values. That edge lies before the next string instead, whose zero [`write_value_edge`] adds.
#[inline(always)]
fn value_side(side: Edge, is_raw: bool) -> Edge {
    Edge::including(side.is_past && !is_raw)
}

#[inline(always)]
fn write_value_edge<S: Sink>(value: impl Comparand, side: Edge, sink: &mut S, style: Style) {
    value.write(sink, style);
    if style.is_raw::<S::Format>() && side.is_past {
        sink.put([0], 0);
    }
}

/// The field is this value, or NULL for `None`.
#[derive(Clone, Copy)]
pub struct Equal<V>(pub Option<V>);

impl<'x, T: Field<C>, C> Equal<Typed<'x, T, C>> {
    #[inline(always)]
    pub(crate) fn typed(argument: Argument<'x, T, C>) -> Self {
        Self(T::Presence::operand(argument).map(Typed))
    }
}

impl<V: Comparand> Condition for Equal<V> {
    const IS_WHOLE: bool = true;

    #[inline(always)]
    fn side(&self, is_last: bool, is_raw: bool) -> Option<Edge> {
        Some(value_side(Edge::including(is_last), is_raw))
    }

    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, style: Style) {
        match self.0 {
            Some(value) => write_value_edge(value, Edge::including(is_last), sink, style),
            None => sink.null(style),
        }
    }
}

/// The field is equal to this text by its collation, or is NULL for `None`.
#[derive(Clone, Copy)]
pub struct Equivalent<V>(pub Option<V>);

impl<V: Comparand> Condition for Equivalent<V> {
    #[inline(always)]
    fn side(&self, is_last: bool, _: bool) -> Option<Edge> {
        Some(Edge::including(is_last))
    }

    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, style: Style) {
        Equal(self.0).write_edge(is_last, sink, style.for_bound());
    }
}

/// The field is within these bounds, which are in the order of the keys.
#[derive(Clone, Copy)]
pub struct Within<V>([Bound<V>; 2]);

impl<V> Within<V> {
    /// From bounds in the order of the values.
    #[inline(always)]
    pub fn new(low: Bound<V>, high: Bound<V>, descends: bool) -> Self {
        Self(if descends { [high, low] } else { [low, high] })
    }
}

impl<'x, T: Field<C>, C> Within<Typed<'x, T, C>> {
    #[inline(always)]
    pub(crate) fn typed(bounds: impl core::ops::RangeBounds<Operand<'x, T, C>>, descends: bool) -> Self {
        let [low, high] = [bounds.start_bound(), bounds.end_bound()].map(|bound| bound.cloned().map(Typed));
        Self::new(low, high, descends != T::TURNS_OPERAND)
    }
}

impl<V: Comparand> Within<V> {
    #[inline(always)]
    fn edge(&self, is_last: bool) -> (Option<V>, Edge) {
        match self.0[usize::from(is_last)] {
            Bound::Included(value) => (Some(value), Edge::including(is_last)),
            Bound::Excluded(value) => (Some(value), Edge::including(!is_last)),
            Bound::Unbounded => (None, Edge::including(is_last)),
        }
    }
}

impl<V: Comparand> Condition for Within<V> {
    fn is_unknown(&self) -> bool {
        self.side(false, false).and(self.side(true, false)).is_none()
    }

    #[inline(always)]
    fn side(&self, is_last: bool, is_raw: bool) -> Option<Edge> {
        match self.edge(is_last) {
            (Some(value), side) => (!value.is_null()).then_some(value_side(side, is_raw)),
            (None, side) => Some(side),
        }
    }

    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, style: Style) {
        match self.edge(is_last) {
            (Some(value), side) => write_value_edge(value, side, sink, style.for_bound()),
            // The tag alone stands for every value, and keeps the NULLs out.
            (None, _) => sink.tag(style),
        }
    }
}

/// The field, a `T`, starts with this stem.
pub struct Starting<T, C, A> {
    stem: A,
    descends: bool,
    field: PhantomData<fn() -> (T, C)>,
}

impl<T, C, A> Starting<T, C, A> {
    /// `descends` is the field's direction.
    #[inline(always)]
    pub fn new(stem: A, descends: bool) -> Self {
        Self { stem, descends, field: PhantomData }
    }
}

impl<T, C, A: Copy> Clone for Starting<T, C, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, C, A: Copy> Copy for Starting<T, C, A> {}

impl<T: Stem<A, C>, C, A: Copy> Condition for Starting<T, C, A> {
    const FIXES_LITERALS: bool = T::FIXES_LITERALS;

    #[inline(always)]
    fn side(&self, is_last: bool, _: bool) -> Option<Edge> {
        T::stem_side(self.stem, is_last != self.descends).map(|side| if self.descends { side.opposite() } else { side })
    }

    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, style: Style) {
        T::write_stem(self.stem, is_last != self.descends, sink, style);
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

/// Text for a collated field of the type `T`, whatever that takes as an operand.
pub struct LentText<'x, T, C>(&'x str, PhantomData<fn() -> (T, C)>);

impl<T, C> Clone for LentText<'_, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, C> Copy for LentText<'_, T, C> {}

impl<'x, T, C> Equivalent<LentText<'x, T, C>> {
    #[inline(always)]
    pub(crate) fn typed(text: Option<&'x str>) -> Self {
        Self(text.map(|text| LentText(text, PhantomData)))
    }
}

impl<T: Field<C>, C> Comparand for LentText<'_, T, C> {
    #[inline(always)]
    fn write<S: Sink>(self, sink: &mut S, style: Style) {
        T::write_lent_text(self.0, sink, style);
    }

    #[inline(always)]
    fn is_null(self) -> bool {
        false
    }
}
