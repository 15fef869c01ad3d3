//! Each `FromStr`. What parses must print as text that parses to the same key, and that key must decode.
#![no_main]

use schottky::{Collator, DecodeOwned, OrderedKey, types::*};
use std::{fmt::Display, str::FromStr};

#[derive(OrderedKey)]
struct Alone<T>(T);

fn check<T: FromStr<Err: Display> + Display + Eq>(text: &str)
where
    Alone<T>: DecodeOwned,
{
    match text.parse::<T>() {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(value) => {
            let printed = value.to_string();
            let value = Alone(value);
            let again = Alone(printed.parse::<T>().unwrap_or_else(|error| panic!("{error}")));
            assert_eq!(again.to_vec(), value.to_vec());
            assert!(Alone::decode(&value.to_vec()).unwrap().0 == value.0);
        }
    }
}

macro_rules! each {
    ($text:ident: $($type:ty),*) => { $(check::<$type>($text);)* };
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    each!(text: Decimal, Date, Time, ZonedTime, Timestamp, Duration, Interval, Uuid, Mac48, Mac64, Lsn, IpPrefix, Network);
    each!(text: BitString, Jsonb, Token, Array<i32>, Array<String>, Array<Vec<u8>>, Array<f64>, Array<Range<Date>>);
    each!(text: Range<i32>, Range<Date>, Range<Decimal>, Range<Timestamp>, Multirange<i64>, Multirange<Decimal>);
    assert_eq!(DecimalRef::parse(text).is_ok(), text.parse::<Decimal>().is_ok());
    match text.parse::<Collator>() {
        Ok(collator) => assert_eq!(collator.name().to_string().parse::<Collator>().ok(), Some(collator)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});
