//! A decimal in a compact key: a header with its sign and its power of 100, and then its digits in pairs.
//!
//! A pair is stored doubled, plus one unless it is the last. So 1.2 comes before 1.2001, with no terminator.

use super::{Class, Digits, Head};
use crate::{
    ErrorKind,
    error::Fault,
    format::{Compact, Reader, Sink, Style},
    layout::Integer,
};

const NEG_INFINITY: u8 = 0x01;
pub(super) const ZERO: u8 = 0x80;
const INFINITY: u8 = 0xfe;
const NAN: u8 = 0xff;
// The headers of positive numbers. After the first and the last of them comes the power, as an integer.
const TINY: u8 = 0x81;
pub(super) const UNITS: u8 = 0xbf;
const HUGE: u8 = 0xfd;
/// The farthest power that a header holds itself.
const NEAR: i32 = 61;

inlined!(
    pub fn write<S: Sink>(head: Head, mut digits: Digits<'_>, sink: &mut S, mask: u8) {
        match head.class {
            Class::NegInfinity => return sink.put([NEG_INFINITY], mask),
            Class::Zero => return sink.put([ZERO], mask),
            Class::Infinity => return sink.put([INFINITY], mask),
            Class::NaN => return sink.put([NAN], mask),
            Class::Negative | Class::Positive => {}
        }
        let (mask, power) = (head.magnitude_mask(mask), head.exponent >> 1);
        if power.abs() <= NEAR {
            sink.put([UNITS.wrapping_add(power as u8)], mask);
        } else {
            sink.put([if power < 0 { TINY } else { HUGE }], mask);
            sink.scalar((power ^ i32::MIN).to_be_bytes(), &[Integer::I32], Style::bare(mask));
        }
        let mut tens = if head.exponent & 1 == 1 { digits.next() } else { Some(0) };
        while let Some(high) = tens {
            let pair = 10 * high + digits.next().unwrap_or(0);
            tens = digits.next();
            sink.put([2 * pair + u8::from(tens.is_some())], mask);
        }
    }

    pub fn read<'de>(
        reader: &mut Reader<'de, Compact>,
        mask: u8,
        mut take: impl FnMut(usize, u8),
    ) -> Result<(Head, Digits<'de>), Fault> {
        let start = *reader;
        let header = reader.byte(mask)?;
        let bare = |class| Ok((Head::bare(class), Digits::NONE));
        let mut head = match header {
            NEG_INFINITY => return bare(Class::NegInfinity),
            ZERO => return bare(Class::Zero),
            INFINITY => return bare(Class::Infinity),
            NAN => return bare(Class::NaN),
            _ => Head::nonzero(header < ZERO, 0),
        };
        let (header, mask) = (head.magnitude_mask(header), head.magnitude_mask(mask));
        let power = match header {
            TINY | HUGE => {
                let power = i32::from_be_bytes(reader.scalar(&[Integer::I32], Style::bare(mask))?) ^ i32::MIN;
                if !(if header == TINY { power < -NEAR } else { power > NEAR }) {
                    return Err(start.fault(ErrorKind::NotCanonical));
                }
                power
            }
            ZERO | NAN => return Err(start.fault(ErrorKind::OutOfDomain)),
            _ => i32::from(header) - i32::from(UNITS),
        };
        let (pairs, mut len) = (*reader, 0);
        let mut stored = reader.byte(mask)?;
        let (at, leading_zero) = (usize::from(stored / 2 < 10), stored / 2 == 0);
        loop {
            let (pair, is_last) = (stored / 2, stored % 2 == 0);
            if pair > 99 {
                return Err(pairs.fault(ErrorKind::OutOfDomain));
            }
            if leading_zero || is_last && pair == 0 {
                return Err(pairs.fault(ErrorKind::NotCanonical));
            }
            for (digit, is_significant) in [(pair / 10, len > 0 || at == 0), (pair % 10, !is_last || pair % 10 != 0)] {
                if is_significant {
                    take(len, digit);
                    len += 1;
                }
            }
            if is_last {
                break;
            }
            stored = reader.byte(mask)?;
        }
        head.exponent = power.checked_mul(2).ok_or_else(|| start.fault(ErrorKind::OutOfDomain))? + 1 - at as i32;
        Ok((head, Digits::InPairs { pairs: pairs.rest, mask, at, len }))
    }
);
