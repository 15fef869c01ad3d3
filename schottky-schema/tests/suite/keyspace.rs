//! Several types of key in one store.

use crate::{FORMATS, command::run, encode, schema, strategies::Choices};
use proptest::{collection::vec, prelude::*};
use schottky::OrderedKey;
use schottky_schema::{ErrorKind, Keyspace, Schema};
use schottky_tests::seeded;
use std::{cell::Cell, fs};

fn are_apart(a: &str, b: &str) -> bool {
    let [forwards, backwards] = [[a, b], [b, a]].map(|pair| Keyspace::new(pair.map(schema)).is_ok());
    assert_eq!(forwards, backwards, "{a} and {b}");
    forwards
}

#[test]
fn literals_tell_keys_apart_only_where_they_must_line_up() {
    let siblings = |a, b| {
        (format!("t {a} not null, a u8 prefix '*' not null"), format!("u {b} not null, b u8 prefix '~' not null"))
    };
    let pair = |a: &str, b: &str| (a.to_owned(), b.to_owned());
    for ((a, b), in_each_format) in [
        (pair("prefix 'a', x text not null", "prefix 'b', x text not null"), [true, true]),
        (pair("enum(prefix 'a', A)", "x u8 prefix 'b' not null"), [true, true]),
        (pair("prefix 'ab', x u8 not null", "prefix 'a', x u8 prefix 'b' not null"), [false, false]),
        (pair("prefix 'user', name text not null", "prefix 'users', name text not null"), [false, false]),
        (pair("prefix 'a', x u8 nulls last", "prefix 'ab', x u8 not null"), [false, false]),
        (pair("x u8 not null", "prefix 'm', x u8 not null"), [false, false]),
        (pair("x u8 not null", r"prefix '\x00', x u8 not null"), [false, false]),
        (pair("t u32 not null", "t u32 not null, x u8 prefix '*' not null"), [false, false]),
        (
            pair("t u32 not null, end record() prefix '!' not null", "t u32 not null, x u8 prefix '*' not null"),
            [true, true],
        ),
        (siblings("u8 nulls first", "u8"), [false, true]),
        (siblings("text nulls first", "text"), [false, true]),
        (pair("t u32 not null", "t u32 not null, x u8 not null"), [false, false]),
        (pair("x record(prefix 'a', u8) not null", "x record(prefix 'b', u8) not null"), [false, true]),
        (siblings("u32", "u32"), [true, true]),
        (siblings("text", "bytes"), [true, true]),
        (siblings("uuid", "bytes(16)"), [true, true]),
        (siblings("u32", "i32"), [true, false]),
        (siblings("text", "text desc"), [false, false]),
        (siblings("u16", "u64"), [false, false]),
    ] {
        let found = FORMATS.map(|format| are_apart(&format!("{format}{a}"), &format!("{format}{b}")));
        assert_eq!(found, in_each_format, "{a} and {b}");
    }
    assert!(are_apart("prefix 'a', x u8 not null", "compact, prefix 'b', x u8 not null"));
    assert!(!are_apart(
        "t u8 not null, a u8 prefix '*' not null",
        "compact, t bytes(2) not null, a u8 prefix '~' not null"
    ));
    assert!(!are_apart("compact, t text not null raw", "compact, t text not null, x u8 prefix '*' not null"));
}

#[test]
fn a_key_is_read_by_its_own_schema_and_passed_over_by_the_others_scan() {
    let accepted = Cell::new(0);
    proptest!(seeded(100), |(layout in vec(any::<u8>(), 60), data in vec(any::<u8>(), 60))| {
        for place in 0..20 {
            let mut edited = layout.clone();
            edited[place] = edited[place].wrapping_add(1);
            let types = [&layout, &edited].map(|choices| Choices(choices.iter()).key(1));
            let schemas = types.each_ref().map(|(ty, format)| format!("{format}{}", ty.column_list()));
            // The literals differ where the first has had its edit.
            let schemas = [schema(&schemas[0]), schema(&schemas[1].replacen(r"\x00ff", r"\x00fe", 1))];
            let Ok(keyspace) = Keyspace::new(schemas) else { continue };
            accepted.set(accepted.get() + 1);
            for ((index, (_, coder)), choices) in keyspace.coders().enumerate().flat_map(|coder| data.chunks(10).map(move |choices| (coder, choices))) {
                let key = coder.encode(&Choices(choices.iter()).value(&types[index].0, false)).unwrap();
                assert_eq!(keyspace.coders().filter(|(_, coder)| coder.decode(&key).is_ok()).count(), 1);
                assert_eq!(keyspace.position(&key), Ok(index));
                assert!(keyspace.coders().map(|(_, coder)| coder.all().matches(&key)).eq([0, 1].map(|scanned| Ok(scanned == index))));
            }
        }
    });
    assert!(accepted.get() > 10, "only {} pairs were apart", accepted.get());
}

#[derive(OrderedKey)]
#[key(compact, prefix = b"user")]
struct User {
    name: String,
}

#[derive(OrderedKey)]
#[key(compact, prefix = b"users")]
struct Group {
    name: String,
}

#[test]
fn a_pair_that_may_overlap_is_named() {
    let error = Keyspace::new([Schema::of::<User>(), schema("prefix 'x'"), Schema::of::<Group>()]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Overlap);
    assert!(error.to_string().contains("`User`") && error.to_string().contains("`Group`"), "{error}");
}

#[test]
fn a_prefix_can_be_put_in_front_of_a_schema() {
    let tree =
        schema("compact, recursive(T), recursive T as record(prefix 't', next recursive(T), name text not null raw)");
    let row = r#"[[null, "a"], "b"]"#;
    let keyspace = Keyspace::new([tree.__with_prefix("one", b"1"), tree.__with_prefix("two", b"2")]).unwrap();
    let (name, coder) = keyspace.coders().last().unwrap();
    let plain = encode(&schottky_schema::Coder::new(&tree).unwrap(), row).unwrap();
    assert_eq!((name, encode(coder, row).unwrap()), ("two", [b"2", &*plain].concat()));
    assert_eq!(Schema::from_json(&coder.schema().to_json()).as_ref(), Ok(coder.schema()));
}

#[test]
fn the_command_names_each_keys_type() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("user.json");
    fs::write(&path, Schema::of::<User>().to_json()).unwrap();
    let seat = "compact, prefix 's', row u8 not null";
    let command =
        |verb: &[&str], input: &str| run(&[&["-s", path.to_str().unwrap()], verb, &["-s", seat]].concat(), input);

    let (keys, rows) = ("757365726100\n7307\n", "{\"User\":{\"name\":\"a\"}}\n{\"schema 2\":{\"row\":7}}\n");
    assert_eq!(encode(&crate::coder(seat), "[7]").unwrap(), b"s\x07");
    assert_eq!(command(&["decode"], keys), (0, rows.into(), String::new()));
    assert_eq!(command(&["encode"], rows), (0, keys.into(), String::new()));
    assert!(command(&["encode"], "[7]").2.contains("for one of `User`, `schema 2`"));
    assert!(command(&["explain"], "73").1.starts_with("as \"schema 2\"\n"));

    let foreign = format!("730707\n{keys}");
    assert_eq!(command(&["decode"], &foreign).1, "");
    let (status, stdout, stderr) = command(&["decode", "--keep-going"], &foreign);
    assert_eq!((status, &*stdout), (1, rows));
    assert!(stderr.contains("line 1: at byte 2") && stderr.contains("fits no schema, and `schema 2`"), "{stderr}");
    assert_eq!(run(&["decode", "-s", seat, "-s", seat], "").0, 2);
}
