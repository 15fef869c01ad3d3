//! Each call of a query, what its ranges are, and how little it reads.

use super::Counting;
use allocation_counter::measure;
use schottky::{
    ErrorKind, Key, KeyRange, OrderedKey, Query,
    query::{ScanError, Selection, Verdict},
};
use schottky_tests::in_each_format;
use std::collections::{BTreeMap, BTreeSet};

macro_rules! suite {
    ($($compact:ident)?) => {
        #[derive(OrderedKey, Debug, PartialEq)]
        #[key(prefix = b"f", $($compact)?)]
        struct Flight {
            origin: String,
            #[key(desc, nulls_last)]
            delay: Option<i32>,
            #[key(prefix = b"/")]
            number: u16,
        }

        fn key(origin: &str, delay: Option<i32>, number: u16) -> Vec<u8> {
            Flight { origin: origin.into(), delay, number }.to_vec()
        }

        /// Three origins, a hundred delays, and thirty numbers.
        fn flights() -> Counting<8> {
            let of = |origin| (0..3000).map(move |row| key(origin, Some(row / 30), (row % 30) as u16));
            Counting::new(["EWR", "JFK", "LGA"].into_iter().flat_map(of))
        }

        #[test]
        fn lists_and_then_one_condition_give_one_exact_range_each() {
            let f = Query::<Flight>::columns();
            let query = f.number.within(5..).and(f.delay.any_of([None, Some(1), Some(2), Some(1)])).and(f.origin.any_of(["LGA", "JFK"]));
            let steps = ["JFK", "LGA"].map(|origin| [Some(2), Some(1), None].map(|delay| Flight::prefix().origin(origin).delay(delay).number_in(5..).range()));
            assert_eq!((query.ranges().collect::<Vec<_>>(), query.is_exact()), (steps.concat(), true));
            assert!(query.after(key("JFK", Some(1), 9)).is_exact());
            for inexact in [f.delay.is(None), f.origin.within("A".."B").and(f.delay.is(None)), query.clone().or(f.number.is(1))] {
                assert!(!inexact.is_exact(), "{inexact:?}");
            }
            let merged = f.origin.within(.."K").or(f.origin.within("E".."M"));
            assert!(merged.ranges().eq([Flight::prefix().origin_in(.."M").range_with_siblings()]));
            let nothing = f.number.any_of([]);
            assert!(nothing.is_exact() && nothing.ranges().next().is_none() && nothing.seeker().range().is_empty());
        }

        #[test]
        fn a_step_as_a_query_has_the_steps_range() {
            fn check(step: impl schottky::step::Step) {
                let query = Query::from(step);
                assert_eq!((query.ranges().collect::<Vec<_>>(), query.is_exact()), (vec![step.range()], true));
                assert_eq!(query.seeker().range().intersection(&step.range()), query.seeker().range());
            }
            #[derive(OrderedKey)]
            #[key(prefix = b"only", $($compact)?)]
            struct Singleton;
            fn check_open(step: impl schottky::step::Step) {
                let query = Query::from(step);
                assert_eq!((query.ranges().collect::<Vec<_>>(), query.is_exact()), (vec![step.range_with_siblings()], false));
            }
            let jfk = Flight::prefix().origin("JFK");
            check(Singleton::prefix());
            check_open(Flight::prefix());
            check_open(Flight::prefix().origin_starts_with("J"));
            check_open(jfk);
            check_open(jfk.delay_in(..60));
            check(jfk.delay(None));
            check(jfk.delay(Some(3)).number(7));
        }

        #[test]
        fn a_selective_query_reads_little_from_either_end() {
            let (store, f) = (flights(), Query::<Flight>::columns());
            for (query, rows, most_opens, most_reads) in [
                (f.delay.is(Some(50)).__selected(), 90, 7, 160),
                (Query::all().distinct_on(f.origin).__selected(), 3, 7, 70),
                (Query::all().distinct_on_last(f.origin).__selected(), 3, 7, 70),
                (f.origin.any_of(["EWR", "LGA"]).and(f.delay.any_of([Some(7), Some(70)])).and(f.number.is(3)).__selected(), 4, 4, 8),
                (f.origin.is("JFK").and(f.delay.within(10..20)).__selected(), 300, 1, 301),
            ] {
                for backwards in [false, true] {
                    let scan = query.scan(&store);
                    assert_eq!(if backwards { scan.rev().flatten().count() } else { scan.flatten().count() }, rows);
                    let (opens, reads) = store.work();
                    assert!(opens <= most_opens && reads <= most_reads, "{query:?}: {opens} opens, {reads} reads");
                }
            }
        }

        #[test]
        fn scattered_matches_take_no_seek_and_no_allocation_for_each_row() {
            let (store, query) = (flights(), Query::<Flight>::columns().number.any_of((0..30).step_by(3)));
            assert!(measure(|| assert_eq!(query.scan(&store).flatten().count(), 3000)).count_total < 20);
            assert_eq!(store.work().0, 1);
        }

        #[test]
        fn a_query_is_as_large_as_the_sum_of_its_conditions() {
            let (f, origins) = (Query::<Flight>::columns(), (0..3000).map(|n| n.to_string()).collect::<Vec<_>>());
            let made = measure(|| {
                let query = f.origin.any_of(origins.iter().map(String::as_str)).and(f.delay.any_of((0..3000).map(Some))).and(f.number.any_of(0..3000));
                assert!(query.is_exact() && query.ranges().take(5).count() == 5);
                assert_eq!(query.matches(key("2999", Some(17), 5)), Ok(true));
            });
            assert!(made.bytes_max < 2 << 20, "{made:?}");
        }

        #[test]
        fn a_long_chain_of_conditions_needs_no_deep_stack() {
            let f = Query::<Flight>::columns();
            let chain = (1..30_000).fold(f.number.is(0), |chain, number| if number % 2 == 0 { chain.or(f.number.is(number)) } else { f.number.is(number).or(chain) });
            assert_eq!([29_999, 30_000].map(|number| chain.matches(key("", None, number))), [Ok(true), Ok(false)]);
        }

        #[test]
        fn a_damaged_key_is_one_error_and_a_failed_store_ends_the_scan() {
            let sound = [key("EWR", None, 1), key("JFK", None, 1), key("LGA", None, 1)];
            let (cut, long) = (sound[0][..sound[0].len() - 1].to_vec(), [&sound[1][..], &[0]].concat());
            let store = BTreeSet::from_iter(sound.iter().cloned().chain([cut, long.clone(), b"g".to_vec()]));
            let items: Vec<_> = Query::<Flight>::all().scan(&store).map(|item| item.map_err(|error| (error.kind(), error.field_name()))).collect();
            let errors = [(ErrorKind::Truncated, Some("number")), (ErrorKind::TrailingBytes, None)];
            assert_eq!(items, [Err(errors[0]), Ok(&sound[0]), Ok(&sound[1]), Err(errors[1]), Ok(&sound[2])]);
            assert_eq!(Query::<Flight>::all().matches(&long), Flight::decode(&long).map(|_| true));
            assert_eq!(Query::<Flight>::all().matches(b"").unwrap_err().kind(), ErrorKind::Truncated);

            let (mut store, f) = (flights(), Query::<Flight>::columns());
            let query = f.delay.within(..50).distinct_on(f.origin);
            for backwards in [false, true] {
                let items = |store: &Counting<8>| {
                    let scan = query.scan(store).map(|item| item.cloned());
                    if backwards { scan.rev().collect::<Vec<_>>() } else { scan.collect() }
                };
                store.fails_at = None;
                let (all, (opens, reads)) = (items(&store), store.work());
                for fails_at in 1..=opens + reads {
                    store.fails_at = Some(fails_at);
                    let given = items(&store);
                    assert_eq!(given, [&all[..given.len() - 1], &[Err(ScanError::Store("disk"))]].concat());
                    store.work();
                }
            }
            assert_eq!(ScanError::<&str>::Store("disk").to_string(), "disk");
        }

        #[test]
        fn siblings_may_differ_only_inside_a_nested_key() {
            #[derive(OrderedKey)]
            #[key(prefix = b"*")]
            struct Record(u8);
            #[derive(OrderedKey)]
            struct Edge(#[key(prefix = b"~")] u8);
            #[derive(OrderedKey)]
            #[key(prefix = b"!")]
            enum Event { Seen }
            #[derive(OrderedKey)]
            enum Change { Set(#[key(prefix = b"+")] u8) }
            #[derive(OrderedKey)]
            enum Undo { Set(#[key(prefix = b"-")] u8) }
            #[derive(OrderedKey)]
            #[key(prefix = b"?")]
            struct Flag;
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Scoped<T>(u8, (T,));
            fn check<K: OrderedKey>(own: K, sibling: impl OrderedKey) {
                let store = BTreeSet::from([own.to_vec(), sibling.to_vec()]);
                assert_eq!(Query::<K>::all().scan(&store).collect::<Vec<_>>(), [Ok(&own.to_vec())]);
            }
            check(Scoped(1, (Record(2),)), Scoped(1, (Edge(2),)));
            check(Scoped(1, (Edge(2),)), Scoped(1, (Record(2),)));
            check(Scoped(1, (Flag,)), Scoped(1, (Record(2),)));
            check(Scoped(1, (Event::Seen,)), Scoped(1, (Record(0),)));
            check(Scoped(1, (Change::Set(2),)), Scoped(1, (Undo::Set(2),)));
            let in_lists = Query::<Scoped<Vec<[Record; 1]>>>::all();
            assert_eq!(in_lists.matches(&Scoped(1, (vec![[Record(2)]],)).to_vec()), Ok(true));
            assert_eq!(in_lists.matches(&Scoped(1, (vec![[Edge(2)]],)).to_vec()), Ok(false));
        }

        #[test]
        fn damage_before_the_first_of_a_group_shows_from_either_end() {
            for rows in [1, 3, 40] {
                let sound = (0..rows).flat_map(|number| ["EWR", "JFK"].map(|origin| key(origin, Some(1), number)));
                let store = BTreeSet::from_iter(sound.chain([[&key("JFK", Some(5), 0)[..], &[0]].concat()]));
                let query = Query::<Flight>::all().distinct_on(Query::<Flight>::columns().origin);
                let forwards: Vec<_> = query.scan(&store).collect();
                assert!(forwards.iter().map(Result::is_ok).eq([true, false, true]));
                assert!(query.scan(&store).rev().eq(forwards.into_iter().rev()));
            }
        }

        #[test]
        fn maps_typed_keys_and_threads() {
            fn shareable<T: Clone + std::fmt::Debug + Send + Sync + 'static>(value: T) -> T {
                value
            }
            let flight = Flight { origin: "JFK".into(), delay: None, number: 1 };
            let map = BTreeMap::from([(Key::from(&flight), "seats")]);
            let query = shareable(Query::<Flight>::columns().origin.is(&String::from("JFK")));
            let mut scan = query.before(b"g").scan(&map);
            assert_eq!(scan.next(), Some(Ok((&Key::from(&flight), &"seats"))));
            assert_eq!(query.scan(&map).last().map(|row| row.unwrap().1), Some(&"seats"));

            let mut seeker = query.seeker();
            assert_eq!(seeker.check(&key("EWR", None, 1)), Ok(Verdict::GoOnFrom(&Flight::prefix().origin("JFK").to_vec())));
            assert_eq!(seeker.check(&flight.to_vec()), Ok(Verdict::Match));
            assert_eq!(seeker.check(&key("LGA", None, 1)), Ok(Verdict::Done));
        }

        #[test]
        fn a_cursor_from_anywhere_never_widens() {
            let (store, f) = (flights(), Query::<Flight>::columns());
            let query = f.origin.is("JFK").distinct_on((f.origin, f.delay));
            let before_any_group = Flight::prefix().origin("JFK").to_vec();
            for (cursor, after) in [(vec![], 100), (key("EWR", None, 0), 100), (before_any_group, 100), (key("JFK", Some(10), 29), 10), (vec![0xff], 0)] {
                assert_eq!(query.after(&cursor).scan(&store).count(), after);
                assert_eq!(query.before(&cursor).scan(&store).count(), if after == 10 { 89 } else { 100 - after });
            }
        }

        #[test]
        fn collated_and_adapted_columns() {
            #[derive(OrderedKey)]
            #[key(transparent)]
            struct Maybe(Option<u8>);
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Person {
                #[key(collate = "uca1400_swedish_ai_ci", desc, nulls_first)]
                name: Option<String>,
                #[key(with = schottky::adapters::AsText, collate = "uca1400_ai_ci", nondeterministic)]
                login: smol_str::SmolStr,
                #[key(nulls_last)]
                age: Maybe,
                code: [u8; 1],
            }
            let (p, key) = (Query::<Person>::columns(), Person { name: Some("Åsa".into()), login: "José".into(), age: Maybe(None), code: [7] }.to_vec());
            let answer = |query: Query<Person>| (query.matches(&key).unwrap(), (!query).matches(&key).unwrap());
            for holds in [p.name.equivalent("åsa"), p.name.within("z"..="åsa"), p.login.is(&"JOSE".into()), p.login.equivalent("jose"), p.age.is(&Maybe(None))] {
                assert_eq!(answer(holds), (true, false));
            }
            for fails in [p.name.is(Some("åsa")), p.name.equivalent(None), p.name.within(.."åsa"), p.code.starts_with(&[7, 0]), p.age.any_of([])] {
                assert_eq!(answer(fails), (false, true));
            }
            for unknown in [p.age.is(&Maybe(Some(1))), p.age.within(..), p.age.within(&Maybe(None)..), p.age.within(..&Maybe(None))] {
                assert_eq!(answer(unknown), (false, false));
            }
        }
    };
}
in_each_format!(suite);

#[test]
fn any_of_takes_lists_as_they_are_held() {
    #[derive(OrderedKey, Clone, Copy)]
    enum Status {
        Open,
        Done,
    }
    #[derive(OrderedKey)]
    struct Issue(Status, String, u64, #[key(desc, nulls_last)] Option<String>, Vec<u8>);

    let (i, key) = (Query::<Issue>::columns(), Issue(Status::Open, "a".into(), 7, None, vec![1]).to_vec());
    let (statuses, texts, numbers) = (vec![Status::Open], vec!["a".to_owned()], vec![7]);
    for query in [
        i._0.any_of([Status::Open]),
        i._0.any_of([&Status::Done, &Status::Open]),
        i._0.any_of(&statuses),
        i._1.any_of(&texts),
        i._1.any_of(texts.iter()),
        i._1.any_of(texts.iter().map(AsRef::as_ref)),
        i._1.any_of(&BTreeSet::from(["a"])),
        i._2.any_of(&numbers),
        i._2.any_of(&numbers[..]),
        i._2.any_of("7".split(',').map(|number| number.parse().unwrap())),
        i._3.any_of([None]),
        i._3.any_of(&vec![Some("b".to_owned()), None]),
        i._4.any_of(&vec![vec![1]]),
        !i._0.any_of([Status::Done]).or(i._0.any_of([])).or(i._1.any_of(Vec::new())),
    ] {
        assert_eq!(query.matches(&key), Ok(true), "{query:?}");
    }
}

#[test]
fn a_query_shows_its_bytes() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Seat(u8, u8);
    let s = Query::<Seat>::columns();
    assert_eq!(
        format!("{:?}", s._0.is(1).and(!s._1.within(5..)).distinct_on(s._0).after([0, 9])),
        "Distinct(column 0 in [KeyRange([01]..[02])] and (column 1 in [KeyRange([]..[05])]), after [00, 09], up to column 0)"
    );
    assert!(Query::<Seat>::all().ranges().eq([KeyRange::new(&[], None)]));
}

#[test]
fn a_key_may_have_more_columns_than_are_tracked_for_exactness() {
    macro_rules! wide {
        ($($byte:ident)*) => {
            #[derive(OrderedKey, Default)]
            #[key(compact)]
            struct Wide($($byte, $byte, $byte, $byte, $byte, $byte, $byte, $byte, $byte, $byte,)*);
        };
    }
    wide!(u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8 u8);
    let (w, key) = (Query::<Wide>::columns(), Wide::default().to_vec());
    let query = w._0.is(0).and(w._129.is(0));
    assert!(query.matches(&key).unwrap() && !query.is_exact() && query.ranges().eq([Wide::prefix()._0(0).range()]));
}

#[test]
fn scattered_matches_are_told_apart_by_late_bytes_and_late_columns() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Visit(u8, u8, String, u8, u8, u8, u8, u16, u8, u8);

    let url = |page: u16| format!("https://example.org/{page}");
    let visit =
        |n: u16| Visit((n / 400) as u8, (n / 100 % 4) as u8, url(n % 7), 0, 0, 0, 0, n * 31 % 50, 0, (n % 3) as u8);
    let store = BTreeSet::from_iter((0..1200).map(|n| visit(n).to_vec()));
    let v = Query::<Visit>::columns();
    type Holds<'h> = &'h dyn Fn(&Visit) -> bool;
    let cases: [(_, Holds); 4] = [
        (v._2.is(&url(3)), &|visit| visit.2 == url(3)),
        (v._1.within(1..3).and(!v._2.within(url(2).as_str()..)), &|visit| {
            (1..3).contains(&visit.1) && visit.2 < url(2)
        }),
        (v._7.any_of((0..50).step_by(3)).and(v._0.within(1..)), &|visit| visit.7 % 3 == 0 && visit.0 >= 1),
        (v._7.within(..20).and(v._9.is(1)), &|visit| visit.7 < 20 && visit.9 == 1),
    ];
    for (query, holds) in cases {
        let wanted = Vec::from_iter(store.iter().filter(|key| holds(&Visit::decode(key).unwrap())).map(Ok));
        assert!(wanted.len() > 100 && query.scan(&store).rev().eq(wanted.iter().copied().rev()), "{query:?}");
        assert_eq!(Vec::from_iter(query.scan(&store)), wanted);
    }
}
