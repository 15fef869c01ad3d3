//! How records, enums and lists are framed. The derive, the steps, skipping and the schema's coder all come through here.

use super::{Format, Frame, Reader, Sink, Style};
use crate::{ErrorKind, error::Fault};
// A closure can have an attribute only as an argument.
use core::convert::identity;

/// What stands around the fields of a record, or around an enum's rank and fields: a tag, a literal, and in format 1 the
/// escaping and terminator of a nested record.
#[derive(Clone, Copy, Debug)]
pub struct Envelope<'a> {
    /// The type's own literal.
    pub literal: &'a [u8],
    /// An enum is never escaped, since its rank tells where it ends.
    pub is_enum: bool,
}

impl Envelope<'_> {
    /// A tuple's envelope, which has no literal.
    pub const TUPLE: Self = Self { literal: &[], is_enum: false };

    inlined!(
        /// Writes a whole key.
        pub fn write_key<S: Sink>(self, sink: &mut S, body: impl FnOnce(&mut S, Frame)) {
            Frame::KEY.write_literal(self.literal, sink);
            body(sink, Frame::KEY);
        }

        /// Reads a whole key, and leaves any bytes after it.
        pub fn read_key<'de, F: Format, T>(
            self,
            reader: &mut Reader<'de, F>,
            body: impl FnOnce(&mut Reader<'de, F>, Frame) -> Result<T, Fault>,
        ) -> Result<T, Fault> {
            Frame::KEY.read_literal(self.literal, reader)?;
            body(reader, Frame::KEY)
        }

        /// Writes the record or the enum as a field. A style that is [left open](Style::left_open) leaves out its end.
        pub fn write<S: Sink>(self, sink: &mut S, style: Style, body: impl FnOnce(&mut S, Frame)) {
            let content = identity(
                #[inline(always)]
                |sink: &mut S, mask| {
                    Frame::inside(mask).write_literal(self.literal, sink);
                    body(sink, Frame::inside(mask));
                },
            );
            sink.tag(style);
            if self.is_enum {
                return content(sink, style.mask());
            }
            S::Format::write_inside(sink, style.mask(), content);
            if !style.is_open() {
                S::Format::write_record_end(sink, style.mask());
            }
        }

        /// Reads a field.
        pub fn read<'de, F: Format, T>(
            self,
            reader: &mut Reader<'de, F>,
            style: Style,
            body: impl FnOnce(&mut Reader<'de, F>, Frame) -> Result<T, Fault>,
        ) -> Result<T, Fault> {
            let content = identity(
                #[inline(always)]
                |reader: &mut Reader<'de, F>, mask| {
                    // The reader's tail is that of the whole value. It moves to the frame, where only the last part uses it.
                    let frame = Frame::inside(mask).followed_by(reader.tail.take());
                    frame.read_literal(self.literal, reader)?;
                    body(reader, frame)
                },
            );
            reader.tag(style)?;
            if self.is_enum { content(reader, style.mask()) } else { F::read_inside(reader, style.mask(), content) }
        }
    );

    /// What [`Self::read`] does before its `body`, for a reader that keeps its own stack.
    #[inline]
    pub fn enter<F: Format>(self, reader: &mut Reader<'_, F>, style: Style) -> Result<Frame, Fault> {
        reader.tail = None;
        reader.tag(style)?;
        let frame = Frame::inside(if self.is_enum { style.mask() } else { F::enter(reader, style.mask())? });
        frame.read_literal(self.literal, reader).map(|()| frame)
    }

    /// What [`Self::read`] does after its `body`.
    #[inline]
    pub fn leave<F: Format>(self, reader: &mut Reader<'_, F>) -> Result<(), Fault> {
        if self.is_enum { Ok(()) } else { F::leave(reader) }
    }

    /// Steps over a record that is a field, without `body` if the format marks where it ends.
    #[inline]
    pub fn skip<'de, F: Format>(
        self,
        reader: &mut Reader<'de, F>,
        style: Style,
        body: impl FnOnce(&mut Reader<'de, F>, Frame) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if F::SIZES.escapes_nested && !self.is_enum {
            reader.skip_string(style)
        } else {
            self.read(reader, style, body)
        }
    }
}

impl Frame {
    inlined!(
        /// Writes the literal of a type or of a field.
        pub fn write_literal(self, literal: &[u8], sink: &mut impl Sink) {
            if !literal.is_empty() {
                sink.put_slice(literal, self.mask());
            }
        }

        /// Steps over the literal of a type or of a field.
        pub fn read_literal<F: Format>(self, literal: &[u8], reader: &mut Reader<'_, F>) -> Result<(), Fault> {
            reader.literal(literal, self.mask())
        }

        /// The style of an enum's rank. In a whole key it is a field, with a field's tag. In a nested enum it has none.
        #[must_use]
        pub fn rank(self) -> Style {
            if self.is_key() { self.part() } else { Style::bare(self.mask()) }
        }

        /// Writes an enum's rank.
        pub fn write_rank<S: Sink>(self, rank: u32, sink: &mut S) {
            sink.tag(self.rank());
            S::Format::write_rank(rank, sink, self.mask());
        }

        /// Reads an enum's rank, and gives with it the fault to report if no variant has it.
        pub fn read_rank<F: Format>(self, reader: &mut Reader<'_, F>) -> Result<(u32, Fault), Fault> {
            reader.tag(self.rank())?;
            let unknown = Fault { kind: ErrorKind::UnknownRank, remaining: reader.remaining() };
            Ok((F::read_rank(reader, self.mask())?, unknown))
        }
    );
}

/// Writes a list field, or if its style is left open, all but its end. `write` writes each element, in the style that it
/// is given. With `is_sized`, the type tells the length, as that of `[T; N]` does.
#[inline]
pub fn write_list<S: Sink, T>(
    elements: impl IntoIterator<Item = T>,
    is_sized: bool,
    sink: &mut S,
    style: Style,
    mut write: impl FnMut(T, &mut S, Style),
) {
    Envelope::TUPLE.write(sink, if is_sized { style } else { style.left_open() }, |sink, frame| {
        let style = if is_sized { frame.part() } else { frame.element() };
        for element in elements {
            write(element, sink, style);
        }
    });
    if !is_sized && !style.is_open() {
        S::Format::write_terminator(None, sink, style.mask());
    }
}

/// Reads a list field, calling `read` for each element. `len` is the length that its type tells.
#[inline]
pub fn read_list<'de, F: Format>(
    len: Option<usize>,
    reader: &mut Reader<'de, F>,
    style: Style,
    mut read: impl FnMut(&mut Reader<'de, F>, Style) -> Result<(), Fault>,
) -> Result<(), Fault> {
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        let mut count = 0;
        while has_element(len, count, reader, frame)? {
            read(reader, if len.is_some() { frame.part() } else { frame.element() })?;
            count += 1;
        }
        Ok(())
    })
}

/// Whether a list goes on after `count` elements. `len` is the length that its type tells.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn has_element<F: Format>(
    len: Option<usize>,
    count: usize,
    reader: &mut Reader<'_, F>,
    frame: Frame,
) -> Result<bool, Fault> {
    match len {
        None => Ok(!F::read_list_end(reader, frame.mask())),
        // Only a format that marks the end can tell that it is in the wrong place. The fault lies where the list ends
        // early, or where it goes on.
        Some(len) if F::SIZES.escapes_nested && reader.at_end() != (count == len) => {
            Err(reader.fault(ErrorKind::WrongLength))
        }
        Some(len) => Ok(count < len),
    }
}
