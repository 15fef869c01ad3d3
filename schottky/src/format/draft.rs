//! Writing in one pass, with no measuring, where the bytes past the key are free to be written over.
//!
//! A draft is given up if it outgrows its buffer or meets a limit. The caller then measures, and so finds out which.

use super::{
    Content, Format,
    measure::{Costly, bound, count},
    write::Writer,
};
use crate::kernel::{self, Cursor};
use core::mem::MaybeUninit;

/// The room on the stack for a recursive value, whose measuring is dear.
const ROOM: usize = 2048;

inlined!(
    /// Gives `cursor` back if `content` fitted with ease.
    pub(super) fn draft_at<'b, F: Format>(content: &impl Content, cursor: Cursor<'b>) -> Option<Cursor<'b>> {
        let mut writer = Writer::<F, true>::new(cursor, 0);
        content.write_to(&mut writer);
        writer.finish()
    }

    /// Hands `keep` the bytes of `content`, if they fit `ROOM` bytes of the stack with ease.
    pub(super) fn draft<F: Format, T>(content: &impl Content, keep: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut buffer = [const { MaybeUninit::uninit() }; ROOM];
        Some(keep(draft_at::<F>(content, Cursor::uninit(&mut buffer))?.into_written()))
    }

    /// Writes numbers as whole words, and then puts back the word that followed the key. Gives the key's length, unless
    /// `buffer` has no such word.
    pub(super) fn numbers<F: Format>(content: &impl Content, buffer: &mut [u8]) -> Option<usize> {
        // With a length that is a constant, the writer's checks fall away.
        let buffer = buffer.get_mut(..bound::<F>(content).checked_add(8)?)?;
        let len = count::<F>(content, Costly::Write).ok()?;
        let past = *buffer.get(len..)?.first_chunk::<8>()?;
        if draft_at::<F>(content, Cursor::new(buffer)).is_none_or(|cursor| cursor.len() != len) {
            kernel::overflow();
        }
        *buffer[len..].first_chunk_mut()? = past;
        Some(len)
    }
);
