//! Making a query from conditions on one column, whether its type is known when compiling or only later.

use super::{
    Query,
    key_type::KeyTypeRef,
    partition::{Answer, PartitionBuilder},
    plan::Plan,
    tree::Tree,
};
use crate::{
    KeyFormat, OrderedKey,
    field::edge::Edge,
    format::{Content, Format, Frame, Sink, Style, in_format, sink},
    key::{derived::format_of, range::step_past},
    layout::{FieldOptions, Layout, Slot},
    step::condition::Condition,
};
use alloc::vec::Vec;
use core::{marker::PhantomData, ops::Range};

/// Where a column stands in its key, and how it is written.
#[derive(Clone, Copy, Debug)]
pub struct ColumnSpec<'a> {
    /// The key's format.
    pub format: KeyFormat,
    /// The literal in front of the whole key.
    pub literal: &'a [u8],
    /// The rank of its variant, where the key is an enum.
    pub rank: Option<u32>,
    /// Its position, where an enum's rank is at 0.
    pub column: usize,
    /// What its field declares.
    pub options: FieldOptions,
}

impl ColumnSpec<'static> {
    pub(super) fn of_slot(key: &Layout, format: KeyFormat, &Slot { field, column, rank, .. }: &Slot) -> Self {
        Self { format, literal: key.literal(), rank, column, options: field.options }
    }
}

/// A column, for conditions to be made on.
pub struct Target<K> {
    pub(super) key_type: KeyTypeRef,
    format: KeyFormat,
    /// For a variant's field, what the keys of that variant start with.
    pub(super) variant: Vec<u8>,
    pub(super) column: usize,
    style: Style,
    nullable: bool,
    key: PhantomData<fn() -> K>,
}

#[derive(Clone, Copy)]
struct Rank(u32);

impl Content for Rank {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        Frame::KEY.write_rank(self.0, sink);
    }
}

/// The bytes of a condition's first edge, or with `true` of its last, in a field of this style.
pub(super) struct ConditionEdge<C>(pub C, pub bool, pub Style);

impl<C: Condition> Content for ConditionEdge<C> {
    fn write_to<S: Sink>(&self, sink: &mut S) {
        self.0.write_edge(self.1, sink, self.2);
    }
}

/// The bytes of a column from a start up to an end, if there is one.
pub(super) type Interval<'a> = (&'a [u8], Option<&'a [u8]>);

/// The intervals of a column's bytes in which some conditions hold, in any order. All their bounds are in one buffer.
#[derive(Default)]
struct Intervals {
    bytes: Vec<u8>,
    /// A start, and an end if there is one.
    list: Vec<(Range<usize>, Option<Range<usize>>)>,
}

impl Intervals {
    /// Has `write` add an edge's bytes to the buffer, and gives where the least string that is not below that edge lies
    /// there. There is none past the last key.
    fn edge(&mut self, side: Edge, write: impl FnOnce(&mut Vec<u8>)) -> Option<Range<usize>> {
        let start = self.bytes.len();
        write(&mut self.bytes);
        let written = &mut self.bytes[start..];
        Some(start..start + if side.is_past { step_past(written)? } else { written.len() })
    }

    fn add(&mut self, sides: [Edge; 2], write: impl Fn(bool, &mut Vec<u8>)) {
        let start = self.edge(sides[0], |out| write(false, out));
        let end = self.edge(sides[1], |out| write(true, out));
        let is_below = |start: &Range<usize>, end| self.bytes[start.clone()] < self.bytes[end];
        if let Some(start) = start.filter(|start| end.clone().is_none_or(|end| is_below(start, end))) {
            self.list.push((start, end));
        }
    }

    /// The intervals in order, with none twice. None overlap in part, since a list of several holds only single values.
    fn sorted(&mut self) -> impl Iterator<Item = Interval<'_>> + Clone {
        let at = |range: &Range<usize>| &self.bytes[range.clone()];
        self.list.sort_unstable_by(|a, b| at(&a.0).cmp(at(&b.0)));
        self.list.dedup_by(|a, b| at(&a.0) == at(&b.0));
        self.list.iter().map(move |(start, end)| (at(start), end.as_ref().map(at)))
    }
}

/// Every key of this type.
pub fn all<K>(key_type: KeyTypeRef) -> Query<K> {
    Query::new(Plan::new(key_type, Tree::new(PartitionBuilder::new(None, Vec::new(), Some(true)).finish())))
}

impl<K: OrderedKey> Target<K> {
    pub(super) fn of_slot(slot: &Slot) -> Self {
        Self::new(KeyTypeRef::of::<K>(), ColumnSpec::of_slot(&K::DESCRIPTION, format_of::<K>(), slot))
    }

    /// The keys of one variant.
    pub(super) fn of_variant(rank: u32) -> Query<K> {
        Self::variants(KeyTypeRef::of::<K>(), format_of::<K>(), [rank])
    }
}

impl<K> Target<K> {
    /// The column that `spec` describes, in keys of this type.
    pub fn new(key_type: KeyTypeRef, spec: ColumnSpec<'_>) -> Self {
        let ColumnSpec { format, literal, rank, column, options } = spec;
        let variant = |rank| in_format!(format, F => sink::to_vec::<F>(&(sink::Literal(literal), Rank(rank))));
        Self {
            key_type,
            format,
            variant: rank.map(variant).unwrap_or_default(),
            column,
            style: Frame::KEY.style(options),
            nullable: options.nullable,
            key: PhantomData,
        }
    }

    /// The keys of an enum that have one of these ranks.
    pub fn variants(key_type: KeyTypeRef, format: KeyFormat, ranks: impl IntoIterator<Item = u32>) -> Query<K> {
        let mut intervals = Intervals::default();
        for rank in ranks {
            intervals.add(
                [false, true].map(Edge::including),
                |_, out| in_format!(format, F => sink::append::<F>(&Rank(rank), out)),
            );
        }
        let style = Frame::KEY.rank();
        Self { key_type, format, variant: Vec::new(), column: 0, style, nullable: false, key: PhantomData }
            .holding(intervals.sorted(), true)
    }

    /// The column meets the condition.
    pub fn meeting<C: Condition>(&self, condition: C) -> Query<K> {
        if condition.is_unknown() { self.unknown() } else { self.any_of([condition]) }
    }

    /// The column meets one of the conditions. Two of them may be equal, but must not overlap in part.
    pub fn any_of<C: Condition>(&self, conditions: impl IntoIterator<Item = C>) -> Query<K> {
        let mut intervals = Intervals::default();
        for condition in conditions {
            let side = |is_last| condition.side(is_last, self.is_raw());
            if let (Some(first), Some(last)) = (side(false), side(true)) {
                let edge = |is_last| ConditionEdge(condition, is_last, self.style);
                intervals.add(
                    [first, last],
                    |is_last, out| in_format!(self.format, F => sink::append::<F>(&edge(is_last), out)),
                );
            }
        }
        self.holding(intervals.sorted(), C::IS_WHOLE)
    }

    /// A comparison with NULL: neither it nor its opposite holds for any key.
    pub fn unknown(&self) -> Query<K> {
        self.query(Tree::new(PartitionBuilder::new(None, Vec::new(), None).finish()))
    }

    pub(super) fn is_raw(&self) -> bool {
        in_format!(self.format, F => self.style.is_raw::<F>())
    }

    fn query(&self, tree: Tree) -> Query<K> {
        Query::new(Plan::new(self.key_type.clone(), tree))
    }

    /// The tag of a value and that of NULL, where the column has them.
    fn tags<F: Format>(&self) -> (Option<u8>, Option<u8>) {
        (self.style.has_tag::<F>().then(|| self.style.present::<F>()), self.nullable.then(|| self.style.null::<F>()))
    }

    fn holding<'a>(&self, intervals: impl Iterator<Item = Interval<'a>> + Clone, are_points: bool) -> Query<K> {
        self.query(self.tree(intervals, are_points))
    }

    /// The condition that holds in these intervals, which are in order and apart. With `are_points`, each is one value.
    pub(super) fn tree<'a>(&self, intervals: impl Iterator<Item = Interval<'a>> + Clone, are_points: bool) -> Tree {
        let (present, null) = in_format!(self.format, F => self.tags::<F>());
        let is_empty_list = are_points && intervals.clone().next().is_none();
        let is_null = |start: &[u8]| null.is_some_and(|null| start == [null]);
        // NULL is unknown to a condition on values, unless it is asked for, or there is no value to compare it with.
        let of_null: Answer = if intervals.clone().any(|(start, _)| is_null(start)) {
            Some(true)
        } else {
            is_empty_list.then_some(false)
        };
        let push_null = |builder: &mut PartitionBuilder, null: u8| {
            builder.push(&[null], of_null, true);
            builder.push(&[null + 1], None, false);
        };

        let mut builder = PartitionBuilder::new(Some(self.column), self.variant.clone(), None);
        null.filter(|_| null < present).inspect(|&null| push_null(&mut builder, null));
        builder.push(present.as_slice(), Some(false), false);
        for (start, end) in intervals.filter(|(start, _)| !is_null(start)) {
            builder.push(start, Some(true), are_points);
            end.inspect(|end| builder.push(end, Some(false), false));
        }
        present.inspect(|present| builder.push(&[present + 1], None, false));
        null.filter(|_| null > present).inspect(|&null| push_null(&mut builder, null));
        Tree::new(builder.finish())
    }
}
