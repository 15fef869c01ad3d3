//! Identifiers and byte strings, in hexadecimal.

use super::{ParseText, PrintText, text, text_form};
use crate::types::{Lsn, Mac48, Mac64, Uuid, ValueError, error::Flaw};
use core::fmt::{self, Write};

/// Fills `bytes` from exactly twice as many hex digits.
pub(super) fn read_hex(digits: &str, bytes: &mut [u8]) -> Option<()> {
    (digits.len() == 2 * bytes.len()).then_some(())?;
    bytes.iter_mut().zip(hex_bytes(digits)).try_for_each(|(slot, byte)| byte.map(|byte| *slot = byte).ok())
}

/// The byte of each pair of hex digits, or the offset of a digit that is missing or wrong.
pub(crate) fn hex_bytes(digits: &str) -> impl Iterator<Item = Result<u8, usize>> {
    let digit = |at: usize| digits.as_bytes().get(at).and_then(|&digit| char::from(digit).to_digit(16)).ok_or(at);
    (0..digits.len()).step_by(2).map(move |at| Ok((digit(at)? << 4 | digit(at + 1)?) as u8))
}

fn print_hex(bytes: &[u8], out: &mut dyn Write) -> fmt::Result {
    bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
}

/// Reads groups of so many bytes each, with `separator` between them.
fn parse_groups<const N: usize>(text: &str, groups: &[usize], separator: char) -> Option<[u8; N]> {
    let (mut bytes, mut parts) = ([0; N], text.split(separator));
    let mut unfilled = &mut bytes[..];
    groups.iter().try_for_each(|&len| read_hex(parts.next()?, unfilled.split_off_mut(..len)?))?;
    parts.next().is_none().then_some(bytes)
}

fn print_groups(mut bytes: &[u8], groups: &[usize], separator: char, out: &mut dyn Write) -> fmt::Result {
    for &len in groups {
        print_hex(&bytes[..len], out)?;
        bytes = &bytes[len..];
        if !bytes.is_empty() {
            out.write_char(separator)?;
        }
    }
    Ok(())
}

/// It is printed with `$separator`, and also read with hyphens or as one group.
macro_rules! grouped {
    ($type:ident, $name:literal, $groups:expr, $separator:literal, $form:literal) => {
        text!(
            $type,
            $name,
            |text| parse_groups(text, &$groups, $separator)
                .or_else(|| parse_groups(text, &$groups, '-'))
                .or_else(|| parse_groups(text, &[size_of::<Self>()], $separator))
                .map(Self::from)
                .ok_or(Flaw::syntax($form)),
            |identifier, out| print_groups(identifier.as_bytes(), &$groups, $separator, out)
        );
    };
}

grouped!(Uuid, "UUID", [4, 2, 2, 2, 6], '-', "expected 32 hex digits, in groups of 8-4-4-4-12");
grouped!(Mac48, "MAC address", [1; 6], ':', "expected 6 pairs of hex digits, with colons between them");
grouped!(Mac64, "MAC address", [1; 8], ':', "expected 8 pairs of hex digits, with colons between them");

text!(
    Lsn,
    "LSN",
    |text| {
        let half = |digits: &str| {
            let is_hex = digits.len() <= 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            u64::from_str_radix(digits, 16).ok().filter(|_| is_hex)
        };
        let position = text.split_once('/').and_then(|(high, low)| Some((half(high)? << 32) | half(low)?));
        position.map(Self::from).ok_or(Flaw::syntax("expected two groups of 1 to 8 hex digits, with a slash between"))
    },
    |lsn, out| write!(out, "{:X}/{:X}", u64::from(*lsn) >> 32, u64::from(*lsn) as u32)
);
text_form!(Uuid, Mac48, Mac64, Lsn);

/// What the text of a `bytea` starts with.
pub(super) const BYTES_MARK: &str = "\\x";

impl PrintText for [u8] {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        out.write_str(BYTES_MARK)?;
        print_hex(self, out)
    }
}

impl<const N: usize> PrintText for [u8; N] {
    fn print_text(&self, out: &mut dyn Write) -> fmt::Result {
        self.as_slice().print_text(out)
    }
}

impl<const N: usize> ParseText for [u8; N] {
    fn parse_text(text: &str) -> Result<Self, ValueError> {
        let form = Flaw::syntax("expected \\x, and two hex digits for each byte of the array");
        let bytes = text.strip_prefix(BYTES_MARK).and_then(|digits| parse_groups(digits, &[N], '-'));
        bytes.ok_or_else(|| form.of("byte array", text))
    }
}
