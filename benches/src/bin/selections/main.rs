//! `order_by` on the flights; the cost of a small query; how work grows; and what a stream asks of a remote store.
//!
//! `cargo run --release --bin selections`
mod growth;
mod remote;

use redb::{ReadableDatabase, ReadableTable, TableDefinition};
use schottky::{KeyBatch, OrderedKey, Query};
use schottky_benches::{
    flights::{Flight, flights, load_redb, load_sqlite},
    medians, warmed,
};
use std::{collections::BTreeSet, hint::black_box};

const TABLE: TableDefinition<&[u8], ()> = TableDefinition::new("flights");
const WORST: usize = 20;

fn worst_delays(table: &redb::ReadOnlyTable<&[u8], ()>, sqlite: &rusqlite::Connection) {
    let f = Query::<Flight>::columns();
    let delay_of = |key: &[u8]| Flight::<String>::view(key).delay().unwrap().unwrap();
    let merged = || {
        let rows = f.delay.within(..).order_by(f.delay).scan(table).take(WORST);
        Vec::from_iter(rows.map(|row| delay_of(row.unwrap().0.value())))
    };
    let sorted = || {
        let mut delays = Vec::from_iter(f.delay.within(..).scan(table).map(|row| delay_of(row.unwrap().0.value())));
        delays.sort_unstable_by(|a, b| b.cmp(a));
        delays[..WORST].to_vec()
    };
    let sql = format!(
        "SELECT delay FROM f WHERE delay IS NOT NULL ORDER BY delay DESC, hour, carrier, number, origin LIMIT {WORST}"
    );
    let mut statement = sqlite.prepare(&sql).unwrap();
    let [merged, sorted, sqlite] = medians(15, || {
        let in_sqlite = || statement.query_map((), |row| row.get(0)).unwrap().map(Result::unwrap).collect::<Vec<i32>>();
        let runs = [warmed(merged), warmed(sorted), warmed(in_sqlite)];
        assert!(runs.iter().all(|run| run.1 == runs[0].1));
        runs.map(|run| run.0 / 1e3)
    });
    println!(
        "The {WORST} worst delays over all airports, in redb, take {merged:.0} µs by `order_by`: a lead of {:.0} over sorting \
         the matches, and of {:.0} over SQLite.",
        sorted / merged,
        sqlite / merged
    );
}

/// Each finds one flight, by all its five fields.
fn small_queries(set: &BTreeSet<Vec<u8>>, table: &redb::ReadOnlyTable<&[u8], ()>, flights: &[Flight]) {
    let (f, sought) = (Query::<Flight>::columns(), Vec::from_iter(flights.iter().step_by(337)));
    let query = |x: &Flight| {
        let leading = f.origin.is(&x.origin).and(f.delay.is(x.delay)).and(f.hour.is(x.hour));
        leading.and(f.carrier.is(&x.carrier)).and(f.number.is(x.number))
    };
    let range = |x: &Flight| {
        Flight::<String>::prefix()
            .origin(&x.origin)
            .delay(x.delay)
            .hour(x.hour)
            .carrier(&x.carrier)
            .number(x.number)
            .range()
    };
    let find = |count: &dyn Fn(&Flight) -> usize| warmed(|| assert!(sought.iter().all(|x| count(black_box(x)) == 1))).0;
    let [set, set_range, redb, redb_range] = medians(101, || {
        [
            find(&|x| query(x).scan(set).flatten().count()),
            find(&|x| set.range::<[u8], _>(range(x).bounds()).count()),
            find(&|x| query(x).scan(table).flatten().count()),
            find(&|x| table.range(range(x).bounds()).unwrap().flatten().count()),
        ]
    });
    println!(
        "Making and running a query that finds one flight by five fields takes {:.2} times as long as a prefix's range in a \
         `BTreeSet`, and {:.2} times in redb.",
        set / set_range,
        redb / redb_range
    );
}

fn main() {
    let flights = flights(1);
    let mut keys: KeyBatch = flights.iter().cloned().collect();
    keys.sort();
    let file = tempfile::NamedTempFile::new().unwrap();
    let db = redb::Database::create(file.path()).unwrap();
    load_redb(&db, TABLE, &keys);
    let table = db.begin_read().unwrap().open_table(TABLE).unwrap();

    worst_delays(&table, &load_sqlite(&flights));
    small_queries(&keys.iter().map(<[u8]>::to_vec).collect(), &table, &flights);
    growth::print();
    remote::print();
}
