//! Key format 2 against its vectors, and against the derive's options.

use crate::{agreement::assert_agree, coder, coder_of, command::succeed, decode, encode, schema};
use schottky::OrderedKey;
use schottky_schema::Schema;
use schottky_tests::{unhex, vectors};
use serde_json::json;

#[test]
fn the_vectors_are_written_and_read() {
    let tables = vectors("compact/keys.jsonl");
    assert_eq!(tables.len(), 224);
    for table in tables {
        let coder = coder(table["columns"].as_str().unwrap());
        assert_eq!(&schema(&coder.schema().to_string()), coder.schema());
        assert_eq!(&Schema::from_json(&coder.schema().to_json()).unwrap(), coder.schema());
        for vector in table["rows"].as_array().unwrap() {
            let key = unhex(&vector["hex"]);
            assert_eq!(encode(&coder, &vector["row"].to_string()).unwrap(), key, "{}: {vector}", coder.schema());
            assert_eq!(encode(&coder, &decode(&coder, &key).unwrap()).unwrap(), key, "{}: {vector}", coder.schema());
        }
    }
}

#[derive(OrderedKey)]
#[key(compact, prefix = b"o")]
struct Object {
    tenant: u64,
    #[key(fixed)]
    hash: u64,
    #[key(raw)]
    path: String,
}

#[test]
fn a_list_and_a_derive_with_fixed_and_raw_are_one_schema() {
    let list = "compact, prefix 'o', tenant u64 not null, hash u64 not null fixed, path text not null raw";
    assert_eq!(schema(list).fingerprint(), Schema::of::<Object>().fingerprint());
    assert_eq!(schema(&format!("({list})")), schema(list));
    assert_agree(&coder_of::<Object>(), &Object { tenant: 7, hash: 1, path: "a\0".into() }, &json!([7, 1, "a\0"]));
    assert_eq!(succeed("encode", list, r#"[7, 1, "a\u0000"]"#), "6f0700000000000000016100\n");
}

#[test]
fn options_are_recorded_only_where_they_have_an_effect() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Compact(#[key(nulls_first)] Object);
    #[derive(OrderedKey)]
    struct Classic(Object);

    let record = |fixed| {
        format!("0 record(prefix 'o', tenant u64 not null, hash u64 not null {fixed}, path text not null) not null")
    };
    assert_eq!(Schema::of::<Compact>(), schema(&format!("compact, {}", record("fixed"))));
    assert_eq!(Schema::of::<Classic>().fingerprint(), schema(&record("")).fingerprint());

    let (object, row) = (|| Object { tenant: 7, hash: 1, path: "\0".into() }, json!([[7, 1, "\0"]]));
    assert_agree(&coder_of::<Compact>(), &Compact(object()), &row);
    assert_agree(&coder_of::<Classic>(), &Classic(object()), &row);
}
