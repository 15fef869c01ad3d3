//! Which types a format cannot hold. Format 1 escapes each nested value, so its reader must track a level for each one
//! that it is inside, and it can track only so many.

use super::{KeyFormat, range};
use crate::layout::{FieldDescription, Layout};

/// How many escaped values a reader of format 1 can be inside at once.
pub const MAX_ESCAPE_DEPTH: u32 = 128;

/// How many escaped values format 1 puts around the parts of each kind of type. An enum puts none.
pub mod escape_levels {
    /// A record, a tuple, a list, a set or a map.
    pub const NESTED: u32 = 1;
    /// An array is a tuple that starts with a list.
    pub const ARRAY: u32 = 2 * NESTED;
    /// A range.
    pub const RANGE: u32 = super::range::TUPLES * NESTED;
    /// A multirange is a list of ranges.
    pub const MULTIRANGE: u32 = NESTED + RANGE;
    /// Any type that holds no other. Collated text and bit strings need two, and none needs more.
    pub const LEAF: u32 = 2;
}

/// The most escaped values that a reader of format 1 is inside at once, as it reads a field of this type.
#[must_use]
pub const fn escape_depth(layout: &Layout) -> u32 {
    const fn deepest(mut fields: &[FieldDescription], mut most: u32) -> u32 {
        while let [field, rest @ ..] = fields {
            let depth = escape_depth(&field.layout);
            (fields, most) = (rest, if depth > most { depth } else { most });
        }
        most
    }
    match *layout.unreversed() {
        Layout::List { element, .. } | Layout::Set(element) | Layout::Map(element) => {
            escape_levels::NESTED + escape_depth(&element.layout)
        }
        Layout::Array(element) => escape_levels::ARRAY + escape_depth(element),
        Layout::Range(element) => escape_levels::RANGE + escape_depth(element),
        Layout::Multirange(element) => escape_levels::MULTIRANGE + escape_depth(element),
        Layout::Record { fields, .. } => escape_levels::NESTED + deepest(fields, 0),
        Layout::Enum { mut variants, .. } => {
            let mut most = 0;
            while let [variant, rest @ ..] = variants {
                (variants, most) = (rest, deepest(variant.fields, most));
            }
            most
        }
        _ => escape_levels::LEAF,
    }
}

/// Why a format could write a type and not read it back.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unreadable {
    Recursive,
    TooDeep,
}

impl KeyFormat {
    /// Why this format cannot hold a type, unless it can.
    pub(crate) const fn cannot_hold(self, layout: &Layout) -> Option<Unreadable> {
        match self {
            Self::Classic if layout.nesting().holds_recursion => Some(Unreadable::Recursive),
            Self::Classic if escape_depth(layout) > MAX_ESCAPE_DEPTH => Some(Unreadable::TooDeep),
            Self::Classic | Self::Compact => None,
        }
    }
}
