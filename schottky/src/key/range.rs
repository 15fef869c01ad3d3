//! Ranges of keys, as bytes.

#[cfg(feature = "alloc")]
use crate::format::{Format1, sink::Literal};
use crate::{
    Error,
    field::edge::Edge,
    format::{Content, Format, sink},
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    ops::Bound,
};

/// Turns a prefix into the least string above all that start with it, and gives its length. There is no such string
/// if every byte is `ff`.
#[inline]
pub(crate) fn step_past(prefix: &mut [u8]) -> Option<usize> {
    let last = prefix.iter().rposition(|&byte| byte != 0xff)?;
    prefix[last] += 1;
    Some(last + 1)
}

/// The exclusive upper bound of all keys that start with `prefix`, written to the front of `buf`. It is `None` if no
/// key lies above them, which is when `prefix` is empty or all `ff`.
///
/// ```
/// let mut buf = [0; 8];
/// assert_eq!(schottky::prefix_upper_bound(&[1, 2, 0xff], &mut buf)?, Some(&[1, 3][..]));
/// assert_eq!(schottky::prefix_upper_bound(&[0xff], &mut buf)?, None);
/// # Ok::<(), schottky::Error>(())
/// ```
///
/// # Errors
/// If `buf` is shorter than the bound. Then nothing is written.
pub fn prefix_upper_bound<'b>(prefix: &[u8], buf: &'b mut [u8]) -> Result<Option<&'b [u8]>, Error> {
    let len = prefix.iter().rposition(|&byte| byte != 0xff).map_or(0, |last| last + 1);
    let bound = buf.get_mut(..len).ok_or(Error::buffer_too_small(len))?;
    bound.copy_from_slice(&prefix[..len]);
    Ok(step_past(bound).map(|_| &*bound))
}

/// Where the start and the end lie in a range's buffer.
#[derive(Clone, Copy)]
enum BoundOffsets {
    Empty,
    From { start: usize },
    Between { start: usize, end_from: usize, end_to: usize },
}

impl BoundOffsets {
    /// `bytes` holds the prefixes of the two edges, the first of them `split` long.
    #[inline]
    fn settle(bytes: &mut [u8], split: usize, [start_past, end_past]: [bool; 2]) -> Self {
        let (start, end) = bytes.split_at_mut(split);
        let len_of = |prefix: &mut [u8], past| if past { step_past(prefix) } else { Some(prefix.len()) };
        match (len_of(start, start_past), len_of(end, end_past)) {
            (Some(start), None) => Self::From { start },
            (Some(start_len), Some(end_len)) if start[..start_len] < end[..end_len] => {
                Self::Between { start: start_len, end_from: split, end_to: split + end_len }
            }
            _ => Self::Empty,
        }
    }
}

/// Both ends of an empty range. It is neither an empty key, which stores refuse or take for no bound, nor a zero byte,
/// which etcd takes for no end.
const NOWHERE: &[u8] = &[1];

macro_rules! key_range {
    ($($default:tt)*) => {
        /// The keys from an inclusive start up to an exclusive end.
        ///
        /// A typed prefix makes one: see [`OrderedKey::prefix`](crate::OrderedKey::prefix). `B` holds its bytes, and is
        /// `&[u8]` for a range from `encode_range`.
        ///
        /// ```
        /// use schottky::OrderedKey;
        /// use std::collections::BTreeSet;
        ///
        /// #[derive(OrderedKey)]
        /// struct Post { thread: u32, #[key(desc)] time: u64 }
        ///
        /// let index: BTreeSet<_> = (0..9).map(|time| Post { thread: 1, time }.to_vec()).collect();
        /// let scan = Post::prefix().thread(1).time_in(3..).range();
        /// let page: Vec<_> = index.range::<[u8], _>(scan.bounds()).take(4).collect();
        /// let rest = scan.after(page[3]);
        /// assert_eq!(index.range::<[u8], _>(rest.bounds()).count(), 2);
        /// ```
        #[derive(Clone, Copy)]
        pub struct KeyRange<B $($default)*> {
            bytes: B,
            offsets: BoundOffsets,
        }
    };
}
#[cfg(feature = "alloc")]
key_range!(= Vec<u8>);
#[cfg(not(feature = "alloc"))]
key_range!();

impl<'b> KeyRange<&'b [u8]> {
    /// The range between two edges, or the empty range for `None`.
    #[inline(always)]
    pub(crate) fn encode<F: Format, C: Content + Copy>(
        edges: Option<[Edge<C>; 2]>,
        buf: &'b mut [u8],
    ) -> Result<Self, Error> {
        let Some([start, end]) = edges else { return Ok(Self { bytes: &[], offsets: BoundOffsets::Empty }) };
        sink::fit::<F>(&(start.bytes, end.bytes), buf.len())?;
        let split = sink::write::<F>(&start.bytes, buf).len();
        let len = split + sink::write::<F>(&end.bytes, &mut buf[split..]).len();
        let offsets = BoundOffsets::settle(&mut buf[..len], split, [start.is_past, end.is_past]);
        Ok(Self { bytes: &buf[..len], offsets })
    }
}

#[cfg(feature = "alloc")]
impl KeyRange {
    /// The range between two edges, or the empty range for `None`. `is_whole` says that both have the same bytes, as when
    /// each field of a prefix has one value.
    #[inline(always)]
    pub(crate) fn between<F: Format, C: Content + Copy>(edges: Option<[Edge<C>; 2]>, is_whole: bool) -> Self {
        let Some([start, end]) = edges else { return Self { bytes: Vec::new(), offsets: BoundOffsets::Empty } };
        let mut bytes = Vec::with_capacity(sink::ample_len::<F>(&(start.bytes, end.bytes)));
        sink::append_reserved::<F>(&start.bytes, &mut bytes);
        let split = bytes.len();
        sink::append_reserved::<F>(&end.bytes, &mut bytes);
        if is_whole && end.is_past {
            // The start is then below the end. Comparing bytes that were only just stored would stall the CPU.
            let between = |len| BoundOffsets::Between { start: split, end_from: split, end_to: split + len };
            return Self {
                offsets: step_past(&mut bytes[split..]).map_or(BoundOffsets::From { start: split }, between),
                bytes,
            };
        }
        Self { offsets: BoundOffsets::settle(&mut bytes, split, [start.is_past, end.is_past]), bytes }
    }

    fn between_bytes(start: (&[u8], bool), end: (&[u8], bool)) -> Self {
        Self::between::<Format1, _>(
            Some([start, end].map(|(prefix, is_past)| Edge { bytes: Literal(prefix), is_past })),
            false,
        )
    }

    /// The keys from `start` up to `end`, or without end for `None`. It is empty unless `start` is below `end`.
    ///
    /// ```
    /// let range = schottky::KeyRange::new(b"a", Some(b"c"));
    /// assert!(range.contains(b"a") && range.contains(b"bz") && !range.contains(b"c"));
    /// ```
    #[must_use]
    pub fn new(start: &[u8], end: Option<&[u8]>) -> Self {
        // No end is the edge past the empty prefix.
        Self::between_bytes((start, false), (end.unwrap_or_default(), end.is_none()))
    }

    /// The keys that start with `prefix`, such as the leading fields from a [`Builder`](crate::Builder). With a step's
    /// bare prefix, it takes in the sibling types that the step's own range leaves out.
    ///
    /// ```
    /// let range = schottky::KeyRange::with_prefix(b"ab");
    /// assert_eq!((range.start(), range.end()), (&b"ab"[..], Some(&b"ac"[..])));
    /// ```
    #[must_use]
    pub fn with_prefix(prefix: &[u8]) -> Self {
        Self::between_bytes((prefix, false), (prefix, true))
    }
}

/// Narrowing in place, for a scan, which does so at each seek.
#[cfg(feature = "alloc")]
impl KeyRange {
    pub(crate) const EMPTY: Self = Self { bytes: Vec::new(), offsets: BoundOffsets::Empty };

    /// The range between two edges, whose bytes lie one after the other in `bytes`. `start` has the length of its own.
    #[inline]
    pub(crate) fn of_edges(mut bytes: Vec<u8>, start: Edge<usize>, end: Edge<()>) -> Self {
        Self { offsets: BoundOffsets::settle(&mut bytes, start.bytes, [start.is_past, end.is_past]), bytes }
    }

    /// Like `clone_from`, and keeps the buffer.
    pub(crate) fn assign(&mut self, other: &Self) {
        self.bytes.clone_from(&other.bytes);
        self.offsets = other.offsets;
    }

    pub(crate) fn clear(&mut self) {
        self.offsets = BoundOffsets::Empty;
    }

    /// Leaves out the keys below `bound`, or all of them for `None`.
    pub(crate) fn raise_start(&mut self, bound: Option<&[u8]>) {
        let Some(bound) = bound.filter(|&bound| self.end().is_none_or(|end| bound < end)) else { return self.clear() };
        if self.is_empty() || bound <= self.start() {
            return;
        }
        let start = bound.len();
        if let BoundOffsets::Between { end_from, end_to, .. } = self.offsets {
            let new_from = end_from.max(start);
            if new_from > end_from {
                self.bytes.resize(new_from + (end_to - end_from), 0);
                self.bytes.copy_within(end_from..end_to, new_from);
            }
            self.bytes[..start].copy_from_slice(bound);
            self.offsets = BoundOffsets::Between { start, end_from: new_from, end_to: new_from + (end_to - end_from) };
        } else {
            self.bytes.clear();
            self.bytes.extend_from_slice(bound);
            self.offsets = BoundOffsets::From { start };
        }
    }

    /// Leaves out the keys from `bound` on, or none of them for `None`.
    pub(crate) fn lower_end(&mut self, bound: Option<&[u8]>) {
        let Some(bound) = bound.filter(|&bound| self.end().is_none_or(|end| bound < end)) else { return };
        if self.is_empty() || bound <= self.start() {
            return self.clear();
        }
        let start = self.start().len();
        self.bytes.truncate(start);
        self.bytes.extend_from_slice(bound);
        self.offsets = BoundOffsets::Between { start, end_from: start, end_to: start + bound.len() };
    }

    /// Leaves out the keys that are not in `other`.
    pub(crate) fn narrow_to(&mut self, other: &Self) {
        self.raise_start((!other.is_empty()).then(|| other.start()));
        self.lower_end(other.end());
    }
}

impl<B: AsRef<[u8]>> KeyRange<B> {
    /// The least key that can be in the range.
    #[inline]
    pub fn start(&self) -> &[u8] {
        match self.offsets {
            BoundOffsets::Empty => NOWHERE,
            BoundOffsets::From { start } | BoundOffsets::Between { start, .. } => &self.bytes.as_ref()[..start],
        }
    }

    /// The least key above the range, or `None` if there is none. In an empty range it equals the start.
    #[inline]
    pub fn end(&self) -> Option<&[u8]> {
        match self.offsets {
            BoundOffsets::Empty => Some(NOWHERE),
            BoundOffsets::From { .. } => None,
            BoundOffsets::Between { end_from, end_to, .. } => Some(&self.bytes.as_ref()[end_from..end_to]),
        }
    }

    /// Whether no byte string at all lies in the range.
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.offsets, BoundOffsets::Empty)
    }

    /// Whether `key` lies in the range.
    #[inline]
    pub fn contains(&self, key: &[u8]) -> bool {
        self.start() <= key && self.end().is_none_or(|end| key < end)
    }

    /// The range as a pair of bounds for a store: they are never reversed, and never an empty key.
    ///
    /// ```
    /// use std::ops::Bound::{Excluded, Unbounded};
    ///
    /// assert_eq!(schottky::KeyRange::new(b"", Some(b"m")).bounds(), (Unbounded, Excluded(&b"m"[..])));
    /// ```
    #[inline]
    pub fn bounds(&self) -> (Bound<&[u8]>, Bound<&[u8]>) {
        let start = if self.start().is_empty() { Bound::Unbounded } else { Bound::Included(self.start()) };
        (start, self.end().map_or(Bound::Unbounded, Bound::Excluded))
    }

    /// The `key` and the `range_end` of an etcd request, or `None` if the range holds no key that etcd can store. Then
    /// send no request: etcd reads an empty `range_end` as one key, and a zero byte as no end.
    ///
    /// ```
    /// use schottky::KeyRange;
    ///
    /// assert_eq!(KeyRange::with_prefix(b"a").etcd_bounds(), Some((&b"a"[..], &b"b"[..])));
    /// assert_eq!(KeyRange::new(b"", None).etcd_bounds(), Some((&b"\0"[..], &b"\0"[..])));
    /// assert_eq!(KeyRange::new(b"b", Some(b"a")).etcd_bounds(), None);
    /// assert_eq!(KeyRange::new(b"", Some(b"\0")).etcd_bounds(), None);
    /// ```
    pub fn etcd_bounds(&self) -> Option<(&[u8], &[u8])> {
        // etcd has no empty key, so this is its least.
        const ZERO: &[u8] = &[0];
        let start = self.start().max(ZERO);
        self.end().map_or(Some((start, ZERO)), |end| (start < end).then_some((start, end)))
    }

    /// A range that holds the same keys of up to `max_len` bytes, and whose bounds are no longer than that. It is for a
    /// store that refuses longer bounds, as fjall does. A query for long text has them, and so has the page
    /// [`after`](Self::after) a key of the greatest length.
    ///
    /// ```
    /// use schottky::KeyRange;
    ///
    /// assert_eq!(KeyRange::new(b"abc", Some(b"xyz")).shortened(2), KeyRange::new(b"ac", Some(b"xz")));
    /// assert!(KeyRange::with_prefix(b"abc").shortened(2).is_empty());
    /// ```
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn shortened(&self, max_len: usize) -> KeyRange {
        // The one key that starts with a bound's first `max_len` bytes is those bytes, and it lies below the bound.
        let edge = |bound| (&bound[..<[u8]>::len(bound).min(max_len)], <[u8]>::len(bound) > max_len);
        KeyRange::between_bytes(edge(self.start()), self.end().map_or((&[], true), edge))
    }

    /// The part of the range above `key`: the next page, after one that ended with `key`. It is never wider than the
    /// range, wherever `key` comes from.
    ///
    /// ```
    /// let rest = schottky::KeyRange::with_prefix(b"a").after(b"ab");
    /// assert!(!rest.contains(b"ab") && rest.contains(b"abc") && !rest.contains(b"b"));
    /// ```
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn after(&self, key: &[u8]) -> KeyRange {
        let next = [key, &[0]].concat();
        KeyRange::new(self.start().max(&next), self.end())
    }

    /// The part of the range below `key`: the next page of a scan in reverse. It too is never wider than the range.
    ///
    /// ```
    /// let rest = schottky::KeyRange::with_prefix(b"a").before(b"ab");
    /// assert!(rest.contains(b"aa") && !rest.contains(b"ab"));
    /// ```
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn before(&self, key: &[u8]) -> KeyRange {
        KeyRange::new(self.start(), Some(self.end().map_or(key, |end| end.min(key))))
    }

    /// The part of the range past every key that starts with `prefix`: what is left once that group is done.
    ///
    /// ```
    /// use schottky::KeyRange;
    ///
    /// assert_eq!(KeyRange::new(b"", None).after_prefix(b"ab"), KeyRange::new(b"ac", None));
    /// ```
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn after_prefix(&self, prefix: &[u8]) -> KeyRange {
        self.intersection(&KeyRange::between_bytes((prefix, true), (&[], true)))
    }

    /// The keys that lie in both ranges.
    ///
    /// ```
    /// use schottky::KeyRange;
    ///
    /// let both = KeyRange::new(b"a", Some(b"m")).intersection(&KeyRange::new(b"f", None));
    /// assert_eq!(both, KeyRange::new(b"f", Some(b"m")));
    /// ```
    #[cfg(feature = "alloc")]
    #[must_use]
    pub fn intersection(&self, other: &KeyRange<impl AsRef<[u8]>>) -> KeyRange {
        KeyRange::new(self.start().max(other.start()), self.end().into_iter().chain(other.end()).min())
    }

    /// The range's keys, each with `prefix` in front.
    #[cfg(feature = "alloc")]
    #[doc(hidden)]
    #[must_use]
    pub fn __under(&self, prefix: &[u8]) -> KeyRange {
        let bounds = [prefix, self.start(), prefix, self.end().unwrap_or_default()].concat();
        let (start, end) = bounds.split_at(prefix.len() + self.start().len());
        match self.end() {
            Some(_) => KeyRange::new(start, Some(end)),
            None => KeyRange::new(start, KeyRange::with_prefix(prefix).end()),
        }
    }

    fn sort_key(&self) -> (bool, &[u8], bool, Option<&[u8]>) {
        (!self.is_empty(), self.start(), self.end().is_none(), self.end())
    }
}

impl<A: AsRef<[u8]>, B: AsRef<[u8]>> PartialEq<KeyRange<B>> for KeyRange<A> {
    fn eq(&self, other: &KeyRange<B>) -> bool {
        self.bounds() == other.bounds()
    }
}

impl<B: AsRef<[u8]>> Eq for KeyRange<B> {}

impl<A: AsRef<[u8]>, B: AsRef<[u8]>> PartialOrd<KeyRange<B>> for KeyRange<A> {
    fn partial_cmp(&self, other: &KeyRange<B>) -> Option<Ordering> {
        Some(self.sort_key().cmp(&other.sort_key()))
    }
}

/// The empty range comes first. The others sort by their starts, and then by their ends.
impl<B: AsRef<[u8]>> Ord for KeyRange<B> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl<B: AsRef<[u8]>> Hash for KeyRange<B> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.sort_key().hash(state);
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for KeyRange<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.end() {
            _ if self.is_empty() => f.write_str("KeyRange(empty)"),
            Some(end) => write!(f, "KeyRange({:02x?}..{end:02x?})", self.start()),
            None => write!(f, "KeyRange({:02x?}..)", self.start()),
        }
    }
}
