//! The client of a walk that notes what each run of bytes was read as.

use super::{
    Client, Event, Rows, Stop, Walk,
    explain::{Part, Piece, Reading},
};
use crate::{
    Value,
    coder::program::Program,
    error::{Result, join_path},
    json::Printer,
    model::Type,
};
use schottky::{
    __private::{Fault, Format, Scalar, Style},
    ErrorKind::{MissingTerminator, Truncated},
};

/// Past this many pieces, the rest of a key is shown as bare bytes.
const MAX_PIECES: usize = 100_000;
/// Each piece has a copy of its path, so a path is cut to this many characters.
const LONGEST_PATH: usize = 200;

#[derive(Default)]
struct Trace {
    rows: Rows<Printer>,
    pieces: Vec<Piece>,
}

pub(in crate::coder) fn trace<F: Format>(program: &Program, key: &[u8]) -> Reading {
    let (mut trace, mut walk) = (Trace::default(), Walk::<F>::new(program, key, 0));
    trace.rows.takes_arrays_apart = true;
    let stop = walk.run(None, &mut trace).err();
    let ran_out = matches!(stop, Some(Stop::Damaged(Fault { kind: Truncated | MissingTerminator, remaining: 0 })));
    Reading { pieces: trace.pieces, error: stop.map(|stop| walk.error(stop)), ran_out }
}

impl Trace {
    /// Notes what the bytes up to `end` were. Only data is noted where there were none.
    fn mark<F: Format>(&mut self, walk: &Walk<F>, end: usize, part: Part, value: &str) {
        let (start, is_full) = (self.pieces.last().map_or(0, |last| last.end), self.pieces.len() == MAX_PIECES);
        match self.pieces.last_mut() {
            _ if start == end && part != Part::Data => {}
            Some(last) if is_full => *last = Piece { end, path: String::new(), part: Part::Rest, value: String::new() },
            _ => {
                // Inside a nested value, a zero in a tag or a terminator has an escape of its own.
                let value = match (part, end - start) {
                    (Part::Tag, 2..) => format!("{value}, escaped"),
                    (Part::Terminator, 3..) => "escaped".into(),
                    _ => value.into(),
                };
                let path =
                    walk.steps().take(LONGEST_PATH / 2).fold(String::new(), |path, step| join_path(&path, &step));
                self.pieces.push(Piece { end, path: path.chars().take(LONGEST_PATH).collect(), part, value });
            }
        }
    }
}

impl<'p> Client<'p> for Trace {
    fn take<F: Format>(&mut self, event: Event<'p, '_>, walk: &Walk<'p, '_, F>) -> Result<()> {
        let (offset, mut ahead) = (walk.offset(), walk.reader);
        match event {
            Event::Literal => self.mark(walk, offset, Part::Prefix, ""),
            Event::Present(style) if ahead.tag(style).is_ok() => {
                self.mark(walk, offset + walk.reader.remaining() - ahead.remaining(), Part::Tag, "present");
            }
            Event::Null => self.mark(walk, offset, Part::Tag, "null"),
            Event::Open(op) => self.mark(walk, offset, Part::Rank, &Value::from(&*op.name).to_string()),
            Event::Close(_, Some(array)) => {
                let value = format!("lengths {:?}, lower bounds {:?}", array.lengths(), array.lower_bounds());
                self.mark(walk, offset, Part::Data, &value);
            }
            Event::Close(..) => self.mark(walk, offset, Part::Terminator, ""),
            Event::Part(..) | Event::Present(_) => {}
        }
        // Only a leaf's text is kept, and each counts toward the row's limit.
        self.rows.out.text.clear();
        if let Event::Close(..) = event { Ok(()) } else { self.rows.take(event, walk) }
    }

    fn leaf<F: Format>(&mut self, ty: &'p Type, style: Style, walk: &mut Walk<'p, '_, F>) -> Result<(), Stop> {
        let (mut payload, key_len) = (walk.reader, walk.offset() + walk.reader.remaining());
        payload.tag(style)?;
        self.rows.out = Printer::default();
        let read = self.rows.leaf(ty, style, walk);
        let left = if let Err(Stop::Damaged(fault)) = read { fault.remaining } else { walk.reader.remaining() };

        let (first, mut bytes, mut before) = (self.pieces.len(), Vec::new(), payload.remaining());
        let mut take = |byte, after: usize| {
            let is_escaped = std::mem::replace(&mut before, after) - after > 1;
            match self.pieces.get_mut(first..).and_then(<[_]>::last_mut) {
                _ if after < left => return,
                Some(last) if last.part == Part::Data && !is_escaped => last.end += 1,
                _ => self.mark(walk, key_len - after, if is_escaped { Part::Escape } else { Part::Data }, ""),
            }
            bytes.push(byte);
        };
        let is_string = match ty.as_scalar() {
            Some((Scalar::Text | Scalar::Bytes, _)) => !style.is_raw::<F>(),
            // Where nested values are escaped, they are strings too.
            Some((Scalar::BitString, _)) | None => F::SIZES.escapes_nested && !matches!(ty, Type::ByteArray(_)),
            Some(_) => false,
        };
        if is_string {
            payload.each_string_byte(style.mask(), &mut take);
        }
        while let Some(byte) =
            (!is_string && payload.remaining() > left).then(|| payload.byte(style.mask()).ok()).flatten()
        {
            take(byte, payload.remaining());
        }
        let value = match read {
            Ok(()) => {
                self.mark(walk, key_len - left, Part::Terminator, "");
                (self.pieces.len() == first).then(|| self.mark(walk, key_len - left, Part::Data, ""));
                self.rows.out.text.trim_end_matches(':').into()
            }
            Err(_) if *ty == Type::TEXT => format!("{}...", Value::Text(String::from_utf8_lossy(&bytes))),
            Err(_) => String::new(),
        };
        self.pieces.get_mut(first).into_iter().for_each(|piece| piece.value.clone_from(&value));
        read
    }
}
