//! A decimal's payload: a class, and unless that says it all, a power of ten, the digits and a terminator.
//!
//! Digits are stored plus one, so that the terminator sorts below them all and 1.2 comes before 1.21. A negative
//! number is complemented past its class, so that the greater magnitude comes first.

use crate::{
    ErrorKind,
    error::Fault,
    field::{
        fixed::{self, Fixed},
        reader::Reader,
        sink::Sink,
    },
};

/// The kinds of decimal, in order. Each is stored as its discriminant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::types) enum Class {
    NegInfinity,
    Negative,
    Zero,
    Positive,
    Infinity,
    NaN,
}

/// All of a decimal but its digits.
#[derive(Clone, Copy)]
pub(in crate::types) struct Head {
    pub class: Class,
    /// The power of ten of the first digit, or 0 if there are no digits.
    pub exponent: i32,
}

/// What a stored digit exceeds its value by.
pub(super) const BIAS: u8 = 1;
const TERMINATOR: u8 = 0;
/// The class, the exponent and the terminator.
pub(super) const OVERHEAD: usize = 6;

impl Head {
    #[inline(always)]
    pub const fn bare(class: Class) -> Self {
        Self { class, exponent: 0 }
    }

    #[inline(always)]
    pub const fn nonzero(negative: bool, exponent: i32) -> Self {
        Self { class: if negative { Class::Negative } else { Class::Positive }, exponent }
    }

    #[inline(always)]
    pub fn has_digits(self) -> bool {
        matches!(self.class, Class::Negative | Class::Positive)
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.has_digits() || self.class == Class::Zero
    }

    /// The mask of what follows the class.
    #[inline(always)]
    pub(super) fn magnitude_mask(self, mask: u8) -> u8 {
        mask ^ u8::from(self.class == Class::Negative).wrapping_neg()
    }

    /// Writes a payload, in which `digits` writes the stored digits with the mask that it is given.
    #[inline(always)]
    pub(super) fn write<S: Sink>(self, sink: &mut S, mask: u8, digits: impl FnOnce(&mut S, u8)) {
        sink.put([self.class as u8], mask);
        if self.has_digits() {
            let mask = self.magnitude_mask(mask);
            sink.put(self.exponent.to_payload(), mask);
            digits(sink, mask);
            sink.put([TERMINATOR], mask);
        }
    }

    #[inline(always)]
    pub(super) fn read(reader: &mut Reader<'_>, mask: u8) -> Result<Self, Fault> {
        use Class::*;
        let start = *reader;
        let class =
            [NegInfinity, Negative, Zero, Positive, Infinity, NaN].get(usize::from(reader.byte(mask)?)).copied();
        let mut head = Self::bare(class.ok_or_else(|| start.fault(ErrorKind::OutOfDomain))?);
        if head.has_digits() {
            head.exponent = fixed::read_payload(reader, head.magnitude_mask(mask))?;
        }
        Ok(head)
    }

    /// Reads the rest of the payload, hands `take` each digit's place and value, and gives their count.
    #[inline(always)]
    pub(super) fn read_digits(
        self,
        reader: &mut Reader<'_>,
        mask: u8,
        mut take: impl FnMut(usize, u8),
    ) -> Result<usize, Fault> {
        if !self.has_digits() {
            return Ok(0);
        }
        let (start, mask) = (*reader, self.magnitude_mask(mask));
        let (mut count, mut last) = (0, 0);
        let mut stored = reader.byte(mask)?;
        let leading_zero = stored == BIAS;
        while let digit @ 0..=9 = stored.wrapping_sub(BIAS) {
            take(count, digit);
            (count, last) = (count + 1, digit);
            stored = reader.byte(mask)?;
        }
        match stored {
            TERMINATOR if last != 0 && !leading_zero => Ok(count),
            TERMINATOR => Err(start.fault(ErrorKind::NotCanonical)),
            _ => Err(start.fault(ErrorKind::OutOfDomain)),
        }
    }
}

/// Steps over a payload.
pub(crate) fn skip(reader: &mut Reader<'_>, mask: u8) -> Result<(), Fault> {
    Head::read(reader, mask)?.read_digits(reader, mask, |_, _| {}).map(drop)
}
