//! `via` and `with`: a foreign type, stored as one of ours.

use super::{
    Plain, Presence,
    prelude::*,
    stem::{Stem, stems_of},
};
use crate::ErrorKind;
use core::marker::PhantomData;

/// Stores a `T`, which may be any crate's type, as a field of another type. Name it with `#[key(with = ..)]`.
///
/// The two functions must be each other's inverse and give the same answer each time. The field sorts as `Stored` does.
/// On an `Option<T>` the adapter applies to `T`, and steps take `&T`. [`adapters`](crate::adapters) has some ready made.
///
/// ```
/// use schottky::{Adapter, OrderedKey};
/// use std::num::Wrapping;
///
/// struct Unwrapped;
///
/// impl Adapter<Wrapping<u32>> for Unwrapped {
///     type Stored = u32;
///     fn store(value: &Wrapping<u32>) -> u32 { value.0 }
///     fn load(stored: u32) -> Option<Wrapping<u32>> { Some(Wrapping(stored)) }
/// }
///
/// #[derive(OrderedKey)]
/// struct Packet { #[key(with = Unwrapped)] serial: Wrapping<u32> }
///
/// let key = Packet { serial: Wrapping(7) }.to_vec();
/// assert!(Packet::prefix().serial(&Wrapping(7)).range().contains(&key));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an adapter for `{T}`",
    note = "write `impl schottky::Adapter<{T}> for {Self}`; on an `Option`, the adapter is for what it holds"
)]
pub trait Adapter<T> {
    /// The field that the key holds.
    type Stored;

    /// What to store for `value`.
    fn store(value: &T) -> Self::Stored;

    /// The value that was stored as `stored`. `None` is a decoding error.
    fn load(stored: Self::Stored) -> Option<T>;

    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __lend(_value: &T) -> Option<Lent<'_>> {
        None
    }
}

/// What would be stored, where the value holds that already.
pub enum Lent<'a> {
    /// For a stored `String`.
    Text(&'a str),
    /// For a stored `Vec<u8>`.
    Bytes(&'a [u8]),
}

/// A way to store an `F`.
#[diagnostic::on_unimplemented(
    message = "a `{F}` cannot be stored this way",
    label = "no conversion from this type",
    note = "`via = Type` needs `impl From<&{F}> for Type`; where the orphan rule forbids that, use `with = ..` and an `Adapter<{F}>`",
    note = "for text and bytes, `with = schottky::adapters::AsText` and `AsBytes` are ready made"
)]
pub trait Stores<F> {
    /// The field that the key holds.
    type Stored;
    /// As [`Adapter::store`].
    fn store(value: &F) -> Self::Stored;
    /// What `store` would give, borrowed from `value`, if it holds that already.
    fn lend(value: &F) -> Option<Lent<'_>>;
}

/// A way to store an `F` that can also load it.
pub trait Loads<F>: Stores<F> {
    /// As [`Adapter::load`].
    fn load(stored: Self::Stored) -> Option<F>;
}

/// The way of `via = Stored`.
pub struct Converted<Stored>(PhantomData<Stored>);

// The compiler crashes when it tries to explain a missing `From<&F>` for an `F` that has `Deref`.
#[diagnostic::do_not_recommend]
impl<F, Stored: for<'f> From<&'f F>> Stores<F> for Converted<Stored> {
    type Stored = Stored;

    inlined!(
        fn store(value: &F) -> Stored {
            value.into()
        }

        fn lend(_: &F) -> Option<Lent<'_>> {
            None
        }
    );
}

impl<F: TryFrom<Stored>, Stored: for<'f> From<&'f F>> Loads<F> for Converted<Stored> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(stored: Stored) -> Option<F> {
        F::try_from(stored).ok()
    }
}

/// The way of `with = A`.
pub struct Adapted<A>(PhantomData<A>);

impl<F, A: Adapter<F>> Stores<F> for Adapted<A> {
    type Stored = A::Stored;

    inlined!(
        fn store(value: &F) -> A::Stored {
            A::store(value)
        }

        fn lend(value: &F) -> Option<Lent<'_>> {
            A::__lend(value)
        }
    );
}

impl<F, A: Adapter<F>> Loads<F> for Adapted<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(stored: A::Stored) -> Option<F> {
        A::load(stored)
    }
}

/// The codec that stores a field in some `Way`, as a field with the codec `C`. With `OPTION`, the field is an `Option`
/// and the way applies to what it holds.
pub struct Via<Way, C, const OPTION: bool>(PhantomData<(Way, C)>);

impl<F, Way: Stores<F, Stored: Field<C>>, C> Field<Via<Way, C, false>> for F {
    const LAYOUT: Layout = Way::Stored::LAYOUT;
    const TURNS_OPERAND: bool = Way::Stored::TURNS_OPERAND;
    type Presence = <<Way::Stored as Field<C>>::Presence as Presence>::Wrapped;
    type Operand<'x>
        = &'x F
    where
        F: 'x;

    inlined!(
        fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
            match Way::lend(self) {
                Some(Lent::Text(text)) => Way::Stored::write_lent_text(text, sink, style),
                Some(Lent::Bytes(bytes)) => sink.string(bytes, style),
                None => Way::store(self).write_field(sink, style),
            }
        }

        fn write_operand<'x, S: Sink>(operand: &'x F, sink: &mut S, style: Style)
        where
            F: 'x,
        {
            Field::<Via<Way, C, false>>::write_field(operand, sink, style);
        }

        fn write_lent_text<S: Sink>(text: &str, sink: &mut S, style: Style) {
            Way::Stored::write_lent_text(text, sink, style);
        }

        fn is_null_field(&self) -> bool {
            Way::Stored::ELEMENT.nullable && Way::store(self).is_null_field()
        }

        fn is_null_operand<'x>(operand: &'x F) -> bool
        where
            F: 'x,
        {
            Field::<Via<Way, C, false>>::is_null_field(operand)
        }
    );
}

impl<'de, M, T, Way: Loads<T, Stored: ReadField<'de, M, C>>, C> ReadField<'de, M, Via<Way, C, false>> for T {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let start = *reader;
        Way::load(Way::Stored::read_field(reader, mode, style)?).ok_or_else(|| start.fault(ErrorKind::ConversionFailed))
    }
}

impl<F, Way: Stores<F, Stored: Stem<A>>, A> Stem<A, Via<Way, Plain, false>> for F {
    stems_of!(Way::Stored);
}

/// `<IsOption<T>>::ANSWER` tells whether `T` is an `Option`, even under an alias: the inherent constant wins over the
/// trait's.
pub struct IsOption<T: ?Sized>(PhantomData<T>);

impl<T> IsOption<Option<T>> {
    /// True: this is an `Option`.
    pub const ANSWER: bool = true;
}

/// See [`IsOption`].
pub trait NotOption {
    /// False: this is no `Option`.
    const ANSWER: bool = false;
}

impl<T: ?Sized> NotOption for IsOption<T> {}
