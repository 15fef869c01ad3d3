//! Arrays, ranges and multiranges in PostgreSQL's binary protocol. `.ci/postgres` starts a server and runs these.

use postgres::{
    Client, NoTls,
    types::{FromSql, FromSqlOwned, ToSql, Type},
};
use schottky::types::*;
use schottky_tests::vectors;
use std::{fmt::Debug, str::FromStr};

fn connect() -> Client {
    let settings = std::env::var("SCHOTTKY_POSTGRES").expect("run .ci/postgres, which sets SCHOTTKY_POSTGRES");
    let mut client = Client::connect(&settings, NoTls).unwrap();
    client.batch_execute("SET TimeZone = UTC").unwrap();
    client
}

fn samples(case: &str) -> Vec<String> {
    vectors(&format!("postgres/{case}.jsonl"))
        .iter()
        .filter_map(|line| line["value"].as_str().map(String::from))
        .collect()
}

/// The server reads each text itself. Its value must reach us whole, and ours must print there as its own does.
fn check<T>(client: &mut Client, sql_type: &str, texts: &[impl AsRef<str>])
where
    T: FromStr<Err: Debug> + ToString + FromSqlOwned + ToSql + Sync,
{
    assert!(!texts.is_empty());
    let query = format!("SELECT $1::text::{sql_type}, $1::text::{sql_type}::text, $2::{sql_type}::text");
    let statement = client.prepare(&query).unwrap();
    for text in texts.iter().map(AsRef::as_ref) {
        let value: T = text.parse().unwrap();
        let row = client.query_one(&statement, &[&text, &value]).unwrap();
        assert_eq!(row.get::<_, T>(0).to_string(), value.to_string(), "from {sql_type}");
        assert_eq!(row.get::<_, &str>(2), row.get::<_, &str>(1), "to {sql_type}");
    }
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn containers_cross_the_binary_protocol_both_ways() {
    let client = &mut connect();
    macro_rules! check {
        ($($type:ty: $sql:literal $(from $case:literal)?),*) => {
            $(check::<$type>(client, $sql, &samples([$($case,)? $sql][0]));)*
        };
    }
    check!(Array<i32>: "int4[]" from "int4_array", Array<String>: "text[]" from "text_array");
    check!(Array<Decimal>: "numeric[]" from "numeric_array");
    check!(Range<i32>: "int4range", Range<i64>: "int8range", Range<Decimal>: "numrange", Range<Date>: "daterange");
    check!(Range<Timestamp>: "tsrange", Range<Timestamp>: "tstzrange" from "tsrange");
    check!(Multirange<i32>: "int4multirange", Multirange<Decimal>: "nummultirange");
    check::<Array<i16>>(client, "int2[]", &["[-1:0][3:3][1:2]={{{1,NULL}},{{3,4}}}", "{{{{{{7}}}}}}"]);
    check::<Array<Range<i32>>>(client, "int4range[]", &[r#"{empty,NULL,"[1,5)","(,)"}"#]);
    check::<Multirange<Date>>(client, "datemultirange", &["{}", "{(,2026-01-01],[2026-03-01,infinity]}"]);
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn a_container_of_another_kind_or_element_is_refused() {
    let mut client = connect();
    let row = client.query_one("SELECT '{1}'::int8[], '[1,2)'::int8range, '{[1,2)}'::int4multirange", &[]).unwrap();
    assert!(row.try_get::<_, Array<i32>>(0).is_err() && row.try_get::<_, Range<i64>>(0).is_err());
    assert!(row.try_get::<_, Range<i32>>(1).is_err() && row.try_get::<_, Range<i32>>(2).is_err());
    assert!(client.query_one("SELECT $1::int8range", &[&Range::<i32>::empty()]).is_err());
}

/// Every part of the bytes is refused, as is one byte more. With any one byte changed, reading must still return.
fn check_damage<T: FromStr<Err: Debug> + PartialEq + FromSqlOwned + ToSql>(sql_type: &Type, text: &str) {
    let (value, mut bytes) = (text.parse::<T>().unwrap(), bytes::BytesMut::new());
    value.to_sql_checked(sql_type, &mut bytes).unwrap();
    let read = |bytes: &[u8]| <T as FromSql>::from_sql(sql_type, bytes);
    assert_eq!(read(&bytes).unwrap(), value);
    assert!(read(&[&bytes[..], &[0]].concat()).is_err());
    assert!(<T as FromSql>::from_sql(&Type::INT4, &bytes).is_err());
    for index in 0..bytes.len() {
        assert!(read(&bytes[..index]).is_err(), "{index} bytes of {text}");
        for byte in [0, 0x7f, 0xff] {
            let mut damaged = bytes.clone();
            damaged[index] = byte;
            drop(read(&damaged));
        }
    }
}

#[test]
fn damaged_containers_are_errors() {
    check_damage::<Array<i32>>(&Type::INT4_ARRAY, "[0:1][1:1]={{1},{NULL}}");
    check_damage::<Range<i32>>(&Type::INT4_RANGE, "[1,5)");
    check_damage::<Multirange<i32>>(&Type::INT4MULTI_RANGE, "{(,2),[5,9)}");
}
