//! A collated field: its image, then its text if it is deterministic, escaped together.

use super::collator::Collator;
use crate::{
    Error, ErrorKind,
    error::Fault,
    field::{
        bytes::{ReadText, Text},
        read::ReadField,
        reader::Reader,
        sink::{Content, Sink},
        style::Style,
    },
};

/// What [`Collator::key`] or, with the tie-break, [`Collator::total_key`] makes.
pub(super) struct SortKey<'t> {
    pub collator: Collator,
    pub text: &'t str,
    pub tie_break: bool,
}

impl Content for SortKey<'_> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.collator.write_image(self.text, sink);
        if self.tie_break {
            sink.string(self.text.as_bytes(), 0);
        }
    }
}

/// Writes a field that is not NULL. For a bound, it writes only what all equivalent fields start with.
#[inline(always)]
pub fn write_collated<S: Sink>(collator: Collator, deterministic: bool, text: &str, sink: &mut S, style: Style) {
    let key = SortKey { collator, text, tie_break: deterministic && !style.is_bound() };
    write_field(sink, style, |sink| key.write_to(sink));
}

#[inline(always)]
fn write_field<S: Sink>(sink: &mut S, style: Style, key: impl FnOnce(&mut S)) {
    sink.tag(style);
    sink.escaping(style.mask(), key);
    if !style.is_bound() {
        sink.terminator(style.mask());
    }
}

/// Reads a deterministic field that is not NULL.
///
/// # Errors
/// If it is malformed, or its image is not its text's.
pub fn read_collated<'de, M, T: Text + ReadText<'de, M>>(
    collator: Collator,
    reader: &mut Reader<'de>,
    mode: &mut M,
    style: Style,
) -> Result<T, Fault> {
    reader.nested(style, |inner| {
        let image = *inner;
        collator.skip_image(inner)?;
        let text = T::read_text(inner, mode, 0)?;
        check_image(collator, text.as_text(), image).map(|()| text)
    })
}

/// No image is a prefix of another, so a stored one that starts with the right bytes also ends with them.
fn check_image(collator: Collator, text: &str, mut stored: Reader<'_>) -> Result<(), Fault> {
    let mut matched = Ok(());
    collator.image(text, |piece| matched = matched.and_then(|()| stored.literal(piece, 0)));
    matched.map_err(|fault| Fault { kind: ErrorKind::NotCanonical, ..fault })
}

/// Reads a nondeterministic field that is not NULL as its image, where `T` is a type of bytes.
///
/// # Errors
/// If it is malformed, or the image has not the collation's structure.
pub fn read_image<'de, M, T: ReadField<'de, M> + AsRef<[u8]>>(
    collator: Collator,
    reader: &mut Reader<'de>,
    mode: &mut M,
    style: Style,
) -> Result<T, Fault> {
    { *reader }.nested(style, |inner| collator.skip_image(inner))?;
    reader.field(mode, style)
}

/// Bytes that have the structure of a collator's image. Whether some text has those very weights is not checked.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a>(&'a [u8]);

impl<'a> Image<'a> {
    /// Checks `bytes`.
    ///
    /// # Errors
    /// If they are not one whole image.
    pub fn new(collator: Collator, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        collator.skip_image(&mut reader).and_then(|()| reader.finish()).map_err(|fault| fault.into_error(bytes))?;
        Ok(Self(bytes))
    }

    /// Writes the nondeterministic field, or a bound as [`write_collated`] does.
    pub fn write<S: Sink>(self, sink: &mut S, style: Style) {
        write_field(sink, style, |sink| sink.put_slice(self.0, 0));
    }
}
