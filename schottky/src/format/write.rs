//! The sink that writes, and the ways into it.

#[cfg(feature = "alloc")]
use super::measure::{Unfit, too_deep, try_exact_len};
use super::{Content, Format, Sink, measure::fit, style::masked};
use crate::{
    Error,
    kernel::{Cursor, Escape},
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;

/// Writes escaped values with no other buffer. Escaping only ever lengthens, so bytes fit where their escaped form will
/// go: they can be written as they are and then escaped in place. Small parts and plain text skip even that.
struct Writer<'c, 'b, F> {
    cursor: &'c mut Cursor<'b>,
    /// The mask of the escaped value that is being written, if there is one.
    inside: Option<u8>,
    format: PhantomData<F>,
}

impl<F: Format> Writer<'_, '_, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inside(&self) -> Option<u8> {
        if F::SIZES.escapes_nested { self.inside } else { None }
    }

    /// Lets `write` work as if nothing were around it, and then escapes what it wrote if something is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn then_escape(&mut self, write: impl FnOnce(&mut Self)) {
        if !F::SIZES.escapes_nested {
            return write(self);
        }
        let (start, inside) = (self.cursor.len(), self.inside.take());
        write(self);
        self.inside = inside;
        if let Some(mask) = inside {
            self.cursor.escape_since(start, mask);
        }
    }
}

impl<F: Format> Sink for Writer<'_, '_, F> {
    type Format = F;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
        match self.inside() {
            None => self.cursor.push(masked(bytes, mask)),
            Some(outer) => self.cursor.push_array_escaped(masked(bytes, mask), outer),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_slice(&mut self, bytes: &[u8], mask: u8) {
        match self.inside() {
            Some(outer) if mask == 0 => self.cursor.push_escaped::<F::Escape>(bytes, outer),
            _ => self.then_escape(
                #[inline(always)]
                |bare| bare.cursor.push_masked(bytes, mask),
            ),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8) {
        if !self.inside().is_some_and(
            #[inline(always)]
            |outer| mask == 0 && self.cursor.push_plain(bytes, outer),
        ) {
            self.then_escape(
                #[inline(always)]
                |bare| bare.cursor.push_escaped::<E>(bytes, mask),
            );
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn escaping(&mut self, mask: u8, content: impl FnOnce(&mut Self)) {
        self.then_escape(
            #[inline(always)]
            |bare| {
                bare.inside = Some(mask);
                content(bare);
            },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_short(&mut self, head: u8, body: u64, len: usize, _: usize) {
        self.cursor.push_short(head, body, len);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N], mask: u8) {
        match self.inside() {
            None => self.cursor.push_if(wanted, masked(bytes, mask)),
            Some(_) if wanted => self.put(bytes, mask),
            Some(_) => {}
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_escaped_if<E: Escape>(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
        match self.inside() {
            None => self.cursor.push_escaped_if::<E>(wanted, bytes, mask),
            Some(_) if wanted => self.put_escaped::<E>(bytes, mask),
            Some(_) => {}
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn push<F: Format, C: Content>(content: &C, cursor: &mut Cursor<'_>) {
    if C::IN_WORDS {
        super::words::write::<F>(content, cursor)
    } else {
        content.write_to(&mut Writer::<F> { cursor, inside: None, format: PhantomData })
    }
}

/// Writes `content`, which has been measured, to a buffer that holds it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn write<'b, F: Format>(content: &impl Content, buffer: &'b mut [u8]) -> &'b [u8] {
    let mut cursor = Cursor::new(buffer);
    push::<F, _>(content, &mut cursor);
    cursor.into_written()
}

/// Writes all of `content`, or nothing.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn encode<'b, F: Format>(content: &impl Content, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    fit::<F>(content, buffer.len())?;
    Ok(write::<F>(content, buffer))
}

/// Appends all of `content`, or nothing if it is too deep or needs over `limit` bytes. The vector grows only if it must.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn try_append<F: Format>(content: &impl Content, out: &mut Vec<u8>, limit: usize) -> Result<(), Unfit> {
    match fit::<F>(content, limit.min(out.capacity() - out.len())) {
        Err(Unfit::TooLong(needed)) if needed <= limit => out.reserve(needed),
        other => other?,
    }
    append_reserved::<F>(content, out);
    Ok(())
}

/// The same, for the calls that cannot fail.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn append<F: Format>(content: &impl Content, out: &mut Vec<u8>) {
    try_append::<F>(content, out, usize::MAX).unwrap_or_else(|_| too_deep());
}

/// Appends `content`, which has been measured, to a vector that has the capacity.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn append_reserved<F: Format>(content: &impl Content, out: &mut Vec<u8>) {
    Cursor::append(
        out,
        #[inline(always)]
        |cursor| push::<F, _>(content, cursor),
    );
}

/// A vector of the exact size, since keys are often kept.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn try_to_vec<F: Format>(content: &impl Content) -> Result<Vec<u8>, Unfit> {
    let mut out = Vec::with_capacity(try_exact_len::<F>(content).ok_or(Unfit::TooDeep)?);
    append_reserved::<F>(content, &mut out);
    Ok(out)
}

/// The same, for the calls that cannot fail.
#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn to_vec<F: Format>(content: &impl Content) -> Vec<u8> {
    try_to_vec::<F>(content).unwrap_or_else(|_| too_deep())
}
