//! ICU's collations, from ICU4X.

mod locales;
mod tag;
#[cfg(test)]
mod tests;

pub(super) use tag::Tag;

use super::{
    collator::{Collator, Kind},
    name::ParseCollatorError,
};
use crate::{Error, ErrorKind};
use core::convert::Infallible;
use icu_collator::{
    CollationKeySink, CollatorBorrowed, CollatorPreferences,
    provider::{Baked, CollationMetadataV1},
};
use icu_locale_core::{LanguageIdentifier, Locale};
use icu_normalizer::properties::CanonicalCombiningClassMap;
use icu_provider::prelude::*;
use std::{
    boxed::Box,
    collections::BTreeMap,
    string::ToString,
    sync::{Mutex, PoisonError},
};

/// As pinned in `Cargo.toml`.
pub(super) const VERSIONS: &str = "icu_collator 2.3.1, icu_collator_data 2.3.0, CLDR 48";

/// Strings for what single characters do not show: contractions, accents in a row, numbers, punctuation. Frozen, since
/// stored fingerprints rest on them.
const PROBES: &str = "aa|Aa|ch|Ch|cs|dd|dzs|dž|gy|ij|lj|ll|l·l|ng|nj|ny|rr|sz|th|zs|ae|oe|ue|ss|côte|coté|a\u{323}\u{302}|\
    i\u{307}\u{300}|a b|a-b|a_b|a$b|a+b|2|10|007|й|и\u{306}|ґ|ъ|क्ष|ক্ষ|เก|ເກ|かー|カー|かゝ|한글|重庆|长|👍🏽|🇸🇪";

/// Unicode's stream-safe text has 30 at most. Text that fits [`Icu::short_image`] cannot have this many.
const MAX_MARKS: usize = 128;

/// Refuses a run of marks on which ICU4X would take quadratic time.
pub(super) fn check_marks(text: &str) -> Result<(), Error> {
    // These have no combining class themselves, and collate as marks that have one.
    let stands_for_marks = |c| matches!(c, '\u{f73}' | '\u{f75}' | '\u{f81}' | '\u{ff9e}' | '\u{ff9f}');
    let (classes, mut run) = (CanonicalCombiningClassMap::new(), 0);
    for (offset, c) in text.char_indices() {
        run = if !c.is_ascii() && (classes.get_u8(c) != 0 || stands_for_marks(c)) { run + 1 } else { 0 };
        if run > MAX_MARKS {
            return Err(Error::new(ErrorKind::TooManyMarks).at(offset));
        }
    }
    Ok(())
}

pub(super) struct Icu(CollatorBorrowed<'static>);

/// The collator for `tag`, loaded once.
pub(super) fn collator(tag: &str) -> Result<Collator, ParseCollatorError> {
    static LOADED: Mutex<BTreeMap<&str, Collator>> = Mutex::new(BTreeMap::new());
    let tag = Tag::parse(tag)?;
    let name = std::format!("icu:{tag}");
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&collator) = loaded.get(name.as_str()) {
        return Ok(collator);
    }
    let icu = Icu::load(&tag).ok_or(ParseCollatorError::new("ICU4X was built with data that lacks this collation"))?;
    let collator = Collator { name: name.leak(), padded: false, kind: Kind::Icu(Box::leak(Box::new(icu))) };
    loaded.insert(collator.name, collator);
    Ok(collator)
}

/// Whose data ICU4X would use for `locale` and the collation type `variety`, which is empty for the default.
fn data_source(locale: &LanguageIdentifier, variety: &str) -> Option<DataLocale> {
    let locale = CollationMetadataV1::make_locale(locale.into());
    let attributes = DataMarkerAttributes::try_from_str(variety).ok()?;
    let id = DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, &locale);
    let mut request = DataRequest { id, ..DataRequest::default() };
    request.metadata.silent = true;
    let response: DataResponse<CollationMetadataV1> = Baked.load(request).ok()?;
    Some(response.metadata.locale.unwrap_or(locale))
}

impl Icu {
    /// `None` where ICU4X would fall back to another collation without a word.
    fn load(tag: &Tag<'_>) -> Option<Self> {
        let locale: Locale = tag.to_string().parse().ok()?;
        if data_source(&locale.id, tag.variety())?.is_unknown() && tag.is_tailored() {
            return None;
        }
        let mut preferences = CollatorPreferences::from(&locale);
        // The data has no entry called `standard`, and for some languages ICU4X fails if asked for one.
        preferences.collation_type.take_if(|_| tag.variety().is_empty());
        CollatorBorrowed::try_new(preferences, tag.options()).ok().map(Self)
    }

    /// Hands the image to `emit`, in pieces.
    pub fn image(&self, text: &str, emit: &mut dyn FnMut(&[u8])) {
        let mut batch = Batch { bytes: [0; Batch::ROOM], len: 0, emit };
        let Ok(()) = self.0.write_sort_key_to(text, &mut batch);
    }

    /// Lets `take` have the image whole, if it is short enough.
    pub fn short_image<T>(&self, text: &str, take: impl FnOnce(&[u8]) -> T) -> Option<T> {
        let mut image = [0; Batch::ROOM];
        let room = (text.len() < Batch::ROOM).then_some(&mut image[..Batch::ROOM - 1])?;
        let len = self.0.write_sort_key_to(text, room).ok()?;
        Some(take(&image[..=len]))
    }

    /// FNV-1a of the images of the probes, of every character of the main alphabets, and of a sample of the rest.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut add = |piece: &[u8]| {
            hash = piece.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        };
        PROBES.split('|').for_each(|probe| self.image(probe, &mut add));
        for c in ('\0'..'\u{700}').chain(('\u{700}'..'\u{33500}').step_by(53)) {
            self.image(c.encode_utf8(&mut [0; 4]), &mut add);
        }
        hash
    }
}

/// Gathers ICU4X's writes, which are mostly of one byte, and ends them with a zero.
struct Batch<'e> {
    bytes: [u8; Batch::ROOM],
    len: usize,
    emit: &'e mut dyn FnMut(&[u8]),
}

impl Batch<'_> {
    const ROOM: usize = 192;
}

impl CollationKeySink for Batch<'_> {
    type Error = Infallible;
    type State = ();
    type Output = ();

    fn write(&mut self, state: &mut (), bytes: &[u8]) -> Result<(), Infallible> {
        bytes.iter().try_for_each(|&byte| self.write_byte(state, byte))
    }

    #[inline]
    fn write_byte(&mut self, (): &mut (), byte: u8) -> Result<(), Infallible> {
        if self.len >= Batch::ROOM {
            (self.emit)(&self.bytes);
            self.len = 0;
        }
        self.bytes[self.len] = byte;
        self.len += 1;
        Ok(())
    }

    fn finish(&mut self, (): ()) -> Result<(), Infallible> {
        self.write_byte(&mut (), 0)?;
        (self.emit)(&self.bytes[..self.len]);
        Ok(())
    }
}
