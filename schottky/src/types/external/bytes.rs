//! `bytes`: byte strings.

use crate::{
    field::{prelude::*, sorted::ord_field, stem::string_stems},
    types::{
        ValueError,
        range_element::range_element,
        text::{ParseText, PrintText},
    },
};
use alloc::vec::Vec;
use bytes::{Bytes, BytesMut};
use core::fmt;

macro_rules! byte_string {
    ($($type:ty: $from_vec:expr),*) => {$(
        impl Field for $type {
            const LAYOUT: Layout = <[u8]>::LAYOUT;
            operand!(as [u8]);

            #[inline(always)]
            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                sink.string(self, style);
            }
        }

        impl<'de, M> ReadField<'de, M> for $type {
            #[inline]
            fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
                reader.vec(style).map($from_vec)
            }
        }

        impl PrintText for $type {
            fn print_text(&self, out: &mut dyn fmt::Write) -> fmt::Result {
                <[u8]>::print_text(self, out)
            }
        }

        impl ParseText for $type {
            fn parse_text(text: &str) -> Result<Self, ValueError> {
                Vec::parse_text(text).map($from_vec)
            }
        }

        string_stems!([u8]: $type);
        ord_field!($type);
        range_element!($type);
    )*};
}

byte_string!(Bytes: Bytes::from, BytesMut: |bytes| Bytes::from(bytes).into());
