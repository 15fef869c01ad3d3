//! Strings of bits.

use super::error::{Flaw, ValueError};
use crate::{
    ErrorKind,
    field::{prelude::*, sorted::ord_field},
    layout::Scalar,
};
use alloc::vec::Vec;

/// PostgreSQL's `bit` and `varbit`. Values sort bit by bit, and a prefix comes first.
///
/// ```
/// # use schottky::types::BitString;
/// let bits: BitString = "101".parse()?;
/// assert_eq!((bits.len(), bits.as_bytes()), (3, &[0b1010_0000][..]));
/// assert_eq!(bits, [true, false, true].into_iter().collect());
/// # Ok::<(), schottky::types::ValueError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitString {
    bytes: Vec<u8>,
    len: u64,
}

fn is_packed(bytes: &[u8], len: u64) -> bool {
    let padding = if len.is_multiple_of(8) { 0 } else { 0xff >> (len % 8) };
    len.div_ceil(8) == bytes.len() as u64 && bytes.last().is_none_or(|last| last & padding == 0)
}

impl BitString {
    /// The `len` bits of `bytes`, from the top bit of the first byte on.
    ///
    /// ```
    /// assert_eq!(schottky::types::BitString::from_bytes(vec![0b1010_0000], 3)?.to_string(), "101");
    /// # Ok::<(), schottky::types::ValueError>(())
    /// ```
    ///
    /// # Errors
    /// Unless there are just enough bytes, and the bits past `len` are zero.
    pub fn from_bytes(bytes: Vec<u8>, len: u64) -> Result<Self, ValueError> {
        if is_packed(&bytes, len) {
            return Ok(Self { bytes, len });
        }
        let flaw = Flaw::domain("the bytes must be just enough for the bits, and padded with zero bits");
        Err(flaw.of("bit string", format_args!("{len} bits in {bytes:02x?}")))
    }

    /// The bits, padded with zeros to whole bytes.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many bits there are.
    #[must_use]
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are no bits.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bits, in order.
    pub fn iter(&self) -> impl Iterator<Item = bool> {
        (0..self.len).map(|index| self.bytes[(index / 8) as usize] & (0x80 >> (index % 8)) != 0)
    }
}

impl FromIterator<bool> for BitString {
    fn from_iter<I: IntoIterator<Item = bool>>(bits: I) -> Self {
        let (mut bytes, mut len) = (Vec::new(), 0_u64);
        for bit in bits {
            match (bytes.last_mut(), len % 8) {
                (Some(last), used @ 1..) => *last |= u8::from(bit) << (7 - used),
                _ => bytes.push(u8::from(bit) << 7),
            }
            len += 1;
        }
        Self { bytes, len }
    }
}

impl Field for BitString {
    const LAYOUT: Layout = Layout::Scalar(Scalar::BitString);
    operand!(by reference);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        (self.as_bytes(), self.len).write_plain(sink, style);
    }
}

impl<'de, M> ReadField<'de, M> for BitString {
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        let start = *reader;
        let (bytes, len) = <(Vec<u8>, u64) as ReadField<M>>::read_field(reader, mode, style)?;
        if is_packed(&bytes, len) { Ok(Self { bytes, len }) } else { Err(start.fault(ErrorKind::NotCanonical)) }
    }
}

ord_field!(BitString);
