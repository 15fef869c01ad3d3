//! Arrays, ranges and multiranges in PostgreSQL's binary protocol. `.ci/postgres` starts a server and runs these.

use postgres::{
    Client, NoTls,
    types::{FromSql, FromSqlOwned, Kind, ToSql, Type},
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

fn created(kind: Kind) -> Type {
    Type::new("span".into(), 20_000, kind, "public".into())
}

#[test]
fn a_created_range_of_a_discrete_type_is_refused_both_ways() {
    fn check<T: RangeElement + FromSqlOwned + ToSql>(element: Type) {
        let (range, multirange) = (created(Kind::Range(element.clone())), created(Kind::Multirange(element)));
        let out = &mut bytes::BytesMut::new();
        for error in [
            Range::<T>::from_sql(&range, &[1]).err(),
            Range::<T>::empty().to_sql(&range, out).err(),
            Multirange::<T>::from_sql(&multirange, &[0; 4]).err(),
            Multirange::<T>::new([]).to_sql(&multirange, out).err(),
        ] {
            assert!(error.unwrap().to_string().contains("`span` may be continuous"));
        }
    }
    check::<i16>(Type::INT2);
    check::<i32>(Type::INT4);
    check::<i64>(Type::INT8);
    check::<u32>(Type::OID);
    check::<Date>(Type::DATE);
    assert!(Range::<f64>::from_sql(&created(Kind::Range(Type::FLOAT8)), &[1]).unwrap().is_empty());
}

#[test]
fn a_multirange_in_another_order_is_refused_and_not_joined() {
    let range = |lower, upper| [0, 0, 0, 11, 6, 0, 0, 0, 1, lower, 0, 0, 0, 1, upper];
    let read = |ranges: [[u8; 15]; 2]| {
        let raw = [&[0, 0, 0, 2], ranges.as_flattened()].concat();
        Multirange::<String>::from_sql(&created(Kind::Multirange(Type::TEXT)), &raw).map(|set| set.to_string()).ok()
    };
    assert_eq!(read([range(b'a', b'c'), range(b'd', b'e')]).as_deref(), Some("{[a,c],[d,e]}"));
    assert_eq!(read([range(b'A', b'c'), range(b'D', b'E')]), None);
    assert_eq!(read([range(b'a', b'c'), range(b'D', b'E')]), None);
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn a_range_type_that_a_user_created_keeps_its_bounds_or_is_refused() {
    let client = &mut connect();
    let types =
        "CREATE TYPE pg_temp.shorts AS RANGE (subtype = int2); CREATE TYPE pg_temp.reals AS RANGE (subtype = float8)";
    client.batch_execute(types).unwrap();
    let row =
        client.query_one("SELECT r, isempty(r), ARRAY[r] FROM (SELECT '(1,2)'::pg_temp.shorts r) t", &[]).unwrap();
    assert!(!row.get::<_, bool>(1));
    assert!(row.try_get::<_, Range<i16>>(0).is_err() && row.try_get::<_, Array<Range<i16>>>(2).is_err());
    check::<Range<f64>>(client, "pg_temp.reals", &["(1,2)", "[1,2]"]);
}
