//! The names of collations, and what to say of a wrong one. It is all `const`, so that a derive fails while compiling.

use super::{
    collator::{Collator, Kind},
    tables::UCA_NAMES,
    uca::Uca,
};
use crate::{Error, ErrorKind};
use core::fmt;

const OTHERS: [Collator; 4] = [
    Collator { name: "bin", padded: true, kind: Kind::Binary },
    Collator { name: "nopad_bin", padded: false, kind: Kind::Binary },
    Collator { name: "general1400_as_ci", padded: true, kind: Kind::SimpleCase { nfc: false } },
    Collator { name: "general1400_nfc_as_ci", padded: true, kind: Kind::SimpleCase { nfc: true } },
];

const BUILT_IN_COUNT: usize = UCA_NAMES.len() + OTHERS.len();

const fn nth_built_in(index: usize) -> Collator {
    if index >= UCA_NAMES.len() {
        return OTHERS[index - UCA_NAMES.len()];
    }
    let uca = Uca { tailoring: (index >> 4) as u8, nfc: index & 8 != 0, accents: index & 2 != 0, case: index & 1 != 0 };
    Collator { name: UCA_NAMES[index], padded: index & 4 == 0, kind: Kind::Uca(uca) }
}

pub(super) const fn built_in(name: &str) -> Result<Collator, ParseCollatorError> {
    if icu_tag(name).is_some() {
        return Err(ParseCollatorError::new(if cfg!(feature = "icu") {
            "an `icu:` collator cannot be a constant: use `parse`"
        } else {
            "an `icu:` collation needs schottky's `icu` feature"
        }));
    }
    let name = match after("utf8mb4_", name) {
        Some(rest) => rest,
        None => name,
    };
    let mut index = 0;
    while index < BUILT_IN_COUNT {
        let collator = nth_built_in(index);
        if same(collator.name, name) {
            return match collator.kind {
                Kind::SimpleCase { nfc: true } | Kind::Uca(Uca { nfc: true, .. }) if !cfg!(feature = "alloc") => {
                    Err(ParseCollatorError::new("an `_nfc` collation needs schottky's `alloc` feature"))
                }
                _ => Ok(collator),
            };
        }
        index += 1;
    }
    let mut nearest = Nearest::to(name);
    while index > 0 {
        nearest.consider(nth_built_in(BUILT_IN_COUNT - index).name);
        index -= 1;
    }
    Err(nearest.error("there is no such collation"))
}

pub(super) const fn icu_tag(name: &str) -> Option<&str> {
    after("icu:", name)
}

/// Names are compared without regard to case, as in SQL and in BCP 47.
pub(super) const fn same(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}

/// What follows `prefix`, if `text` starts with it.
pub(super) const fn after<'t>(prefix: &str, text: &'t str) -> Option<&'t str> {
    match text.split_at_checked(prefix.len()) {
        Some((start, rest)) if same(start, prefix) => Some(rest),
        _ => None,
    }
}

/// A search for the real name that is the fewest edits from a wrong one.
pub(super) struct Nearest<'t> {
    wrong: &'t [u8],
    best: Option<&'static str>,
    cost: usize,
}

impl<'t> Nearest<'t> {
    /// Only this much of a wrong name is looked at. No real one is longer.
    const LONGEST: usize = 40;
    /// Adding a letter costs 1, so that `swedish` is nearer to `uca1400_swedish_ai_ci` than to `bin`.
    const CHANGE: usize = 3;

    pub const fn to(wrong: &'t str) -> Self {
        let wrong = match wrong.as_bytes().first_chunk::<{ Nearest::LONGEST }>() {
            Some(start) => start,
            None => wrong.as_bytes(),
        };
        Self { wrong, best: None, cost: usize::MAX }
    }

    /// An `icu:` name is measured by its tag.
    pub const fn consider(&mut self, name: &'static str) {
        let real = match icu_tag(name) {
            Some(tag) => tag.as_bytes(),
            None => name.as_bytes(),
        };
        // Before round `i`, `costs[j]` turns `i` letters of the wrong name into `j` of the real one.
        let mut costs = [0; Nearest::LONGEST + 1];
        let mut j = 0;
        while j <= real.len() {
            costs[j] = j;
            j += 1;
        }
        let mut i = 0;
        while i < self.wrong.len() {
            let letter = self.wrong[i].to_ascii_lowercase();
            let mut diagonal = costs[0];
            costs[0] += Self::CHANGE;
            let mut j = 0;
            while j < real.len() {
                let kept = diagonal + if letter == real[j] { 0 } else { Self::CHANGE };
                diagonal = costs[j + 1];
                let (dropped, added) = (diagonal + Self::CHANGE, costs[j] + 1);
                let edited = if dropped < added { dropped } else { added };
                costs[j + 1] = if kept < edited { kept } else { edited };
                j += 1;
            }
            i += 1;
        }
        if costs[real.len()] < self.cost {
            (self.best, self.cost) = (Some(name), costs[real.len()]);
        }
    }

    pub const fn error(self, cause: &'static str) -> ParseCollatorError {
        ParseCollatorError { cause, suggestion: self.best }
    }
}

/// Why a name is not a collation's. It converts into an [`Error`] of the kind [`ErrorKind::UnknownCollation`].
///
/// ```
/// let error = "uca1400_sweedish_nfc_ai_ci".parse::<schottky::Collator>().unwrap_err();
/// assert_eq!(error.to_string(), "there is no such collation; the nearest is `uca1400_swedish_nfc_ai_ci`");
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ParseCollatorError {
    cause: &'static str,
    suggestion: Option<&'static str>,
}

impl ParseCollatorError {
    pub(super) const fn new(cause: &'static str) -> Self {
        Self { cause, suggestion: None }
    }

    /// The nearest real name, where the fault is a name or a language that does not exist.
    #[must_use]
    pub const fn suggestion(&self) -> Option<&'static str> {
        self.suggestion
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn __message(&self) -> Message {
        let message = Message { bytes: [0; 256], len: 0 }.and(self.cause);
        match self.suggestion {
            Some(name) => message.and("; the nearest is `").and(name).and("`"),
            None => message,
        }
    }
}

/// An error's text, put together where `format_args` cannot be.
pub struct Message {
    bytes: [u8; 256],
    len: usize,
}

impl Message {
    const fn and(mut self, text: &str) -> Self {
        self.bytes.split_at_mut(self.len).1.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        self.len += text.len();
        self
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

impl fmt::Display for ParseCollatorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.__message().as_str())
    }
}

/// `unwrap` and `main` show this form, so it carries the message.
impl fmt::Debug for ParseCollatorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ParseCollatorError({self})")
    }
}

impl core::error::Error for ParseCollatorError {}

impl From<ParseCollatorError> for Error {
    fn from(_: ParseCollatorError) -> Self {
        Self::new(ErrorKind::UnknownCollation)
    }
}
