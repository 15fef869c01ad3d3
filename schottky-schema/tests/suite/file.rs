//! The schema file and the fingerprint. They are frozen: a change to a literal here breaks users' stored schemas.

use crate::{recursion::RecordId, schema};
use schottky::{OrderedKey, types::*};
use schottky_schema::Schema;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    num::NonZero,
};

#[derive(OrderedKey)]
#[key(prefix = b"f")]
struct Flight {
    origin: String,
    #[key(desc, nulls_last)]
    delay: Option<i32>,
}

#[derive(OrderedKey)]
#[key(prefix = b"\0e")]
#[repr(u32)]
enum Event {
    Search {
        #[key(collate = "utf8mb4_uca1400_swedish_ai_ci", nondeterministic)]
        words: String,
        #[key(producer = "glibc", version = "2.36", prefix = b"/")]
        token: Token,
    } = 7,
    Idle = 0,
    Booking(#[key(nulls_first)] Option<Flight>, NonZero<u8>, [u8; 3], [Option<char>; 2], Vec<bool>),
    Schedule(Array<Range<Date>>, Multirange<Decimal>),
}

#[derive(OrderedKey)]
#[key(compact, prefix = b"o")]
struct Object {
    tenant: u64,
    #[key(fixed, desc, nulls_first)]
    hash: Option<u64>,
    tags: BTreeSet<Reverse<String>>,
    ages: BTreeMap<u8, Option<jiff::SignedDuration>>,
    #[key(raw)]
    path: String,
}

const FLIGHT: &str = include_str!("files/flight.json");
const OBJECT: &str = include_str!("files/object.json");
const DOCUMENT: &str = include_str!("files/document.json");
const LIMITED: &str = include_str!("files/limited.json");
const LIMITED_COLUMNS: &str =
    "price numeric(5, -2) not null, at timestamp(3) not null, tags varchar(8)[] not null, flags bit(4) not null";
const EVENT: &str = include_str!("files/event.json");

/// The fingerprints come from `jq -cj 'del(.name, .recursive_types[]?.name)' FILE | sha256sum`.
#[test]
fn files_and_fingerprints_are_pinned() {
    for (schema, file, fingerprint) in [
        (Schema::of::<Flight>(), FLIGHT, "896dba9eaf50347cf95d786cf268e14e31e25b97852c84928640aad4bea7deb4"),
        (Schema::of::<Event>(), EVENT, "4961b638f922510bfa3e8c2087a2e60fd8cd0ec352299ed35430d07c353516d9"),
        (Schema::of::<Object>(), OBJECT, "a04ecf41d622ee3127569a7d3479d6d8f6245022b438b62b33b614b2c43ce451"),
        (schema(LIMITED_COLUMNS), LIMITED, "de1defa0ae38b2db77b57cc918579e35beff87f0b0b1f5ac5a9a162369b96090"),
        (Schema::of::<RecordId>(), DOCUMENT, "a20b89c5c46c70647159ad861bcd3ab3e0cb754067219af141570bc1f8b24f43"),
    ] {
        assert_eq!(schema.to_json(), file.replace("\r\n", "\n"));
        assert_eq!(Schema::from_json(file).unwrap().to_json(), schema.to_json());
        assert_eq!(schema.fingerprint().to_string(), fingerprint);
    }
}

#[test]
fn the_names_of_types_are_pinned() {
    let names = "bool codepoint u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 decimal text bytes bit_string jsonb date \
        time zoned_time timestamp duration interval uuid mac48 mac64 lsn ip_address ip_prefix network instant elapsed \
        signed_elapsed \
        civil_date civil_time civil_date_time";
    for name in names.split(' ') {
        let stored = Schema::from_json(&FLIGHT.replace("i32", name)).unwrap();
        let name = name.replace("timestamp", "timestamptz");
        assert_eq!(stored.to_string(), format!("PREFIX 'f', origin text NOT NULL, delay {name} DESC NULLS LAST"));
    }
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let sorted_and_compact = serde_json::from_str::<serde_json::Value>(EVENT).unwrap().to_string();
    let windows = format!("\u{feff}{}", EVENT.replace('\n', "\r\n"));
    for text in
        [sorted_and_compact, windows, EVENT.replace("Event", "Renamed"), EVENT.replace("uca1400", "utf8mb4_uca1400")]
    {
        assert_eq!(Schema::from_json(&text).unwrap().fingerprint(), Schema::of::<Event>().fingerprint());
    }
}

#[test]
fn a_file_that_is_not_wholly_understood_is_refused() {
    for (from, to, message) in [
        (r#""schema_version": 1"#, r#""new": [], "type": 7, "schema_version": 4"#, "the file has `schema_version` 4"),
        (r#""schema_version": 1"#, r#""schema_version": 2"#, "the file has `schema_version` 2"),
        ("\"i32\"", r#""recursive", "index": 0"#, "field `delay`: there is no recursive type 0"),
        (r#""schema_version": 1,"#, "", "the key `schema_version` is missing"),
        (r#""key_format": 1"#, r#""key_format": 1, "note": """#, "unknown key `note`"),
        ("\"i32\"", "\"i256\"", "field `delay`: unknown type `i256`"),
        ("\"i32\"", r#""i32", "length": 4"#, "field `delay`: unknown key `length`"),
        ("\"i32\"", r#""i32", "domain": "odd""#, "field `delay`: `i32` has no domain `odd`"),
        ("\"i32\"", r#""range", "element": {"type": "bytes", "length": 1}"#, "field `delay`: a range is over"),
        ("\"desc\"", r#""desc", "direction": "desc""#, "field `delay`: the key `direction` appears twice"),
        ("\"desc\"", "\"down\"", "field `delay`: `direction` must be `asc` or `desc`, not `down`"),
        ("true", "null", "field `delay`: `nullable` must be true or false, not `null`"),
        ("\"delay\"", "\"origin\"", "two fields are named `origin`"),
        ("\"66\"", "\"f\"", "`prefix` must be hex"),
        ("\"record\"", "\"text\"", "a key's `type` must be `record` or `enum`"),
        ("]", "", "not a schema file"),
        ("\"text\"", r#""text", "collation": "klingon", "deterministic": true"#, "field `origin`: collation `klingon`"),
    ] {
        let error = Schema::from_json(&FLIGHT.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_file_has_the_first_version_that_can_record_it() {
    for (columns, version) in [
        ("a list(record(i32 desc fixed, text not null raw)) desc not null", 1),
        ("compact, a i8 not null", 2),
        ("a record(signed_elapsed) not null", 2),
        ("enum(A(set(i8)))", 2),
        ("a map(i8, i8)[] not null", 2),
        ("a list(i8 desc) not null", 2),
        ("a array(i8 desc) not null", 2),
        ("a timestamptz(6) not null", 1),
        ("a tsrange not null", 3),
        ("compact, recursive(T), recursive T as record(varchar(3))", 3),
    ] {
        let file = schema(columns).to_json();
        assert!(file.contains(&format!("\"schema_version\": {version},")), "{file}");
        assert!(!file.contains("fixed") && !file.contains("raw"));
    }
}
