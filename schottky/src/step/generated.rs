//! What generated steps call. These are not methods, which `Deref` would offer to users. `N` is a field's number.

use super::{
    Prefix, Span, Step,
    chain::{Chain, Link, Rank, Start},
    condition::{Argument, Equal, Equivalent, LentText, Operand, Starting, Typed, Within},
    siblings::leaves_literal_open,
};
use crate::{
    Field, OrderedKey,
    field::edge::Edge,
    format::{Sink, Style},
    key::derived::envelope,
    layout::LeadingLiteral,
};
use core::{marker::PhantomData, ops::RangeBounds};

/// What `field(value)` gives.
pub type AfterEqual<'x, K, P, T, C> = Prefix<K, Link<P, Equal<Typed<'x, T, C>>>>;
/// What `field_in(bounds)` gives.
pub type AfterWithin<'x, K, P, T, C> = Span<K, Link<P, Within<Typed<'x, T, C>>>>;
/// What `field_starts_with(stem)` gives.
pub type AfterStem<K, P, T, C, A> = Span<K, Link<P, Starting<T, C, A>>>;
/// What `field_equivalent(text)` gives.
pub type AfterEquivalent<'x, K, P, T, C> = Span<K, Link<P, Equivalent<LentText<'x, T, C>>>>;

#[inline(always)]
fn link<K: OrderedKey, P, C, const N: usize>(prefix: Prefix<K, P>, condition: impl FnOnce(bool) -> C) -> Link<P, C> {
    let slot = const { &K::DESCRIPTION.slot(N) };
    Link { before: prefix.chain, slot, condition: condition(slot.field.options.order.is_descending()) }
}

/// The first step.
#[must_use]
#[inline(always)]
pub fn whole_table<K: OrderedKey>() -> Prefix<K, Start> {
    Prefix { chain: Start { next: const { LeadingLiteral::of(K::DESCRIPTION.fields()) } }, key: PhantomData }
}

/// The variant at position `N` of an enum.
#[must_use]
#[inline(always)]
pub fn variant<K: OrderedKey, const N: usize>() -> Prefix<K, Rank<N>> {
    let chain = const {
        let variant = &K::DESCRIPTION.variants()[N];
        Rank { rank: variant.rank, next: LeadingLiteral::of(variant.fields) }
    };
    Prefix { chain, key: PhantomData }
}

/// `field(value)`
#[inline(always)]
pub fn equal<'x, T: Field<C>, C, K: OrderedKey, P, const N: usize>(
    prefix: Prefix<K, P>,
    argument: Argument<'x, T, C>,
) -> AfterEqual<'x, K, P, T, C> {
    Prefix { chain: link::<K, P, _, N>(prefix, |_| Equal::<Typed<T, C>>::typed(argument)), key: PhantomData }
}

/// `field_in(bounds)`
#[inline(always)]
pub fn within<'x, T: Field<C>, C, K: OrderedKey, P, const N: usize>(
    prefix: Prefix<K, P>,
    bounds: impl RangeBounds<Operand<'x, T, C>>,
) -> AfterWithin<'x, K, P, T, C> {
    Span {
        chain: link::<K, P, _, N>(prefix, |descends| Within::<Typed<T, C>>::typed(bounds, descends)),
        key: PhantomData,
    }
}

/// `field_starts_with(stem)`
#[inline(always)]
pub fn starts_with<T, C, A, K: OrderedKey, P, const N: usize>(
    prefix: Prefix<K, P>,
    stem: A,
) -> AfterStem<K, P, T, C, A> {
    Span { chain: link::<K, P, _, N>(prefix, |descends| Starting::new(stem, descends)), key: PhantomData }
}

/// `field_equivalent(text)`
#[inline(always)]
pub fn equivalent<T, C, K: OrderedKey, P, const N: usize>(
    prefix: Prefix<K, P>,
    text: Option<&str>,
) -> AfterEquivalent<'_, K, P, T, C> {
    Span { chain: link::<K, P, _, N>(prefix, |_| Equivalent::typed(text)), key: PhantomData }
}

/// [`Stem::FIXES_LITERALS`](crate::field::stem::Stem::FIXES_LITERALS) for a nested key.
#[must_use]
pub const fn step_fixes_literals<A: Step>() -> bool {
    !leaves_literal_open::<A::__Chain>(&A::Key::DESCRIPTION)
}

/// [`Stem::stem_side`](crate::field::stem::Stem::stem_side) for a nested key.
#[inline(always)]
pub fn step_side(step: impl Step, is_last: bool) -> Option<Edge> {
    step.__chain().side(is_last, false)
}

/// [`Stem::write_stem`](crate::field::stem::Stem::write_stem) for a nested key.
#[inline(always)]
pub fn write_step<A: Step, S: Sink>(step: A, is_last: bool, sink: &mut S, style: Style) {
    envelope::<A::Key>().write(sink, style.left_open(), |sink, frame| step.__chain().write_edge(is_last, sink, frame));
}
