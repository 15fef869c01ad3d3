//! Tables in each key format, with ranges and queries on them. What each should give comes from plain comparisons.

use schottky::{__private::Selected, KeyRange, OrderedKey, Query, query::Selection};
use std::cmp::Reverse;

/// Sorted keys, and ranges with the keys that each must hold.
pub struct Cases {
    pub keys: Vec<Vec<u8>>,
    pub ranges: Vec<(KeyRange, Vec<Vec<u8>>)>,
}

impl Cases {
    /// `rows` are in the order that `K` declares.
    fn of<K: OrderedKey, const N: usize>(rows: &[K], ranges: [(KeyRange, Wanted<K>); N]) -> Self {
        let ranges = ranges.map(|(range, wanted)| (range, keys_where(rows, wanted))).into();
        Self { keys: keys_where(rows, |_| true), ranges }
    }

    fn beside(mut self, other: Self) -> Self {
        self.keys.extend(other.keys);
        self.keys.sort();
        self.ranges.extend(other.ranges);
        self
    }

    /// For a store that has no empty key.
    pub fn without_the_empty_key(mut self) -> Self {
        for keys in self.ranges.iter_mut().map(|(_, inside)| inside).chain([&mut self.keys]) {
            keys.retain(|key| !key.is_empty());
        }
        self
    }
}

/// The keys of a store, and queries with the keys that each must give.
pub struct Questions<K> {
    pub keys: Vec<Vec<u8>>,
    pub queries: Vec<(Selected<K>, Vec<Vec<u8>>)>,
}

impl<K: OrderedKey> Questions<K> {
    fn of<const N: usize>(rows: &[K], queries: [(Query<K>, Wanted<K>); N]) -> Self {
        let queries = queries.map(|(query, wanted)| (query.__selected(), keys_where(rows, wanted))).into();
        Self { keys: keys_where(rows, |_| true), queries }
    }
}

type Wanted<K> = fn(&K) -> bool;

fn keys_where<K: OrderedKey>(rows: &[K], wanted: Wanted<K>) -> Vec<Vec<u8>> {
    rows.iter().filter(|row| wanted(row)).map(K::to_vec).collect()
}

/// A flight's origin, delay and number.
type Row = (&'static str, Option<i32>, u16);

/// In the order of their keys, and enough to fill several pages of a tree.
fn rows() -> Vec<Row> {
    let origins = ["", "EWR", "JF", "JFK", "JFK\0", "JFKX", "LGA"];
    let delays = [None, Some(i32::MIN), Some(-1), Some(0), Some(59), Some(60), Some(255), Some(i32::MAX)];
    let mut rows: Vec<_> = (0..2800).map(|index| (origins[index % 7], delays[index % 8], index as u16)).collect();
    rows.sort_by_key(|&(origin, delay, number)| (origin, Reverse(delay), number));
    rows
}

macro_rules! tables {
    ($module:ident $(, $format:ident)?) => {
        pub mod $module {
            use super::*;

            #[derive(OrderedKey)]
            #[key(prefix = b"f" $(, $format)?)]
            pub struct Flight {
                pub origin: String,
                #[key(desc, nulls_last)]
                pub delay: Option<i32>,
                pub number: u16,
            }

            impl From<Row> for Flight {
                fn from((origin, delay, number): Row) -> Self {
                    Self { origin: origin.into(), delay, number }
                }
            }

            /// Its literal is the very end of the flights' range.
            #[derive(OrderedKey)]
            #[key(prefix = b"g" $(, $format)?)]
            struct Gate(u8);

            #[expect(clippy::reversed_empty_ranges)]
            pub fn two_tables() -> Cases {
                let (all, jfk) = (Flight::prefix, || Flight::prefix().origin("JFK"));
                let flights = Cases::of(&Vec::from_iter(rows().into_iter().filter(|row| row.2 < 560).map(Flight::from)), [
                    (all().range(), |_| true),
                    (jfk().range(), |row| row.origin == "JFK"),
                    (jfk().delay(None).range(), |row| row.origin == "JFK" && row.delay.is_none()),
                    (jfk().delay_in(60..).range(), |row| row.origin == "JFK" && row.delay >= Some(60)),
                    (jfk().delay_in(..).range(), |row| row.origin == "JFK" && row.delay.is_some()),
                    (all().origin_starts_with("JFK").range(), |row| row.origin.starts_with("JFK")),
                    (all().origin_in(.."JF").range(), |row| &*row.origin < "JF"),
                    (all().origin("SFO").range(), |_| false),
                    (jfk().delay_in(60..60).range(), |_| false),
                    (jfk().delay_in(60..0).range(), |_| false),
                ]);
                flights.beside(Cases::of(&[0, 1, 255].map(Gate), [
                    (Gate::prefix().range(), |_| true),
                    (Gate::prefix()._0(255).range(), |gate| gate.0 == 255),
                ]))
            }

            /// The gaps between matches are both shorter and longer than any store steps over.
            pub fn questions() -> Questions<Flight> {
                let (f, flights) = (Query::<Flight>::columns(), Vec::from_iter(rows().into_iter().map(Flight::from)));
                let few = f.origin.any_of(["LGA", "JF", "SFO"]).and(f.delay.any_of([None, Some(0)]));
                let mut questions = Questions::of(&flights, [
                    (Query::all(), |_| true),
                    (Query::from(Flight::prefix().origin("JFK")), |row| row.origin == "JFK"),
                    (f.origin.any_of([]), |_| false),
                    (f.delay.is(Some(60)), |row| row.delay == Some(60)),
                    (!f.delay.within(0..), |row| row.delay.is_some_and(|delay| delay < 0)),
                    (f.number.within(1000..1100), |row| (1000..1100).contains(&row.number)),
                    (f.origin.starts_with("JFK").or(f.number.is(1)), |row| row.origin.starts_with("JFK") || row.number == 1),
                    (few.and(f.number.any_of((0..200).step_by(2))), |row| {
                        let is_listed = row.number < 200 && row.number % 2 == 0;
                        ["LGA", "JF"].contains(&&*row.origin) && matches!(row.delay, None | Some(0)) && is_listed
                    }),
                ]);
                let mut by_number = Vec::from_iter(flights.iter().filter(|row| row.origin != "JF"));
                by_number.sort_by_key(|row| row.number);
                questions.queries.extend([
                    // Each pair of an origin and a delay has one row in any 56 numbers.
                    (f.number.within(100..).distinct_on((f.origin, f.delay)).__selected(), keys_where(&flights, |row| (100..156).contains(&row.number))),
                    (f.number.within(..156).distinct_on_last((f.origin, f.delay)).__selected(), keys_where(&flights, |row| (100..156).contains(&row.number))),
                    (Query::all().distinct_on(f.origin).__selected(), keys_where(&flights, |row| row.delay == Some(i32::MAX) && row.number < 56)),
                    ((!f.origin.is("JF")).order_by(f.number).__selected(), by_number.into_iter().map(Flight::to_vec).collect()),
                ]);
                questions.keys.extend([b"e".into(), Gate(0).to_vec()]);
                questions
            }

            /// A query passes over the keys of a sibling, even where no range can.
            pub fn sibling_questions() -> Questions<Record> {
                let (r, ids) = (Query::<Record>::columns(), || (0..300).map(|n| (n / 100, u64::from(n % 100))));
                let mut questions = Questions::of(&Vec::from_iter(ids().map(|(table, id)| Record { table, id })), [
                    (Query::all(), |_| true),
                    (r.table.within(1..).and(!r.id.is(7)), |row| row.table >= 1 && row.id != 7),
                ]);
                questions.keys.extend(ids().map(|(table, id)| Edge { table, id }.to_vec()));
                questions
            }

            #[derive(OrderedKey)]
            $(#[key($format)])?
            pub struct Record {
                pub table: u32,
                #[key(prefix = b"*")]
                pub id: u64,
            }

            #[derive(OrderedKey)]
            $(#[key($format)])?
            struct Edge {
                table: u32,
                #[key(prefix = b"~")]
                id: u64,
            }

            /// Two types whose keys alternate. A range of one table holds one type.
            pub fn siblings() -> Cases {
                let ids = [(1, 0), (1, u64::MAX), (2, 0)];
                let records = ids.map(|(table, id)| Record { table, id });
                let edges = ids.map(|(table, id)| Edge { table, id });
                Cases::of(&records, [(Record::prefix().table(1).range(), |row| row.table == 1)])
                    .beside(Cases::of(&edges, [(Edge::prefix().table(1).range(), |row| row.table == 1)]))
            }
        }
    };
}

tables!(classic);
tables!(compact, compact);

/// Its key is its bytes: it can be empty, start with `ff`, or be the start of another.
#[derive(OrderedKey)]
#[key(compact)]
pub struct Raw(#[key(raw)] pub Vec<u8>);

const RAW_KEYS: [&[u8]; 9] = [b"", b"\0", b"\0\0", b"a", b"a\0", b"ab", b"b", b"\xff", b"\xff\xff"];

pub fn raw_questions() -> Questions<Raw> {
    let (bytes, [empty, a, ff]) = (Query::<Raw>::columns()._0, [&b""[..], b"a", b"\xff"]);
    Questions::of(
        &RAW_KEYS.map(|bytes| Raw(bytes.into())),
        [
            (Query::all(), |_| true),
            (bytes.is(empty), |row| row.0.is_empty()),
            (bytes.any_of([empty, a, ff]), |row| [&b""[..], b"a", b"\xff"].contains(&&*row.0)),
            (!bytes.is(a), |row| row.0 != b"a"),
            (bytes.starts_with(a).or(bytes.within(ff..)), |row| matches!(row.0[..], [b'a' | 0xff, ..])),
            // Its bounds are longer than some stores take.
            (bytes.within(&[b'a'; 70_000][..]..&[0xff; 70_000][..]), |row| *row.0 >= b"ab"[..]),
        ],
    )
}

/// What only compact keys can do: be empty, start with `ff`, start with another key, and have a range that ends at `00`.
pub fn compact_extremes() -> [Cases; 3] {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Up(u64);
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Down(#[key(desc)] u64);

    let (raw, [empty, a, ff]) = (Raw::prefix, [&b""[..], b"a", b"\xff"]);
    let below_zero = Up::prefix()._0_in(..0).range();
    [
        Cases::of(
            &RAW_KEYS.map(|bytes| Raw(bytes.into())),
            [
                (raw().range(), |_| true),
                (raw()._0(empty).range(), |row| row.0.is_empty()),
                (raw()._0(a).range(), |row| row.0 == b"a"),
                (raw()._0(ff).range(), |row| row.0 == b"\xff"),
                (raw()._0_in(..empty).range(), |_| false),
                (raw()._0_in(..=empty).range(), |row| row.0.is_empty()),
                (raw()._0_in(..=a).range(), |row| *row.0 <= b"a"[..]),
                (raw()._0_starts_with(a).range(), |row| row.0.starts_with(b"a")),
                (raw()._0_starts_with(ff).range(), |row| row.0.starts_with(b"\xff")),
            ],
        ),
        Cases::of(
            &[0, 1, 240, u64::MAX].map(Up),
            [(below_zero, |_| false), (Up::prefix()._0(0).range(), |row| row.0 == 0)],
        ),
        Cases::of(
            &[u64::MAX, 240, 1, 0].map(Down),
            [
                (Down::prefix()._0(0).range(), |row| row.0 == 0),
                (Down::prefix()._0_in(..0).range(), |_| false),
                (Down::prefix()._0_in(..=1).range(), |row| row.0 <= 1),
                (Down::prefix()._0_in(1..).range(), |row| row.0 >= 1),
            ],
        ),
    ]
}
