//! Text that sorts as people read it.
//!
//! A collator turns text into an *image*: bytes that compare as the collation compares the text, none of them a prefix
//! of another.

#[cfg(not(feature = "collation"))]
mod absent;
#[cfg(feature = "collation")]
mod collator;
#[cfg(feature = "collation")]
mod declared;
#[cfg(feature = "collation")]
pub(crate) mod field;
#[cfg(feature = "icu")]
mod icu;
#[cfg(feature = "collation")]
mod image;
#[cfg(feature = "collation")]
mod name;
#[cfg(feature = "collation")]
mod normal;
pub(crate) mod shape;
#[cfg(feature = "collation")]
mod tables;
#[cfg(feature = "collation")]
mod uca;

#[cfg(feature = "collation")]
pub(crate) mod public {
    pub use super::{collator::Collator, name::ParseCollatorError};
}

/// For the derive, and for `schottky-schema`, which has only the name in a `Layout::Collated`:
///
/// - Parse the name into a `Collator`. The name is as the user wrote it, so record `Collator::name` and
///   `Collator::data_version` in its place. The second runs an ICU collator on thousands of probes; ask once.
/// - `write_collated` writes a field of either kind from its text, or a range's bound if the style is for one.
///   `read_collated` reads a deterministic field, as any text type.
/// - A nondeterministic field holds its image alone. `read_image` reads that, `check_image` checks one that a user
///   gives, and `write_image` writes it.
/// - None of these knows of NULL: use `Sink::null` and `Reader::null` first.
pub(crate) mod private {
    pub use crate::__collation as collation;

    #[cfg(feature = "collation")]
    pub use super::{
        declared::{Collated, Collation, LazyCollator, check_collation},
        field::{check_image, read_any_text, read_collated, write_collated, write_image},
    };

    #[cfg(all(feature = "collation", feature = "alloc"))]
    pub use super::field::read_image;

    /// `Collator`, or without the feature a type with no values, so that a schema can name one in every build.
    #[cfg(feature = "collation")]
    pub type AnyCollator = super::collator::Collator;
    #[cfg(not(feature = "collation"))]
    pub use super::absent::AnyCollator;

    /// The codec of plain text, so that the missing feature is the only error.
    #[cfg(not(feature = "collation"))]
    pub type Collated<Plain, const DETERMINISTIC: bool> = Plain;
}

/// Without the feature, declaring a collation is an error.
#[cfg(not(feature = "collation"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __collation {
    ($marker:ident, $name:expr) => {
        ::core::compile_error!("`collate` needs schottky's `collation` feature, or `icu` for an `icu:` name");
        pub type $marker = $crate::__private::Plain;
    };
}
