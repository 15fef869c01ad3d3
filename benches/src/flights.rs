//! The flights of the examples, as keys.
use schottky::{KeyBatch, OrderedKey, types::Timestamp};

#[derive(OrderedKey, Clone)]
#[key(compact)]
pub struct Flight<S = String> {
    pub origin: S,
    #[key(desc, nulls_last)]
    pub delay: Option<i32>,
    pub hour: Timestamp,
    pub carrier: S,
    pub number: u16,
}

impl Flight {
    #[inline]
    pub fn borrowed(&self) -> Flight<&str> {
        Flight { origin: &self.origin, delay: self.delay, hour: self.hour, carrier: &self.carrier, number: self.number }
    }
}

/// The flights of 2013, and then the same again for each later year.
pub fn flights(years: i64) -> Vec<Flight> {
    const YEAR: i64 = 365 * 86_400_000_000;
    let mut text = Vec::new();
    lzma_rs::xz_decompress(&mut &include_bytes!("../../examples/data/flights.csv.xz")[..], &mut text).unwrap();
    let rows: Vec<_> = csv::Reader::from_reader(&text[..]).into_records().map(Result::unwrap).collect();
    let flight = |row: &csv::StringRecord, year: i64| Flight {
        origin: row[3].into(),
        delay: row[0].parse().ok(),
        hour: Timestamp::from_micros(row[4].parse::<Timestamp>().unwrap().micros() + year * YEAR).unwrap(),
        carrier: row[1].into(),
        number: row[2].parse().unwrap(),
    };
    (0..years).flat_map(|year| rows.iter().map(move |row| flight(row, year))).collect()
}

/// Writes `keys`, which are sorted, to a table.
pub fn load_redb<K: redb::Key + 'static>(db: &redb::Database, table: redb::TableDefinition<K, ()>, keys: &KeyBatch) {
    let write = db.begin_write().unwrap();
    let mut table = write.open_table(table).unwrap();
    for key in keys {
        table.insert(K::from_bytes(key), ()).unwrap();
    }
    drop(table);
    write.commit().unwrap();
}

/// The flights in memory, with an index like their key.
pub fn load_sqlite(flights: &[Flight]) -> rusqlite::Connection {
    let db = rusqlite::Connection::open_in_memory().unwrap();
    db.execute_batch("CREATE TABLE f (origin TEXT, delay INT, hour INT, carrier TEXT, number INT); BEGIN").unwrap();
    let mut insert = db.prepare("INSERT INTO f VALUES (?, ?, ?, ?, ?)").unwrap();
    for f in flights {
        insert.execute((&f.origin, f.delay, f.hour.micros(), &f.carrier, f.number)).unwrap();
    }
    drop(insert);
    db.execute_batch("COMMIT; CREATE INDEX i ON f (origin, delay DESC, hour, carrier, number); ANALYZE").unwrap();
    db
}
