//! The forms of values, the coder's refusals and limits, and `explain`.

use crate::{coder, properties::assert_refused_or_kept, schema};
use schottky_schema::{Coder, Error, ErrorKind, Schema, Value};

fn encode(coder: &Coder, row: &str) -> Result<Vec<u8>, Error> {
    coder.encode(&Value::from_json(row)?)
}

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
        ("enum(A, B(x i8))", &[r#"{"A": []}"#], r#""A""#),
        ("enum(A, B(x i8))", &[r#"{"B": [1]}"#, r#"{"B": "(1)"}"#], r#"{"B":{"x":1}}"#),
        ("text collate general1400_as_ci nondeterministic", &[r#""a""#, r#""A ""#], r#"{"image":"\\x000042000000"}"#),
    ];
    for (ty, inputs, output) in cases {
        let coder = coder(&format!("v {ty} desc not null"));
        for input in inputs.iter().chain([output]) {
            let key = encode(&coder, &format!("[{input}]")).unwrap();
            assert_eq!(coder.decode(&key).unwrap().to_string(), format!("{{\"v\":{output}}}"));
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
        ("text", r#"["\ud800"]"#, "a string has half a surrogate pair"),
        ("bytes(2)", r#"["\\x00"]"#, "field `v`: expected 2 bytes, found 1"),
        ("list(i8, 2)", "[[1]]", "field `v`: expected 2 elements, found 1"),
        ("list(record(x i8 not null))", r#"[[[1], "()"]]"#, "field `v[1].x`: it cannot be null"),
        ("enum(A(x i8))", r#"["B"]"#, "field `v`: no variant is named `B`"),
        ("enum(A(x i8))", r#"["A"]"#, "field `v`: the variant has fields"),
        ("char(1)", r#"[{"image": "\\x61"}]"#, "field `v`: not an image of `bin`"),
    ] {
        let error = encode(&coder(&format!("v {ty} not null")), row).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert_eq!(error.kind(), ErrorKind::InvalidValue);
    }
}

#[test]
fn a_schema_from_a_build_with_other_bytes_is_refused() {
    let file = schema("a text collate 'icu:sv' not null").to_json();
    for (from, to, message) in [
        (r#""key_format": 1"#, r#""key_format": 2"#, "the schema has key format `2`, and this build has `1`"),
        (r#""collation_data": ""#, r#""collation_data": "old"#, "field `a`: the schema has collation data `old"),
    ] {
        let error = Coder::new(&Schema::from_json(&file.replace(from, to)).unwrap()).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn small_inputs_that_would_grow_huge_are_refused() {
    let nested = coder(&format!("v {}bytes{} not null", "record(".repeat(23), " desc)".repeat(23)));
    let row = |zeros| format!(r#"{}"\\x{}"{}"#, "[".repeat(24), "00".repeat(zeros), "]".repeat(24));
    assert_eq!(encode(&nested, &row(1000)).unwrap_err().kind(), ErrorKind::TooLarge);

    let decimals = coder("v list(numeric) not null");
    let key = encode(&decimals, &format!("[[{}0]]", "1e131071,".repeat(130))).unwrap();
    assert_eq!(decimals.decode(&key).unwrap_err().kind(), ErrorKind::TooLarge);

    let deep = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    assert_eq!(Value::from_json(&deep).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(coder("v bytes(4000000000) not null").decode(&[0, 1]).unwrap_err().offset(), Some(2));
}

#[test]
fn the_deepest_schema_can_be_read_back() {
    let coder = coder(&format!("v {}multirange(varbit){} not null", "array(".repeat(22), ")".repeat(22)));
    let key = encode(&coder, &format!(r#"{}"{{[0,1)}}"{}"#, "[".repeat(23), "]".repeat(23))).unwrap();
    assert!(coder.decode(&key).is_ok());
    assert_refused_or_kept(&coder, &key);
}

#[test]
fn explain_tells_the_parts_apart() {
    let coder = coder("prefix 'f', name text desc not null, stops list(i16) not null, kind enum(A, B) nulls first");
    let key = encode(&coder, r#"["a\u0000b", [1, null], "B"]"#).unwrap();
    let table = r#"offset  bytes                    field     part        value
     0  66                                 prefix
     1  00                       name      tag         present
     2  9e                       name      data        "a\u0000b"
     3  ff 00                    name      escape
     5  9d                       name      data
     6  ff ff                    name      terminator
     8  00                       stops     tag         present
     9  00 ff                    stops[0]  tag         present, escaped
    11  80 01                    stops[0]  data        1
    13  01                       stops[1]  tag         null
    14  00 00                    stops     terminator
    16  01                       kind      tag         present
    17  00 00 00 01              kind      rank        "B"
"#;
    assert_eq!(coder.explain(&key).to_string(), table);
}

#[test]
fn explain_shows_what_it_read_and_points_at_the_fault() {
    let coder = coder("a u8 not null, b text not null");
    let table = r#"offset  bytes                    field  part        value
     0  00                       a      tag         present
     1  07                       a      data        7
     2  00                       b      tag         present
     3  4a 46                    b      data        "JF"...
     5  00                       b      data
     6  07                       b      error       a zero byte is followed by neither an escape nor a terminator
        ^^
     7  00 00                           unread
"#;
    assert_eq!(coder.explain(b"\0\x07\0JF\0\x07\0\0").to_string(), table);
}
