//! The quick way for the usual row of JSON, which holds no array or object and has its columns in order.

use super::{KeyWriter, Source};
use crate::json::{Node, Tokens};
use schottky::__private::Scalar;

impl KeyWriter<'_, '_> {
    /// Writes the key of such a row. For any other row, and for any fault, it writes nothing and gives `None`.
    #[inline]
    pub(in crate::coder) fn write_flat_row(mut self, mut tokens: Tokens) -> Option<()> {
        let has_names = tokens.next().filter(|first| matches!(*first, "[" | "{"))? == "{";
        while let Some(column) = self.unwritten.first() {
            if has_names && plain_text(tokens.next()?)? != column.name {
                return None;
            }
            let token = tokens.next()?;
            match (token.as_bytes()[0], column.plain) {
                (b'[' | b']' | b'{' | b'}', _) => return None,
                (b'n', _) => self.push_null(),
                (b'"', Some(Scalar::Text)) if !token.bytes().any(|byte| byte == b'\\') => {
                    self.push(&token[1..token.len() - 1])
                }
                (_, Some(scalar)) if self.push_integer(scalar, token).is_some() => Ok(()),
                _ => self.push_with(|encoder| encoder.put_source(Source::Json(Node::leaf(token)))),
            }
            .ok()?;
        }
        matches!(tokens.next()?, "]" | "}").then(|| self.finish().ok())?
    }

    #[inline]
    fn push_integer(&mut self, scalar: Scalar, digits: &str) -> Option<()> {
        macro_rules! push_as {
            ($($scalar:ident $type:ty),*) => {
                match scalar { $(Scalar::$scalar => self.push(&digits.parse::<$type>().ok()?).ok(),)* _ => None }
            };
        }
        push_as!(U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64)
    }
}

/// What is between the quotes of a string token, unless it has an escape.
#[inline]
fn plain_text(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"').filter(|text| !text.bytes().any(|byte| byte == b'\\'))
}
