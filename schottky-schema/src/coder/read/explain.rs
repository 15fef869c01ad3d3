//! What each byte of a key is, as a table.

use crate::{error::Error, printable::printable};
use std::fmt;

/// A key taken apart by [`Coder::explain`](crate::Coder::explain). It prints as a table.
///
/// ```
/// use schottky_schema::Coder;
///
/// let coder = Coder::new(&"taken bool not null".parse()?)?;
/// let explanation = coder.explain(&[0, 2]);
/// assert_eq!(explanation.error().and_then(|error| error.offset()), Some(1));
/// println!("{explanation}");
/// # Ok::<(), schottky_schema::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explanation<'k> {
    key: &'k [u8],
    pieces: Vec<Piece>,
    error: Option<Error>,
    is_partial: bool,
}

/// A run of bytes, which starts where the one before it ends.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub end: usize,
    pub path: String,
    pub part: Part,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Prefix,
    Tag,
    Rank,
    Data,
    Escape,
    Terminator,
    Fault,
    /// Where a prefix stops.
    End,
    /// The last byte of a bound.
    Bound,
    Unread,
    /// Too many pieces to tell apart.
    Rest,
}

impl Part {
    fn name(self) -> &'static str {
        match self {
            Self::Prefix => "prefix",
            Self::Tag => "tag",
            Self::Rank => "rank",
            Self::Data => "data",
            Self::Escape => "escape",
            Self::Terminator => "terminator",
            Self::Fault => "error",
            Self::End => "end",
            Self::Bound => "bound",
            Self::Unread => "unread",
            Self::Rest => "the rest",
        }
    }
}

/// What was read of some bytes.
pub(in crate::coder) struct Reading {
    pub(super) pieces: Vec<Piece>,
    pub error: Option<Error>,
    /// Whether all that is wrong is that the bytes end too soon.
    pub ran_out: bool,
}

fn piece(end: usize, path: &str, part: Part, value: impl fmt::Display) -> Piece {
    Piece { end, path: path.into(), part, value: value.to_string() }
}

/// Makes `pieces` end at `offset`. Bytes up to there that had no piece are data of the field at `path`.
fn end_at(pieces: &mut Vec<Piece>, offset: usize, path: &str) {
    pieces.retain(|piece| piece.end <= offset);
    if pieces.last().map_or(0, |last| last.end) < offset {
        pieces.push(piece(offset, path, Part::Data, ""));
    }
}

impl<'k> Explanation<'k> {
    pub(in crate::coder) fn new(key: &'k [u8], read: impl Fn(&[u8]) -> Reading) -> Self {
        let Reading { mut pieces, error, ran_out } = read(key);
        let Some(fault) = &error else { return Self { key, pieces, error, is_partial: false } };
        let path = fault.path().unwrap_or_default();
        if ran_out {
            end_at(&mut pieces, key.len(), path);
            pieces.push(piece(key.len(), path, Part::End, "a prefix of keys, which ends here"));
            return Self { key, pieces, error, is_partial: true };
        }
        if let Some(pieces) = fault.offset().and_then(|_| as_bound(key, read)) {
            return Self { key, pieces, error, is_partial: true };
        }
        let offset = fault.offset().or(pieces.last().map(|last| last.end)).unwrap_or(0);
        end_at(&mut pieces, offset, path);
        pieces.push(piece(key.len().min(offset + 1), path, Part::Fault, fault.cause()));
        if offset + 1 < key.len() {
            pieces.push(piece(key.len(), "", Part::Unread, ""));
        }
        Self { key, pieces, error, is_partial: false }
    }

    /// Whether the bytes, though they are no whole key, are a prefix of keys or the bound just past one.
    ///
    /// ```
    /// let coder = schottky_schema::Coder::new(&"compact, origin text not null, number u16 not null".parse()?)?;
    /// assert!(coder.explain(b"JFK\0").is_partial());
    /// # Ok::<(), schottky_schema::Error>(())
    /// ```
    #[must_use]
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// Why the bytes are not a whole key, if they are not.
    #[must_use]
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

/// The pieces of the bound past a prefix, which is that prefix with one added to its last byte, if `key` is one.
fn as_bound(key: &[u8], read: impl Fn(&[u8]) -> Reading) -> Option<Vec<Piece>> {
    let (last, before) = key.split_last()?;
    let last = last.checked_sub(1)?;
    let Reading { mut pieces, error, ran_out } = read(&[before, &[last]].concat());
    if error.is_some() && !ran_out {
        return None;
    }
    let path = match pieces.iter_mut().find(|piece| piece.end == key.len()) {
        Some(piece) => {
            piece.end -= 1;
            piece.path.clone()
        }
        None => error.as_ref().and_then(Error::path).unwrap_or_default().into(),
    };
    end_at(&mut pieces, before.len(), &path);
    let mut start = 0;
    pieces.retain(|piece| std::mem::replace(&mut start, piece.end) < piece.end || piece.part == Part::Data);
    pieces.push(piece(
        key.len(),
        &path,
        Part::Bound,
        format_args!("a bound, which ends here: just past all keys that have {last:02x} here"),
    ));
    Some(pieces)
}

const BYTES_PER_LINE: usize = 8;
const BYTES_WIDTH: usize = 3 * BYTES_PER_LINE - 1;
/// The widest that the column of paths grows. A longer path shifts the rest of its own line, and no other.
const WIDEST_PATH: usize = 40;

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.pieces.iter().map(|piece| piece.path.chars().count());
        let width = widths.fold("field".len(), usize::max).min(WIDEST_PATH);
        let mut line = |offset: &dyn fmt::Display, bytes: &str, [path, part, value]: [&str; 3]| {
            let line = format!("{offset:>6}  {bytes:BYTES_WIDTH$}  {path:width$}  {part:10}  {value}");
            writeln!(f, "{}", printable(line.trim_end()))
        };
        line(&"offset", "bytes", ["field", "part", "value"])?;
        let mut start = 0;
        for Piece { end, path, part, value } in &self.pieces {
            let mut words = [path, part.name(), value];
            if start == *end {
                line(&start, "", words)?;
            }
            for bytes in self.key[start..*end].chunks(BYTES_PER_LINE) {
                let digits: Vec<_> = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                line(&start, &digits.join(" "), std::mem::take(&mut words))?;
                start += bytes.len();
            }
            if *part == Part::Fault {
                line(&"", "^^", [""; 3])?;
            }
        }
        Ok(())
    }
}
