//! Typed ranges against a plain filter over a `BTreeMap`, in all four orders.

use proptest::prelude::*;
use schottky::{KeyRange, Order, OrderedKey, prefix_upper_bound};
use schottky_tests::{in_each_format, seeded, sql_order};
use std::{
    collections::BTreeMap,
    fmt::Debug,
    ops::{Bound, RangeBounds},
};

/// Chosen so that payloads are all `00`, all `ff`, or a prefix of one another.
const NUMBERS: [u16; 7] = [0, 1, 20, 21, 0x00ff, 0xff00, 0xffff];
const BYTES: [&[u8]; 11] =
    [b"", b"\0", b"\0\0", b"\0\xff", b"k", b"k\0", b"k\0\0", b"k\x01", b"k\xff", b"\xff", b"\xff\xff"];

fn with_null<T: Copy>(values: &[T]) -> impl Iterator<Item = Option<T>> + Clone {
    values.iter().copied().map(Some).chain([None])
}

fn every_pair_of_bounds<T: Copy>(values: &[T]) -> Vec<(Bound<T>, Bound<T>)> {
    let bounds: Vec<_> = values
        .iter()
        .flat_map(|&value| [Bound::Included(value), Bound::Excluded(value)])
        .chain([Bound::Unbounded])
        .collect();
    bounds.iter().flat_map(|&low| bounds.iter().map(move |&high| (low, high))).collect()
}

/// Rows in the order that SQL gives them, and the same rows by key, between those of two other tables.
struct Table<R> {
    sorted: Vec<R>,
    index: BTreeMap<Vec<u8>, Option<R>>,
}

impl<R: OrderedKey + Clone + PartialEq + Debug> Table<R> {
    fn new(sorted: Vec<R>) -> Self {
        let neighbours = [&b"s\xff\xff"[..], b"u", b"u\0"].map(|key| (key.to_vec(), None));
        Self { index: sorted.iter().map(|row| (row.to_vec(), Some(row.clone()))).chain(neighbours).collect(), sorted }
    }

    fn scan(&self, range: &KeyRange) -> impl DoubleEndedIterator<Item = (&Vec<u8>, &Option<R>)> + use<'_, R> {
        self.index.range::<[u8], _>(range.bounds())
    }

    #[track_caller]
    fn check(&self, range: impl Into<KeyRange>, wanted: impl Fn(&R) -> bool) {
        let range = range.into();
        let expected: Vec<_> = self.sorted.iter().filter(|row| wanted(row)).map(Some).collect();
        assert_eq!(self.scan(&range).map(|(_, row)| row.as_ref()).collect::<Vec<_>>(), expected, "{range:?}");
        assert_eq!(self.index.keys().filter(|key| range.contains(key)).count(), expected.len());
    }

    /// Reads the range three rows at a time, from the front or from the back.
    fn pages(&self, range: &KeyRange, backwards: bool) -> Vec<Vec<u8>> {
        let (mut keys, mut rest) = (Vec::new(), range.clone());
        loop {
            let scan = self.scan(&rest).map(|(key, _)| key.clone());
            let page: Vec<_> = if backwards { scan.rev().take(3).collect() } else { scan.take(3).collect() };
            let Some(last) = page.last() else { return keys };
            rest = if backwards { range.before(last) } else { range.after(last) };
            keys.extend(page);
        }
    }
}

macro_rules! in_order {
    ([$($format:ident)?] $module:ident, $order:expr, $($attribute:tt)*) => {
        mod $module {
            use super::*;

            #[derive(OrderedKey, Clone, PartialEq, Debug)]
            #[key(prefix = b"t", $($format)?)]
            struct Row {
                #[key($($attribute)*)]
                a: Option<u16>,
                #[key($($attribute)*, prefix = b"\xff")]
                b: Option<Vec<u8>>,
                #[key($($attribute)*)]
                c: [u8; 1],
            }

            fn table() -> Table<Row> {
                let row = |a, b: Option<&[u8]>, c| Row { a, b: b.map(<[u8]>::to_vec), c: [c] };
                let mut rows: Vec<_> = with_null(&NUMBERS)
                    .flat_map(|a| with_null(&BYTES).flat_map(move |b| [0, 0xff].map(|c| row(a, b, c))))
                    .collect();
                rows.sort_by(|x, y| {
                    sql_order(x.a, y.a, $order, |x, y| x.cmp(&y))
                        .then(sql_order(x.b.as_ref(), y.b.as_ref(), $order, Ord::cmp))
                        .then(sql_order(Some(&x.c), Some(&y.c), $order, Ord::cmp))
                });
                Table::new(rows)
            }

            #[test]
            fn whole_fields() {
                let table = table();
                table.check(Row::prefix().range_with_siblings(), |_| true);
                for a in with_null(&NUMBERS) {
                    table.check(Row::prefix().a(a), |row| row.a == a);
                    for b in with_null(&BYTES) {
                        let step = Row::prefix().a(a).b(b);
                        table.check(step, |row| row.a == a && row.b.as_deref() == b);
                        table.check(step.c(&[0xff]), |row| row.a == a && row.b.as_deref() == b && row.c == [0xff]);
                        assert_eq!(KeyRange::with_prefix(&step.to_vec()), step.range());
                    }
                }
            }

            #[test]
            fn bounds_on_the_first_field() {
                let table = table();
                for bounds in every_pair_of_bounds(&NUMBERS) {
                    let scan = Row::prefix().a_in(bounds);
                    table.check(scan.range_with_siblings(), |row| row.a.is_some_and(|a| bounds.contains(&a)));
                    assert_eq!(scan.encode_range_with_siblings(&mut [0xee; 10]).unwrap(), scan.range_with_siblings());
                }
            }

            #[test]
            fn bounds_and_stems_on_bytes() {
                let table = table();
                for a in [None, Some(0), Some(0xffff)] {
                    let holds = |row: &Row, test: &dyn Fn(&[u8]) -> bool| row.a == a && row.b.as_deref().is_some_and(test);
                    for bounds in every_pair_of_bounds(&BYTES) {
                        table.check(Row::prefix().a(a).b_in(bounds), |row| holds(row, &|b| RangeBounds::<[u8]>::contains(&bounds, b)));
                    }
                    for stem in BYTES {
                        table.check(Row::prefix().a(a).b_starts_with(stem), |row| holds(row, &|b| b.starts_with(stem)));
                        let scan = Row::prefix().a(a).b(None).c_starts_with(stem);
                        table.check(scan, |row| row.a == a && row.b.is_none() && row.c.starts_with(stem));
                    }
                }
            }

            #[test]
            fn paging_gives_every_row_once_in_both_directions() {
                let table = table();
                let step = Row::prefix().a(Some(20));
                for range in [Row::prefix().range_with_siblings(), step.range(), step.b_in(..).range(), Row::prefix().a_in(..=20).range_with_siblings()] {
                    let mut expected: Vec<_> = table.scan(&range).map(|(key, _)| key.clone()).collect();
                    assert_eq!(table.pages(&range, false), expected);
                    expected.reverse();
                    assert_eq!(table.pages(&range, true), expected);
                }
            }

            #[test]
            fn a_cursor_from_another_prefix_never_widens() {
                let table = table();
                let range = Row::prefix().a(Some(20)).range();
                for cursor in table.index.keys().chain([&vec![], &vec![0], &vec![0xff; 9]]) {
                    table.check(range.after(cursor), |row| row.a == Some(20) && row.to_vec() > *cursor);
                    table.check(range.before(cursor), |row| row.a == Some(20) && row.to_vec() < *cursor);
                }
            }
        }
    };
}

macro_rules! suite {
    ($($format:ident)?) => {
        in_order!([$($format)?] asc_nulls_first, Order::AscNullsFirst, asc, nulls_first);
        in_order!([$($format)?] asc_nulls_last, Order::AscNullsLast, asc, nulls_last);
        in_order!([$($format)?] desc_nulls_first, Order::DescNullsFirst, desc, nulls_first);
        in_order!([$($format)?] desc_nulls_last, Order::DescNullsLast, desc, nulls_last);

        #[test]
        fn a_range_of_whole_fields_leaves_out_siblings() {
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Sibling<const MARK: u8> {
                #[key(prefix = Self::MARK)]
                space: u8,
                table: u32,
                #[key(prefix = Self::MARK)]
                id: u64,
            }
            impl<const MARK: u8> Sibling<MARK> {
                const MARK: &[u8] = &[MARK];
            }
            #[derive(OrderedKey)]
            #[key($($format)?)]
            enum Entry<const MARK: u8> {
                Only(#[key(prefix = Sibling::<MARK>::MARK)] u8),
            }

            let own = Sibling::<b'*'> { space: 1, table: 1, id: 9 }.to_vec();
            let step = Sibling::<b'*'>::prefix().space(1).table(1);
            let sibling = [&step.to_vec()[..], b"~\x09"].concat();
            assert!(step.range().contains(&own) && !step.range().contains(&sibling));
            assert!(KeyRange::with_prefix(&step.to_vec()).contains(&sibling));
            assert_eq!(step.typed_range().to_untyped(), step.range());
            assert_eq!(step.encode_range(&mut [0; 32]).unwrap(), step.range());
            assert!(!Sibling::<b'~'>::prefix().range_with_siblings().contains(&own) && Sibling::<b'~'>::prefix().to_vec().is_empty());
            assert!(!Entry::<b'~'>::prefix().only().range().contains(&Entry::<b'*'>::Only(1).to_vec()));

            // The literal may be the next field's own, at any depth and in either direction.
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Outer<T: schottky::NotNullField>(u8, #[key(desc)] T);
            fn apart<A: schottky::NotNullField, B: schottky::NotNullField>(own: A, sibling: B) {
                let range = Outer::<A>::prefix()._0(1).range_with_siblings();
                assert!(range.contains(&Outer(1, own).to_vec()) && !range.contains(&Outer(1, sibling).to_vec()));
            }
            #[derive(OrderedKey, Clone, Copy)]
            #[key(prefix = Sibling::<MARK>::MARK)]
            struct Marked<const MARK: u8>(u8);
            let (zero, one) = (Marked::<0>(7), Marked::<1>(7));
            apart(zero, one);
            apart(std::cmp::Reverse(one), std::cmp::Reverse(zero));
            apart(((zero, 1_u8), 2_u8), ((one, 1_u8), 2_u8));
            apart(Sibling::<0> { space: 1, table: 1, id: 9 }, Sibling::<0xff> { space: 1, table: 1, id: 9 });
        }
    };
}
in_each_format!(suite);

#[test]
fn a_raw_value_is_that_key_alone() {
    #[derive(OrderedKey, Clone, PartialEq, Debug)]
    #[key(compact, prefix = b"t")]
    struct Row(u8, #[key(raw)] Vec<u8>);

    let table = Table::new([0, 1, 255].into_iter().flat_map(|a| BYTES.map(|b| Row(a, b.to_vec()))).collect());
    for a in [0, 255] {
        let step = Row::prefix()._0(a);
        for bytes in BYTES {
            table.check(step._1(bytes), |row| row.0 == a && row.1 == bytes);
            table.check(step._1_starts_with(bytes), |row| row.0 == a && row.1.starts_with(bytes));
            assert_eq!(step._1(bytes).to_vec(), Row(a, bytes.to_vec()).to_vec());
        }
        for bounds in every_pair_of_bounds(&BYTES) {
            table.check(step._1_in(bounds), |row| row.0 == a && RangeBounds::<[u8]>::contains(&bounds, &row.1[..]));
        }
    }
}

#[test]
fn a_compact_range_may_end_at_zero() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Path<'a>(#[key(raw)] &'a str);
    let range = Path::prefix()._0("").range();
    assert_eq!((range.end(), range.contains(&Path("").to_vec()), range.etcd_bounds()), (Some(&[0][..]), true, None));
}

#[derive(OrderedKey)]
struct Word(#[key(desc)] String, (u8, i8), Vec<i16>, f64);

#[test]
fn each_kind_of_field_takes_its_natural_bounds() {
    let key = Word("k\0é".into(), (1, -1), vec![2, 3], -0.0).to_vec();
    let (text, stem) = (String::from("k\0é"), String::from("k\0"));
    assert!(Word::prefix()._0_starts_with(&stem).range().contains(&key));
    assert!(Word::prefix()._0_in("k".."l").range().contains(&key));
    assert!(!Word::prefix()._0_in(..="k").range().contains(&key));
    assert!(Word::prefix()._0(&text)._1_in(&(1, -1)..&(1, 0)).range().contains(&key));
    let step = Word::prefix()._0(&text)._1(&(1, -1));
    assert!(step._2_in(&[2][..]..&[3][..]).range().contains(&key));
    assert!(step._2(&[2, 3])._3_in(0.0..=0.0).range().contains(&key));
}

#[test]
fn a_stem_longer_than_its_array_never_reaches_the_next_field() {
    #[derive(OrderedKey)]
    struct Short([u8; 1], #[key(nulls_last)] Option<[u8; 1]>, u8);
    assert!(Short::prefix()._0_starts_with(&[7, 0]).range().is_empty());
    assert!(Short::prefix()._0(&[7])._1_starts_with(&[7, 0]).range().is_empty());
    assert!(Short::prefix()._0(&[7])._1_starts_with(&[7]).range().contains(&Short([7], Some([7]), 0).to_vec()));
}

#[test]
fn an_empty_range_is_safe_for_any_store() {
    let everything = Word::prefix().range();
    assert_eq!((everything.bounds(), everything.is_empty()), ((Bound::Unbounded, Bound::Unbounded), false));
    assert_eq!(format!("{everything:?}"), "KeyRange([]..)");
    assert_eq!(format!("{:?}", KeyRange::new(&[1], Some(&[0xab]))), "KeyRange([01]..[ab])");
    for empty in
        [Word::prefix()._0_in("b".."a").range(), Word::prefix()._0_in("a".."a").range(), everything.before(&[])]
    {
        assert!(empty.is_empty() && empty.after(&[]).is_empty() && empty.before(&[9]).is_empty());
        assert!(empty.end() == Some(empty.start()) && !matches!(empty.start(), [] | [0]));
        assert_ne!(empty, everything);
        assert_eq!(format!("{empty:?}"), "KeyRange(empty)");
    }
}

#[test]
fn a_literal_of_all_ff_has_no_end() {
    #[derive(OrderedKey)]
    #[key(prefix = b"\xff\xff")]
    struct Last(u8);
    let range = Last::prefix().range();
    assert_eq!((range.start(), range.end()), (&[0xff, 0xff][..], None));
}

#[test]
fn a_short_buffer_is_refused_and_left_alone() {
    let scan = Word::prefix()._0_in("a\0"..="b");
    let mut buffer = [7; 9];
    assert_eq!(scan.encode_range(&mut buffer).unwrap_err().needed(), Some(10));
    assert_eq!(Word::prefix()._0("1234567").encode(&mut buffer).unwrap_err().needed(), Some(10));
    assert_eq!(prefix_upper_bound(&[1; 10], &mut buffer).unwrap_err().needed(), Some(10));
    assert_eq!(buffer, [7; 9]);
    assert_eq!(scan.encode_range(&mut [0; 10]).unwrap(), scan.range());
}

fn edgy_bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(vec![0, 1, 0xfe, 0xff]), 0..4)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_prefix_range_holds_just_what_starts_with_it(prefix in edgy_bytes(), key in edgy_bytes()) {
        let range = KeyRange::with_prefix(&prefix);
        prop_assert_eq!(range.contains(&key), key.starts_with(&prefix));
        let mut buffer = [0; 4];
        prop_assert_eq!(prefix_upper_bound(&prefix, &mut buffer).unwrap(), range.end());
    }

    #[test]
    fn etcd_reads_its_bounds_as_the_same_range(
        start in edgy_bytes(),
        end in prop::option::of(edgy_bytes()),
        key in edgy_bytes().prop_filter("etcd has no empty key", |key| !key.is_empty()),
    ) {
        let range = KeyRange::new(&start, end.as_deref());
        let mut selected = false;
        if let Some((from, to)) = range.etcd_bounds() {
            prop_assert!(!from.is_empty() && (from < to || to == [0]));
            selected = from <= &key[..] && (to == [0] || &key[..] < to);
        }
        prop_assert_eq!(selected, start <= key && end.is_none_or(|end| key < end));
    }

    #[test]
    fn shortening_keeps_every_key_that_fits(
        start in edgy_bytes(),
        end in prop::option::of(edgy_bytes()),
        key in edgy_bytes(),
        spare in 0..2_usize,
    ) {
        let max_len = key.len().max(1) + spare;
        let short = KeyRange::new(&start, end.as_deref()).shortened(max_len);
        prop_assert!(short.start().len() <= max_len && short.end().is_none_or(|end| end.len() <= max_len));
        prop_assert_eq!(short.contains(&key), start <= key && end.is_none_or(|end| key < end));
    }

    #[test]
    fn ranges_intersect_and_sort(ends in [(edgy_bytes(), prop::option::of(edgy_bytes())), (edgy_bytes(), prop::option::of(edgy_bytes()))], prefix in edgy_bytes(), key in edgy_bytes()) {
        use std::hash::BuildHasher;
        let [a, b] = ends.clone().map(|(start, end)| KeyRange::new(&start, end.as_deref()));
        prop_assert_eq!(a.intersection(&b).contains(&key), a.contains(&key) && b.contains(&key));
        prop_assert_eq!(a.after_prefix(&prefix).contains(&key), a.contains(&key) && key > prefix && !key.starts_with(&prefix));
        let [x, y] = ends.map(|(start, end)| end.as_ref().is_none_or(|end| start < *end).then_some((start, end.is_none(), end)));
        prop_assert_eq!((a.cmp(&b), a.partial_cmp(&b), a == b), (x.cmp(&y), x.partial_cmp(&y), x == y));
        let hasher = std::hash::RandomState::new();
        prop_assert_eq!(hasher.hash_one(&a) == hasher.hash_one(&b), a == b);
        prop_assert_eq!(schottky::TypedRange::<Word>::from_untyped(&a).is_empty(), x.is_none());
    }

    #[test]
    fn cursors_cut_any_range_exactly(
        start in edgy_bytes(),
        end in prop::option::of(edgy_bytes()),
        cursor in edgy_bytes(),
        key in edgy_bytes(),
    ) {
        let range = KeyRange::new(&start, end.as_deref());
        let inside = start <= key && end.is_none_or(|end| key < end);
        prop_assert_eq!(range.contains(&key), inside);
        prop_assert_eq!(range.after(&cursor).contains(&key), inside && key > cursor);
        prop_assert_eq!(range.before(&cursor).contains(&key), inside && key < cursor);
    }
}
