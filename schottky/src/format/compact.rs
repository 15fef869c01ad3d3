//! The compact format, number 2. Only nullable fields have tags, integers are as short as they can be, and a nested value
//! is its parts, back to back.

use super::{
    Format, KeyFormat, Reader, Sink,
    address::Address,
    decimal::{self, Digits, Head, Small},
    levels::Levels,
    reader::cold,
    size::Sizes,
    varint,
};
use crate::{
    ErrorKind,
    error::Fault,
    kernel::EscapeLow,
    layout::{Integer, nesting::MAX_RECURSION},
};

/// The compact format.
#[derive(Clone, Copy, Debug)]
pub enum Compact {}

/// The byte that ends a string or a list. It sorts below every escape and every tag.
const TERMINATOR: u8 = 0;
const NULL_FIRST: u8 = 2;
const PRESENT: u8 = 3;
const NULL_LAST: u8 = 4;

#[derive(Clone, Copy, Debug)]
pub struct ReadState {
    /// A key of under eight bytes, padded with zeros to a big-endian word.
    short_key: u64,
    /// How many recursive values the reader is inside.
    depth: u32,
}

/// Numbers are read as whole words, with no branch on their length or on how near they are to an end of the key.
impl Reader<'_, Compact> {
    inlined!(
        /// The big-endian word that ends here. Bytes before the key's start are zero.
        pub(super) fn word_before(&self) -> u64 {
            // A tail marks the last field of varying length. There, this branch goes as the key's length does.
            if self.tail.is_some() && self.offset() >= 8 {
                return self.word_ending_at(self.offset());
            }
            let end = self.offset().max(8);
            self.word_ending_at(end).wrapping_shr(8 * (end - self.offset()) as u32)
        }

        /// The big-endian word that starts here. Bytes past the key's end may be anything.
        pub(super) fn word_after(&self) -> u64 {
            if self.key.len() < 8 {
                return self.state.short_key.wrapping_shl(8 * self.offset() as u32);
            }
            let end = (self.offset() + 8).min(self.key.len());
            self.word_ending_at(end).wrapping_shl(8 * (self.offset() + 8 - end) as u32)
        }

        /// `end` is at least 8, and is past the key's end only if the key is shorter than that.
        fn word_ending_at(&self, end: usize) -> u64 {
            match self.key.get(..end).and_then(<[u8]>::last_chunk) {
                Some(word) => u64::from_be_bytes(*word),
                None => {
                    cold();
                    self.state.short_key
                }
            }
        }
    );
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn short_key(key: &[u8]) -> u64 {
    let at = |index: usize, byte: u8| u64::from(byte) << (56 - 8 * index);
    if key.len() >= 8 {
        return 0;
    }
    match (key.len(), key.first_chunk(), key.last_chunk()) {
        (0, ..) => 0,
        (len, Some(first), Some(last)) => {
            u64::from(u32::from_be_bytes(*first)) << 32 | u64::from(u32::from_be_bytes(*last)) << (64 - 8 * len)
        }
        (len, ..) => at(0, key[0]) | at(len / 2, key[len / 2]) | at(len - 1, key[len - 1]),
    }
}

impl Format for Compact {
    const NAME: KeyFormat = KeyFormat::Compact;
    const SIZES: Sizes = Sizes {
        tags_every_field: false,
        shortens_integers: true,
        escapes_nested: false,
        has_raw: true,
        terminator: 1,
        // The family, the network, its length, and the address.
        longest_address: [1 + 4 + 1 + 4, 1 + 16 + 1 + 16],
        // A header, and 29 digits in pairs.
        longest_rust_decimal: 1 + 15,
    };

    type ReadState = ReadState;

    inlined!(
        fn start(key: &[u8]) -> ReadState {
            ReadState { short_key: short_key(key), depth: 0 }
        }

        fn levels(_: ReadState) -> Levels {
            Levels::NONE
        }

        fn present_tag(_: bool) -> u8 {
            PRESENT
        }

        fn null_tag(nulls_first: bool) -> u8 {
            if nulls_first { NULL_FIRST } else { NULL_LAST }
        }

        fn write_integer<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8) {
            varint::write(payload, integer, sink, mask);
        }

        fn read_integer(
            payload: &mut [u8],
            integer: Integer,
            reader: &mut Reader<'_, Self>,
            mask: u8,
        ) -> Result<(), Fault> {
            varint::read(payload, integer, reader, mask)
        }

        fn skip_integer(integer: Integer, reader: &mut Reader<'_, Self>, mask: u8) -> Result<(), Fault> {
            varint::pass(integer, reader, mask).map(drop)
        }

        fn write_rank<S: Sink>(rank: u32, sink: &mut S, mask: u8) {
            varint::write_rank(rank, sink, mask);
        }

        fn read_rank(reader: &mut Reader<'_, Self>, mask: u8) -> Result<u32, Fault> {
            varint::read_rank(reader, mask)
        }
    );

    type Escape = EscapeLow;

    inlined!(
        fn write_terminator<S: Sink>(wanted: Option<bool>, sink: &mut S, mask: u8) {
            sink.put_unless(wanted, [TERMINATOR], mask);
        }

        fn after_terminator(rest: &[u8], mask: u8) -> Option<&[u8]> {
            rest.strip_prefix(&[TERMINATOR ^ mask])
        }
    );

    #[inline]
    fn close_string(rest: &[u8], mask: u8) -> Result<&[u8], Fault> {
        Self::after_terminator(rest, mask).ok_or_else(|| match rest.len() {
            0 => Fault { kind: ErrorKind::MissingTerminator, remaining: 0 },
            1 => Fault { kind: ErrorKind::TruncatedEscape, remaining: 0 },
            len => Fault { kind: ErrorKind::InvalidEscape, remaining: len - 1 },
        })
    }

    inlined!(
        fn write_inside<S: Sink>(sink: &mut S, mask: u8, content: impl FnOnce(&mut S, u8)) {
            content(sink, mask);
        }

        fn write_record_end<S: Sink>(_: &mut S, _: u8) {}

        fn read_inside<'de, T>(
            reader: &mut Reader<'de, Self>,
            mask: u8,
            content: impl FnOnce(&mut Reader<'de, Self>, u8) -> Result<T, Fault>,
        ) -> Result<T, Fault> {
            content(reader, mask)
        }

        fn enter(_: &mut Reader<'_, Self>, mask: u8) -> Result<u8, Fault> {
            Ok(mask)
        }

        fn leave(_: &mut Reader<'_, Self>) -> Result<(), Fault> {
            Ok(())
        }

        fn read_list_end(reader: &mut Reader<'_, Self>, mask: u8) -> bool {
            Self::after_terminator(reader.rest, mask).map(|after| reader.rest = after).is_some()
        }

        fn read_recursive<'de, T>(
            reader: &mut Reader<'de, Self>,
            content: impl FnOnce(&mut Reader<'de, Self>) -> Result<T, Fault>,
        ) -> Result<T, Fault> {
            if reader.state.depth == MAX_RECURSION {
                return Err(reader.fault(ErrorKind::TooDeep));
            }
            reader.state.depth += 1;
            let value = content(reader);
            reader.state.depth -= 1;
            value
        }

        fn write_decimal<S: Sink>(head: Head, digits: Digits<'_>, sink: &mut S, mask: u8) {
            decimal::by_pairs::write(head, digits, sink, mask);
        }

        fn read_decimal<'de>(
            reader: &mut Reader<'de, Self>,
            mask: u8,
            take: impl FnMut(usize, u8),
        ) -> Result<(Head, Digits<'de>), Fault> {
            decimal::by_pairs::read(reader, mask, take)
        }

        fn write_small_decimal<S: Sink>(decimal: Small, sink: &mut S, mask: u8) -> bool {
            decimal::in_word::write(decimal, sink, mask)
        }

        fn read_small_decimal(reader: &mut Reader<'_, Self>, mask: u8) -> Option<Small> {
            decimal::in_word::read(reader, mask)
        }
    );

    /// The whole network; the length; the address from the first byte that has a host bit.
    #[inline]
    fn write_address<S: Sink>(address: Address, sink: &mut S, mask: u8) {
        address.write_bits(address.network(), sink, mask);
        sink.put([address.len], mask);
        sink.put_slice(&address.bits.to_be_bytes()[usize::from(address.len / 8)..address.width], mask);
    }

    #[inline]
    fn read_address(width: usize, reader: &mut Reader<'_, Self>, mask: u8) -> Result<Option<Address>, Fault> {
        let network = Address::read_bits(width, reader, mask)?;
        let mut address = Address { width, bits: network, len: reader.byte(mask)? };
        if address.has_valid_len() {
            let mut bytes = network.to_be_bytes();
            reader.fill(&mut bytes[usize::from(address.len / 8)..width], mask)?;
            address.bits = u128::from_be_bytes(bytes);
        }
        Ok((address.network() == network).then_some(address))
    }

    fn skip_address(width: usize, reader: &mut Reader<'_, Self>, mask: u8) -> Result<(), Fault> {
        reader.skip(width)?;
        let start = *reader;
        let hosts = width.checked_sub(usize::from(reader.byte(mask)? / 8));
        reader.skip(hosts.ok_or_else(|| start.fault(ErrorKind::OutOfDomain))?)
    }
}
