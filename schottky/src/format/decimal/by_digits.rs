//! A decimal in format 1: its class, and unless that says it all, a power of ten, the digits and a terminator.
//!
//! Digits are stored plus one, so that the terminator sorts below them all and 1.2 comes before 1.21.

use super::{BIAS, Class, Digits, Head};
use crate::{
    ErrorKind,
    error::Fault,
    format::{Reader, Sink},
};

const TERMINATOR: u8 = 0;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn write<S: Sink>(head: Head, digits: Digits<'_>, sink: &mut S, mask: u8) {
    sink.put([head.class as u8], mask);
    if head.has_digits() {
        let mask = head.magnitude_mask(mask);
        sink.put((head.exponent ^ i32::MIN).to_be_bytes(), mask);
        match digits {
            Digits::Stored(stored) => sink.put_slice(stored, mask),
            _ => write_in_batches(digits, sink, mask),
        }
        sink.put([TERMINATOR], mask);
    }
}

#[inline]
fn write_in_batches(mut digits: Digits<'_>, sink: &mut impl Sink, mask: u8) {
    let mut buffer = [0; 64];
    if let Digits::Text(before, after) = digits {
        for ascii in before.chunks(buffer.len()).chain(after.chunks(buffer.len())) {
            buffer.iter_mut().zip(ascii).for_each(|(stored, ascii)| *stored = ascii - b'0' + BIAS);
            sink.put_slice(&buffer[..ascii.len()], mask);
        }
        return;
    }
    while let len @ 1.. = digits.count_left().min(buffer.len()) {
        buffer.iter_mut().zip(&mut digits).for_each(|(stored, digit)| *stored = digit + BIAS);
        sink.put_slice(&buffer[..len], mask);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<'de>(
    reader: &mut Reader<'de>,
    mask: u8,
    mut take: impl FnMut(usize, u8),
) -> Result<(Head, Digits<'de>), Fault> {
    use Class::*;
    let start = *reader;
    let class = [NegInfinity, Negative, Zero, Positive, Infinity, NaN].get(usize::from(reader.byte(mask)?)).copied();
    let mut head = Head::bare(class.ok_or_else(|| start.fault(ErrorKind::OutOfDomain))?);
    if !head.has_digits() {
        return Ok((head, Digits::NONE));
    }
    let mask = head.magnitude_mask(mask);
    head.exponent = i32::from_be_bytes(reader.array(mask)?) ^ i32::MIN;
    let (start, mut len, mut last) = (*reader, 0, 0);
    let mut stored = reader.byte(mask)?;
    let leading_zero = stored == BIAS;
    while let digit @ 0..=9 = stored.wrapping_sub(BIAS) {
        take(len, digit);
        (len, last) = (len + 1, digit);
        stored = reader.byte(mask)?;
    }
    match stored {
        TERMINATOR if last != 0 && !leading_zero => Ok((head, Digits::InKey { reader: start, mask, len })),
        TERMINATOR => Err(start.fault(ErrorKind::NotCanonical)),
        _ => Err(start.fault(ErrorKind::OutOfDomain)),
    }
}
