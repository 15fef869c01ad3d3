//! The compact format, against bytes that were worked out from docs/format.md.

use schottky::{
    Builder, Collator, DecodeOwned, Decoder, ErrorKind, KeyFormat,
    Order::{AscNullsFirst, AscNullsLast, DescNullsLast},
    OrderedKey, OwnedField,
    types::*,
};
use schottky_tests::{built, every_type::parse, field_in, spaced_hex};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
    net::IpAddr,
};

#[track_caller]
fn check<K: DecodeOwned + PartialEq + Debug>(key: K, expected: &str) {
    let expected = spaced_hex(expected);
    assert_eq!(hex::encode(key.to_vec()), hex::encode(&expected));
    crate::sizes::check_every_room(&key);
    assert!(key.encoded_len() == expected.len() && K::MAX_LEN.is_none_or(|most| expected.len() <= most));
    assert_eq!(K::decode(&expected).unwrap(), key);
}

#[derive(OrderedKey, Debug, PartialEq)]
#[key(compact)]
struct One<T>(#[key(nulls_last)] T);

#[track_caller]
fn payload<T: OwnedField + PartialEq + Debug>(value: T, expected: &str) {
    assert_eq!(
        One::<T>::prefix_len(&[spaced_hex(expected), vec![0xff, 0]].concat(), 1),
        Ok(spaced_hex(expected).len())
    );
    check(One(value), expected);
}

#[track_caller]
fn refusal<T: OwnedField + Debug>(key: &str) -> (ErrorKind, usize) {
    let error = One::<T>::decode(&spaced_hex(key)).unwrap_err();
    (error.kind(), error.offset().unwrap())
}

#[test]
fn integers_take_the_fewest_bytes() {
    payload(239_u16, "ef");
    payload(240_u16, "f0 f0");
    payload(300_u32, "f1 012c");
    payload(u64::MAX, "f7 ffffffffffffffff");
    payload(1_u128 << 64, "f8 010000000000000000");
    payload(u128::MAX, &"ff".repeat(17));
    payload(111_i16, "ef");
    payload(112_i16, "f0 70");
    payload(-1_i32, "7f");
    payload(-112_i64, "10");
    payload(-113_i64, "0f 8f");
    payload(i128::MIN, &format!("00 80{}", "00".repeat(15)));
    payload((255_u8, -1_i8, 'é'), "ff 7f e9");
}

/// An integer's bytes, as docs/format.md gives them.
fn integer_bytes(number: i128, is_signed: bool, descends: bool) -> Vec<u8> {
    let (magnitude, zero) = (if number < 0 { !number } else { number }, if is_signed { 0x80 } else { 0 });
    let body: Vec<_> = magnitude.to_be_bytes().into_iter().skip_while(|&byte| byte == 0).collect();
    let bytes = if magnitude + zero < 0xf0 {
        vec![(magnitude + zero) as u8]
    } else {
        [vec![0xef + body.len() as u8], body].concat()
    };
    bytes.into_iter().map(|byte| if (number < 0) != descends { !byte } else { byte }).collect()
}

#[test]
fn integers_of_every_length_are_right_at_every_place_in_a_key() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact)]
    struct Ids(u32, #[key(desc)] i64, u64, i16);

    let edges = (0..8).flat_map(|bytes| [1_u64 << (8 * bytes), u64::MAX >> (8 * bytes)]);
    let edges: Vec<_> = edges.chain([0, 111, 112, 239, 240, !111, !112, !(1 << 63), 1 << 63]).collect();
    for (&a, &b, &c) in edges.iter().flat_map(|a| edges.iter().flat_map(move |b| [(a, b, a), (b, a, &0)])) {
        let ids = Ids(a as u32, b as i64, c, b as i16);
        let fields = [
            (ids.0.into(), false, false),
            (ids.1.into(), true, true),
            (ids.2.into(), false, false),
            (ids.3.into(), true, false),
        ];
        let key = fields.map(|(number, is_signed, descends)| integer_bytes(number, is_signed, descends)).concat();
        for room in [key.len(), Ids::MAX_LEN.unwrap(), 64] {
            let mut buffer = vec![0xa5; room];
            assert_eq!(ids.encode(&mut buffer).unwrap(), key);
            assert!(buffer[key.len()..].iter().all(|&byte| byte == 0xa5));
        }
        let mut appended = Vec::with_capacity(64);
        ids.append_to(&mut appended);
        assert_eq!((&appended, &ids.to_vec(), Ids::view(&key)._2()), (&key, &key, Ok(c)));
        assert!((0..key.len()).all(|len| Ids::decode(&key[..len]).unwrap_err().kind() == ErrorKind::Truncated));
        assert_eq!(Ids::decode(&[&key[..], &[0]].concat()).unwrap_err().kind(), ErrorKind::TrailingBytes);
        assert_eq!(Ids::decode(&key), Ok(ids));
    }
}

#[test]
fn each_type_has_its_payload() {
    payload(String::from("a\0\u{1}\u{2}"), "61 0100 0101 02 00");
    payload((Some(7_u8), None::<u8>, ()), "0307 04");
    payload(vec![Some(1_u16), None], "0301 04 00");
    payload(vec![(), ()], "03 03 00");
    payload([1_u16, 2], "01 02");
    payload([[(); 3]; 0], "");
    payload(BTreeSet::from([0_u8, 9]), "0300 0309 00");
    payload(BTreeMap::from([(String::from("a"), 1_i32)]), "03 6100 81 00");
    payload(parse::<Range<i32>>("[1,2)"), "01 018100 008200");
    payload(parse::<Array<i32>>("{7}"), "0387 00 81 81 81 81");
    payload(parse::<BitString>("101"), "a0 00 03");
    payload(parse::<IpPrefix>("10.200.0.1/9"), "04 0a800000 09 c80001");
    payload(parse::<Jsonb>(r#"{"a": [1]}"#), "07 01 6100 06 01 03 bf02");
    for (text, bytes) in [
        ("1", "bf02"),
        ("123.45", "c0 032f5a"),
        ("-0.5", "41 9b"),
        ("1e122", "fc 02"),
        ("1e124", "fd be 02"),
        ("1e-122", "82 02"),
        ("1e-123", "81 42 14"),
    ] {
        payload(parse::<Decimal>(text), bytes);
    }
    payload(jiff::civil::date(2000, 1, 3), "82");
    payload(jiff::civil::time(0, 0, 0, 300), "f1 012c");
    payload(jiff::civil::datetime(1969, 12, 31, 23, 59, 59, 5), "7f 05");
    payload(jiff::SignedDuration::new(-1, -2), "7f 7e");
    payload(std::time::Duration::new(300, 1), "f1012c 01");
    payload(parse::<std::net::SocketAddr>("10.0.0.1:80"), "00 04 0a000001 20 50");
}

#[test]
fn a_value_has_one_encoding() {
    use ErrorKind::*;
    let cases = [
        (refusal::<u16>("f0 ef"), (NotCanonical, 0)),
        (refusal::<u32>("f1 00ff"), (NotCanonical, 0)),
        (refusal::<u128>("f8 00ffffffffffffffff"), (NotCanonical, 0)),
        (refusal::<i32>("f0 6f"), (NotCanonical, 0)),
        (refusal::<i32>("0f 90"), (NotCanonical, 0)),
        (refusal::<u16>("f2 010000"), (OutOfDomain, 0)),
        (refusal::<i16>("f1 8000"), (OutOfDomain, 0)),
        (refusal::<i64>("08 7fffffffffffffff"), (OutOfDomain, 0)),
        (refusal::<char>("f1 d800"), (OutOfDomain, 0)),
        (refusal::<u32>("f1 01"), (Truncated, 2)),
        (refusal::<Option<u8>>("02"), (InvalidTag, 0)),
        (refusal::<Vec<u16>>("04 00"), (UnexpectedNull, 0)),
        (refusal::<Vec<u16>>("0301"), (Truncated, 2)),
        (refusal::<String>("61 0102 00"), (InvalidEscape, 2)),
        (refusal::<String>("61 01"), (TruncatedEscape, 2)),
        (refusal::<String>("61"), (MissingTerminator, 1)),
        (refusal::<BTreeSet<u8>>("0309 0309 00"), (NotCanonical, 2)),
        (refusal::<BTreeMap<u8, u8>>("030901 030802 00"), (NotCanonical, 3)),
        (refusal::<()>("00"), (TrailingBytes, 0)),
    ];
    for (index, (found, expected)) in cases.into_iter().enumerate() {
        assert_eq!(found, expected, "case {index}");
    }
    for key in ["00", "7f", "fd bd 02", "81 43 02", "fd 80 02", "bf c8", "bf 01 02", "bf 03 00", "bf 00", "bf 03"] {
        refusal::<Decimal>(key);
    }
    for key in ["04 0a800001 09 c80001", "04 0a000000 09 c80001", "04 0a000001 21", "05 0a000001 20"] {
        refusal::<IpPrefix>(key);
    }
    refusal::<IpAddr>("04 0a000000 1f 00");
    let error = One::<Option<u8>>::decode(&[2]).unwrap_err().to_string();
    assert_eq!(error, "field `0`, at byte 0: the tag is neither that of a value nor this field's tag for NULL");
}

#[derive(OrderedKey, Debug, PartialEq)]
#[key(compact, prefix = b"o")]
struct Object {
    tenant: u64,
    #[key(fixed)]
    hash: u64,
    #[key(raw)]
    path: String,
}

fn object(path: &str) -> Object {
    Object { tenant: 7, hash: 9, path: path.into() }
}

#[test]
fn fixed_and_raw_count_only_in_a_compact_key_and_raw_only_at_its_end() {
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Classic(Object);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent)]
    struct Id(u16);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact, fixed)]
    struct Edge(Id, #[key(desc, nulls_first)] Option<i16>, (u16,), [u16; 1], Range<i32>, bool, Date);

    check(object("a\0"), "6f 07 0000000000000009 6100");
    check(object(""), "6f 07 0000000000000009");
    check(One(object("a\0")), "6f 07 0000000000000009 61010000");
    assert_eq!(Classic(object("a")).to_vec(), schottky_tests::field_bytes(&object("a"), AscNullsLast));
    assert_eq!(Classic::decode(&Classic(object("a")).to_vec()), Ok(Classic(object("a"))));
    check(
        Edge(Id(1), Some(1), (1,), [1], parse("[1,)"), true, parse("2000-01-01")),
        "0001 037ffe 01 01 0101810001 01 80000000",
    );

    let key = object("a\0").to_vec();
    assert_eq!((Object::view(&key).hash(), Object::view(&key).path()), (Ok(9), Ok("a\0".into())));
    assert_eq!([0, 1, 2, 3].map(|fields| Object::prefix_len(&key, fields).unwrap()), [1, 2, 10, 12]);
    assert_eq!(Object::decode(&[&key[..], &[0xff]].concat()).unwrap_err().kind(), ErrorKind::InvalidUtf8);

    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact)]
    struct Lent<'a>(#[key(raw)] &'a [u8]);
    assert_eq!(Lent::decode_in(&[0, 1], &mut []), Ok(Lent(&[0, 1])));
}

#[test]
fn enums_and_literals_are_complemented_inside_a_descending_field() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact, fixed, prefix = b"e")]
    #[repr(u32)]
    enum Event {
        Start,
        Stop(#[key(prefix = b"/", desc, nulls_first)] Option<u16>) = 300,
    }
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact)]
    struct Log(#[key(desc, prefix = b"!", nulls_last)] Option<Event>);

    check(Event::Start, "65 00");
    check(Event::Stop(Some(1)), "65 f1012c 2f 03 fffe");
    check(Log(Some(Event::Stop(Some(1)))), "21 03 9a 0efed3 d0 fc 0001");
    check(Log(Some(Event::Stop(None))), "21 03 9a 0efed3 d0 fd");
    assert_eq!((Event::MAX_LEN, Log::MAX_LEN), (Some(8), Some(10)));
    assert_eq!(Event::decode(b"e\x01").unwrap_err().to_string(), "field `(rank)`, at byte 1: no variant has this rank");
}

#[test]
fn max_len_is_reached() {
    #[derive(OrderedKey)]
    #[key(compact, prefix = b"ab")]
    struct Bounded(
        u32,
        #[key(nulls_last, fixed)] Option<i64>,
        [u8; 3],
        [Option<u16>; 2],
        Range<i32>,
        std::time::Duration,
    );
    let longest =
        Bounded(u32::MAX, Some(0), [0; 3], [Some(256); 2], parse("[-2147483648,2147483647)"), std::time::Duration::MAX);
    assert_eq!((Bounded::MAX_LEN, longest.encoded_len()), (Some(56), 56));
    assert_eq!((One::<()>::MAX_LEN, Object::MAX_LEN), (Some(0), None));
}

#[test]
fn a_list_of_any_length_with_no_bytes_is_skipped_at_once() {
    assert_eq!(One::<[(); usize::MAX]>::prefix_len(&[], 1), Ok(0));
}

#[test]
fn a_collated_field_is_its_image_and_its_text() {
    for (name, text, image) in [
        ("bin", "a\0\u{1} ", "61 00ff 01 0000"),
        ("general1400_as_ci", "a", "000042 000000"),
        ("icu:und-u-ks-level1", "a", "2b 00"),
    ] {
        let collator: Collator = parse(name);
        let key = built(KeyFormat::Compact, &|builder| _ = builder.push_collated(text, collator, AscNullsLast));
        assert_eq!(key, [spaced_hex(image), field_in(KeyFormat::Compact, text, AscNullsLast)].concat(), "{name}");
    }
}

#[test]
fn by_hand() -> Result<(), schottky::Error> {
    let mut key = b"kept".to_vec();
    let mut builder = Builder::growing(&mut key, KeyFormat::Compact);
    builder.push_literal(b"o").push(&7_u64, AscNullsLast).push_fixed(&9_u64, AscNullsLast).push_raw("a\0");
    assert_eq!(builder.finish()?, object("a\0").to_vec());
    assert_eq!(key[..4], *b"kept");
    let mut decoder = Decoder::compact(&key[4..]);
    decoder.skip_literal(b"o")?;
    assert_eq!((decoder.read(AscNullsLast), decoder.read_fixed(AscNullsLast)), (Ok(7_u64), Ok(9_u64)));
    assert_eq!(decoder.clone().read_raw_in::<&str>(&mut [])?, "a\0");
    assert_eq!(decoder.read_raw::<String>()?, "a\0");
    decoder.finish()?;

    let mut buffer = [0; 16];
    let mut builder = Builder::compact(&mut buffer);
    builder.push_null(AscNullsFirst).nullable().push_nested(&[7, 8], DescNullsLast).push_nested(&[9], AscNullsLast);
    let key = builder.finish()?;
    assert_eq!(key, spaced_hex("02 03f8f7 09"));
    let mut decoder = Decoder::compact(key);
    assert!(decoder.skip_null(AscNullsFirst) && !decoder.skip_null(DescNullsLast));
    assert_eq!(decoder.read_nested(DescNullsLast, &mut [0; 9]).unwrap_err().kind(), ErrorKind::WrongFormat);
    assert_eq!(decoder.skip_collated(DescNullsLast).unwrap_err().kind(), ErrorKind::WrongFormat);
    assert_eq!(decoder.clone().read(DescNullsLast), Ok(Some((7_u8, 8_u8))));
    assert_eq!((decoder.read(DescNullsLast), decoder.read(AscNullsLast)), (Ok((7_u8, 8_u8)), Ok((9_u8,))));
    decoder.finish()
}

#[test]
fn a_builder_takes_raw_only_where_the_derive_does() {
    let refusal = |push: fn(&mut Builder<'_>)| {
        let mut key = Vec::new();
        let mut builder = Builder::growing(&mut key, KeyFormat::Compact);
        push(&mut builder);
        (builder.finish().unwrap_err().kind(), key)
    };
    let refused = (ErrorKind::MisplacedRaw, vec![]);
    assert_eq!(refusal(|builder| _ = builder.push_raw("ab").push(&7_u8, AscNullsLast)), refused);
    assert_eq!(refusal(|builder| _ = builder.push_raw("ab").push_literal(b"x")), refused);
    assert_eq!(refusal(|builder| _ = builder.nullable().push_raw("ab")), refused);
}
