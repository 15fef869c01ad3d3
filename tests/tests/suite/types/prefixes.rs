//! The value types in typed prefixes and ranges.

use super::{parse, postgres::ranked};
use schottky::{OrderedKey, types::*};
use std::net::Ipv4Addr;

/// Checks, for some values of a case, that a prefix and a range select the rows that the ranks say. `$pass` is how a
/// step takes the type.
macro_rules! check {
    ([$($format:ident)?] $type:ty, $case:literal, $($pass:tt)?) => {{
        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct Row {
            #[key(desc, nulls_first)]
            value: Option<$type>,
            id: u8,
        }

        let lines = ranked($case);
        let key = |text: &Option<String>| Row { value: text.as_deref().map(parse), id: 255 }.to_vec();
        let rows: Vec<_> = lines.iter().map(|(text, rank)| (key(text), text.as_ref().map(|_| *rank))).collect();
        let bounds: Vec<($type, u64)> =
            lines.iter().step_by(37).filter_map(|(text, rank)| Some((parse(text.as_ref()?), *rank))).collect();
        for (low, high) in bounds.iter().zip(&bounds[2..]) {
            let equal = Row::prefix().value(Some($($pass)? low.0)).range();
            let between = Row::prefix().value_in($($pass)? low.0..=$($pass)? high.0).range();
            for (key, rank) in &rows {
                assert_eq!(equal.contains(key), *rank == Some(low.1), $case);
                assert_eq!(between.contains(key), rank.is_some_and(|rank| (low.1..=high.1).contains(&rank)), $case);
            }
        }
    }};
    ($type:ty, $case:literal, $($pass:tt)?) => {
        check!([] $type, $case, $($pass)?);
        check!([compact] $type, $case, $($pass)?);
    };
}

#[test]
fn prefixes_and_ranges_select_by_rank() {
    check!(Date, "date",);
    check!(Interval, "interval",);
    check!(ZonedTime, "timetz",);
    check!(Uuid, "uuid",);
    check!(IpPrefix, "inet",);
    check!(Decimal, "numeric", &);
    check!(BitString, "varbit", &);
    check!(Jsonb, "jsonb", &);
    check!(Array<String>, "text_array", &);
    check!(Range<Date>, "daterange", &);
    check!(Multirange<i32>, "int4multirange", &);
}

#[test]
fn borrowed_and_outside_types_have_steps_and_views() {
    #[derive(OrderedKey)]
    struct Row<'a> {
        price: DecimalRef<'a>,
        #[key(desc)]
        host: Ipv4Addr,
        #[key(producer = "test", version = "1")]
        token: Token,
        body: bytes::Bytes,
    }

    let (price, host) = (DecimalRef::parse("7.50").unwrap(), Ipv4Addr::new(10, 0, 0, 1));
    let key = Row { price, host, token: Token::from(b"a\0b"), body: bytes::Bytes::from_static(b"xyz") }.to_vec();
    let step = || Row::prefix().price(DecimalRef::parse("75e-1").unwrap()).host(host);
    assert!(step().token_starts_with(&b"a\0"[..]).range().contains(&key));
    assert!(!step().token_starts_with(&b"b"[..]).range().contains(&key));
    assert!(step().token(&Token::from(b"a\0b")).body_starts_with(&b"xy"[..]).range().contains(&key));
    assert_eq!(Row::view(&key).body().unwrap(), b"xyz"[..]);
    assert_eq!(Row::view(&key).price_in(&mut []), Ok(price));
}
