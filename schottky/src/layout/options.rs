//! The options that decide how a field's value is written.

use super::Order;

/// What a field declares besides its name, its literal and its type. Every record that describes a field holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldOptions {
    pub order: Order,
    pub nullable: bool,
    /// Its integers keep their full width. Format 1 never shortens them, and so ignores this.
    pub fixed: bool,
    /// Its text or bytes run to the key's end with no escapes. Only a compact key's own last field heeds this.
    pub raw: bool,
}

impl FieldOptions {
    /// The options of a field that is neither `fixed` nor `raw`.
    #[must_use]
    pub const fn new(order: Order, nullable: bool) -> Self {
        Self { order, nullable, fixed: false, raw: false }
    }
}
