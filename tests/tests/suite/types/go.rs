//! The bytes that the Go library wrote, and what it refused.

use super::{decode, round_trip};
use schottky::{
    __private::ParseText, Builder, Decoder, Error, Order, OrderedKey, OwnedField, prefix_upper_bound, types::*,
};
use schottky_tests::{ORDERS, field_bytes, order_named, unhex, vectors};
use serde_json::Value;
use std::{fmt::Debug, net::IpAddr, ops::Bound};

type Made<T> = Result<T, ValueError>;

/// What the tests do with a type, whichever it is.
trait Kind {
    /// The field, and the debug forms of the value before and after decoding.
    fn encode(&self, value: &Value, order: Order) -> Made<(Vec<u8>, String, String)>;
    fn push(&self, value: &Value, order: Order, builder: &mut Builder<'_>);
    /// Reads the next field, checks that skipping goes as far, and encodes it again.
    fn recode(&self, decoder: &mut Decoder<'_>, order: Order) -> Result<Vec<u8>, Error>;
}

struct Maker<T>(fn(&Value) -> Made<T>);

impl<T> Maker<T> {
    fn nullable(&self, value: &Value) -> Made<Option<T>> {
        (!value.is_null()).then(|| self.0(value)).transpose()
    }
}

impl<T: OwnedField + Clone + Debug> Kind for Maker<T>
where
    Option<T>: OwnedField,
{
    fn encode(&self, value: &Value, order: Order) -> Made<(Vec<u8>, String, String)> {
        let value = self.nullable(value)?;
        let (bytes, decoded) = round_trip(schottky::KeyFormat::Classic, &value, order);
        if let Some(value) = &value {
            assert_eq!(field_bytes(value, order), bytes);
            assert_eq!(field_bytes(&decode::<T>(&bytes, order).unwrap(), order), bytes);
        }
        Ok((bytes, format!("{value:?}"), format!("{decoded:?}")))
    }

    fn push(&self, value: &Value, order: Order, builder: &mut Builder<'_>) {
        builder.push(&self.nullable(value).unwrap(), order);
    }

    fn recode(&self, decoder: &mut Decoder<'_>, order: Order) -> Result<Vec<u8>, Error> {
        let mut skipping = decoder.clone();
        let value: Option<T> = decoder.read(order)?;
        skipping.skip::<Option<T>>(order).unwrap();
        assert_eq!(skipping.position(), decoder.position());
        Ok(field_bytes(&value, order))
    }
}

/// An enum with each rank would be endless, so the vectors' ranks stand as the `u32` that an enum is stored as.
#[derive(OrderedKey, Clone, Debug)]
#[key(transparent)]
struct Rank(u32);

fn text<T: ParseText>(value: &Value) -> Made<T> {
    T::parse_text(value.as_str().unwrap())
}

fn nullable<T: ParseText>(value: &Value) -> Option<T> {
    value.as_str().map(|_| text(value).unwrap())
}

fn array<T: ParseText>(value: &Value) -> Made<Array<T>> {
    let list = |name: &str| value[name].as_array().unwrap().iter();
    let numbers = |name| list(name).map(text).collect::<Made<Vec<i32>>>();
    Array::new(list("elements").map(nullable).collect(), &numbers("dims")?, &numbers("lower_bounds")?)
}

fn range<T: ParseText + RangeElement>(value: &Value) -> Made<Range<T>> {
    let bound = |end: &str| match nullable(&value[end]) {
        Some(bound) if value[format!("{end}_inclusive")] == true => Bound::Included(bound),
        Some(bound) => Bound::Excluded(bound),
        None => Bound::Unbounded,
    };
    if value == "empty" { Ok(Range::empty()) } else { Range::new(bound("lower"), bound("upper")) }
}

/// `None` for collated text, which has tests of its own.
fn kind(line: &Value) -> Option<&'static dyn Kind> {
    Some(match line["type"].as_str().unwrap() {
        "bool" => &Maker(|value| Ok(value == true)),
        "i8" => &Maker(text::<i8>),
        "i16" => &Maker(text::<i16>),
        "i32" => &Maker(text::<i32>),
        "i64" => &Maker(text::<i64>),
        "i128" => &Maker(text::<i128>),
        "u8" => &Maker(text::<u8>),
        "u16" => &Maker(text::<u16>),
        "u32" => &Maker(text::<u32>),
        "u64" => &Maker(text::<u64>),
        "f32" => &Maker(|value| Ok(f32::from_be_bytes(unhex(value).try_into().unwrap()))),
        "f64" => &Maker(|value| Ok(f64::from_be_bytes(unhex(value).try_into().unwrap()))),
        "decimal" => &Maker(text::<Decimal>),
        "text" => &Maker(text::<String>),
        "bytes" => &Maker(|value| Ok(unhex(value))),
        "date" => &Maker(|value| Date::from_days(text(value).unwrap())),
        "time" => &Maker(|value| Time::from_micros(text(value).unwrap())),
        "timestamp" => &Maker(|value| Timestamp::from_micros(text(value).unwrap())),
        "duration" => &Maker(|value| text(value).map(Duration::from_micros)),
        "zoned_time" => &Maker(|value| ZonedTime::new(text(&value["micros"])?, text(&value["offset_seconds"])?)),
        "interval" => {
            &Maker(|value| Ok(Interval::new(text(&value["months"])?, text(&value["days"])?, text(&value["micros"])?)))
        }
        "enum" => &Maker(|value| text(value).map(Rank)),
        "lsn" => &Maker(|value| text::<u64>(value).map(Lsn::from)),
        "uuid" => &Maker(text::<Uuid>),
        "mac48" => &Maker(text::<Mac48>),
        "mac64" => &Maker(text::<Mac64>),
        "ip" => &Maker(text::<IpAddr>),
        "ip_prefix" => &Maker(text::<IpPrefix>),
        "network_prefix" => &Maker(text::<Network>),
        "bit_string" => &Maker(text::<BitString>),
        "array_i32" => &Maker(array::<i32>),
        "array_text" => &Maker(array::<String>),
        "record" => &Maker(|value| Ok((nullable::<i32>(&value[0]), nullable::<String>(&value[1])))),
        "range_i32" => &Maker(range::<i32>),
        "range_decimal" => &Maker(range::<Decimal>),
        "multirange_i32" => {
            &Maker(|value| value.as_array().unwrap().iter().map(range::<i32>).collect::<Made<Multirange<_>>>())
        }
        "text_binary_pad" | "text_binary_nopad" | "text_simple_case" => return None,
        other => panic!("no such type: {other}"),
    })
}

fn uncollated(file: &str) -> Vec<(&'static dyn Kind, Value)> {
    vectors(file).into_iter().filter_map(|line| Some((kind(&line)?, line))).collect()
}

#[test]
fn fields() {
    let lines = uncollated("go/fields.jsonl");
    assert_eq!(lines.len(), 2189);
    for (kind, line) in lines {
        for order in ORDERS {
            let (bytes, value, decoded) = kind.encode(&line["value"], order).unwrap();
            assert!(order != order_named(&line["order"]) || bytes == unhex(&line["hex"]), "{line}");
            match &line["decoded"] {
                Value::Null => assert_eq!(decoded, value),
                // That is the span, which the bytes have shown.
                _ if line["type"] == "interval" => {}
                canonical => assert_eq!(decoded, kind.encode(canonical, order).unwrap().1, "{line}"),
            }
        }
    }
}

#[test]
fn keys_with_their_boundaries_and_upper_bounds() {
    for line in vectors("go/keys.jsonl") {
        let key = unhex(&line["hex"]);
        let mut buffer = vec![0; key.len()];
        let (mut builder, mut decoder) = (Builder::new(&mut buffer), Decoder::new(&key));
        for (index, field) in line["fields"].as_array().unwrap().iter().enumerate() {
            let (order, end) = (order_named(&field["order"]), line["boundaries"][index].as_u64().unwrap() as usize);
            let bytes = &key[builder.len()..end];
            if let Some(kind) = kind(field) {
                kind.push(&field["value"], order, &mut builder);
                assert_eq!(kind.recode(&mut decoder, order).unwrap(), bytes, "{line}");
            } else {
                builder.push_literal(bytes);
                decoder.skip::<Option<Vec<u8>>>(order).unwrap();
            }
            assert_eq!((builder.len(), decoder.position()), (end, end), "{line}");
            let expected = unhex(&line["upper_bounds"][index]);
            assert_eq!(prefix_upper_bound(&key[..end], &mut vec![0; end]), Ok(Some(&expected[..])), "{line}");
        }
        assert_eq!((builder.finish(), decoder.remaining()), (Ok(&key[..]), 0), "{line}");
    }
}

#[test]
fn rejected_values() {
    let lines = uncollated("go/rejected_values.jsonl");
    assert_eq!(lines.len(), 127);
    for (kind, line) in lines {
        // Go refuses a zero with a huge exponent, and the format leaves that open.
        let is_zero =
            ["0e2147483661", "0e-2147483662", "0e999999999999999999999"].iter().any(|zero| line["value"] == *zero);
        let bytes = kind.encode(&line["value"], Order::AscNullsLast).ok().map(|encoded| encoded.0);
        assert_eq!(bytes, is_zero.then(|| vec![0, 2]), "{line}");
    }
}

#[test]
fn malformed_keys() {
    let lines = uncollated("go/malformed_keys.jsonl");
    assert_eq!(lines.len(), 600);
    for (kind, line) in lines {
        let key = unhex(&line["hex"]);
        let error = kind.recode(&mut Decoder::new(&key), order_named(&line["order"])).expect_err(&line.to_string());
        assert!(error.offset().unwrap() <= key.len(), "{line}");
    }
}
