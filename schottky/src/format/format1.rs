//! Format 1. Every field has a tag, integers keep their width, and a nested value is escaped as a string is.

use super::{
    Format, KeyFormat, Reader, Sink,
    address::Address,
    decimal::{self, Digits, Head, Small},
    levels::Levels,
    size::Sizes,
};
use crate::{ErrorKind, error::Fault, kernel::EscapeZero, layout::Integer};

/// Format 1.
#[derive(Clone, Copy, Debug)]
pub enum Format1 {}

/// The end of a string or a nested value. It sorts below an escaped zero, `00 ff`, so a string comes before every
/// longer one that starts with it.
const TERMINATOR: [u8; 2] = [0, 0];

impl Format for Format1 {
    const NAME: KeyFormat = KeyFormat::Classic;
    const SIZES: Sizes = Sizes {
        tags_every_field: true,
        shortens_integers: false,
        escapes_nested: true,
        has_raw: false,
        terminator: TERMINATOR.len(),
        // The family, the escaped prefix, its length, and the address.
        longest_address: [1 + (2 * 4 + 2) + 1 + 4, 1 + (2 * 16 + 2) + 1 + 16],
        longest_rust_decimal: decimal::OVERHEAD + 29,
    };

    type ReadState = Levels;

    inlined!(
        fn start(_: &[u8]) -> Levels {
            Levels::NONE
        }

        fn levels(state: Levels) -> Levels {
            state
        }

        fn present_tag(nulls_first: bool) -> u8 {
            nulls_first.into()
        }

        fn null_tag(nulls_first: bool) -> u8 {
            (!nulls_first).into()
        }
    );

    fn write_integer<S: Sink>(payload: &[u8], _: Integer, sink: &mut S, mask: u8) {
        sink.put_slice(payload, mask);
    }

    fn read_integer(payload: &mut [u8], _: Integer, reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
        reader.fill(payload, mask)
    }

    fn skip_integer(integer: Integer, reader: &mut Reader<'_>, _: u8) -> Result<(), Fault> {
        reader.skip(integer.width)
    }

    inlined!(
        fn write_rank<S: Sink>(rank: u32, sink: &mut S, mask: u8) {
            sink.put(rank.to_be_bytes(), mask);
        }

        fn read_rank(reader: &mut Reader<'_>, mask: u8) -> Result<u32, Fault> {
            reader.array(mask).map(u32::from_be_bytes)
        }
    );

    type Escape = EscapeZero;

    inlined!(
        fn write_terminator<S: Sink>(wanted: Option<bool>, sink: &mut S, mask: u8) {
            sink.put_unless(wanted, TERMINATOR, mask);
        }

        fn after_terminator(rest: &[u8], mask: u8) -> Option<&[u8]> {
            let (terminator, after) = rest.split_first_chunk()?;
            (*terminator == [mask; 2]).then_some(after)
        }
    );

    #[inline]
    fn close_string(rest: &[u8], mask: u8) -> Result<&[u8], Fault> {
        let mut reader = Reader::new(rest);
        Self::read_inside(&mut reader, mask, |_, _| Ok(()))?;
        Ok(reader.rest)
    }

    inlined!(
        fn write_inside<S: Sink>(sink: &mut S, mask: u8, content: impl FnOnce(&mut S, u8)) {
            sink.escaping(
                mask,
                #[inline(always)]
                |sink| content(sink, 0),
            );
        }

        fn write_record_end<S: Sink>(sink: &mut S, mask: u8) {
            sink.put(TERMINATOR, mask);
        }

        fn read_inside<'de, T>(
            reader: &mut Reader<'de>,
            mask: u8,
            content: impl FnOnce(&mut Reader<'de>, u8) -> Result<T, Fault>,
        ) -> Result<T, Fault> {
            let mut inner = Reader { state: reader.state.enter(reader.rest, mask)?, tail: None, ..*reader };
            let value = content(&mut inner, 0)?;
            inner.finish()?;
            reader.rest = inner.rest;
            Ok(value)
        }

        fn enter(reader: &mut Reader<'_>, mask: u8) -> Result<u8, Fault> {
            reader.state = reader.state.enter(reader.rest, mask)?;
            Ok(0)
        }

        fn leave(reader: &mut Reader<'_>) -> Result<(), Fault> {
            reader.finish().map(|()| reader.state = reader.state.leave().0)
        }

        /// The end of the escaped value is the end of the list.
        fn read_list_end(reader: &mut Reader<'_>, _: u8) -> bool {
            reader.at_end()
        }
    );

    fn read_recursive<'de, T>(
        reader: &mut Reader<'de>,
        _: impl FnOnce(&mut Reader<'de>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        Err(reader.fault(ErrorKind::WrongFormat))
    }

    inlined!(
        fn write_decimal<S: Sink>(head: Head, digits: Digits<'_>, sink: &mut S, mask: u8) {
            decimal::by_digits::write(head, digits, sink, mask);
        }

        fn read_decimal<'de>(
            reader: &mut Reader<'de>,
            mask: u8,
            take: impl FnMut(usize, u8),
        ) -> Result<(Head, Digits<'de>), Fault> {
            decimal::by_digits::read(reader, mask, take)
        }

        fn write_small_decimal<S: Sink>(_: Small, _: &mut S, _: u8) -> bool {
            false
        }

        fn read_small_decimal(_: &mut Reader<'_>, _: u8) -> Option<Small> {
            None
        }
    );

    /// The bytes that the prefix reaches into, as a string; the length; the whole address.
    #[inline]
    fn write_address<S: Sink>(address: Address, sink: &mut S, mask: u8) {
        sink.put_escaped::<EscapeZero>(&address.network().to_be_bytes()[..address.len.div_ceil(8).into()], mask);
        sink.put(TERMINATOR, mask);
        sink.put([address.len], mask);
        address.write_bits(address.bits, sink, mask);
    }

    #[inline]
    fn read_address(width: usize, reader: &mut Reader<'_>, mask: u8) -> Result<Option<Address>, Fault> {
        let (mut network, mut reach) = ([0; 16], 0);
        Self::read_inside(reader, mask, |reader, _| {
            while reach < width && !reader.at_end() {
                network[reach] = reader.byte(0)?;
                reach += 1;
            }
            Ok(())
        })?;
        let address = Address { width, len: reader.byte(mask)?, bits: Address::read_bits(width, reader, mask)? };
        let agrees = (address.len.div_ceil(8).into(), address.network()) == (reach, u128::from_be_bytes(network));
        Ok((agrees || !address.has_valid_len()).then_some(address))
    }

    fn skip_address(width: usize, reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
        reader.skip_escaped(mask)?;
        reader.skip(1 + width)
    }
}
