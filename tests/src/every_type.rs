//! One list of every field type with sample values, for the checks that must leave none out. The fuzzer uses it too.

use schottky::OrderedKey;

/// A key to nest.
#[derive(OrderedKey, Clone, Debug, PartialEq)]
#[key(prefix = b"n\0")]
pub struct Nested(#[key(desc)] pub String, #[key(nulls_first, prefix = b"\xff")] pub Option<u8>);

/// An enum with each kind of variant.
#[derive(OrderedKey, Clone, Debug, PartialEq)]
#[key(prefix = b"e")]
#[repr(u32)]
#[allow(missing_docs)]
pub enum Choice {
    Unit,
    Fields(#[key(desc, nulls_last)] Option<i16>, Nested) = 256,
}

macro_rules! collated {
    ($($name:ident $collation:literal)*) => {$(
        #[doc = $collation]
        #[derive(OrderedKey, Clone, Debug, PartialEq)]
        #[key(transparent)]
        pub struct $name(#[key(collate = $collation)] pub String);
    )*};
}
collated!(Padded "bin" Binary "nopad_bin" SimpleCase "general1400_as_ci" Czech "uca1400_czech_as_cs" Icu "icu:sv");

/// A value from its text form.
pub fn parse<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

/// Calls `$then!` with `name: Type = [values];` for each type. Entries are only ever added: the golden keys rest on them.
/// With `first`, it gives only the types of the first golden schema file.
#[macro_export]
macro_rules! every_type {
    (first $then:ident) => { $crate::every_type!(@ $then); };
    ($then:ident) => {
        $crate::every_type! { @ $then
            boxed: Box<u16> = [Box::new(258)];
            shared_text: ::std::sync::Arc<str> = ["a\u{1}".into()];
            reversed: ::std::cmp::Reverse<String> = [::std::cmp::Reverse("a".into())];
            reversed_list: Vec<Option<::std::cmp::Reverse<u16>>> = [vec![Some(::std::cmp::Reverse(300)), None]];
            unit: () = [()];
            set: ::std::collections::BTreeSet<u8> = [[].into(), [0, 255].into()];
            map: ::std::collections::BTreeMap<String, Option<i32>> = [[("a".into(), None), ("b".into(), Some(-200))].into()];
            socket: SocketAddr = ["10.0.0.1:80", "[2001:db8::1%3]:443"].map(parse);
            socket_v4: SocketAddrV4 = ["10.0.0.1:80"].map(parse);
            socket_v6: SocketAddrV6 = [SocketAddrV6::new(Ipv6Addr::LOCALHOST, 443, 2, 3)];
            time_utc: ::time::UtcDateTime = [::time::UtcDateTime::UNIX_EPOCH];
            time_duration: ::time::Duration = [::time::Duration::new(-1, -2)];
            jiff_duration: ::jiff::SignedDuration = [::jiff::SignedDuration::MIN, ::jiff::SignedDuration::new(0, -1)];
            wide_decimal: Decimal = ["1e122", "1e124", "-1e-122", "-1e-123"].map(parse);
        }
    };
    (@ $then:ident $($later:tt)*) => {
        use ::schottky::types::*;
        use ::std::{net::*, num::NonZero, time::UNIX_EPOCH};
        use $crate::every_type::*;

        $then! {
            bool: bool = [false, true];
            char: char = ['\0', '😀'];
            u8: u8 = [0, 255];
            u16: u16 = [258];
            u32: u32 = [16_909_060];
            u64: u64 = [u64::MAX - 1];
            u128: u128 = [1 << 100];
            i8: i8 = [-128, 1];
            i16: i16 = [-2];
            i32: i32 = [-2];
            i64: i64 = [-2];
            i128: i128 = [-2];
            nonzero: NonZero<i32> = [NonZero::<i32>::MIN];
            f32: f32 = [-1.5, 0.0, f32::NAN];
            f64: f64 = [f64::NEG_INFINITY, 1.5, f64::NAN];
            text: String = [String::new(), "a\0é".to_owned()];
            bytes: Vec<u8> = [vec![0, 255, 1]];
            byte_array: [u8; 3] = [[0, 255, 1]];
            tuple: (i8, Option<String>) = [(0, None), (1, Some("\0".to_owned()))];
            list: Vec<Option<u16>> = [vec![], vec![Some(255), None]];
            fixed_list: [bool; 2] = [[true, false]];
            nested: Nested = [Nested("a\0".into(), None), Nested(String::new(), Some(0))];
            enumeration: Choice = [Choice::Unit, Choice::Fields(Some(-1), Nested("b".into(), Some(255)))];
            decimal: Decimal = ["-Infinity", "-0.0120", "0", "1234567890123456789012345678901234567890e9", "NaN"].map(parse);
            date: Date = ["0044-03-15 BC", "infinity"].map(parse);
            time: Time = ["24:00:00"].map(parse);
            zoned_time: ZonedTime = ["01:02:03.5+05:30"].map(parse);
            timestamp: Timestamp = ["-infinity", "2026-03-01 08:30:00.000001"].map(parse);
            duration: Duration = [Duration::from_micros(-1)];
            interval: Interval = ["1 mon -1 days 00:00:01", "infinity"].map(parse);
            uuid: Uuid = ["00112233-4455-6677-8899-aabbccddeeff"].map(parse);
            mac48: Mac48 = ["08:00:2b:01:02:03"].map(parse);
            mac64: Mac64 = ["08:00:2b:01:02:03:04:05"].map(parse);
            lsn: Lsn = ["16/B374D848"].map(parse);
            ip_address: IpAddr = ["10.0.0.1", "::ffff:10.0.0.1"].map(parse);
            ipv4: Ipv4Addr = ["10.0.0.1"].map(parse);
            ipv6: Ipv6Addr = ["2001:db8::1"].map(parse);
            ip_prefix: IpPrefix = ["10.200.0.1/9"].map(parse);
            network: Network = ["2001:db8::/33"].map(parse);
            bit_string: BitString = ["", "101000001"].map(parse);
            array: Array<i32> = ["{}", "[0:1][1:1]={{1},{NULL}}"].map(parse);
            text_array: Array<String> = [r#"{a,""}"#].map(parse);
            range: Range<i32> = ["empty", "[1,5]", "(,)"].map(parse);
            date_range: Range<Date> = ["[2026-01-01,infinity]"].map(parse);
            decimal_range: Range<Decimal> = ["(1.5,2]"].map(parse);
            multirange: Multirange<i64> = ["{}", "{[1,2),[5,)}"].map(parse);
            jsonb: Jsonb = ["[]", r#"{"b": [null, true, false], "aa": -1.5, "c": "x"}"#].map(parse);
            token: Token = [Token::from(vec![0, 1])];
            system_time: ::std::time::SystemTime = [UNIX_EPOCH - ::std::time::Duration::new(1, 100)];
            elapsed: ::std::time::Duration = [::std::time::Duration::new(1, 2)];
            jiff_instant: ::jiff::Timestamp = [::jiff::Timestamp::constant(-1, -1)];
            jiff_date: ::jiff::civil::Date = [::jiff::civil::date(-9999, 1, 1)];
            jiff_time: ::jiff::civil::Time = [::jiff::civil::time(1, 2, 3, 4)];
            jiff_date_time: ::jiff::civil::DateTime = [::jiff::civil::datetime(1969, 12, 31, 1, 2, 3, 4)];
            time_instant: ::time::OffsetDateTime = [::time::OffsetDateTime::UNIX_EPOCH];
            time_date: ::time::Date = [::time::Date::from_ordinal_date(2026, 60).unwrap()];
            time_time: ::time::Time = [::time::Time::MAX];
            time_date_time: ::time::PrimitiveDateTime = [::time::Date::from_ordinal_date(1, 1).unwrap().midnight()];
            rust_decimal: ::rust_decimal::Decimal = [::rust_decimal::Decimal::new(-750, 2), ::rust_decimal::Decimal::MAX];
            uuid_crate: ::uuid::Uuid = [::uuid::Uuid::from_u128(258)];
            ulid: ::ulid::Ulid = [::ulid::Ulid::from(258_u128)];
            ipnet: ::ipnet::IpNet = ["10.200.0.1/9"].map(parse);
            bytes_crate: ::bytes::Bytes = [::bytes::Bytes::from_static(b"\0a")];
            padded: Padded = [Padded("a\0 ".into())];
            binary: Binary = [Binary("a\0 ".into())];
            simple_case: SimpleCase = [SimpleCase("åB ".into())];
            czech: Czech = [Czech("Chá漢 ".into())];
            icu: Icu = [Icu("Åsa".into())];
            $($later)*
        }
    };
}

/// A key of one nullable field in each order, in format 1 or `compact`.
#[macro_export]
macro_rules! keys_in_each_order {
    ($($format:ident)?) => {
        #[derive(::schottky::OrderedKey)]
        #[key($($format)?)]
        struct AscFirst<T>(#[key(asc, nulls_first)] Option<T>);
        #[derive(::schottky::OrderedKey)]
        #[key($($format)?)]
        struct AscLast<T>(#[key(asc, nulls_last)] Option<T>);
        #[derive(::schottky::OrderedKey)]
        #[key($($format)?)]
        struct DescFirst<T>(#[key(desc, nulls_first)] Option<T>);
        #[derive(::schottky::OrderedKey)]
        #[key($($format)?)]
        struct DescLast<T>(#[key(desc, nulls_last)] Option<T>);
    };
}
