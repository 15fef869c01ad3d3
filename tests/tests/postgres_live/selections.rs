//! `order_by`, `distinct_on` and `distinct_on_last` against `ORDER BY` and `DISTINCT ON`: typed and at run time, scanned,
//! streamed and paged.

#[path = "../suite/queries/remote.rs"]
#[allow(dead_code, reason = "the counts are for other tests")]
mod remote;

use super::{Dice, connect};
use postgres::Client;
use proptest::test_runner::TestRunner;
use remote::{Remote, items};
use schottky::{
    OrderedKey, Query,
    query::{Direction, Selection},
};
use schottky_schema::{Coder, Schema};
use schottky_tests::seeded;
use std::collections::{BTreeMap, BTreeSet};

const NAMES: [&str; 4] = ["a", "b", "c", "id"];
const NUMBERS: [i32; 5] = [i32::MIN, -1, 0, 7, 70_000];
const TEXTS: [&str; 5] = ["", "a", "a b", "ab", "é"];
const FLOATS: [f64; 4] = [-2.5, 0.0, 1e-9, 3.0];

/// The id of each row, by its key.
type Ids = BTreeMap<Vec<u8>, i32>;

/// Every way of reading the rows gives the ids that the server gives for `sql`.
fn check(client: &mut Client, sql: &str, ids: &Ids, typed: &impl Selection, at_run_time: &impl Selection) {
    fn check_one(sql: &str, expected: &[i32], ids: &Ids, selection: &impl Selection) {
        let (rows, keys) = (selection.__selected(), BTreeSet::from_iter(ids.keys().cloned()));
        let remote = Remote { first_limit: 3, reply_lens: &[2, 50], ..Remote::new(&keys) };
        for direction in [Direction::Forward, Direction::Backward] {
            let (mut scan, mut rest) = (rows.scan(&keys), rows.clone());
            let scanned = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut scan)).map(Result::unwrap));
            let mut expected = expected.iter();
            let expected = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut expected)));
            assert_eq!(Vec::from_iter(scanned.iter().map(|&key| &ids[key])), expected, "{sql}");
            for page in scanned.chunks(17) {
                assert_eq!(
                    Vec::from_iter(items(rest.stream(&remote, direction)).take(17).map(Result::unwrap)),
                    page,
                    "{sql}"
                );
                let last = page[page.len() - 1];
                rest = if direction == Direction::Forward { rest.after(last) } else { rest.before(last) };
            }
            assert_eq!(items(rest.stream(&remote, direction)).count(), 0, "{sql}");
        }
    }
    let expected = Vec::from_iter(client.query(sql, &[]).expect(sql).iter().map(|row| row.get::<_, i32>("id")));
    check_one(sql, &expected, ids, typed);
    check_one(sql, &expected, ids, at_run_time);
}

/// The same order, from its other end.
fn reversed(order: &str) -> String {
    let opposite = |word| match word {
        "ASC" => "DESC",
        "DESC" => "ASC",
        "FIRST" => "LAST",
        "LAST" => "FIRST",
        other => other,
    };
    Vec::from_iter(order.split(' ').map(opposite)).join(" ")
}

macro_rules! check_key {
    ($client:ident, $dice:ident, [$($format:ident)?], [$($a:tt)*], [$($b:tt)*], [$($c:tt)*], $orders:expr) => {{
        #[derive(OrderedKey)]
        #[key($($format)?)]
        struct Row { #[key($($a)*)] a: Option<i32>, #[key($($b)*)] b: Option<String>, #[key($($c)*)] c: f64, id: i32 }

        fn condition(dice: &mut Dice, depth: usize) -> (String, Query<Row>) {
            let (r, a, b, c) = (Query::<Row>::columns(), *dice.pick(&NUMBERS), *dice.pick(&TEXTS), *dice.pick(&FLOATS));
            match dice.below(if depth == 0 { 7 } else { 12 }) {
                0 => (format!("a in ({a}, 0, 7)"), r.a.any_of([a, 0, 7].map(Some))),
                1 => (format!("a >= {a}"), r.a.within(a..)),
                2 => ("a is null".into(), r.a.is(None)),
                3 => (format!("b = '{b}'"), r.b.is(Some(b))),
                4 => (format!("b like '{b}%'"), r.b.starts_with(b)),
                5 => (format!("c <= {c}"), r.c.within(..=c)),
                6 => ("id >= 40".into(), r.id.within(40..)),
                how => {
                    let [(left, x), (right, y)] = [(); 2].map(|()| condition(dice, depth - 1));
                    match how {
                        7 => (format!("not ({left})"), !x),
                        8 | 9 => (format!("({left}) or ({right})"), x.or(y)),
                        _ => (format!("({left}) and ({right})"), x.and(y)),
                    }
                }
            }
        }

        let mut ids = Ids::new();
        $client.batch_execute(r#"DROP TABLE IF EXISTS pg_temp.s; CREATE TEMP TABLE s (a int4, b text COLLATE "C", c float8, id int4)"#).unwrap();
        for id in 0..200 {
            let (a, b) = (NUMBERS.get($dice.below(6)).copied(), TEXTS.get($dice.below(6)).map(|&text| text.to_owned()));
            let row = Row { a, b, c: *$dice.pick(&FLOATS), id };
            $client.execute("INSERT INTO s VALUES ($1, $2, $3, $4)", &[&row.a, &row.b, &row.c, &row.id]).unwrap();
            ids.insert(row.to_vec(), id);
        }

        let (r, coder, orders) = (Query::<Row>::columns(), Coder::new(&Schema::of::<Row>()).unwrap(), $orders);
        for _ in 0..8 {
            let (clause, typed) = condition(&mut $dice, 2);
            let (typed, untyped) = (|| typed.clone(), || coder.query(&clause).unwrap());
            let by_column = [typed().order_by(r.a), typed().order_by(r.b), typed().order_by(r.c), typed().order_by(r.id)];
            for (column, ordered) in by_column.iter().enumerate() {
                let sql = format!("SELECT id FROM s WHERE {clause} ORDER BY {}", [&orders[column..], &orders[..column]].concat().join(", "));
                check(&mut $client, &sql, &ids, ordered, &untyped().order_by(coder.column(NAMES[column]).unwrap()));
            }
            let groups = [
                (typed().distinct_on(r.a), typed().distinct_on_last(r.a)),
                (typed().distinct_on((r.a, r.b)), typed().distinct_on_last((r.a, r.b))),
                (typed().distinct_on((r.a, r.b, r.c)), typed().distinct_on_last((r.a, r.b, r.c))),
            ];
            for (len, (first, last)) in (1..).zip(&groups) {
                let (leading, (outer, inner)) = (coder.leading(&NAMES[..len]).unwrap(), orders.split_at(len));
                let sql = |inner: String| {
                    format!("SELECT DISTINCT ON ({}) id FROM s WHERE {clause} ORDER BY {}, {inner}", NAMES[..len].join(", "), outer.join(", "))
                };
                check(&mut $client, &sql(inner.join(", ")), &ids, first, &untyped().distinct_on(leading));
                let backwards = Vec::from_iter(inner.iter().map(|order| reversed(order))).join(", ");
                check(&mut $client, &sql(backwards), &ids, last, &untyped().distinct_on_last(leading));
            }
        }
    }};
}

#[test]
#[ignore = "needs a PostgreSQL server: run .ci/postgres"]
fn selections_give_what_order_by_and_distinct_on_do() {
    let (mut client, mut dice) = (connect(), Dice(TestRunner::new(seeded(1))));
    let orders = ["a DESC NULLS FIRST", "b ASC NULLS LAST", "c DESC", "id ASC"];
    check_key!(client, dice, [], [desc, nulls_first], [asc, nulls_last], [desc], orders);
    check_key!(client, dice, [compact], [desc, nulls_first], [asc, nulls_last], [desc], orders);
    let orders = ["a ASC NULLS FIRST", "b DESC NULLS LAST", "c ASC", "id ASC"];
    check_key!(client, dice, [], [asc, nulls_first], [desc, nulls_last], [asc], orders);
    check_key!(client, dice, [compact], [asc, nulls_first], [desc, nulls_last], [asc], orders);
}
