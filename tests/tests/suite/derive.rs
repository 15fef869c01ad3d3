//! The shapes and attributes that the derive takes, each against bytes that were worked out from the format.

use schottky::{Builder, Decode, DecodeOwned, Decoder, ErrorKind, KeyRange, Order, OrderedKey, prefix_upper_bound};
use std::{borrow::Cow, fmt::Debug, num::NonZero};

#[derive(OrderedKey, Debug, PartialEq)]
#[key(prefix = b"f")]
struct Flight {
    origin: String,
    #[key(desc, nulls_last)]
    delay: Option<i32>,
    carrier: String,
    number: u16,
}

fn flight() -> Flight {
    Flight { origin: "JFK".into(), delay: Some(61), carrier: "AA".into(), number: 7 }
}

fn bytes(spaced_hex: &str) -> Vec<u8> {
    hex::decode(spaced_hex.replace(' ', "")).unwrap()
}

#[track_caller]
fn check<K: DecodeOwned + PartialEq + Debug>(key: K, expected: &str) {
    let expected = bytes(expected);
    assert_eq!(hex::encode(key.to_vec()), hex::encode(&expected));
    assert_eq!(key.encoded_len(), expected.len());
    assert_eq!(key.encode(&mut vec![9; expected.len()]).unwrap(), expected);
    assert!(K::MAX_LEN.is_none_or(|most| expected.len() <= most));
    assert_eq!(K::decode(&expected).unwrap(), key);
}

#[test]
fn a_struct_is_its_literal_and_its_fields() {
    check(flight(), "66 004a464b0000 007fffffc2 0041410000 000007");
    for spare in 0..40 {
        let mut out = Vec::with_capacity(10 + spare);
        out.extend([1; 10]);
        flight().append_to(&mut out);
        assert_eq!(out, [vec![1; 10], flight().to_vec()].concat());
    }
}

#[test]
fn small_fixed_fields_fill_whole_and_partial_words() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(prefix = b"w")]
    struct Words<const N: usize>([u8; N], #[key(desc, nulls_first)] u16, #[key(prefix = b"/")] i8);
    check(Words([], 0x0102, -1), "77 00 01fefd 2f007f");
    check(Words([9], 0x0102, -1), "77 0009 01fefd 2f007f");
    check(Words([1, 2, 3, 4, 5, 6, 7], 0, 0), "77 0001020304050607 01ffff 2f0080");
    check(Words([1, 2, 3, 4, 5, 6, 7, 8], 0, 0), "77 000102030405060708 01ffff 2f0080");
    check(Words([1, 2, 3, 4, 5, 6, 7, 8, 9], 0, 0), "77 00010203040506070809 01ffff 2f0080");
}

#[test]
fn a_key_of_fixed_width_names_its_damage_too() {
    #[derive(OrderedKey, Debug)]
    #[key(prefix = b"k")]
    struct Two(u8, #[key(nulls_first, prefix = b"/")] u8);
    let error = |key| Two::decode(&bytes(key)).unwrap_err().to_string();
    assert_eq!(error("6b 0001 2f01"), "field `1`, at byte 5: the bytes end in the middle of a field");
    assert_eq!(error("6b 0001 2f0002"), "field `1`, at byte 4: the tag says NULL, but the field is not nullable");
    assert_eq!(error("6b 0001 2e0102"), "field `1`, at byte 3: the bytes are not the declared prefix");
    assert_eq!(error("6b 0001 2f0102 00"), "at byte 6: trailing bytes follow the last field");
}

#[test]
fn tuple_unit_and_generic_structs() {
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Pair(u8, #[key(desc, nulls_first, prefix = b"/")] Option<char>);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(prefix = b"meta")]
    struct Singleton;
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Generic<T, U = bool, const N: usize = 2>
    where
        T: Clone,
    {
        first: T,
        #[key(nulls_first)]
        second: Option<U>,
        third: [u8; N],
    }
    check(Pair(1, Some('a')), "0001 2f 01ffffff9e");
    check(Pair(1, None), "0001 2f 00");
    check(Singleton, "6d657461");
    check(Generic { first: -1_i8, second: Some(false), third: [0, 9] }, "007f 0100 000009");
    assert_eq!(Pair::view(&Pair(1, None).to_vec())._0(), Ok(1));
    assert_eq!(Pair::prefix()._0(1)._1(None).to_vec(), Pair(1, None).to_vec());
    assert_eq!(Generic::<i8>::prefix().first(-1).second(Some(false)).third(&[0, 9]).to_vec(), bytes("007f0100000009"));
}

#[derive(OrderedKey, Debug, PartialEq, Clone)]
#[repr(u32)]
enum Event {
    Start,
    Login {
        user: u8,
        #[key(desc)]
        place: String,
    } = 5,
    HTTPRequest(#[key(nulls_first)] Option<bool>),
    Type = Self::LAST,
}

impl Event {
    const LAST: u32 = u32::MAX;
}

#[test]
fn an_enum_is_its_rank_and_then_its_fields() {
    let login = Event::Login { user: 7, place: "a".into() };
    check(Event::Start, "00 00000000");
    check(login.clone(), "00 00000005 0007 009effff");
    check(Event::HTTPRequest(None), "00 00000006 00");
    check(Event::Type, "00 ffffffff");
    assert_eq!(Event::prefix().login().user(7).to_vec(), bytes("00 00000005 0007"));
    assert_eq!(Event::prefix().http_request()._0(Some(true)).to_vec(), bytes("00 00000006 0101"));
    assert!(Event::prefix().r#type().range().contains(&Event::Type.to_vec()));
    let ends: Vec<_> = (0..5).map(|fields| Event::prefix_len(&login.to_vec(), fields).ok()).collect();
    assert_eq!(ends, [Some(0), Some(5), Some(7), Some(11), None]);
    assert_eq!(
        Event::decode(&bytes("00 00000001")).unwrap_err().to_string(),
        "field `(rank)`, at byte 1: no variant has this rank"
    );

    #[derive(OrderedKey, Debug, PartialEq)]
    struct Log(#[key(desc)] Event, u8);
    let log = Log(login, 1);
    assert_eq!(Log::view(&log.to_vec())._1(), Ok(1));
    check(log, "00 fffffffa fff8 ff610000 0001");
}

#[test]
fn an_enums_literal_is_in_front_of_a_key_and_inside_a_field() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(prefix = b"e")]
    enum Side {
        Left = 1,
    }
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Outer(#[key(desc)] Side, bool);
    check(Side::Left, "65 00 00000001");
    check(Outer(Side::Left, true), "00 9a fffffffe 0001");
    assert_eq!((Side::MAX_LEN, Outer::MAX_LEN), (Some(6), Some(8)));
    assert_eq!(Outer::prefix_len(&Outer(Side::Left, true).to_vec(), 1), Ok(6));
}

#[test]
fn a_nested_key_is_escaped_and_keeps_its_own_attributes() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(prefix = b"\0")]
    struct Inner(#[key(desc)] u8);
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Outer(Inner, #[key(desc)] Inner, (u8, Option<u8>), Vec<u16>, [bool; 1]);
    check(
        Outer(Inner(255), Inner(1), (2, None), vec![3], [true]),
        "00 00ff00ff00ff 0000  00 ff00ff0001 ffff  00 00ff02 01 0000  00 00ff00ff03 0000  00 00ff01 0000",
    );
}

#[test]
fn a_transparent_newtype_is_its_field() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent)]
    struct Name(String);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent)]
    pub struct Wrapped {
        name: Name,
    }
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent)]
    struct Maybe(Option<u8>);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent)]
    struct Id<T>(T);
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Row(#[key(desc, nulls_last)] Option<Wrapped>, #[key(nulls_first)] Maybe, Id<u8>);

    check(Name("a".into()), "00610000");
    let row = Row(Some(Wrapped { name: Name("ab".into()) }), Maybe(None), Id(4));
    assert!(Row::prefix()._0_starts_with("a").range().contains(&row.to_vec()));
    assert!(Row::prefix()._0(None)._1_in(&Maybe(None)..).range().is_empty());
    assert!(!Row::prefix()._0(None)._1_in(&Maybe(Some(0))..).range().is_empty());
    check(row, "009e9dffff 00 0004");
}

#[test]
fn via_stores_a_foreign_type_and_reaches_inside_an_option() {
    #[derive(Debug, PartialEq)]
    struct Even(u8);
    impl From<&Even> for u8 {
        fn from(even: &Even) -> u8 {
            even.0
        }
    }
    impl TryFrom<u8> for Even {
        type Error = ();
        fn try_from(number: u8) -> Result<Self, ()> {
            number.is_multiple_of(2).then_some(Self(number)).ok_or(())
        }
    }
    type Alias = Option<Even>;
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Row {
        #[key(via = u8, desc)]
        a: Even,
        #[key(via = u8, nulls_first)]
        b: Option<Even>,
        #[key(via = u8, nulls_last)]
        c: Alias,
    }
    check(Row { a: Even(2), b: Some(Even(4)), c: None }, "00fd 0104 01");
    assert_eq!(Row::prefix().a(&Even(2)).b(Some(&Even(4))).c(None).to_vec(), bytes("00fd 0104 01"));
    assert!(Row::prefix().a(&Even(2)).b_in(&Even(4)..).range().contains(&bytes("00fd 0104 01")));
    let error = Row::decode(&bytes("00fd 0103 01")).unwrap_err();
    assert_eq!((error.kind(), error.field_name(), error.offset()), (ErrorKind::ConversionFailed, Some("b"), Some(2)));
}

#[derive(OrderedKey, Debug, PartialEq)]
struct File<'a, 'b> {
    tenant: u64,
    #[key(desc)]
    path: &'a str,
    name: &'b str,
    data: &'a [u8],
}

#[test]
fn borrowed_fields_come_from_the_key_where_they_can() {
    let file = File { tenant: 1, path: "/tmp", name: "näme", data: b"a\0b" };
    let key = file.to_vec();
    let mut scratch = [0; 7];
    let decoded = File::decode_in(&key, &mut scratch).unwrap();
    assert_eq!(decoded, file);
    assert!(key.as_ptr_range().contains(&decoded.name.as_ptr()));
    assert_eq!(File::view(&key).path_in(&mut [0; 4]), Ok("/tmp"));
    assert_eq!(File::view(&key).path_in(&mut [0; 3]).unwrap_err().needed(), Some(4));

    for room in 0..7 {
        let error = File::decode_in(&key, &mut vec![0; room]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ScratchTooSmall);
        assert_eq!(File::decode_in(&key, &mut vec![0; error.needed().unwrap()]).unwrap(), file);
    }
    assert_eq!(File::decode_in(&key, &mut [0; 6]).unwrap_err().needed(), Some(7));
}

#[test]
fn cow_decodes_both_ways() {
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Row<'a>(Cow<'a, str>, Cow<'a, [u8]>, Box<str>, Box<[u8]>);
    fn borrow<'a, K: Decode<'a>>(key: &'a [u8], scratch: &'a mut [u8]) -> K {
        K::decode_in(key, scratch).unwrap()
    }
    let row = Row("a".into(), vec![0].into(), "".into(), [1].into());
    let key = row.to_vec();
    assert!(matches!(borrow(&key, &mut [0; 1]), Row(Cow::Borrowed("a"), Cow::Borrowed([0]), ..)));
    check(row, "00610000 0000ff0000 000000 00010000");
}

#[test]
fn public_bounds_are_enough_to_nest_a_key() {
    #[derive(OrderedKey, Debug, PartialEq)]
    struct Versioned<K>(K, #[key(desc)] u8);
    fn round_trip<K: DecodeOwned>(key: K) -> K {
        Versioned::<K>::decode(&Versioned(key, 1).to_vec()).unwrap().0
    }
    assert_eq!(round_trip(flight()), flight());
}

#[test]
fn max_len_is_known_when_every_field_is_bounded() {
    #[derive(OrderedKey)]
    #[key(prefix = b"ab")]
    struct Bounded(u32, #[key(nulls_last, prefix = b"c")] Option<NonZero<i64>>, [u8; 3]);
    #[derive(OrderedKey)]
    struct Nested((u8,), [u16; 2]);
    const MOST: [Option<usize>; 4] = [Bounded::MAX_LEN, Nested::MAX_LEN, Flight::MAX_LEN, Event::MAX_LEN];
    assert_eq!(MOST, [Some(21), Some(22), None, None]);
    assert_eq!(Nested((0,), [0, 0]).encoded_len(), 22);
}

#[test]
fn view_and_prefix_len_find_each_field() {
    let key = flight().to_vec();
    let view = Flight::view(&key);
    assert_eq!((view.origin(), view.delay(), view.number()), (Ok("JFK".into()), Ok(Some(61)), Ok(7)));
    let ends: Vec<_> = (0..5).map(|fields| Flight::prefix_len(&key, fields).unwrap()).collect();
    assert_eq!(ends, [1, 7, 12, 17, 20]);
    let past_the_end = Flight::prefix_len(&key, 5).unwrap_err();
    assert_eq!((past_the_end.kind(), past_the_end.field_name()), (ErrorKind::NoSuchField, None));
    assert_eq!(Flight::prefix_len(&key[..12], 2), Ok(12));
    assert_eq!(Flight::prefix_len(&key[..11], 2).unwrap_err().field_name(), Some("delay"));
    assert_eq!(Flight::view(&key[..15]).number().unwrap_err().field_name(), Some("carrier"));
}

#[test]
fn awkward_field_names_win_at_their_own_step() {
    #[derive(OrderedKey)]
    struct Awkward<'a> {
        r#type: u8,
        range: u8,
        to_vec: u8,
        into: &'a str,
        into_in: u8,
    }
    let key = Awkward { r#type: 1, range: 2, to_vec: 3, into: "a", into_in: 4 }.to_vec();
    let step = Awkward::prefix().r#type(1);
    assert!(KeyRange::from(step).contains(&key));
    assert!(step.range(2).to_vec(3).into("a").range().contains(&key));
    assert_eq!(KeyRange::from(step.range_in(2..=2)), step.range(2).range());
    let view = Awkward::view(&key);
    assert_eq!((view.r#type(), view.into_in(), view.into_in_scratch(&mut [])), (Ok(1), Ok(4), Ok("a")));
}

#[test]
fn each_kind_of_damage_is_named_with_its_field_and_offset() {
    use ErrorKind::*;
    let cases = [
        ("", Truncated, None, 0),
        ("67", LiteralMismatch, None, 0),
        ("66", Truncated, Some("origin"), 1),
        ("66 02", InvalidTag, Some("origin"), 1),
        ("66 01", UnexpectedNull, Some("origin"), 1),
        ("66 004a", MissingTerminator, Some("origin"), 3),
        ("66 004a00", TruncatedEscape, Some("origin"), 4),
        ("66 004a0007", InvalidEscape, Some("origin"), 4),
        ("66 00c30000 01 000000 000007", InvalidUtf8, Some("origin"), 2),
        ("66 000000 007fff", Truncated, Some("delay"), 7),
        ("66 000000 01 000000 0000", Truncated, Some("number"), 10),
        ("66 000000 01 000000 000007 00", TrailingBytes, None, 11),
        ("66 000000 01 000000 000007 0000 000007", TrailingBytes, None, 11),
    ];
    for (key, kind, field, offset) in cases {
        let error = Flight::decode(&bytes(key)).unwrap_err();
        assert_eq!((error.kind(), error.field_name(), error.offset()), (kind, field, Some(offset)), "{key}");
    }
    assert!(size_of::<schottky::Error>() <= 32);
}

#[test]
fn a_short_buffer_is_left_as_it_was() {
    let mut buffer = [7; 19];
    let error = flight().encode(&mut buffer).unwrap_err();
    assert_eq!(error.to_string(), "the buffer is too small: 20 bytes are needed");
    assert_eq!(buffer, [7; 19]);
}

#[test]
fn by_hand() -> Result<(), schottky::Error> {
    let (mut buf, mut scratch, mut other_buf) = ([0; 64], [0; 8], [0; 16]);
    let mut builder = Builder::new(&mut buf);
    builder.push(&42i64, Order::AscNullsLast);
    let boundary = builder.len();
    builder.push("Ada", Order::DescNullsFirst).push(&None::<i32>, Order::AscNullsFirst);
    builder.push_null(Order::DescNullsLast).push_literal(b"/").push_nested(&[0, 7], Order::DescNullsLast);
    let key = builder.finish()?;
    assert_eq!(key, bytes("00800000000000002a 01be9b9effff 00 01 2f 00ff00f8ffff"));
    assert_eq!(prefix_upper_bound(&key[..boundary], &mut other_buf)?, Some(&bytes("00800000000000002b")[..]));

    let mut decoder = Decoder::new(key);
    assert!(!decoder.skip_null(Order::AscNullsLast));
    assert_eq!(decoder.read::<i64>(Order::AscNullsLast)?, 42);
    let short = decoder.read_in::<&str>(Order::DescNullsFirst, &mut [0; 2]).unwrap_err();
    assert_eq!((short.field_index(), short.needed(), decoder.position()), (Some(1), Some(3), 9));
    assert_eq!(decoder.read_in::<&str>(Order::DescNullsFirst, &mut scratch)?, "Ada");
    decoder.skip::<Option<i32>>(Order::AscNullsFirst)?;
    assert!(decoder.skip_null(Order::DescNullsLast));
    decoder.skip_literal(b"/")?;
    assert_eq!(decoder.clone().finish().unwrap_err().kind(), ErrorKind::TrailingBytes);
    assert_eq!(decoder.clone().read::<(u8,)>(Order::DescNullsLast)?, (7,));
    assert_eq!(decoder.read_nested(Order::DescNullsLast, &mut scratch)?, [0, 7]);
    assert_eq!(decoder.remaining(), 0);
    decoder.finish()
}

#[test]
fn a_builder_keeps_its_first_error_and_writes_no_more() {
    let mut buffer = [9; 6];
    let mut builder = Builder::new(&mut buffer);
    builder.push(&1_u8, Order::AscNullsLast).push(&1_u32, Order::AscNullsLast).push(&true, Order::AscNullsLast);
    assert_eq!(
        builder.finish().unwrap_err().to_string(),
        "field 1, at byte 2: the buffer is too small: 7 bytes are needed"
    );
    assert_eq!(buffer, [0, 1, 9, 9, 9, 9]);
}
