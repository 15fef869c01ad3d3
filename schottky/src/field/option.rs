//! `Option`: a field that can be NULL.

use super::{
    Field,
    bytes::StartsWith,
    layout::Layout,
    presence::{NotNull, Optional},
    read::ReadField,
    reader::Reader,
    sink::Sink,
    style::Style,
};
use crate::error::Fault;

/// Makes `Option<T>` a field with the codec `$codec`, wherever `T` is one with the codec `$inner`. One impl cannot serve
/// every codec, since `via` applies to any type, options included.
macro_rules! optional {
    ([$($generics:tt)*] $codec:ty, $inner:ty) => {
        impl<T: Field<$inner, Presence: NotNull>, $($generics)*> Field<$codec> for Option<T> {
            const LAYOUT: Layout = T::LAYOUT;
            type Presence = Optional;
            type Operand<'x> = T::Operand<'x> where Self: 'x;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                T::write_option(self, sink, style);
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write_operand<'x, S: Sink>(operand: T::Operand<'x>, sink: &mut S, style: Style)
            where
                Self: 'x,
            {
                T::write_operand(operand, sink, style);
            }

            fn is_null_field(&self) -> bool {
                self.is_none()
            }
        }

        impl<'de, M, T: ReadField<'de, M, $inner>, $($generics)*> ReadField<'de, M, $codec> for Option<T> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                T::read_option(reader, mode, style)
            }
        }
    };
}

#[cfg(feature = "collation")]
pub(crate) use optional;

optional!([] super::Plain, super::Plain);
optional!([Stored, C] super::via::Via<Stored, C, true>, super::via::Via<Stored, C, false>);

impl<T: StartsWith<Stem>, Stem: ?Sized> StartsWith<Stem> for Option<T> {
    fn write_stem<S: Sink>(stem: &Stem, sink: &mut S, mask: u8) {
        T::write_stem(stem, sink, mask);
    }

    fn can_start_with(stem: &Stem) -> bool {
        T::can_start_with(stem)
    }
}
