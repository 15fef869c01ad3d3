//! Tuples: their fields, each `ASC NULLS LAST`, as one nested value.

use super::{OrdField, prelude::*, sorted::Sealed};
use crate::{format::frame::Envelope, layout::FieldDescription};
use core::marker::PhantomData;

macro_rules! tuple {
    ($($index:tt $type:ident),*) => {
        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<$($type: Field),*> Field for ($($type,)*) {
            const LAYOUT: Layout =
                Layout::Record { literal: &[], fields: &[$(FieldDescription::part(stringify!($index), $type::ELEMENT)),*] };
            operand!(by reference);

            #[inline]
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                Envelope::TUPLE.write(sink, style, |sink, frame| {
                    $(self.$index.write_field(sink, frame.part());)*
                });
            }
        }

        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<'de, M, $($type: ReadField<'de, M>),*> ReadField<'de, M> for ($($type,)*) {
            #[inline]
            fn read_field<R: Format>(reader: &mut Reader<'de, R>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                Envelope::TUPLE.read(reader, style, |reader, frame| Ok(($($type::read_field(reader, mode, frame.part())?,)*)))
            }
        }

        impl<$($type: OrdField),*> Sealed for ($($type,)*) {}
    };
}

/// As a struct's own field it is left out. Anywhere else it is `()`.
impl<T: ?Sized> Field for PhantomData<T> {
    const LAYOUT: Layout = <() as Field>::LAYOUT;
    operand!(by value);

    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        ().write_plain(sink, style);
    }
}

impl<'de, M, T: ?Sized> ReadField<'de, M> for PhantomData<T> {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        <() as ReadField<M>>::read_field(reader, mode, style).map(|()| PhantomData)
    }
}

tuple!();
tuple!(0 A);
tuple!(0 A, 1 B);
tuple!(0 A, 1 B, 2 C);
tuple!(0 A, 1 B, 2 C, 3 D);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K);
tuple!(0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H, 8 I, 9 J, 10 K, 11 L);
