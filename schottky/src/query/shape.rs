//! Splitting any bytes into the columns of a key, as far as they go.

use crate::{
    Error, ErrorKind, OrderedKey,
    error::Fault,
    format::Format,
    key::{
        derived::root,
        skip::Care,
        walk::{Next, Walk, locate, pass_fields},
    },
    layout::{
        Layout,
        outline::{Outline, Shape},
    },
};

/// Where a column lies: after its literal, and up to the next one's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cut {
    pub(super) start: usize,
    pub(super) end: usize,
}

/// How far some bytes are a key.
#[derive(Clone, Copy, Debug)]
pub struct Split<'s> {
    /// Where the type's own literal ends, or 0 if it is not there.
    pub(super) literal_end: usize,
    /// How many columns are whole.
    pub(super) closed: usize,
    pub(super) stop: Stop<'s>,
}

/// What follows the whole columns.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop<'s> {
    /// Nothing, as is right.
    End,
    /// Not the literal that should stand at this offset.
    Lacks(usize, &'s [u8]),
    /// A column that has a start and no end.
    Broken(Fault),
    /// So many bytes after the last column.
    Trailing(usize),
}

impl Split<'_> {
    /// How many columns have a start.
    pub(super) fn opened(&self) -> usize {
        self.closed + usize::from(matches!(self.stop, Stop::Broken(_)))
    }

    /// How many columns the key has, if it is sound.
    fn sound(&self) -> Option<usize> {
        matches!(self.stop, Stop::End).then_some(self.closed)
    }

    /// What is wrong with the key, unless nothing is, or it is a sibling type's.
    pub(super) fn damage(&self, key: &[u8]) -> Option<Fault> {
        match self.stop {
            Stop::End | Stop::Broken(Fault { kind: ErrorKind::LiteralMismatch, .. }) => None,
            Stop::Lacks(offset, literal) => {
                literal.starts_with(&key[offset..]).then_some(Fault { kind: ErrorKind::Truncated, remaining: 0 })
            }
            Stop::Broken(fault) => Some(fault),
            Stop::Trailing(remaining) => Some(Fault { kind: ErrorKind::TrailingBytes, remaining }),
        }
    }
}

/// Finds the columns of `key`, and notes as many of them as `cuts` holds.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn split<'s, F: Format>(outline: impl Outline<'s>, care: Care, key: &[u8], cuts: &mut [Cut]) -> Split<'s> {
    let Ok(mut walk) = Walk::<_, F>::start(outline, key) else {
        return Split { literal_end: 0, closed: 0, stop: Stop::Lacks(0, Walk::<_, F>::before(outline, key).1) };
    };
    let (literal_end, mut closed) = (walk.offset(), 0);
    while let Some(next) = walk.peek() {
        let (offset, literal) = (walk.offset(), if let Next::Member(member) = next { member.literal } else { &[] });
        if !literal.is_empty() && !walk.reader.rest.starts_with(literal) {
            return Split { literal_end, closed, stop: Stop::Lacks(offset, literal) };
        }
        let stepped = walk.step(care);
        if let Some(cut) = cuts.get_mut(closed) {
            *cut = Cut { start: offset + literal.len(), end: walk.offset() };
        }
        if let Err(fault) = stepped {
            return Split { literal_end, closed, stop: Stop::Broken(fault) };
        }
        closed += 1;
    }
    Split {
        literal_end,
        closed,
        stop: if walk.reader.remaining() == 0 { Stop::End } else { Stop::Trailing(walk.reader.remaining()) },
    }
}

/// [`split`] for a sound key of a derived type, and how many columns that has. It gives `None` for any other bytes.
fn split_sound<K: OrderedKey>(care: Care, key: &[u8], cuts: &mut [Cut]) -> Option<usize> {
    if const { matches!(K::DESCRIPTION, Layout::Enum { .. }) } {
        return split::<K::__Format>(root::<K>(), care, key, cuts).sound();
    }
    let count = const { K::DESCRIPTION.fields().len() };
    let after = pass_fields::<K>(key, count, care, |column, start, end| {
        if let Some(cut) = cuts.get_mut(column) {
            *cut = Cut { start, end };
        }
    });
    (after.ok()?.remaining() == 0).then_some(count)
}

/// The care that it takes to tell a key from those of its siblings, which may differ only in a nested record's literal.
pub fn care_for<'s, O: Outline<'s>>(key: O) -> Care {
    fn holds_literal<'s, O: Outline<'s>>(outline: O, is_nested: bool) -> bool {
        let members = |variant| (0..).map_while(move |index| outline.member(variant, index));
        let in_members = |variant| {
            members(variant)
                .any(|member| is_nested && !member.literal.is_empty() || holds_literal(member.outline, true))
        };
        match outline.shape() {
            Shape::Reversed(inner) | Shape::List { element: inner, .. } => holds_literal(inner, is_nested),
            Shape::Record { literal } => is_nested && !literal.is_empty() || in_members(0),
            Shape::Enum { literal } => is_nested && !literal.is_empty() || (0..outline.variant_count()).any(in_members),
            _ => false,
        }
    }
    if holds_literal(key, false) { Care::Literals } else { Care::Ends }
}

/// All that a query knows of its key type.
pub trait KeyShape: Send + Sync {
    /// As the function [`split`].
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_>;

    /// As the function [`locate`].
    fn locate(&self, key: &[u8], fault: Fault) -> Error;

    /// What tells it from the other shapes that queries of the same Rust type may have.
    fn fingerprint(&self) -> &[u8];
}

/// A shape that a query can keep.
#[derive(Clone)]
pub enum ShapeRef {
    /// That of a derived type.
    Derived(&'static Derived, Care),
    /// That of a schema.
    #[cfg(target_has_atomic = "ptr")]
    Shared(alloc::sync::Arc<dyn KeyShape>),
}

/// Functions, since a trait object would tie the query to the lifetimes in its key type.
pub struct Derived {
    split: fn(Care, &[u8], &mut [Cut]) -> Split<'static>,
    split_sound: fn(Care, &[u8], &mut [Cut]) -> Option<usize>,
    locate: fn(&[u8], Fault) -> Error,
}

impl ShapeRef {
    pub(super) fn of<K: OrderedKey>() -> Self {
        let derived = const {
            &Derived {
                split: |care, key, cuts| split::<K::__Format>(root::<K>(), care, key, cuts),
                split_sound: split_sound::<K>,
                locate: |key, fault| locate::<K::__Format>(root::<K>(), key, fault),
            }
        };
        Self::Derived(derived, care_for(root::<K>()))
    }

    /// How many columns `key` has, if it is sound. Only then are `cuts` right.
    #[inline]
    pub(super) fn split_sound(&self, key: &[u8], cuts: &mut [Cut]) -> Option<usize> {
        match self {
            Self::Derived(derived, care) => (derived.split_sound)(*care, key, cuts),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(shape) => shape.split(key, cuts).sound(),
        }
    }
}

impl KeyShape for ShapeRef {
    #[inline]
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_> {
        match self {
            Self::Derived(derived, care) => (derived.split)(*care, key, cuts),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(shape) => shape.split(key, cuts),
        }
    }

    fn locate(&self, key: &[u8], fault: Fault) -> Error {
        match self {
            Self::Derived(derived, _) => (derived.locate)(key, fault),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(shape) => shape.locate(key, fault),
        }
    }

    fn fingerprint(&self) -> &[u8] {
        match self {
            Self::Derived(..) => &[],
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(shape) => shape.fingerprint(),
        }
    }
}
