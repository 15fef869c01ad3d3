//! References, pointers and `Reverse`: fields that are what they hold.

use super::{Plain, edge::Edge, prelude::*, stem::Stem, string::Text};
use core::cmp::Reverse;

/// The items of a [`Field`] that is the `T` that `$inner` reaches in `$outer`, in the style that `$turn` makes.
macro_rules! as_its_content {
    ($codec:ty, |$outer:ident| $inner:expr, $turn:expr) => {
        type Presence = T::Presence;
        type Operand<'x>
            = T::Operand<'x>
        where
            Self: 'x;

        inlined!(
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                let $outer = self;
                <T as Field<$codec>>::write_field($inner, sink, $turn(style));
            }

            fn write_operand<'x, S: Sink>(operand: T::Operand<'x>, sink: &mut S, style: Style)
            where
                Self: 'x,
            {
                T::write_operand(operand, sink, $turn(style));
            }

            fn write_lent_text<S: Sink>(text: &str, sink: &mut S, style: Style) {
                T::write_lent_text(text, sink, $turn(style));
            }

            fn is_null_field(&self) -> bool {
                let $outer = self;
                <T as Field<$codec>>::is_null_field($inner)
            }

            fn is_null_operand<'x>(operand: T::Operand<'x>) -> bool
            where
                Self: 'x,
            {
                T::is_null_operand(operand)
            }
        );
    };
}
#[cfg(feature = "collation")]
pub(crate) use as_its_content;

/// Makes a field of a pointer to a `T`, where `T` has the bounds in the brackets.
macro_rules! pointer_field {
    ([$($bounds:tt)*] $type:ty $(, $more:item)?) => {
        impl<T: Field $($bounds)*> Field for $type {
            const LAYOUT: Layout = T::LAYOUT;
            const TURNS_OPERAND: bool = T::TURNS_OPERAND;
            as_its_content!(Plain, |pointer| pointer, core::convert::identity);

            #[inline]
            fn as_field_string(&self) -> Option<&[u8]> {
                T::as_field_string(self)
            }

            $($more)?
        }
    };
}

/// Gives a pointer the stems and the collations of what it points to.
macro_rules! points_to_text {
    ([$($bounds:tt)*] $type:ty) => {
        impl<T: Stem<A> + ?Sized $($bounds)*, A> Stem<A> for $type {
            $crate::field::stem::stems_of!(T);
        }

        impl<T: Text + ?Sized $($bounds)*> Text for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_text(&self) -> &str {
                T::as_text(self)
            }
        }
    };
}

pointer_field!([+ ?Sized] &T,
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_option<S: Sink>(option: &Option<Self>, sink: &mut S, style: Style) {
        T::write_optional_ref(option, sink, style);
    }
);
points_to_text!([] & T);

#[cfg(feature = "alloc")]
mod owned {
    use super::*;
    use alloc::{
        borrow::{Cow, ToOwned},
        boxed::Box,
        rc::Rc,
    };

    macro_rules! owning_pointer {
        ($pointer:ident) => {
            points_to_text!([] $pointer<T>);

            impl<'de, M, T: ReadField<'de, M>> ReadField<'de, M> for $pointer<T> {
                #[inline]
                fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                    T::read_field(reader, mode, style).map(Self::new)
                }
            }

            impl<'de, M> ReadField<'de, M> for $pointer<str> {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
                    reader.string(style).map(Self::from)
                }
            }

            impl<'de, M, T: ReadField<'de, M>> ReadField<'de, M> for $pointer<[T]> {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                    T::read_vec(reader, mode, style).map(Self::from)
                }
            }
        };
    }

    // `Box` and `Cow` of `str` and of slices are with the strings and the lists.
    pointer_field!([] Box<T>);
    owning_pointer!(Box);
    pointer_field!([+ ?Sized] Rc<T>);
    owning_pointer!(Rc);
    #[cfg(target_has_atomic = "ptr")]
    const _: () = {
        use alloc::sync::Arc;
        pointer_field!([+ ?Sized] Arc<T>);
        owning_pointer!(Arc);
    };
    pointer_field!([+ Clone] Cow<'_, T>);
    points_to_text!([+ ToOwned] Cow<'_, T>);

    impl<'de, M, T: ReadField<'de, M> + Clone> ReadField<'de, M> for Cow<'_, T> {
        #[inline]
        fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
            T::read_field(reader, mode, style).map(Cow::Owned)
        }
    }
}

/// Makes `Reverse<T>` a field with each codec that `T` is one with.
macro_rules! reversible {
    ([$($generics:tt)*] $codec:ty) => {
        impl<T: Field<$codec>, $($generics)*> Field<$codec> for core::cmp::Reverse<T> {
            const LAYOUT: Layout = Layout::Reversed(&T::LAYOUT);
            const TURNS_OPERAND: bool = !T::TURNS_OPERAND;
            as_its_content!($codec, |reverse| &reverse.0, Style::reversed);
        }

        impl<'de, M, T: ReadField<'de, M, $codec>, $($generics)*> ReadField<'de, M, $codec> for core::cmp::Reverse<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                T::read_field(reader, mode, style.reversed()).map(Self)
            }
        }
    };
}
#[cfg(feature = "collation")]
pub(crate) use reversible;

reversible!([] Plain);

impl<T: Stem<A>, A> Stem<A> for Reverse<T> {
    const FIXES_LITERALS: bool = T::FIXES_LITERALS;

    inlined!(
        fn stem_side(stem: A, is_last: bool) -> Option<Edge> {
            T::stem_side(stem, !is_last).map(Edge::opposite)
        }

        fn write_stem<S: Sink>(stem: A, is_last: bool, sink: &mut S, style: Style) {
            T::write_stem(stem, !is_last, sink, style.reversed());
        }
    );
}
