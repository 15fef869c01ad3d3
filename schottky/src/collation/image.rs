//! Each kind of image: how it is made, how long it can be, and where it ends.

use super::{
    collator::{Collator, Kind},
    shape::{next_unescaped, skip_weights},
    tables::uppercase,
};
use crate::{
    ErrorKind,
    error::Fault,
    format::{Format, Reader, Sink},
    kernel::EscapeZero,
    layout::ImageShape,
};

/// That of every ICU collator.
pub(super) const ICU_IMAGE: ImageShape = ImageShape::Weights { width: 1, levels: 1 };

impl Collator {
    /// What shows where its images end.
    #[doc(hidden)]
    #[must_use]
    pub const fn __image_shape(self) -> ImageShape {
        match self.kind {
            Kind::Binary => ImageShape::Escaped,
            Kind::SimpleCase => ImageShape::Weights { width: 3, levels: 1 },
            Kind::Uca(uca) => ImageShape::Weights { width: 2, levels: uca.level_count() },
            #[cfg(feature = "icu")]
            Kind::Icu(_) => ICU_IMAGE,
        }
    }

    /// The part of `text` that counts.
    #[inline(always)]
    pub(super) fn trim(self, text: &str) -> &str {
        if self.padded && text.ends_with(' ') { text.trim_end_matches(' ') } else { text }
    }

    /// Hands the image of `text` to `emit`, in pieces.
    #[inline(always)]
    pub(super) fn image(self, text: &str, mut emit: impl FnMut(&[u8])) {
        let text = self.trim(text);
        match self.kind {
            Kind::Binary => {
                for piece in text.as_bytes().split_inclusive(|&byte| byte == 0) {
                    emit(piece);
                    if piece.ends_with(&[0]) {
                        emit(&[0xff]);
                    }
                }
                emit(&[0, 0]);
            }
            Kind::SimpleCase => simple_case(text, emit),
            Kind::Uca(uca) => uca.image(text, emit),
            #[cfg(feature = "icu")]
            Kind::Icu(icu) => icu.image(text, &mut emit),
        }
    }

    #[inline(always)]
    pub(super) fn write_image<S: Sink>(self, text: &str, sink: &mut S, mask: u8) {
        let write = |sink: &mut S| self.image(text, |piece| sink.put_slice(piece, mask));
        match self.kind {
            // The same bytes, from the vector kernels.
            Kind::Binary => {
                sink.put_escaped::<EscapeZero>(self.trim(text).as_bytes(), mask);
                sink.put([0, 0], mask);
            }
            Kind::SimpleCase => sink.at_most(text.len().saturating_add(1).saturating_mul(3), write),
            Kind::Uca(uca) => sink.at_most(uca.most(text), write),
            // ICU promises no bound.
            #[cfg(feature = "icu")]
            Kind::Icu(_) => write(sink),
        }
    }

    /// Steps over an image, and checks all that can be checked without weighing any text.
    pub(super) fn skip_image<F: Format>(self, reader: &mut Reader<'_, F>, mask: u8) -> Result<(), Fault> {
        match self.kind {
            Kind::Binary => self.skip_chars(reader, |reader| next_utf8(reader, mask)),
            Kind::SimpleCase => self.skip_chars(reader, |reader| next_uppercase(reader, mask)),
            Kind::Uca(uca) => {
                skip_weights(2, reader, mask)?;
                let mut lower_len = None;
                for _ in 1..uca.level_count() {
                    let start = *reader;
                    let len = skip_weights(2, reader, mask)?;
                    if *lower_len.get_or_insert(len) != len {
                        return Err(start.fault(ErrorKind::NotCanonical));
                    }
                }
                Ok(())
            }
            #[cfg(feature = "icu")]
            Kind::Icu(_) => skip_weights(1, reader, mask).map(drop),
        }
    }

    fn skip_chars<F: Format>(
        self,
        reader: &mut Reader<'_, F>,
        next: impl Fn(&mut Reader<'_, F>) -> Result<Option<char>, Fault>,
    ) -> Result<(), Fault> {
        let start = *reader;
        let mut last = None;
        while let Some(c) = next(reader)? {
            last = Some(c);
        }
        if self.padded && last == Some(' ') { Err(start.fault(ErrorKind::NotCanonical)) } else { Ok(()) }
    }
}

fn simple_case(text: &str, mut emit: impl FnMut(&[u8])) {
    let mut weights = text.chars().map(|c| uppercase(c) + 1).chain([0]);
    let mut batch = [[0; 3]; 32];
    loop {
        let mut len = 0;
        for (slot, weight) in batch.iter_mut().zip(&mut weights) {
            [_, slot[0], slot[1], slot[2]] = weight.to_be_bytes();
            len += 1;
        }
        emit(batch[..len].as_flattened());
        if len < batch.len() {
            return;
        }
    }
}

fn next_uppercase<F: Format>(reader: &mut Reader<'_, F>, mask: u8) -> Result<Option<char>, Fault> {
    let start = *reader;
    let [a, b, c] = reader.array(mask)?;
    let Some(code) = u32::from_be_bytes([0, a, b, c]).checked_sub(1) else { return Ok(None) };
    let upper = char::from_u32(code).filter(|&c| uppercase(c) == code);
    upper.map(Some).ok_or_else(|| start.fault(ErrorKind::NotCanonical))
}

fn next_utf8<F: Format>(reader: &mut Reader<'_, F>, mask: u8) -> Result<Option<char>, Fault> {
    let start = *reader;
    let mut bytes = [0; 4];
    for len in 1..=bytes.len() {
        let byte = match next_unescaped(reader, mask)? {
            Some(byte) => byte,
            None if len == 1 => return Ok(None),
            None => break,
        };
        bytes[len - 1] = byte;
        if let Ok(text) = str::from_utf8(&bytes[..len]) {
            return Ok(text.chars().next());
        }
    }
    Err(start.fault(ErrorKind::InvalidUtf8))
}
