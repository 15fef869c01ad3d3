//! What holds for any schema, and for any damage to a key, a row, a file or a column list.

use crate::{
    decode, encode, schema,
    strategies::{Choices, Type},
};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::TestRunner};
use schottky_schema::{Coder, Schema, Value};
use schottky_tests::seeded;
use std::cell::Cell;

fn choices() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 120)
}

fn key_type(choices: &[u8]) -> (Type, Schema, Coder) {
    let (ty, format) = Choices(choices.iter()).key(2);
    let schema = schema(&format!("{format}{}", ty.column_list()));
    let coder = Coder::new(&schema).unwrap();
    (ty, schema, coder)
}

fn rows(ty: &Type, choices: &[u8]) -> Vec<Value<'static>> {
    choices.chunks(20).map(|choices| Choices(choices.iter()).value(ty, false)).collect()
}

/// Asserts that keys sort as `ty` orders the rows that they hold.
fn assert_order(ty: &Type, keys: &[Vec<u8>], rows: &[Value]) {
    let position = |value: String, samples: &[&str]| samples.iter().position(|sample| *sample == value).unwrap();
    let ordered: Vec<_> = keys.iter().zip(rows).map(|(key, row)| (key, ty.bare(row, position))).collect();
    for (a, b) in ordered.iter().flat_map(|a| ordered.iter().map(move |b| (a, b))) {
        assert_eq!(a.0.cmp(b.0), a.1.cmp(&b.1), "{}", ty.column_list());
    }
}

#[test]
fn whenever_check_passes_old_keys_keep_their_values_and_their_order() {
    let safe_edits = Cell::new(0);
    let property = |(layout, data): (Vec<u8>, Vec<u8>)| {
        let (old_type, old, old_coder) = key_type(&layout);
        let old_rows = rows(&old_type, &data);
        let keys: Vec<_> = old_rows.iter().map(|row| old_coder.encode(row).unwrap()).collect();
        for (place, step) in (0..24).flat_map(|place| [(place, 1), (place, 255)]) {
            let mut edited = layout.clone();
            edited[place] = edited[place].wrapping_add(step);
            let (new_type, new, new_coder) = key_type(&edited);
            assert_eq!(new.changes_since(&old).is_empty(), new == old);
            if new != old && new.check(&old).is_ok() {
                safe_edits.set(safe_edits.get() + 1);
                let new_rows: Vec<_> = keys.iter().map(|key| new_coder.decode(key).unwrap()).collect();
                for ((old_row, new_row), key) in old_rows.iter().zip(&new_rows).zip(&keys) {
                    assert_eq!(old_type.bare(old_row, |text, _| text), new_type.bare(new_row, |text, _| text));
                    assert_eq!(&new_coder.encode(new_row).unwrap(), key);
                }
                assert_order(&new_type, &keys, &new_rows);
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(120)).run(&(choices(), choices()), property).unwrap();
    assert!(safe_edits.get() > 100, "only {} edits were safe", safe_edits.get());
}

pub type Damage = Vec<(Index, Index, u8)>;

pub fn damages() -> impl Strategy<Value = Vec<Damage>> {
    vec(vec(any::<(Index, Index, u8)>(), 1..3), 12)
}

/// Drops, replaces, copies or cuts off at some bytes.
pub fn damaged(bytes: &[u8], damage: &Damage) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for (place, source, byte) in damage {
        if !bytes.is_empty() {
            let (place, copied) = (place.index(bytes.len()), *source.get(&bytes));
            match byte % 5 {
                0 => drop(bytes.remove(place)),
                1 => bytes.insert(place, copied),
                2 => bytes[place] = copied,
                3 => bytes[place] = *byte,
                _ => bytes.truncate(place),
            }
        }
    }
    bytes
}

fn damaged_text(text: &str, damage: &Damage) -> String {
    String::from_utf8_lossy(&damaged(text.as_bytes(), damage)).into()
}

/// Asserts that `key` is explained to its last byte, and is refused or else comes back through JSON as it was.
pub fn assert_refused_or_kept(coder: &Coder, key: &[u8]) {
    let (decoded, explanation) = (decode(coder, key), coder.explain(key));
    assert_eq!(decoded.as_ref().err(), explanation.error());
    let table = explanation.to_string();
    let shown: String = table.lines().skip(1).flat_map(|line| line.chars().skip(8).take(23)).collect();
    assert_eq!(shown.replace([' ', '^'], ""), hex::encode(key), "{table}");
    match decoded {
        Ok(row) => assert_eq!(encode(coder, &row).unwrap(), key, "{row}"),
        Err(error) => assert!(error.offset().unwrap() <= key.len()),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn keys_sort_as_declared_and_decode_to_their_rows(layout in choices(), data in choices()) {
        let (ty, _, coder) = key_type(&layout);
        let rows = rows(&ty, &data);
        let keys: Vec<_> = rows.iter().map(|row| coder.encode(row).unwrap()).collect();
        assert_order(&ty, &keys, &rows);
        for (key, row) in keys.iter().zip(&rows) {
            assert_eq!(&coder.decode(key).unwrap(), row);
            assert_refused_or_kept(&coder, key);
        }
    }

    #[test]
    fn a_damaged_key_or_row_is_refused_or_kept(layout in choices(), data in choices(), damages in damages()) {
        let (ty, _, coder) = key_type(&layout);
        for (row, damage) in rows(&ty, &data).iter().cycle().zip(&damages) {
            assert_refused_or_kept(&coder, &damaged(&coder.encode(row).unwrap(), damage));
            if let Ok(key) = encode(&coder, &damaged_text(&row.to_string(), damage)) {
                assert_eq!(coder.encode(&coder.decode(&key).unwrap()).unwrap(), key);
            }
        }
    }

    #[test]
    fn a_row_is_json_just_when_serde_json_says_so(damages in damages()) {
        let rows = [r#"["a é", -0.50,null, 10,true]"#, r#"{"a": 0,"b":false , "":"\t"}"#, "[\"a\t\", 1]"];
        for text in damages.iter().flat_map(|damage| rows.map(|row| damaged_text(row, damage))) {
            let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
            assert_eq!(Value::from_json(&text).ok().map(|row| parse(&row.to_string()).unwrap()), parse(&text), "{text}");
        }
    }

    #[test]
    fn a_schema_survives_both_its_texts(layout in choices()) {
        let (_, original, _) = key_type(&layout);
        assert_eq!(Schema::from_json(&original.to_json()).unwrap(), original);
        assert_eq!(schema(&original.to_string()), original);
    }

    #[test]
    fn a_damaged_schema_is_refused_or_read_whole(layout in choices(), damages in damages()) {
        let (_, original, _) = key_type(&layout);
        let (file, list) = (original.to_json(), original.to_string());
        for damage in &damages {
            for read in [Schema::from_json(&damaged_text(&file, damage)), damaged_text(&list, damage).parse()] {
                match read {
                    Ok(read) => {
                        assert_eq!(Schema::from_json(&read.to_json()).unwrap(), read);
                        assert_eq!(read.fingerprint() == original.fingerprint(), read.changes_since(&original).is_empty());
                    }
                    Err(error) => assert!(!error.to_string().contains(char::is_control)),
                }
            }
        }
    }
}
