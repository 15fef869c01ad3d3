//! Which keys have storekey's bytes, against the real crate.

use proptest::{collection::vec, prelude::*};
use schottky::OrderedKey;
use schottky_tests::seeded;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
};
use uuid::Uuid;

#[derive(OrderedKey, storekey::Encode, Debug, PartialEq)]
#[key(compact, fixed)]
struct Flat {
    u8: u8,
    i8: i8,
    u16: u16,
    i16: i16,
    text: String,
    u32: u32,
    i32: i32,
    bytes: Vec<u8>,
    u64: u64,
    i64: i64,
    uuid: Uuid,
    u128: u128,
    i128: i128,
    #[key(nulls_first)]
    some_number: Option<i64>,
    #[key(nulls_first)]
    some_text: Option<String>,
    #[key(nulls_first)]
    some_bytes: Option<Vec<u8>>,
    #[key(nulls_first)]
    some_uuid: Option<Uuid>,
}

fn flat() -> impl Strategy<Value = Flat> {
    use proptest::option::of;
    let text = || "[\\x00-\\x02aé😀]{0,40}";
    let bytes = || vec(prop_oneof![0..3_u8, any::<u8>()], 0..40);
    let uuid = || prop_oneof![0..3_u128, any::<u128>()].prop_map(Uuid::from_u128);
    let options = (of(-2..2_i64), of(text()), of(bytes()), of(uuid()));
    // A shift makes small numbers, whose first bytes storekey must not escape.
    (any::<i128>(), 0..128, text(), bytes(), uuid(), options).prop_map(|(number, shift, text, bytes, uuid, options)| {
        let (n, (some_number, some_text, some_bytes, some_uuid)): (i128, _) = (number >> shift, options);
        Flat {
            u8: n as _,
            i8: n as _,
            u16: n as _,
            i16: n as _,
            text,
            u32: n as _,
            i32: n as _,
            bytes,
            u64: n as _,
            i64: n as _,
            uuid,
            u128: n as _,
            i128: n,
            some_number,
            some_text,
            some_bytes,
            some_uuid,
        }
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_flat_key_with_fixed_integers_is_storekeys(key in flat()) {
        let theirs = storekey::encode_vec(&key).unwrap();
        prop_assert_eq!(&key.to_vec(), &theirs);
        prop_assert_eq!(Flat::decode(&theirs).unwrap(), key);
    }
}

#[derive(OrderedKey)]
#[key(compact, fixed)]
struct One<T>(T);

#[derive(OrderedKey, storekey::Encode, Debug)]
enum Switch {
    Off,
    On,
}

fn agrees<T: storekey::Encode + Debug>(value: T) -> bool
where
    One<T>: OrderedKey,
{
    storekey::encode_vec(&value).unwrap() == One(value).to_vec()
}

#[test]
fn bools_collections_tuples_enums_and_two_floats_differ() {
    assert!(!agrees(false) && !agrees(true));
    assert!(!agrees(vec!["a".to_owned()]) && !agrees([1_u16, 2]) && !agrees((1_u16, 2_u16)));
    assert!(!agrees(BTreeSet::from([1_u16])) && !agrees(BTreeMap::from([(1_u16, 2_u16)])));
    assert!(!agrees(Switch::Off) && !agrees(Switch::On));
    assert!(!agrees(-0.0_f64) && !agrees(f64::NAN));
    assert!([f64::NEG_INFINITY, -1.5, 0.0, 1.5, f64::INFINITY].into_iter().all(agrees));
}
