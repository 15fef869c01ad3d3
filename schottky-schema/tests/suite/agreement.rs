//! The schema-driven coder and the derive agree byte for byte, on every type.

use crate::{coder_of, decode, encode, properties::assert_refused_or_kept};
use proptest::{
    collection::{btree_map, btree_set, vec},
    option,
    prelude::*,
    sample::Index,
    test_runner::TestRunner,
};
use schottky::{DecodeOwned, NotNullField, OrderedKey, OwnedField, types::*};
use schottky_schema::Coder;
use schottky_tests::{seeded, vectors};
use serde_json::{Value as Json, json};
use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fmt::Debug,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    num::NonZero,
    str::FromStr,
    time::{self as clock, SystemTime},
};

/// Checks the coder of `K`'s schema file against one key and the JSON that stands for it.
pub fn assert_agree<K: OrderedKey>(coder: &Coder, value: &K, row: &Json) -> Vec<u8> {
    let key = value.to_vec();
    assert_eq!(encode(coder, &row.to_string()).unwrap(), key, "{row}");
    assert_eq!(encode(coder, &decode(coder, &key).unwrap()).unwrap(), key);
    for (index, field) in coder.decode_fields(&key).unwrap().iter().enumerate() {
        assert_eq!(K::prefix_len(&key, index + 1), Ok(field.span.end));
    }
    key
}

/// Checks that the coder and the derive take damaged bytes alike, and find any fault at the same place.
pub fn assert_read_alike<K: DecodeOwned>(coder: &Coder, key: &[u8]) {
    let (derived, columns) = (K::decode(key).err(), coder.schema().to_string());
    // A schema has every year that the `time` crate can be built with.
    let has_more_years = columns.contains("instant(time)") || columns.contains("civil_date");
    if !(has_more_years && derived.is_some_and(|error| error.kind() == schottky::ErrorKind::OutOfDomain)) {
        let offset = coder.decode(key).err().map(|error| error.offset());
        assert_eq!(offset, derived.map(|error| error.offset()), "{key:02x?} as {columns}");
    }
    assert_refused_or_kept(coder, key);
}

/// Checks the writer and the reader against a key whose first three columns hold these values.
fn assert_columns_agree<T: OwnedField + NotNullField>(coder: &Coder, key: &[u8], first: &T, nullable: [&Option<T>; 2]) {
    let (mut written, mut copied, mut reader) = (Vec::new(), Vec::with_capacity(4096), coder.reader(key));
    let (mut writer, mut copier) = (coder.writer(&mut written), coder.writer(&mut copied));
    writer.push(first).unwrap();
    copier.push(&reader.read::<Option<T>>().unwrap()).unwrap();
    for value in nullable {
        writer.push(value).unwrap();
        match value {
            Some(_) => copier.push(&reader.read::<T>().unwrap()).unwrap(),
            None => reader.skip().and_then(|()| copier.push_null()).unwrap(),
        }
    }
    while let Ok(value) = reader.read_value() {
        writer.push_value(&value).and_then(|()| copier.push_value(&value)).unwrap();
    }
    reader.finish().and(writer.finish()).and(copier.finish()).unwrap();
    assert_eq!([&written, &copied], [key; 2]);
}

macro_rules! suite {
    ($($option:ident)?) => {
        /// A value in all four orders, and inside a descending record and a descending enum.
        #[derive(OrderedKey, Debug)]
        #[key(prefix = b"\0k" $(, $option)?)]
        pub struct Everywhere<T> {
            a: T,
            #[key(desc, nulls_first, prefix = b"\xff")]
            b: Option<T>,
            #[key(nulls_first)]
            c: Option<T>,
            #[key(desc)]
            d: (Option<T>, Vec<(T,)>),
            #[key(desc)]
            e: Choice<T>,
        }

        #[derive(OrderedKey, Debug)]
        #[key(prefix = b"e" $(, $option)?)]
        #[repr(u32)]
        pub enum Choice<T> {
            Nothing,
            Something(#[key(desc, prefix = b"\0")] T) = 256,
        }

        pub fn agree<T: Clone + Debug + OwnedField + NotNullField>(values: impl Strategy<Value = (T, Json)>)
        where
            Everywhere<T>: DecodeOwned,
            Choice<T>: DecodeOwned,
        {
            let (coder, enum_coder) = (coder_of::<Everywhere<T>>(), coder_of::<Choice<T>>());
            let property = |((value, json), present, place, byte): ((T, Json), [bool; 4], Index, u8)| {
                let maybe = |index: usize| present[index].then(|| value.clone());
                let maybe_json = |index: usize| present[index].then_some(&json);
                let choice = || maybe(3).map_or(Choice::Nothing, Choice::Something);
                let choice_json = maybe_json(3).map_or(json!("Nothing"), |json| json!({ "Something": [json] }));
                assert_agree(&enum_coder, &choice(), &choice_json);

                let d = (maybe(2), vec![(value.clone(),)]);
                let derived = Everywhere { a: value.clone(), b: maybe(0), c: maybe(1), d, e: choice() };
                let row = json!([json, maybe_json(0), maybe_json(1), [maybe_json(2), [[json]]], choice_json]);
                let mut key = assert_agree(&coder, &derived, &row);
                assert_columns_agree(&coder, &key, &derived.a, [&derived.b, &derived.c]);

                *place.get_mut(&mut key) = [0, 1, 0xff, byte][usize::from(byte % 4)];
                assert_read_alike::<Everywhere<T>>(&coder, &key);
                Ok(())
            };
            let cases = (values, any::<[bool; 4]>(), any::<Index>(), any::<u8>());
            TestRunner::new(seeded(24)).run(&cases, property).unwrap();
        }

        #[derive(OrderedKey)]
        $(#[key($option)])?
        struct Collated {
            #[key(collate = "uca1400_swedish_as_cs", desc)]
            a: String,
            #[key(collate = "uca1400_ai_ci", nondeterministic, nulls_first)]
            b: Option<String>,
            #[key(collate = "icu:de-u-co-phonebk")]
            c: String,
            #[key(collate = "icu:und-u-ks-level1", nondeterministic, desc)]
            d: String,
            #[key(collate = "general1400_as_ci", nondeterministic)]
            e: String,
            #[key(collate = "bin", nondeterministic)]
            f: String,
        }

        #[test]
        fn on_collated_text() {
            let coder = coder_of::<Collated>();
            proptest!(seeded(100), |(text in "(?s).{0,6} ?", present: bool, place: Index, byte: u8)| {
                let (t, b) = (|| text.clone(), present.then(|| text.clone()));
                let row = json!([text, b, text, text, text, text]);
                let mut key = assert_agree(&coder, &Collated { a: t(), b, c: t(), d: t(), e: t(), f: t() }, &row);
                *place.get_mut(&mut key) = byte;
                assert_refused_or_kept(&coder, &key);
            });
        }
    };
}
schottky_tests::in_each_format!(suite);

fn agree<T: Clone + Debug + OwnedField + NotNullField>(values: impl Strategy<Value = (T, Json)>)
where
    classic::Everywhere<T>: DecodeOwned,
    classic::Choice<T>: DecodeOwned,
    compact::Everywhere<T>: DecodeOwned,
    compact::Choice<T>: DecodeOwned,
{
    classic::agree(&values);
    compact::agree(&values);
}

fn displayed<T: ToString + Debug>(values: impl Strategy<Value = T>) -> impl Strategy<Value = (T, Json)> {
    values.prop_map(|value| {
        let text = json!(value.to_string());
        (value, text)
    })
}

fn hex_text(bytes: &[u8]) -> Json {
    json!(format!("\\x{}", hex::encode(bytes)))
}

/// The values of one of PostgreSQL's cases.
fn case<T: FromStr<Err: Debug> + Clone + Debug + 'static>(name: &str) -> impl Strategy<Value = (T, Json)> {
    let lines = vectors(&format!("postgres/{name}.jsonl"));
    let texts: Vec<_> = lines.iter().filter_map(|line| line["value"].as_str()).map(String::from).collect();
    prop::sample::select(texts).prop_map(|text| (text.parse().unwrap(), json!(text)))
}

#[test]
fn on_the_languages_own_types() {
    macro_rules! arbitrary {
        ($($type:ty),*) => {$(agree(displayed(any::<$type>()));)*};
    }
    arbitrary!(bool, char, u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, NonZero<i8>, IpAddr, Ipv4Addr, Ipv6Addr);
    agree(displayed(prop::num::f32::ANY));
    agree(displayed(prop::num::f64::ANY));
    agree(displayed("(?s).{0,6}"));
    agree(vec(any::<u8>(), 0..6).prop_map(|bytes| (bytes.clone(), hex_text(&bytes))));
    agree(any::<[u8; 2]>().prop_map(|bytes| (bytes, hex_text(&bytes))));
    agree(any::<[Option<i8>; 2]>().prop_map(|list| (list, json!(list))));
}

#[test]
fn on_the_value_types() {
    macro_rules! cases {
        ($($name:literal $type:ty),*) => {$(agree(case::<$type>($name));)*};
    }
    cases!("numeric" Decimal, "date" Date, "time" Time, "timetz" ZonedTime, "timestamptz_zones" Timestamp);
    cases!("interval" Interval, "uuid" Uuid, "macaddr" Mac48, "macaddr8" Mac64, "pg_lsn" Lsn, "inet" IpPrefix);
    cases!("cidr" Network, "varbit" BitString, "jsonb" Jsonb, "bytea" Token, "text_array" Array<String>);
    cases!("daterange" Range<Date>, "nummultirange" Multirange<Decimal>);
    agree(displayed(any::<i64>().prop_map(Duration::from_micros)));
}

#[test]
fn on_arrays_of_values_with_no_text() {
    let array = |(elements, lower): (Vec<Option<(i8, bool)>>, i8)| {
        let (lengths, lower_bounds) = ([2, elements.len() as i32 / 2], [1, lower.into()]);
        let json = json!({ "elements": elements, "lengths": lengths, "lower_bounds": lower_bounds });
        (Array::new(elements, &lengths, &lower_bounds).unwrap(), json)
    };
    agree((vec(option::of(any::<(i8, bool)>()), 4), any::<i8>()).prop_map(array));
}

#[test]
fn on_clocks_and_other_crates_types() {
    let instants = || (0..4_000_000_000_i64, 0..1_000_000_000).prop_map(|(s, ns)| jiff::Timestamp::new(s, ns).unwrap());
    let civil = || instants().prop_map(|instant| jiff::tz::Offset::UTC.to_datetime(instant));
    let since_epoch = |instant: jiff::Timestamp| clock::Duration::try_from(instant.as_duration()).unwrap();
    agree(displayed(instants()));
    agree(displayed(instants()).prop_map(|(instant, json)| (SystemTime::UNIX_EPOCH + since_epoch(instant), json)));
    agree(
        displayed(instants())
            .prop_map(|(instant, json)| (time::OffsetDateTime::UNIX_EPOCH + since_epoch(instant), json)),
    );
    agree(displayed(civil()));
    agree(displayed(civil().prop_map(|civil| civil.date())));
    agree(displayed(civil().prop_map(|civil| civil.time())));
    agree((any::<u64>(), 0..1_000_000_000_u32).prop_map(|(seconds, nanos)| {
        let text = format!("{:02}:{:02}:{:02}.{nanos:09}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        (clock::Duration::new(seconds, nanos), json!(text))
    }));
    agree((-59..60_i64, 0..1000_i64).prop_map(|(seconds, millis)| {
        let text = format!("{}00:00:{:02}.{millis:03}", if seconds < 0 { "-" } else { "" }, seconds.abs());
        (jiff::SignedDuration::from_millis(seconds * 1000 + if seconds < 0 { -millis } else { millis }), json!(text))
    }));
    agree(displayed((any::<i64>(), 0..28_u32).prop_map(|(digits, scale)| rust_decimal::Decimal::new(digits, scale))));
}

#[test]
fn on_sets_maps_and_reversed_values() {
    agree(btree_set(-2..2_i16, 0..4).prop_map(|set| (set.clone(), json!(set.iter().rev().collect::<Vec<_>>()))));
    agree(btree_map("[\0ab]{0,2}", any::<Option<u8>>(), 0..4).prop_map(|map| (map.clone(), json!(map))));
    agree(vec(any::<(bool, i8)>(), 0..3).prop_map(|pairs| {
        let map: BTreeMap<_, _> = pairs.into_iter().map(|(key, value)| (Reverse(key), Reverse(value))).collect();
        let json = json!(map.iter().map(|(key, value)| (key.0, value.0)).collect::<Vec<_>>());
        (map, json)
    }));
    agree(
        vec(any::<Option<u16>>(), 0..3)
            .prop_map(|list| (list.iter().copied().map(Reverse).collect::<Vec<_>>(), json!(list))),
    );
    agree(any::<i32>().prop_map(|number| (Reverse(Box::new(number)), json!(number))));
    agree((0..3_usize).prop_map(|len| (vec![[(); 2]; len], json!(vec![[[0; 0]; 2]; len]))));
}
