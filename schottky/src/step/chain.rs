//! What a step holds: a condition on each of a key's leading fields.

use super::{condition::Condition, siblings::is_one_key};
use crate::{
    OrderedKey,
    field::edge::Edge,
    format::{Content, Format, Frame, Sink, Style, frame::Envelope},
    key::derived::{envelope, root},
    layout::{Layout, LeadingLiteral, Slot},
};

/// Conditions on the leading fields, of which all but the last are whole. The type's own literal is not among them.
pub trait Chain: Copy {
    /// Whether every field has one value, so that both edges have the same bytes, unless the last is `raw`.
    const IS_WHOLE: bool = true;

    /// Whether both edges hold every literal inside the last field.
    const FIXES_LITERALS: bool = true;

    /// How many fields have a condition.
    const FIELDS: usize = 0;

    /// The position of the variant that they belong to.
    const VARIANT: Option<usize> = None;

    /// Whether the first or the last edge lies before its bytes or past them, or `None` if no key can match. `heeds_raw` is
    /// false for a nested key and in format 1, where `raw` has no effect.
    #[inline(always)]
    fn side(&self, is_last: bool, _heeds_raw: bool) -> Option<Edge> {
        Some(Edge::including(is_last))
    }

    /// Writes each field's bytes. The last field's are those of its condition's first or last edge.
    fn write<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame);

    /// The literals that must follow these fields. There are none unless the last field has one value.
    fn next(&self) -> LeadingLiteral;

    /// Hands over each condition, in order.
    fn visit(&self, visitor: &mut impl Visitor);

    /// Writes all the bytes of an edge: the fields, and the literals that must follow them.
    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame) {
        self.write(is_last, sink, frame);
        write_leading_literal(self.next(), sink, frame);
    }
}

#[inline(always)]
fn write_leading_literal<S: Sink>(leading: LeadingLiteral, sink: &mut S, frame: Frame) {
    fn nested<S: Sink>(layout: &'static Layout, sink: &mut S, style: Style) {
        match layout {
            Layout::Reversed(inner) => nested(inner, sink, style.reversed()),
            Layout::Recursive(recursion) => sink.recursive(|sink| nested((recursion.layout)(), sink, style)),
            _ => Envelope { literal: layout.literal(), is_enum: matches!(layout, Layout::Enum { .. }) }.write(
                sink,
                style.left_open(),
                |sink, frame| write_leading_literal(LeadingLiteral::of(layout.fields()), sink, frame),
            ),
        }
    }
    frame.write_literal(leading.literal, sink);
    if let Some(field) = leading.nested {
        nested(&field.layout, sink, frame.field(field.options.order, false, false));
    }
}

/// See [`Chain::visit`].
pub trait Visitor {
    /// The key is this variant of an enum.
    fn variant(&mut self, rank: u32);

    /// The field at `slot` meets the condition.
    fn field(&mut self, slot: &Slot, condition: &impl Condition);
}

/// No field yet.
#[derive(Clone, Copy)]
pub struct Start {
    pub(super) next: LeadingLiteral,
}

impl Chain for Start {
    #[inline(always)]
    fn write<S: Sink>(&self, _: bool, _: &mut S, _: Frame) {}

    #[inline(always)]
    fn next(&self) -> LeadingLiteral {
        self.next
    }

    fn visit(&self, _: &mut impl Visitor) {}
}

/// The rank of the variant at position `N` of an enum.
#[derive(Clone, Copy)]
pub struct Rank<const N: usize> {
    pub(super) rank: u32,
    pub(super) next: LeadingLiteral,
}

impl<const N: usize> Chain for Rank<N> {
    const VARIANT: Option<usize> = Some(N);

    #[inline(always)]
    fn write<S: Sink>(&self, _: bool, sink: &mut S, frame: Frame) {
        frame.write_rank(self.rank, sink);
    }

    #[inline(always)]
    fn next(&self) -> LeadingLiteral {
        self.next
    }

    fn visit(&self, visitor: &mut impl Visitor) {
        visitor.variant(self.rank);
    }
}

/// The whole fields `P`, and then the condition `C`.
#[derive(Clone, Copy)]
pub struct Link<P, C> {
    pub(super) before: P,
    pub(super) slot: &'static Slot,
    pub(super) condition: C,
}

/// The style of a field, with the tag that it has if it is nullable.
#[inline(always)]
pub(crate) fn style_of(slot: &Slot, frame: Frame) -> Style {
    frame.style(slot.field.options)
}

impl<P: Chain, C: Condition> Chain for Link<P, C> {
    const IS_WHOLE: bool = C::IS_WHOLE;
    const FIXES_LITERALS: bool = C::FIXES_LITERALS;
    const FIELDS: usize = P::FIELDS + 1;
    const VARIANT: Option<usize> = P::VARIANT;

    #[inline(always)]
    fn side(&self, is_last: bool, heeds_raw: bool) -> Option<Edge> {
        self.condition.side(is_last, heeds_raw && self.slot.field.options.raw)
    }

    #[inline(always)]
    fn write<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame) {
        self.before.write(false, sink, frame);
        frame.write_literal(self.slot.field.literal, sink);
        self.condition.write_edge(is_last, sink, style_of(self.slot, frame));
    }

    #[inline(always)]
    fn next(&self) -> LeadingLiteral {
        if C::IS_WHOLE { self.slot.next } else { LeadingLiteral::NONE }
    }

    fn visit(&self, visitor: &mut impl Visitor) {
        self.before.visit(visitor);
        visitor.field(self.slot, &self.condition);
    }
}

/// The type's literal and the fields, as a key starts with them.
#[derive(Clone, Copy)]
pub(super) struct Bare<P> {
    literal: &'static [u8],
    chain: P,
}

impl<P: Copy> Bare<P> {
    #[inline(always)]
    pub fn of<K: OrderedKey>(chain: &P) -> Self {
        const { root::<K>() };
        Self { literal: envelope::<K>().literal, chain: *chain }
    }
}

impl<P: Chain> Content for Bare<P> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        Frame::KEY.write_literal(self.literal, sink);
        self.chain.write(false, sink, Frame::KEY);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        work(&{ *self })
    }
}

/// The bytes of one edge of a step's range. The edge lies just before them, or just past all that start with them.
#[derive(Clone, Copy)]
pub(super) struct EdgeBytes<P> {
    bare: Bare<P>,
    is_last: bool,
    /// Whether this is the end of one whole key's range. That is the next string after the key, which has one more zero.
    adds_zero: bool,
}

impl<P: Chain> Content for EdgeBytes<P> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        Frame::KEY.write_literal(self.bare.literal, sink);
        self.bare.chain.write_edge(self.is_last, sink, Frame::KEY);
        if self.adds_zero {
            sink.put([0], 0);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        work(&{ *self })
    }
}

/// The two edges of a step's range, or `None` where no key can match. A step of all the fields has the edges of that one key, unless `with_siblings` takes
/// in the longer keys that start with it.
#[inline(always)]
pub(super) fn edges<K: OrderedKey, P: Chain>(chain: &P, with_siblings: bool) -> Option<[Edge<EdgeBytes<P>>; 2]> {
    let edge = |is_last| {
        let side = chain.side(is_last, K::__Format::SIZES.has_raw)?;
        let adds_zero = const { is_one_key::<P>(&K::DESCRIPTION) } && !with_siblings && side.is_past;
        let bytes = EdgeBytes { bare: Bare::of::<K>(chain), is_last, adds_zero };
        Some(Edge { bytes, is_past: side.is_past && !adds_zero })
    };
    Some([edge(false)?, edge(true)?])
}
