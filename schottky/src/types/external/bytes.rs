//! `bytes`: byte strings.

use crate::{
    error::Fault,
    field::{
        Field, bytes::starts_with, layout::Layout, operand, read::ReadField, reader::Reader, sink::Sink, style::Style,
    },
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
                sink.field::<[u8]>(self, style);
            }
        }

        impl<'de, M> ReadField<'de, M> for $type {
            #[inline]
            fn read_field(reader: &mut Reader<'de>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                reader.field::<Vec<u8>, M>(mode, style).map($from_vec)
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

        starts_with!([u8]: $type);
        range_element!($type);
    )*};
}

byte_string!(Bytes: Bytes::from, BytesMut: |bytes| Bytes::from(bytes).into());
