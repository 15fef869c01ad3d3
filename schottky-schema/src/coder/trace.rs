//! Notes what each run of bytes was read as, while a key is decoded.

use super::explain::{Part, Piece};
use crate::{Value, error::join_path, model::Type};
use schottky::__private::{Fault, Format, Reader, Scalar, Style};
use std::fmt;

/// Past this many pieces, the rest of a key is shown as bare bytes.
const MAX_PIECES: usize = 100_000;
/// Each piece has a copy of its path, so a path is cut to this many characters.
const LONGEST_PATH: usize = 200;

const COMPACT_TERMINATOR: u8 = 0;
const COMPACT_ESCAPE: u8 = 1;

pub(super) struct Trace {
    key_len: usize,
    pub path: String,
    pub pieces: Vec<Piece>,
}

impl Trace {
    pub(super) fn new(key: &[u8]) -> Self {
        Self { key_len: key.len(), path: String::new(), pieces: Vec::new() }
    }

    /// Goes one step down, and gives the path to go back to.
    pub(super) fn enter(&mut self, step: &impl fmt::Display) -> String {
        let inner = join_path(&self.path, &step.to_string()).chars().take(LONGEST_PATH).collect();
        std::mem::replace(&mut self.path, inner)
    }

    /// Notes what the bytes were, up to the last `remaining`. Only data is noted where there were none.
    pub(super) fn mark(&mut self, remaining: usize, part: Part, value: impl fmt::Display) {
        let (start, end) = (self.pieces.last().map_or(0, |last| last.end), self.key_len - remaining);
        let is_full = self.pieces.len() == MAX_PIECES;
        match self.pieces.last_mut() {
            _ if start == end && part != Part::Data => {}
            Some(last) if is_full => *last = Piece { end, path: String::new(), part: Part::Rest, value: String::new() },
            _ => {
                // Inside a nested value, a zero in a tag or a terminator has an escape of its own.
                let value = match (part, end - start) {
                    (Part::Tag, 2..) => format!("{value}, escaped"),
                    (Part::Terminator, 3..) => "escaped".into(),
                    _ => value.to_string(),
                };
                self.pieces.push(Piece { end, path: self.path.clone(), part, value });
            }
        }
    }

    /// Takes apart a payload that was read as some JSON, with so many bytes left after it, or that failed.
    pub(super) fn payload<F: Format>(
        &mut self,
        ty: &Type,
        mut reader: Reader<F>,
        style: Style,
        read: Result<(String, usize), Fault>,
    ) {
        let (first, mask) = (self.pieces.len(), style.mask());
        let left = read.as_ref().map_or_else(|fault| fault.remaining, |(_, left)| *left);
        let is_string = matches!(ty.as_scalar(), Some((Scalar::Text | Scalar::Bytes, _))) && !style.is_raw::<F>();
        let is_nested =
            !matches!(ty, Type::ByteArray(_)) && ty.as_scalar().is_none_or(|(scalar, _)| scalar == Scalar::BitString);
        // Where nested values are escaped, the reader undoes a string's escapes as it does theirs.
        let is_level = F::SIZES.escapes_nested && (is_string || is_nested);

        let mut bytes = Vec::new();
        let mut each_byte = |reader: &mut Reader<F>, mask| {
            while reader.remaining() > left && !reader.at_end() {
                let before = reader.remaining();
                match reader.byte(mask)? {
                    COMPACT_TERMINATOR if is_string && !is_level => break,
                    COMPACT_ESCAPE if is_string && !is_level => bytes.push(reader.byte(mask)?),
                    byte => bytes.push(byte),
                }
                match self.pieces.get_mut(first..).and_then(<[_]>::last_mut) {
                    _ if before - reader.remaining() > 1 => self.mark(reader.remaining(), Part::Escape, ""),
                    Some(last) if last.part == Part::Data => last.end += 1,
                    _ => self.mark(reader.remaining(), Part::Data, ""),
                }
            }
            Ok(())
        };
        // A failure here is the one that `read` has already.
        let _ = if is_level { F::read_inside(&mut reader, mask, each_byte) } else { each_byte(&mut reader, mask) };
        let value = match read {
            Ok((json, _)) => {
                self.mark(left, Part::Terminator, "");
                if self.pieces.len() == first {
                    self.mark(left, Part::Data, "");
                }
                json
            }
            Err(_) if *ty == Type::TEXT => format!("{}...", Value::Text(String::from_utf8_lossy(&bytes))),
            Err(_) => return,
        };
        if let Some(piece) = self.pieces.get_mut(first) {
            piece.value = value;
        }
    }
}
