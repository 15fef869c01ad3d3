//! The bytes of MariaDB and the Go library, and the order of PostgreSQL.

use super::{collator, field, key, total_key};
use schottky::Decoder;
use schottky_tests::{ORDERS, order_named, sql_order, unhex, vectors};
use serde_json::Value;
use sha2::{Digest, Sha256};

#[test]
fn weights_are_mariadbs_at_every_strength() {
    let lines = vectors("uca14/weights.jsonl");
    assert_eq!(lines.len(), 2688);
    for line in lines {
        let text = line["text"].as_str().unwrap();
        let tailoring = format!("_{}", line["tailoring"].as_str().unwrap()).replace("_root", "");
        for (strength, levels) in [("ai_ci", &[0][..]), ("as_ci", &[0, 1]), ("ai_cs", &[0, 2]), ("as_cs", &[0, 1, 2])] {
            // A space is in no contraction, so it joins copies into a text that takes several passes.
            for copies in [1, 9] {
                let level = |&level: &usize| {
                    let space = [[0x02, 0x09], [0, 0x20], [0, 0x02]][level];
                    [vec![unhex(&line["weights"][level]); copies].join(&space[..]), vec![0, 0]].concat()
                };
                let (name, text) = (format!("uca1400{tailoring}_nopad_{strength}"), vec![text; copies].join(" "));
                let mut buffer = vec![0; 20 * text.len() + 6];
                let expected: Vec<_> = levels.iter().flat_map(level).collect();
                assert_eq!(collator(&name).key(&text, &mut buffer).unwrap(), expected, "{name} {text:?}");
            }
        }
    }
}

#[test]
fn every_scalar_value_has_mariadbs_weights() {
    let (root, mut digest, mut buffer) = (collator("uca1400_nopad_as_cs"), Sha256::new(), [0; 64]);
    for c in '\0'..=char::MAX {
        digest.update(root.key(c.encode_utf8(&mut [0; 4]), &mut buffer).unwrap());
    }
    assert_eq!(hex::encode(digest.finalize()), "90e4454dc132c314ee324bb0027671023096677783d04d8b06201bcdcc90f7b7");
}

fn tsv(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().skip(1).map(|line| line.split('\t').collect())
}

fn chars(code_points: &str) -> String {
    code_points.split(' ').map(|hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap()).collect()
}

#[test]
fn every_tailored_entry_is_in_the_tables() {
    for row in tsv(include_str!("../../../../tools/uca-tables/data/tailorings-14.tsv")) {
        let image = key(collator(&format!("uca1400_{}_as_cs", row[0])), &chars(row[1]));
        assert_eq!(hex::encode_upper(image), row[2..].join("0000") + "0000", "{row:?}");
    }
}

#[test]
fn every_uppercase_is_in_the_tables() {
    let rows = tsv(include_str!("../../../../tools/uca-tables/data/simple-uppercase-14.tsv"));
    let uppercase: std::collections::BTreeMap<_, _> =
        rows.map(|row| (chars(row[0]).parse::<char>().unwrap(), chars(row[1]).parse::<char>().unwrap())).collect();
    let text: String = ('\0'..'\u{20000}').chain([char::MAX]).collect();
    let weights = text.chars().map(|c| u32::from(*uppercase.get(&c).unwrap_or(&c)) + 1).chain([0]);
    let expected: Vec<u8> = weights.flat_map(|weight| weight.to_be_bytes().into_iter().skip(1)).collect();
    let general = collator("general1400_as_ci");
    assert!(general.key(&text, &mut vec![0; expected.len()]).unwrap() == expected);
    assert!(schottky::__private::check_image(general, &expected).is_ok());
}

/// Checks a field of the Go library against `bytes`, and says whether it was a collated one.
fn check_go_field(line: &Value, bytes: &[u8]) -> bool {
    let collator = collator(match line["type"].as_str().unwrap() {
        "text_binary_pad" => "bin",
        "text_binary_nopad" => "nopad_bin",
        "text_simple_case" => "general1400_as_ci",
        _ => return false,
    });
    let (text, order, deterministic) =
        (line["value"].as_str(), order_named(&line["order"]), line["deterministic"] == true);
    assert_eq!(field(collator, deterministic, text, order), bytes, "{line}");
    let mut decoder = Decoder::new(bytes);
    match text {
        Some(text) if deterministic => {
            assert_eq!(total_key(collator, text), unhex(&line["decoded"]));
            assert_eq!(decoder.read_collated(collator, order).unwrap(), text);
        }
        _ => {
            assert!(text.is_none_or(|text| key(collator, text) == unhex(&line["decoded"])));
            decoder.skip_collated(order).unwrap();
        }
    }
    decoder.finish().unwrap();
    true
}

#[test]
fn fields_are_the_go_librarys() {
    assert_eq!(
        vectors("go/fields.jsonl").iter().filter(|line| check_go_field(line, &unhex(&line["hex"]))).count(),
        311
    );
    let mut keys = 0;
    for line in vectors("go/keys.jsonl") {
        let (key, mut start, mut collated) = (unhex(&line["hex"]), 0, false);
        for (field, end) in line["fields"].as_array().unwrap().iter().zip(line["boundaries"].as_array().unwrap()) {
            let end = end.as_u64().unwrap() as usize;
            collated |= check_go_field(field, &key[start..end]);
            start = end;
        }
        keys += usize::from(collated);
    }
    assert_eq!(keys, 22);
}

#[test]
fn keys_sort_as_postgresql_ranks() {
    let index: Vec<Value> = serde_json::from_str(include_str!("../../../vectors/postgres/index.json")).unwrap();
    let mut cases = 0;
    for case in index {
        let name = case["case"].as_str().unwrap();
        let (collator, deterministic) = match name {
            "bpchar_c" => (collator("bin"), false),
            _ if name.starts_with("icu_") => {
                (collator(&format!("icu:{}", case["collation"].as_str().unwrap())), case["deterministic"] == true)
            }
            _ => continue,
        };
        let lines = vectors(&format!("postgres/{name}.jsonl"));
        for order in [ORDERS[1], ORDERS[2]] {
            let mut keyed: Vec<_> = lines
                .iter()
                .map(|line| (field(collator, deterministic, line["value"].as_str(), order), line))
                .collect();
            keyed.sort_by(|a, b| a.0.cmp(&b.0));
            for ((a_key, a), (b_key, b)) in keyed.iter().zip(&keyed[1..]) {
                let rank = |line: &Value| line["value"].as_str().and(line["rank"].as_u64());
                assert_eq!(a_key.cmp(b_key), sql_order(rank(a), rank(b), order, |a, b| a.cmp(&b)), "{name}: {a} {b}");
            }
        }
        cases += 1;
    }
    assert_eq!(cases, 18);
}
