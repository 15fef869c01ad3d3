//! The integers of a compact key, which take as few bytes as they can.
//!
//! ```text
//! unsigned      7   07             a small number is its first byte
//!             300   f1  01 2c      a larger one has ef + its length there, so longer sorts later
//! signed        7   87             from 80 up, as unsigned
//!            -113   0f  8f         the complement of 112, so greater magnitudes sort earlier
//! ```
//!
//! Lengths come at random, so up to 64 bits nothing here branches on a length.

use super::{Compact, Reader, Sink, reader::cold};
use crate::{ErrorKind, error::Fault, kernel::Number, layout::Integer};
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

/// The length of an integer's *body*, the bytes after its first. A table is quicker than working it out.
#[cfg_attr(not(debug_assertions), inline(always))]
fn body_len(integer: Integer, head: u8) -> usize {
    const LENGTHS: &[[u8; 256]; 2] = &{
        let (mut lengths, mut head) = ([[0; 256]; 2], LONG as usize);
        while head < 256 {
            let len = head as u8 - LONG;
            (lengths[0][head], lengths[1][head], lengths[1][0xff - head]) = (len, len, len);
            head += 1;
        }
        lengths
    };
    LENGTHS[usize::from(integer.signed)][usize::from(head)].into()
}

/// The length of a rank.
pub(super) const fn len_of(rank: u32) -> usize {
    if rank <= LONG as u32 { 1 } else { 5 - rank.leading_zeros() as usize / 8 }
}

/// Defines a module that codes integers in words of 64 or of 128 bits. `$put` hands an encoding to a sink, and `$take` gives
/// the word that ends where a reader stands.
macro_rules! in_words {
    ($module:ident, $word:ty, $put:expr, $take:expr) => {
        mod $module {
            use super::*;

            const WIDTH: usize = size_of::<$word>();

            /// For each length of body: the bits that hold the magnitude, in the word that ends with the integer; and the
            /// least magnitude that needs that length.
            const fn magnitudes(integer: Integer) -> [[$word; WIDTH + 1]; 2] {
                let (mut bits, mut least, mut len) = ([0; WIDTH + 1], [0; WIDTH + 1], 1);
                while len <= WIDTH {
                    (bits[len], least[len]) = (<$word>::MAX >> (8 * (WIDTH - len)), 1 << (8 * len - 8));
                    len += 1;
                }
                (bits[0], least[1]) = (!zero(integer) as $word, least_long(integer) as $word);
                [bits, least]
            }

            inlined!(
                pub(super) fn write<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8) {
                    // Each width has its own conversion, which the optimiser cancels against the one that made `payload`.
                    let number = match *payload {
                        [a, b] => u16::from_be_bytes([a, b]).into(),
                        [a, b, c, d] => u32::from_be_bytes([a, b, c, d]).into(),
                        _ => <$word>::from_be_bytes(payload.try_into().expect("other integers fill their word")),
                    };
                    let number = number.wrapping_sub(<$word>::from(integer.signed) << (8 * integer.width - 1));
                    let negative = <$word>::from(integer.signed && number.cast_signed() < 0).wrapping_neg();
                    let magnitude = number ^ negative;
                    // Without LZCNT, counting from this end is several times as quick on AMD's CPUs.
                    let spare_bits = (magnitude.swap_bytes() | 1 << (8 * WIDTH - 8)).trailing_zeros() & !7;
                    let long_len = WIDTH - spare_bits as usize / 8;
                    let is_short = magnitude < least_long(integer).into();
                    // As words, since x86 cannot pick between bytes without a branch.
                    let short_head = usize::from(zero(integer)).wrapping_add(magnitude as usize);
                    let head = select(is_short, short_head, usize::from(LONG) + long_len) as u8;
                    let flip = negative ^ <$word>::from_ne_bytes([mask; WIDTH]);
                    let body_first = (magnitude ^ flip) << spare_bits;
                    let body = [body_first, magnitude ^ flip];
                    $put(sink, head ^ flip as u8, body, select(is_short, 0, long_len), integer.width);
                }

                pub(super) fn read(
                    payload: &mut [u8],
                    integer: Integer,
                    reader: &mut Reader<'_, Compact>,
                    mask: u8,
                ) -> Result<(), Fault> {
                    let start = *reader;
                    let (head, len) = pass(integer, reader, mask)?;
                    let negative = if integer.signed { (!head.cast_signed() >> 7) as $word } else { 0 };
                    let flip = negative ^ <$word>::from_ne_bytes([mask; WIDTH]);
                    let [bits, least] =
                        &const { &[magnitudes(Integer::U32), magnitudes(Integer::I32)] }[usize::from(integer.signed)];
                    let magnitude = ($take(reader) ^ flip) & bits[len];
                    let sign_bit = <$word>::from(integer.signed) << (8 * integer.width - 1);
                    if magnitude & sign_bit != 0 {
                        return Err(start.fault(ErrorKind::OutOfDomain));
                    } else if magnitude < least[len] {
                        return Err(start.fault(ErrorKind::NotCanonical));
                    }
                    let number = magnitude ^ negative ^ sign_bit;
                    match integer.width {
                        2 => payload.copy_from_slice(&(number as u16).to_be_bytes()),
                        4 => payload.copy_from_slice(&(number as u32).to_be_bytes()),
                        width => payload.copy_from_slice(&number.to_be_bytes()[WIDTH - width..]),
                    }
                    Ok(())
                }
            );
        }
    };
}

in_words!(narrow, u64, put_narrow, Reader::word_before);
in_words!(wide, u128, put_wide, wide_before);

#[inline]
fn wide_before(reader: &Reader<'_, Compact>) -> u128 {
    let passed = &reader.key[..reader.offset()];
    match passed.last_chunk() {
        Some(word) => u128::from_be_bytes(*word),
        None => passed.iter().fold(0, |word, &byte| word << 8 | u128::from(byte)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn put_narrow<S: Sink>(sink: &mut S, head: u8, [body_first, body_last]: [u64; 2], body_len: usize, most: usize) {
    sink.put_number(Number { head, body_first, body_last, body_len, most });
}

#[inline]
fn put_wide<S: Sink>(sink: &mut S, head: u8, [body_first, _]: [u128; 2], body_len: usize, most: usize) {
    sink.put([head], 0);
    sink.at_most(most, |sink| sink.put_slice(&body_first.to_be_bytes()[..body_len], 0));
}

inlined!(
    pub(super) fn write<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8) {
        if integer.width > 8 {
            wide::write(payload, integer, sink, mask)
        } else {
            narrow::write(payload, integer, sink, mask)
        }
    }

    pub(super) fn read(
        payload: &mut [u8],
        integer: Integer,
        reader: &mut Reader<'_, Compact>,
        mask: u8,
    ) -> Result<(), Fault> {
        if integer.width > 8 {
            wide::read(payload, integer, reader, mask)
        } else {
            narrow::read(payload, integer, reader, mask)
        }
    }

    /// Steps over an integer, and gives its first byte and the length of its body.
    pub(super) fn pass(integer: Integer, reader: &mut Reader<'_, Compact>, mask: u8) -> Result<(u8, usize), Fault> {
        let start = *reader;
        let head = reader.byte(mask)?;
        // A signed integer and its complement have the same length, so its byte serves as it is stored.
        let len = body_len(integer, if integer.signed { head ^ mask } else { head });
        if len > integer.width {
            return Err(start.fault(ErrorKind::OutOfDomain));
        }
        reader.skip(len).map(|()| (head, len))
    }

    /// Unlike other integers, a rank may take a branch on its length: it is a constant where it is written, and a reader
    /// branches on it anyway.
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
