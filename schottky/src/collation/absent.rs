//! What stands for a collator in a build that has none.

/// No name parses as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyCollator {}

impl AnyCollator {
    /// As `Collator::name`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {}
    }

    /// As `Collator::data_version`.
    #[must_use]
    pub fn data_version(self) -> &'static str {
        match self {}
    }
}

impl core::str::FromStr for AnyCollator {
    type Err = &'static str;

    fn from_str(_: &str) -> Result<Self, Self::Err> {
        Err("this build has no collations; turn on schottky's feature `collation`, or `icu` for an `icu:` name")
    }
}
