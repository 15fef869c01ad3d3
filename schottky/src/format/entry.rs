//! The ways to have content written: to a buffer, onto a vector, or to a new one. Each picks the quickest strategy that
//! leaves the caller's other bytes alone.
//!
//! | Strategy | Where it is used |
//! |---|---|
//! | measure, then write | anywhere; with `words` for a key of small fields of a fixed width |
//! | `draft`: write with no measuring | in a vector's spare capacity; on the stack, for a recursive value, whose measuring is slow |
//! | `draft::numbers` | a compact key of scalars, in a buffer that holds the longest such key |

use super::{
    Content, Format,
    draft::{draft, numbers},
    measure::{Unfit, fit},
    write::Writer,
};
#[cfg(feature = "alloc")]
use super::{
    draft::draft_at,
    measure::{Costly, fit_with, too_deep, try_exact_len},
};
use crate::{Error, kernel::Cursor};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;

inlined!(
    fn push<'b, F: Format, C: Content>(content: &C, cursor: Cursor<'b>) -> Cursor<'b> {
        if C::IN_WORDS {
            return super::words::write::<F>(content, cursor);
        }
        let mut writer = Writer::<F, false>::new(cursor, C::TAIL);
        content.write_to(&mut writer);
        writer.finish().expect("only a draft is given up")
    }

    /// Writes `content`, which has been measured, to a buffer that holds it.
    pub(crate) fn write<'b, F: Format>(content: &impl Content, buffer: &'b mut [u8]) -> &'b [u8] {
        push::<F, _>(content, Cursor::new(buffer)).into_written()
    }
);

/// Copies all of `key`, or nothing, and gives its length.
#[inline]
fn copy(key: &[u8], buffer: &mut [u8]) -> Result<usize, Unfit> {
    Cursor::new(buffer.get_mut(..key.len()).ok_or(Unfit::TooLong(key.len()))?).push_key(key);
    Ok(key.len())
}

inlined!(
    /// Writes all of `content`, or nothing.
    pub(crate) fn encode<'b, F: Format, C: Content>(content: &C, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        if C::RECURS
            && let Some(len) = draft::<F, _>(content, |key| copy(key, buffer))
        {
            return Ok(&buffer[..len?]);
        }
        #[inline(never)]
        fn apart<'b, F: Format>(content: &impl Content, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
            measured::<F>(content, buffer)
        }
        if !C::IS_NUMBERS || C::TAIL >= 8 {
            return measured::<F>(content, buffer);
        }
        match numbers::<F>(content, buffer) {
            Some(len) => Ok(&buffer[..len]),
            None => content.lend(|content| apart::<F>(content, buffer)),
        }
    }

    fn measured<'b, F: Format>(content: &impl Content, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        fit::<F>(content, buffer.len())?;
        Ok(write::<F>(content, buffer))
    }

    /// Appends all of `content`, or nothing if it is past a limit or needs over `limit` bytes. The vector grows only if
    /// it must.
    #[cfg(feature = "alloc")]
    pub fn try_append<F: Format>(content: &impl Content, out: &mut Vec<u8>, limit: usize) -> Result<(), Unfit> {
        append_with::<F>(content, out, limit, Costly::Refuse)
    }

    #[cfg(feature = "alloc")]
    fn append_with<F: Format>(
        content: &impl Content,
        out: &mut Vec<u8>,
        limit: usize,
        costly: Costly,
    ) -> Result<(), Unfit> {
        match fit_with::<F>(content, limit.min(out.capacity() - out.len()), costly) {
            Err(Unfit::TooLong(needed)) if needed <= limit => out.reserve(needed),
            other => other?,
        }
        append_reserved::<F>(content, out);
        Ok(())
    }

    /// Like `try_append`, but panics if the value is too deep.
    #[cfg(feature = "alloc")]
    pub fn append<F: Format>(content: &impl Content, out: &mut Vec<u8>) {
        append_with::<F>(content, out, usize::MAX, Costly::Write).unwrap_or_else(|_| too_deep());
    }

    /// Like `append`, but first tries a draft in the spare capacity, unless the length is a constant.
    #[cfg(feature = "alloc")]
    pub(crate) fn append_key<F: Format, C: Content>(content: &C, out: &mut Vec<u8>) {
        #[inline(never)]
        fn apart<F: Format>(content: &impl Content, out: &mut Vec<u8>) {
            append::<F>(content, out);
        }
        if C::IN_WORDS {
            append::<F>(content, out);
        } else if !append_if_room::<F>(content, out) {
            content.lend(|content| apart::<F>(content, out));
        }
    }

    /// Appends all of `content` in one pass, and says so; or nothing, if the vector has too little capacity to spare.
    #[cfg(feature = "alloc")]
    pub fn append_if_room<F: Format>(content: &impl Content, out: &mut Vec<u8>) -> bool {
        Cursor::append(
            out,
            #[inline(always)]
            |cursor| draft_at::<F>(content, cursor),
        )
    }

    /// Appends `content`, which has been measured, to a vector that has the capacity.
    #[cfg(feature = "alloc")]
    pub(crate) fn append_reserved<F: Format>(content: &impl Content, out: &mut Vec<u8>) {
        Cursor::append(
            out,
            #[inline(always)]
            |cursor| Some(push::<F, _>(content, cursor)),
        );
    }

    /// Puts all of `content` into `buffer`, or nothing, and gives its length.
    #[cfg(feature = "bytes")]
    pub(crate) fn put<F: Format, C: Content>(content: &C, buffer: &mut impl bytes::BufMut) -> Result<usize, Unfit> {
        /// The next chunk is too short, and `BufMut` has no way to ask for a longer one.
        #[inline(never)]
        fn across_chunks<F: Format, C: Content>(content: &C, buffer: &mut impl bytes::BufMut) -> Result<usize, Unfit> {
            let mut put = |key: &[u8]| {
                if key.len() > buffer.remaining_mut() {
                    return Err(Unfit::TooLong(key.len()));
                }
                buffer.put_slice(key);
                Ok(key.len())
            };
            draft::<F, _>(content, &mut put).unwrap_or_else(|| put(&try_to_vec::<F, C>(content)?))
        }
        // Not a draft, since the bytes past the key may be the caller's, as those of a slice are.
        let in_place = Cursor::put(
            buffer,
            #[inline(always)]
            |cursor| {
                fit::<F>(content, cursor.room()).is_ok().then(
                    #[inline(always)]
                    || push::<F, _>(content, cursor),
                )
            },
        );
        match in_place {
            Some(len) => Ok(len),
            None => content.lend(|content| across_chunks::<F, C>(content, buffer)),
        }
    }

    /// `content` in a new vector, which has no spare capacity, since keys are often kept.
    #[cfg(feature = "alloc")]
    pub(crate) fn try_to_vec<F: Format, C: Content>(content: &C) -> Result<Vec<u8>, Unfit> {
        to_vec_with::<F, C>(content, Costly::Refuse)
    }

    #[cfg(feature = "alloc")]
    fn to_vec_with<F: Format, C: Content>(content: &C, costly: Costly) -> Result<Vec<u8>, Unfit> {
        if C::RECURS
            && let Some(key) = draft::<F, _>(content, <[u8]>::to_vec)
        {
            return Ok(key);
        }
        let mut out = Vec::with_capacity(try_exact_len::<F>(content, costly)?);
        append_reserved::<F>(content, &mut out);
        Ok(out)
    }

    /// Like `try_to_vec`, but panics if the value is too deep.
    #[cfg(feature = "alloc")]
    pub(crate) fn to_vec<F: Format>(content: &impl Content) -> Vec<u8> {
        to_vec_with::<F, _>(content, Costly::Write).unwrap_or_else(|_| too_deep())
    }
);
