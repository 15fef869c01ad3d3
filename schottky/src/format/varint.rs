//! The integers of format 2, which take as few bytes as they can.
//!
//! ```text
//! unsigned      7   07             a small number is its first byte
//!             300   f1  01 2c      a larger one has ef + its length there, so longer sorts later
//! signed        7   87             from 80 up, as unsigned
//!            -113   0f  8f         the complement of 112, so greater magnitudes sort earlier
//! ```
//!
//! Widths come at random, so up to 64 bits nothing here branches on one.

use super::{Compact, Reader, Sink, reader::cold};
use crate::{ErrorKind, error::Fault, kernel, layout::Integer};
use core::hint::select_unpredictable as select;

/// The first byte of a long integer is this plus the number of bytes that follow.
const LONG: u8 = 0xef;

inlined!(
    /// The first byte of zero.
    const fn zero(integer: Integer) -> u8 {
        if integer.signed { 0x80 } else { 0 }
    }

    /// The least magnitude that is long.
    const fn least_long(integer: Integer) -> u8 {
        LONG + 1 - zero(integer)
    }
);

/// The length of a rank.
pub(super) const fn len_of(rank: u32) -> usize {
    if rank <= LONG as u32 { 1 } else { 5 - rank.leading_zeros() as usize / 8 }
}

/// The last eight bytes of `key`, with zeros in front if it has fewer.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn last_word(key: &[u8]) -> u64 {
    match key.last_chunk() {
        Some(word) => u64::from_be_bytes(*word),
        None => match (key.first_chunk(), key.last_chunk()) {
            (Some(first), Some(last)) => {
                u64::from(u32::from_be_bytes(*first)) << (8 * (key.len() - 4)) | u64::from(u32::from_be_bytes(*last))
            }
            _ => key.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        },
    }
}

/// The same code for words of 64 and of 128 bits, given how the bytes after the first are moved.
macro_rules! in_words {
    ($word:ty, $write:ident, $put:expr, $read:ident, $take:expr) => {
        inlined!(
            fn $write<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8) {
                let mut bytes = [0; size_of::<$word>()];
                bytes[size_of::<$word>() - integer.width..].copy_from_slice(payload);
                let number = <$word>::from_be_bytes(bytes)
                    .wrapping_sub(<$word>::from(integer.signed) << (8 * integer.width - 1));
                let negative = <$word>::from(integer.signed && number.cast_signed() < 0).wrapping_neg();
                let magnitude = number ^ negative;
                // Without LZCNT, counting from this end is several times as quick on AMD's CPUs.
                let spare_bits = (magnitude.swap_bytes() | 1 << (<$word>::BITS - 8)).trailing_zeros() & !7;
                let len = 1 + size_of::<$word>() - spare_bits as usize / 8;
                let is_short = magnitude < least_long(integer).into();
                let head = select(
                    is_short,
                    usize::from(zero(integer)).wrapping_add(magnitude as usize),
                    usize::from(LONG - 1) + len,
                );
                let flip = negative ^ <$word>::from_ne_bytes([mask; size_of::<$word>()]);
                let body = (magnitude ^ flip) << spare_bits;
                $put(sink, head as u8 ^ flip as u8, body, select(is_short, 1, len), integer.width);
            }

            fn $read(
                payload: &mut [u8],
                integer: Integer,
                reader: &mut Reader<'_, Compact>,
                mask: u8,
            ) -> Result<(), Fault> {
                /// The least magnitude of each length, unsigned and signed.
                const LEAST: [[$word; size_of::<$word>() + 1]; 2] = {
                    let (mut least, mut len) = ([[0; size_of::<$word>() + 1]; 2], 2);
                    (least[0][1], least[1][1]) = (least_long(Integer::U32) as $word, least_long(Integer::I32) as $word);
                    while len <= size_of::<$word>() {
                        (least[0][len], least[1][len]) = (1 << (8 * len - 8), 1 << (8 * len - 8));
                        len += 1;
                    }
                    least
                };
                let start = *reader;
                let head = reader.byte(mask)?;
                let negative = <$word>::from(integer.signed && head < zero(integer)).wrapping_neg();
                let head = usize::from(head ^ negative as u8);
                let len = head.saturating_sub(LONG.into());
                if len > integer.width {
                    return Err(start.fault(ErrorKind::OutOfDomain));
                }
                let flip = negative ^ <$word>::from_ne_bytes([mask; size_of::<$word>()]);
                // With `len` 0 the shift wraps, and what it gives is not used.
                let long = ($take(reader) ^ flip).wrapping_shr((8 * (size_of::<$word>() - len)) as u32);
                reader.skip(len)?;
                let magnitude = select(len == 0, (head - usize::from(zero(integer))) as $word, long);
                let sign_bit = <$word>::from(integer.signed) << (8 * integer.width - 1);
                let (is_padded, overflows) =
                    (magnitude < LEAST[usize::from(integer.signed)][len], magnitude & sign_bit != 0);
                if is_padded | overflows {
                    return Err(start.fault(if overflows { ErrorKind::OutOfDomain } else { ErrorKind::NotCanonical }));
                }
                payload.copy_from_slice(
                    &(magnitude ^ negative ^ sign_bit).to_be_bytes()[size_of::<$word>() - integer.width..],
                );
                Ok(())
            }
        );
    };
}

in_words!(u64, write_narrow, Sink::put_short, read_narrow, next_narrow);
in_words!(u128, write_wide, put_wide, read_wide, next_wide);

/// The next eight bytes. Those past the key's end may be anything.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn next_narrow(reader: &Reader<'_, Compact>) -> u64 {
    let near_end = reader.state.last_word.wrapping_shl((reader.rest.len() as u32).wrapping_mul(8).wrapping_neg());
    kernel::first_word_or(reader.rest, near_end)
}

#[inline]
fn next_wide(reader: &Reader<'_, Compact>) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(reader.rest).for_each(|(slot, byte)| *slot = *byte);
    u128::from_be_bytes(bytes)
}

#[inline]
fn put_wide<S: Sink>(sink: &mut S, head: u8, body: u128, len: usize, most: usize) {
    sink.put([head], 0);
    sink.at_most(most, |sink| sink.put_slice(&body.to_be_bytes()[..len - 1], 0));
}

inlined!(
    pub(super) fn write<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8) {
        if integer.width > 8 {
            write_wide(payload, integer, sink, mask)
        } else {
            write_narrow(payload, integer, sink, mask)
        }
    }

    pub(super) fn read(
        payload: &mut [u8],
        integer: Integer,
        reader: &mut Reader<'_, Compact>,
        mask: u8,
    ) -> Result<(), Fault> {
        if integer.width > 8 {
            read_wide(payload, integer, reader, mask)
        } else {
            read_narrow(payload, integer, reader, mask)
        }
    }

    pub(super) fn skip(integer: Integer, reader: &mut Reader<'_, Compact>, mask: u8) -> Result<(), Fault> {
        let start = *reader;
        let head = reader.byte(mask)?;
        let len = usize::from(select(head < zero(integer), !head, head)).saturating_sub(LONG.into());
        if len > integer.width { Err(start.fault(ErrorKind::OutOfDomain)) } else { reader.skip(len) }
    }

    /// A rank is a constant where it is written, and is branched on once it is read, so a branch costs it nothing.
    pub(super) fn write_rank<S: Sink>(rank: u32, sink: &mut S, mask: u8) {
        match u8::try_from(rank) {
            Ok(short @ ..=LONG) => sink.put([short], mask),
            _ => write(&rank.to_be_bytes(), Integer::U32, sink, mask),
        }
    }

    pub(super) fn read_rank(reader: &mut Reader<'_, Compact>, mask: u8) -> Result<u32, Fault> {
        if reader.rest.first().is_some_and(|head| head ^ mask <= LONG) {
            return reader.byte(mask).map(u32::from);
        }
        cold();
        let mut rank = [0; 4];
        read(&mut rank, Integer::U32, reader, mask).map(|()| u32::from_be_bytes(rank))
    }
);
