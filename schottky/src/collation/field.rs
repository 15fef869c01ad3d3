//! A collated field: its image, then its text if it is deterministic, nested as one value.

use super::collator::Collator;
use crate::{
    Error, ErrorKind,
    field::{lend::lend_text, prelude::*, string::Text},
    format::{Content, frame::Envelope},
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

/// What [`Collator::key`] or, with the tie-break, [`Collator::total_key`] makes.
pub(super) struct SortKey<'t> {
    pub collator: Collator,
    pub text: &'t str,
    pub tie_break: bool,
}

impl Content for SortKey<'_> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.collator.write_image(self.text, sink, 0);
        if self.tie_break {
            sink.string(self.text.as_bytes(), Style::bare(0));
        }
    }
}

/// For a bound, this writes only what all equivalent fields start with.
#[inline(always)]
fn write_parts<S: Sink>(image: impl FnOnce(&mut S, u8), text: Option<&str>, sink: &mut S, style: Style) {
    Envelope::TUPLE.write(sink, if style.is_bound() { style.left_open() } else { style }, |sink, frame| {
        image(sink, frame.mask());
        if let Some(text) = text.filter(|_| !style.is_bound()) {
            sink.string(text.as_bytes(), Style::bare(frame.mask()));
        }
    });
}

/// Writes a field that is not NULL, or a bound.
#[inline(always)]
pub fn write_collated<S: Sink>(collator: Collator, deterministic: bool, text: &str, sink: &mut S, style: Style) {
    write_parts(|sink, mask| collator.write_image(text, sink, mask), deterministic.then_some(text), sink, style);
}

/// Writes a nondeterministic field from its image.
pub fn write_image<S: Sink>(image: &[u8], sink: &mut S, style: Style) {
    write_parts(|sink: &mut S, mask| sink.put_slice(image, mask), None, sink, style);
}

/// The image of new text, from one run of the collator.
///
/// # Errors
/// As [`Collator::check_text`].
#[cfg(feature = "icu")]
pub(super) fn image_of(collator: Collator, text: &str) -> Result<Vec<u8>, Error> {
    collator.check_text(text)?;
    let mut image = Vec::new();
    collator.image(text, |piece| image.extend_from_slice(piece));
    Ok(image)
}

/// Reads a deterministic field that is not NULL.
///
/// # Errors
/// If it is malformed, or its image is not its text's.
pub fn read_collated<'de, F: Format, M, T: Text + ReadField<'de, M>>(
    collator: Collator,
    reader: &mut Reader<'de, F>,
    mode: &mut M,
    style: Style,
) -> Result<T, Fault> {
    read_with_image(collator, reader, mode, style, |value: &T, take| take(value.as_text()))
}

/// Reads the text of a field that is not NULL, as any type whose layout is plain text. The field must be deterministic,
/// or have a binary collation, whose image is its text.
///
/// # Errors
/// As [`read_collated`].
pub fn read_any_text<'de, F: Format, M, T: Field + ReadField<'de, M>>(
    collator: Collator,
    deterministic: bool,
    reader: &mut Reader<'de, F>,
    mode: &mut M,
    style: Style,
) -> Result<T, Fault> {
    if deterministic {
        return read_with_image(collator, reader, mode, style, |value: &T, take| lend_text(value, take));
    }
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        let mut image = reader.to_format1();
        collator.skip_image(reader, frame.mask())?;
        T::read_field(&mut image, mode, Style::bare(frame.mask()))
    })
}

/// Reads an image and its text, and checks that they agree. `lend` gives the text of the value that was read.
fn read_with_image<'de, F: Format, M, T: ReadField<'de, M>>(
    collator: Collator,
    reader: &mut Reader<'de, F>,
    mode: &mut M,
    style: Style,
    lend: impl FnOnce(&T, &mut dyn FnMut(&str)),
) -> Result<T, Fault> {
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        let (mut stored, mask) = (*reader, frame.mask());
        collator.skip_image(reader, mask)?;
        let value = T::read_field(reader, mode, Style::bare(mask))?;
        // No image is a prefix of another, so a stored one that starts with the right bytes also ends with them.
        let mut matched = Ok(());
        lend(&value, &mut |text| {
            collator.image(text, |piece| matched = matched.and_then(|()| stored.literal(piece, mask)))
        });
        matched.map(|()| value).map_err(|fault| Fault { kind: ErrorKind::NotCanonical, ..fault })
    })
}

/// Reads a nondeterministic field that is not NULL as its image.
///
/// # Errors
/// If it is malformed, or the image has not the collation's structure.
#[cfg(feature = "alloc")]
pub fn read_image<F: Format>(collator: Collator, reader: &mut Reader<'_, F>, style: Style) -> Result<Vec<u8>, Fault> {
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        let (mut stored, mut image) = (*reader, Vec::new());
        collator.skip_image(reader, frame.mask())?;
        while stored.remaining() > reader.remaining() {
            image.push(stored.byte(frame.mask())?);
        }
        Ok(image)
    })
}

/// Checks that bytes have the structure of a collator's image, though not that some text has those very weights.
///
/// # Errors
/// If they are not one whole image.
pub fn check_image(collator: Collator, bytes: &[u8]) -> Result<(), Error> {
    let mut reader = Reader::new(bytes);
    collator.skip_image(&mut reader, 0).and_then(|()| reader.finish()).map_err(|fault| fault.into_error(bytes))
}
