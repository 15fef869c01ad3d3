//! Column lists, two to an input with a `;` between. Each must survive printing and saving, and they are compared.
#![no_main]

use schottky_schema::{Keyspace, Schema};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    let schemas: Vec<Schema> = text.splitn(2, ';').filter_map(|list| list.parse().ok()).collect();
    for schema in &schemas {
        assert_eq!(schema.to_string().parse::<Schema>().unwrap().fingerprint(), schema.fingerprint());
        assert_eq!(Schema::from_json(&schema.to_json()).unwrap().fingerprint(), schema.fingerprint());
    }
    if let [old, new] = &schemas[..] {
        // Two cycles of recursive types can differ in length, and in nothing that a key shows.
        if !old.to_json().contains("\"recursive_types\"") || new == old {
            assert_eq!(new.changes_since(old).is_empty(), new.fingerprint() == old.fingerprint());
        }
        _ = Keyspace::new(schemas.clone());
        _ = new.check(old).map_err(|changes| changes.to_string());
    }
});
