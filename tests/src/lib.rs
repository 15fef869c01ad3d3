//! What the tests share.

#[cfg(doctest)]
mod docs;
pub mod every_type;

use proptest::test_runner::{Config, RngSeed};
use schottky::{Builder, Decoder, Field, KeyFormat, Order};
use std::{cmp::Ordering, path::Path};

/// Every order.
pub const ORDERS: [Order; 4] = [Order::AscNullsFirst, Order::AscNullsLast, Order::DescNullsFirst, Order::DescNullsLast];

/// Every format.
pub const FORMATS: [KeyFormat; 2] = [KeyFormat::Classic, KeyFormat::Compact];

/// Every order in every format.
pub fn formats_and_orders() -> impl Iterator<Item = (KeyFormat, Order)> + Clone {
    FORMATS.into_iter().flat_map(|format| ORDERS.map(|order| (format, order)))
}

/// Calls `$suite!` in a module for each format, which has it as `FORMAT`, with the word that chooses it in `#[key(..)]`.
#[macro_export]
macro_rules! in_each_format {
    ($suite:ident) => {
        $crate::in_each_format!($suite, classic, Classic,);
        $crate::in_each_format!($suite, compact, Compact, compact);
    };
    ($suite:ident, $module:ident, $format:ident, $($word:ident)?) => {
        mod $module {
            use super::*;

            #[allow(dead_code)]
            const FORMAT: ::schottky::KeyFormat = ::schottky::KeyFormat::$format;

            $suite!($($word)?);
        }
    };
}

/// A builder of this format.
pub fn builder(format: KeyFormat, buffer: &mut [u8]) -> Builder<'_> {
    if format == KeyFormat::Compact { Builder::compact(buffer) } else { Builder::new(buffer) }
}

/// A decoder of this format.
pub fn decoder(format: KeyFormat, key: &[u8]) -> Decoder<'_> {
    if format == KeyFormat::Compact { Decoder::compact(key) } else { Decoder::new(key) }
}

/// The bytes of hex digits that may have spaces among them.
pub fn spaced_hex(text: &str) -> Vec<u8> {
    hex::decode(text.replace(' ', "")).unwrap()
}

/// Settings under which a property test runs the same `cases` every time. `SCHOTTKY_SEED` chooses others.
pub fn seeded(cases: u32) -> Config {
    let seed = std::env::var("SCHOTTKY_SEED").map_or(2026, |seed| seed.parse().expect("SCHOTTKY_SEED is a number"));
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}

/// The lines of a JSON Lines file under `tests/vectors`.
pub fn vectors(file: &str) -> Vec<serde_json::Value> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("vectors").join(file);
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The order that a vector names.
pub fn order_named(name: &serde_json::Value) -> Order {
    let names = ["asc_nulls_first", "asc_nulls_last", "desc_nulls_first", "desc_nulls_last"];
    ORDERS[names.iter().position(|known| name == known).unwrap()]
}

/// The bytes of a vector's hex string.
pub fn unhex(text: &serde_json::Value) -> Vec<u8> {
    hex::decode(text.as_str().unwrap()).unwrap()
}

/// What `push` makes. It checks on the way that the size is exact, that a short buffer is refused and left alone, and that
/// neither a dirty buffer nor a roomy one makes a difference.
pub fn built(format: KeyFormat, push: &dyn Fn(&mut Builder<'_>)) -> Vec<u8> {
    let mut key = Vec::new();
    push(&mut Builder::growing(&mut key, format));
    let len = key.len();
    let build = |room: usize, dirt: u8| {
        let mut buffer = vec![dirt; room];
        let mut builder = builder(format, &mut buffer);
        push(&mut builder);
        (builder.finish().map(<[u8]>::len).map_err(|error| error.needed()), buffer)
    };
    if len > 0 {
        assert_eq!(build(len - 1, 0x5a), (Err(Some(len)), vec![0x5a; len - 1]));
    }
    assert_eq!(build(len, 0x01), (Ok(len), key.clone()));
    let spare = 3 * len + 200;
    assert_eq!(build(len + spare, 0xfe), (Ok(len), [key.clone(), vec![0xfe; spare]].concat()));
    key
}

/// One field, [`built`].
pub fn field_in<T: Field + ?Sized>(format: KeyFormat, value: &T, order: Order) -> Vec<u8> {
    built(format, &|builder| {
        builder.push(value, order);
    })
}

/// One field of format 1.
pub fn field_bytes<T: Field + ?Sized>(value: &T, order: Order) -> Vec<u8> {
    let bytes = field_in(KeyFormat::Classic, value, order);
    assert_eq!(schottky::field_len(value), bytes.len());
    bytes
}

/// How SQL compares two nullable values in `order`, given how `compare` ranks two values.
pub fn sql_order<T>(a: Option<T>, b: Option<T>, order: Order, compare: impl FnOnce(T, T) -> Ordering) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if order.is_descending() => compare(b, a),
        (Some(a), Some(b)) => compare(a, b),
        (a, b) if order.nulls_come_first() => a.is_some().cmp(&b.is_some()),
        (a, b) => b.is_some().cmp(&a.is_some()),
    }
}
