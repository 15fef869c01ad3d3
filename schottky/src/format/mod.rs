//! What a key format decides: the bytes of NULLs, integers, strings, nesting, lists, decimals and addresses.
//!
//! Everything above this layer says what a value is made of, through a [`Sink`] or a [`Reader`], and so is written once
//! for both formats. A *tag* is the byte before a field that tells a value from NULL, and the *payload* is what follows
//! it. A *mask* is xored onto each byte: `00` for an ascending value and `ff` for a descending one.

pub(crate) mod address;
mod compact;
pub(crate) mod decimal;
pub(crate) mod depth;
mod draft;
pub(crate) mod entry;
mod format1;
pub(crate) mod frame;
mod levels;
mod measure;
pub(crate) mod range;
pub(crate) mod reader;
pub(crate) mod scratch;
pub(crate) mod sink;
pub(crate) mod size;
mod strings;
pub(crate) mod style;
mod varint;
mod words;
mod write;

pub use compact::Compact;
pub use format1::Format1;
pub use reader::Reader;
pub use sink::{Content, Sink};
pub use style::{Frame, Style};

use crate::{error::Fault, kernel::Escape, layout::Integer};
use address::Address;
use core::fmt;
use decimal::{Digits, Head, Small};
use levels::Levels;
use size::Sizes;

/// The two ways in which a key can be written. They sort alike.
///
/// ```
/// use schottky::{Builder, KeyFormat};
///
/// assert_eq!(Builder::compact(&mut []).format(), KeyFormat::Compact);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyFormat {
    /// Format 1, whose bytes are those of the Go library. A key has it unless it says `#[key(compact)]`.
    Classic,
    /// The compact format, number 2, which `#[key(compact)]` chooses.
    Compact,
}

/// Evaluates `$body` with `$name` as the [`Format`] that a [`KeyFormat`] stands for.
#[doc(hidden)]
#[macro_export]
macro_rules! __in_format {
    ($format:expr, $name:ident => $body:expr) => {
        if let $crate::KeyFormat::Compact = $format {
            type $name = $crate::__private::Compact;
            $body
        } else {
            type $name = $crate::__private::Format1;
            $body
        }
    };
}
pub(crate) use __in_format as in_format;

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Format1 {}
    impl Sealed for super::Compact {}
}

/// A key format, as a type. Each `mask` is xored onto every byte, and each read refuses what no write gives.
#[allow(missing_docs, reason = "each group has its comment")]
pub trait Format: sealed::Sealed + Copy + fmt::Debug + 'static {
    const NAME: KeyFormat;
    const SIZES: Sizes;

    // What a reader keeps besides its bytes. `levels` gives the escaped values that it is inside.
    type ReadState: Copy + fmt::Debug;
    fn start(key: &[u8]) -> Self::ReadState;
    fn levels(state: Self::ReadState) -> Levels;

    // NULLs: the tags, before any mask.
    fn present_tag(nulls_first: bool) -> u8;
    fn null_tag(nulls_first: bool) -> u8;

    // Integers. `payload` is the big-endian form at full width, with the sign bit flipped if it is signed.
    fn skip_integer(integer: Integer, reader: &mut Reader<'_, Self>, mask: u8) -> Result<(), Fault>;
    fn write_integer<S: Sink>(payload: &[u8], integer: Integer, sink: &mut S, mask: u8);
    fn read_integer(payload: &mut [u8], integer: Integer, reader: &mut Reader<'_, Self>, mask: u8)
    -> Result<(), Fault>;

    // The ranks of variants: integers that are nearly always small.
    fn write_rank<S: Sink>(rank: u32, sink: &mut S, mask: u8);
    fn read_rank(reader: &mut Reader<'_, Self>, mask: u8) -> Result<u32, Fault>;

    // Strings. `wanted` is as for `Sink::put_unless`. `close_string` is given the bytes at which unescaping stopped, and
    // steps over the terminator there, or says what is wrong.
    type Escape: Escape;
    fn write_terminator<S: Sink>(wanted: Option<bool>, sink: &mut S, mask: u8);
    fn after_terminator(rest: &[u8], mask: u8) -> Option<&[u8]>;
    fn close_string(rest: &[u8], mask: u8) -> Result<&[u8], Fault>;

    // Nesting: records, lists and collation images. `content` is given the mask that is left for it to apply.
    fn write_inside<S: Sink>(sink: &mut S, mask: u8, content: impl FnOnce(&mut S, u8));
    fn write_record_end<S: Sink>(sink: &mut S, mask: u8);
    fn read_inside<'de, T>(
        reader: &mut Reader<'de, Self>,
        mask: u8,
        content: impl FnOnce(&mut Reader<'de, Self>, u8) -> Result<T, Fault>,
    ) -> Result<T, Fault>;
    // `read_inside` in two halves, for a reader that keeps its own stack.
    fn enter(reader: &mut Reader<'_, Self>, mask: u8) -> Result<u8, Fault>;
    fn leave(reader: &mut Reader<'_, Self>) -> Result<(), Fault>;
    fn read_list_end(reader: &mut Reader<'_, Self>, mask: u8) -> bool;
    fn read_recursive<'de, T>(
        reader: &mut Reader<'de, Self>,
        content: impl FnOnce(&mut Reader<'de, Self>) -> Result<T, Fault>,
    ) -> Result<T, Fault>;

    // Decimals. `take` is given each digit's place and value.
    fn write_decimal<S: Sink>(head: Head, digits: Digits<'_>, sink: &mut S, mask: u8);
    fn read_decimal<'de>(
        reader: &mut Reader<'de, Self>,
        mask: u8,
        take: impl FnMut(usize, u8),
    ) -> Result<(Head, Digits<'de>), Fault>;

    // A quicker way for decimals that fit a word. A format that has none gives `false` or `None`, and touches nothing.
    fn write_small_decimal<S: Sink>(decimal: Small, sink: &mut S, mask: u8) -> bool;
    fn read_small_decimal(reader: &mut Reader<'_, Self>, mask: u8) -> Option<Small>;

    // IP addresses, after their family, which gives their `width`.
    fn write_address<S: Sink>(address: Address, sink: &mut S, mask: u8);
    fn read_address(width: usize, reader: &mut Reader<'_, Self>, mask: u8) -> Result<Option<Address>, Fault>;
    fn skip_address(width: usize, reader: &mut Reader<'_, Self>, mask: u8) -> Result<(), Fault>;
}
