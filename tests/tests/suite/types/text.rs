//! Text that PostgreSQL would not have printed, and what errors say.

use super::{parse, print};
use schottky::{
    __private::{CivilDateTime, Instant, ParseText, PrintText},
    ErrorKind::{self, InvalidSyntax, OutOfDomain},
    types::*,
};
use std::{fmt::Debug, ops::Bound::Included};

#[track_caller]
fn prints<T: ParseText + PrintText>(cases: &[(&str, &str)]) {
    for (text, printed) in cases {
        assert_eq!(print(&parse::<T>(text)), *printed);
    }
}

#[track_caller]
fn refuses<T: ParseText + Debug>(kind: ErrorKind, texts: &[&str]) {
    for text in texts {
        assert_eq!(T::parse_text(text).expect_err(text).kind(), kind, "{text}");
    }
}

#[test]
fn dates_and_times() {
    prints::<Timestamp>(&[
        ("1985-04-12T23:20:50.52Z", "1985-04-12 23:20:50.52"),
        ("1996-12-19t16:39:57.000000000000-08:00", "1996-12-20 00:39:57"),
        ("0000-02-29T00:00:00z", "0001-02-29 00:00:00 BC"),
        ("2020-12-31 24:00:00", "2021-01-01 00:00:00"),
        ("0044-03-15 BC", "0044-03-15 00:00:00 BC"),
    ]);
    refuses::<Timestamp>(OutOfDomain, &["2020-01-01 00:00:00.0000001", "1990-12-31T23:59:60Z", "294277-01-01"]);
    refuses::<Timestamp>(OutOfDomain, &["294277-01-09 04:00:54.775807", "2020-01-01 00:00:00+24"]);
    refuses::<Date>(OutOfDomain, &["1900-02-29", "2021-13-01", "2021-00-10", "0000-01-01", "4714-11-23 BC"]);
    refuses::<Date>(OutOfDomain, &["5874898-01-01", "5881610-07-11", "99999999999999999999999-01-01"]);
    refuses::<Date>(InvalidSyntax, &["", "21-01-01", "2021-1-1", "2021-01-01 00:00:00", "-2021-01-01"]);
    refuses::<Time>(OutOfDomain, &["24:00:00.000001", "12:60:00"]);
    refuses::<Time>(InvalidSyntax, &["12:00:00+01", "12:00:00.", "12"]);
    prints::<ZonedTime>(&[("12:00:00Z", "12:00:00+00"), ("12:00-0330", "12:00:00-03:30")]);
    refuses::<ZonedTime>(OutOfDomain, &["12:00:00+16"]);
    refuses::<ZonedTime>(InvalidSyntax, &["12:00:00"]);
    prints::<Instant>(&[("1969-12-31T23:59:59.999999999Z", "1969-12-31 23:59:59.999999999+00")]);
    refuses::<CivilDateTime>(InvalidSyntax, &["2020-01-01 00:00:00+01"]);
}

#[test]
fn intervals() {
    prints::<Interval>(&[
        ("2 weeks 3 hours 1 minute 1.5 seconds", "14 days 03:01:01.5"),
        ("13 Months", "1 year 1 mon"),
    ]);
    prints::<Duration>(&[("1 day -01:00:00", "23:00:00")]);
    refuses::<Interval>(InvalidSyntax, &["", "1", "1.5 days", "1 day 1 day", "1 hour 01:00:00", "1 fortnight"]);
    refuses::<Interval>(OutOfDomain, &["178956971 years", "2562047788:00:54.775808", "00:00:00.0000001"]);
    refuses::<Interval>(OutOfDomain, &["178956970 years 7 mons 2147483647 days 2562047788:00:54.775807"]);
    refuses::<Duration>(OutOfDomain, &["300000 years", "9000000000000000000 years"]);
    refuses::<std::time::Duration>(OutOfDomain, &["-00:00:00.000000001"]);
}

#[test]
fn numbers_past_postgresqls_range_keep_their_exponent() {
    prints::<Decimal>(&[("1e2000000000", "1e2000000000"), ("-12.50e-20000", "-1.25e-19999"), ("0e-2000000000", "0")]);
    prints::<Decimal>(&[("1e131072", "1e131072"), ("1.50e1", "15.0"), ("-0.00", "0.00"), ("+.5e3", "500")]);
    assert_eq!(parse::<Decimal>("1e131071").to_string().len(), 131_072);
    prints::<Jsonb>(&[("[1e2000000000, 1E+2, -0]", "[1e2000000000, 100, 0]")]);
    assert_eq!(
        [Decimal::from(i64::MIN), Decimal::from(1200_u16)].map(|n| n.to_string()),
        ["-9223372036854775808", "1200"]
    );
}

#[test]
fn json() {
    prints::<Jsonb>(&[(
        r#" [ "\ud83e\udd80\/\u001f\b\u0041" , {"a" : 1.0 , "a":2.00} ] "#,
        r#"["🦀/\u001f\bA", {"a": 2.00}]"#,
    )]);
    refuses::<Jsonb>(OutOfDomain, &[r#""\u0000""#, r#"{"\u0000": 1}"#, "1e2147483648"]);
    refuses::<Jsonb>(InvalidSyntax, &["", "[1,]", "[,1]", "{,}", "01", "1.", ".5", "+1", "-", "NaN", "TRUE", "1 2"]);
    refuses::<Jsonb>(
        InvalidSyntax,
        &[r#""\ud83e""#, r#""\udd80""#, r#""\x""#, "\"\n\"", r#"{"a"}"#, "{1: 2}", "\u{b}1"],
    );
}

#[test]
fn arrays() {
    prints::<Array<String>>(&[
        (r#" { a b , "" , null , "null" , \NULL , a\  , NULLé } "#, r#"{"a b","",NULL,"null","NULL","a ",NULLé}"#),
        ("[2]={a,b}", "{a,b}"),
        ("{{},{}}", "{}"),
    ]);
    prints::<Array<bool>>(&[("{true,F,NULL}", "{t,f,NULL}")]);
    prints::<Array<f64>>(&[("{1e15,1e14,0.0001,1e-5,-0,nan}", "{1e+15,100000000000000,0.0001,1e-05,-0,NaN}")]);
    prints::<Array<f64>>(&[("{1e23,5e-324}", "{9.999999999999999e+22,5e-324}")]);
    prints::<Array<f32>>(&[("{-8.40841e7}", "{-8.4084096e+07}")]);
    assert_eq!(schottky::field_len(&parse::<Array<i32>>("{1,2,3}")), 74);
    prints::<Array<Vec<u8>>>(&[(r#"{"\\x00FF"}"#, r#"{"\\x00ff"}"#)]);
    prints::<Array<Range<Date>>>(&[(r#"{"[2020-01-01,2020-01-01]",empty}"#, r#"{"[2020-01-01,2020-01-02)",empty}"#)]);
    refuses::<Array<String>>(
        InvalidSyntax,
        &["", "{", "{a,}", "{,a}", r#"{"a"b}"#, r#"{a"b"}"#, r#"{"a""b"}"#, "{a}b", "{a{b}}"],
    );
    refuses::<Array<i32>>(
        OutOfDomain,
        &["{{1},2}", "{1,{2}}", "{{1},{2,3}}", "{{},{1}}", "{{{{{{{1}}}}}}}", "[1:2]={1}"],
    );
    refuses::<Array<i32>>(OutOfDomain, &["[2147483647:2147483647]={1}", "{2147483648}", "{{{}},{1}}", "[1:0]={}"]);
    refuses::<Array<f32>>(OutOfDomain, &["{1e39}", "{1e-46}"]);

    assert_eq!(Array::<i32>::new(vec![], &[3, 0], &[5, 5]), Ok(parse("{}")));
    for (lengths, lower_bounds) in
        [(&[2][..], &[1][..]), (&[1], &[]), (&[], &[]), (&[-1, -1], &[1, 1]), (&[1; 7], &[1; 7])]
    {
        assert_eq!(Array::new(vec![Some(1)], lengths, lower_bounds).unwrap_err().kind(), OutOfDomain);
    }
}

#[test]
fn ranges() {
    assert_eq!(schottky::field_len(&parse::<Range<i32>>("[1,5)")), 86);
    prints::<Range<i32>>(&[
        (" ( 1 , 5 ] ", "[2,6)"),
        ("[,]", "(,)"),
        ("(2147483647,2147483647]", "empty"),
        ("EMPTY", "empty"),
    ]);
    prints::<Range<Date>>(&[("(-infinity,infinity]", "(-infinity,infinity]"), ("(2020-02-28,)", "[2020-02-29,)")]);
    prints::<Range<f64>>(&[("[-0,0]", "[-0,0]"), ("(Infinity,NaN)", "(Infinity,NaN)"), ("[NaN,NaN)", "empty")]);
    prints::<Range<String>>(&[(r#"["",a\,"b""c"]"#, r#"["","a,b""c"]"#)]);
    prints::<Range<jiff::civil::Date>>(&[("[2020-01-01,2020-01-31]", "[2020-01-01,2020-02-01)")]);
    refuses::<Range<i32>>(OutOfDomain, &["[2,1]", "(2,1)", "[1,2147483647]", "(2147483647,)"]);
    refuses::<Range<Date>>(OutOfDomain, &["[2020-01-01,5874897-12-31]"]);
    refuses::<Range<i32>>(InvalidSyntax, &["", "[1]", "[1,2,3]", "[1,2", "[1,2]x", "emptyx", r#"["1,2]"#]);
    prints::<Multirange<i32>>(&[("{[5,9],[1,20),empty,[20,21),(,0)}", "{(,0),[1,21)}"), ("{ }", "{}")]);
    prints::<Multirange<Decimal>>(&[("{(2,3),(1,2),[3,4],(4,),[7,8]}", "{(1,2),(2,)}")]);
    refuses::<Multirange<i32>>(InvalidSyntax, &["{[1,2),}", "{[1,2)[3,4)}", "[1,2)"]);
}

#[test]
fn an_error_names_the_value_and_the_limit() {
    let messages = [
        Time::from_micros(-1).unwrap_err(),
        Range::new(Included(5), Included(1)).unwrap_err(),
        Array::new(vec![Some(1)], &[2], &[1]).unwrap_err(),
        "[1, oops]".parse::<Jsonb>().unwrap_err(),
        format!("\u{1b}{}", "é".repeat(1000)).parse::<BitString>().unwrap_err(),
    ];
    let expected = [
        "invalid time `-1`: times run from 00:00:00 to 24:00:00, or 0 to 86400000000 microseconds",
        "invalid range `[5,1]`: the lower bound must not be above the upper",
        "invalid array `1 elements, lengths [2], lower bounds [1]`: the number of elements must be the product of the lengths",
        "invalid jsonb `[1, oops]`, at byte 4: expected a JSON value",
        &format!("invalid bit string `\\u{{1b}}{}...`: expected only the digits 0 and 1", "é".repeat(31)),
    ];
    assert_eq!(messages.map(|error| error.to_string()), expected);
    assert_eq!(schottky::Error::from(messages[0]).kind(), OutOfDomain);
}

#[test]
fn display_pads_and_never_cuts() {
    let price: Decimal = parse("7.50");
    assert_eq!(format!("{price:>6}|{price:*^7}|{price:6}|{price:.1}"), "  7.50|*7.50**|7.50  |7.50");
}

#[test]
fn serde_uses_the_text() {
    type Row = (Decimal, Date, Array<i32>, Multirange<i64>, Jsonb);
    let json = r#"["7.50","0044-03-15 BC","{1,NULL}","{[1,3)}","{\"a\": 1}"]"#;
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Row>(json).unwrap()).unwrap(), json);
    assert!(serde_json::from_str::<Date>(r#""2021-02-30""#).unwrap_err().to_string().contains("no such day"));
}
