//! The schema-driven coder. The input is a column list, a newline, and bytes that are tried as a key and as a row.
#![no_main]

use schottky::types::{Array, Decimal};
use schottky_schema::{Coder, Error, Schema, Value};

/// The key, column by column through the reader and the writer, as Rust values wherever one of these types fits.
fn copy(coder: &Coder, key: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut reader, mut copied) = (coder.reader(key), Vec::new());
    let mut writer = coder.writer(&mut copied);
    if let Ok(variant) = reader.read_variant() {
        writer.push_variant(variant)?;
    }
    while reader.clone().skip().is_ok() {
        macro_rules! copy_as {
            ($($type:ty),*) => {$(
                if let Ok(value) = reader.read::<Option<$type>>() {
                    writer.push(&value)?;
                    continue;
                }
            )*};
        }
        copy_as!(i32, String, Vec<u8>, Decimal, Vec<Option<String>>, (Option<i32>, String), Array<i32>);
        writer.push_value(&reader.read_value()?)?;
    }
    reader.finish().and_then(|()| writer.finish()).map(|()| copied)
}

fn round_trip(coder: &Coder, key: &[u8]) -> bool {
    _ = coder.explain(key).to_string();
    let copied = copy(coder, key);
    let Ok(row) = coder.decode(key) else { return false };
    // A key that was stored before its column had a limit decodes, and cannot be written again.
    if coder.schema().to_json().contains("\"schema_version\": 3") && coder.encode(&row).is_err() {
        return false;
    }
    assert_eq!(copied.unwrap(), key);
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
