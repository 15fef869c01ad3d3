//! Our order, queries, text and binary forms against a running PostgreSQL 18. `.ci/postgres` starts one and runs these.

#[path = "postgres_live/selections.rs"]
mod selections;

use postgres::{
    Client, NoTls,
    types::{FromSqlOwned, ToSql},
};
use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use schottky::{
    __private::{ParseText, PrintText},
    Field, KeyFormat, Order,
    types::*,
};
use schottky_schema::{Coder, Value};
use schottky_tests::{FORMATS, ORDERS, field_in, seeded, vectors};
use std::{collections::BTreeMap, fmt::Display};

/// PostgreSQL prints the least count of microseconds, and does not read it back.
const UNREADABLE: &str = "-2562047788:00:54.775808";

fn connect() -> Client {
    let settings = std::env::var("SCHOTTKY_POSTGRES").expect("run .ci/postgres, which sets SCHOTTKY_POSTGRES");
    let mut client = Client::connect(&settings, NoTls).unwrap();
    let version: String = client.query_one("SHOW server_version_num", &[]).unwrap().get(0);
    assert!(version.starts_with("18"), "the server is version {version}");
    client.batch_execute("SET TimeZone = UTC; SET DateStyle = ISO; SET IntervalStyle = postgres").unwrap();
    client
}

fn samples(case: &str) -> Vec<String> {
    let lines = vectors(&format!("postgres/{case}.jsonl"));
    let texts = lines.iter().filter_map(|line| line["value"].as_str());
    texts.filter(|text| !text.contains(UNREADABLE)).map(String::from).collect()
}

struct Dice(TestRunner);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        (0..limit).new_tree(&mut self.0).unwrap().current()
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    /// `text`, with about one digit in four drawn afresh.
    fn vary(&mut self, text: &str) -> String {
        let vary = |old: char| match old.is_ascii_digit() && self.below(4) == 0 {
            true => char::from(b'0' + self.below(10) as u8),
            false => old,
        };
        text.chars().map(vary).collect()
    }
}

struct Column {
    sql_type: &'static str,
    samples: Vec<String>,
    /// Our text for the value, if we can read it.
    reprint: fn(&str) -> Option<String>,
    key: fn(KeyFormat, Option<&str>, Order) -> Vec<u8>,
}

impl Column {
    fn of<T: ParseText + PrintText>(sql_type: &'static str, case: &str) -> Self
    where
        Option<T>: Field,
    {
        let reprint = |text: &str| {
            let mut printed = String::new();
            T::parse_text(text).ok()?.print_text(&mut printed).unwrap();
            Some(printed)
        };
        let key =
            |format, text: Option<&str>, order| field_in(format, &text.map(|text| T::parse_text(text).unwrap()), order);
        Self { sql_type, samples: samples(case), reprint, key }
    }

    /// A sample, or more often a new value near one.
    fn draw(&self, dice: &mut Dice) -> String {
        let sample = dice.pick(&self.samples);
        (self.reprint)(&dice.vary(sample)).unwrap_or_else(|| sample.clone())
    }
}

fn columns() -> Vec<Column> {
    macro_rules! columns {
        ($($type:ty: $sql:literal $(from $case:literal)?),* $(,)?) => {
            vec![$(Column::of::<$type>($sql, [$($case,)? $sql][0])),*]
        };
    }
    columns![
        bool: "bool", i16: "int2", i32: "int4", i64: "int8", f32: "float4", f64: "float8", Decimal: "numeric",
        String: "text" from "text_c", Vec<u8>: "bytea", Date: "date", Time: "time", ZonedTime: "timetz",
        Timestamp: "timestamp", Timestamp: "timestamptz" from "timestamptz_zones", Interval: "interval",
        Uuid: "uuid", Mac48: "macaddr", Mac64: "macaddr8", Lsn: "pg_lsn", IpPrefix: "inet", Network: "cidr",
        BitString: "varbit", Jsonb: "jsonb", Array<i32>: "int4[]" from "int4_array",
        Array<String>: "text[]" from "text_array", Array<Decimal>: "numeric[]" from "numeric_array",
        Array<f64>: "float8[]" from "numeric_array", Range<i32>: "int4range", Range<i64>: "int8range",
        Range<Decimal>: "numrange", Range<Date>: "daterange", Range<Timestamp>: "tsrange",
        Multirange<i32>: "int4multirange", Multirange<Decimal>: "nummultirange",
    ]
}

const ROWS: usize = 300;

/// Has the server rank random rows of these columns, and compares our keys with that.
fn check_table(client: &mut Client, dice: &mut Dice, table: &[(&Column, Order)]) {
    let (mut cells, mut arrays, mut names, mut terms) = (vec![], vec![], vec![], vec![]);
    for (index, (column, order)) in table.iter().enumerate() {
        // Few enough values that rows tie, and later columns decide.
        let values: Vec<_> = (0..[3, 12, 100][dice.below(3)]).map(|_| Some(column.draw(dice))).chain([None]).collect();
        cells.push((0..ROWS).map(|_| dice.pick(&values).clone()).collect::<Vec<_>>());
        arrays.push(format!("${}::text[]", index + 1));
        names.push(format!("c{index}"));
        terms.push(format!("c{index}::{} {order}", column.sql_type));
    }
    let (arrays, names, terms) = (arrays.join(", "), names.join(", "), terms.join(", "));
    let query = format!(
        "SELECT dense_rank() OVER (ORDER BY {terms}), {names} FROM unnest({arrays}) AS t({names}) ORDER BY {terms}"
    );
    let parameters: Vec<_> = cells.iter().map(|column| column as &(dyn ToSql + Sync)).collect();
    let rows = client.query(&query, &parameters).unwrap();
    let ranked = rows.iter().map(|row| {
        let texts: Vec<Option<&str>> = (1..=table.len()).map(|index| row.get(index)).collect();
        let key = |format| {
            table
                .iter()
                .zip(&texts)
                .flat_map(|((column, order), text)| (column.key)(format, *text, *order))
                .collect::<Vec<u8>>()
        };
        (row.get::<_, i64>(0), FORMATS.map(key), texts)
    });
    let ranked: Vec<_> = ranked.collect();
    assert_eq!(ranked.len(), ROWS);
    for (a, b) in ranked.iter().zip(&ranked[1..]) {
        assert_eq!(
            [0, 1].map(|format| a.1[format].cmp(&b.1[format])),
            [a.0.cmp(&b.0); 2],
            "ORDER BY {terms}: {:?} and {:?}",
            a.2,
            b.2
        );
    }
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn keys_sort_as_order_by_does() {
    let (mut client, mut dice, columns) = (connect(), Dice(TestRunner::new(seeded(1))), columns());
    for first in &columns {
        for order in ORDERS {
            let rest = (0..=dice.below(3)).map(|_| (dice.pick(&columns), *dice.pick(&ORDERS)));
            let table: Vec<_> = [(first, order)].into_iter().chain(rest).collect();
            check_table(&mut client, &mut dice, &table);
        }
    }
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn new_values_print_as_the_server_prints_them() {
    let (mut client, mut dice) = (connect(), Dice(TestRunner::new(seeded(1))));
    for column in columns() {
        let texts: Vec<_> = (0..1000).map(|_| column.draw(&mut dice)).collect();
        let query = format!("SELECT t, format('%s', t::{}) FROM unnest($1::text[]) AS t", column.sql_type);
        for row in client.query(&query, &[&texts]).unwrap() {
            let (ours, theirs) = ((column.reprint)(row.get(0)).unwrap(), row.get::<_, &str>(1));
            let theirs = if column.sql_type == "timestamptz" { theirs.replace("+00", "") } else { theirs.into() };
            assert_eq!(ours, theirs, "{}", column.sql_type);
        }
    }
}

/// A column of a table, with the few values that its rows and its clauses draw on.
struct Drawn {
    sql_type: &'static str,
    values: Vec<String>,
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Around a value that the server gets as a quoted constant, and we as a parameter. No text of PostgreSQL's has it.
const PARAMETER: char = '\0';

const RECORD: &str = "pair";
const NUMBERS: [&str; 6] = ["int2", "int4", "int8", "numeric", "float4", "float8"];

impl Drawn {
    fn cast_type(&self) -> &'static str {
        self.sql_type.split(" collate").next().unwrap()
    }
}

impl Dice {
    /// A value of the column, in the way of writing that `form` picks.
    fn constant(&mut self, column: &Drawn, form: usize) -> String {
        let (value, ty) = (self.pick(&column.values), column.cast_type());
        match form {
            _ if self.below(20) == 0 => "null".into(),
            0 if NUMBERS.contains(&ty) => self.pick(&["2.5", "-0.1", "1e3", "5000000000", "-1e20", "0.0"]).to_string(),
            1..4 if NUMBERS.contains(&ty) && !value.contains(['N', 'I']) => value.clone(),
            4 => format!("{}::{ty}", quoted(value)),
            5 => format!("cast({} as {ty})", quoted(value)),
            6 if !ty.ends_with("[]") => format!("{ty} {}", quoted(value)),
            7 => format!("{PARAMETER}{value}{PARAMETER}"),
            _ => quoted(value),
        }
    }

    /// A comparison with casts drawn at random, which either side may refuse.
    fn cast_clause(&mut self, table: &[Drawn]) -> String {
        const FAMILIES: [&[&str]; 3] = [
            &NUMBERS,
            &["date", "timestamp", "timestamptz", "timestamp(0)"],
            &["text", "varchar", "varchar(1)", "char(3)", "bpchar"],
        ];
        let (index, operator) = (self.below(table.len()), *self.pick(&["=", "<", ">"]));
        let own = [table[index].cast_type()];
        let family = FAMILIES.into_iter().find(|family| family.contains(&own[0])).unwrap_or(&own);
        let cast = |dice: &mut Self, term: String| match dice.below(2) {
            0 => term,
            _ => format!("({term})::{}", dice.pick(family)),
        };
        let column = cast(self, format!("c{index}"));
        let [a, b] = [(); 2].map(|()| {
            let form = self.below(7);
            let constant = self.constant(&table[index], form);
            cast(self, constant)
        });
        match self.below(4) {
            0 => format!("{column} in ({a}, {b})"),
            1 => format!("{column} {operator} any (array[{a}, {b}])"),
            _ => format!("{column} {operator} {a}"),
        }
    }

    fn clause(&mut self, table: &[Drawn], depth: u32) -> String {
        let (index, other, form) = (self.below(table.len()), self.below(table.len()), self.below(10));
        let (not, operator) = (*self.pick(&["", "not"]), *self.pick(&["=", "<>", "!=", "<", "<=", ">", ">="]));
        let [a, b, c, d] = [index, index, other, other].map(|index| self.constant(&table[index], form));
        let (column, ty) = (format!("{}c{index}", self.pick(&["", "", "t.", "\"t\"."])), table[index].cast_type());
        match self.below(if depth == 0 { 16 } else { 30 }) {
            0 => format!("{a} {operator} {column}"),
            1 => format!("{column} {not} between {a} and {b}"),
            2 => format!("{column} {not} in ({a}, {b})"),
            3 => format!("{column} is {not} null"),
            4 => format!("({column}, c{other}) {operator} ({a}, {c})"),
            5 | 6 if table[index].sql_type == "text" => {
                let (escape, end) = *self.pick(&[('\\', ""), ('!', " escape '!'")]);
                let stem = self.pick(&table[index].values).chars().take(self.below(4)).flat_map(|c| [escape, c]);
                format!("{column} {not} like {}{end}", quoted(&(stem.collect::<String>() + ["", "%"][self.below(2)])))
            }
            7 => format!("({column}, c{other}) {not} in (({a}, {c}), ({b}, {d}))"),
            8 => format!("({column}, c{other}) {not} between ({a}, {c}) and ({b}, {d})"),
            9 | 10 if !ty.ends_with("[]") && form > 0 => {
                format!("{column} {operator} {} (array[{a}, {b}]::{ty}[])", self.pick(&["any", "all"]))
            }
            11 => format!("{column} is {not} distinct from {a}"),
            12 => format!("({column})::{ty} {operator} {a}"),
            13 => {
                self.pick(&["1=1", "true", "2 < 1.5", "null", "flag", "flag is not false", "flag = true"]).to_string()
            }
            14 => format!("{not} {RECORD} {}", self.pick(&["is null", "is distinct from null"])),
            5 | 6 | 9 | 10 | 15 => format!("{column} {operator} {a}"),
            16..19 => format!("{not} ({})", self.clause(table, depth - 1)),
            19..22 => format!("({}) is {not} {}", self.clause(table, depth - 1), self.pick(&["true", "false"])),
            _ => {
                let joiner = self.pick(&["and", "or"]);
                format!("{not} {} {joiner} {}", self.clause(table, depth - 1), self.clause(table, depth - 1))
            }
        }
    }
}

/// Has the server answer random clauses on random rows, and compares our scans with that. Gives how many of those with
/// random casts both sides answered.
fn check_clauses(client: &mut Client, dice: &mut Dice, table: &[Drawn]) -> usize {
    let cell = |dice: &mut Dice, column: &Drawn| (dice.below(6) > 0).then(|| dice.pick(&column.values).clone());
    let others = [("bool", &["t", "f"][..]), (RECORD, &["(1,2)", "(1,)", "(,)"])]
        .map(|(sql_type, values)| Drawn { sql_type, values: values.iter().map(|&value| value.into()).collect() });
    let rows: Vec<Vec<_>> = (0..60)
        .map(|id| table.iter().chain(&others).map(|column| cell(dice, column)).chain([Some(id.to_string())]).collect())
        .collect();
    let typed: Vec<_> =
        table.iter().enumerate().map(|(index, column)| format!("c{index} {}", column.sql_type)).collect();
    let row_text = |row: &Vec<Option<String>>| {
        row.iter().map(|cell| cell.as_deref().map_or("null".into(), quoted)).collect::<Vec<_>>().join(", ")
    };
    let values = rows.iter().map(row_text).collect::<Vec<_>>().join("), (");
    let create = format!(
        "DROP TABLE IF EXISTS t; CREATE TEMP TABLE t ({}, flag bool, {RECORD} pg_temp.{RECORD}, id int4); INSERT INTO t VALUES ({values})",
        typed.join(", ")
    );
    client.batch_execute(&create).unwrap();

    let list: String = typed.iter().map(|column| format!("{column} {}, ", dice.pick(&ORDERS))).collect();
    let indexes = ["", "compact, "].map(|format| {
        let coder = Coder::new(
            &format!("{format}{list}flag bool nulls last, {RECORD} record(int4, int4) nulls first, id int4 not null")
                .parse()
                .unwrap(),
        )
        .unwrap();
        let value = |cell: &Option<String>| cell.clone().map_or(Value::Null, |text| Value::Text(text.into()));
        let keys = rows.iter().map(|row| coder.encode(&Value::List(row.iter().map(value).collect())).unwrap());
        (keys.zip(0..).collect::<BTreeMap<_, i32>>(), coder)
    });
    let mut with_casts = 0;
    for has_casts in (0..200).map(|round| round >= 60) {
        let marked = if has_casts { dice.cast_clause(table) } else { dice.clause(table, 3) } + ["", ";"][dice.below(2)];
        let (mut inline, mut clause, mut parameters) = (String::new(), String::new(), Vec::new());
        for (piece, is_parameter) in marked.split(PARAMETER).zip([false, true].into_iter().cycle()) {
            parameters.extend(is_parameter.then(|| Value::from(piece)));
            inline += &if is_parameter { quoted(piece) } else { piece.into() };
            clause += &if is_parameter { format!("${}", parameters.len()) } else { piece.into() };
        }
        let selected = client.query(&format!("SELECT id FROM t WHERE {inline}"), &[]);
        if has_casts && (selected.is_err() || indexes[0].1.query(&clause).is_err()) {
            continue;
        }
        with_casts += usize::from(has_casts);
        let selected = selected.unwrap_or_else(|error| panic!("{inline}: {error:?}"));
        let mut expected: Vec<i32> = selected.iter().map(|row| row.get(0)).collect();
        expected.sort_unstable();
        for (index, coder) in &indexes {
            let query = coder.query_with(&clause, &parameters).unwrap_or_else(|error| panic!("{inline}: {error}"));
            let mut ids: Vec<_> = query.scan(index).map(|row| *row.unwrap().1).collect();
            assert!(query.scan(index).rev().map(|row| *row.unwrap().1).eq(ids.iter().rev().copied()), "{clause}");
            ids.sort_unstable();
            assert_eq!(ids, expected, "{} WHERE {inline}", coder.schema());
        }
    }
    with_casts
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn queries_select_what_where_does() {
    let (mut client, mut dice, columns) = (connect(), Dice(TestRunner::new(seeded(1))), columns());
    let text = columns.iter().find(|column| column.sql_type == "text").unwrap();
    client.batch_execute(&format!("CREATE TYPE pg_temp.{RECORD} AS (x int4, y int4)")).unwrap();
    let has_many_casts = |ty: &str| NUMBERS.contains(&ty) || ty.starts_with("timestamp") || ty == "date";
    let with_many_casts = Vec::from_iter(columns.iter().filter(|column| has_many_casts(column.sql_type)));
    let mut with_casts = 0;
    for first in &columns {
        let chosen = [first, dice.pick(&columns), *dice.pick(&with_many_casts), text];
        let mut table = Vec::from(chosen.map(|column| Drawn {
            sql_type: column.sql_type,
            values: (0..5).map(|_| column.draw(&mut dice)).collect(),
        }));
        // The collation ties the second and the third, and their bytes then decide.
        let (sql_type, values) = *dice.pick(&[
            ("text collate \"und-x-icu\"", ["a", "\u{e1}", "a\u{301}", "B"]),
            ("char(3)", ["a", "a ", "B", ""]),
        ]);
        table.push(Drawn { sql_type, values: values.map(String::from).into() });
        table.rotate_left(dice.below(5));
        with_casts += check_clauses(&mut client, &mut dice, &table);
    }
    assert!(with_casts > 1000, "only {with_casts} clauses with random casts were answered");
}

fn check_binary<T: ParseText + Display + FromSqlOwned + ToSql + Sync>(client: &mut Client, sql_type: &str, case: &str) {
    let query =
        format!("SELECT $1::text::{sql_type}, format('%s', $1::text::{sql_type}), format('%s', $2::{sql_type})");
    let statement = client.prepare(&query).unwrap();
    for text in samples(case) {
        let value = T::parse_text(&text).unwrap();
        let row = client.query_one(&statement, &[&text, &value]).unwrap();
        assert_eq!(row.get::<_, T>(0).to_string(), value.to_string(), "from {sql_type}");
        assert_eq!(row.get::<_, &str>(2), row.get::<_, &str>(1), "to {sql_type}");
    }
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn values_cross_the_binary_protocol_both_ways() {
    let client = &mut connect();
    macro_rules! check {
        ($($type:ty: $sql:literal),*) => { $(check_binary::<$type>(client, $sql, $sql);)* };
    }
    check!(Decimal: "numeric", Date: "date", Time: "time", ZonedTime: "timetz", Interval: "interval");
    check!(Timestamp: "timestamp", Timestamp: "timestamptz", Uuid: "uuid", Mac48: "macaddr", Mac64: "macaddr8");
    check!(Lsn: "pg_lsn", IpPrefix: "inet", Network: "cidr", BitString: "varbit", Jsonb: "jsonb", Token: "bytea");
    check_binary::<Duration>(client, "interval", "time");

    let mut print = |text| {
        let row = client.query_one("SELECT $1::numeric::text", &[&DecimalRef::parse(text).unwrap()]);
        row.map(|row| row.get::<_, String>(0))
    };
    assert_eq!(print("-12e131070").unwrap(), format!("-12{}", "0".repeat(131_070)));
    assert!(print("1e131072").is_err() && print("1e-16384").is_err());

    let row = client.query_one("SELECT 'infinity'::interval, '10.0.0.1/8'::inet", &[]).unwrap();
    assert!(row.try_get::<_, Duration>(0).is_err() && row.try_get::<_, Network>(1).is_err());
}
