//! Writing in one pass, with no measuring.
//!
//! A *draft* may write over the bytes past the key, so it goes where those are free: on the stack, or in the spare capacity
//! of a vector. It is given up if it outgrows its buffer or passes a limit. The caller then measures, and so learns which.

use super::{
    Content, Format,
    measure::{Costly, bound, count},
    write::Writer,
};
use crate::kernel::{self, Cursor};
use core::mem::MaybeUninit;

/// The bytes of stack that a draft gets.
const STACK_ROOM: usize = 2048;

inlined!(
    /// Drafts `content` at `cursor`. It gives the cursor back, unless some part might not have fitted: each needs room for
    /// its worst case, which for a string is twice its length.
    pub(super) fn draft_at<'b, F: Format>(content: &impl Content, cursor: Cursor<'b>) -> Option<Cursor<'b>> {
        let mut writer = Writer::<F, true>::new(cursor, 0);
        content.write_to(&mut writer);
        writer.finish()
    }

    /// Drafts `content` on the stack and hands its bytes to `keep`, unless the draft is given up.
    pub(super) fn draft<F: Format, T>(content: &impl Content, keep: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut buffer = [const { MaybeUninit::uninit() }; STACK_ROOM];
        Some(keep(draft_at::<F>(content, Cursor::uninit(&mut buffer))?.into_written()))
    }

    /// Writes a compact key of scalars and gives its length, unless `buffer` is too short for the type's longest key, or on
    /// a CPU without masked stores, for a word more.
    pub(super) fn numbers<F: Format>(content: &impl Content, buffer: &mut [u8]) -> Option<usize> {
        // With a capacity that is a constant, the writer's checks fall away.
        let Some(cursor) = Cursor::with_masked_stores(buffer.get_mut(..bound::<F>(content))?) else {
            return draft_and_restore::<F>(content, buffer);
        };
        let mut writer = Writer::<F, false>::new(cursor, 0);
        content.write_to(&mut writer);
        writer.finish().map(|cursor| cursor.len())
    }

    /// Drafts a key of scalars in the caller's buffer, and then puts back the word that followed the key.
    fn draft_and_restore<F: Format>(content: &impl Content, buffer: &mut [u8]) -> Option<usize> {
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

/// A CPU with masked stores never comes this way through `encode`.
#[test]
fn a_draft_in_the_callers_buffer_leaves_the_rest_as_it_was() {
    use super::{Compact, Frame, Sink};
    use crate::layout::Integer;

    struct Pair(u32, u32);
    impl Content for Pair {
        fn write_to<S: Sink>(&self, sink: &mut S) {
            for number in [self.0, self.1] {
                sink.scalar(number.to_be_bytes(), &[Integer::U32], Frame::KEY.part());
            }
        }
    }
    let cases: [(_, &[u8]); 3] = [
        (Pair(1, 2), &[1, 2]),
        (Pair(u32::MAX, 7), &[0xf3, 0xff, 0xff, 0xff, 0xff, 7]),
        (Pair(0, 300), &[0, 0xf1, 1, 0x2c]),
    ];
    for (pair, key) in cases {
        let mut buffer = [0xa5; 18];
        assert_eq!(draft_and_restore::<Compact>(&pair, &mut buffer[..17]), None);
        assert_eq!(draft_and_restore::<Compact>(&pair, &mut buffer), Some(key.len()));
        assert_eq!(buffer.split_at(key.len()), (key, &[0xa5; 18][key.len()..]));
    }
}
