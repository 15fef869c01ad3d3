//! Types that contain themselves.

use crate::order::damage;
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
};
use schottky::{Builder, Decoder, ErrorKind, KeyFormat, Order::AscNullsLast, OrderedKey, Query, try_to_vec};
use schottky_tests::{seeded, spaced_hex};
use std::{borrow::Cow, cmp::Reverse, collections::BTreeMap, marker::PhantomData};

#[derive(OrderedKey, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[key(compact, recursive)]
enum Value {
    Null,
    Int(i64),
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Link(Box<RecordId>),
    Pairs(Vec<(RecordId, Reverse<RecordId>)>),
}

#[derive(OrderedKey, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[key(compact, recursive)]
struct RecordId {
    table: String,
    id: Value,
    #[key(nulls_first)]
    parent: Option<Box<Self>>,
}

fn value() -> impl Strategy<Value = Value> {
    const TEXT: &str = "[a\\x00]{0,1}";
    let leaf =
        prop_oneof![Just(Value::Null), (-1..2_i64).prop_map(|n| Value::Int(n * 300)), TEXT.prop_map(Value::Text)];
    leaf.prop_recursive(4, 12, 2, |inner| {
        let id = || (TEXT, inner.clone()).prop_map(|(table, id)| RecordId { table, id, parent: None });
        let child =
            (id(), prop::option::of(id())).prop_map(|(id, parent)| RecordId { parent: parent.map(Box::new), ..id });
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::List),
            btree_map(TEXT, inner.clone(), 0..3).prop_map(Value::Map),
            child.prop_map(|id| Value::Link(Box::new(id))),
            vec((id(), id().prop_map(Reverse)), 0..2).prop_map(Value::Pairs),
        ]
    })
}

#[derive(OrderedKey, Debug, PartialEq)]
#[key(compact)]
struct Entry(#[key(desc)] Value, u8);

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn trees_sort_as_their_derived_ord(values in vec(value(), 12)) {
        let keys: Vec<_> = values.iter().map(|value| (value.to_vec(), Entry(value.clone(), 0).to_vec())).collect();
        for (a, (key, entry)) in values.iter().zip(&keys) {
            prop_assert_eq!((&Value::decode(key)?, &Entry::view(entry)._0()?, Entry::view(entry)._1()?), (a, a, 0));
            prop_assert_eq!((&try_to_vec(a)?, a.encoded_len()), (key, key.len()));
            for (b, other) in values.iter().zip(&keys) {
                prop_assert_eq!((key.cmp(&other.0), entry.cmp(&other.1)), (a.cmp(b), b.cmp(a)));
                prop_assert_eq!(Query::<Entry>::columns()._0.within(b..).matches(entry)?, a >= b);
            }
        }
    }

    #[test]
    fn a_tree_is_written_to_a_buffer_whole_or_not_at_all(value in value()) {
        let key = value.to_vec();
        for spare in [0, 40] {
            let mut buffer = vec![7; key.len() + spare];
            prop_assert!(value.encode(&mut buffer[..key.len() - 1]).is_err());
            prop_assert!(buffer.iter().all(|&byte| byte == 7));
            prop_assert_eq!(value.encode(&mut buffer)?, &key);
            prop_assert_eq!(&buffer[key.len()..], vec![7; spare]);
        }
    }

    #[test]
    fn a_damaged_tree_is_refused_or_is_some_trees_one_encoding(value in value(), edits in vec((any::<prop::sample::Index>(), 0..4_u8, 0..8_u8), 1..3)) {
        let key = damage(value.to_vec(), &edits);
        if let Ok(value) = Value::decode(&key) {
            prop_assert_eq!((value.to_vec(), Query::<Value>::all().matches(&key)), (key, Ok(true)));
        }
    }
}

fn nested(levels: usize) -> Value {
    (1..levels).fold(Value::Null, |inner, _| Value::List(vec![inner]))
}

#[test]
fn size_is_linear_in_depth() {
    assert_eq!(nested(3).to_vec(), spaced_hex("03 03 03 03 00 00 00"));
    assert_eq!([10, 100].map(|levels| nested(levels).encoded_len()), [28, 298]);
    assert_eq!(Value::MAX_LEN, None);
}

/// The kind of error from each way of reading a `Value`.
fn readings(key: &[u8]) -> [Option<ErrorKind>; 8] {
    let entry: Vec<_> = key.iter().map(|byte| !byte).chain([0]).collect();
    [
        Value::decode(key).err(),
        Value::decode_in(key, &mut []).err(),
        Value::prefix_len(key, 2).err(),
        Query::<Value>::all().matches(key).err(),
        Decoder::compact(key).skip::<Value>(AscNullsLast).err(),
        Decoder::compact(key).read::<Value>(AscNullsLast).err(),
        Entry::decode(&entry).err(),
        Entry::view(&entry)._1().err(),
    ]
    .map(|error| error.map(|error| error.kind()))
}

#[test]
fn writing_and_reading_stop_at_the_same_depth() {
    let (deepest, too_deep) = (nested(128), nested(129));
    assert_eq!(readings(&deepest.to_vec()), [None; 8]);
    assert_eq!(readings(&[&[3, 3], &deepest.to_vec()[..], &[0]].concat()), [Some(ErrorKind::TooDeep); 8]);
    // Depth is counted, and not number.
    assert_eq!(readings(&Value::List(vec![nested(127); 3]).to_vec()), [None; 8]);

    let mut buffer = [7; 2000];
    let mut builder = Builder::compact(&mut buffer);
    builder.push(&too_deep, AscNullsLast);
    let errors = [
        builder.finish().unwrap_err(),
        too_deep.encode(&mut buffer).unwrap_err(),
        too_deep.encode(&mut []).unwrap_err(),
        try_to_vec(&too_deep).unwrap_err(),
        Entry::prefix()._0(&too_deep).encode_range(&mut buffer).unwrap_err(),
    ];
    assert_eq!((errors.map(|error| error.kind()), buffer), ([ErrorKind::TooDeep; 5], [7; 2000]));
}

#[test]
fn the_calls_that_cannot_fail_name_one_that_can() {
    let calls: [fn(&Value); 5] = [
        |value| _ = value.to_vec(),
        |value| _ = value.encoded_len(),
        |value| value.append_to(&mut Vec::new()),
        |value| schottky::KeyBatch::new().push(value),
        |value| _ = Entry::prefix()._0(value).range(),
    ];
    for call in calls {
        let panic = std::panic::catch_unwind(|| call(&nested(129))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains("try_to_vec"));
    }
}

#[test]
fn a_million_levels_are_an_error_on_a_small_stack() {
    let run = || {
        for level in ["03 03", "04 03 00", "05 00", "06 03 00"] {
            assert_eq!(readings(&spaced_hex(level).repeat(1_000_000)), [Some(ErrorKind::TooDeep); 8], "{level}");
        }
        let value = nested(1_000_000);
        assert_eq!(try_to_vec(&value).unwrap_err().kind(), ErrorKind::TooDeep);
        // Dropping it would overflow the stack.
        std::mem::forget(value);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn format_1_refuses_a_recursive_type_even_where_it_holds_none() {
    let mut key = Vec::new();
    let mut builder = Builder::growing(&mut key, KeyFormat::Classic);
    builder.push(&None::<Value>, AscNullsLast);
    let errors = [
        builder.finish().unwrap_err(),
        Decoder::new(&[1]).read::<Option<Value>>(AscNullsLast).unwrap_err(),
        Decoder::new(&[0, 0, 0]).skip::<Vec<Value>>(AscNullsLast).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::WrongFormat; 3]);
}

#[test]
fn generic_borrowing_and_marked_types_recurse_too() {
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact, recursive)]
    struct Tree<T>(T, Forest<T>);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(transparent, recursive)]
    struct Forest<T>(Vec<Tree<T>>);
    #[derive(OrderedKey, Debug, PartialEq)]
    #[key(compact, recursive)]
    enum Term<'a, T> {
        Atom(&'a str, T),
        Apply(Cow<'a, str>, #[key(desc)] Vec<Term<'a, T>>),
    }
    #[derive(OrderedKey)]
    #[key(compact, recursive)]
    struct Marked<M>(Vec<Self>, PhantomData<M>);
    #[derive(OrderedKey)]
    #[key(compact, recursive)]
    struct Lossy(#[key(collate = "uca1400_ai_ci", nondeterministic)] String, Vec<Lossy>, u8);

    let tree = Tree(String::from("a"), Forest(vec![Tree("b\0".into(), Forest(vec![]))]));
    let (key, mut scratch) = (tree.to_vec(), [0; 9]);
    assert_eq!(Tree::<&str>::decode_in(&key, &mut scratch).unwrap().1.0[0].0, "b\0");
    assert_eq!(Tree::decode(&key), Ok(tree));

    let term = Term::Apply("f".into(), vec![Term::Atom("x", 1_u8)]);
    assert_eq!(Term::decode_in(&term.to_vec(), &mut scratch), Ok(term));
    assert_eq!(Marked::<std::fs::File>::decode(&[3, 0, 0]).unwrap().to_vec(), [3, 0, 0]);
    assert_eq!(Lossy::view(&Lossy("é".into(), vec![Lossy("e".into(), vec![], 1)], 2).to_vec())._2(), Ok(2));
}
