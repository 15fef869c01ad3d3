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
            Self::Unread => "unread",
            Self::Rest => "the rest",
        }
    }
}

impl<'k> Explanation<'k> {
    pub(super) fn new(key: &'k [u8], mut pieces: Vec<Piece>, error: Option<Error>) -> Self {
        if let Some(error) = &error {
            let (offset, path) =
                (error.offset().or(pieces.last().map(|last| last.end)).unwrap_or(0), error.path().unwrap_or_default());
            let piece =
                |end, path: &str, part, value: &str| Piece { end, path: path.into(), part, value: value.into() };
            pieces.retain(|piece| piece.end <= offset);
            if pieces.last().map_or(0, |last| last.end) < offset {
                pieces.push(piece(offset, path, Part::Data, ""));
            }
            pieces.push(piece(key.len().min(offset + 1), path, Part::Fault, error.cause()));
            if offset + 1 < key.len() {
                pieces.push(piece(key.len(), "", Part::Unread, ""));
            }
        }
        Self { key, pieces, error }
    }

    /// What is wrong with the key, if anything is.
    #[must_use]
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

const BYTES_PER_LINE: usize = 8;
const BYTES_WIDTH: usize = 3 * BYTES_PER_LINE - 1;
/// A longer path pushes only its own line out of true.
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
