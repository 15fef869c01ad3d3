//! What a query knows of its type of key: how to split any bytes into that type's columns, as far as they go.

use super::{
    siblings::{columns_before_siblings, skip_mode_of},
    sieve::{Sieve, Sift},
    tree::Tree,
};
use crate::{
    Error, ErrorKind, KeyFormat, OrderedKey,
    error::Fault,
    format::Format,
    key::{
        derived::{format_of, root},
        skip::SkipMode,
        walk::{Next, Walk, locate, pass_fields},
    },
    layout::{Layout, outline::Outline},
};
use alloc::{boxed::Box, vec::Vec};

/// Where a column lies in a key, without the literal in front of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cut {
    pub(super) start: usize,
    pub(super) end: usize,
}

/// How much of some bytes could be read as a key's columns, and what ended the reading.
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
    /// Nothing: the key is sound.
    End,
    /// Bytes other than the literal that is due, with its offset and that literal.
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

    /// What is wrong with the key. It is `None` for a sound key, and for a sibling type's, which differs in a literal.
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
pub fn split<'s, F: Format>(outline: impl Outline<'s>, skip_mode: SkipMode, key: &[u8], cuts: &mut [Cut]) -> Split<'s> {
    let Ok(mut walk) = Walk::<_, F>::start(outline, key) else {
        return Split { literal_end: 0, closed: 0, stop: Stop::Lacks(0, Walk::<_, F>::before(outline, key).1) };
    };
    let (literal_end, mut closed) = (walk.offset(), 0);
    while let Some(next) = walk.peek() {
        let (offset, literal) = (walk.offset(), if let Next::Member(member) = next { member.literal } else { &[] });
        if !literal.is_empty() && !walk.reader.rest.starts_with(literal) {
            return Split { literal_end, closed, stop: Stop::Lacks(offset, literal) };
        }
        let stepped = walk.step(skip_mode);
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
fn split_sound<K: OrderedKey>(key: &[u8], cuts: &mut [Cut]) -> Option<usize> {
    let skip_mode = skip_mode_of::<K>();
    if const { matches!(K::DESCRIPTION, Layout::Enum { .. }) } {
        return split::<K::__Format>(root::<K>(), skip_mode, key, cuts).sound();
    }
    let count = const { K::DESCRIPTION.fields().len() };
    let after = pass_fields::<K>(key, count, skip_mode, |column, start, end| {
        if let Some(cut) = cuts.get_mut(column) {
            *cut = Cut { start, end };
        }
    });
    (after.ok()?.remaining() == 0).then_some(count)
}

/// All that a query knows of its key type.
pub trait KeyType: Send + Sync {
    /// Finds the columns of `key`, as the function [`split`] does.
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_>;

    /// The error for a fault in `key`, with the field that it lies in.
    fn locate(&self, key: &[u8], fault: Fault) -> Error;

    /// How many leading columns must each have one value, for a range to hold no sibling's key.
    fn columns_before_siblings(&self) -> usize;

    /// What tells two schemas apart, whose queries have one Rust type. It is empty for a derived key.
    fn fingerprint(&self) -> &[u8];
}

/// A key type that a query can keep.
#[derive(Clone)]
pub enum KeyTypeRef {
    /// That of a derived type.
    Derived(&'static Derived),
    /// That of a schema.
    #[cfg(target_has_atomic = "ptr")]
    Shared(alloc::sync::Arc<dyn KeyType>),
}

/// The [`KeyType`] of a derived key. It holds function pointers, since a trait object would tie the query to the lifetimes
/// in that key's type.
pub struct Derived {
    pub(super) description: &'static Layout,
    pub(super) format: KeyFormat,
    split: fn(&[u8], &mut [Cut]) -> Split<'static>,
    split_sound: fn(&[u8], &mut [Cut]) -> Option<usize>,
    /// `None` for an enum.
    sift: Option<Sift>,
    locate: fn(&[u8], Fault) -> Error,
}

impl Derived {
    #[inline]
    pub(super) fn of<K: OrderedKey>() -> &'static Self {
        const {
            &Self {
                description: &K::DESCRIPTION,
                format: format_of::<K>(),
                split: |key, cuts| split::<K::__Format>(root::<K>(), skip_mode_of::<K>(), key, cuts),
                split_sound: split_sound::<K>,
                sift: if matches!(K::DESCRIPTION, Layout::Enum { .. }) { None } else { Some(Sieve::sift_as::<K>) },
                locate: |key, fault| locate::<K::__Format>(root::<K>(), key, fault),
            }
        }
    }
}

impl KeyTypeRef {
    pub(super) fn of<K: OrderedKey>() -> Self {
        Self::Derived(Derived::of::<K>())
    }

    /// Whether queries of the two key types can be combined.
    #[inline]
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Derived(_), Self::Derived(_))) || self.fingerprint() == other.fingerprint()
    }

    /// Where a column starts in any bytes, if they go that far.
    pub(super) fn column_start(&self, key: &[u8], column: usize) -> Option<usize> {
        self.with_cuts(key, column + 1, |split, cuts| (column < split.opened()).then(|| cuts[column].start))
    }

    /// Where each column starts in any bytes, as far as they go.
    pub(super) fn column_starts(&self, key: &[u8]) -> Vec<usize> {
        self.with_cuts(key, self.split(key, &mut []).opened(), |_, cuts| cuts.iter().map(|cut| cut.start).collect())
    }

    /// Splits `key`, and gives `read` the outcome and the cuts of its first `width` columns.
    pub(super) fn with_cuts<T>(&self, key: &[u8], width: usize, read: impl FnOnce(Split<'_>, &[Cut]) -> T) -> T {
        let (mut few, mut many) = ([Cut::default(); 8], Vec::new());
        let cuts = few.get_mut(..width).unwrap_or_else(|| {
            many.resize(width, Cut::default());
            &mut many
        });
        read(self.split(key, cuts), cuts)
    }

    /// The sieve of a condition on these keys, if the two allow one.
    pub(super) fn sieve(&self, tree: &Tree) -> Option<Box<Sieve>> {
        match self {
            Self::Derived(derived) => Sieve::new(tree, derived.sift?),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(_) => None,
        }
    }

    /// How many columns `key` has, if it is sound. Only then are `cuts` right.
    #[inline]
    pub(super) fn split_sound(&self, key: &[u8], cuts: &mut [Cut]) -> Option<usize> {
        match self {
            Self::Derived(derived) => (derived.split_sound)(key, cuts),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(key_type) => key_type.split(key, cuts).sound(),
        }
    }
}

impl KeyType for KeyTypeRef {
    #[inline]
    fn split(&self, key: &[u8], cuts: &mut [Cut]) -> Split<'_> {
        match self {
            Self::Derived(derived) => (derived.split)(key, cuts),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(key_type) => key_type.split(key, cuts),
        }
    }

    fn locate(&self, key: &[u8], fault: Fault) -> Error {
        match self {
            Self::Derived(derived) => (derived.locate)(key, fault),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(key_type) => key_type.locate(key, fault),
        }
    }

    fn columns_before_siblings(&self) -> usize {
        match self {
            Self::Derived(derived) => columns_before_siblings(derived.description),
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(key_type) => key_type.columns_before_siblings(),
        }
    }

    fn fingerprint(&self) -> &[u8] {
        match self {
            Self::Derived(_) => &[],
            #[cfg(target_has_atomic = "ptr")]
            Self::Shared(key_type) => key_type.fingerprint(),
        }
    }
}
