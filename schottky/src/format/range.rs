//! How a range is framed. Its bytes, its longest length and its depth in format 1 all follow from this one structure:
//!
//! ```text
//! range   (has_values, lower, upper)    or (false) if it is empty
//! bound   (side, (value), is_after)     or (side) if it is unbounded
//! ```
//!
//! `side` sorts an unbounded lower end before every value and an unbounded upper end after them. `is_after` says that the
//! bound lies just after its value, and not just before.

use super::{Format, Frame, Reader, Sink, Style, frame::Envelope, size::Sizes};
use crate::{ErrorKind, error::Fault};

/// The lower and the upper bound, unless the range is empty. Each has its value and `is_after`, unless it is unbounded.
pub(crate) type Bounds<T> = Option<[Option<(T, bool)>; 2]>;

/// How many tuples stand around a bound's value.
pub(super) const TUPLES: u32 = 3;

/// The most that a range takes, if its values take `value` bytes at most.
pub(super) const fn longest(sizes: &Sizes, value: usize) -> Option<usize> {
    let (tag, flag) = (sizes.tag(false), sizes.tag(false) + 1);
    let Some(wrapped) = sizes.nested(tag + value) else { return None };
    let Some(bound) = sizes.nested(flag + tag + wrapped + flag) else { return None };
    sizes.nested(flag + 2 * (tag + bound))
}

/// Writes a range field. `write` writes a bound's value, in the style that it is given.
pub(crate) fn write<S: Sink, T>(bounds: Bounds<&T>, sink: &mut S, style: Style, write: impl Fn(&T, &mut S, Style)) {
    let write_flag = |flag: bool, sink: &mut S, frame: Frame| sink.scalar([flag.into()], &[], frame.part());
    Envelope::TUPLE.write(sink, style, |sink, frame| {
        write_flag(bounds.is_some(), sink, frame);
        for (bound, is_upper) in bounds.into_iter().flatten().zip([false, true]) {
            Envelope::TUPLE.write(sink, frame.part(), |sink, frame| {
                write_flag(bound.is_some() != is_upper, sink, frame);
                if let Some((value, is_after)) = bound {
                    Envelope::TUPLE.write(sink, frame.part(), |sink, frame| write(value, sink, frame.part()));
                    write_flag(is_after, sink, frame);
                }
            });
        }
    });
}

/// Reads a range field, canonical or not. `read` reads a bound's value.
pub(crate) fn read<'de, F: Format, T>(
    reader: &mut Reader<'de, F>,
    style: Style,
    mut read: impl FnMut(&mut Reader<'de, F>, Style) -> Result<T, Fault>,
) -> Result<Bounds<T>, Fault> {
    let mut read_bound = |is_upper: bool, reader: &mut Reader<'de, F>, style| {
        Envelope::TUPLE.read(reader, style, |reader, frame| {
            if read_flag(reader, frame)? == is_upper {
                return Ok(None);
            }
            let value = Envelope::TUPLE.read(reader, frame.part(), |reader, frame| read(reader, frame.part()))?;
            Ok(Some((value, read_flag(reader, frame)?)))
        })
    };
    Envelope::TUPLE.read(reader, style, |reader, frame| {
        if !read_flag(reader, frame)? {
            return Ok(None);
        }
        Ok(Some([read_bound(false, reader, frame.part())?, read_bound(true, reader, frame.part())?]))
    })
}

fn read_flag<F: Format>(reader: &mut Reader<'_, F>, frame: Frame) -> Result<bool, Fault> {
    reader.tag(frame.part())?;
    let start = *reader;
    match reader.byte(frame.mask())? {
        flag @ (0 | 1) => Ok(flag == 1),
        _ => Err(start.fault(ErrorKind::OutOfDomain)),
    }
}
