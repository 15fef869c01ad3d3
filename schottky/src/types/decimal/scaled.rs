//! Decimals that are held as a binary integer and a scale, as in `rust_decimal`.

use super::DecimalRef;
use crate::format::decimal::{BIAS, Class, Digits, Head};
#[cfg(feature = "rust_decimal")]
use crate::{
    ErrorKind,
    error::Fault,
    format::{
        Format, Reader, Sink, Style,
        decimal::{self, Small},
    },
};

const MAX_DIGITS: usize = 29;
const MAX_SCALE: u32 = 28;
const UNITS_BITS: u32 = 96;

/// `units`, which is below 2^96, divided by ten to the `scale`, which is at most 28.
#[derive(Clone, Copy)]
pub(in crate::types) struct Scaled {
    pub negative: bool,
    pub units: u128,
    pub scale: u32,
}

/// The eight digits of a number below 10^8, a byte each, the first in the top byte. Each step halves every lane at
/// once, dividing by multiplication.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = ((number / 10_000) << 32) | (number % 10_000);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = (hundreds << 16) | (fours - hundreds * 100);
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    (tens << 8) | (twos - tens * 10)
}

/// Like [`eight_digits`], for a number below 10^16.
#[inline(always)]
fn sixteen_digits(number: u64) -> u128 {
    (u128::from(eight_digits(number / 100_000_000)) << 64) | u128::from(eight_digits(number % 100_000_000))
}

impl Scaled {
    /// The head, and the stored digits, which are put in `buffer`.
    #[inline(always)]
    fn spell(self, buffer: &mut [[u8; 16]; 2]) -> (Head, &[u8]) {
        const HALF: u128 = 10_u128.pow(16);
        let (high, low) = match self.units {
            0 => return (Head::bare(Class::Zero), &[]),
            units @ ..HALF => (0, sixteen_digits(units as u64)),
            units => (sixteen_digits((units / HALF) as u64), sixteen_digits((units % HALF) as u64)),
        };
        let first = if high == 0 { 16 + low.leading_zeros() / 8 } else { high.leading_zeros() / 8 };
        let end = if low == 0 { 16 - high.trailing_zeros() / 8 } else { 32 - low.trailing_zeros() / 8 };
        let bias = u128::from_ne_bytes([BIAS; 16]);
        *buffer = [(high + bias).to_be_bytes(), (low + bias).to_be_bytes()];
        let head = Head::nonzero(self.negative, 31 - first.cast_signed() - self.scale.cast_signed());
        (head, &buffer.as_flattened()[first as usize..end as usize])
    }

    pub fn with_decimal<T>(self, take: impl FnOnce(DecimalRef<'_>) -> T) -> T {
        let mut buffer = [[0; 16]; 2];
        let (head, digits) = self.spell(&mut buffer);
        take(DecimalRef { head, digits: Digits::Stored(digits), scale: self.scale as u16 })
    }

    /// The number whose `len` digits spell `units`, with the least scale, if it is within the limits.
    #[inline(always)]
    fn new(head: Head, units: u128, len: usize) -> Option<Self> {
        if !head.has_digits() || len > MAX_DIGITS {
            return (head.class == Class::Zero).then_some(Self { negative: false, units: 0, scale: 0 });
        }
        let (units, scale) = match len as i64 - 1 - i64::from(head.exponent) {
            places @ 0.. => (units, u32::try_from(places).ok()?),
            zeros => (units.checked_mul(10_u128.checked_pow(u32::try_from(-zeros).ok()?)?)?, 0),
        };
        let negative = head.class == Class::Negative;
        (units >> UNITS_BITS == 0 && scale <= MAX_SCALE).then_some(Self { negative, units, scale })
    }

    /// The same number, if it is within the limits. It keeps as many trailing zeros as fit.
    pub fn from_decimal(decimal: DecimalRef<'_>) -> Option<Self> {
        let units = decimal.digits.take(MAX_DIGITS).fold(0, |units, digit| units * 10 + u128::from(digit));
        let mut scaled = Self::new(decimal.head, units, decimal.digits.count_left())?;
        while scaled.scale < MAX_SCALE.min(decimal.scale.into()) && (scaled.units * 10) >> UNITS_BITS == 0 {
            (scaled.units, scaled.scale) = (scaled.units * 10, scaled.scale + 1);
        }
        Some(scaled)
    }
}

#[cfg(feature = "rust_decimal")]
impl Scaled {
    #[inline(always)]
    pub fn write<S: Sink>(self, sink: &mut S, style: Style) {
        let buffer = &mut [[0; 16]; 2];
        let small =
            u64::try_from(self.units).ok().map(|units| Small { negative: self.negative, units, scale: self.scale });
        decimal::write(
            MAX_DIGITS,
            small,
            sink,
            style,
            #[inline(always)]
            move || {
                let (head, digits) = self.spell(buffer);
                (head, Digits::Stored(digits))
            },
        );
    }

    #[inline(always)]
    pub fn read<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Result<Self, Fault> {
        /// Any number of this many digits fits 64 bits, where most decimals end.
        const NARROW: usize = 19;
        if let Some(Small { negative, units, scale }) = decimal::read_small(reader, style) {
            return Ok(Self { negative, units: units.into(), scale });
        }
        let start = *reader;

        let (mut leading, mut trailing) = (0_u64, 0_u64);
        let (head, digits) = decimal::read(reader, style, |place, digit| match place {
            ..NARROW => leading = leading * 10 + u64::from(digit),
            NARROW..MAX_DIGITS => trailing = trailing * 10 + u64::from(digit),
            _ => {}
        })?;
        let len = digits.count_left();
        let units = match len {
            ..=NARROW => leading.into(),
            _ => u128::from(leading) * 10_u128.pow((len.min(MAX_DIGITS) - NARROW) as u32) + u128::from(trailing),
        };
        Self::new(head, units, len).ok_or_else(|| start.payload_fault(ErrorKind::OutOfDomain, style))
    }
}

#[cfg(test)]
mod tests {
    use super::eight_digits;

    #[test]
    fn each_lane_spells_every_number_of_four_digits() {
        for low in 0..10_000 {
            let number = (9_999 - low) * 10_000 + low;
            let spelled = eight_digits(number).to_be_bytes().map(|digit| digit + b'0');
            assert_eq!(spelled, std::format!("{number:08}").as_bytes());
        }
    }
}
