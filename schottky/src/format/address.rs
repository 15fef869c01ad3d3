//! An IP address with a prefix length: its family, and then what the format makes of the rest.

use super::{Format, Reader, Sink, Style};
use crate::{ErrorKind, error::Fault};

const V4: u8 = 4;
const V6: u8 = 6;

#[derive(Clone, Copy)]
pub struct Address {
    /// In bytes: 4 or 16.
    pub width: usize,
    /// The address, in the top bits.
    pub bits: u128,
    pub len: u8,
}

impl Address {
    /// The bits, with those past the length cleared.
    #[inline]
    pub fn network(self) -> u128 {
        self.bits & !u128::MAX.unbounded_shr(self.len.into())
    }

    #[inline]
    pub(super) fn has_valid_len(self) -> bool {
        usize::from(self.len) <= 8 * self.width
    }

    inlined!(
        pub(super) fn write_bits(self, bits: u128, sink: &mut impl Sink, mask: u8) {
            if self.width == 4 {
                sink.put(((bits >> 96) as u32).to_be_bytes(), mask)
            } else {
                sink.put(bits.to_be_bytes(), mask)
            }
        }

        pub(super) fn read_bits<F: Format>(width: usize, reader: &mut Reader<'_, F>, mask: u8) -> Result<u128, Fault> {
            Ok(match width {
                4 => u128::from(u32::from_be_bytes(reader.array(mask)?)) << 96,
                _ => u128::from_be_bytes(reader.array(mask)?),
            })
        }
    );

    #[inline]
    pub fn write<S: Sink>(self, sink: &mut S, style: Style) {
        sink.tag(style);
        sink.put([if self.width == 4 { V4 } else { V6 }], style.mask());
        S::Format::write_address(self, sink, style.mask());
    }

    #[inline]
    pub fn read<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Result<Self, Fault> {
        reader.tag(style)?;
        let start = *reader;
        match F::read_address(read_width(reader, style.mask())?, reader, style.mask())? {
            Some(address) if address.has_valid_len() => Ok(address),
            Some(_) => Err(start.fault(ErrorKind::OutOfDomain)),
            None => Err(start.fault(ErrorKind::NotCanonical)),
        }
    }

    pub fn skip<F: Format>(reader: &mut Reader<'_, F>, style: Style) -> Result<(), Fault> {
        reader.tag(style)?;
        F::skip_address(read_width(reader, style.mask())?, reader, style.mask())
    }
}

#[inline]
fn read_width<F: Format>(reader: &mut Reader<'_, F>, mask: u8) -> Result<usize, Fault> {
    let start = *reader;
    match reader.byte(mask)? {
        V4 => Ok(4),
        V6 => Ok(16),
        _ => Err(start.fault(ErrorKind::OutOfDomain)),
    }
}
