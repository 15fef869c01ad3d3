//! What can go wrong, and where.

use core::fmt;

/// One list makes the enum, its table and its messages, so that none of them can lack a kind.
macro_rules! error_kinds {
    ($($(#[$doc:meta])* $kind:ident => $message:literal,)*) => {
        /// The cause of an [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        // A whole word. As a byte it would overlap part of the decoded value in a `Result`, and the optimiser would
        // then move that value in pieces.
        #[repr(usize)]
        pub enum ErrorKind {
            $($(#[$doc])* $kind,)*
        }

        impl ErrorKind {
            /// In the order of their discriminants.
            const ALL: &[Self] = &[$(Self::$kind),*];

            const fn message(self) -> &'static str {
                match self { $(Self::$kind => $message,)* }
            }
        }

        impl fmt::Display for ErrorKind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.message())
            }
        }
    };
}

error_kinds! {
    /// The output buffer is too short. See [`Error::needed`].
    BufferTooSmall => "the buffer is too small",
    /// The scratch buffer is too short. [`Error::needed`] gives a length that is enough.
    ScratchTooSmall => "the scratch buffer is too small",
    /// The key, or a nested value, ends in the middle of a field.
    Truncated => "the bytes end in the middle of a field",
    /// Bytes are left after the last field of the key, or of a nested value.
    TrailingBytes => "trailing bytes follow the last field",
    /// A presence tag is neither the field's tag for a value nor its tag for NULL.
    InvalidTag => "the tag is neither that of a value nor this field's tag for NULL",
    /// The tag says NULL, and the type cannot hold one.
    UnexpectedNull => "the tag says NULL, but the field is not nullable",
    /// The bytes are not the declared `prefix`.
    LiteralMismatch => "the bytes are not the declared prefix",
    /// Text, bytes or a nested value ends without its terminator.
    MissingTerminator => "the value ends without its terminator",
    /// The key ends between the two bytes of an escape or a terminator.
    TruncatedEscape => "the bytes end in the middle of an escape or a terminator",
    /// The first byte of an escape is followed by a byte that cannot end one.
    InvalidEscape => "an escape is followed by a byte that cannot end it",
    /// Text is not UTF-8.
    InvalidUtf8 => "the text is not UTF-8",
    /// A value is outside its type's domain.
    OutOfDomain => "the value is outside its type's domain",
    /// The bytes are not the one encoding that their value has.
    NotCanonical => "the bytes are not the value's one valid encoding",
    /// No variant of the enum has this rank.
    UnknownRank => "no variant has this rank",
    /// A list has the wrong number of elements for its array type.
    WrongLength => "the list has the wrong number of elements",
    /// The `TryFrom` of a `via` field, or the adapter of a `with` field, refused the stored value.
    ConversionFailed => "the stored value does not convert to the field's type",
    /// The key has fewer fields than were asked for.
    NoSuchField => "the key has no such field",
    /// A value is nested more deeply than its type allows.
    TooDeep => "the value is nested too deeply",
    /// Text is not a value of the type that it was parsed as.
    InvalidSyntax => "the text is not a value of this type",
    /// No collation has this name, or the name asks for something that cannot be applied.
    UnknownCollation => "there is no such collation",
    /// The key's format cannot do this: format 1 holds no recursive type, and a compact key does not mark where a
    /// nested value ends.
    WrongFormat => "this key format cannot do that: a recursive type needs a compact key, and a compact field is read by its type",
    /// Text has a longer run of combining marks than an ICU collator takes.
    TooManyMarks => "the text has more than 128 combining marks in a row",
    /// The text of a `Key` is not pairs of hexadecimal digits.
    InvalidHex => "a key's text must be pairs of hexadecimal digits",
    /// A `Builder` was given a field after a `raw` one or after `push_equivalent`, or a nullable `raw` one.
    MisplacedRaw => "nothing can follow a raw field or `push_equivalent`, and a raw field cannot be nullable",
    /// A `Seeker` was given keys in descending order, or an `AsyncStore` gave keys out of order or outside their range.
    OutOfOrder => "a key was read out of order, or from outside the range that was asked for",
    /// An `AsyncStore` said that a range has more rows, and gave none.
    EmptyReply => "the store gave no rows, and yet said that there are more",
    /// A query was put together at run time from the columns of two different schemas.
    MixedSchemas => "queries of two schemas cannot be combined",
    /// `order_by` was given a variant's field, at run time.
    OrderByVariant => "`order_by` takes a field of a struct, and not one of a variant",
    /// A key is empty, or longer than the store takes.
    KeyLength => "the key is empty, or longer than the store takes",
}

/// Why a key could not be encoded or decoded.
///
/// ```
/// use schottky::{ErrorKind, OrderedKey};
///
/// #[derive(OrderedKey, Debug)]
/// struct Seat { row: u8, taken: bool }
///
/// let error = Seat::decode(&[0, 7, 0, 2]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::OutOfDomain);
/// assert_eq!(error.to_string(), "field `taken`, at byte 3: the value is outside its type's domain");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Error {
    /// The kind in the low byte, then one more than the field's index. A plain number leaves a `Result` no
    /// niche here, so the optimiser can see that the cold function which makes an error never yields `Ok`.
    code: u64,
    // These two hold `usize::MAX` when absent.
    offset: usize,
    needed: usize,
    name: Option<&'static &'static str>,
}

impl Error {
    pub(crate) const fn new(kind: ErrorKind) -> Self {
        Self { code: kind as u64, offset: usize::MAX, needed: usize::MAX, name: None }
    }

    pub(crate) const fn buffer_too_small(needed: usize) -> Self {
        Self::new(ErrorKind::BufferTooSmall).needing(needed)
    }

    pub(crate) const fn needing(self, needed: usize) -> Self {
        Self { needed, ..self }
    }

    pub(crate) const fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub(crate) fn in_field(self, index: usize, name: Option<&'static &'static str>) -> Self {
        Self { code: self.code & 0xff | (index as u64 + 1) << 8, name, ..self }
    }

    /// The cause.
    #[must_use]
    pub const fn kind(&self) -> ErrorKind {
        ErrorKind::ALL[(self.code & 0xff) as usize]
    }

    /// Where in the key the fault lies, in bytes from its start.
    #[must_use]
    pub fn offset(&self) -> Option<usize> {
        (self.offset != usize::MAX).then_some(self.offset)
    }

    /// For a buffer or a scratch buffer that is too small, a length that is enough. From a `Builder`, which stops at
    /// its first error, it is enough for the fields up to and including the one that did not fit.
    #[must_use]
    pub fn needed(&self) -> Option<usize> {
        (self.needed != usize::MAX).then_some(self.needed)
    }

    /// The position, from 0, of the top-level field at fault. An enum's rank is its field 0.
    #[must_use]
    pub fn field_index(&self) -> Option<usize> {
        ((self.code >> 8) as usize).checked_sub(1)
    }

    /// The name of that field, if the key is a derived one.
    #[must_use]
    pub fn field_name(&self) -> Option<&'static str> {
        self.name.copied()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.field_name(), self.field_index()) {
            (Some(name), _) => write!(f, "field `{name}`, ")?,
            (None, Some(index)) => write!(f, "field {index}, ")?,
            (None, None) => {}
        }
        if let Some(offset) = self.offset() {
            write!(f, "at byte {offset}: ")?;
        }
        f.write_str(self.kind().message())?;
        match self.needed() {
            Some(1) => f.write_str(": 1 byte is needed"),
            Some(needed) => write!(f, ": {needed} bytes are needed"),
            None => Ok(()),
        }
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl core::error::Error for Error {}

/// An error on its way out of a decoder. It fits two registers; the field and the offset are worked out later.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    /// The cause.
    pub kind: ErrorKind,
    /// How many bytes of the key are left, from the bad one on.
    pub remaining: usize,
}

impl Fault {
    /// The offset of the bad byte in `key`.
    #[must_use]
    pub fn offset(self, key: &[u8]) -> usize {
        key.len() - self.remaining
    }

    pub(crate) fn into_error(self, key: &[u8]) -> Error {
        Error::new(self.kind).at(self.offset(key))
    }
}

#[test]
fn every_kind_survives_packing() {
    for &kind in ErrorKind::ALL {
        let error = Error::new(kind).in_field(300, None);
        assert_eq!((error.kind(), error.field_index()), (kind, Some(300)));
    }
}
