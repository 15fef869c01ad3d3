//! `Option`: a field that can be NULL.

use super::{
    edge::Edge,
    prelude::*,
    presence::{NotNull, Optional},
    stem::Stem,
};

/// Makes `Option<T>` a field with the codec `$codec`, wherever `T` is one with the codec `$inner`. One impl cannot serve
/// every codec, since `via` applies to any type, options included.
macro_rules! optional {
    ([$($generics:tt)*] $codec:ty, $inner:ty) => {
        impl<T: Field<$inner, Presence: NotNull>, $($generics)*> Field<$codec> for Option<T> {
            const LAYOUT: Layout = T::LAYOUT;
            const TURNS_OPERAND: bool = T::TURNS_OPERAND;
            type Presence = Optional;
            type Operand<'x> = T::Operand<'x> where Self: 'x;

            inlined!(
                fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                    match self {
                        // A schema decides whether its column has a tag, and writes that itself.
                        Some(value) if style.is_untagged() => T::write_field(value, sink, style),
                        _ => T::write_option(self, sink, style.nullable()),
                    }
                }

                fn write_operand<'x, S: Sink>(operand: T::Operand<'x>, sink: &mut S, style: Style)
                where
                    Self: 'x,
                {
                    T::write_operand(operand, sink, style.nullable());
                }

                fn write_lent_text<S: Sink>(text: &str, sink: &mut S, style: Style) {
                    T::write_lent_text(text, sink, style.nullable());
                }
            );

            fn is_null_field(&self) -> bool {
                self.is_none()
            }
        }

        impl<'de, M, T: ReadField<'de, M, $inner>, $($generics)*> ReadField<'de, M, $codec> for Option<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                if style.is_untagged() {
                    return T::read_field(reader, mode, style).map(Some);
                }
                T::read_option(reader, mode, style.nullable())
            }
        }

        impl<T: Stem<A, $inner>, A, $($generics)*> Stem<A, $codec> for Option<T> {
            const FIXES_LITERALS: bool = T::FIXES_LITERALS;

            inlined!(
                fn stem_side(stem: A, is_last: bool) -> Option<Edge> {
                    T::stem_side(stem, is_last)
                }

                fn write_stem<S: Sink>(stem: A, is_last: bool, sink: &mut S, style: Style) {
                    T::write_stem(stem, is_last, sink, style.nullable());
                }
            );
        }
    };
}

#[cfg(feature = "collation")]
pub(crate) use optional;

optional!([] super::Plain, super::Plain);
optional!([Way, C] super::via::Via<Way, C, true>, super::via::Via<Way, C, false>);
