//! The size on disk of an index of all the flights, loaded in key order, with empty values.
use schottky::{KeyBatch, OrderedKey, types::Timestamp};
use schottky_benches::flights::{Flight, flights, load_redb};

#[derive(OrderedKey)]
struct Format1<'a>(&'a str, #[key(desc, nulls_last)] Option<i32>, Timestamp, &'a str, u16);

fn format_1(flight: &Flight) -> Vec<u8> {
    Format1(&flight.origin, flight.delay, flight.hour, &flight.carrier, flight.number).to_vec()
}

/// storekey cannot descend, which changes no length.
fn storekey(flight: &Flight) -> Vec<u8> {
    storekey::encode_vec(&(&flight.origin, flight.delay, flight.hour.micros(), &flight.carrier, flight.number)).unwrap()
}

fn in_redb(keys: &KeyBatch) -> u64 {
    let file = tempfile::NamedTempFile::new().unwrap();
    let db = redb::Database::create(file.path()).unwrap();
    load_redb::<&[u8]>(&db, redb::TableDefinition::new("index"), keys);
    // The file grows in large steps, so count the pages that are in use.
    let stats = db.begin_write().unwrap().stats().unwrap();
    stats.allocated_pages() * stats.page_size() as u64
}

fn in_fjall(keys: &KeyBatch) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let db = fjall::Database::builder(folder.path()).open().unwrap();
    let index = db.keyspace("index", fjall::KeyspaceCreateOptions::default).unwrap();
    let mut ingestion = index.start_ingestion().unwrap();
    keys.iter().for_each(|key| ingestion.write(key, []).unwrap());
    ingestion.finish().unwrap();
    index.major_compact().unwrap();
    assert_eq!(index.len().unwrap(), keys.len());
    index.disk_space()
}

fn main() {
    let flights = flights(1);
    println!("| The flights index | Bytes per key | In redb, MB | In fjall, MB |\n|---|--:|--:|--:|");
    let compact: fn(&Flight) -> Vec<u8> = Flight::to_vec;
    for (name, encode) in [("compact", compact), ("format 1", format_1), ("storekey", storekey)] {
        let mut keys = KeyBatch::new();
        flights.iter().for_each(|flight| keys.push_bytes(&encode(flight)));
        keys.sort();
        let mean = keys.iter().map(<[u8]>::len).sum::<usize>() as f64 / keys.len() as f64;
        let [redb, fjall] = [in_redb(&keys), in_fjall(&keys)].map(|bytes| bytes as f64 / 1e6);
        println!("| {name} | {mean:.1} | {redb:.1} | {fjall:.1} |");
    }
}
