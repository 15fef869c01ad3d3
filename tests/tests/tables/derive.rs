//! What `#[derive(Row)]` makes of each kind of key.

use crate::{Map, refused, row};
use schottky::{OrderedKey, Query};
use schottky_schema::Schema;
use schottky_table::{ErrorKind, Row, TableKey, Tables};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};

fn with_rows<R: Row>(rows: &[R]) -> Tables<Map> {
    let mut tables = Tables::new(Map::new());
    tables.migrate::<R>().unwrap();
    rows.iter().for_each(|row| tables.insert(row).unwrap());
    assert!(tables.verify::<R>().unwrap().is_sound());
    tables
}

fn all<K: TableKey>(tables: &Tables<Map>) -> Vec<K::Row> {
    tables.find(&Query::<K>::all()).unwrap().map(Result::unwrap).collect()
}

fn columns<K: OrderedKey>() -> Vec<String> {
    Schema::of::<K>().fields().map(|field| field.name().into()).collect()
}

row!(names:
    #[table(name = "names", key = Key(shelf, #[key(raw)] name))]
    #[index(Folded(#[key(collate = "uca1400_nfc_ai_ci", nondeterministic)] name))]
    #[index(Sorted(#[key(collate = "uca1400_nfc_ai_ci")] name))]
    #[index(Computed(name: String = self.name.to_lowercase()))]
    #[index(Down(#[key(desc, fixed)] shelf))]
    #[index(Marked(#[key(prefix = b"m")] shelf, #[key(raw)] name))]
    { shelf: u32, name: String }
);

#[test]
fn an_index_ends_with_what_it_lacks_of_the_primary_key() {
    use names::*;
    assert_eq!(columns::<Folded>(), ["name", "shelf", "name_key"]);
    assert_eq!(columns::<Computed>(), ["name", "shelf", "name_key"]);
    assert_eq!(columns::<Sorted>(), ["name", "shelf"]);
    assert_eq!(columns::<Down>(), ["shelf", "name"]);

    let [empty, upper, lower, other] =
        [(1, ""), (1, "Åsa"), (1, "åsa"), (2, "asa")].map(|(shelf, name)| R { shelf, name: name.into() });
    let rows = [empty.clone(), upper.clone(), lower.clone(), other.clone()];
    let mut tables = with_rows(&rows);
    assert_eq!(all::<Folded>(&tables), rows);
    assert_eq!(all::<Marked>(&tables), rows);
    assert_eq!(all::<Sorted>(&tables), [&empty, &other, &upper, &lower].map(R::clone));
    assert_eq!(all::<Computed>(&tables), [&empty, &other, &upper, &lower].map(R::clone));
    assert_eq!(all::<Down>(&tables), [other, empty, upper, lower]);
    assert_eq!(tables.delete_where(&Query::<Folded>::columns().name.equivalent("ASA")).unwrap(), 3);
}

row!(collections:
    #[table(name = "collections", key = Key(hash: u8 = self.id as u8 % 4, id))]
    #[index(InSet(#[each] #[key(desc)] set))]
    #[index(InHashes(#[each] hashes), unique)]
    #[index(InArray(#[each] #[key(nulls_first)] array))]
    #[index(Words(#[each] word: Vec<String> = self.text.split(' ').map(|word| word.to_owned()).collect::<Vec<_>>()))]
    { id: u32, set: BTreeSet<u16>, hashes: HashSet<u64>, array: [Option<i8>; 2], text: String }
);

#[test]
fn each_takes_any_collection_and_a_repeated_element_once() {
    use collections::*;
    let first = R { id: 5, set: [1, 2].into(), hashes: (0..50).collect(), array: [Some(1); 2], text: "b a b".into() };
    let second = R { id: 2, set: [3].into(), hashes: [].into(), array: [None, Some(9)], text: "c".into() };
    let mut tables = with_rows(&[first.clone(), second.clone()]);
    assert_eq!(all::<Key>(&tables), [first.clone(), second.clone()]);
    assert_eq!(all::<InSet>(&tables), [second.clone(), first.clone()]);
    assert_eq!(all::<InArray>(&tables), [second.clone(), first.clone()]);
    assert_eq!(all::<InHashes>(&tables), std::slice::from_ref(&first));
    assert_eq!(tables.count(&Query::<Words>::columns().word.any_of(["a", "b"])).unwrap(), 1);
    assert_eq!(tables.get(&InHashes { hashes: 49 }).unwrap(), Some(first));
    refused(tables.put(&R { hashes: [50, 49].into(), ..second }), ErrorKind::Duplicate, &["`InHashes`"]);
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "lossy", key = LossyKey(id))]
#[index(ByName(name))]
#[index(Cached(id), filter = self.is_cached())]
struct Lossy {
    id: u8,
    #[serde(serialize_with = "trimmed")]
    name: String,
    #[serde(skip)]
    cache: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    required: Vec<u8>,
}

fn trimmed<S: serde::Serializer>(name: &str, serializer: S) -> Result<S::Ok, S::Error> {
    if name == "!" { Err(serde::ser::Error::custom("not that name")) } else { serializer.serialize_str(name.trim()) }
}

impl Lossy {
    fn is_cached(&self) -> bool {
        self.cache
    }
}

#[test]
fn a_row_that_would_not_come_back_with_its_keys_is_refused() {
    let row = |name: &str, cache, required: &[u8]| Lossy { id: 1, name: name.into(), cache, required: required.into() };
    let mut map = with_rows(&[row("a", false, &[1])]).into_inner();
    let before = map.clone();
    let mut tables = Tables::new(&mut map);
    refused(tables.put(&row("b ", false, &[1])), ErrorKind::BadRow, &["`ByName`", "another key"]);
    refused(tables.put(&row("b", true, &[1])), ErrorKind::BadRow, &["`Cached`"]);
    refused(tables.put(&row("b", false, &[])), ErrorKind::BadRow, &["missing field `required`"]);
    refused(tables.put(&row("!", false, &[1])), ErrorKind::BadRow, &["not that name"]);
    assert!(map == before);
}

#[derive(Clone, Debug, PartialEq, OrderedKey, Serialize, Deserialize)]
#[key(compact, recursive)]
pub struct Tree(Vec<Tree>);
row!(trees: #[table(name = "trees", key = Key(id))] #[index(ByTree(tree), unique)] { id: u8, tree: Tree });

#[test]
fn a_key_that_is_too_deep_is_an_error() {
    let deep = |levels| (1..levels).fold(Tree(vec![]), |inner, _| Tree(vec![inner]));
    let mut tables = with_rows(&[trees::R { id: 1, tree: deep(128) }]);
    refused(tables.put(&trees::R { id: 2, tree: deep(129) }), ErrorKind::BadRow, &["`ByTree`"]);
    refused(tables.get(&trees::ByTree { tree: deep(129) }), ErrorKind::BadRow, &[]);
}

#[test]
fn the_catalog_knows_each_field_by_the_name_that_serde_writes() {
    macro_rules! each_rule {
        ($($module:ident $rule:literal)*) => {$({
            row!($module: #[serde(rename_all = $rule)] #[table(name = "t", key = Key(r#type))]
                { r#type: u8, due_at_9am: u8, _odd__name: u8, #[serde(rename = "as is")] other: u8 });
            let row = $module::R { r#type: 1, due_at_9am: 2, _odd__name: 3, other: 4 };
            let names = serde_json::to_value(&row).unwrap().as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
            assert_eq!(names, $module::R::__declaration().fields.iter().map(|field| field.name.into()).collect());
        })*};
    }
    #[allow(non_snake_case)]
    {
        each_rule!(a "lowercase" b "UPPERCASE" c "PascalCase" d "camelCase" e "snake_case" f "SCREAMING_SNAKE_CASE");
        each_rule!(g "kebab-case" h "SCREAMING-KEBAB-CASE");
    }
}

/// A row among names that are not the prelude's, under strict lints, with the crate renamed and with a key that has no `Debug`.
#[deny(warnings, missing_docs, clippy::all, clippy::pedantic)]
mod hygiene {
    #![allow(dead_code, non_camel_case_types)]
    use ::schottky_table as renamed;

    struct Ok;
    struct Some;
    struct None;
    struct Result;
    struct bool;

    #[derive(schottky::OrderedKey, serde::Serialize, serde::Deserialize)]
    pub(super) struct Opaque(pub u8);

    #[derive(renamed::Row, serde::Serialize, serde::Deserialize)]
    #[table(name = "hygiene", key = Key(id), crate = renamed)]
    #[index(Low(#[each] id: [u8; 1] = [Self::LIMIT]), filter = self.id.0 < Self::LIMIT)]
    pub(super) struct Plain {
        pub id: Opaque,
    }

    impl Plain {
        const LIMIT: u8 = 5;
    }
}

#[test]
fn a_key_that_cannot_be_printed_is_named_by_its_bytes() {
    let row = || hygiene::Plain { id: hygiene::Opaque(3) };
    let mut tables = with_rows(&[row()]);
    assert_eq!(all::<hygiene::Low>(&tables).len(), 1);
    refused(tables.insert(&row()), ErrorKind::Duplicate, &["[03]"]);
}
