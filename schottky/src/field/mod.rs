//! Fields, and the language's own types as fields.
//!
//! A type states what it is made of once, as calls on a [`Sink`], which measures or writes in either format. It reads
//! that back through a [`Reader`](crate::format::Reader).

pub mod adapters;
pub(crate) mod compare;
pub(crate) mod edge;
pub(crate) mod fixed;
pub(crate) mod lend;
pub(crate) mod list;
mod number;
pub(crate) mod option;
pub(crate) mod presence;
pub(crate) mod read;
pub(crate) mod sorted;
pub(crate) mod stem;
pub(crate) mod string;
mod tuple;
pub(crate) mod via;
pub(crate) mod wrapper;

/// What an impl of [`Field`] names.
pub(crate) mod prelude {
    pub(crate) use super::{Field, WritePlain, operand, read::ReadField};
    pub(crate) use crate::{
        error::Fault,
        format::{Format, Reader, Sink, Style},
        layout::Layout,
    };
}

pub use read::{BorrowedField, OwnedField};
pub use sorted::OrdField;
pub use via::Adapter;

use crate::{
    format::{Sink, Style},
    layout::{Element, Layout},
};
use presence::Presence;

/// The codec of a field that has no `via`, `with` or `collate`.
#[doc(hidden)]
pub enum Plain {}

/// A type that can be a field of a key.
///
/// Use it as a bound, with no parameter. To make a type of your own a field, derive `OrderedKey` for it, perhaps with
/// `#[key(transparent)]`, or store it through an [`Adapter`]; the trait's items are not for implementing by hand.
///
/// ```
/// use schottky::{Field, OrderedKey};
///
/// #[derive(OrderedKey)]
/// struct Index<T> { #[key(nulls_last)] value: T, row: u64 }
///
/// fn entry<T: Field>(value: T, row: u64) -> Vec<u8> {
///     Index { value, row }.to_vec()
/// }
/// assert!(entry(Some("Ada"), 2) < entry(None::<&str>, 1));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a key with these attributes",
    label = "not a key field",
    note = "for a type of your own, add `#[derive(OrderedKey)]`; for another crate's, turn on schottky's feature of that name, or store it with `#[key(with = ..)]`",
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

    inlined!(
        /// Writes an `Option<Self>`. A type overrides this to do without the branch on NULL.
        #[doc(hidden)]
        fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style)
        where
            Self: Sized,
        {
            Self::write_optional_ref(&option.as_ref(), sink, style);
        }

        /// Writes an `Option<&Self>`.
        #[doc(hidden)]
        fn write_optional_ref<S: Sink>(option: &Option<&Self>, sink: &mut S, style: Style) {
            match option {
                Some(value) => Self::write_field(value, sink, style),
                None => sink.null(style),
            }
        }

        /// `Some` for `u8` alone, whose sequences are byte strings and not lists.
        #[doc(hidden)]
        fn sequence_as_bytes(_sequence: &[Self]) -> Option<&[u8]>
        where
            Self: Sized,
        {
            None
        }
    );

    #[doc(hidden)]
    const IS_BYTE: bool = false;

    /// Whether the field runs against the order of its operand, as `Reverse` does.
    #[doc(hidden)]
    const TURNS_OPERAND: bool = false;

    /// Writes `text` as this type would write its own. An adapter uses it to spare a `String`.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_lent_text<S: Sink>(text: &str, sink: &mut S, style: Style) {
        sink.string(text.as_bytes(), style);
    }

    /// `Some` for plain text and bytes, which sort as these bytes do.
    #[doc(hidden)]
    #[inline]
    fn as_field_string(&self) -> Option<&[u8]> {
        None
    }
}

/// Names the plain codec, which a method call cannot infer.
pub(crate) trait WritePlain: Field {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_plain<S: Sink>(&self, sink: &mut S, style: Style) {
        self.write_field(sink, style);
    }
}

impl<T: Field + ?Sized> WritePlain for T {}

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
        fn write_operand<'x, S: $crate::format::Sink>(
            $name: $operand,
            sink: &mut S,
            style: $crate::format::Style,
        ) where
            Self: 'x,
        {
            <$writer as $crate::field::Field>::write_field($borrowed, sink, style);
        }
    };
}
pub(crate) use operand;
