//! Ordered bytes that another program made.

use crate::field::{prelude::*, sorted::ord_field, stem::string_stems};
use alloc::vec::Vec;

/// Bytes whose order another program vouches for, such as a sort key that depends on a database's catalog.
///
/// Name that program in the key, and the schema record will refuse keys that another program or version made. The
/// text form is that of `bytea`.
///
/// ```
/// use schottky::{OrderedKey, types::Token};
///
/// #[derive(OrderedKey)]
/// struct Entry {
///     #[key(producer = "glibc strxfrm de_DE", version = "2.41")]
///     name: Token,
/// }
/// assert_eq!(Entry { name: Token::from([7, 9]) }.to_vec(), [0, 7, 9, 0, 0]);
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token(Vec<u8>);

impl Token {
    /// The bytes.
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

macro_rules! from_bytes {
    ($([$($generics:tt)*] $bytes:ty),*) => {$(
        impl<$($generics)*> From<$bytes> for Token {
            fn from(bytes: $bytes) -> Self {
                Self(bytes.into())
            }
        }
    )*};
}

from_bytes!([] Vec<u8>, [] &[u8], [const N: usize] [u8; N], [const N: usize] &[u8; N]);

impl From<Token> for Vec<u8> {
    fn from(token: Token) -> Self {
        token.0
    }
}

impl AsRef<[u8]> for Token {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Field for Token {
    const LAYOUT: Layout = Layout::Token { producer: None, version: None };
    operand!(by reference);

    #[inline(always)]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        sink.string(&self.0, style);
    }
}

impl<'de, M> ReadField<'de, M> for Token {
    #[inline]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, _: &mut M, style: Style) -> Result<Self, Fault> {
        reader.vec(style).map(Self)
    }
}

string_stems!([u8]: Token);
ord_field!(Token);
