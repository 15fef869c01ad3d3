//! The two ways to keep a terminator out of a string.

/// Writes each *special* byte, from zero to [`Self::LEAD`], as two bytes.
pub trait Escape: Copy + 'static {
    /// The first byte of every escape, and the greatest special byte.
    const LEAD: u8;

    /// Whether the byte that an escape adds stands before the special one, and not after it.
    const ADDS_BEFORE: bool = Self::LEAD != 0;

    /// The byte that an escape adds.
    const ADDED: u8 = if Self::ADDS_BEFORE { Self::LEAD } else { 0xff };
}

/// Format 1's escape: `00` as `00 ff`.
#[derive(Clone, Copy, Debug)]
pub enum EscapeZero {}

impl Escape for EscapeZero {
    const LEAD: u8 = 0;
}

/// The compact format's escape: `00` as `01 00`, and `01` as `01 01`.
#[derive(Clone, Copy, Debug)]
pub enum EscapeLow {}

impl Escape for EscapeLow {
    const LEAD: u8 = 1;
}
