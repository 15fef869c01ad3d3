//! The lines of the golden key files, as today's code makes them. The check on wasm32 uses this too.

use schottky::{DecodeOwned, OrderedKey};
use schottky_schema::{Coder, Schema};

/// The key in hex, once it is seen to decode, with its type and without.
fn stored<K: DecodeOwned>(key: K) -> String {
    fn through_the_coder(schema: &Schema, bytes: &[u8]) -> String {
        let coder = Coder::new(schema).unwrap();
        assert_eq!(coder.encode(&coder.decode(bytes).unwrap()).unwrap(), bytes);
        hex::encode(bytes)
    }
    let bytes = key.to_vec();
    assert_eq!(K::decode(&bytes).unwrap().to_vec(), bytes);
    through_the_coder(&Schema::of::<K>(), &bytes)
}

macro_rules! in_format {
    ($module:ident $(, $format:ident)?) => {
        mod $module {
            use super::*;

            crate::keys_in_each_order!($($format)?);

            #[derive(OrderedKey)]
            #[key($($format)?)]
            pub struct Lossy(#[key(collate = "uca1400_ai_ci", nondeterministic)] pub &'static str);

            pub fn keys<T: DecodeOwnedField>(value: Option<T>) -> Vec<String> {
                let value = || value.clone();
                vec![stored(AscFirst(value())), stored(AscLast(value())), stored(DescFirst(value())), stored(DescLast(value()))]
            }
        }
    };
}
in_format!(classic);
in_format!(compact, compact);

trait DecodeOwnedField: schottky::NotNullField + schottky::OwnedField + Clone {}

impl<T: schottky::NotNullField + schottky::OwnedField + Clone> DecodeOwnedField for T {}

/// A compact field that is not nullable, as it is and with `fixed`.
#[derive(OrderedKey)]
#[key(compact, prefix = b"k")]
struct Plain<T>(T);

#[derive(OrderedKey)]
#[key(compact, fixed, prefix = b"k")]
struct Fixed<T>(T);

fn line<T: DecodeOwnedField>(name: &str, value: Option<T>, is_compact: bool) -> String {
    let mut keys = if is_compact { compact::keys(value.clone()) } else { classic::keys(value.clone()) };
    if let Some(value) = value.filter(|_| is_compact) {
        keys.extend([stored(Plain(value.clone())), stored(Fixed(value))]);
    }
    format!("{name} {}", keys.join(" "))
}

macro_rules! golden {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        /// The lines for the types whose names are `wanted`.
        pub fn lines(is_compact: bool, wanted: impl Fn(&str) -> bool) -> Vec<String> {
            let mut lines = Vec::new();
            $(if wanted(stringify!($name)) {
                let values: [$type; _] = $values;
                lines.extend(values.into_iter().map(Some).chain([None]).map(|value| line(stringify!($name), value, is_compact)));
            })*
            let lossy = if is_compact { compact::Lossy("Áb ").to_vec() } else { classic::Lossy("Áb ").to_vec() };
            let after_icu = lines.iter().rposition(|line| line.starts_with("icu ")).map_or(0, |last| last + 1);
            lines.insert(after_icu, format!("nondeterministic {}", hex::encode(lossy)));
            lines
        }
    };
}
crate::every_type!(golden);
