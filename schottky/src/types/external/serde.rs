//! `serde`: each value type is its text.

use crate::types::text::ParseText;
use core::{fmt, marker::PhantomData};
use serde::de::{Deserializer, Error, Visitor};

struct TextVisitor<T>(PhantomData<T>);

impl<T: ParseText> Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string that holds the value as PostgreSQL prints it")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        T::parse_text(text).map_err(E::custom)
    }
}

pub(in crate::types) fn from_text<'de, T: ParseText, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    deserializer.deserialize_str(TextVisitor(PhantomData))
}
