//! `_starts_with` on lists and on nested keys, against a filter on the values.

use schottky::{KeyRange, OrderedKey, Query, step::Step};
use schottky_tests::in_each_format;
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

const WORDS: [&str; 4] = ["", "\0", "a", "ab"];

/// Every list of up to two words.
fn lists() -> Vec<Vec<String>> {
    let pairs = WORDS.iter().flat_map(|a| WORDS.map(|b| vec![*a, b]));
    let lists = [vec![]].into_iter().chain(WORDS.map(|word| vec![word])).chain(pairs);
    lists.map(|list| list.into_iter().map(String::from).collect()).collect()
}

#[track_caller]
fn check<K: OrderedKey>(rows: &[K], step: impl Step<Key = K>, wanted: impl Fn(&K) -> bool) {
    let (range, query): (KeyRange, _) = (step.range_with_siblings(), Query::from(step));
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(
            (range.contains(&row.to_vec()), query.matches(row.to_vec())),
            (wanted(row), Ok(wanted(row))),
            "row {index}, {range:?}"
        );
    }
}

/// Its own format and its `raw` count for nothing when it is nested.
#[derive(OrderedKey, Clone, PartialEq)]
#[key(compact, prefix = b"\0o")]
struct Inner {
    #[key(desc)]
    tenant: u16,
    #[key(prefix = b"\xff", raw)]
    name: String,
}

#[derive(OrderedKey, Clone)]
enum Value {
    Number(u8),
    List(Vec<String>),
}

macro_rules! in_direction {
    ($module:ident, [$($format:ident)?], $direction:ident) => {
        mod $module {
            use super::*;

            #[derive(OrderedKey)]
            #[key($($format)?)]
            struct Row<T>(#[key($direction, nulls_first)] Option<T>, u8);

            fn rows<T: Clone>(values: impl IntoIterator<Item = T>) -> Vec<Row<T>> {
                values.into_iter().map(Some).chain([None]).flat_map(|value| [0, 255].map(|last| Row(value.clone(), last))).collect()
            }

            fn holds<T>(test: impl Fn(&T) -> bool) -> impl Fn(&Row<T>) -> bool {
                move |row| row.0.as_ref().is_some_and(&test)
            }

            #[test]
            fn lists_arrays_sets_and_maps() {
                let pairs = rows(lists().into_iter().flat_map(<[String; 2]>::try_from));
                let sets = rows(lists().into_iter().map(BTreeSet::from_iter));
                let maps = rows(lists().into_iter().map(|list| list.into_iter().zip(0_u8..).collect::<BTreeMap<_, _>>()));
                let boxed = rows(lists().into_iter().map(|list| Reverse(Box::<[String]>::from(list))));
                for stem in lists().iter().chain([&vec![String::new(); 3]]) {
                    check(&rows(lists()), Row::<Vec<String>>::prefix()._0_starts_with(stem), holds(|list: &Vec<_>| list.starts_with(stem)));
                    check(&boxed, Row::<Reverse<Box<[String]>>>::prefix()._0_starts_with(stem), |row| row.0.as_ref().is_some_and(|list| list.0.starts_with(stem)));
                    check(&pairs, Row::<[String; 2]>::prefix()._0_starts_with(stem), holds(|pair: &[_; 2]| pair.starts_with(stem)));
                    check(&sets, Row::<BTreeSet<String>>::prefix()._0_starts_with(stem), holds(|set: &BTreeSet<_>| set.iter().take(stem.len()).eq(stem)));
                    let entries: Vec<_> = stem.iter().cloned().zip(0_u8..).collect();
                    let starts = |map: &BTreeMap<String, u8>| map.clone().into_iter().take(entries.len()).eq(entries.clone());
                    check(&maps, Row::<BTreeMap<String, u8>>::prefix()._0_starts_with(&entries), holds(starts));
                }
            }

            #[test]
            fn nested_keys() {
                let inners = || [0, 7, 255, 256, u16::MAX].into_iter().flat_map(|tenant| WORDS.map(|name| Inner { tenant, name: name.into() }));
                let (plain, turned) = (rows(inners()), rows(inners().map(Reverse)));
                let (first, inner) = (Row::<Inner>::prefix(), Inner::prefix());
                check(&plain, first._0_starts_with(inner), holds(|_| true));
                for Inner { tenant, name } in inners() {
                    let step = inner.tenant(tenant);
                    check(&plain, first._0_starts_with(step), holds(|row: &Inner| row.tenant == tenant));
                    check(&plain, first._0_starts_with(step.name(&name)), holds(|row: &Inner| (row.tenant, &row.name) == (tenant, &name)));
                    check(&plain, first._0_starts_with(inner.tenant_in(..tenant)), holds(|row: &Inner| row.tenant < tenant));
                    check(&plain, first._0_starts_with(step.name_in(..=&*name)), holds(|row: &Inner| row.tenant == tenant && row.name <= name));
                    check(&plain, first._0_starts_with(step.name_starts_with(&name)), holds(|row: &Inner| row.tenant == tenant && row.name.starts_with(&name)));
                    check(&turned, Row::<Reverse<Inner>>::prefix()._0_starts_with(inner.tenant_in(tenant..)), holds(|row: &Reverse<Inner>| row.0.tenant >= tenant));
                }
            }

            #[test]
            fn a_stem_inside_an_enum() {
                let values = rows(lists().into_iter().map(Value::List).chain([0, 255].map(Value::Number)));
                let first = Row::<Value>::prefix();
                check(&values, first._0_starts_with(Value::prefix().number()), holds(|value| matches!(value, Value::Number(_))));
                for stem in &lists() {
                    let step = first._0_starts_with(Value::prefix().list()._0_starts_with(stem));
                    check(&values, step, holds(|value| matches!(value, Value::List(list) if list.starts_with(stem))));
                }
            }
        }
    };
}

macro_rules! suite {
    ($($format:ident)?) => {
        in_direction!(ascending, [$($format)?], asc);
        in_direction!(descending, [$($format)?], desc);
    };
}
in_each_format!(suite);
