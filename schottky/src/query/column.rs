//! A key's fields, as the start of conditions.

use core::{fmt, marker::PhantomData};
#[cfg(feature = "alloc")]
use {
    super::{Query, target::Target},
    crate::{
        Field, OrderedKey,
        field::stem::Stem,
        layout::Slot,
        step::condition::{Argument, Equal, Equivalent, LentText, Operand, Starting, TextArgument, Typed, Within},
    },
    core::ops::RangeBounds,
};

/// A field of the key `K`, of the type `T`, from `Query::columns`. Each method takes what the field's
/// [step](crate::step) takes.
///
/// As in SQL, a NULL meets neither a condition on values nor its `!`. Nor does a key of another variant, if the field is
/// a variant's.
///
/// ```
/// use schottky::{OrderedKey, Query};
///
/// #[derive(OrderedKey)]
/// struct Flight { origin: String, #[key(nulls_last)] delay: Option<i32> }
///
/// let f = Query::<Flight>::columns();
/// let key = Flight { origin: "JFK".into(), delay: None }.to_vec();
/// assert!(f.origin.starts_with("J").and(f.delay.is(None)).matches(&key)?);
/// assert!(f.delay.any_of([Some(0), None]).matches(&key)?);
/// assert!(!f.delay.within(0..).matches(&key)? && !(!f.delay.within(0..)).matches(&key)?);
/// # Ok::<(), schottky::Error>(())
/// ```
///
/// # Panics
/// Each method does if an argument holds more than 128 recursive values inside one another, as no key can.
pub struct Column<K, T, C> {
    number: usize,
    #[expect(clippy::type_complexity, reason = "it only names the three")]
    types: PhantomData<fn() -> (K, T, C)>,
}

impl<K, T, C> Column<K, T, C> {
    #[doc(hidden)]
    #[must_use]
    pub const fn __new(number: usize) -> Self {
        Self { number, types: PhantomData }
    }
}

impl<K, T, C> Clone for Column<K, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, T, C> Copy for Column<K, T, C> {}

impl<K, T, C> fmt::Debug for Column<K, T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Column").field(&self.number).finish()
    }
}

/// A column of the key `K`, of any type: a [`Column`], or one from `schottky-schema`. It is not for implementing by hand.
#[cfg(feature = "alloc")]
pub trait ColumnOf<K> {
    #[doc(hidden)]
    fn __target(&self) -> Target<K>;
}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, T, C> ColumnOf<K> for Column<K, T, C> {
    fn __target(&self) -> Target<K> {
        Target::of_slot(&self.slot())
    }
}

#[cfg(feature = "alloc")]
impl<K, C: ColumnOf<K>> ColumnOf<K> for &C {
    fn __target(&self) -> Target<K> {
        C::__target(self)
    }
}

/// The codec of a field with `collate`.
#[cfg(feature = "alloc")]
#[diagnostic::on_unimplemented(
    message = "`equivalent` is for a field with `collate`",
    note = "for any other, use `is`"
)]
pub trait Collates {}

#[cfg(all(feature = "alloc", feature = "collation"))]
impl<C, const DETERMINISTIC: bool> Collates for crate::collation::private::Collated<C, DETERMINISTIC> {}

#[cfg(feature = "alloc")]
impl<Way, C: Collates, const OPTION: bool> Collates for crate::field::via::Via<Way, C, OPTION> {}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, T, C> Column<K, T, C> {
    fn slot(self) -> Slot {
        K::DESCRIPTION.slot(self.number)
    }

    fn descends(self) -> bool {
        self.slot().field.order.is_descending()
    }
}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, T: Field<C>, C> Column<K, T, C> {
    /// The field has this value. A nullable one takes an `Option`, and `is(None)` is SQL's `IS NULL`.
    pub fn is<'x>(self, value: Argument<'x, T, C>) -> Query<K>
    where
        T: 'x,
    {
        self.any_of([value])
    }

    /// The field has one of these values, which may come in any order and may repeat.
    pub fn any_of<'x>(self, values: impl IntoIterator<Item = Argument<'x, T, C>>) -> Query<K>
    where
        T: 'x,
    {
        self.__target().any_of(values.into_iter().map(Equal::<Typed<T, C>>::typed))
    }

    /// The field is within these bounds, which are in the order of the values, whatever the field's direction.
    pub fn within<'x>(self, bounds: impl RangeBounds<Operand<'x, T, C>>) -> Query<K>
    where
        T: 'x,
    {
        self.__target().meeting(Within::<Typed<T, C>>::typed(bounds, self.descends()))
    }

    /// The field starts with this text, these bytes or elements, or a nested key's step.
    pub fn starts_with<A: Copy>(self, stem: A) -> Query<K>
    where
        T: Stem<A, C>,
    {
        self.__target().meeting(Starting::<T, C, A>::new(stem, self.descends()))
    }

    /// The field is equal to this text by its collation.
    pub fn equivalent<'x>(self, text: impl TextArgument<'x, T::Presence>) -> Query<K>
    where
        C: Collates,
    {
        self.__target().meeting(Equivalent::<LentText<T, C>>::typed(text.text()))
    }
}
