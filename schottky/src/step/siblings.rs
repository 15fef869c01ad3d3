//! Whether the range of a step can hold the keys of sibling types. It is known when compiling.

use super::chain::Chain;
use crate::layout::{FieldDescription, Layout, literals::any_literal};

/// The fields of the key, or of the step's variant. An enum's first step has none yet.
const fn fields_of<P: Chain>(key: &Layout) -> Option<&'static [FieldDescription]> {
    match (key, P::VARIANT) {
        (Layout::Enum { variants, .. }, Some(variant)) => Some(variants[variant].fields),
        (Layout::Enum { .. }, None) => None,
        _ => Some(key.fields()),
    }
}

/// Whether the step gives every field one value.
pub(super) const fn is_one_key<P: Chain>(key: &Layout) -> bool {
    P::IS_WHOLE && matches!(fields_of::<P>(key), Some(fields) if fields.len() == P::FIELDS)
}

/// Whether the key has a literal that the bounds of the step's range do not both hold.
pub(super) const fn leaves_literal_open<P: Chain>(key: &Layout) -> bool {
    let Some(fields) = fields_of::<P>(key) else { return key.any_field(true) };
    match fields.split_at(P::FIELDS) {
        ([.., last], later) if !P::IS_WHOLE => {
            any_literal(later, true) || !P::FIXES_LITERALS && last.layout.holds_literal()
        }
        (_, later) => any_after_leading_literal(later),
    }
}

/// Whether the fields have a literal beyond their `LeadingLiteral`, which a range of the fields before them ends with.
const fn any_after_leading_literal(fields: &[FieldDescription]) -> bool {
    let [first, later @ ..] = fields else { return false };
    any_literal(later, true)
        || match first.layout.unreversed() {
            nested @ (Layout::Record { .. } | Layout::Enum { .. }) if !first.options.nullable => {
                any_after_leading_literal(nested.fields()) || !nested.variants().is_empty() && nested.any_field(true)
            }
            other => other.holds_literal(),
        }
}
