//! The lists that `any_of` takes.
//!
//! Each kind has a marker of its own, and no list is of two kinds, so the compiler infers the marker. Only the first kind
//! can be a list whose items have no known type, such as `[]` or `[None]`, so those are inferred too.

use super::{Query, target::Target};
use crate::{
    Field,
    format::{Sink, Style},
    step::condition::{Argument, Comparand, Equal, Typed},
};
use alloc::{string::String, vec::Vec};
use core::{marker::PhantomData, slice};

/// A list of values for a field of the type `T`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of values for a field of the type `{T}`",
    note = "`any_of` takes an iterator of what `is` takes, or a reference to a collection of the values"
)]
pub trait Values<'x, T, C, Kind> {
    fn any_of<K>(self, column: Target<K>) -> Query<K>;
}

/// The items are what `is` takes.
pub enum Arguments {}

#[diagnostic::do_not_recommend]
impl<'x, T: Field<C> + 'x, C, I: IntoIterator<Item = Argument<'x, T, C>>> Values<'x, T, C, Arguments> for I {
    fn any_of<K>(self, column: Target<K>) -> Query<K> {
        column.any_of(self.into_iter().map(Equal::<Typed<T, C>>::typed))
    }
}

/// An item of a list that can be borrowed as the argument `A`, as a `String` is as `&str`.
pub trait Lends<'x, A> {
    fn lend(&'x self) -> A;
}

impl<A: Copy> Lends<'_, A> for A {
    fn lend(&self) -> A {
        *self
    }
}

impl<'x> Lends<'x, &'x str> for String {
    fn lend(&self) -> &str {
        self
    }
}

impl<'x> Lends<'x, Option<&'x str>> for Option<String> {
    fn lend(&self) -> Option<&str> {
        self.as_deref()
    }
}

impl<'x, E> Lends<'x, &'x [E]> for Vec<E> {
    fn lend(&self) -> &[E] {
        self
    }
}

/// A reference to a collection, or a slice's iterator, whose items lend what `is` takes.
pub enum Lent {}

#[diagnostic::do_not_recommend]
impl<'x, T: Field<C> + 'x, C, V: Lends<'x, Argument<'x, T, C>> + 'x, L: ?Sized> Values<'x, T, C, Lent> for &'x L
where
    &'x L: IntoIterator<Item = &'x V>,
{
    fn any_of<K>(self, column: Target<K>) -> Query<K> {
        Values::<T, C, Arguments>::any_of(self.into_iter().map(V::lend), column)
    }
}

#[diagnostic::do_not_recommend]
impl<'x, T: Field<C> + 'x, C, V: Lends<'x, Argument<'x, T, C>>> Values<'x, T, C, Lent> for slice::Iter<'x, V> {
    fn any_of<K>(self, column: Target<K>) -> Query<K> {
        Values::<T, C, Arguments>::any_of(self.map(V::lend), column)
    }
}

/// An array of the field's own values, where `is` takes a reference to one.
pub enum Owned {}

/// Implemented by `&T` alone.
pub trait ReferenceTo<T> {}

impl<T> ReferenceTo<T> for &T {}

/// The lengths of an [`Owned`] array. It is never 0, which leaves `[]` to [`Arguments`].
pub trait SomeLength {}

macro_rules! lengths {
    ($($len:literal)*) => { $(impl SomeLength for [(); $len] {})* };
}
lengths!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

struct Whole<'v, T, C>(&'v T, PhantomData<fn() -> C>);

impl<T, C> Clone for Whole<'_, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, C> Copy for Whole<'_, T, C> {}

impl<T: Field<C>, C> Comparand for Whole<'_, T, C> {
    fn write<S: Sink>(self, sink: &mut S, style: Style) {
        self.0.write_field(sink, style);
    }

    fn is_null(self) -> bool {
        self.0.is_null_field()
    }
}

#[diagnostic::do_not_recommend]
impl<'x, T: Field<C> + 'x, C, const N: usize> Values<'x, T, C, Owned> for [T; N]
where
    Argument<'x, T, C>: ReferenceTo<T>,
    [(); N]: SomeLength,
{
    fn any_of<K>(self, column: Target<K>) -> Query<K> {
        column.any_of(self.iter().map(|value| Equal(Some(Whole::<T, C>(value, PhantomData)))))
    }
}
