//! WHERE clauses: PostgreSQL's answers, and what is refused.

use crate::{
    FORMATS, coder,
    command::{run, succeed},
    encode,
    limits::on_a_small_stack,
    schema,
};
use schottky::query::Selection;
use schottky_schema::{ErrorKind, Keyspace, Value};
use schottky_tests::vectors;
use std::collections::BTreeMap;

#[test]
fn the_vectors_select_what_postgresql_did() {
    let (tables, mut count) = (vectors("queries/tables.jsonl"), 0);
    for (format, table) in FORMATS.iter().flat_map(|format| tables.iter().map(move |table| (format, table))) {
        let coder = coder(&format!("{format}{}", table["columns"].as_str().unwrap()));
        let keys = table["rows"].as_array().unwrap().iter().map(|row| encode(&coder, &row.to_string()).unwrap());
        let index: BTreeMap<_, u64> = keys.zip(0..).collect();
        for vector in table["queries"].as_array().unwrap() {
            let matches = coder.query(vector["where"].as_str().unwrap()).unwrap();
            let names = Vec::from_iter(
                table["columns"].as_str().unwrap().split(", ").filter_map(|column| column.split(' ').next()),
            );
            let distinct = vector["distinct_on"].as_str().map(|last| {
                let leading = names.split_inclusive(|&name| name == last).next().unwrap();
                matches.clone().distinct_on(coder.leading(leading).unwrap())
            });
            let query = distinct.as_ref().map_or(matches.__selected(), Selection::__selected);
            let expected: Vec<_> = vector["rows"].as_array().unwrap().iter().map(|row| row.as_u64().unwrap()).collect();
            let forwards: Vec<_> = query.scan(&index).map(|row| *row.unwrap().1).collect();
            assert_eq!(forwards, expected, "{}: {vector}", coder.schema());
            assert!(query.scan(&index).rev().map(|row| *row.unwrap().1).eq(expected.iter().rev().copied()), "{vector}");

            let mut in_ranges = Vec::new();
            matches
                .ranges()
                .for_each(|range| in_ranges.extend(index.range::<[u8], _>(range.bounds()).map(|(_, &row)| row)));
            in_ranges.retain(|row| matches.is_exact() && distinct.is_none() || expected.contains(row));
            assert_eq!(in_ranges, expected, "{}: {vector}", coder.schema());
            count += 1;
        }
    }
    assert_eq!(count, 2 * 1500);
}

#[test]
fn clauses_as_tools_print_them_select_what_postgresql_did() {
    let [table] = &vectors("queries/pasted.jsonl")[..] else { panic!("there is one table") };
    for format in FORMATS {
        let coder = coder(&format!("{format}{}", table["columns"].as_str().unwrap()));
        let keys: Vec<_> =
            table["rows"].as_array().unwrap().iter().map(|row| encode(&coder, &row.to_string()).unwrap()).collect();
        let mut refused = Vec::new();
        for vector in table["queries"].as_array().unwrap() {
            match coder.query(vector["where"].as_str().unwrap()) {
                Ok(query) => {
                    let rows = (0..keys.len()).filter(|&row| query.matches(&keys[row]).unwrap());
                    assert_eq!(rows.collect::<serde_json::Value>(), vector["rows"], "{vector}");
                }
                Err(error) if vector["may_be_refused"] == true => refused.push(error),
                Err(error) => panic!("{vector}: {error}"),
            }
        }
        assert_eq!(refused.len(), 8, "{refused:#?}");
    }
}

#[test]
fn a_quoted_element_has_the_type_of_the_others_in_its_array() {
    let coder = coder("at timestamptz not null, score real not null");
    let key = encode(&coder, r#"["2020-01-01 10:00:00Z", 0.1]"#).unwrap();
    for (clause, expected) in [
        ("at = any(array['2020-01-01 12:00+02', null::timestamptz])", Some(true)),
        ("at = any(array['2020-01-01 12:00+02', null::timestamp])", None),
        ("at = any(array['2020-01-01 10:00', date '1999-01-01'])", None),
        ("score = any(array['0.1', 2::real])", Some(true)),
        ("score = any(array['0.1', 2.5])", Some(false)),
    ] {
        assert_eq!(coder.query(clause).ok().map(|query| query.matches(&key).unwrap()), expected, "{clause}");
    }
}

#[test]
fn parameters_are_values_and_never_sql() {
    let coder = coder("name text not null, score real nulls last, id u64 not null");
    let keys = [r#"["x' or '1'='1", 0.1, 1]"#, r#"["$2", null, 2]"#].map(|row| encode(&coder, row).unwrap());
    for (clause, parameters, expected) in [
        ("name = $1", vec![Value::from("x' or '1'='1")], [true, false]),
        ("name = '$2' and id between $1 and $1", vec![2.into()], [false, true]),
        ("score = $1", vec![0.1_f32.into()], [true, false]),
        ("id > $2 and score is distinct from $1", vec![f64::NAN.into(), (-1).into()], [true, true]),
        ("$1::text is null or name = $1", vec![None::<&str>.into()], [true, true]),
        ("id <> all($1)", vec![Value::from_iter([1, 7])], [false, true]),
        ("id = any($1::int8[])", vec!["{2,NULL}".into()], [false, true]),
        ("name like $1", vec!["x%".into()], [true, false]),
    ] {
        let query = coder.query_with(clause, &parameters).unwrap_or_else(|error| panic!("{clause}: {error}"));
        assert_eq!(keys.each_ref().map(|key| query.matches(key).unwrap()), expected, "{clause}");
    }
    for (clause, words) in [
        ("id = $2", "`$2` has no value"),
        ("id = $0", "`$0` has no value"),
        ("id = 1", "never uses the parameter $1"),
        ("name = $1", "field `name`"),
    ] {
        assert!(coder.query_with(clause, &[1.into()]).unwrap_err().to_string().contains(words), "{clause}");
    }
}

#[test]
fn a_number_is_compared_with_the_ends_of_any_integer_type() {
    for (ty, least, greatest) in [
        ("u8", "0", "255".into()),
        ("i128", &*i128::MIN.to_string(), i128::MAX.to_string()),
        ("u128", "0", u128::MAX.to_string()),
    ] {
        let coder = coder(&format!("compact, v {ty} desc nulls first"));
        let keys = [least, &greatest, "null"].map(|value| encode(&coder, &format!("[{value}]")).unwrap());
        for (clause, expected) in [
            (format!("v > -{}.5", least.trim_start_matches('-')), [true, true, false]),
            (format!("v < {greatest}.5 and v < 1e50 and v > -1e50 and v < 'NaN'::numeric"), [true, true, false]),
            (format!("v >= {greatest}.5 or v in (0.5, 1e50) or v = 1e-99999"), [false; 3]),
            (format!("v <> {greatest}.0"), [true, false, false]),
            ("not v in (0.5, 1e50)".into(), [true, true, false]),
        ] {
            assert_eq!(
                keys.each_ref().map(|key| coder.query(&clause).unwrap().matches(key).unwrap()),
                expected,
                "{ty}: {clause}"
            );
        }
    }
}

#[test]
fn among_several_types_a_qualified_name_is_one_types_column() {
    let named = |name: &str| schema("compact, id u8 not null").__with_prefix(name, name.as_bytes());
    let keyspace = Keyspace::new([named("Post"), named("User")]).unwrap();
    let queries = keyspace.query("post.id = $1", &[1.into()]).unwrap();
    assert_eq!([queries[0].matches(b"Post\x01"), queries[1].matches(b"User\x01")], [Ok(true), Ok(false)]);
    assert_eq!(keyspace.query("t.id = 1", &[]).unwrap_err().kind(), ErrorKind::UnknownColumn);
}

const COLUMNS: &str =
    "a int4 desc nulls last, time text nulls first, \"Big Name\" f32 not null, Upper bool not null, 0 jsonb nulls last";

#[test]
fn a_clause_is_read_as_people_type_it() {
    let rows = [r#"[-1, "a%", 0.1, true, 1]"#, r#"[2, "ab", 0.5, false, null]"#, "[null, null, 0.5, false, null]"];
    for format in FORMATS {
        let coder = coder(&format!("{format}{COLUMNS}"));
        for (clause, expected) in [
            ("a=-1", &[0][..]),
            ("a<-1 or a>+1", &[1]),
            ("a<>-1", &[1]),
            ("a>-1 and a>=+2 and a<=+2 and a<+3 and a=+2", &[1]),
            ("a!=-1 and a>=-1 and a<=-(-2.0)", &[1]),
            ("WHERE A = '2' -- why\n/* and how */", &[1]),
            (r"time like 'a\%%'", &[0]),
            (r"time = E'\x61b' or time = $$a%$$", &[0, 1]),
            (r#""Big Name" = '0.1'"#, &[0]),
            (r#""Big Name" = 0.5 and upper = false"#, &[1, 2]),
            (r#"_0 = '1.0' and "0" is not null"#, &[0]),
            (r#""Big Name" > 0.1 and "Big Name" <> 0.1"#, &[0, 1, 2]),
            (r#""Big Name" in (0.1, 7) and "Big Name" = 0.1::real"#, &[0]),
            ("(a = 2 or time = 'a%') is not true", &[2]),
            ("a <> all(array[]::int[]) and not upper", &[1, 2]),
            (r"time = E'\141\u0062' or time = $q$a%$q$ /* a /* b */ c */;", &[0, 1]),
            ("a = null or not a = null", &[]),
            ("a in (2, null)", &[1]),
            ("a not in (2, null)", &[]),
            ("a not between null and 0", &[1]),
            ("(a, time) in ((2, 'ab'), (-1, 'b'))", &[1]),
            ("row(a, time) > row(-1, null)", &[1]),
            ("not a = 2 and upper = true or time is null", &[0, 2]),
        ] {
            let query = coder.query(clause).unwrap_or_else(|error| panic!("{clause}: {error}"));
            let matches = |row: &usize| query.matches(encode(&coder, rows[*row]).unwrap()).unwrap();
            assert_eq!((0..3).filter(matches).collect::<Vec<_>>(), expected, "{clause}");
        }
        assert!(coder.query("a in (1, 2) and time between 'a' and 'b'").unwrap().is_exact());
    }
}

#[test]
fn anything_else_is_refused_by_name() {
    let coder = coder(COLUMNS);
    for (clause, words) in [
        ("", "not a WHERE clause"),
        ("a = 1 and", "not a WHERE clause"),
        ("time = 'a", "not a WHERE clause"),
        ("b = 1", "the key has no column `b`; it has `a, time"),
        (r#""upper" = true"#, "no column `upper`"),
        ("a = '1.5'", "field `a`: invalid i32 `1.5`"),
        ("a = true", "field `a`: comparing `i32` with `true` of type `bool`"),
        ("time = 1", "field `time`: expected a string"),
        ("_0 = 1", "put the JSON `1` in quotes"),
        ("a = time", "comparing two columns"),
        ("1 = 'a'", "comparing two constants"),
        ("a + 1 = 2", "`+` here"),
        ("-a = 2", "anything but a constant after a sign"),
        ("lower(time) = 'a'", "the function `lower`"),
        ("time = lower('A')", "the function `lower`"),
        ("a = 1.5::int", "a cast of `1.5` to `i32`, which may change a value"),
        ("a::int2 = 1", "field `a`: a cast of the column to `i16`"),
        ("time = 'ab'::char", "has 2 characters"),
        ("a = '1'::money", "unknown type `money`"),
        ("a = '1'::recursive(0)", "in a cast"),
        ("x.a = 1 and y.a = 1", "naming two tables"),
        ("time = 'a' 'b'", "`'b'` here"),
        ("time ilike 'a%'", "`ilike`"),
        ("time not ilike 'a%'", "`ilike`"),
        ("time like '%a'", "the LIKE pattern `%a`"),
        ("time like 'a_%'", "the LIKE pattern `a_%`"),
        ("time like 'a' escape '!!'", "ESCAPE takes"),
        ("a like '1%'", "field `a`: LIKE is for plain text"),
        ("a in (select 1)", "`select`"),
        ("a between symmetric 1 and 2", "`symmetric`"),
        ("a", "field `a`: standing alone is for a boolean"),
        ("(a, time) = (1, 'a', 2)", "a row of 2 is compared with a row of 3"),
        ("a = 1; drop table t", "`drop` here"),
        ("a = 1 order by a", "`order` here"),
    ] {
        let error = coder.query(clause).unwrap_err().to_string();
        assert!(error.contains(words), "{clause}: {error}");
    }
}

#[test]
fn the_largest_clauses_are_answered_and_larger_ones_refused_on_a_small_stack() {
    let coder = coder(COLUMNS);
    let key = encode(&coder, "[1, null, 0, true, null]").unwrap();
    let nested = |open: &str, close: &str, depth| format!("{}a = 1{}", open.repeat(depth), close.repeat(depth));
    on_a_small_stack(|| {
        let level = "a = 2 or a = 1 and (";
        for clause in [
            nested("(", ")", 64),
            nested("not ", "", 64),
            nested(level, ")", 64),
            nested(level, ")", 2),
            nested("a = 2 or ", "", 24_000),
            nested("(", ") is true", 64),
            format!("({}a) >= ({}1)", "a,".repeat(5000), "1,".repeat(5000)),
        ] {
            assert_eq!(coder.query(&clause).unwrap().matches(&key), Ok(true));
        }
        let every_precedence = "upper or upper and a = (";
        for clause in
            [nested(every_precedence, ")", 64), nested("a = ", "", 49_000), nested("", " is null", 49_000) + "("]
        {
            assert_eq!(coder.query(&clause).unwrap_err().kind(), ErrorKind::InvalidQuery);
        }
        for clause in [
            nested("(", ")", 65),
            nested("(", "", 500_000),
            nested("not ", "", 65),
            nested("- ", "", 99),
            nested("", "::int", 99),
            nested("a = 2 or ", "", 25_000),
            nested(" ", "", 1 << 20),
        ] {
            assert_eq!(coder.query(&clause).unwrap_err().kind(), ErrorKind::TooLarge);
        }
    });
}

const FLIGHT: &str = "compact, origin text not null, delay int4 desc nulls last";

#[test]
fn the_command_prints_ranges() {
    let range = |clause| run(&["range", "--schema", FLIGHT, "--where", clause], "");
    let lines = concat!(
        "{\"start\":\"4a464b0003\",\"end\":\"4a464b000344\",\"exact\":true}\n",
        "{\"start\":\"4c47410003\",\"end\":\"4c4741000344\",\"exact\":true}\n"
    );
    assert_eq!(range("origin in ('LGA', 'JFK') and delay >= 60"), (0, lines.into(), String::new()));
    assert_eq!(range("delay = 1").1, "{\"start\":\"\",\"end\":null,\"exact\":false}\n");
    assert_eq!(range("origin > 'b' and origin < 'a'"), (0, String::new(), String::new()));
    let (status, _, stderr) = range("late = 1");
    assert_eq!((status, stderr.starts_with("schottky: --where: the key has no column `late`")), (2, true));
}

#[test]
fn the_command_decodes_only_the_keys_that_match() {
    let (flight, seat) = (FLIGHT.replace("compact,", "compact, prefix 'f',"), "compact, prefix 's', row u8 not null");
    let keys = succeed("encode", &flight, "[\"JFK\", 75]\n[\"JFK\", 5]\n[\"JFK\", null]") + "7307\n";
    let decode = |schemas: &[&str], clause, keys: &str| run(&[&["decode", "--where", clause], schemas].concat(), keys);
    let late = r#"{"origin":"JFK","delay":75}"#;
    assert_eq!(decode(&["-s", &flight], "delay > 60", &keys), (0, format!("{late}\n"), String::new()));
    assert_eq!(decode(&["-s", &flight], "delay > 60", "664a").0, 1);

    let both = ["-s", &flight, "-s", seat];
    assert_eq!(decode(&both, "delay > 60", &keys).1, format!("{{\"schema 1\":{late}}}\n"));
    assert_eq!(decode(&both, "row = 7", &keys).1, "{\"schema 2\":{\"row\":7}}\n");
    assert!(decode(&both, "row = '300'", &keys).2.contains("invalid u8 `300`"));
    for (clause, count) in [
        ("row = 7 or delay > 60", 2),
        ("row = 7 and delay > 60", 0),
        ("not (row = 8 and delay > 60)", 2),
        ("not row = 8", 1),
        ("row is null or delay is null", 1),
        ("(row, delay) > (6, 0)", 1),
    ] {
        assert_eq!(decode(&both, clause, &keys).1.lines().count(), count, "{clause}");
    }
    assert_eq!(decode(&both, "row = 7 or nothing = 1", &keys).0, 2);
}
