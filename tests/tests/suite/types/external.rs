//! The standard library's types and other crates', against their own order.

use super::{decode, drawn, parse, postgres::ranked, print, round_trip};
use proptest::prelude::{Strategy, any};
use schottky::{
    __private::{Domain, Instant, ParseText, PrintText, ScalarType},
    Order, OrderedKey, OwnedField,
    types::*,
};
use schottky_tests::{FORMATS, field_bytes, field_in, formats_and_orders};
use std::{
    fmt::Debug,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    time::{Duration as Elapsed, SystemTime, UNIX_EPOCH},
};

fn key(value: &impl schottky::Field) -> Vec<u8> {
    field_bytes(value, Order::AscNullsLast)
}

/// Checks that the values come back from their keys and their text, and that the keys sort as they do.
fn check<T: OwnedField + ParseText + PrintText + Ord + Clone + Debug>(values: impl IntoIterator<Item = T>) {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort();
    for (value, (format, order)) in values.iter().zip(formats_and_orders().cycle()) {
        assert_eq!((&round_trip(format, value, order).1, &parse(&print(value))), (value, value));
    }
    for (a, b) in values.iter().zip(&values[1..]) {
        for format in FORMATS {
            let key = |value| field_in(format, value, Order::AscNullsLast);
            assert_eq!(key(a).cmp(&key(b)), a.cmp(b), "{a:?} and {b:?}");
        }
    }
}

/// Counts of nanoseconds of every size within the limits, and the two limits, each with its neighbours.
fn nanos(least: i128, greatest: i128) -> impl Iterator<Item = i128> {
    let counts = drawn(150, (least..=greatest, 0..70).prop_map(|(count, shift)| count >> shift));
    let counts = counts.into_iter().chain([least, 0, greatest]);
    counts.flat_map(|count| count - 1..=count + 1).filter(move |count| (least..=greatest).contains(count))
}

fn system_time(nanos: i128) -> SystemTime {
    let distance = Elapsed::new((nanos.abs() / 1_000_000_000) as u64, (nanos.abs() % 1_000_000_000) as u32);
    if nanos < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }
}

#[test]
fn the_standard_librarys_types() {
    if cfg!(unix) {
        check(nanos(i128::from(i64::MIN) * 1_000_000_000, i128::from(i64::MAX) * 1_000_000_000).map(system_time));
    }
    check(
        drawn(200, any::<(u64, u32)>())
            .iter()
            .map(|&(a, b)| Elapsed::new(a >> (b % 64), b % 1_000_000_000))
            .chain([Elapsed::MAX]),
    );
    check(drawn(200, any::<IpAddr>()));
    check(drawn(100, any::<Ipv4Addr>()).into_iter().chain([Ipv4Addr::UNSPECIFIED]));
    check(drawn(100, any::<Ipv6Addr>()).into_iter().chain([Ipv6Addr::UNSPECIFIED]));
    assert_eq!(hex::encode(key(&system_time(-100))), "007fffffffffffffff3b9ac99c");
    assert_eq!(hex::encode(key(&Elapsed::new(2, 3))), "00000000000000000200000003");
}

#[test]
fn jiff_and_time_have_the_same_keys_and_keep_every_nanosecond() {
    let (least, greatest) = (jiff::Timestamp::MIN.as_nanosecond(), jiff::Timestamp::MAX.as_nanosecond());
    let pairs = nanos(least, greatest).map(|nanos| {
        (
            jiff::Timestamp::from_nanosecond(nanos).unwrap(),
            time::OffsetDateTime::from_unix_timestamp_nanos(nanos).unwrap(),
        )
    });
    let pairs: Vec<_> = pairs.collect();
    let civil = |instant| jiff::tz::Offset::UTC.to_datetime(instant);
    for &(a, b) in &pairs {
        assert_eq!(key(&a), key(&b));
        assert!(!cfg!(unix) || key(&a) == key(&system_time(a.as_nanosecond())));
        assert_eq!(key(&b), key(&b.to_offset(time::UtcOffset::from_hms(-3, -30, 0).unwrap())));
        assert_eq!(key(&civil(a)), key(&time::PrimitiveDateTime::new(b.date(), b.time())));
        assert_eq!((key(&civil(a).date()), key(&civil(a).time())), (key(&b.date()), key(&b.time())));
    }
    use jiff::civil;
    check(pairs.iter().map(|pair| pair.0));
    check(pairs.iter().map(|pair| civil(pair.0)).chain([civil::DateTime::MIN, civil::DateTime::MAX]));
    check(pairs.iter().map(|pair| civil(pair.0).date()).chain([civil::Date::MIN, civil::Date::MAX]));
    check(pairs.iter().map(|pair| civil(pair.0).time()).chain([civil::Time::MIN, civil::Time::MAX]));
    check(pairs.iter().map(|pair| pair.1).chain(ends_of_time()));
    check([time::PrimitiveDateTime::MIN, time::PrimitiveDateTime::MAX]);
    check([time::Date::MIN, time::Date::MAX]);
    check([time::Time::MIDNIGHT, time::Time::MAX]);
    assert_eq!(key(&civil::date(2026, 3, 1)), key(&parse::<Date>("2026-03-01")));
}

#[test]
fn signed_durations_and_utc_instants() {
    let counts: Vec<_> = nanos(jiff::SignedDuration::MIN.as_nanos(), jiff::SignedDuration::MAX.as_nanos())
        .chain([-1_000_000_000, -999_999_999])
        .collect();
    let parts = || counts.iter().map(|count| ((count / 1_000_000_000) as i64, (count % 1_000_000_000) as i32));
    check(parts().map(|(seconds, nanos)| jiff::SignedDuration::new(seconds, nanos)));
    check(parts().map(|(seconds, nanos)| time::Duration::new(seconds, nanos)));
    assert!(
        parts().all(|(seconds, nanos)| key(&jiff::SignedDuration::new(seconds, nanos))
            == key(&time::Duration::new(seconds, nanos)))
    );
    for (seconds, nanos) in [(1_i64, -1_i32), (-1, 1), (0, 1_000_000_000), (0, -1_000_000_000)] {
        let bytes = [&key(&seconds)[..], &key(&nanos)[1..]].concat();
        assert!(decode::<time::Duration>(&bytes, Order::AscNullsLast).is_err(), "{seconds} {nanos}");
    }

    let [least, greatest] =
        [time::UtcDateTime::MIN, time::UtcDateTime::MAX].map(time::UtcDateTime::unix_timestamp_nanos);
    let instants: Vec<_> =
        nanos(least, greatest).map(|nanos| time::UtcDateTime::from_unix_timestamp_nanos(nanos).unwrap()).collect();
    assert!(instants.iter().all(|&instant| key(&instant) == key(&time::OffsetDateTime::from(instant))));
    check(instants);
}

/// The first and the last instant of `time`, which have no date in UTC.
fn ends_of_time() -> [time::OffsetDateTime; 2] {
    let east = time::UtcOffset::from_hms(25, 59, 59).unwrap();
    [time::PrimitiveDateTime::MIN.assume_offset(east), time::PrimitiveDateTime::MAX.assume_offset(-east)]
}

#[test]
fn a_domain_is_what_its_type_can_decode() {
    let ends = [jiff::Timestamp::MIN, jiff::Timestamp::MAX].map(|end| end.as_nanosecond());
    let ends = ends.into_iter().chain(ends_of_time().map(|end| end.unix_timestamp_nanos()));
    let far = [i64::MIN, i64::MAX].map(|seconds| i128::from(seconds) * 1_000_000_000);
    for nanos in ends.flat_map(|end| end - 1..=end + 1).chain(far) {
        let seconds = key(&(nanos.div_euclid(1_000_000_000) as i64));
        let bytes = [&seconds[..], &(nanos.rem_euclid(1_000_000_000) as u32).to_be_bytes()].concat();
        let instant: Instant = decode(&bytes, Order::AscNullsLast).unwrap();
        assert_eq!(instant.is_in(Domain::Jiff), decode::<jiff::Timestamp>(&bytes, Order::AscNullsLast).is_ok());
        // The domain is that of a build with `large-dates`, since any build's keys may be stored.
        assert_eq!(instant.is_in(Domain::Time), !far.contains(&nanos));
        let [first, last] = ends_of_time().map(|end| end.unix_timestamp_nanos());
        assert_eq!(
            decode::<time::OffsetDateTime>(&bytes, Order::AscNullsLast).is_ok(),
            (first..=last).contains(&nanos)
        );
    }
    let edges = ["79228162514264337593543950335", "79228162514264337593543950336", "1e28", "1e29", "1e-28", "1e-29"];
    for text in ranked("numeric").into_iter().filter_map(|line| line.0).chain(edges.map(String::from)) {
        let ours: Decimal = parse(&text);
        let theirs = decode::<rust_decimal::Decimal>(&key(&ours), Order::AscNullsLast).ok();
        let canonical = decode::<Decimal>(&key(&ours), Order::AscNullsLast).unwrap().to_string();
        assert_eq!(theirs, rust_decimal::Decimal::from_str_exact(&canonical).ok(), "{text}");
        assert_eq!((ours.is_in(Domain::RustDecimal), ours.try_into().ok()), (theirs.is_some(), theirs), "{text}");
    }
}

#[test]
fn a_clock_reaches_postgresqls_types_exactly_or_by_asking_to_truncate() {
    let exact = jiff::Timestamp::from_nanosecond(-1000).unwrap();
    let finer = jiff::Timestamp::from_nanosecond(-1).unwrap();
    let expected: Timestamp = parse("1969-12-31 23:59:59.999999");
    assert_eq!((exact.try_into(), Timestamp::truncate_from(finer)), (Ok(expected), Ok(expected)));
    assert_eq!(
        (Timestamp::round_up_from(exact), Timestamp::round_up_from(finer)),
        (Ok(expected), Ok(parse("1970-01-01")))
    );
    assert_eq!((expected.try_into(), expected.try_into()), (Ok(exact), Ok(system_time(-1000))));
    assert!(Timestamp::try_from(finer).unwrap_err().to_string().contains("59.999999999+00`: the type holds whole"));
    assert!(
        Timestamp::truncate_from(jiff::Timestamp::MIN).is_err() && SystemTime::try_from(Timestamp::INFINITY).is_err()
    );
    assert!(Date::try_from(time::Date::MIN).is_err() && time::Date::try_from(Date::INFINITY).is_err());
    assert!(Time::try_from(time::Time::MAX).is_err() && time::Time::try_from(parse::<Time>("24:00:00")).is_err());
    assert_eq!(Duration::try_from(Elapsed::from_millis(3)), Ok(Duration::from_micros(3000)));
    assert!(
        Duration::try_from(Elapsed::from_nanos(1)).is_err() && Elapsed::try_from(Duration::from_micros(-1)).is_err()
    );
}

#[test]
fn postgresqls_types_convert_back_exactly() {
    let moment = jiff::civil::datetime(1999, 12, 31, 23, 59, 59, 999_999_000);
    assert_eq!(parse::<Timestamp>("1999-12-31 23:59:59.999999").try_into(), Ok(moment));
    assert_eq!(parse::<Date>("1999-12-31").try_into(), Ok(moment.date()));
    assert_eq!(parse::<Time>("23:59:59.999999").try_into(), Ok(moment.time()));
    assert_eq!(Duration::from_micros(3000).try_into(), Ok(Elapsed::from_millis(3)));
}

#[test]
fn rust_decimal_has_the_keys_of_its_text() {
    use rust_decimal::Decimal as Theirs;
    let parts = drawn(600, (-(1_i128 << 96) + 1..1 << 96, 0..97, 0..29_u32, 0..29_u32));
    let values = parts.into_iter().map(|(units, shift, zeros, scale)| {
        let round = if shift % 2 == 0 { 10_i128.pow(zeros) } else { 1 };
        Theirs::from_i128_with_scale((units >> shift) / round * round, scale)
    });
    let values: Vec<_> = values.chain([Theirs::MIN, Theirs::MAX, Theirs::new(75, 1), Theirs::new(750, 2)]).collect();
    for value in &values {
        let ours: Decimal = parse(&value.to_string());
        assert_eq!((key(value), Decimal::from(*value).to_string()), (key(&ours), value.to_string()));
        assert_eq!(Theirs::try_from(ours).unwrap().to_string(), value.to_string());
    }
    check(values);
    assert_eq!(key(&-Theirs::ZERO), key(&Theirs::ZERO));
    let padded = parse::<Decimal>("800000000000000000000000000.000");
    assert_eq!(Theirs::try_from(padded).unwrap().to_string(), "800000000000000000000000000.0");
}

#[test]
fn the_longest_key_of_a_bounded_type_is_its_max_len() {
    #[derive(OrderedKey)]
    struct Longest(Ipv4Addr, ipnet::Ipv4Net, IpAddr, Network, rust_decimal::Decimal);

    let longest =
        Longest(parse("0.0.0.0"), parse("0.0.0.0/32"), parse("::"), parse("::/128"), rust_decimal::Decimal::MAX);
    assert_eq!(Longest::MAX_LEN, Some(longest.encoded_len()));

    #[derive(OrderedKey)]
    #[key(compact)]
    struct Compact(ipnet::Ipv4Net, Network, rust_decimal::Decimal);
    let longest = Compact(parse("0.0.0.0/0"), parse("::/0"), rust_decimal::Decimal::MAX);
    assert_eq!(Compact::MAX_LEN, Some(longest.encoded_len()));
}
