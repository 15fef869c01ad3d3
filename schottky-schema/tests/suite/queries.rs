//! Columns that take values.

use crate::{FORMATS, coder, coder_of, encode, limits::on_a_small_stack, schema, strategies::Choices};
use proptest::{collection::vec, prelude::*};
use schottky::{OrderedKey, Query};
use schottky_schema::{Coder, ErrorKind, Schema, Value};
use schottky_tests::seeded;

fn value(json: &str) -> Value<'_> {
    Value::from_json(json).unwrap()
}

macro_rules! suite {
    ($($option:ident)?) => {
        #[derive(OrderedKey)]
        #[key(prefix = b"p" $(, $option)?)]
        struct Person {
            #[key(collate = "uca1400_ai_ci", desc, nulls_first)]
            name: Option<String>,
            #[key(desc, prefix = b"/")]
            path: Vec<i16>,
            #[key(fixed)]
            id: u32,
            note: String,
        }

        #[test]
        fn columns_give_the_ranges_that_typed_ones_do() {
            let (coder, p) = (coder_of::<Person>(), Query::<Person>::columns());
            let [name, path, id, note] = ["name", "path", "id", "note"].map(|name| coder.column(name).unwrap());
            let asa = || (name.is(value(r#""Åsa""#)).unwrap(), p.name.is(Some("Åsa")));
            let and = |(ours, typed): (Query<Schema>, Query<Person>), more: Result<_, _>, typed_more| {
                (ours.and(Result::<_, schottky_schema::Error>::unwrap(more)), typed.and(typed_more))
            };
            let at_root = || and(asa(), path.is(value("[]")), p.path.is(&[]));
            let first = || and(at_root(), id.is(value("1")), p.id.is(1));
            for (index, (ours, typed)) in [
                (coder.all(), Query::all()),
                (name.any_of([Value::Null, value(r#""b""#)]).unwrap(), p.name.any_of([None, Some("b")])),
                (name.equivalent(value(r#""asa""#)).unwrap(), p.name.equivalent("asa")),
                (!name.within(value(r#""a""#)..=value(r#""B""#)).unwrap(), !p.name.within("a"..="B")),
                and(asa(), path.starts_with(value("[1, 300]")), p.path.starts_with(&[1, 300])),
                and(at_root(), id.within(..value("7")), p.id.within(..7)),
                and(first(), note.starts_with(value(r#""a\u0000""#)), p.note.starts_with("a\0")),
            ].into_iter().enumerate() {
                assert_eq!(ours.ranges().collect::<Vec<_>>(), typed.ranges().collect::<Vec<_>>());
                // Unless `name` has single values, a sibling could differ by the literal that follows it.
                assert_eq!([ours.is_exact(), typed.is_exact()], [index == 1 || index > 3; 2]);
                assert!(ours.ranges().next().is_some());
            }
        }
    };
}
schottky_tests::in_each_format!(suite);

#[test]
fn conditions_on_any_column_agree_with_the_rows() {
    proptest!(seeded(200), |(layout in vec(any::<u8>(), 120), data in vec(any::<u8>(), 120))| {
        let (ty, format) = Choices(layout.iter()).key(2);
        let coder = Coder::new(&schema(&format!("{format}{}", ty.column_list()))).unwrap();
        let keys = data.chunks(20).map(|choices| coder.encode(&Choices(choices.iter()).value(&ty, false)).unwrap());
        let rows: Vec<_> = keys.map(|key| (coder.decode_fields(&key).unwrap(), key)).collect();
        for (fields, _) in &rows {
            let variant = fields.first().filter(|first| first.name.is_empty()).map(|rank| &rank.value);
            for (index, field) in fields.iter().enumerate().filter(|(_, field)| !field.name.is_empty()) {
                let path = if let Some(Value::Text(variant)) = variant { format!("{variant}.{}", field.name) } else { field.name.into() };
                let query = coder.column(&path).unwrap().is(&field.value).unwrap();
                for (other, key) in &rows {
                    let expected = variant.is_none_or(|name| *name == other[0].value) && other[index].value == field.value;
                    assert_eq!(query.matches(key), Ok(expected), "{path} of {}", coder.schema());
                }
            }
        }
    });
}

#[test]
fn variants_and_their_fields_can_be_asked_for() {
    for format in FORMATS {
        let coder =
            coder(&format!("{format}enum(prefix 'e', Login(user u64 not null), Logout, Ban(user u64 not null))"));
        let keys = [r#"{"Login": [7]}"#, r#"{"Login": [8]}"#, r#""Logout""#, r#"{"Ban": [7]}"#]
            .map(|row| encode(&coder, row).unwrap());
        let matches = |query: Query<Schema>| keys.each_ref().map(|key| query.matches(key).unwrap());
        assert_eq!(matches(coder.query("login.user <> 7").unwrap()), [false, true, false, false]);
        assert_eq!(matches(!coder.variant("Logout").unwrap()), [true, true, false, true]);
        assert_eq!(coder.column("user").unwrap_err().kind(), ErrorKind::UnknownColumn);
    }
}

#[test]
fn only_the_leading_columns_are_taken_for_them() {
    let rows = coder("tenant u8 not null, label text not null, id u8 not null");
    assert!(rows.leading(["tenant"]).is_ok() && rows.leading(["tenant", "label", "id"]).is_ok());
    for names in [&[][..], &["id"], &["tenant", "id"], &["label", "tenant"], &["tenant", "tenant"]] {
        assert_eq!(rows.leading(names).unwrap_err().kind(), ErrorKind::InvalidQuery, "{names:?}");
    }
    assert_eq!(rows.leading(["tennant", "label"]).unwrap_err().kind(), ErrorKind::UnknownColumn);

    let events = coder("enum(Login(user u8 not null, time u8 not null), Ban(user u8 not null, time u8 not null))");
    assert!(events.leading(["Ban.user", "Ban.time"]).is_ok() && events.leading(["Login.user", "Ban.time"]).is_err());
}

#[test]
fn a_query_that_makes_no_sense_is_one_error() {
    use schottky::{ErrorKind::*, query::Selection};
    let (rows, events) = (coder("a u8 not null, b u8 not null"), coder("enum(Login(user u8 not null))"));
    let store = std::collections::BTreeSet::from([encode(&rows, "[1, 2]").unwrap()]);
    let mixed = rows.all().or(events.all());
    for (query, kind) in [
        ((!mixed.clone()).and(rows.all()).__selected(), MixedSchemas),
        (events.all().order_by(rows.column("b").unwrap()).__selected(), MixedSchemas),
        (events.all().distinct_on(rows.leading(["a"]).unwrap()).__selected(), MixedSchemas),
        (events.all().order_by(events.column("Login.user").unwrap()).__selected(), OrderByVariant),
    ] {
        assert_eq!(Vec::from_iter(query.scan(&store).map(|item| item.unwrap_err().kind())), [kind]);
        assert_eq!(query.matches(&[]).unwrap_err().kind(), kind);
    }
    assert!(!mixed.is_exact() && mixed.seeker().check(&[]).is_err());
}

#[test]
fn a_condition_that_a_column_cannot_have_is_refused() {
    let coder = coder("a u8 not null");
    let column = coder.column("a").unwrap();
    assert_eq!(column.is(value("256")).unwrap_err().path(), Some("a"));
    assert_eq!(column.starts_with(value("1")).unwrap_err().kind(), ErrorKind::InvalidQuery);
    assert_eq!(column.equivalent(value("1")).unwrap_err().kind(), ErrorKind::InvalidQuery);
    assert_eq!(column.is(Value::Null).unwrap().ranges().count(), 0);
    assert_eq!((!column.within(Value::Null..).unwrap()).ranges().count(), 0);
}

#[test]
fn a_query_sees_the_literals_and_the_ends_of_deep_and_recursive_types() {
    let deep = |literal: &str| format!("{}record({literal} set(u8) desc){}", "list(".repeat(40), " desc)".repeat(40));
    let recursive = |literal: &str| format!("recursive T as record({literal} set(u8) desc)");
    for (columns, row) in [
        (
            &(|literal: &str| format!("compact, a {} not null, b u8 not null", deep(literal)))
                as &dyn Fn(&str) -> String,
            format!("[{}[[1, 2]]{}, 7]", "[".repeat(40), "]".repeat(40)),
        ),
        (
            &|literal| format!("compact, a recursive(T) desc not null, b u8 not null, {}", recursive(literal)),
            "[[[1, 2]], 7]".into(),
        ),
    ] {
        let [plain, ours, sibling] = ["", "prefix 'x',", "prefix 'y',"].map(|literal| coder(&columns(literal)));
        assert_eq!([plain.all().is_exact(), ours.all().is_exact()], [true, false]);
        let query = ours.query("b = 7").unwrap();
        assert_eq!([&ours, &sibling].map(|coder| query.matches(encode(coder, &row).unwrap())), [Ok(true), Ok(false)]);
    }
}

#[test]
fn a_query_steps_over_a_million_levels_on_a_small_stack() {
    let nested = |open: &str, depth| {
        coder(&format!(
            "compact, recursive(T), recursive T as record({}recursive(T){})",
            open.repeat(depth),
            ")".repeat(depth)
        ))
    };
    on_a_small_stack(|| {
        for open in ["list(", "array(", "record("] {
            for depth in [3, 250] {
                let error = nested(open, depth).all().matches(vec![3; 2_000_000]).unwrap_err();
                assert_eq!(error.kind(), schottky::ErrorKind::TooDeep);
            }
        }
    });
}
