//! WHERE clauses. One that is accepted must select the same rows in both formats, by every way of running it.
#![no_main]

use schottky_schema::{Coder, Value};
use std::{collections::BTreeMap, sync::LazyLock};

const COLUMNS: &str =
    "a int4 desc nulls last, b text nulls first, c numeric desc not null, d bool nulls last, id bytea not null";

type Index = BTreeMap<Vec<u8>, usize>;

static INDEXES: LazyLock<[(Coder, Index); 2]> = LazyLock::new(|| {
    [format!("prefix 'k', {COLUMNS}"), format!("compact, {COLUMNS} raw")].map(|columns| {
        let coder = Coder::new(&columns.parse().unwrap()).unwrap();
        let key = |number: usize| {
            let a = ["null", "-1", "0", "256"][number % 4];
            let b = ["null", r#""""#, r#""a""#, r#""a\u0001""#, r#""b""#][number % 5];
            let (c, d) = (["-1.5", "1", r#""NaN""#][number % 3], ["null", "true", "false"][number / 20]);
            let row = format!(r#"[{a}, {b}, {c}, {d}, "\\x{}"]"#, "00".repeat(number % 7));
            (coder.encode(&Value::from_json(&row).unwrap()).unwrap(), number)
        };
        let index = (0..60).map(key).collect();
        (coder, index)
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(clause) = str::from_utf8(input) else { return };
    let [classic, compact] = INDEXES.each_ref().map(|(coder, index)| {
        let query =
            coder.query(clause).or_else(|_| coder.query_with(clause, &[Value::from("a"), Value::from(0)])).ok()?;
        let matching: Vec<_> = index.iter().filter(|(key, _)| query.matches(key).unwrap()).collect();
        assert!(query.scan(index).map(Result::unwrap).eq(matching.iter().copied()));
        assert!(query.scan(index).rev().map(Result::unwrap).eq(matching.iter().rev().copied()));
        Some(matching.into_iter().map(|(_, &number)| number).collect::<Vec<_>>())
    });
    assert_eq!(classic, compact);
});
