//! Keys and a schema file as a release wrote them. Users have stored the like, so these must hold for ever.

use schottky::{DecodeOwned, OrderedKey};
use schottky_schema::{Coder, Schema};
use schottky_tests::{every_type, keys_in_each_order};

const KEYS: &str = include_str!("../../golden/keys.txt");
const SCHEMA: &str = include_str!("../../golden/schema.json");

keys_in_each_order!();

/// The key in hex, once it is seen to decode, with its type and without.
fn stored<K: DecodeOwned>(key: K) -> String {
    let bytes = key.to_vec();
    assert_eq!(K::decode(&bytes).unwrap().to_vec(), bytes);
    let coder = Coder::new(&Schema::of::<K>()).unwrap();
    assert_eq!(coder.encode(&coder.decode(&bytes).unwrap()).unwrap(), bytes);
    hex::encode(bytes)
}

macro_rules! golden {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        fn lines() -> Vec<String> {
            let mut lines = Vec::new();
            $({
                let values: [$type; _] = $values;
                for value in values.into_iter().map(Some).chain([None]) {
                    let value = || Clone::clone(&value);
                    let keys = [stored(AscFirst(value())), stored(AscLast(value())), stored(DescFirst(value())), stored(DescLast(value()))];
                    lines.push(format!("{} {}", stringify!($name), keys.join(" ")));
                }
            })*
            lines
        }

        #[derive(OrderedKey)]
        struct EveryType {
            $($name: $type,)*
        }
    };
}
every_type!(golden);

#[derive(OrderedKey)]
struct Lossy(#[key(collate = "uca1400_ai_ci", nondeterministic)] &'static str);

#[test]
fn every_type_has_its_golden_keys_in_every_order() {
    let mut lines = lines();
    lines.push(format!("nondeterministic {}", hex::encode(Lossy("Áb ").to_vec())));
    let golden: Vec<_> = KEYS.lines().filter(|line| !line.starts_with('#')).collect();
    for (line, golden) in lines.iter().zip(&golden) {
        assert_eq!(line, golden);
    }
    assert_eq!(lines.len(), golden.len());
}

#[test]
fn the_golden_schema_file_still_opens() {
    let stored = Schema::from_json(SCHEMA).unwrap();
    assert_eq!(Schema::of::<EveryType>().changes_since(&stored).len(), 0);
    assert_eq!(stored.to_json(), SCHEMA.replace("\r\n", "\n"));
    assert_eq!(stored.fingerprint().to_string(), "0d782c30183df5c7e2fef83c6db1454eca2b75062a6ab4309977781ba637715b");
}
