//! Owned strings of bytes and of bits.

use super::{
    identifier::{BYTES_MARK, read_hex},
    text, text_form,
};
use crate::types::{BitString, Token, error::Flaw};
use alloc::{vec, vec::Vec};

fn parse_bytes(text: &str) -> Result<Vec<u8>, Flaw> {
    let form = Flaw::syntax("expected \\x, and two hex digits for each byte");
    let digits = text.strip_prefix(BYTES_MARK).ok_or(form)?;
    let mut bytes = vec![0; digits.len() / 2];
    read_hex(digits, &mut bytes).ok_or(form)?;
    Ok(bytes)
}

text!(Vec<u8>, "bytes", |text| parse_bytes(text), |bytes, out| bytes.as_slice().print_text(out));
text!(Token, "token", |text| parse_bytes(text).map(Self::from), |token, out| token.as_bytes().print_text(out));
text!(
    BitString,
    "bit string",
    |text| {
        let bit = |digit| matches!(digit, b'0' | b'1').then_some(digit == b'1');
        text.bytes().map(bit).collect::<Option<_>>().ok_or(Flaw::syntax("expected only the digits 0 and 1"))
    },
    |bits, out| bits.iter().try_for_each(|bit| out.write_char(if bit { '1' } else { '0' }))
);
text_form!(Token, BitString);
