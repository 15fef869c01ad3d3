//! Where the keys of a type can part from those of its *siblings*: other types, which start with the same fields and
//! differ by a later literal.

use crate::{
    OrderedKey,
    key::skip::SkipMode,
    layout::outline::{Member, Outline, Structure},
};

/// How many recursive types inside one another are searched for literals. Most hold only themselves, so one would do.
const RECURSION_DEPTH: usize = 4;

/// How many types are searched before giving up, and taking there to be a literal.
const MOST_TYPES: usize = 100_000;

fn members<'s, O: Outline<'s>>(outline: O) -> impl Iterator<Item = (usize, Member<'s, O>)> {
    let is_enum = matches!(outline.structure(), Structure::Enum { .. });
    (0..if is_enum { outline.variant_count() } else { 1 }).flat_map(move |variant| {
        (0..).map_while(move |index| Some((index + usize::from(is_enum), outline.member(variant, index)?)))
    })
}

/// The columns of a whole key, each with its position, where an enum's rank is at 0.
fn columns<'s, O: Outline<'s>>(key: O) -> impl Iterator<Item = (usize, Member<'s, O>)> {
    members(if let Structure::Recursive(inner) = key.structure() { inner } else { key })
}

/// Whether a field's type has a literal anywhere inside.
fn holds_literal<'s>(field: impl Outline<'s>, depth: usize, budget: &mut usize) -> bool {
    let Some(left) = budget.checked_sub(1) else { return true };
    *budget = left;
    match field.structure() {
        Structure::Reversed(inner) | Structure::List { element: inner, .. } => holds_literal(inner, depth, budget),
        Structure::Recursive(inner) => depth > 0 && holds_literal(inner, depth - 1, budget),
        Structure::Delegated(delegate, number) => delegate.holds_literal(number, budget),
        Structure::Record { literal } | Structure::Enum { literal } => {
            !literal.is_empty()
                || members(field)
                    .any(|(_, member)| !member.literal.is_empty() || holds_literal(member.outline, depth, budget))
        }
        _ => false,
    }
}

/// The mode that it takes to tell a key from those of its siblings, which may differ only in a nested record's literal.
/// A recursive type is compact, and so is read closely anyway.
pub fn skip_mode_for<'s>(key: impl Outline<'s>) -> SkipMode {
    let budget = &mut { MOST_TYPES };
    if columns(key).any(|(_, column)| holds_literal(column.outline, 0, budget)) {
        SkipMode::CheckLiterals
    } else {
        SkipMode::FindEnd
    }
}

/// [`skip_mode_for`] a derived key, as a constant.
#[inline(always)]
pub(super) fn skip_mode_of<K: OrderedKey>() -> SkipMode {
    if const { K::DESCRIPTION.nests_literal() } { SkipMode::CheckLiterals } else { SkipMode::FindEnd }
}

/// How many leading columns must each have one value, for a query's range to hold no sibling's key.
pub fn columns_before_siblings<'s>(key: impl Outline<'s>) -> usize {
    let budget = &mut { MOST_TYPES };
    let needed = |(position, column): (usize, Member<'s, _>)| match column.literal {
        _ if holds_literal(column.outline, RECURSION_DEPTH, budget) => position + 1,
        [] => 0,
        _ => position,
    };
    columns(key).map(needed).max().unwrap_or(0)
}
