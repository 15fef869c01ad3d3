//! The table of what each byte is.

use crate::{FORMATS, coder, encode};
use schottky::prefix_upper_bound;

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
     6  07                       b      error       an escape is followed by a byte that cannot end it
        ^^
     7  00 00                           unread
"#;
    assert_eq!(coder.explain(b"\0\x07\0JF\0\x07\0\0").to_string(), table);
}

#[test]
fn explain_tells_the_parts_of_a_compact_key_apart() {
    let coder =
        coder("compact, prefix 'f', name text desc not null, stops map(text, i16) nulls first, rest text not null raw");
    let key = encode(&coder, r#"["a\u0001", {"x": 300}, ""]"#).unwrap();
    let table = r#"offset  bytes                    field       part        value
     0  66                                   prefix
     1  9e                       name        data        "a\u0001"
     2  fe fe                    name        escape
     4  ff                       name        terminator
     5  03                       stops       tag         present
     6  03                       stops[0]    tag         present
     7  78                       stops[0].0  data        "x"
     8  00                       stops[0].0  terminator
     9  03                       stops[0].1  tag         present
    10  f1 01 2c                 stops[0].1  data        300
    13  00                       stops       terminator
    14                           rest        data        ""
"#;
    assert_eq!(coder.explain(&key).to_string(), table);
}

#[test]
fn explain_takes_an_array_apart() {
    let coder = coder("compact, a u8[] not null");
    let table = r#"offset  bytes                    field  part        value
     0  03                       a[0]   tag         present
     1  07                       a[0]   data        7
     2  00 81 81 81 80           a      data        lengths [1], lower bounds [0]
"#;
    assert_eq!(coder.explain(&encode(&coder, r#"["[0:0]={7}"]"#).unwrap()).to_string(), table);
}

#[test]
fn explain_says_where_a_prefix_or_a_bound_ends() {
    let coder = coder("compact, origin text not null, delay int4 desc nulls last");
    let prefix = r#"offset  bytes                    field   part        value
     0  4a 46 4b                 origin  data        "JFK"
     3  00                       origin  terminator
     4                           delay   end         a prefix of keys, which ends here
"#;
    assert_eq!(coder.explain(b"JFK\0").to_string(), prefix);
    let bound = r#"offset  bytes                    field   part        value
     0  4a 46 4b                 origin  data        "JFK"
     3  01                       origin  bound       a bound, which ends here: just past all keys that have 00 here
"#;
    assert_eq!(coder.explain(b"JFK\x01").to_string(), bound);
    assert!(!coder.explain(b"JFK\0\x07").is_partial() && !coder.explain(b"JFK\0\x04").is_partial());
}

#[test]
fn the_start_and_the_end_of_each_prefix_of_whole_fields_are_explained() {
    for format in FORMATS {
        let coder = coder(&format!(
            "{format}prefix 'k', a text desc not null, b bool nulls last, c list(text) not null, d numeric not null, e u8 not null"
        ));
        let key = encode(&coder, r#"["é", true, ["x", null], 1.5, 255]"#).unwrap();
        for field in coder.decode_fields(&key).unwrap() {
            let prefix = &key[..field.span.start];
            let mut buffer = prefix.to_vec();
            for bytes in [prefix, prefix_upper_bound(prefix, &mut buffer).unwrap().unwrap()] {
                assert!(coder.explain(bytes).is_partial(), "{}", coder.explain(bytes));
            }
        }
    }
}
