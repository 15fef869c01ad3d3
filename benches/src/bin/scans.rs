//! Queries on the flights, beside a plain filter and SQLite; and a scan of typed keys beside one of raw keys.
//!
//! `cargo run --release --bin scans [YEARS...]`, where each number is how many times over to take the flights.
use redb::{ReadableDatabase, ReadableTable, TableDefinition};
use schottky::{KeyBatch, KeyRange, OrderedKey, Query, query::Selection, types::Timestamp};
use schottky_benches::{
    flights::{Flight, flights, load_redb, load_sqlite},
    medians, timed, warmed,
};
use std::{collections::BTreeSet, hint::black_box};

const RAW: TableDefinition<&[u8], ()> = TableDefinition::new("raw");
const TYPED: TableDefinition<schottky::__private::StoredKey<Flight>, ()> = TableDefinition::new("typed");

struct Stores {
    set: BTreeSet<Vec<u8>>,
    redb: redb::ReadOnlyTable<&'static [u8], ()>,
    sqlite: rusqlite::Connection,
    rounds: usize,
}

/// How many rows there are, each of which is looked at.
fn count<T, E: std::fmt::Debug>(rows: impl Iterator<Item = Result<T, E>>) -> usize {
    rows.map(|row| _ = black_box(&row.unwrap())).count()
}

fn decoding(mut keep: impl FnMut(&Flight<&str>) -> bool + Clone) -> impl FnMut(&[u8]) -> bool + Clone {
    move |key| keep(&Flight::decode_in(key, &mut []).unwrap())
}

impl Stores {
    /// Times `query`, and the keys of `range` that `keep` keeps, and `sql`. All must find as many rows.
    fn compare(
        &self,
        name: &str,
        query: &impl Selection<Key = Flight>,
        range: &KeyRange,
        keep: impl FnMut(&[u8]) -> bool + Clone,
        sql: &str,
    ) {
        let (query, mut statement) = (query.__selected(), self.sqlite.prepare(sql).unwrap());
        let rows = count(query.scan(&self.set));
        let [set, set_filter, redb, redb_filter, sqlite] = medians(self.rounds, || {
            let (mut in_set, mut in_redb) = (keep.clone(), keep.clone());
            let set = || self.set.range::<[u8], _>(range.bounds());
            let redb = || self.redb.range(range.bounds()).unwrap().map(Result::unwrap);
            let runs = [
                warmed(|| count(query.scan(&self.set))),
                warmed(|| count(set().filter(|key| in_set(key)).map(Ok::<_, ()>))),
                warmed(|| count(query.scan(&self.redb))),
                warmed(|| count(redb().filter(|(key, _)| in_redb(key.value())).map(Ok::<_, ()>))),
                warmed(|| count(statement.query_map((), |_| Ok(())).unwrap())),
            ];
            assert!(runs.iter().all(|run| run.1 == rows), "{name}: {runs:?}");
            runs.map(|run| run.0 / 1e3)
        });
        let store =
            |ours: f64, plain: f64| format!("{ours:.0} **{:.*}**", 2 * usize::from(plain / ours < 10.0), plain / ours);
        let (set, redb) = (store(set, set_filter), store(redb, redb_filter));
        println!("| {name} | {rows} | {set} | {redb} | {sqlite:.0} |");
    }

    fn compare_all(&self) {
        let (f, all) = (Query::<Flight>::columns(), Flight::<String>::prefix().range());
        let select = |condition: &str| format!("SELECT * FROM f INDEXED BY i WHERE {condition}");

        let keep = decoding(|flight| flight.delay >= Some(600));
        self.compare("`delay >= 600`", &f.delay.within(600..), &all, keep, &select("delay >= 600"));

        let mut last = String::new();
        let keep = decoding(move |flight| flight.origin != last && (flight.origin.clone_into(&mut last), true).1);
        self.compare(
            "distinct on `origin`",
            &Query::all().distinct_on(f.origin),
            &all,
            keep,
            "SELECT DISTINCT origin FROM f",
        );

        let keep = decoding(|flight| matches!(flight.carrier, "B6" | "UA"));
        self.compare(
            "`carrier in ('B6', 'UA')`",
            &f.carrier.any_of(["B6", "UA"]),
            &all,
            keep,
            &select("carrier IN ('B6', 'UA')"),
        );

        let keep = |key: &[u8]| matches!(&*Flight::<String>::decode(key).unwrap().carrier, "B6" | "UA");
        let (query, sql) = (f.carrier.any_of(["B6", "UA"]), select("carrier IN ('B6', 'UA')"));
        self.compare("the same, over decoding to `String`s", &query, &all, keep, &sql);

        let keep = decoding(|flight| flight.number < 800);
        self.compare("`number < 800`", &f.number.within(..800), &all, keep, &select("number < 800"));

        let (query, step) =
            (f.origin.is("JFK").and(f.delay.within(0..)), Flight::<String>::prefix().origin("JFK").delay_in(0..));
        let (range, sql) = (step.range(), select("origin = 'JFK' AND delay >= 0"));
        self.compare("`origin = 'JFK' and delay >= 0`", &query, &range, decoding(|_| true), &sql);
        self.compare("the same, over not decoding", &query, &range, |key| key.first().is_some_and(u8::is_ascii), &sql);
    }
}

fn typed_beside_raw(db: &redb::Database) -> String {
    let read = db.begin_read().unwrap();
    let (typed, raw) = (read.open_table(TYPED).unwrap(), read.open_table(RAW).unwrap());
    let [typed, raw] = medians(31, || {
        let typed = warmed(|| {
            typed.iter().unwrap().map(|row| black_box(row.unwrap().0.value().as_bytes()).len()).sum::<usize>()
        });
        let raw = warmed(|| raw.iter().unwrap().map(|row| black_box(row.unwrap().0.value()).len()).sum::<usize>());
        assert_eq!(typed.1, raw.1);
        [typed.0, raw.0]
    });
    format!("A scan of redb takes {:.2} times as long with typed keys as with raw ones.", typed / raw)
}

fn three_lists() -> String {
    const LEN: u16 = 3000;
    let origins: Vec<_> = (0..LEN).map(|at| at.wrapping_mul(40_503).to_string()).collect();
    let build = || {
        let f = Query::<Flight>::columns();
        let delays = f.delay.any_of((0..LEN).map(|at| Some(at.wrapping_mul(40_503).into())));
        let hours = f.hour.any_of((0..LEN).map(|at| Timestamp::from_micros(i64::from(at) * 3_600_000_000).unwrap()));
        f.origin.any_of(origins.iter().map(String::as_str)).and(delays).and(hours)
    };
    let [ns] = medians(11, || [timed(build).0]);
    let peak = allocation_counter::measure(|| _ = build()).bytes_max;
    format!("A query of three lists of {LEN} values is built in {:.1} ms, and at most {} kB.", ns / 1e6, peak / 1000)
}

fn main() {
    let years: Vec<i64> = std::env::args().skip(1).map(|years| years.parse().expect("a number of years")).collect();
    for &years in if years.is_empty() { &[1] } else { &years[..] } {
        let flights = flights(years);
        let mut keys: KeyBatch = flights.iter().cloned().collect();
        keys.sort();
        let file = tempfile::NamedTempFile::new().unwrap();
        let db = redb::Database::create(file.path()).unwrap();
        load_redb(&db, RAW, &keys);
        let (set, redb) =
            (keys.iter().map(<[u8]>::to_vec).collect(), db.begin_read().unwrap().open_table(RAW).unwrap());
        println!("| µs, **lead** | Rows | `BTreeSet` | redb | SQLite |\n|---|--:|--:|--:|--:|");
        Stores { set, redb, sqlite: load_sqlite(&flights), rounds: if years == 1 { 15 } else { 3 } }.compare_all();
        load_redb(&db, TYPED, &keys);
        println!("\n{}\n", typed_beside_raw(&db));
    }
    println!("{}", three_lists());
}
