//! The public collator.

use super::{
    field::SortKey,
    name::{self, ParseCollatorError},
    uca::Uca,
};
use crate::{
    Error,
    format::{Format1, sink},
};
use core::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

/// Turns text into bytes that sort as a collation sorts the text.
///
/// | Name | Order |
/// |---|---|
/// | `uca1400[_TAILORING][_nopad][_nfc]_{ai,as}_{ci,cs}` | the Unicode Collation Algorithm 14, with or without accents and case |
/// | `general1400[_nfc]_as_ci` | by the code point of each character's uppercase |
/// | `bin`, `nopad_bin` | by code point |
/// | `icu:TAG` | ICU's for a BCP 47 tag, with the feature `icu` |
///
/// The built-in ones never change. They ignore trailing spaces unless they say `nopad`, and their names may start with
/// `utf8mb4_`. Prefer those with `nfc`, to which `å` and `a` with a combining ring are one letter; they need the feature
/// `alloc`. Two collators are equal if they have the same [`name`](Self::name).
///
/// ```
/// use schottky::Collator;
///
/// let czech: Collator = "uca1400_czech_nfc_ai_ci".parse()?;
/// let (mut a, mut b) = ([0; 64], [0; 64]);
/// assert!(czech.key("hrad", &mut a)? < czech.key("chata", &mut b)?);
/// assert!(czech.key("Chata", &mut a)? == czech.key("chata", &mut b)?);
/// assert!(czech.total_key("Chata", &mut a)? < czech.total_key("chata", &mut b)?);
/// # Ok::<(), schottky::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Collator {
    pub(super) name: &'static str,
    pub(super) padded: bool,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Binary,
    SimpleCase {
        nfc: bool,
    },
    Uca(Uca),
    #[cfg(feature = "icu")]
    Icu(&'static super::icu::Icu),
}

impl Collator {
    /// The version of Unicode behind the built-in collations.
    pub const UNICODE_VERSION: &'static str = "14.0.0";

    /// The version of the rules by which the built-in collations use Unicode's data.
    pub const PROFILE_VERSION: &'static str = "uca14-profile-1";

    /// A built-in collator, for a constant. For a name that comes at run time, or an `icu:` one, use `parse`.
    ///
    /// ```
    /// const SWEDISH: schottky::Collator = schottky::Collator::from_static("utf8mb4_uca1400_swedish_nfc_ai_ci");
    /// assert_eq!(SWEDISH.name(), "uca1400_swedish_nfc_ai_ci");
    /// ```
    ///
    /// # Panics
    /// If no built-in collation has this name. In a constant that is a compile error, which suggests the nearest name.
    #[must_use]
    #[track_caller]
    pub const fn from_static(name: &'static str) -> Self {
        match name::built_in(name) {
            Ok(collator) => collator,
            Err(error) => panic!("{}", error.__message().as_str()),
        }
    }

    /// The canonical name: without `utf8mb4_`, and with an ICU tag in its usual letter case, its keywords sorted.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Names the data that the order rests on. Store it beside the keys, and rebuild them if it changes.
    ///
    /// For a built-in collation it never does. For ICU it has the pinned versions and a fingerprint of the keys of some
    /// thousands of probe strings, which are made each time that it is displayed.
    #[must_use]
    pub fn data_version(&self) -> impl fmt::Display + use<> {
        DataVersion(self.kind)
    }

    /// Whether this collator takes `text` as new text. Each call that encodes and returns a `Result` asks this itself.
    /// Ask it of outside text for a query's condition, which cannot fail.
    ///
    /// ```
    /// let collator: schottky::Collator = "uca1400_nfc_ai_ci".parse()?;
    /// collator.check_text("Åsa")?;
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this is ICU's and the text has more than 128 combining marks in a row, on which ICU takes quadratic time.
    #[inline]
    pub fn check_text(&self, text: &str) -> Result<(), Error> {
        #[cfg(feature = "icu")]
        if let Kind::Icu(_) = self.kind {
            return super::icu::check_marks(text);
        }
        let _ = text;
        Ok(())
    }

    /// Writes the image of `text` at the front of `buf`. Texts that the collation calls equal have the same image, and
    /// no image is a prefix of another.
    ///
    /// ```
    /// let blind: schottky::Collator = "uca1400_nfc_ai_ci".parse()?;
    /// let (mut a, mut b) = ([0; 64], [0; 64]);
    /// assert_eq!(blind.key("Zoë", &mut a)?, blind.key("zoe", &mut b)?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `buf` is too short. Then nothing is written, and [`Error::needed`] is the image's length. Also as
    /// [`check_text`](Self::check_text).
    #[inline]
    pub fn key<'b>(&self, text: &str, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let copy = |image: &[u8]| match buf.get_mut(..image.len()) {
            Some(front) => {
                front.copy_from_slice(image);
                Ok(image.len())
            }
            None => Err(Error::buffer_too_small(image.len())),
        };
        // Most images are made on the stack, which measures them too.
        let copied = match self.kind {
            Kind::Uca(uca) => uca.short_image(self.trim(text), copy),
            #[cfg(feature = "icu")]
            Kind::Icu(icu) => icu.short_image(text, copy),
            _ => None,
        };
        match copied {
            Some(len) => Ok(&buf[..len?]),
            None => self.encode(text, false, buf),
        }
    }

    /// Writes the image and then the text itself, which breaks ties by code point. Only equal texts have equal keys.
    ///
    /// ```
    /// let blind: schottky::Collator = "uca1400_nfc_ai_ci".parse()?;
    /// let (mut a, mut b) = ([0; 64], [0; 64]);
    /// assert!(blind.total_key("Zoë", &mut a)? < blind.total_key("zoe", &mut b)?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `buf` is too short. Then nothing is written, and [`Error::needed`] is the key's length. Also as
    /// [`check_text`](Self::check_text).
    #[inline]
    pub fn total_key<'b>(&self, text: &str, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        self.encode(text, true, buf)
    }

    /// The exact length of [`key`](Self::key).
    #[must_use]
    pub fn key_len(&self, text: &str) -> usize {
        sink::exact_len::<Format1>(&SortKey { collator: *self, text, tie_break: false })
    }

    /// The exact length of [`total_key`](Self::total_key).
    #[must_use]
    pub fn total_key_len(&self, text: &str) -> usize {
        sink::exact_len::<Format1>(&SortKey { collator: *self, text, tie_break: true })
    }

    fn encode<'b>(&self, text: &str, tie_break: bool, buf: &'b mut [u8]) -> Result<&'b [u8], Error> {
        // ICU promises no bound, so each pass that measures would run it again.
        #[cfg(feature = "icu")]
        if let Kind::Icu(_) = self.kind {
            let mut key = super::field::image_of(*self, text)?;
            if tie_break {
                sink::append::<Format1>(
                    &SortKey { collator: const { Self::from_static("nopad_bin") }, text, tie_break: false },
                    &mut key,
                );
            }
            return sink::encode::<Format1, _>(&sink::Literal(&key), buf);
        }
        sink::encode::<Format1, _>(&SortKey { collator: *self, text, tie_break }, buf)
    }
}

struct DataVersion(Kind);

impl fmt::Display for DataVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            #[cfg(feature = "icu")]
            Kind::Icu(icu) => write!(f, "{}, probes {:016x}", super::icu::VERSIONS, icu.fingerprint()),
            _ => write!(f, "{}, Unicode {}", Collator::PROFILE_VERSION, Collator::UNICODE_VERSION),
        }
    }
}

impl FromStr for Collator {
    type Err = ParseCollatorError;

    /// Each ICU collation is loaded once, and kept until the program ends.
    fn from_str(name: &str) -> Result<Self, ParseCollatorError> {
        #[cfg(feature = "icu")]
        if let Some(tag) = name::icu_tag(name) {
            return super::icu::collator(tag);
        }
        name::built_in(name)
    }
}

/// The canonical name.
impl fmt::Display for Collator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Collator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Collator").field(&self.name).finish()
    }
}

impl PartialEq for Collator {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Collator {}

impl Hash for Collator {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
