//! Schema files. What opens must save to a file that opens as the same schema.
#![no_main]

use schottky_schema::{Coder, Schema};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(schema) = str::from_utf8(input).ok().and_then(|text| Schema::from_json(text).ok()) else { return };
    let again = Schema::from_json(&schema.to_json()).unwrap();
    assert_eq!(again.fingerprint(), schema.fingerprint());
    assert!(again.changes_since(&schema).is_empty());
    _ = (schema.to_string(), Coder::new(&schema));
});
