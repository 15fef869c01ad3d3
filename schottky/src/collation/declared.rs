//! Collations that a derive names.

use super::{
    collator::Collator,
    field::{read_collated, write_collated},
    image::ICU_IMAGE,
    name::{self, ParseCollatorError},
};
use crate::{
    field::{
        edge::Edge,
        option::optional,
        prelude::*,
        presence::{NotNull, Optional, Required},
        stem::Stem,
        string::Text,
        wrapper::{as_its_content, reversible},
    },
    layout::ImageShape,
};
use core::marker::PhantomData;

/// Declares `$marker` as the collation `$name`, and checks the name while compiling.
#[doc(hidden)]
#[macro_export]
macro_rules! __collation {
    ($marker:ident, $name:expr) => {
        /// A field's collation.
        pub enum $marker {}

        impl $crate::__private::Collation for $marker {
            const NAME: &'static $crate::__private::str = $name;

            const BUILT_IN: $crate::__private::Option<$crate::Collator> =
                match $crate::__private::check_collation($name) {
                    $crate::__private::Ok(built_in) => built_in,
                    $crate::__private::Err(__error) => ::core::panic!("{}", __error.__message().as_str()),
                };

            #[inline(always)]
            fn collator() -> $crate::Collator {
                static LAZY: $crate::__private::LazyCollator = $crate::__private::LazyCollator::new($name);
                <Self as $crate::__private::Collation>::BUILT_IN.unwrap_or_else(|| LAZY.get())
            }
        }
    };
}

/// A collation, as a type.
pub trait Collation {
    /// The name, as it was written.
    const NAME: &'static str;

    /// Its collator, unless that is ICU's.
    const BUILT_IN: Option<Collator>;

    /// What shows where its images end.
    const IMAGE: ImageShape = if let Some(collator) = Self::BUILT_IN { collator.__image_shape() } else { ICU_IMAGE };

    /// Its collator.
    fn collator() -> Collator;
}

/// The collator if `name` is built in, and `None` if it is a sound `icu:` name.
///
/// # Errors
/// If parsing the name would fail.
pub const fn check_collation(name: &str) -> Result<Option<Collator>, ParseCollatorError> {
    #[cfg(feature = "icu")]
    if let Some(tag) = name::icu_tag(name) {
        return match super::icu::Tag::parse(tag) {
            Ok(_) => Ok(None),
            Err(error) => Err(error),
        };
    }
    match name::built_in(name) {
        Ok(collator) => Ok(Some(collator)),
        Err(error) => Err(error),
    }
}

/// A collator that cannot be made in a constant, for a name that has passed [`check_collation`].
pub struct LazyCollator {
    name: &'static str,
    #[cfg(feature = "icu")]
    made: std::sync::OnceLock<Collator>,
}

impl LazyCollator {
    /// Makes nothing yet.
    #[must_use]
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            #[cfg(feature = "icu")]
            made: std::sync::OnceLock::new(),
        }
    }

    /// The collator.
    ///
    /// # Panics
    /// If ICU4X was built with other data, which lacks the collation. Writing keys in some other order would be worse.
    #[inline]
    pub fn get(&self) -> Collator {
        let make = || self.name.parse().unwrap_or_else(|error| panic!("collation `{}`: {error}", self.name));
        #[cfg(feature = "icu")]
        return *self.made.get_or_init(make);
        #[cfg(not(feature = "icu"))]
        make()
    }
}

/// The codec of a field with `collate`.
pub struct Collated<C, const DETERMINISTIC: bool>(PhantomData<C>);

impl<T: Text, C: Collation, const DETERMINISTIC: bool> Field<Collated<C, DETERMINISTIC>> for T {
    const LAYOUT: Layout = Layout::Collated { name: C::NAME, image: C::IMAGE, deterministic: DETERMINISTIC };
    type Presence = Required;
    type Operand<'x>
        = &'x str
    where
        Self: 'x;

    #[inline(always)]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        write_collated(C::collator(), DETERMINISTIC, self.as_text(), sink, style);
    }

    #[inline(always)]
    fn write_operand<'x, S: Sink>(text: &'x str, sink: &mut S, style: Style)
    where
        Self: 'x,
    {
        write_collated(C::collator(), DETERMINISTIC, text, sink, style);
    }

    #[inline(always)]
    fn write_lent_text<S: Sink>(text: &str, sink: &mut S, style: Style) {
        write_collated(C::collator(), DETERMINISTIC, text, sink, style);
    }
}

impl<'de, M, T: Text + ReadField<'de, M>, C: Collation> ReadField<'de, M, Collated<C, true>> for T {
    #[inline]
    fn read_field<F: Format>(reader: &mut Reader<'de, F>, mode: &mut M, style: Style) -> Result<Self, Fault> {
        read_collated(C::collator(), reader, mode, style)
    }
}

optional!([C, const DETERMINISTIC: bool] Collated<C, DETERMINISTIC>, Collated<C, DETERMINISTIC>);
reversible!([C, const DETERMINISTIC: bool] Collated<C, DETERMINISTIC>);
