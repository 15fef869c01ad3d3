//! Types that contain themselves.

use crate::{
    agreement::{assert_agree, assert_read_alike},
    check::{Changes, verdicts},
    coder, coder_of, decode, encode,
    limits::on_a_small_stack,
    properties::{damaged, damages},
    schema,
};
use proptest::{collection, prelude::*};
use schottky::OrderedKey;
use schottky_schema::{ChangeKind::*, ErrorKind, Schema, TypeKind, Value};
use schottky_tests::seeded;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

#[derive(OrderedKey, Clone, Debug)]
#[key(compact, recursive)]
enum Dynamic {
    Null,
    Int(i64),
    Text(String),
    List(Vec<Dynamic>),
    Map(BTreeMap<String, Dynamic>),
    Link(Box<RecordId>),
}

#[derive(OrderedKey, Clone, Debug)]
#[key(compact, recursive)]
pub struct RecordId {
    table: String,
    id: Dynamic,
}

#[derive(OrderedKey)]
#[key(compact)]
struct Entry {
    #[key(desc)]
    value: Dynamic,
    row: u8,
}

impl Dynamic {
    fn json(&self) -> Json {
        match self {
            Self::Null => json!("Null"),
            Self::Int(number) => json!({ "Int": [number] }),
            Self::Text(text) => json!({ "Text": [text] }),
            Self::List(items) => json!({ "List": [items.iter().map(Self::json).collect::<Json>()] }),
            Self::Map(map) => json!({ "Map": [map.iter().map(|(key, value)| (key, value.json())).collect::<Json>()] }),
            Self::Link(link) => json!({ "Link": [[link.table, link.id.json()]] }),
        }
    }
}

fn values() -> impl Strategy<Value = Dynamic> {
    let leaves =
        prop_oneof![Just(Dynamic::Null), any::<i64>().prop_map(Dynamic::Int), "[\0a]{0,2}".prop_map(Dynamic::Text)];
    leaves.prop_recursive(4, 20, 3, |inner| {
        prop_oneof![
            collection::vec(inner.clone(), 0..3).prop_map(Dynamic::List),
            collection::btree_map("[ab]{0,2}", inner.clone(), 0..3).prop_map(Dynamic::Map),
            inner.prop_map(|id| Dynamic::Link(Box::new(RecordId { table: "t".into(), id }))),
        ]
    })
}

#[test]
fn the_coder_and_the_derive_agree_on_random_trees() {
    let (whole, nested) = (coder_of::<Dynamic>(), coder_of::<Entry>());
    proptest!(seeded(100), |(value in values(), damages in damages())| {
        let key = assert_agree(&whole, &value, &value.json());
        damages.iter().for_each(|damage| assert_read_alike::<Dynamic>(&whole, &damaged(&key, damage)));
        let row = json!([value.json(), 7]);
        let key = assert_agree(&nested, &Entry { value, row: 7 }, &row);
        damages.iter().for_each(|damage| assert_read_alike::<Entry>(&nested, &damaged(&key, damage)));
    });
}

#[test]
fn a_list_can_name_its_types_anyhow_and_define_them_in_any_order() {
    let listed = schema(
        "compact, value recursive(Text) desc not null, row u8 not null,
         recursive \"a link\" as record(table text not null, id recursive(Text) not null),
         recursive Text as enum(Null, Int(i64 not null), Text(text not null), List(list(recursive(Text) not null) not null),
             Map(map(text, recursive(Text) not null) not null), Link(recursive(\"a link\") not null))",
    );
    assert_eq!((listed.fingerprint(), &listed), (Schema::of::<Entry>().fingerprint(), &Schema::of::<Entry>()));
    let value = listed.fields().next().unwrap().ty();
    assert_eq!((value.kind(), value.recursive_name(), value.variants().len()), (TypeKind::Enum, Some("Text"), 6));
}

#[test]
fn one_generic_type_is_recorded_for_each_parameter_and_raw_only_at_the_top() {
    #[derive(OrderedKey)]
    #[key(compact, recursive)]
    struct Tree<T> {
        value: T,
        children: Vec<Tree<T>>,
        #[key(raw)]
        label: String,
    }
    let leaf = |value| Tree { value, children: Vec::new(), label: "a".into() };
    let tree = Tree {
        value: leaf(1_u8),
        children: vec![Tree { value: leaf(2), children: vec![], label: "b".into() }],
        label: "c".into(),
    };
    let coder = coder_of::<Tree<Tree<u8>>>();
    assert_agree(&coder, &tree, &json!([[1, [], "a"], [[[2, [], "a"], [], "b"]], "c"]));
    assert_eq!(coder.schema().to_string().matches(" RAW").count(), 1);
    assert!(coder.schema().to_string().contains("RECURSIVE Tree_2 AS"));
}

#[test]
fn the_coder_has_the_derives_limit() {
    let coder = coder_of::<Dynamic>();
    let nested = |depth| (1..depth).fold(Dynamic::Null, |inner, _| Dynamic::Map([(String::new(), inner)].into()));
    let row = |depth: usize| format!(r#"{}"Null"{}"#, r#"{"Map":{"0":{"":"#.repeat(depth - 1), "}}}".repeat(depth - 1));
    on_a_small_stack(|| {
        let key = nested(128).to_vec();
        assert_eq!((encode(&coder, &row(128)).unwrap(), decode(&coder, &key).unwrap()), (key.clone(), row(128)));
        assert!(schottky::try_to_vec(&nested(129)).is_err());
        assert_eq!(encode(&coder, &row(129)).unwrap_err().kind(), ErrorKind::TooLarge);
        assert_eq!(decode(&coder, &[&[4, 3, 0], &key[..], &[0]].concat()).unwrap_err().kind(), ErrorKind::TooLarge);
    });
}

#[test]
fn a_million_levels_are_an_error_on_a_small_stack() {
    let wide =
        format!("compact, recursive(T), recursive T as record({}recursive(T){})", "list(".repeat(250), ")".repeat(250));
    let endless = "compact, recursive(T), recursive T as record(recursive(T) not null)";
    on_a_small_stack(|| {
        for coder in [coder_of::<Dynamic>(), coder(&wide), coder(endless)] {
            let key = vec![3; 2_000_000];
            assert_eq!(decode(&coder, &key).unwrap_err().kind(), ErrorKind::TooLarge);
            assert_eq!(coder.decode_fields(&key).unwrap_err().kind(), ErrorKind::TooLarge);
            assert_eq!(coder.explain(&key).error().unwrap().kind(), ErrorKind::TooLarge);
            let row = format!("{}{}", "[".repeat(1_000_000), "]".repeat(1_000_000));
            assert_eq!(encode(&coder, &row).unwrap_err().kind(), ErrorKind::TooLarge);
        }
    });
}

#[test]
fn the_deepest_row_is_coded_printed_and_dropped_on_a_small_stack() {
    let coder = coder(&format!(
        "compact, recursive(T), recursive T as record({}recursive(T){})",
        "list(".repeat(15),
        ")".repeat(15)
    ));
    let row = format!(
        "{}null{}",
        format!(r#"{{"0":{}"#, "[".repeat(15)).repeat(128),
        format!("{}}}", "]".repeat(15)).repeat(128)
    );
    on_a_small_stack(|| {
        let key = encode(&coder, &row).unwrap();
        assert_eq!((decode(&coder, &key).unwrap() == row, coder.all().matches(&key)), (true, Ok(true)));
        assert!(coder.decode(&key).unwrap().clone().into_owned() == Value::from_json(&row).unwrap());
    });
}

#[test]
fn edits_inside_a_recursive_type_are_found_once() {
    let tree = |variants: &str| format!("v recursive(T) not null, recursive T as enum({variants})");
    let stored = tree("Leaf(i32 not null), Pair(recursive(T), recursive(T))");
    let safe: [(_, _, Changes); _] = [
        (&*stored, &*stored.replace("i32", "i64"), &[("v.Leaf.0", Widened)]),
        (&*stored, &*stored.replace("(T))", "(T)), Nil"), &[("v.Nil", VariantAdded)]),
        ("v enum(Leaf(i32 not null)) not null", &*stored, &[("v", Widened), ("v.Pair", VariantAdded)]),
    ];
    assert_eq!(verdicts("compact, ", &safe), safe.map(|_| (true, false)));
    let turned: [(_, _, Changes); _] = [(&*stored, &*stored.replace("(T))", "(T) desc)"), &[("v.Pair.1", Direction)])];
    assert_eq!(verdicts("compact, ", &turned), [(false, false)]);

    // A stored key may hold 128 values already, and the record would then make it deeper.
    let counted = format!("{}, recursive R as record(recursive(T))", tree("Nil, Link(recursive(R))"));
    let deeper: [(_, _, Changes); _] =
        [(&*tree("Nil, Link(record(recursive(T)))"), &*counted, &[("v.Link.0", Narrowed)])];
    assert_eq!(verdicts("compact, ", &deeper), [(false, true)]);
}

#[test]
fn plain_types_become_recursive_only_if_their_keys_stay_within_the_limit() {
    let recursive = "compact, recursive(T), recursive T as enum(Nil, Next(recursive(T) not null))";
    for depth in [128, 129, 130] {
        let plain =
            format!("compact, {}enum(Nil){}", "enum(Nil, Next(".repeat(depth - 1), " not null))".repeat(depth - 1));
        let deepest = [vec![1; depth - 1], vec![0]].concat();
        assert!(coder(&plain).decode(&deepest).is_ok());
        assert_eq!(coder(recursive).decode(&deepest).is_ok(), depth == 128);
        assert_eq!(schema(recursive).check(&schema(&plain)).is_ok(), depth == 128);
    }
}

#[test]
fn long_cycles_of_types_are_compared_on_a_small_stack() {
    let cycle = |len: usize| {
        let types = (0..len).map(|index| format!(", recursive T{index} as record(recursive(T{}))", (index + 1) % len));
        schema(&format!("compact, recursive(T0){}", types.collect::<String>()))
    };
    on_a_small_stack(|| {
        let long = cycle(5000);
        assert_eq!(Schema::from_json(&long.to_json()).unwrap().changes_since(&long), []);
        assert_eq!(cycle(2).changes_since(&cycle(3)), []);
        assert!(cycle(401).check(&cycle(400)).unwrap_err().to_string().contains("too unlike it to compare"));
    });
}
