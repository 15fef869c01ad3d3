//! Finding where an image ends. That needs no collator, and so no feature.

use crate::{
    ErrorKind,
    error::Fault,
    format::{Format, Reader},
    layout::ImageShape,
};

pub(crate) fn skip_image<F: Format>(shape: ImageShape, reader: &mut Reader<'_, F>, mask: u8) -> Result<(), Fault> {
    match shape {
        ImageShape::Escaped => {
            while next_unescaped(reader, mask)?.is_some() {}
            Ok(())
        }
        ImageShape::Weights { width, levels } => {
            (0..levels).try_for_each(|_| skip_weights(width, reader, mask).map(drop))
        }
    }
}

/// Steps over weights of up to three bytes and the zero one that ends them, and counts them.
#[inline]
pub(super) fn skip_weights<F: Format>(width: usize, reader: &mut Reader<'_, F>, mask: u8) -> Result<usize, Fault> {
    let (mut weight, mut count) = ([0; 3], 0);
    loop {
        reader.fill(&mut weight[..width], mask)?;
        if weight == [0; 3] {
            return Ok(count);
        }
        count += 1;
    }
}

/// The next byte of `bin`'s image, which in every format has format 1's escapes; or `None` once its end is passed.
pub(super) fn next_unescaped<F: Format>(reader: &mut Reader<'_, F>, mask: u8) -> Result<Option<u8>, Fault> {
    let mut next = |missing| {
        let start = *reader;
        Ok((reader.next_byte()?.ok_or_else(|| start.fault(missing))? ^ mask, start))
    };
    match next(ErrorKind::MissingTerminator)? {
        (0, _) => match next(ErrorKind::TruncatedEscape)? {
            (0, _) => Ok(None),
            (0xff, _) => Ok(Some(0)),
            (_, start) if F::SIZES.escapes_nested => Err(start.fault(ErrorKind::InvalidEscape)),
            (_, start) => Err(start.fault(ErrorKind::NotCanonical)),
        },
        (byte, _) => Ok(Some(byte)),
    }
}
