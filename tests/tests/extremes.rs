//! Whatever encodes must decode: each outside type at its ends. `.ci/run` repeats this with `time`'s `large-dates`.

use schottky::{DecodeOwned, OrderedKey};
use schottky_schema::{Coder, Schema};
use schottky_tests::in_each_format;
use std::{fmt::Debug, net::*, time::*};

fn check<K: DecodeOwned + PartialEq + Debug>(ascending: impl IntoIterator<Item = K>) {
    let (coder, mut last) = (Coder::new(&Schema::of::<K>()).unwrap(), Vec::new());
    for value in ascending {
        let key = value.to_vec();
        assert_eq!(K::decode(&key).as_ref(), Ok(&value));
        let row = coder.decode(&key).unwrap_or_else(|error| panic!("{value:?}: {error}"));
        assert_eq!(coder.encode(&row).unwrap(), key);
        assert!(last < key && K::MAX_LEN.is_none_or(|most| key.len() <= most), "{value:?}");
        last = key;
    }
}

macro_rules! suite {
    ($($format:ident)?) => {
        #[derive(OrderedKey, PartialEq, Debug)]
        #[key($($format)?)]
        struct Key<T>(T);

        #[test]
        fn extremes_of_time() {
            use time::{Date, Duration, PrimitiveDateTime, Time, UtcDateTime, UtcOffset};
            let years = [-10_000, -9999, 9999, 10_000].into_iter().flat_map(|year| Date::from_ordinal_date(year, 2));
            check([Date::MIN].into_iter().chain(years).chain([Date::MAX]).map(Key));
            check([Time::MIDNIGHT, Time::MAX].map(Key));
            check([PrimitiveDateTime::MIN, PrimitiveDateTime::MAX].map(Key));
            check([UtcDateTime::MIN, UtcDateTime::MAX].map(Key));
            check([Duration::MIN, Duration::MAX].map(Key));
            let east = UtcOffset::from_hms(25, 59, 59).unwrap();
            let at_each_offset = |local: PrimitiveDateTime| [east, UtcOffset::UTC, -east].map(|offset| Key(local.assume_offset(offset)));
            check([PrimitiveDateTime::MIN, PrimitiveDateTime::MAX].into_iter().flat_map(at_each_offset));
        }

        #[test]
        fn extremes_of_jiff() {
            use jiff::{SignedDuration, Timestamp, civil};
            check([Timestamp::MIN, Timestamp::MAX].map(Key));
            check([SignedDuration::MIN, SignedDuration::MAX].map(Key));
            check([civil::Date::MIN, civil::Date::MAX].map(Key));
            check([civil::Time::MIN, civil::Time::MAX].map(Key));
            check([civil::DateTime::MIN, civil::DateTime::MAX].map(Key));
        }

        #[test]
        fn extremes_of_the_others() {
            let farthest = Duration::from_secs(i64::MAX as u64);
            let times = [UNIX_EPOCH.checked_sub(farthest), Some(UNIX_EPOCH), UNIX_EPOCH.checked_add(farthest)];
            check(times.into_iter().flatten().map(Key::<SystemTime>));
            check([Duration::ZERO, Duration::MAX].map(Key));
            check([rust_decimal::Decimal::MIN, rust_decimal::Decimal::new(1, 28), rust_decimal::Decimal::MAX].map(Key));
            check([uuid::Uuid::nil(), uuid::Uuid::max()].map(Key));
            check([0, u128::MAX].map(ulid::Ulid::from).map(Key));
            let last = Ipv6Addr::from_bits(u128::MAX);
            check([IpAddr::from([0; 4]), Ipv4Addr::BROADCAST.into(), Ipv6Addr::UNSPECIFIED.into(), last.into()].map(Key));
            check([0, 127, 128].map(|len| Key(ipnet::Ipv6Net::new(last, len).unwrap())));
            check([0, 31, 32].map(|len| Key(ipnet::Ipv4Net::new(Ipv4Addr::BROADCAST, len).unwrap())));
            check([SocketAddr::from(([0; 4], 0)), SocketAddrV6::new(last, u16::MAX, u32::MAX, u32::MAX).into()].map(Key));
        }
    };
}
in_each_format!(suite);
