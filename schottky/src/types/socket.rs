//! Socket addresses: an enum of two records, which sort as the standard library's do and lose nothing.

use crate::{
    field::{prelude::*, sorted::ord_field},
    format::{Frame, frame::Envelope},
    layout::{FieldDescription, Variant},
};
use core::net::{Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

/// Makes a record of `$type`, whose `new` takes the parts that its methods of these names give.
macro_rules! socket_record {
    ($type:ty, $write:ident, $read:ident, $($part:ident: $part_type:ty),*) => {
        fn $write<S: Sink>(address: &$type, sink: &mut S, frame: Frame) {
            $(address.$part().write_plain(sink, frame.part());)*
        }

        fn $read<'de, F: Format, M>(reader: &mut Reader<'de, F>, mode: &mut M, frame: Frame) -> Result<$type, Fault> {
            Ok(<$type>::new($(<$part_type as ReadField<M>>::read_field(reader, mode, frame.part())?),*))
        }

        impl Field for $type {
            const LAYOUT: Layout = Layout::Record {
                literal: &[],
                fields: &[$(FieldDescription::part(stringify!($part), <$part_type as Field>::ELEMENT)),*],
            };
            operand!(by value);

            fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
                Envelope::TUPLE.write(sink, style, |sink, frame| $write(self, sink, frame));
            }
        }

        impl<'de, M> ReadField<'de, M> for $type {
            fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
                Envelope::TUPLE.read(reader, style, |reader, frame| $read(reader, mode, frame))
            }
        }
    };
}

socket_record!(SocketAddrV4, write_v4, read_v4, ip: Ipv4Addr, port: u16);
socket_record!(SocketAddrV6, write_v6, read_v6, ip: Ipv6Addr, port: u16, flowinfo: u32, scope_id: u32);

const V4: u32 = 0;
const V6: u32 = 1;
const FAMILY: Envelope<'_> = Envelope { literal: &[], is_enum: true };

impl Field for SocketAddr {
    const LAYOUT: Layout = Layout::Enum {
        literal: &[],
        variants: &[
            Variant { name: "V4", former_names: &[], rank: V4, fields: <SocketAddrV4 as Field>::LAYOUT.fields() },
            Variant { name: "V6", former_names: &[], rank: V6, fields: <SocketAddrV6 as Field>::LAYOUT.fields() },
        ],
    };
    operand!(by value);

    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        FAMILY.write(sink, style, |sink, frame| {
            frame.write_rank(if self.is_ipv4() { V4 } else { V6 }, sink);
            match self {
                Self::V4(address) => write_v4(address, sink, frame),
                Self::V6(address) => write_v6(address, sink, frame),
            }
        });
    }
}

impl<'de, M> ReadField<'de, M> for SocketAddr {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        FAMILY.read(reader, style, |reader, frame| match frame.read_rank(reader)? {
            (V4, _) => read_v4(reader, mode, frame).map(Self::V4),
            (V6, _) => read_v6(reader, mode, frame).map(Self::V6),
            (_, unknown) => Err(unknown),
        })
    }
}

ord_field!(SocketAddr, SocketAddrV4, SocketAddrV6);
