//! Each kind of image: how it is made, how long it can be, and where it ends.

use super::{
    collator::{Collator, Kind},
    normal::{is_normal_pair, is_settled_before, needs_a_look, normalised},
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
            Kind::SimpleCase { .. } => ImageShape::Weights { width: 3, levels: 1 },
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
            Kind::SimpleCase { nfc: false } => simple_case::<false>(text, emit),
            Kind::SimpleCase { nfc: true } => simple_case::<true>(text, emit),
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
            Kind::SimpleCase { nfc } => {
                // Even decomposed, text has at most three characters for two bytes.
                let chars = text.len() + if nfc && !text.is_ascii() { text.len() / 2 } else { 0 };
                sink.at_most(chars.saturating_add(1).saturating_mul(3), write);
            }
            Kind::Uca(uca) => sink.at_most(uca.most(text), write),
            // ICU promises no bound.
            #[cfg(feature = "icu")]
            Kind::Icu(_) => sink.costly_text(|| self.check_text(text).is_err(), write),
        }
    }

    /// Steps over an image, and checks all that can be checked without weighing any text.
    pub(super) fn skip_image<F: Format>(self, reader: &mut Reader<'_, F>, mask: u8) -> Result<(), Fault> {
        match self.kind {
            Kind::Binary => self.skip_chars(reader, |reader| next_utf8(reader, mask)),
            Kind::SimpleCase { .. } => self.skip_chars(reader, |reader| next_uppercase(reader, mask)),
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

fn simple_case<const NFC: bool>(text: &str, mut emit: impl FnMut(&[u8])) {
    #[cold]
    fn of_normalised(text: &str, emit: &mut dyn FnMut(&[u8])) {
        normalised(text, &mut |text| simple_case::<false>(text, &mut *emit));
    }
    const BATCH_LEN: usize = 32;
    let (mut chars, mut last) = (text.chars(), ' ');
    loop {
        // The weight after the last is the terminator.
        let (start, mut batch, mut len) = (chars.as_str(), [[0; 3]; BATCH_LEN + 1], 0);
        while len < BATCH_LEN
            && let Some(c) = chars.next()
        {
            if NFC && needs_a_look(c) && !is_normal_pair(last, c) {
                return of_normalised(start, &mut emit);
            }
            [_, batch[len][0], batch[len][1], batch[len][2]] = (uppercase(c) + 1).to_be_bytes();
            (len, last) = (len + 1, c);
        }
        if NFC && !is_settled_before(start, chars.as_str()) {
            return of_normalised(start, &mut emit);
        }
        let is_last = chars.as_str().is_empty();
        emit(batch[..len + usize::from(is_last)].as_flattened());
        if is_last {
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
