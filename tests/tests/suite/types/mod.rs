//! The value types.

mod exact;
mod external;
mod go;
mod hostile;
mod parts;
mod postgres;
mod prefixes;
mod text;

use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use schottky::{
    __private::{ParseText, PrintText},
    KeyFormat, Order, OrderedKey, OwnedField,
};
use schottky_tests::{decoder, field_in, seeded};
use std::fmt::Debug;

fn parse<T: ParseText>(text: &str) -> T {
    T::parse_text(text).unwrap()
}

fn print(value: &impl PrintText) -> String {
    let mut text = String::new();
    value.print_text(&mut text).unwrap();
    text
}

/// The same `count` values every time.
fn drawn<S: Strategy>(count: usize, strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::new(seeded(1));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Reads a field of format 1 that must be the whole of `bytes`.
fn decode<T: OwnedField>(bytes: &[u8], order: Order) -> Result<T, schottky::Error> {
    decode_in(KeyFormat::Classic, bytes, order)
}

fn decode_in<T: OwnedField>(format: KeyFormat, bytes: &[u8], order: Order) -> Result<T, schottky::Error> {
    let mut decoder = decoder(format, bytes);
    let value = decoder.read(order)?;
    decoder.finish().map(|()| value)
}

/// Encodes a field by hand and in a derived key, and checks that the two agree, that skipping finds its end, and that
/// either way it decodes to a value with the same bytes. Gives the bytes and that value.
fn round_trip<T: OwnedField + Clone + Debug>(format: KeyFormat, value: &T, order: Order) -> (Vec<u8>, T) {
    let bytes = field_in(format, value, order);
    let decoded: T = decode_in(format, &bytes, order).unwrap_or_else(|error| panic!("{value:?}: {error}"));
    assert_eq!(field_in(format, &decoded, order), bytes, "{value:?}");

    macro_rules! derived {
        ($($attribute:ident),*) => {
            if format == KeyFormat::Compact { derived!([compact] [7] $($attribute),*) } else { derived!([] [0, 7] $($attribute),*) }
        };
        ([$($format:ident)?] $seven:tt $($attribute:ident),*) => {{
            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Key<T>(#[key($($attribute),*)] T, u8);

            let key = Key(value.clone(), 7).to_vec();
            assert_eq!(key, [&bytes[..], &$seven].concat(), "{value:?}");
            assert_eq!(Key::<T>::prefix_len(&key, 1), Ok(bytes.len()), "{value:?}");
            assert!(Key::<T>::MAX_LEN.is_none_or(|most| key.len() <= most), "{value:?}");
            Key::<T>::decode(&key).unwrap().0
        }};
    }
    let derived = match order {
        Order::AscNullsLast => derived!(asc, nulls_last),
        Order::DescNullsFirst => derived!(desc, nulls_first),
        // Each derived key takes long to compile, and the golden keys have one in every order.
        _ => return (bytes, decoded),
    };
    assert_eq!(format!("{derived:?}"), format!("{decoded:?}"));
    (bytes, decoded)
}

/// Calls `$check::<T>(case)` for each of PostgreSQL's cases that is one of our own types.
macro_rules! for_each_value_type {
    ($check:ident) => {{
        use schottky::types::*;
        for_each_value_type!($check;
            Decimal: "numeric", Date: "date", Time: "time", ZonedTime: "timetz", Timestamp: "timestamp",
            Timestamp: "timestamptz", Timestamp: "timestamptz_zones", Interval: "interval", Duration: "time",
            Uuid: "uuid", Mac48: "macaddr", Mac64: "macaddr8", Lsn: "pg_lsn", IpPrefix: "inet", Network: "cidr",
            BitString: "varbit", Token: "bytea", Jsonb: "jsonb", Array<i32>: "int4_array", Array<String>: "text_array",
            Array<Decimal>: "numeric_array", Range<i32>: "int4range", Range<i64>: "int8range", Range<Decimal>: "numrange",
            Range<Date>: "daterange", Range<Timestamp>: "tsrange", Range<Timestamp>: "tstzrange",
            Multirange<i32>: "int4multirange", Multirange<Decimal>: "nummultirange"
        );
    }};
    ($check:ident; $($type:ty: $case:literal),*) => { $($check::<$type>($case);)* };
}
use for_each_value_type;
