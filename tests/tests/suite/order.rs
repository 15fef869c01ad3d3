//! Byte order against value order, and strict decoding, for the language's own types at every depth of nesting.

use proptest::{prelude::*, test_runner::TestRunner};
use schottky::{DecodeOwned, Decoder, Order, OrderedKey, OwnedField};
use schottky_tests::{
    FORMATS, built, decoder, field_bytes, field_in, formats_and_orders, in_each_format, seeded, sql_order,
};
use std::{
    cmp::{Ordering, Reverse},
    fmt::Debug,
    num::NonZero,
};

/// Mostly the bytes that escaping treats apart.
fn byte() -> impl Strategy<Value = u8> + Clone {
    prop_oneof![3 => Just(0), 3 => Just(0xff), 2 => Just(1), 1 => Just(0xfe), 1 => any::<u8>()]
}

fn bytes() -> impl Strategy<Value = Vec<u8>> + Clone {
    prop_oneof![6 => prop::collection::vec(byte(), 0..4), 1 => prop::collection::vec(byte(), 0..300)]
}

fn text() -> impl Strategy<Value = String> + Clone {
    prop_oneof![4 => "[a\\x00\\x01é]{0,3}", 1 => "[a-z]{0,150}", 1 => "\\PC{0,40}"]
}

pub fn check_field<T: OwnedField + Debug>(values: impl Strategy<Value = T>, compare: impl Fn(&T, &T) -> Ordering) {
    let rows = prop::collection::vec(prop::option::weighted(0.9, values), 8);
    let check = |rows: Vec<Option<T>>| {
        for (format, order) in formats_and_orders() {
            let sql = |a: &Option<T>, b: &Option<T>| sql_order(a.as_ref(), b.as_ref(), order, &compare);
            // `Option<T>` is a field only where `T` is known not to be one itself.
            let encode = |row: &Option<T>| {
                built(format, &|builder| {
                    _ = match row {
                        Some(value) => builder.nullable().push(value, order),
                        None => builder.push_null(order),
                    }
                })
            };
            let keys: Vec<_> = rows.iter().map(encode).collect();
            for (row, key) in rows.iter().zip(&keys) {
                for (other_row, other_key) in rows.iter().zip(&keys) {
                    prop_assert_eq!(key.cmp(other_key), sql(row, other_row));
                }
                let followed = [key, &[0xff, 0, 0][..]].concat();
                let mut decoder = decoder(format, &followed);
                prop_assert_eq!(decoder.skip_null(order), row.is_none());
                if let Some(value) = row {
                    let untagged = field_in(format, value, order);
                    prop_assert!(
                        key.ends_with(&untagged) && key.len() - untagged.len() == usize::from(format == FORMATS[1])
                    );
                    prop_assert!(compare(&schottky_tests::decoder(format, &untagged).read(order)?, value).is_eq());
                    let mut skipping = decoder.clone();
                    prop_assert!(sql(&Some(decoder.read::<T>(order)?), row).is_eq());
                    skipping.skip::<T>(order)?;
                    prop_assert_eq!((decoder.remaining(), skipping.remaining()), (3, 3));
                }
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(48)).run(&rows, check).unwrap();
}

#[test]
fn integers() {
    macro_rules! check {
        ($($type:ty),*) => {$(
            let edges = prop::array::uniform(byte()).prop_map(<$type>::from_be_bytes);
            check_field(edges.clone(), Ord::cmp);
            check_field(edges.prop_filter_map("zero", NonZero::new), Ord::cmp);
            // Either side of each change of width.
            let steps = (0..<$type>::BITS).map(|bit| 1 << bit).chain([112_u128, 240].map(|step| step as $type));
            let near: Vec<$type> = steps.flat_map(|step: $type| [step, step.wrapping_sub(1), !step, !step.wrapping_sub(1)]).collect();
            check_field(prop::sample::select(near), Ord::cmp);
        )*};
    }
    check!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);
    check_field(any::<bool>(), Ord::cmp);
    check_field(any::<char>(), Ord::cmp);
}

#[test]
fn floats_sort_as_in_postgres() {
    use prop::num::{f32, f64};
    check_field(f64::ANY | f64::SIGNALING_NAN, |a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())));
    check_field(f32::ANY | f32::SIGNALING_NAN, |a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())));
}

#[test]
fn strings() {
    check_field(text(), Ord::cmp);
    check_field(bytes(), Ord::cmp);
    check_field(prop::array::uniform::<_, 15>(byte()), Ord::cmp);
}

#[test]
fn tuples_and_lists() {
    fn nulls_last<T: Ord>(a: &Option<T>, b: &Option<T>) -> Ordering {
        sql_order(a.as_ref(), b.as_ref(), Order::AscNullsLast, Ord::cmp)
    }
    check_field((byte(), text(), bytes()), Ord::cmp);
    check_field((prop::option::of(byte()), text()), |a, b| nulls_last(&a.0, &b.0).then(a.1.cmp(&b.1)));
    check_field((prop::option::of(text()),), |a, b| nulls_last(&a.0, &b.0));
    check_field(prop::collection::vec(prop::collection::vec(bytes(), 0..3), 0..3), Ord::cmp);
    check_field(prop::array::uniform2(text()), Ord::cmp);
}

/// A level of nesting that reverses its first field, which `Reverse` tells the derived `Ord` too.
#[derive(OrderedKey, Clone, Debug, PartialEq, Eq)]
struct Flip<T>(#[key(desc)] T, u8);

impl<T: Ord> Ord for Flip<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (Reverse(&self.0), self.1).cmp(&(Reverse(&other.0), other.1))
    }
}

impl<T: Ord> PartialOrd for Flip<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn flip<T: Debug>(inner: impl Strategy<Value = T>) -> impl Strategy<Value = Flip<T>> {
    (inner, byte()).prop_map(|(inner, last)| Flip(inner, last))
}

#[derive(OrderedKey, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Choice<S, B: Ord> {
    Nothing,
    Text(S, #[key(nulls_first)] Option<u8>),
    Nested { inner: Flip<Flip<B>> },
}

fn choice() -> impl Strategy<Value = Choice<String, Vec<u8>>> {
    prop_oneof![
        Just(Choice::Nothing),
        (text(), prop::option::of(byte())).prop_map(|(text, number)| Choice::Text(text, number)),
        flip(flip(bytes())).prop_map(|inner| Choice::Nested { inner }),
    ]
}

#[test]
fn nested_keys_and_enums() {
    check_field(flip(flip(flip(flip(bytes())))), Ord::cmp);
    check_field(flip((flip(text()), byte())), Ord::cmp);
    // proptest's own strategy for an array this long overflows the stack in a debug build.
    check_field(
        flip(flip(prop::collection::vec(byte(), 20).prop_map(|bytes| <[u8; 20]>::try_from(bytes).unwrap()))),
        Ord::cmp,
    );
    check_field(choice(), Ord::cmp);
    check_field(flip(prop::collection::vec(flip(choice()), 0..3)), Ord::cmp);
}

#[test]
fn a_bad_escape_is_seen_at_the_outer_level_too() {
    // The inner `ff` is a zero to the tuple, which must escape it; here that escape is missing.
    let mut key = field_bytes(&Flip(vec![0xff_u8, 2], 1), Order::AscNullsLast);
    assert_eq!(key[3..6], [0, 0xff, 0xfd]);
    key.remove(4);
    let error = Decoder::new(&key).read::<Flip<Vec<u8>>>(Order::AscNullsLast).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (schottky::ErrorKind::InvalidEscape, Some(4)));
}

/// Up to three bytes changed, added or taken out.
pub fn damage(mut key: Vec<u8>, edits: &[(prop::sample::Index, u8, u8)]) -> Vec<u8> {
    for (place, edit, byte) in edits {
        let at = place.index(key.len());
        match edit {
            0 => key[at] = *byte,
            1 => key.insert(at, *byte),
            2 if key.len() > 1 => drop(key.remove(at)),
            _ => key.truncate(at + 1),
        }
    }
    key
}

fn decodes_strictly<K: DecodeOwned>(key: &[u8]) -> Result<bool, TestCaseError> {
    match K::decode(key) {
        Ok(value) => prop_assert_eq!(value.to_vec(), key),
        Err(error) => {
            prop_assert!(error.offset().is_some_and(|offset| offset <= key.len()));
            prop_assert!(error.field_name().is_some() || error.kind() == schottky::ErrorKind::TrailingBytes);
            return Ok(false);
        }
    }
    Ok(true)
}

macro_rules! suite {
    ($($format:ident)?) => {
        #[derive(OrderedKey, Debug, PartialEq)]
        #[key($($format)?)]
        struct Everything<S, B: Ord> {
            flag: bool,
            #[key(desc, nulls_first)]
            ratio: Option<f32>,
            #[key(desc, prefix = b"\0")]
            choice: Choice<S, B>,
            list: Vec<(char, S)>,
            pair: [NonZero<i16>; 2],
            #[key(desc)]
            data: B,
            #[key(nulls_last)]
            name: Option<S>,
            id: [u8; 2],
        }

        type Owned = Everything<String, Vec<u8>>;
        type Borrowed<'a> = Everything<&'a str, &'a [u8]>;

        fn everything() -> impl Strategy<Value = Owned> {
            let list = prop::collection::vec((any::<char>(), text()), 0..3);
            (any::<(bool, Option<f32>, [NonZero<i16>; 2])>(), choice(), list, bytes(), prop::option::of(text()), byte())
                .prop_map(|((flag, ratio, pair), choice, list, data, name, id)| Everything { flag, ratio, choice, list, pair, data, name, id: [id; 2] })
        }

        proptest! {
            #![proptest_config(seeded(3000))]

            #[test]
            fn any_bytes_decode_to_their_own_value_or_to_an_error(
                row in everything(),
                edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4_u8, byte()), 0..4),
            ) {
                let key = damage(row.to_vec(), &edits);
                let accepted = decodes_strictly::<Owned>(&key)?;
                prop_assert!(accepted || !edits.is_empty());

                let mut scratch = vec![0xaa; key.len()];
                let borrowed = Borrowed::decode_in(&key, &mut scratch).map(|row| row.to_vec());
                prop_assert_eq!(borrowed, Owned::decode(&key).map(|_| key.clone()));
                if let Ok(row) = Owned::decode(&key) {
                    prop_assert_eq!(Owned::view(&key).name()?, row.name);
                    prop_assert_eq!(Owned::prefix_len(&key, 8)?, key.len());
                    let needed = Borrowed::decode_in(&key, &mut []).err().and_then(|error| error.needed()).unwrap_or(0);
                    prop_assert!(needed <= key.len() && Borrowed::decode_in(&key, &mut scratch[..needed]).is_ok());
                }
            }
        }
    };
}
in_each_format!(suite);
