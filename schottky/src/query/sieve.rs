//! A quicker way to judge key after key of a derived struct, where the condition is an `and` of tests on single columns.
//!
//! It tests each column as it comes to it, and stops at the first that fails, so it finds no column of a miss that it
//! does not need. Nor does it look again at leading columns that a key shares with the one before.

use super::{
    Shared,
    partition::{Partition, head_of},
    siblings::skip_mode_of,
    tree::{Fold, Tree},
};
use crate::{
    OrderedKey,
    format::{Frame, Reader},
    key::{derived::root, skip::skip_field, walk::Walk},
    layout::FieldDescription,
};
use alloc::boxed::Box;

/// How many leading columns can have a test.
const COLUMNS: usize = 8;

/// A test with more spans than this is searched, and the others are compared with each span.
const MOST_SPANS: usize = 4;

/// In place of where a column ends: the last key did not get past it.
const NOT_PASSED: usize = usize::MAX;

/// The condition on one column.
#[derive(Clone)]
struct Test {
    partition: Shared<Partition>,
    wanted: bool,
    /// For each span of values that match, the head of its start, and how much greater the head of its end is.
    spans: [(u64, u64); MOST_SPANS],
    /// It may be more than `spans` holds.
    span_count: usize,
}

impl Test {
    fn new(partition: &Shared<Partition>, wanted: bool) -> Self {
        let (mut spans, mut span_count, segments) = ([(0, 0); MOST_SPANS], 0, &partition.segments);
        let matching = segments.iter().enumerate().filter(|(_, segment)| segment.answer == Some(wanted));
        for (index, segment) in matching.take(MOST_SPANS + 1) {
            if let Some(span) = spans.get_mut(span_count) {
                *span = (segment.head, segments.get(index + 1).map_or(u64::MAX, |next| next.head) - segment.head);
            }
            span_count += 1;
        }
        Self { partition: partition.clone(), wanted, spans, span_count }
    }

    /// Whether it holds for the column that starts at `offset`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds(&self, key: &[u8], offset: usize) -> bool {
        let Some(spans) = self.spans.get(..self.span_count) else { return self.search(key, offset) };
        let (head, mut is_inside) = (head_of(key, offset), false);
        for &(start, width) in spans {
            let above_start = head.wrapping_sub(start);
            // Where the head is that of a bound, the bytes after it decide.
            if above_start == 0 || above_start == width {
                return self.search(key, offset);
            }
            is_inside |= above_start < width;
        }
        is_inside
    }

    #[inline(never)]
    fn search(&self, key: &[u8], offset: usize) -> bool {
        self.partition.segment_at(key, offset).answer == Some(self.wanted)
    }
}

/// What a [`Sieve`] says of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sifted {
    /// It is sound, and meets the condition.
    Match,
    /// A column fails its test. The columns after that one may be damaged, as may those of any key that a seek passes.
    Miss,
    /// It is damaged, or is a sibling type's.
    Unsound,
}

/// [`Sieve::sift_as`] for one type of key.
pub(super) type Sift = fn(&mut Sieve, &[u8]) -> Sifted;

#[derive(Clone)]
pub(super) struct Sieve {
    sift: Sift,
    tests: [Option<Test>; COLUMNS],
    /// The first eight bytes of the last key, if it had so many.
    front: Option<u64>,
    /// Where each column ended in the last key. The entries after a [`NOT_PASSED`] are stale.
    ends: [usize; COLUMNS],
}

/// Fills in the tests, and gives `None` for a tree that is more than an `and` of them.
impl Fold<'_> for &mut Sieve {
    type Value = Option<()>;

    fn leaf(&mut self, leaf: &Shared<Partition>, wanted: bool) -> Option<()> {
        let column = leaf.column.filter(|_| leaf.branches().is_empty())?;
        self.tests.get_mut(column)?.replace(Test::new(leaf, wanted)).is_none().then_some(())
    }

    fn join(&mut self, is_and: bool, left: Option<()>, right: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        left.filter(|()| is_and).and_then(|()| right(self))
    }
}

impl Sieve {
    /// The sieve of a tree, if it has one.
    pub fn new(tree: &Tree, sift: Sift) -> Option<Box<Self>> {
        let mut sieve = Self { sift, tests: Default::default(), front: None, ends: [NOT_PASSED; COLUMNS] };
        tree.fold(&mut sieve).map(|()| Box::new(sieve))
    }

    /// Judges any bytes.
    #[inline]
    pub fn sift(&mut self, key: &[u8]) -> Sifted {
        (self.sift)(self, key)
    }

    /// Judges any bytes as a key of the struct `K`.
    pub fn sift_as<K: OrderedKey>(&mut self, key: &[u8]) -> Sifted {
        let Ok(Walk { mut reader, .. }) = Walk::<_, K::__Format>::start(root::<K>(), key) else {
            return Sifted::Unsound;
        };
        // Only eight bytes are compared. Later columns change too often for the CPU to predict whether they have.
        let front = key.first_chunk().map(|front| u64::from_le_bytes(*front));
        let last_front = core::mem::replace(&mut self.front, front);
        let shared_len = front.zip(last_front).map_or(0, |(front, last)| (front ^ last).trailing_zeros() as usize / 8);
        let mut is_shared = true;

        // Written out, so that the optimiser knows the field of each step and leaves only its few checks.
        macro_rules! pass_columns {
            ($($column:literal)*) => {$(
                if const { $column < K::DESCRIPTION.fields().len() } {
                    let field = &const { K::DESCRIPTION.fields() }[$column];
                    // A `raw` field has no end of its own.
                    is_shared = is_shared && !field.options.raw && self.ends[$column] <= shared_len;
                    if is_shared {
                        reader.rest = &key[self.ends[$column]..];
                    } else {
                        self.ends[$column] = NOT_PASSED;
                        match pass::<K>(field, self.tests[$column].as_ref(), key, &mut reader) {
                            Sifted::Match => self.ends[$column] = key.len() - reader.remaining(),
                            other => return other,
                        }
                    }
                }
            )*};
        }
        pass_columns!(0 1 2 3 4 5 6 7);
        for field in const { K::DESCRIPTION.fields() }.iter().skip(COLUMNS) {
            if pass::<K>(field, None, key, &mut reader) != Sifted::Match {
                return Sifted::Unsound;
            }
        }
        if reader.remaining() == 0 { Sifted::Match } else { Sifted::Unsound }
    }
}

/// Tests the next field of `key`, and steps over it if it is a match.
#[cfg_attr(not(debug_assertions), inline(always))]
fn pass<K: OrderedKey>(
    field: &'static FieldDescription,
    test: Option<&Test>,
    key: &[u8],
    reader: &mut Reader<'_, K::__Format>,
) -> Sifted {
    if Frame::KEY.read_literal(field.literal, reader).is_err() {
        return Sifted::Unsound;
    }
    if let Some(test) = test
        && !test.holds(key, key.len() - reader.remaining())
    {
        return Sifted::Miss;
    }
    let style = Frame::KEY.style(field.options);
    match skip_field(&field.layout, field.options.nullable, reader, style, skip_mode_of::<K>()) {
        Ok(()) => Sifted::Match,
        Err(_) => Sifted::Unsound,
    }
}
