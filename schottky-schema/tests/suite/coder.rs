//! The forms of values, and the coder's refusals.

use crate::{FORMATS, coder, coder_of, decode, encode, schema};
use schottky::OrderedKey;
use schottky_schema::{Coder, ErrorKind, Schema, Value};

#[test]
fn each_form_of_a_value_decodes_to_the_one_form() {
    let many_digits = "0.1234567890123456789012345678901234567891";
    let cases: &[(&str, &[&str], &str)] = &[
        ("bool", &[r#""t""#], "true"),
        ("i64", &[r#""9007199254740991""#], "9007199254740991"),
        ("i64", &["100.00"], "100"),
        ("i64", &["-9007199254740993"], r#""-9007199254740993""#),
        ("u128", &["340282366920938463463374607431768211455"], r#""340282366920938463463374607431768211455""#),
        // Going through an `f64` would land on the halfway point, and then on 1.
        ("f32", &["1.00000005960464477539062500001"], "1.0000001"),
        ("f64", &["1E300"], "1e+300"),
        ("f64", &[], r#""NaN""#),
        ("f64", &[], r#""-Infinity""#),
        ("numeric", &[many_digits], &format!("\"{many_digits}\"")),
        ("text", &["\"\u{7f}\u{85}\u{202e}é\""], r#""\u007f\u0085\u202eé""#),
        ("char(3)", &[r#""a  ""#], r#""a""#),
        ("char(3)[]", &[r#"["a  ", null]"#], r#""{a,NULL}""#),
        ("jsonb", &[r#"{"b":1.50,"a":[]}"#], r#""{\"a\": [], \"b\": 1.5}""#),
        ("bool[]", &["[true, null]"], r#""{t,NULL}""#),
        ("int4[]", &["[]"], r#""{}""#),
        ("int4range", &[r#""(1, 4]""#], r#""[2,5)""#),
        ("list(int4)", &[r#""{1, NULL}""#], "[1,null]"),
        ("record(x int4, y text)", &[r#""(1, a)""#, r#"[1, " a"]"#, r#"{"y":" a","x":1}"#], r#"{"x":1,"y":" a"}"#),
        ("record(int4)[]", &[r#""{(1),()}""#], r#"[{"0":1},{"0":null}]"#),
        ("record(int4)[]", &[r#""[0:0]={(1)}""#], r#"{"elements":[{"0":1}],"lengths":[1],"lower_bounds":[0]}"#),
        ("record(int4)[]", &[], r#"[null,null,{"0":1},null,{"0":2},null]"#),
        (
            "array(text collate general1400_as_ci nondeterministic)",
            &[r#""[2:3]={NULL,a}""#],
            r#"{"elements":[null,{"image":"\\x000042000000"}],"lengths":[2],"lower_bounds":[2]}"#,
        ),
        ("set(int4)", &["[10, 2]", r#""{10,2}""#], "[2,10]"),
        ("set(int4 desc)", &["[2, 10]"], "[10,2]"),
        ("map(text, int4)", &[r#"{"b":null,"a":1}"#, r#"[["b",null],["a",1]]"#], r#"{"a":1,"b":null}"#),
        ("map(int4, text)", &[r#"{"10":"a","2":"b"}"#], r#"[[2,"b"],[10,"a"]]"#),
        ("civil_date", &[], r#""999999-12-31""#),
        ("enum(A, B(x i8))", &[r#"{"A": []}"#], r#""A""#),
        ("enum(A, B(x i8))", &[r#"{"B": [1]}"#, r#"{"B": "(1)"}"#], r#"{"B":{"x":1}}"#),
        ("text collate general1400_as_ci nondeterministic", &[r#""a""#, r#""A ""#], r#"{"image":"\\x000042000000"}"#),
    ];
    for (format, (ty, inputs, output)) in FORMATS.iter().flat_map(|format| cases.iter().map(move |case| (format, case)))
    {
        let coder = coder(&format!("{format}v {ty} desc not null"));
        for input in inputs.iter().chain([output]) {
            let key = encode(&coder, &format!("[{input}]")).unwrap();
            assert_eq!(decode(&coder, &key).unwrap(), format!("{{\"v\":{output}}}"));
        }
    }
}

#[test]
fn a_bad_row_is_refused_by_field_and_cause() {
    for (ty, row, message) in [
        ("i8", "7", "expected a row, as an array or an object, found `7`"),
        ("i8", "[]", "field `v`: it is missing"),
        ("i8", "{}", "field `v`: it is missing"),
        ("i8", "[1, 2]", "expected 1 value, found 2"),
        ("i8", r#"{"v": 1, "w": 2}"#, "unknown field `w`"),
        ("i8", r#"{"v": 1, "v": 1}"#, "field `v`: it is given twice"),
        ("i8", "[null]", "field `v`: it cannot be null"),
        ("i8", "[1] [2]", "not JSON: trailing characters at column 5"),
        ("i8", "[128]", "field `v`: invalid i8 `128`"),
        ("i8", "[1.5]", "field `v`: invalid i8 `1.5`"),
        ("i8", "[1.010]", "field `v`: invalid i8 `1.010`"),
        ("i8", "[true]", "field `v`: expected a value of type `i8`, found `true`"),
        ("i8(nonzero)", "[0]", "field `v`: invalid value `0`: the field has no zero"),
        ("f32", "[1e39]", "field `v`: invalid f32 `1e39`"),
        ("text", "[1]", "field `v`: expected a string of type `text`, found `1`"),
        ("text", r#"["\ud800"]"#, "field `v`: a string has half a surrogate pair"),
        ("bytes(2)", r#"["\\x00"]"#, "field `v`: expected 2 bytes, found 1"),
        ("list(i8, 2)", "[[1]]", "field `v`: expected 2 elements, found 1"),
        ("list(record(x i8 not null))", r#"[[[1], "()"]]"#, "field `v[1].x`: it cannot be null"),
        ("set(numeric)", "[[1, 2, 1.0]]", "field `v`: the set has an element twice"),
        ("set(i8)", "[[null]]", "field `v[0]`: it cannot be null"),
        ("map(text, i8)", r#"[{"a": 1, "a": 2}]"#, "field `v`: the map has a key twice"),
        ("map(text, i8)", r#"[{"a": 128}]"#, "field `v.a`: invalid i8 `128`"),
        ("enum(A(x i8))", r#"["B"]"#, "field `v`: no variant is named `B`"),
        ("enum(A(x i8))", r#"["A"]"#, "field `v`: the variant has fields"),
        ("char(1)", r#"[{"image": "\\x61"}]"#, "field `v`: not an image of `bin`"),
    ] {
        for format in FORMATS {
            let error = encode(&coder(&format!("{format}v {ty} not null")), row).unwrap_err();
            assert!(error.to_string().starts_with(message), "{error}");
            assert_eq!(error.kind(), ErrorKind::InvalidValue);
        }
    }
}

#[test]
fn a_schema_from_a_build_with_other_bytes_is_refused() {
    let file = schema("a text collate 'icu:sv' not null").to_json();
    for (from, to, message) in [
        (r#""key_format": 1"#, r#""key_format": 3"#, "the schema has key format `3`, and this build has `1` and `2`"),
        (r#""collation_data": ""#, r#""collation_data": "old"#, "field `a`: the schema has collation data `old"),
    ] {
        let error = Coder::new(&Schema::from_json(&file.replace(from, to)).unwrap()).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn a_run_of_marks_that_would_keep_icu_busy_is_refused() {
    let coder = coder("v text collate 'icu:und' not null");
    let row = |marks| format!(r#"["a{}"]"#, "\u{f71}".repeat(marks));
    assert!(decode(&coder, &encode(&coder, &row(128)).unwrap()).is_ok());
    let error = encode(&coder, &row(10_000)).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::InvalidValue, Some("v")));
    assert!(error.to_string().contains("marks"), "{error}");
}

#[test]
fn a_stored_key_with_such_a_run_still_decodes() {
    #[derive(OrderedKey)]
    struct Word(#[key(collate = "icu:und")] String);
    let text = "\u{f71}".repeat(200);
    assert_eq!(decode(&coder_of::<Word>(), &Word(text.clone()).to_vec()).unwrap(), format!(r#"{{"0":"{text}"}}"#));
}

#[test]
fn an_owned_value_is_the_same_value() {
    let text = String::from(r#"[{"a": [], "a": {}}, "\n", "b", 1.50, true, false, null]"#);
    let owned = Value::from_json(&text).unwrap().into_owned();
    assert_eq!(owned, Value::from_json(&text).unwrap());
    drop(text);
    assert_eq!(owned.to_string(), r#"[{"a":[],"a":{}},"\n","b",1.50,true,false,null]"#);
}

#[test]
fn a_failure_appends_nothing() {
    let (coder, mut key, mut row) = (coder("a u8 not null, b u8 not null"), vec![9], String::from("x"));
    assert!(coder.encode_json("[1, 256]", &mut key).is_err() && coder.decode_json(&[0, 1, 0], &mut row).is_err());
    assert_eq!((key, &*row), (vec![9], "x"));
}
