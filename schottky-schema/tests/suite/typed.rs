//! The writer and the reader, against the keys that JSON gives.

use crate::{FORMATS, coder, coder_of, encode};
use schottky::{Field, OrderedKey, OwnedField, types::*};
use schottky_schema::{Coder, Error, ErrorKind};
use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
    num::NonZero,
};

/// The key of one column, which must not depend on whether the vector has room.
fn key_of<T: Field + ?Sized>(coder: &Coder, value: &T) -> Result<Vec<u8>, Error> {
    let [grown, roomy] = [Vec::new(), Vec::with_capacity(1024)].map(|mut key| {
        let mut writer = coder.writer(&mut key);
        writer.push(value).and_then(|()| writer.finish()).map(|()| key)
    });
    assert_eq!(grown, roomy);
    grown
}

#[track_caller]
fn assert_kept<T: OwnedField + PartialEq + Debug>(ty: &str, value: T, json: &str) {
    for format in FORMATS {
        for options in ["not null", "desc nulls first", "prefix 'p' nulls last"] {
            let coder = coder(&format!("{format}v {ty} {options}"));
            let key = encode(&coder, &format!("[{json}]")).unwrap();
            assert_eq!(key_of(&coder, &value).as_ref(), Ok(&key), "{}", coder.schema());
            let mut reader = coder.reader(&key);
            assert_eq!((reader.read().as_ref(), reader.finish()), (Ok(&value), Ok(())), "{}", coder.schema());
        }
    }
}

#[derive(OrderedKey, Debug, PartialEq)]
#[key(transparent)]
struct Name(Option<Box<str>>);

#[derive(OrderedKey, Debug, PartialEq)]
#[key(prefix = b"pt")]
struct Point {
    #[key(desc)]
    x: i32,
    y: String,
}

#[derive(OrderedKey, Debug, PartialEq)]
#[key(compact, recursive)]
enum Tree {
    Leaf(u8),
    Node(Vec<Tree>),
}

#[test]
fn the_schema_supplies_each_option_at_any_depth() {
    let (text, name) = (|| String::from("Å\0"), || Name(Some("Å\0".into())));
    for ty in ["text", "varchar(2)", "char(2)", "text collate uca1400_ai_ci", "text collate 'icu:sv'"] {
        assert_kept(ty, text(), r#""Å\u0000""#);
        assert_kept(ty, name(), r#""Å\u0000""#);
        assert_kept(&format!("list({ty} desc)"), vec![Some(text()), None], r#"["Å\u0000", null]"#);
    }
    assert_kept("i64", Some(Reverse(300_i64)), "300");
    assert_kept("u32", NonZero::new(7_u32).unwrap(), "7");
    assert_kept("u32(nonzero)", 7_u32, "7");
    assert_kept("numeric(5,2)", "1.25".parse::<Decimal>().unwrap(), "1.25");
    assert_kept("list(int4)", vec![1, 2], "[1, 2]");
    assert_kept("list(int4 not null, 2)", [Some(1), Some(2)], "[1, 2]");
    assert_kept("set(int4 desc)", BTreeSet::from([1, 2]), "[1, 2]");
    assert_kept(
        "map(text collate uca1400_as_cs, u8)",
        BTreeMap::from([(String::from("B"), 1_u8), ("a".into(), 2)]),
        r#"{"a": 2, "B": 1}"#,
    );
    assert_kept("varchar(1)[]", "[2:3]={a,NULL}".parse::<Array<String>>().unwrap(), r#""[2:3]={a,NULL}""#);
    assert_kept("record(x int4, y text)", (1, String::from("a")), r#"[1, "a"]"#);
    assert_kept("record(x int4, y text)", Point { x: 1, y: "a".into() }, r#"[1, "a"]"#);
    assert_kept(
        "record(prefix 'pt', x int4 desc not null, y text not null)",
        Point { x: 1, y: "a".into() },
        r#"[1, "a"]"#,
    );

    let (compact, tree) =
        (coder("compact, a u64 not null fixed, b text not null raw"), Tree::Node(vec![Tree::Leaf(7)]));
    let mut key = Vec::new();
    let mut writer = compact.writer(&mut key);
    writer.push(&1_u64).and_then(|()| writer.push(&Some("a\0"))).and_then(|()| writer.finish()).unwrap();
    assert_eq!(key, b"\0\0\0\0\0\0\0\x01a\0");
    for options in ["not null", "desc"] {
        let trees = coder(&format!(
            "compact, v recursive(T) not null, recursive T as enum(Leaf(u8 {options}), Node(list(recursive(T)) not null))"
        ));
        let key = encode(&trees, r#"[{"Node": [[{"Leaf": [7]}]]}]"#).unwrap();
        assert_eq!((key_of(&trees, &tree).as_ref(), trees.reader(&key).read().as_ref()), (Ok(&key), Ok(&tree)));
    }
}

#[test]
fn text_and_bytes_are_borrowed() {
    for format in FORMATS {
        let coder = coder(&format!(
            "{format}a text not null, b bytes desc nulls last, c text collate bin not null, d record(text desc) not null"
        ));
        let key = encode(&coder, r#"["Ada", "\\x00ff", "Bo", ["Cy"]]"#).unwrap();
        let (mut reader, [mut first, mut second]) = (coder.reader(&key), [[0; 32]; 2]);
        assert!(key.as_ptr_range().contains(&reader.read_in::<&str>(&mut []).unwrap().as_ptr()));
        assert!(reader.read_in::<&[u8]>(&mut []).unwrap_err().to_string().contains("scratch"));
        assert_eq!(reader.read_in(&mut first), Ok(Some(&[0_u8, 255][..])));
        assert_eq!((reader.read_in(&mut []), reader.read_in(&mut second)), (Ok("Bo"), Ok(("Cy",))));
    }
}

#[test]
fn a_value_that_is_not_the_columns_is_refused_by_name() {
    for format in FORMATS {
        let of = |ty| coder(&format!("{format}v {ty} not null"));
        for (refusal, words) in [
            (key_of(&of("int8"), &7_i32), "field `v`: `i32` is not the Rust type of `i64`"),
            (key_of(&of("int8"), &None::<i64>), "field `v`: it cannot be null"),
            (key_of(&of("bytes"), "a"), "`str` is not the Rust type of `bytes`"),
            (key_of(&of("list(int4)"), &Vec::<i64>::new()), "is not the Rust type of `list(i32)`"),
            (key_of(&of("record(y int4, x text)"), &Point { x: 1, y: "a".into() }), "is not the Rust type"),
            (key_of(&of("list(int4 not null)"), &vec![Some(1), None]), "field `v[1]`: it cannot be null"),
            (key_of(&of("u8(nonzero)"), &0_u8), "outside its type's domain"),
            (key_of(&of("varchar(2)"), "abc"), "has 3 characters"),
            (key_of(&of("list(varchar(2))"), &vec!["abc"]), "field `v[0]`: `abc` has 3 characters"),
            (key_of(&of("numeric(3,2)"), &"1.005".parse::<Decimal>().unwrap()), "nothing is rounded"),
            (key_of(&of("text collate 'icu:und'"), &"\u{f71}".repeat(200)), "marks"),
            (key_of(&of("bytes"), &vec![7_u8; 5 << 20]), "longer than the limit"),
        ] {
            let error = refusal.unwrap_err();
            assert!(error.to_string().contains(words) && error.path().unwrap().starts_with('v'), "{error}");
        }
        let coder =
            coder(&format!("{format}a int4 nulls last, b text collate uca1400_ai_ci nondeterministic not null"));
        let key = encode(&coder, r#"[null, "a"]"#).unwrap();
        let mut reader = coder.reader(&key);
        assert_eq!(
            reader.read::<i32>().unwrap_err().to_string(),
            "field `a`: it cannot be read as `i32`: a NULL needs an `Option`"
        );
        assert_eq!(reader.read::<Option<u32>>().unwrap_err().path(), Some("a"));
        assert_eq!(reader.read::<Option<i32>>(), Ok(None));
        assert!(reader.read::<String>().unwrap_err().to_string().contains("lost their text"));
        assert_eq!(reader.clone().finish().unwrap_err().to_string(), "field `b`: it has not been read");
        assert_eq!((reader.skip(), reader.skip().unwrap_err().path()), (Ok(()), Some("b")));
    }
}

#[test]
fn a_key_is_kept_only_when_it_is_finished() {
    let (coder, mut key) = (coder("prefix 'k', a u8 not null, b u8 prefix '/' not null"), vec![9]);
    for (count, path) in [(0, "a"), (1, "b"), (3, "b")] {
        let mut writer = coder.writer(&mut key);
        assert_eq!((0..count).filter(|_| writer.push(&1_u8).is_ok()).count(), count.min(2));
        assert_eq!((writer.finish().unwrap_err().path(), &*key), (Some(path), &[9][..]));
    }
    coder.writer(&mut key).push(&1_u8).unwrap();
    let mut writer = coder.writer(&mut key);
    writer.push(&1_u8).unwrap();
    assert!(writer.push("a").is_err() && writer.push_null().is_err());
    writer.push(&2_u8).and_then(|()| writer.finish()).unwrap();
    assert_eq!(key, b"\x09k\0\x01/\0\x02");
}

#[test]
fn a_damaged_key_gets_the_error_that_decode_gives() {
    let coder = coder("prefix 'k', a bool not null, b text prefix '/' not null");
    for key in [&b"x"[..], b"k\0\x02", b"k\x01", b"k\0\x01?", b"k\0\x01/\0\xff\0\0", b"k\0\x01/\0a\0\0!"] {
        let mut reader = coder.reader(key);
        let error =
            reader.read::<bool>().and_then(|_| reader.read::<String>()).and_then(|_| reader.finish()).unwrap_err();
        assert_eq!((error.kind(), Some(error)), (ErrorKind::InvalidKey, coder.decode(key).err()));
    }
}

#[test]
fn a_key_that_is_an_enum_starts_with_its_variant() {
    let (coder, mut key) = (coder_of::<Tree>(), Vec::new());
    let mut writer = coder.writer(&mut key);
    assert!(writer.push(&7_u8).is_err() && writer.push_variant("Root").is_err());
    writer.push_variant("Node").unwrap();
    assert_eq!(writer.push(&7_u8).unwrap_err().path(), Some("Node.0"));
    // With the key itself, that is one too many.
    let deepest = (1..128).fold(Tree::Leaf(7), |inner, _| Tree::Node(vec![inner]));
    assert_eq!(writer.push(&vec![deepest]).unwrap_err().kind(), ErrorKind::TooLarge);
    writer.push(&vec![Tree::Leaf(7)]).and_then(|()| writer.finish()).unwrap();
    assert_eq!(key, Tree::Node(vec![Tree::Leaf(7)]).to_vec());

    let mut reader = coder.reader(&key);
    assert!(reader.skip().is_err());
    assert_eq!((reader.read_variant(), reader.read(), reader.finish()), (Ok("Node"), Ok(vec![Tree::Leaf(7)]), Ok(())));
    assert_eq!(coder.reader(&[9]).read_variant().unwrap_err().kind(), ErrorKind::InvalidKey);
}
