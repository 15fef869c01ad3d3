//! What a step holds: a condition on each of a key's leading fields.

use super::condition::Condition;
use crate::{
    OrderedKey,
    field::{edge::Edge, stem::Side},
    format::{Content, Format, Frame, Sink, Style, frame::Shell},
    key::derived::{root, shell},
    layout::{Layout, Opening, Slot},
};

/// Conditions on the leading fields, of which all but the last are whole. The type's own literal is not among them.
pub trait Chain: Copy {
    /// Whether every field has one value, so that both edges have the same bytes, unless the last is `raw`.
    const IS_WHOLE: bool = true;

    /// Where an edge lies. `heeds_raw` is whether these are the own fields of a key whose format has `raw`.
    #[inline(always)]
    fn side(&self, is_last: bool, _heeds_raw: bool) -> Option<Side> {
        Some(Side::including(is_last))
    }

    /// Writes the fields, the last as far as this edge needs it.
    fn write<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame);

    /// What must follow, if the last field is whole.
    fn next(&self) -> Opening;

    /// Hands over each condition, in order.
    fn visit(&self, visitor: &mut impl Visitor);

    /// Writes the bytes that an edge lies beside.
    #[inline(always)]
    fn write_edge<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame) {
        self.write(is_last, sink, frame);
        write_opening(self.next(), sink, frame);
    }
}

#[inline(always)]
fn write_opening<S: Sink>(opening: Opening, sink: &mut S, frame: Frame) {
    fn nested<S: Sink>(layout: &'static Layout, sink: &mut S, style: Style) {
        match layout {
            Layout::Reversed(inner) => nested(inner, sink, style.reversed()),
            Layout::Recursive(recursion) => sink.recursive(|sink| nested((recursion.layout)(), sink, style)),
            _ => Shell { literal: layout.literal(), is_enum: matches!(layout, Layout::Enum { .. }) }.write(
                sink,
                style.left_open(),
                |sink, frame| write_opening(Opening::of(layout.fields()), sink, frame),
            ),
        }
    }
    frame.write_literal(opening.literal, sink);
    if let Some(field) = opening.nested {
        nested(&field.element.layout, sink, frame.field(field.order, false, false));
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
    pub(super) next: Opening,
}

impl Chain for Start {
    #[inline(always)]
    fn write<S: Sink>(&self, _: bool, _: &mut S, _: Frame) {}

    #[inline(always)]
    fn next(&self) -> Opening {
        self.next
    }

    fn visit(&self, _: &mut impl Visitor) {}
}

/// An enum's rank.
#[derive(Clone, Copy)]
pub struct Rank {
    pub(super) rank: u32,
    pub(super) next: Opening,
}

impl Chain for Rank {
    #[inline(always)]
    fn write<S: Sink>(&self, _: bool, sink: &mut S, frame: Frame) {
        frame.write_rank(self.rank, sink);
    }

    #[inline(always)]
    fn next(&self) -> Opening {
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
    frame.field(slot.field.order, slot.field.fixed, slot.field.raw).nullable_if(slot.field.element.nullable)
}

impl<P: Chain, C: Condition> Chain for Link<P, C> {
    const IS_WHOLE: bool = C::IS_WHOLE;

    #[inline(always)]
    fn side(&self, is_last: bool, heeds_raw: bool) -> Option<Side> {
        self.condition.side(is_last, heeds_raw && self.slot.field.raw)
    }

    #[inline(always)]
    fn write<S: Sink>(&self, is_last: bool, sink: &mut S, frame: Frame) {
        self.before.write(false, sink, frame);
        frame.write_literal(self.slot.field.literal, sink);
        self.condition.write_edge(is_last, sink, style_of(self.slot, frame));
    }

    #[inline(always)]
    fn next(&self) -> Opening {
        if C::IS_WHOLE { self.slot.next } else { Opening::NONE }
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
        Self { literal: shell::<K>().literal, chain: *chain }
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

/// The bytes that one edge of a step's range lies beside.
#[derive(Clone, Copy)]
pub(super) struct Beside<P>(Bare<P>, bool);

impl<P: Chain> Content for Beside<P> {
    #[inline(always)]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        Frame::KEY.write_literal(self.0.literal, sink);
        self.0.chain.write_edge(self.1, sink, Frame::KEY);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<R>(&self, work: impl FnOnce(&Self) -> R) -> R {
        work(&{ *self })
    }
}

/// `None` where no key can match.
#[inline(always)]
pub(super) fn edges<K: OrderedKey, P: Chain>(chain: &P) -> Option<[Edge<Beside<P>>; 2]> {
    let edge = |is_last| {
        let side = chain.side(is_last, K::__Format::SIZES.has_raw)?;
        Some(Edge { bytes: Beside(Bare::of::<K>(chain), is_last), is_past: side == Side::Past })
    };
    Some([edge(false)?, edge(true)?])
}
