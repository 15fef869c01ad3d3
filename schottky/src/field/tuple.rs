//! Tuples: their fields, each `ASC NULLS LAST`, as one nested value.

use super::{
    Field, Order,
    layout::{FieldDescription, Layout},
    operand,
    read::ReadField,
    reader::Reader,
    sink::Sink,
    style::Style,
};
use crate::error::Fault;

macro_rules! tuple {
    ($($index:tt $type:ident),*) => {
        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<$($type: Field),*> Field for ($($type,)*) {
            const LAYOUT: Layout = Layout::Record {
                literal: &[],
                fields: &[$(FieldDescription {
                    name: stringify!($index),
                    literal: &[],
                    order: Order::AscNullsLast,
                    element: $type::ELEMENT,
                }),*],
            };
            operand!(by reference);

            #[inline]
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                sink.nested(style, |sink| {
                    $(self.$index.write_field(sink, Style::INNER);)*
                });
            }
        }

        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<'de, M, $($type: ReadField<'de, M>),*> ReadField<'de, M> for ($($type,)*) {
            #[inline]
            fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                reader.nested(style, |reader| Ok(($($type::read_field(reader, mode, Style::INNER)?,)*)))
            }
        }
    };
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
