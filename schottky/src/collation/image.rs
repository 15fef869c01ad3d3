//! Each kind of image: how it is made, how long it can be, and where it ends.

use super::{
    collator::{Collator, Kind},
    tables::uppercase,
};
use crate::{
    ErrorKind,
    error::Fault,
    field::{reader::Reader, sink::Sink},
};

impl Collator {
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
    pub(super) fn write_image<S: Sink>(self, text: &str, sink: &mut S) {
        let write = |sink: &mut S| self.image(text, |piece| sink.put_slice(piece, 0));
        match self.kind {
            // The same bytes, from the vector kernels.
            Kind::Binary => sink.string(self.trim(text).as_bytes(), 0),
            Kind::SimpleCase => sink.at_most(text.len().saturating_add(1).saturating_mul(3), write),
            Kind::Uca(uca) => sink.at_most(uca.most(text), write),
            // ICU promises no bound.
            #[cfg(feature = "icu")]
            Kind::Icu(_) => write(sink),
        }
    }

    /// Steps over an image, and checks all that can be checked without weighing any text.
    pub(super) fn skip_image(self, reader: &mut Reader<'_>) -> Result<(), Fault> {
        match self.kind {
            Kind::Binary => reader.escaped(0, |inner| self.skip_chars(inner, next_utf8)),
            Kind::SimpleCase => self.skip_chars(reader, next_uppercase),
            Kind::Uca(uca) => {
                skip_weights::<2>(reader)?;
                let mut lower_len = None;
                for _ in 1..uca.level_count() {
                    let start = *reader;
                    let len = skip_weights::<2>(reader)?;
                    if *lower_len.get_or_insert(len) != len {
                        return Err(start.fault(ErrorKind::NotCanonical));
                    }
                }
                Ok(())
            }
            #[cfg(feature = "icu")]
            Kind::Icu(_) => skip_weights::<1>(reader).map(drop),
        }
    }

    fn skip_chars(
        self,
        reader: &mut Reader<'_>,
        next: impl Fn(&mut Reader<'_>) -> Result<Option<char>, Fault>,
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

/// Steps over weights of `N` bytes and the zero one that ends them, and counts them.
fn skip_weights<const N: usize>(reader: &mut Reader<'_>) -> Result<usize, Fault> {
    let mut count = 0;
    while reader.array(0)? != [0; N] {
        count += 1;
    }
    Ok(count)
}

fn next_uppercase(reader: &mut Reader<'_>) -> Result<Option<char>, Fault> {
    let start = *reader;
    let [a, b, c] = reader.array(0)?;
    let Some(code) = u32::from_be_bytes([0, a, b, c]).checked_sub(1) else { return Ok(None) };
    let upper = char::from_u32(code).filter(|&c| uppercase(c) == code);
    upper.map(Some).ok_or_else(|| start.fault(ErrorKind::NotCanonical))
}

fn next_utf8(reader: &mut Reader<'_>) -> Result<Option<char>, Fault> {
    if reader.at_end() {
        return Ok(None);
    }
    let start = *reader;
    let mut bytes = [0; 4];
    for len in 1..=bytes.len() {
        let Some(byte) = reader.next_byte()? else { break };
        bytes[len - 1] = byte;
        if let Ok(text) = str::from_utf8(&bytes[..len]) {
            return Ok(text.chars().next());
        }
    }
    Err(start.fault(ErrorKind::InvalidUtf8))
}
