//! [`by_pairs`](super::by_pairs) for a decimal whose pairs fit a word, a byte each, with no branch on how many there are.

use super::{
    Small,
    by_pairs::{UNITS, ZERO},
};
use crate::{
    format::{Compact, Reader, Sink},
    kernel::Number,
};
use core::hint::select_unpredictable as select;

/// The lowest bit of each byte.
const ONES: u64 = u64::MAX / 0xff;
/// The inverse of 5, modulo 2^64.
const INVERSE_OF_FIVE: u64 = 0xcccc_cccc_cccc_cccd;

inlined!(
    /// The pairs of a number below 10^16, the first in the top byte.
    fn to_pairs(number: u64) -> u64 {
        // Two numbers of four digits at once, dividing by multiplication.
        let halve = |fours: u64| {
            let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
            hundreds << 8 | (fours - hundreds * 100)
        };
        let (high, low) = (u64::from((number / 100_000_000) as u32), number % 100_000_000);
        let leading = (high / 10_000) << 32 | (low / 10_000);
        halve(leading) << 16 | halve((high << 32 | low) - leading * 10_000)
    }

    fn from_pairs(pairs: u64) -> u64 {
        let fours = pairs - (pairs >> 8 & 0x00ff_00ff_00ff_00ff) * (0x100 - 100);
        let eights = fours - (fours >> 16 & 0x0000_ffff_0000_ffff) * (0x1_0000 - 10_000);
        eights - (eights >> 32) * (0x1_0000_0000 - 100_000_000)
    }

    pub fn write<S: Sink>(Small { negative, units, scale }: Small, sink: &mut S, mask: u8) -> bool {
        if !(1..10_u64.pow(15)).contains(&units) {
            return false;
        }
        // The point must stand between two pairs.
        let pairs = to_pairs(select(scale % 2 == 1, units * 10, units));
        let (leading, trailing) = (pairs.swap_bytes().trailing_zeros() / 8, pairs.trailing_zeros() / 8);
        let header = (u32::from(UNITS) + 7 - leading - scale.div_ceil(2)) as u8;
        let flip = u64::from(negative).wrapping_neg() ^ u64::from_ne_bytes([mask; 8]);
        let stored = (pairs >> (8 * trailing)) * 2 + (ONES - 1);
        let (body_last, spare) = (stored ^ flip, leading + trailing);
        let (body_first, body_len) = (body_last << (8 * spare), 8 - spare as usize);
        sink.put_number(Number { head: header ^ flip as u8, body_first, body_last, body_len, most: 8 });
        true
    }

    /// Gives `None`, and reads nothing, for a malformed decimal and for a whole number that ends in a pair of zeros.
    pub fn read(reader: &mut Reader<'_, Compact>, mask: u8) -> Option<Small> {
        let (&header, rest) = reader.rest.split_first()?;
        let negative = header ^ mask < ZERO;
        let flip = u64::from(negative).wrapping_neg() ^ u64::from_ne_bytes([mask; 8]);
        let word = Reader { rest, ..*reader }.word_after() ^ flip;
        // The last pair is the first even byte.
        let len = (!word.swap_bytes() & ONES).trailing_zeros() / 8 + 1;
        let after = rest.get(len as usize..).filter(|_| len <= 8)?;
        let pairs = (word >> 1 & (0x7f * ONES)) >> (64 - 8 * len);
        let places = (u32::from(UNITS) + len - 1).wrapping_sub((header ^ flip as u8).into());
        let above_99 = (pairs + (0x80 - 100) * ONES) & (0x80 * ONES);
        if above_99 != 0 || word >> 57 == 0 || pairs as u8 == 0 || places > 14 {
            return None;
        }
        reader.rest = after;
        let units = from_pairs(pairs);
        // For a multiple of ten this is its tenth. For any other number it is above `u64::MAX / 10`.
        let tenth = units.wrapping_mul(INVERSE_OF_FIVE).rotate_right(1);
        let is_padded = (places > 0) & (tenth <= u64::MAX / 10);
        Some(Small { negative, units: select(is_padded, tenth, units), scale: 2 * places - u32::from(is_padded) })
    }
);
