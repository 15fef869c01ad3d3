//! Fields: a presence tag and a payload, for the language's own types.
//!
//! A type states its layout once, as calls on a [`Sink`], which either measures or writes. It reads the layout back
//! through a [`Reader`](reader::Reader), which hides how deeply the value is nested.

pub(crate) mod bytes;
mod escaped;
pub(crate) mod fixed;
pub(crate) mod layout;
pub(crate) mod list;
mod measure;
mod number;
pub(crate) mod option;
pub(crate) mod presence;
pub(crate) mod read;
pub(crate) mod reader;
pub(crate) mod sink;
pub(crate) mod style;
mod tuple;
pub(crate) mod via;
mod words;
pub(crate) mod write;

use layout::{Element, Layout};
use presence::Presence;
pub use read::{BorrowedField, OwnedField};
use sink::Sink;
pub use style::Order;
use style::Style;

/// The codec of a field that has no `via` and no `collate`.
#[doc(hidden)]
pub enum Plain {}

/// A type that can be a field of a key.
///
/// Use it as a bound, with no parameter. To make a type of your own a field, derive `OrderedKey` for it, perhaps with
/// `#[key(transparent)]`, or store it with `#[key(via = ..)]`; the trait's items are not for implementing by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a key with these attributes",
    label = "not a key field",
    note = "for a type of your own, add `#[derive(OrderedKey)]`; for another crate's, turn on schottky's feature of that name, or store it with `#[key(via = ..)]`",
    note = "`usize` and `isize` vary in width, so use `u64` or `i64`; `collate` is for text only"
)]
pub trait Field<C = Plain> {
    #[doc(hidden)]
    const LAYOUT: Layout;

    #[doc(hidden)]
    type Presence: Presence;

    /// What a typed prefix takes for a value that is not NULL.
    #[doc(hidden)]
    type Operand<'x>: Copy
    where
        Self: 'x;

    /// Writes the tag and the payload.
    #[doc(hidden)]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style);

    #[doc(hidden)]
    fn write_operand<'x, S: Sink>(operand: Self::Operand<'x>, sink: &mut S, style: Style)
    where
        Self: 'x;

    #[doc(hidden)]
    const ELEMENT: Element = Element { nullable: Self::Presence::NULLABLE, layout: Self::LAYOUT };

    #[doc(hidden)]
    fn is_null_field(&self) -> bool {
        false
    }

    /// Only a transparent newtype around an `Option` has an operand that can be NULL.
    #[doc(hidden)]
    fn is_null_operand<'x>(_operand: Self::Operand<'x>) -> bool
    where
        Self: 'x,
    {
        false
    }

    /// The layout of `Option<Self>`. A type overrides it to do without the branch.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style)
    where
        Self: Sized,
    {
        Self::write_optional_ref(&option.as_ref(), sink, style);
    }

    /// The same for `Option<&Self>`.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_optional_ref<S: Sink>(option: &Option<&Self>, sink: &mut S, style: Style) {
        match option {
            Some(value) => Self::write_field(value, sink, style),
            None => sink.null(style),
        }
    }

    /// `Some` for `u8` alone, whose sequences are byte strings and not lists.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sequence_as_bytes(_sequence: &[Self]) -> Option<&[u8]>
    where
        Self: Sized,
    {
        None
    }

    #[doc(hidden)]
    const IS_BYTE: bool = false;
}

/// A [`Field`] that is never NULL. Generic code needs this bound for a type parameter that a key holds in an `Option`, or
/// with no `nulls_first` or `nulls_last`.
pub trait NotNullField: Field<Presence: presence::NotNull> {}

impl<T: Field<Presence: presence::NotNull> + ?Sized> NotNullField for T {}

/// The items of a [`Field`] that is never NULL, given how a typed prefix takes it: `by value`, `by reference`, or
/// `as` a reference to the type that it dereferences to.
macro_rules! operand {
    (by value) => {
        $crate::field::operand!(@ Self, |operand| Self, &operand);
    };
    (by reference) => {
        $crate::field::operand!(@ &'x Self, |operand| Self, operand);
    };
    (as $target:ty) => {
        $crate::field::operand!(@ &'x $target, |operand| $target, operand);
    };
    (@ $operand:ty, |$name:ident| $writer:ty, $borrowed:expr) => {
        type Presence = $crate::field::presence::Required;
        type Operand<'x> = $operand where Self: 'x;

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn write_operand<'x, S: $crate::field::sink::Sink>(
            $name: $operand,
            sink: &mut S,
            style: $crate::field::style::Style,
        ) where
            Self: 'x,
        {
            <$writer as $crate::field::Field>::write_field($borrowed, sink, style);
        }
    };
}
pub(crate) use operand;

impl<T: Field + ?Sized> Field for &T {
    const LAYOUT: Layout = T::LAYOUT;
    type Presence = T::Presence;
    type Operand<'x>
        = T::Operand<'x>
    where
        Self: 'x;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        T::write_field(self, sink, style);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_operand<'x, S: Sink>(operand: T::Operand<'x>, sink: &mut S, style: Style)
    where
        Self: 'x,
    {
        T::write_operand(operand, sink, style);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
        T::write_optional_ref(option, sink, style);
    }

    fn is_null_field(&self) -> bool {
        T::is_null_field(self)
    }

    fn is_null_operand<'x>(operand: T::Operand<'x>) -> bool
    where
        Self: 'x,
    {
        T::is_null_operand(operand)
    }
}
