//! What a schema records of a collation.

use crate::{
    error::{Error, Result},
    printable::excerpt,
};
use schottky::__private::AnyCollator as Collator;
use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

#[derive(Clone, Debug)]
pub(crate) struct Collation {
    pub collator: Collator,
    pub deterministic: bool,
    /// The version of the collator's data that a file recorded. Without one, it is this build's.
    pub recorded_data: Option<String>,
}

impl Collation {
    pub(crate) fn named(name: &str, deterministic: bool) -> Result<Self> {
        match name.parse::<Collator>() {
            Ok(collator) => Ok(Self { collator, deterministic, recorded_data: None }),
            Err(error) => Err(Error::unsupported(format_args!("collation {}: {error}", excerpt(name)))),
        }
    }

    /// The canonical name.
    pub(crate) fn name(&self) -> &'static str {
        self.collator.name()
    }

    /// Whether a key holds the text: after the image, or as the image.
    pub(crate) fn keeps_text(&self) -> bool {
        self.deterministic || matches!(self.name(), "bin" | "nopad_bin")
    }

    pub(crate) fn data(&self) -> String {
        self.recorded_data.clone().unwrap_or_else(|| self.data_of_this_build())
    }

    pub(crate) fn has_data_of_this_build(&self) -> bool {
        self.recorded_data.as_ref().is_none_or(|data| *data == self.data_of_this_build())
    }

    /// The version of this build's data for the collator. It is cached, since ICU's takes thousands of probes to work out.
    pub(crate) fn data_of_this_build(&self) -> String {
        static KNOWN: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(self.name()).or_insert_with(|| self.collator.data_version().to_string()).clone()
    }
}

impl PartialEq for Collation {
    fn eq(&self, other: &Self) -> bool {
        (self.collator, self.deterministic) == (other.collator, other.deterministic) && self.data() == other.data()
    }
}

impl Eq for Collation {}
