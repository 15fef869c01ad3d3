//! Values that PostgreSQL printed and ranked.

use super::{decode, for_each_value_type, parse, print, round_trip};
use schottky::{
    __private::{ParseText, PrintText, parse_record, print_record},
    Order, OwnedField,
    types::DecimalRef,
};
use schottky_tests::{ORDERS, decoder, field_bytes, field_in, formats_and_orders, sql_order, vectors};
use std::{
    fmt::{Debug, Display},
    hash::{BuildHasher, Hash, RandomState},
    str::FromStr,
};

/// The texts of a case, each with its rank, in order and with NULL last.
pub fn ranked(case: &str) -> Vec<(Option<String>, u64)> {
    let lines = vectors(&format!("postgres/{case}.jsonl"));
    let mut lines: Vec<_> =
        lines.iter().map(|line| (line["value"].as_str().map(String::from), line["rank"].as_u64().unwrap())).collect();
    lines.sort_by_key(|line| line.1);
    lines
}

/// We print a timestamp in UTC, with no offset.
fn as_we_print(case: &str, text: &str) -> Option<String> {
    match case {
        "timestamptz_zones" => None,
        "timestamptz" | "tstzrange" => Some(text.replace("+00", "")),
        _ => Some(text.into()),
    }
}

fn check_with<T: Clone + Debug>(case: &str, parse: fn(&str) -> T, print: fn(&T) -> String)
where
    Option<T>: OwnedField,
{
    let lines = ranked(case);
    for (format, order) in formats_and_orders() {
        let key_of = |(text, rank): &(Option<String>, u64)| {
            let value = text.as_deref().map(parse);
            let (key, decoded) = round_trip(format, &value, order);
            if order == Order::DescNullsLast
                && let Some(text) = text
            {
                let printed = print(value.as_ref().unwrap());
                assert!(as_we_print(case, text).is_none_or(|text| text == printed), "{text} printed as {printed}");
                for text in [printed, print(&decoded.unwrap())] {
                    assert_eq!(field_in(format, &Some(parse(&text)), order), key, "{text}");
                }
            }
            (key, text.as_ref().map(|_| *rank), text.clone())
        };
        let mut keys: Vec<_> = lines.iter().map(key_of).collect();
        keys.sort();
        for (a, b) in keys.iter().zip(&keys[1..]) {
            let expected = sql_order(a.1, b.1, order, |a, b| a.cmp(&b));
            assert_eq!(a.0.cmp(&b.0), expected, "{case} {order}: {:?} and {:?}", a.2, b.2);
        }
    }
}

#[test]
fn value_types_sort_as_ranked_and_print_as_printed() {
    fn check<T: Clone + Debug + Display + FromStr<Err: Debug>>(case: &str)
    where
        Option<T>: OwnedField,
    {
        check_with::<T>(case, |text| text.parse().unwrap(), T::to_string);
    }
    for_each_value_type!(check);
}

#[test]
fn the_languages_types_do_too() {
    fn check<T: Clone + Debug + ParseText + PrintText>(case: &str)
    where
        Option<T>: OwnedField,
    {
        check_with::<T>(case, parse, print);
    }
    for_each_value_type!(check;
        bool: "bool", i16: "int2", i32: "int4", i64: "int8", f32: "float4", f64: "float8", String: "text_c",
        Vec<u8>: "bytea", bytes::Bytes: "bytea", uuid::Uuid: "uuid", ulid::Ulid: "uuid", ipnet::IpNet: "inet"
    );
}

#[test]
fn a_tuple_sorts_as_a_record() {
    check_with::<(Option<i32>, Option<String>)>(
        "record_int4_text",
        |text| {
            let fields = parse_record(text, 2, |_, field| Ok(field.to_owned())).unwrap();
            (fields[0].as_deref().map(parse), fields[1].clone())
        },
        |(number, text)| {
            let mut out = String::new();
            print_record([number.as_ref().map(print), text.clone()], &mut out, String::print_text).unwrap();
            out
        },
    );
}

#[test]
fn eq_ord_and_hash_agree_with_the_ranks() {
    fn check<T: Ord + Hash + Debug + ParseText + OwnedField>(case: &str) {
        let hasher = RandomState::new();
        let values: Vec<(T, u64)> =
            ranked(case).iter().filter_map(|(text, rank)| Some((parse(text.as_ref()?), *rank))).collect();
        for (index, (a, a_rank)) in values.iter().enumerate() {
            let decoded: T = decode(&field_bytes(a, Order::AscNullsLast), Order::AscNullsLast).unwrap();
            assert_eq!((&decoded, hasher.hash_one(&decoded)), (a, hasher.hash_one(a)));
            for (b, b_rank) in values[index..].iter().take(4).chain(values.iter().step_by(41)) {
                assert_eq!((a.cmp(b), a == b), (a_rank.cmp(b_rank), a_rank == b_rank), "{a:?} and {b:?}");
                assert_eq!(hasher.hash_one(a) == hasher.hash_one(b), a == b, "{a:?} and {b:?}");
            }
        }
    }
    for_each_value_type!(check);
}

#[test]
fn a_borrowed_decimal_is_the_owned_one_at_any_depth_with_no_scratch() {
    let hasher = RandomState::new();
    for text in ranked("numeric").iter().filter_map(|line| line.0.as_deref()) {
        let (borrowed, owned) = (DecimalRef::parse(text).unwrap(), parse::<schottky::types::Decimal>(text));
        assert_eq!(borrowed.to_string(), text);
        for (format, order) in formats_and_orders() {
            let (bare, nested) = (field_in(format, &borrowed, order), field_in(format, &(borrowed, 1_u8), order));
            assert_eq!((&bare, &nested), (&field_in(format, &owned, order), &field_in(format, &(&owned, 1_u8), order)));
            let from_bare: DecimalRef = decoder(format, &bare).read_in(order, &mut []).unwrap();
            let (from_nested, _): (DecimalRef, u8) = decoder(format, &nested).read_in(order, &mut []).unwrap();
            for decoded in [from_bare, from_nested] {
                assert_eq!((decoded, hasher.hash_one(decoded)), (borrowed, hasher.hash_one(borrowed)));
                assert_eq!(field_in(format, &decoded, order), bare);
                assert_eq!(field_bytes(&decoded, ORDERS[0]), field_bytes(&owned, ORDERS[0]));
            }
        }
    }
}
