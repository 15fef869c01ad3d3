//! Why a value could not be made.

use super::text::ShortText;
use crate::{Error, ErrorKind};
use core::fmt::{self, Write};

/// What is wrong with a value, before it is known which value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw {
    kind: ErrorKind,
    rule: &'static str,
}

impl Flaw {
    /// Text that does not follow `rule`.
    #[must_use]
    pub const fn syntax(rule: &'static str) -> Self {
        Self { kind: ErrorKind::InvalidSyntax, rule }
    }

    /// A value past the limit that `rule` states.
    #[must_use]
    pub const fn domain(rule: &'static str) -> Self {
        Self { kind: ErrorKind::OutOfDomain, rule }
    }

    /// A value nested more deeply than `rule` allows.
    #[must_use]
    pub const fn depth(rule: &'static str) -> Self {
        Self { kind: ErrorKind::TooDeep, rule }
    }

    /// The error for `value`, which was to be a `type_name`. Only the start of `value` is printed.
    #[cold]
    pub fn of(self, type_name: &'static str, value: impl fmt::Display) -> ValueError {
        let mut excerpt = ShortText::new();
        let cut = write!(excerpt, "{value}").is_err();
        ValueError { flaw: self, type_name, excerpt, cut, offset: None }
    }
}

/// Why a value could not be made, parsed or converted. Its message names the value and the limit.
///
/// ```
/// use schottky::{ErrorKind, types::Network};
///
/// let error = "10.0.0.1/8".parse::<Network>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::OutOfDomain);
/// assert_eq!(error.to_string(), "invalid network `10.0.0.1/8`: the host bits, past the prefix length, must be zero");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValueError {
    flaw: Flaw,
    type_name: &'static str,
    excerpt: ShortText<64>,
    cut: bool,
    offset: Option<u32>,
}

impl ValueError {
    /// The cause: [`ErrorKind::InvalidSyntax`], [`ErrorKind::OutOfDomain`] or [`ErrorKind::TooDeep`].
    #[must_use]
    pub const fn kind(&self) -> ErrorKind {
        self.flaw.kind
    }

    /// Says where in a long text the flaw was found.
    pub(super) fn at(self, offset: usize) -> Self {
        Self { offset: offset.try_into().ok(), ..self }
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "invalid {} `", self.type_name)?;
        for character in self.excerpt.as_str().chars() {
            match character {
                '"' | '\'' | '\\' => f.write_char(character)?,
                _ => write!(f, "{}", character.escape_debug())?,
            }
        }
        f.write_str(if self.cut { "...`" } else { "`" })?;
        if let Some(offset) = self.offset {
            write!(f, ", at byte {offset}")?;
        }
        write!(f, ": {}", self.flaw.rule)
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl core::error::Error for ValueError {}

/// Keeps the kind alone.
impl From<ValueError> for Error {
    fn from(error: ValueError) -> Self {
        Self::new(error.kind())
    }
}
