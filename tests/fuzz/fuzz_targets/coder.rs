//! The schema-driven coder. The input is a column list, a newline, and bytes that are tried as a key and as a row.
#![no_main]

use schottky_schema::{Coder, Schema, Value};

fn round_trip(coder: &Coder, key: &[u8]) -> bool {
    _ = coder.explain(key).to_string();
    let Ok(row) = coder.decode(key) else { return false };
    let (mut json, mut again) = (String::new(), Vec::new());
    assert_eq!(coder.encode(&row).unwrap(), key);
    if coder.decode_json(key, &mut json).is_ok() {
        coder.encode_json(&json, &mut again).unwrap();
        assert_eq!((json, &*again), (row.to_string(), key));
    }
    // A query finds the same end as the coder.
    assert_eq!(coder.all().matches(key), Ok(true));
    true
}

fn check(input: &[u8]) -> Option<()> {
    let newline = input.iter().position(|&byte| byte == b'\n')?;
    let (columns, rest) = (str::from_utf8(&input[..newline]).ok()?, &input[newline + 1..]);
    let coder = Coder::new(&columns.parse::<Schema>().ok()?).ok()?;
    round_trip(&coder, rest);
    let key = coder.encode(&Value::from_json(str::from_utf8(rest).ok()?).ok()?).ok()?;
    assert!(round_trip(&coder, &key));
    Some(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});
