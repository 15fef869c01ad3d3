//! A key's fields, as the start of conditions.

use core::{fmt, marker::PhantomData};
#[cfg(feature = "alloc")]
use {
    super::{Query, target::Target, values::Values},
    crate::{
        Field, OrderedKey,
        field::stem::Stem,
        layout::Slot,
        step::condition::{Argument, Equal, Equivalent, LentText, Operand, Starting, TextArgument, Typed, Within},
    },
    core::ops::RangeBounds,
};

/// A field of the key `K`, of the type `T`, from `Query::columns`. Each method takes what the field's
/// [step](crate::step) takes. `POSITION` counts the fields of its struct or variant from 0, and `VARIANT` counts an enum's
/// variants from 1.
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
pub struct Column<K, T, C, const POSITION: usize, const VARIANT: usize> {
    #[expect(clippy::type_complexity, reason = "it only names the three")]
    types: PhantomData<fn() -> (K, T, C)>,
}

impl<K, T, C, const POSITION: usize, const VARIANT: usize> Column<K, T, C, POSITION, VARIANT> {
    #[doc(hidden)]
    pub const __NEW: Self = Self { types: PhantomData };
}

impl<K, T, C, const POSITION: usize, const VARIANT: usize> Clone for Column<K, T, C, POSITION, VARIANT> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, T, C, const POSITION: usize, const VARIANT: usize> Copy for Column<K, T, C, POSITION, VARIANT> {}

impl<K, T, C, const POSITION: usize, const VARIANT: usize> fmt::Debug for Column<K, T, C, POSITION, VARIANT> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Column").field(&POSITION).finish()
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
impl<K: OrderedKey, T, C, const POSITION: usize, const VARIANT: usize> Column<K, T, C, POSITION, VARIANT> {
    const SLOT: &'static Slot = &{
        let (mut number, mut variant) = (POSITION, 1);
        while variant < VARIANT {
            number += K::DESCRIPTION.variants()[variant - 1].fields.len();
            variant += 1;
        }
        K::DESCRIPTION.slot(number)
    };

    pub(super) fn target(self) -> Target<K> {
        Target::of_slot(Self::SLOT)
    }

    fn descends(self) -> bool {
        Self::SLOT.field.options.order.is_descending()
    }
}

#[cfg(feature = "alloc")]
impl<K: OrderedKey, T: Field<C>, C, const POSITION: usize, const VARIANT: usize> Column<K, T, C, POSITION, VARIANT> {
    /// The field has this value. A nullable one takes an `Option`, and `is(None)` is SQL's `IS NULL`.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Flight { origin: String, #[key(desc, nulls_last)] delay: Option<i32> }
    ///
    /// let (f, key) = (Query::<Flight>::columns(), Flight { origin: "JFK".into(), delay: Some(75) }.to_vec());
    /// assert!(f.origin.is("JFK").and(f.delay.is(Some(75))).matches(&key)?);
    /// assert!(!f.delay.is(None).matches(&key)?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn is<'x>(self, value: Argument<'x, T, C>) -> Query<K>
    where
        T: 'x,
    {
        Query::meeting(Self::SLOT, Equal::<Typed<T, C>>::typed(value))
    }

    /// The field has one of these values, which may come in any order and may repeat. They are an iterator of what
    /// [`is`](Self::is) takes, a reference to a collection, or an array.
    ///
    /// ```
    /// use schottky::{OrderedKey, Query};
    ///
    /// #[derive(OrderedKey)]
    /// enum Status { Open, Doing, Done }
    /// #[derive(OrderedKey)]
    /// struct Issue { status: Status, label: String, owner: u64 }
    ///
    /// let (i, labels) = (Query::<Issue>::columns(), vec!["bug".to_owned()]);
    /// let query = i.status.any_of([Status::Open, Status::Doing]).and(i.label.any_of(&labels)).and(i.owner.any_of(1..4));
    /// assert!(query.matches(Issue { status: Status::Doing, label: "bug".into(), owner: 3 }.to_vec())?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn any_of<'x, Kind>(self, values: impl Values<'x, T, C, Kind>) -> Query<K> {
        values.any_of(self.target())
    }

    /// The field is within these bounds, which are in the order of the values, whatever the field's direction.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Flight { origin: String, #[key(desc, nulls_last)] delay: Option<i32> }
    ///
    /// let (f, key) = (Query::<Flight>::columns(), Flight { origin: "JFK".into(), delay: Some(75) }.to_vec());
    /// assert!(f.delay.within(60..120).and(f.origin.within("A".."K")).matches(&key)?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn within<'x>(self, bounds: impl RangeBounds<Operand<'x, T, C>>) -> Query<K>
    where
        T: 'x,
    {
        Query::meeting(Self::SLOT, Within::<Typed<T, C>>::typed(bounds, self.descends()))
    }

    /// The field starts with this text, these bytes or elements, or a nested key's step.
    ///
    /// ```
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct Flight { origin: String, #[key(desc, nulls_last)] delay: Option<i32> }
    ///
    /// let (f, key) = (Query::<Flight>::columns(), Flight { origin: "JFK".into(), delay: Some(75) }.to_vec());
    /// assert!(f.origin.starts_with("JF").matches(&key)?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn starts_with<A: Copy>(self, stem: A) -> Query<K>
    where
        T: Stem<A, C>,
    {
        Query::meeting(Self::SLOT, Starting::<T, C, A>::new(stem, self.descends()))
    }

    /// The field is equal to this text by its collation.
    ///
    /// ```
    /// # #[cfg(feature = "collation")] {
    /// # use schottky::{OrderedKey, Query};
    /// #[derive(OrderedKey)]
    /// struct User { #[key(collate = "uca1400_nfc_ai_ci")] name: String }
    ///
    /// let (u, key) = (Query::<User>::columns(), User { name: "Åsa".into() }.to_vec());
    /// assert!(u.name.equivalent("asa").matches(&key)? && !u.name.is("asa").matches(&key)?);
    /// # }
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn equivalent<'x>(self, text: impl TextArgument<'x, T::Presence>) -> Query<K>
    where
        C: Collates,
    {
        Query::meeting(Self::SLOT, Equivalent::<LentText<T, C>>::typed(text.text()))
    }
}
