//! Lengths, precisions and time zones in a column list.

use crate::{
    FORMATS,
    check::{Changes, verdicts},
    coder, decode, encode, schema,
};
use schottky_schema::{ChangeKind::*, ErrorKind, Schema};

#[test]
fn a_value_that_does_not_fit_is_refused() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("numeric(10,2)", &["1.01", "1.0100", "-99999999.99", "0", "NaN"], &["1.005", "100000000", "Infinity"]),
        ("numeric(2,-3)", &["99000", "0"], &["99500", "100000"]),
        ("numeric(2,4)", &["0.0099", "0"], &["0.01", "0.00001"]),
        ("timestamp(3)", &["1999-01-01 12:00:00.123", "infinity"], &["1999-01-01 12:00:00.1234"]),
        ("timestamp", &["0044-03-15 12:00 BC", "-infinity"], &["2025-02-01 12:00+02", "2025-02-01T12:00:00Z"]),
        ("timestamptz(0)", &["2025-02-01 12:00+02"], &["2025-02-01 12:00:00.5"]),
        ("tsrange", &["[2025-02-01 12:00,)"], &["[2025-02-01 12:00-02,)"]),
        ("tsmultirange", &["{[2025-02-01 12:00,)}"], &["{[2025-02-01 12:00+02,)}"]),
        ("range(numeric(3,1))", &["[1.5,2)"], &["[1,2.25)"]),
        ("time(1)", &["12:00:00.1"], &["12:00:00.11"]),
        ("timetz(0)", &["12:00:00+01"], &["12:00:00.1+01"]),
        ("interval(0)", &["1 mon -00:00:01"], &["00:00:00.5"]),
        ("varchar(3)", &["åäö", ""], &["abcd", "abc "]),
        ("varchar(3) collate uca1400_ai_ci", &["abc"], &["abcd"]),
        ("char(3)", &["abc   "], &["abcd"]),
        ("varchar(1)[]", &["{a,NULL}"], &["{a,bc}"]),
        ("bit(3)", &["101"], &["10", "1010"]),
        ("varbit(3)", &["10"], &["1010"]),
    ];
    for (format, (ty, fitting, unfit)) in FORMATS.iter().flat_map(|format| cases.iter().map(move |case| (format, case)))
    {
        let coder = coder(&format!("{format}v {ty} not null"));
        assert_eq!(Schema::from_json(&coder.schema().to_json()).as_ref(), Ok(coder.schema()));
        assert_eq!(&schema(&coder.schema().to_string()), coder.schema());
        fitting.iter().for_each(|text| _ = encode(&coder, &format!("[\"{text}\"]")).unwrap());
        for text in *unfit {
            let error = encode(&coder, &format!("[\"{text}\"]")).expect_err(text);
            assert_eq!((error.kind(), error.path().unwrap().starts_with('v')), (ErrorKind::InvalidValue, true));
        }
    }
}

#[test]
fn a_limit_holds_neither_for_stored_keys_nor_for_constants() {
    let (plain, limited) = (coder("v numeric not null"), coder("v numeric(10,2) not null"));
    let stored = encode(&plain, "[1.005]").unwrap();
    assert_eq!(decode(&limited, &stored).unwrap(), r#"{"v":"1.005"}"#);
    assert_eq!(limited.query("v < 1.0051").unwrap().matches(&stored), Ok(true));
    assert!(
        coder("at timestamp not null")
            .query("at = '2025-02-01 12:00+02'")
            .unwrap_err()
            .to_string()
            .contains("no time zone")
    );
}

#[test]
fn check_sees_a_narrowing() {
    let wider: [(_, _, Changes); _] = [
        ("a numeric(5,2) not null", "a numeric(6,3) not null", &[("a", Widened)]),
        ("a numeric(5,2) not null", "a numeric not null", &[("a", Widened)]),
        ("a timestamp(3) not null", "a timestamptz not null", &[("a", Widened)]),
        ("a varchar(3)[] not null", "a varchar(4)[] not null", &[("a[]", Widened)]),
        ("a char(3) not null", "a bpchar not null", &[("a", Widened)]),
        ("a bit(3) not null", "a varbit(3) not null", &[("a", Widened)]),
    ];
    assert_eq!(verdicts("", &wider), wider.map(|_| (true, false)));
    let neither: [(_, _, Changes); _] = [
        ("a numeric(5,2) not null", "a numeric(5,3) not null", &[("a", Narrowed)]),
        ("a bit(3) not null", "a bit(4) not null", &[("a", Narrowed)]),
        ("a decimal(rust_decimal) not null", "a numeric(5) not null", &[("a", Widened), ("a", Narrowed)]),
    ];
    assert_eq!(verdicts("", &neither), neither.map(|_| (false, false)));
}

#[test]
fn a_file_with_no_word_on_zones_means_what_it_did() {
    let file = r#"{"schema_version": 1, "key_format": 1, "type": "record", "fields": [
        {"name": "at", "type": "timestamp", "direction": "asc", "nulls": "last", "nullable": false}]}"#;
    let (stored, listed) = (Schema::from_json(file).unwrap(), schema("at timestamp not null"));
    assert_eq!(stored.to_string(), "at timestamptz NOT NULL");
    assert_eq!((listed.check(&stored), listed.changes_since(&stored)[0].kind()), (Ok(()), TimeZone));
}
