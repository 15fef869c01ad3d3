//! Notes what each run of bytes was read as, while a key is decoded.

use super::explain::{Part, Piece};
use crate::{Value, error::join_path, model::Type};
use schottky::__private::{Fault, Reader, Scalar};
use std::fmt;

/// Past this many pieces, the rest of a key is shown as bare bytes.
const MAX_PIECES: usize = 100_000;
/// Each piece has a copy of its path, so a path is cut to this many characters.
const LONGEST_PATH: usize = 200;

pub(super) struct Trace {
    key_len: usize,
    pub path: String,
    pub pieces: Vec<Piece>,
}

/// Whether the payload is escaped and terminated as a whole.
fn is_escaped(ty: &Type) -> bool {
    match ty {
        Type::Scalar(scalar, _) => matches!(scalar, Scalar::Text | Scalar::Bytes | Scalar::BitString),
        _ => !matches!(ty, Type::ByteArray(_)),
    }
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

    /// Notes what the bytes up to `reader` were.
    pub(super) fn mark(&mut self, reader: &Reader, part: Part, value: impl fmt::Display) {
        let (end, is_full) = (self.key_len - reader.remaining(), self.pieces.len() == MAX_PIECES);
        let start = self.pieces.last().map_or(0, |last| last.end);
        // Inside a nested value, a zero in a tag or a terminator has an escape of its own.
        let value = match (part, end - start) {
            (Part::Tag, 2..) => format!("{value}, escaped"),
            (Part::Terminator, 3..) => "escaped".into(),
            _ => value.to_string(),
        };
        match self.pieces.last_mut() {
            Some(last) if is_full => *last = Piece { end, path: String::new(), part: Part::Rest, value: String::new() },
            Some(last) if part == Part::Data && last.part == Part::Data => last.end = end,
            _ => self.pieces.push(Piece { end, path: self.path.clone(), part, value }),
        }
    }

    /// Takes apart a payload that was read as a value, with so many bytes left after it, or that failed.
    pub(super) fn payload(&mut self, ty: &Type, mut reader: Reader, mask: u8, read: Result<(&Value, usize), &Fault>) {
        let (first, left) = (self.pieces.len(), read.map_or_else(|fault| fault.remaining, |(_, left)| left));
        let mut bytes = Vec::new();
        let mut each_byte = |reader: &mut Reader| {
            while reader.remaining() > left && !reader.at_end() {
                let before = reader.remaining();
                bytes.push(reader.byte(0)?);
                self.mark(reader, if before - reader.remaining() == 1 { Part::Data } else { Part::Escape }, "");
            }
            Ok(())
        };
        // A failure here is the one that `read` has already.
        let walked = if is_escaped(ty) { reader.escaped(mask, each_byte) } else { each_byte(&mut reader) };
        if walked.is_ok() && read.is_ok() && is_escaped(ty) {
            self.mark(&reader, Part::Terminator, "");
        }
        if let Some(piece) = self.pieces.get_mut(first) {
            match read {
                Ok((value, _)) => piece.value = value.to_string(),
                Err(_) if *ty == Type::TEXT => {
                    piece.value = format!("{}...", Value::Text(String::from_utf8_lossy(&bytes)))
                }
                Err(_) => {}
            }
        }
    }
}
