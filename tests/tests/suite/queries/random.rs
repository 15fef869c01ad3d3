//! Random conditions against a filter on the values, for a struct and for an enum.

use super::model::{Case, Table, bounds, case, trees};
use proptest::{
    prelude::*,
    sample::{Index, select},
};
use schottky::{OrderedKey, Query};
use schottky_tests::{in_each_format, seeded};
use std::{cmp::Reverse, ops::RangeBounds};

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
                1 => (select(NUMBERS), select(TEXTS)).prop_map(move |(a, b)| {
                    case(("step", a, b), step(a, b).into(), move |row: &Row| if row.b == b { row.a.map(|own| own == a) } else { Some(false) })
                }),
            ])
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
            #![proptest_config(seeded(150))]

            #[test]
            fn a_query_on_a_struct_is_its_filter(case in on_rows()) {
                rows().check_condition(&case);
            }

            #[test]
            fn a_query_on_an_enum_is_its_filter(case in on_events()) {
                events().check_condition(&case);
            }

            #[test]
            fn distinct_on_gives_the_first_match_of_each_group(case in on_rows(), column in 0..4_usize) {
                let (table, r, query) = (rows(), Query::<Row>::columns(), case.query.clone());
                let query = match column {
                    0 => query.distinct_on(r.c).distinct_on(r.a),
                    1 => Query::all().distinct_on(r.b).and(query),
                    2 => !(!query).distinct_on(r.c),
                    _ => query.distinct_on(r.d),
                };
                let mut wanted = table.wanted(&case);
                wanted.dedup_by_key(|(_, row)| (row.a, (column > 0).then_some(row.b), (column > 1).then_some(row.c), (column > 2).then_some(row.d)));
                table.check_scans(&query, &wanted.iter().map(|row| &row.0).collect::<Vec<_>>());
            }

            #[test]
            fn distinct_on_a_variants_field_leaves_the_other_variants(case in on_events()) {
                let table = events();
                let mut wanted = table.wanted(&case);
                wanted.dedup_by(|a, b| matches!((&a.1, &b.1), (Event::Logout(a, _), Event::Logout(b, _)) if a == b));
                let query = case.query.clone().distinct_on(Query::<Event>::columns().logout._0);
                table.check_scans(&query, &wanted.iter().map(|row| &row.0).collect::<Vec<_>>());
            }

            #[test]
            fn damage_does_not_depend_on_how_a_scan_steps(case in on_rows(), on_event in on_events(), edits in prop::collection::vec(any::<(Index, Index, u8)>(), 60)) {
                let (rows, events) = (rows(), events());
                rows.check_among(&case, &damaged(&rows.keys.iter().collect::<Vec<_>>(), &edits));
                events.check_among(&on_event, &damaged(&events.keys.iter().collect::<Vec<_>>(), &edits));
            }
        }
    };
}
in_each_format!(suite);
