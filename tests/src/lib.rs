//! What the tests share.

#[cfg(doctest)]
mod docs;
pub mod every_type;

use proptest::test_runner::{Config, RngSeed};
use schottky::{Builder, Field, Order};
use std::{cmp::Ordering, path::Path};

/// Every order.
pub const ORDERS: [Order; 4] = [Order::AscNullsFirst, Order::AscNullsLast, Order::DescNullsFirst, Order::DescNullsLast];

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

/// One field, through the builder. It checks on the way that the size is exact, that a short buffer is refused and left
/// alone, and that neither a dirty buffer nor a roomy one makes a difference.
pub fn field_bytes<T: Field + ?Sized>(value: &T, order: Order) -> Vec<u8> {
    let len = schottky::field_len(value);
    let build = |room: usize, dirt: u8| {
        let mut buffer = vec![dirt; room];
        let mut builder = Builder::new(&mut buffer);
        builder.push(value, order);
        (builder.finish().map(<[u8]>::len).map_err(|error| error.needed()), buffer)
    };
    assert_eq!(build(len - 1, 0x5a), (Err(Some(len)), vec![0x5a; len - 1]));
    let (written, exact) = build(len, 0x01);
    assert_eq!(written, Ok(len));
    let spare = 3 * len + 200;
    assert_eq!(build(len + spare, 0xfe), (Ok(len), [exact.clone(), vec![0xfe; spare]].concat()));
    exact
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
