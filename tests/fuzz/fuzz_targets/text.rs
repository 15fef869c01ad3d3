//! Each `FromStr`, chosen by the first byte. What parses must print as text that parses to the same key, and that key
//! must decode.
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

fn check_decimal_ref(text: &str) {
    assert_eq!(DecimalRef::parse(text).is_ok(), text.parse::<Decimal>().is_ok());
}

fn check_collator(text: &str) {
    match text.parse::<Collator>() {
        Ok(collator) => assert_eq!(collator.name().to_string().parse::<Collator>().ok(), Some(collator)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

macro_rules! checks {
    ($($type:ty),*) => { &[check_decimal_ref, check_collator, $(check::<$type>),*] };
}

const CHECKS: &[fn(&str)] = checks! {
    Decimal, Date, Time, ZonedTime, Timestamp, Duration, Interval, Uuid, Mac48, Mac64, Lsn, IpPrefix, Network, BitString,
    Jsonb, Token, Array<i32>, Array<String>, Array<Vec<u8>>, Array<f64>, Array<Range<Date>>, Range<i32>, Range<Date>,
    Range<Decimal>, Range<Timestamp>, Multirange<i64>, Multirange<Decimal>
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [choice, text @ ..] = input
        && let Ok(text) = str::from_utf8(text)
    {
        CHECKS[usize::from(*choice) % CHECKS.len()](text);
    }
});
