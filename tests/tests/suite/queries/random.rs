//! Random conditions against a filter on the values, for a struct and for an enum.

use super::model::{Case, Table, bounds, by_every_driver, case, trees};
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use schottky::{OrderedKey, Query};
use schottky_tests::{in_each_format, seeded};
use std::{cmp::Reverse, collections::BTreeSet, ops::RangeBounds};

/// Neighbours, and payloads that are all `00`, all `ff`, of different widths, or a prefix of one another.
const NUMBERS: &[i16] = &[i16::MIN, -1, 0, 1, 112, i16::MAX];
const TEXTS: &[&str] = &["", "\0", "a", "a\u{1}", "ab"];
const SMALL: &[u8] = &[0, 1, 255];
const BYTES: &[&[u8]] = &[b"", b"\0", b"\xff", b"\xff\0"];

fn some_of<T: Clone + std::fmt::Debug + 'static>(values: &'static [T]) -> impl Strategy<Value = Vec<T>> {
    prop::collection::vec(select(values), 0..4)
}

fn numbers_or_nulls() -> impl Strategy<Value = Vec<Option<i16>>> {
    prop::collection::vec(prop::option::weighted(0.8, select(NUMBERS)), 0..4)
}

/// SQL's `IN`, where a `None` in the list is `IS NULL`.
fn is_among(value: Option<i16>, list: &[Option<i16>]) -> Option<bool> {
    (value.is_some() || list.contains(&None) || list.is_empty()).then(|| list.contains(&value))
}

/// Keys with a byte changed, added or taken away.
fn damaged(keys: &[&Vec<u8>], edits: &[(Index, Index, u8)]) -> Vec<Vec<u8>> {
    let edit = |&(key, place, how): &(Index, Index, u8)| {
        let (before, after) = key.get(keys).split_at(place.index(key.get(keys).len() + 1));
        let byte = [0, 1, 3, 0xff][usize::from(how / 4 % 4)];
        match how % 4 {
            0 => before.to_vec(),
            1 => [before, &[byte], after].concat(),
            _ => [before, &[byte], after.get(1..).unwrap_or_default()].concat(),
        }
    };
    edits.iter().map(edit).collect()
}

macro_rules! suite {
    ($($compact:ident)?) => { suite!(@ [$($compact)?] [$(raw $compact)?]); };
    (@ [$($compact:ident)?] [$($raw:ident $_:ident)?]) => {
        #[derive(OrderedKey, Debug)]
        #[key(prefix = b"t", $($compact)?)]
        struct Row {
            #[key(desc, nulls_first)]
            a: Option<i16>,
            #[key(prefix = b"*")]
            b: &'static str,
            c: Reverse<u8>,
            #[key($($raw)?)]
            d: &'static [u8],
        }

        #[derive(OrderedKey)]
        #[key(prefix = b"t", $($compact)?)]
        struct Sibling<const LITERAL: u8>(#[key(desc, nulls_first)] Option<i16>, #[key(prefix = Self::LITERAL)] u8);

        impl<const LITERAL: u8> Sibling<LITERAL> {
            const LITERAL: [u8; 1] = [LITERAL];
        }

        fn rows() -> Table<Row> {
            let numbers = || NUMBERS.iter().copied().map(Some).chain([None]);
            let rest = || TEXTS.iter().flat_map(|b| SMALL.iter().flat_map(move |c| BYTES.iter().map(move |d| (*b, *c, *d))));
            let rows = numbers().flat_map(|a| rest().map(move |(b, c, d)| Row { a, b, c: Reverse(c), d }));
            let siblings = numbers().flat_map(|a| [Sibling::<b')'>(a, 0).to_vec(), Sibling::<b'+'>(a, 0).to_vec()]);
            let rows = rows.enumerate().filter(|(index, _)| index % 7 != 3).map(|(_, row)| row);
            Table::new(rows, siblings.chain([b"s\xff".to_vec(), b"u".to_vec()]))
        }

        fn on_rows() -> impl Strategy<Value = Case<Row>> {
            let r = Query::<Row>::columns();
            let step = |a, b| Row::prefix().a(Some(a)).b(b);
            trees(prop_oneof![
                3 => numbers_or_nulls().prop_map(move |list| case(("a", &list.clone()), r.a.any_of(list.clone()), move |row: &Row| is_among(row.a, &list))),
                1 => bounds(NUMBERS).prop_map(move |span| case(("a", span), r.a.within(span), move |row: &Row| row.a.map(|a| span.contains(&a)))),
                2 => some_of(TEXTS).prop_map(move |list| case(("b", &list.clone()), r.b.any_of(list.clone()), move |row: &Row| Some(list.contains(&row.b)))),
                1 => bounds(TEXTS).prop_map(move |span| case(("b", span), r.b.within(span), move |row: &Row| Some(RangeBounds::<&str>::contains(&span, &row.b)))),
                1 => select(TEXTS).prop_map(move |stem| case(("b%", stem), r.b.starts_with(stem), move |row: &Row| Some(row.b.starts_with(stem)))),
                1 => select(SMALL).prop_map(move |c| case(("c", c), r.c.is(c), move |row: &Row| Some(row.c.0 == c))),
                1 => bounds(SMALL).prop_map(move |span| case(("c", span), r.c.within(span), move |row: &Row| Some(span.contains(&row.c.0)))),
                1 => some_of(BYTES).prop_map(move |list| case(("d", &list.clone()), r.d.any_of(list.clone()), move |row: &Row| Some(list.contains(&row.d)))),
                1 => bounds(BYTES).prop_map(move |span| case(("d", span), r.d.within(span), move |row: &Row| Some(RangeBounds::<&[u8]>::contains(&span, &row.d)))),
                1 => select(BYTES).prop_map(move |stem| case(("d%", stem), r.d.starts_with(stem), move |row: &Row| Some(row.d.starts_with(stem)))),
                2 => prop::option::weighted(0.8, select(NUMBERS)).prop_map(move |a| case(("a", a), r.a.is(a), move |row: &Row| is_among(row.a, &[a]))),
                1 => select(TEXTS).prop_map(move |b| case(("b", b), r.b.is(b), move |row: &Row| Some(row.b == b))),
                1 => select(BYTES).prop_map(move |d| case(("d", d), r.d.is(d), move |row: &Row| Some(row.d == d))),
                1 => (select(NUMBERS), select(TEXTS)).prop_map(move |(a, b)| {
                    case(("step", a, b), step(a, b).into(), move |row: &Row| if row.b == b { row.a.map(|own| own == a) } else { Some(false) })
                }),
            ])
        }

        /// The order of `order_by` on a column, from the values alone.
        fn order_from(column: usize, x: &Row, y: &Row) -> std::cmp::Ordering {
            let by_a = |row: &Row| (row.a.is_some(), Reverse(row.a));
            let mut orders = [by_a(x).cmp(&by_a(y)), x.b.cmp(y.b), x.c.cmp(&y.c), x.d.cmp(y.d)];
            orders.rotate_left(column);
            orders.into_iter().reduce(std::cmp::Ordering::then).unwrap()
        }

        fn ordered(query: Query<Row>, column: usize) -> schottky::query::Ordered<Row> {
            let r = Query::<Row>::columns();
            match column {
                0 => query.order_by(r.a),
                1 => query.order_by(r.b),
                2 => query.order_by(r.c),
                _ => query.order_by(r.d),
            }
        }

        fn in_one_group(column: usize, x: &Row, y: &Row) -> bool {
            [x.a == y.a, x.b == y.b, x.c == y.c, x.d == y.d][..=column].iter().all(|&is_same| is_same)
        }

        fn distinct(query: Query<Row>, column: usize) -> (schottky::query::Distinct<Row>, schottky::query::DistinctLast<Row>) {
            let (r, same) = (Query::<Row>::columns(), query.clone());
            match column {
                0 => (query.distinct_on(r.a), same.distinct_on_last((r.a,))),
                1 => (query.distinct_on((r.a, r.b)), same.distinct_on_last((r.a, r.b))),
                2 => (query.distinct_on((r.a, r.b, r.c)), same.distinct_on_last((r.a, r.b, r.c))),
                _ => (query.distinct_on((r.a, r.b, r.c, r.d)), same.distinct_on_last((r.a, r.b, r.c, r.d))),
            }
        }

        #[derive(OrderedKey, Debug)]
        #[key($($compact)?)]
        #[repr(u32)]
        enum Event {
            Start,
            Login { #[key(prefix = b"\xff", nulls_last)] user: Option<i16>, #[key(desc)] place: &'static str },
            Logout(u8, u8) = 300,
        }

        fn events() -> Table<Event> {
            let users = NUMBERS.iter().copied().map(Some).chain([None]);
            let logins = users.flat_map(|user| TEXTS.iter().map(move |place| Event::Login { user, place }));
            let logouts = SMALL.iter().flat_map(|&a| SMALL.iter().map(move |&b| Event::Logout(a, b)));
            Table::new(logins.chain(logouts).chain([Event::Start]), [])
        }

        fn on_events() -> impl Strategy<Value = Case<Event>> {
            let e = Query::<Event>::columns();
            let login = |event: &Event| if let Event::Login { user, place } = *event { Some((user, place)) } else { None };
            let logout = |event: &Event| if let Event::Logout(a, b) = *event { Some((a, b)) } else { None };
            trees(prop_oneof![
                numbers_or_nulls().prop_map(move |list| case(("user", &list.clone()), e.login.user.any_of(list.clone()), move |event| is_among(login(event)?.0, &list))),
                bounds(TEXTS).prop_map(move |span| case(("place", span), e.login.place.within(span), move |event| Some(RangeBounds::<&str>::contains(&span, &login(event)?.1)))),
                some_of(SMALL).prop_map(move |list| case(("0", &list.clone()), e.logout._0.any_of(list.clone()), move |event| Some(list.contains(&logout(event)?.0)))),
                bounds(SMALL).prop_map(move |span| case(("1", span), e.logout._1.within(span), move |event| Some(span.contains(&logout(event)?.1)))),
                Just(case("login", Event::prefix().login().into(), move |event| Some(login(event).is_some()))),
                Just(case("start", Event::prefix().start().into(), |event| Some(matches!(event, Event::Start)))),
                Just(case("all", Query::all(), |_| Some(true))),
            ])
        }

        proptest! {
            #![proptest_config(seeded(100))]

            #[test]
            fn a_query_on_a_struct_is_its_filter(case in on_rows()) {
                rows().check_condition(&case);
            }

            #[test]
            fn a_query_on_an_enum_is_its_filter(case in on_events()) {
                events().check_condition(&case);
            }

            #[test]
            fn distinct_on_gives_the_first_or_the_last_match_of_each_group(case in on_rows(), column in 0..4_usize) {
                let (table, (first, last)) = (rows(), distinct(case.query.clone(), column));
                let wanted = table.wanted(&case);
                let groups = || wanted.chunk_by(|a, b| in_one_group(column, &a.1, &b.1));
                let firsts = Vec::from_iter(groups().map(|group| &group[0].0));
                table.check_scans(&first, &firsts);
                table.check_seeker(&first.seeker(), &firsts);
                table.check_scans(&last, &Vec::from_iter(groups().map(|group| &group[group.len() - 1].0)));
            }

            #[test]
            fn distinct_on_a_variants_field_leaves_the_other_variants(case in on_events()) {
                let (table, e) = (events(), Query::<Event>::columns());
                let wanted = table.wanted(&case);
                let groups = || wanted.chunk_by(|a, b| matches!((&a.1, &b.1), (Event::Logout(a, _), Event::Logout(b, _)) if a == b));
                table.check_scans(&case.query.clone().distinct_on(e.logout._0), &Vec::from_iter(groups().map(|group| &group[0].0)));
                table.check_scans(&case.query.clone().distinct_on_last(e.logout._0), &Vec::from_iter(groups().map(|group| &group[group.len() - 1].0)));
            }

            #[test]
            fn order_by_sorts_from_its_column(case in on_rows(), column in 0..4_usize) {
                let table = rows();
                let mut wanted = table.wanted(&case);
                wanted.sort_by(|a, b| order_from(column, &a.1, &b.1));
                table.check_scans(&ordered(case.query.clone(), column), &Vec::from_iter(wanted.iter().map(|row| &row.0)));
            }

            #[test]
            fn a_cursor_is_a_place_in_the_final_order(case in on_rows(), column in 0..4_usize, cursors in prop::collection::vec(any::<(Index, bool, u8)>(), 1..5)) {
                let table = rows();
                let mut query = case.query.clone();
                for &(place, is_after, how) in &cursors {
                    let (key, all) = (&place.get(&table.rows).0, Query::all());
                    let beyond = |query: &Query<Row>| if is_after { query.after(key) } else { query.before(key) };
                    query = match how % 4 {
                        0 => query.and(beyond(&all)),
                        1 => query.and(!!beyond(&all)),
                        2 => beyond(&query).or(!all),
                        _ => beyond(&query),
                    };
                }
                let left = |order: &dyn Fn(&Row, &Row) -> std::cmp::Ordering| {
                    let is_left = |row: &Row| cursors.iter().all(|(place, is_after, _)| order(row, &place.get(&table.rows).1) as i8 == if *is_after { 1 } else { -1 });
                    let mut rows = Vec::from_iter(table.wanted(&case).into_iter().filter(|row| is_left(&row.1)));
                    rows.sort_by(|a, b| order(&a.1, &b.1));
                    rows.dedup_by(|a, b| order(&a.1, &b.1).is_eq());
                    Vec::from_iter(rows.into_iter().map(|row| Ok(&row.0)))
                };
                assert_eq!(by_every_driver(&query, &table.keys), left(&|x, y| order_from(0, x, y)));
                assert_eq!(by_every_driver(&ordered(query.clone(), column), &table.keys), left(&|x, y| order_from(column, x, y)));
                let by_group = |x: &Row, y: &Row| if in_one_group(column, x, y) { std::cmp::Ordering::Equal } else { order_from(0, x, y) };
                assert_eq!(by_every_driver(&distinct(query, column).0, &table.keys), left(&by_group));
            }

            #[test]
            fn damage_does_not_depend_on_how_a_scan_steps(case in on_rows(), on_event in on_events(), edits in prop::collection::vec(any::<(Index, Index, u8)>(), 60)) {
                let (rows, events) = (rows(), events());
                rows.check_among(&case, &damaged(&rows.keys.iter().collect::<Vec<_>>(), &edits));
                events.check_among(&on_event, &damaged(&events.keys.iter().collect::<Vec<_>>(), &edits));
            }

            #[test]
            fn damage_changes_no_row_of_any_selection(case in on_rows(), column in 0..3_usize, edits in prop::collection::vec(any::<(Index, Index, u8)>(), 60)) {
                let sound = rows().keys;
                let keys = BTreeSet::from_iter(damaged(&sound.iter().collect::<Vec<_>>(), &edits).into_iter().chain(sound));
                let matches = Vec::from_iter(keys.iter().filter(|key| case.query.matches(key) == Ok(true)));
                let group = |key: &Vec<u8>| key[..Row::prefix_len(key, column + 1).unwrap()].to_vec();
                let groups = || matches.chunk_by(|a, b| group(a) == group(b));
                let (first, last) = distinct(case.query.clone(), column);
                assert!(by_every_driver(&first, &keys).into_iter().flatten().eq(groups().map(|group| group[0])));
                assert!(by_every_driver(&last, &keys).into_iter().flatten().eq(groups().map(|group| group[group.len() - 1])));

                // A merge gives each item of the plain scan, errors too.
                let (mut merged, mut plain) = (by_every_driver(&ordered(case.query.clone(), column + 1), &keys), Vec::from_iter(case.query.scan(&keys)));
                [&mut merged, &mut plain].into_iter().for_each(|items| items.sort_by_cached_key(|item| item.map_err(|error| error.to_string())));
                assert_eq!(merged, plain);
            }
        }
    };
}
in_each_format!(suite);
