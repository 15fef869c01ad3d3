//! Damaged keys and damaged text.

use super::{decode, decode_in, drawn, for_each_value_type, parse, postgres::ranked, print};
use proptest::{prelude::any, sample::Index};
use schottky::{
    __private::{CivilDate, CivilDateTime, CivilTime, Instant, ParseText, PrintText},
    ErrorKind, Field, Order, OrderedKey, OwnedField,
    types::*,
};
use schottky_tests::{FORMATS, ORDERS, decoder, field_bytes, field_in, formats_and_orders};
use std::{fmt::Debug, sync::LazyLock};

/// Which sample to damage, where, how, and with what.
static DAMAGE: LazyLock<Vec<(Index, Index, u8, u8)>> = LazyLock::new(|| drawn(2400, any::<(Index, Index, u8, u8)>()));

fn damage<T: Copy>(sound: &[T], place: Index, how: u8, with: T) -> Vec<T> {
    let (before, after) = sound.split_at(place.index(sound.len() + 1));
    let past_one = after.get(1..).unwrap_or_default();
    match how % 8 {
        0 => before.to_vec(),
        1 => [before, past_one].concat(),
        2 => [before, &[with], after].concat(),
        3 => [before, &[with; 20], after].concat(),
        _ => [before, &[with], past_one].concat(),
    }
}

/// The short texts of a case that are values of `T`.
fn samples<T: ParseText>(case: &str) -> Vec<String> {
    let texts = ranked(case).into_iter().filter_map(|line| line.0);
    texts.filter(|text| text.len() < 200 && T::parse_text(text).is_ok()).collect()
}

macro_rules! for_each_type {
    ($check:ident) => {
        for_each_value_type!($check);
        for_each_value_type!($check;
            Instant: "timestamptz", CivilDate: "date", CivilTime: "time", CivilDateTime: "timestamp",
            std::time::Duration: "interval", std::time::SystemTime: "timestamptz", std::net::IpAddr: "inet",
            rust_decimal::Decimal: "numeric", jiff::Timestamp: "timestamptz", jiff::civil::DateTime: "timestamp",
            time::OffsetDateTime: "timestamptz", time::Date: "date", jiff::SignedDuration: "interval", Array<f64>: "numeric_array"
        );
    };
}

#[test]
fn a_damaged_key_is_refused_or_is_some_values_one_encoding() {
    fn check<T: OwnedField + ParseText + PrintText + Debug>(case: &str) {
        let values: Vec<T> = samples::<T>(case).iter().map(|text| parse(text)).collect();
        let mut accepted = 0;
        for (&(sample, place, how, byte), (format, order)) in DAMAGE.iter().zip(formats_and_orders().cycle()) {
            let byte = if how < 128 { [0, 1, 2, 0xfd, 0xfe, 0xff][usize::from(byte) % 6] } else { byte };
            let key = damage(&field_in(format, sample.get(&values), order), place, how, byte);
            let mut skipping = decoder(format, &key);
            let skipped = skipping.skip::<T>(order);
            match decode_in::<T>(format, &key, order) {
                Ok(value) => {
                    accepted += 1;
                    assert_eq!((skipped, skipping.remaining()), (Ok(()), 0), "{value:?}");
                    assert_eq!(field_in(format, &value, order), key, "{value:?}");
                    assert_eq!(field_in(format, &parse::<T>(&print(&value)), order), key, "{value:?}");
                }
                Err(error) => assert!(error.offset().unwrap() <= key.len()),
            }
        }
        assert!((1..DAMAGE.len()).contains(&accepted), "{case}");
    }
    for_each_type!(check);
}

#[test]
fn damaged_text_is_refused_or_prints_as_text_of_the_same_value() {
    fn check<T: Field + ParseText + PrintText>(case: &str) {
        let alphabet: Vec<char> = "0199-+.:/,=eETZ \"\\{}[]()u\0\n\u{e9}\u{1f980}".chars().collect();
        let (texts, mut accepted) = (samples::<T>(case), 0);
        for &(sample, place, how, byte) in &DAMAGE[..1500] {
            let sound: Vec<char> = sample.get(&texts).chars().collect();
            let text = String::from_iter(damage(&sound, place, how, alphabet[usize::from(byte) % alphabet.len()]));
            match T::parse_text(&text) {
                Ok(value) => {
                    accepted += 1;
                    let keys = [&value, &parse(&print(&value))].map(|value| field_bytes(value, Order::AscNullsLast));
                    assert_eq!(keys[0], keys[1], "{text}");
                }
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
            }
        }
        assert!((1..1500).contains(&accepted), "{case}");
    }
    for_each_type!(check);
}

/// Why the bytes of `parts` are not a `T`, which is the same in every format.
fn refusal<T: OwnedField + Debug>(parts: impl Field) -> ErrorKind {
    let order = Order::DescNullsLast;
    let [classic, compact] =
        FORMATS.map(|format| decode_in::<T>(format, &field_in(format, &parts, order), order).unwrap_err().kind());
    assert_eq!(classic, compact);
    classic
}

#[test]
fn containers_that_are_not_canonical_are_refused() {
    let range = |lower: i32, after_lower: u8, upper: i32, after_upper: u8| {
        (1_u8, (1_u8, (lower,), after_lower), (0_u8, (upper,), after_upper))
    };
    assert_eq!(field_bytes(&range(1, 0, 5, 0), ORDERS[0]), field_bytes(&parse::<Range<i32>>("[1,5)"), ORDERS[0]));
    let kinds = [
        refusal::<Range<i32>>(range(1, 1, 5, 0)),
        refusal::<Range<i32>>(range(1, 0, 5, 1)),
        refusal::<Range<i32>>(range(5, 0, 5, 0)),
        refusal::<Range<i32>>(range(6, 0, 5, 0)),
        refusal::<Multirange<i32>>(vec![range(1, 0, 3, 0), range(3, 0, 5, 0)]),
        refusal::<Multirange<i32>>(vec![range(7, 0, 9, 0), range(1, 0, 5, 0)]),
        refusal::<Multirange<i32>>(vec![(0_u8,)]),
        refusal::<Array<i32>>((vec![7], 2, 1, 1, 1)),
        refusal::<Array<i32>>((vec![7], 1, 1, 2, 1)),
        refusal::<Array<i32>>((vec![7], 1, 0)),
        refusal::<Array<i32>>((vec![7], 1, 1, 1, i32::MAX)),
        refusal::<Array<i32>>((Vec::<i32>::new(), 0, 1, 0, 1)),
        refusal::<BitString>((&[0b1100_0000_u8][..], 1_u64)),
        refusal::<BitString>((&[0_u8][..], u64::MAX)),
    ];
    assert_eq!(kinds, [ErrorKind::NotCanonical; 14]);
}

#[test]
fn a_count_one_past_its_limit_is_refused() {
    let mut a_billion_nanos = [0; 12];
    a_billion_nanos[8..].copy_from_slice(&1_000_000_000_u32.to_be_bytes());
    let key = field_bytes(&a_billion_nanos, ORDERS[0]);
    assert_eq!(decode::<std::time::Duration>(&key, ORDERS[0]).unwrap_err().kind(), ErrorKind::OutOfDomain);
    assert_eq!(refusal::<CivilTime>(86_400_000_000_000_u64), ErrorKind::OutOfDomain);
}

#[test]
fn a_decimal_with_a_spare_zero_is_not_canonical() {
    let sound = field_bytes(&parse::<Decimal>("1"), Order::AscNullsLast);
    let (head, [one, terminator]) = sound.split_last_chunk().unwrap();
    for digits in [[*one, one - 1], [one - 1, *one]] {
        let key = [head, &digits, &[*terminator]].concat();
        assert_eq!(decode::<Decimal>(&key, Order::AscNullsLast).unwrap_err().kind(), ErrorKind::NotCanonical);
    }
}

#[test]
fn jsonb_has_the_formats_bytes_and_no_others() {
    let json: Jsonb = parse(r#"{"bb": [], "c": [null, -1.50, "x", false, true], "bb": {}}"#);
    let expected = "00 0700000002 630000 0600000005 01 03017ffffffffdf9ff 02780000 04 05 62620000 0700000000";
    assert_eq!(hex::encode(field_bytes(&json, Order::AscNullsLast)), expected.replace(' ', ""));

    let refusal = |payload: &str| {
        let key = hex::decode(format!("00{payload}").replace(' ', "")).unwrap();
        decode::<Jsonb>(&key, Order::AscNullsLast).unwrap_err().kind()
    };
    for payload in ["0600000000", "0600000001 00", "0700000002 610000 01 610000 01", "0700000002 61610000 01 620000 01"]
    {
        assert_eq!(refusal(payload), ErrorKind::NotCanonical, "{payload}");
    }
    for payload in ["08", "0305", "0300", "0200ff0000"] {
        assert_eq!(refusal(payload), ErrorKind::OutOfDomain, "{payload}");
    }
    assert_eq!(refusal("06ffffffff 01"), ErrorKind::Truncated);
    assert_eq!(refusal(&"0600000001".repeat(100_000)), ErrorKind::TooDeep);
}

#[test]
fn jsonb_nests_128_deep() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    for format in FORMATS {
        assert_eq!(
            super::round_trip(format, &Some(parse::<Jsonb>(&nested(128))), ORDERS[2]).1.unwrap().to_string(),
            nested(128)
        );
    }
    for depth in [129, 100_000] {
        assert_eq!(nested(depth).parse::<Jsonb>().unwrap_err().kind(), ErrorKind::TooDeep);
    }
}

#[test]
fn a_fault_is_laid_to_its_own_field() {
    #[derive(OrderedKey)]
    struct Loose(Decimal, IpPrefix, Jsonb, std::net::IpAddr);
    #[derive(OrderedKey, Debug)]
    struct Strict(rust_decimal::Decimal, Network, Jsonb, std::net::Ipv4Addr);

    let at_fault = |a, b, c| {
        let key = Loose(parse(a), parse(b), parse(r#"{"a": [1]}"#), parse(c)).to_vec();
        Strict::decode(&key).err().map(|error| (error.kind(), error.field_index().unwrap()))
    };
    assert_eq!(at_fault("1.5", "10.0.0.0/8", "10.0.0.1"), None);
    assert_eq!(at_fault("NaN", "10.0.0.0/8", "10.0.0.1"), Some((ErrorKind::OutOfDomain, 0)));
    assert_eq!(at_fault("1.5", "10.0.0.1/8", "10.0.0.1"), Some((ErrorKind::OutOfDomain, 1)));
    assert_eq!(at_fault("1.5", "10.0.0.0/8", "::1"), Some((ErrorKind::OutOfDomain, 3)));
}
