//! BCP 47 tags, as far as ICU4X can apply them. ICU4X ignores what it cannot apply, so a tag is judged here first, by
//! one `const` parser for the derive and for run time.

use super::locales::{MISSING_REGIONS, REGIONS, SCRIPTS, TAILORED, UNTAILORED, VARIETIES};
use crate::collation::name::{Nearest, ParseCollatorError, after, same};
use core::fmt;
use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, MaxVariable, Strength};

struct Keyword {
    key: &'static str,
    values: &'static str,
    complaint: &'static str,
}

macro_rules! keywords {
    ($($key:literal: $values:literal,)*) => {
        [$(Keyword { key: $key, values: $values, complaint: concat!("`", $key, "` takes one of: ", $values) }),*]
    };
}

/// In canonical order.
const KEYWORDS: [Keyword; 7] = keywords! {
    "co": "standard compat dict emoji eor phonebk pinyin stroke trad unihan zhuyin",
    "ka": "noignore shifted",
    "kc": "true false",
    "kf": "upper lower false",
    "kn": "true false",
    "ks": "level1 level2 level3 level4 identic",
    "kv": "space punct symbol currency",
};

const SYNTAX: &str = "an `icu:` tag has the form language[-Script][-REGION][-u-key-value...]";

/// A tag that can be applied in full. Absent parts are empty.
pub(crate) struct Tag<'t> {
    language: &'t str,
    has_tailored_language: bool,
    script: &'t str,
    region: &'t str,
    posix: bool,
    /// The value of each of [`KEYWORDS`].
    values: [&'static str; KEYWORDS.len()],
}

const fn refuse<T>(cause: &'static str) -> Result<T, ParseCollatorError> {
    Err(ParseCollatorError::new(cause))
}

impl<'t> Tag<'t> {
    pub const fn parse(text: &'t str) -> Result<Self, ParseCollatorError> {
        if !is_well_formed(text.as_bytes()) {
            return refuse(SYNTAX);
        }
        let mut rest = text;
        let language = take(&mut rest, b'-');
        let has_tailored_language = has_language(TAILORED, language);
        if !has_tailored_language && !has_language(UNTAILORED, language) {
            return Err(unknown_language(language));
        }
        let script = take_if_len(&mut rest, 4, 4);
        let region = take_if_len(&mut rest, 2, 3);
        let variant = take_if_len(&mut rest, 5, usize::MAX);
        let posix = same(variant, "posix") && same(language, "en") && same(region, "US");
        if !script.is_empty() && !has_pair(SCRIPTS, language, script) {
            return refuse("ICU4X has no collation for this language in this script, or needs no script for it");
        } else if !region.is_empty() && find(REGIONS, region).is_none() {
            return refuse("there is no such region; a keyword must come after `-u-`");
        } else if script.is_empty() && has_pair(MISSING_REGIONS, language, region) {
            return refuse("ICU4X lacks the collation that this language has in this region");
        } else if !variant.is_empty() && !posix {
            return refuse("the only variant with a collation is `en-US-posix`; a keyword must come after `-u-`");
        } else if !rest.is_empty() && (!same(take(&mut rest, b'-'), "u") || rest.is_empty()) {
            return refuse(SYNTAX);
        }
        let values = match keyword_values(rest) {
            Ok(values) => values,
            Err(error) => return Err(error),
        };
        let tag = Self { language, has_tailored_language, script, region, posix, values };
        if tag.has_its_variety() { Ok(tag) } else { refuse("ICU4X has no collation of this `co` type for this locale") }
    }

    const fn has_its_variety(&self) -> bool {
        let (language, variety) = (self.language, self.values[0]);
        if same(variety, "standard") {
            // The default for Chinese is not the standard one, and is all that ICU4X would give.
            !has_pair(VARIETIES, language, "pinyin")
        } else if self.is_of_the_root() {
            !self.has_tailored_language
        } else {
            // Austria has a phone book of its own in CLDR, and not in ICU4X.
            variety.is_empty()
                || has_pair(VARIETIES, language, variety) && !(same(language, "de") && same(self.region, "AT"))
        }
    }

    /// Whether the collation type is one that belongs to no language.
    const fn is_of_the_root(&self) -> bool {
        find("emoji eor", self.values[0]).is_some()
    }

    /// The collation type, or nothing for the default.
    pub fn variety(&self) -> &'static str {
        Some(self.values[0]).filter(|&variety| variety != "standard").unwrap_or("")
    }

    /// Whether the root's data would be the wrong data.
    pub fn is_tailored(&self) -> bool {
        let locale_is = |language, part, wanted| same(self.language, language) && same(part, wanted);
        let tailored_by_part = self.posix || locale_is("fr", self.region, "CA") || locale_is("ff", self.script, "Adlm");
        self.has_tailored_language || tailored_by_part && !self.is_of_the_root()
    }

    /// What ICU4X does not read from a tag by itself.
    pub fn options(&self) -> CollatorOptions {
        fn choose<T: Copy, const N: usize>(tag: &Tag<'_>, key: &str, choices: [T; N]) -> Option<T> {
            let (keyword, value) = KEYWORDS.iter().zip(tag.values).find(|(keyword, _)| keyword.key == key)?;
            keyword.values.split(' ').zip(choices).find_map(|(name, choice)| (name == value).then_some(choice))
        }
        use {AlternateHandling::*, MaxVariable::*, Strength::*};
        let mut options = CollatorOptions::default();
        options.alternate_handling = choose(self, "ka", [NonIgnorable, Shifted]);
        options.case_level = choose(self, "kc", [CaseLevel::On, CaseLevel::Off]);
        options.strength = choose(self, "ks", [Primary, Secondary, Tertiary, Quaternary, Identical]);
        options.max_variable = choose(self, "kv", [Space, Punctuation, Symbol, Currency]);
        options
    }
}

/// The canonical form.
impl fmt::Display for Tag<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.language.to_ascii_lowercase())?;
        if let Some((initial, rest)) = self.script.split_at_checked(1) {
            write!(f, "-{}{}", initial.to_ascii_uppercase(), rest.to_ascii_lowercase())?;
        }
        if !self.region.is_empty() {
            write!(f, "-{}", self.region.to_ascii_uppercase())?;
        }
        f.write_str(if self.posix { "-posix" } else { "" })?;
        f.write_str(if self.values == [""; KEYWORDS.len()] { "" } else { "-u" })?;
        KEYWORDS.iter().zip(self.values).try_for_each(|(keyword, value)| match value {
            "" => Ok(()),
            "true" => write!(f, "-{}", keyword.key),
            _ => write!(f, "-{}-{value}", keyword.key),
        })
    }
}

const fn keyword_values(mut rest: &str) -> Result<[&'static str; KEYWORDS.len()], ParseCollatorError> {
    let mut values = [""; KEYWORDS.len()];
    while !rest.is_empty() {
        let key = take(&mut rest, b'-');
        let mut index = 0;
        while !same(KEYWORDS[index].key, key) {
            index += 1;
            if index == KEYWORDS.len() {
                return refuse("ICU4X can apply only the keywords co, ka, kc, kf, kn, ks and kv, with one value each");
            }
        }
        if !values[index].is_empty() {
            return refuse("a keyword is given twice");
        }
        let value = take_if_len(&mut rest, 3, usize::MAX);
        values[index] = match find(KEYWORDS[index].values, if value.is_empty() { "true" } else { value }) {
            Some(value) => value,
            None => return refuse(KEYWORDS[index].complaint),
        };
    }
    Ok(values)
}

const fn unknown_language(language: &str) -> ParseCollatorError {
    let mut nearest = Nearest::to(language);
    let mut index = 0;
    while index < UNTAILORED.len() + TAILORED.len() {
        let name = if index < UNTAILORED.len() { UNTAILORED[index] } else { TAILORED[index - UNTAILORED.len()] };
        nearest.consider(name);
        index += 1;
    }
    nearest.error("ICU4X has no collation for this language (`icu:und` is the root order)")
}

/// Whether `tag` is runs of letters and digits, joined by single hyphens.
const fn is_well_formed(mut tag: &[u8]) -> bool {
    let mut in_run = false;
    while let [byte, rest @ ..] = tag {
        if !(byte.is_ascii_alphanumeric() || *byte == b'-' && in_run) {
            return false;
        }
        (in_run, tag) = (*byte != b'-', rest);
    }
    in_run
}

/// Takes the text up to the next `separator`, and the separator.
const fn take<'t>(text: &mut &'t str, separator: u8) -> &'t str {
    let (bytes, mut len) = (text.as_bytes(), 0);
    while len < bytes.len() && bytes[len] != separator {
        len += 1;
    }
    let (word, rest) = text.split_at(len);
    *text = if rest.is_empty() { rest } else { rest.split_at(1).1 };
    word
}

/// Takes the next subtag if its length is within the bounds, which is how BCP 47 tells its parts apart.
const fn take_if_len<'t>(text: &mut &'t str, least: usize, most: usize) -> &'t str {
    let mut rest = *text;
    let subtag = take(&mut rest, b'-');
    if subtag.len() < least || subtag.len() > most {
        return "";
    }
    *text = rest;
    subtag
}

const fn find(mut words: &'static str, wanted: &str) -> Option<&'static str> {
    while !words.is_empty() {
        let word = take(&mut words, b' ');
        if same(word, wanted) {
            return Some(word);
        }
    }
    None
}

const fn has_pair(mut pairs: &str, first: &str, second: &str) -> bool {
    while !pairs.is_empty() {
        let mut pair = take(&mut pairs, b' ');
        if same(take(&mut pair, b'-'), first) && same(pair, second) {
            return true;
        }
    }
    false
}

const fn has_language(mut names: &[&str], language: &str) -> bool {
    while let [name, rest @ ..] = names {
        if matches!(after("icu:", name), Some(known) if same(known, language)) {
            return true;
        }
        names = rest;
    }
    false
}
