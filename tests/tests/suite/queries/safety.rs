//! Natural uses that could give a wrong row, and what they give.

use super::remote::{Remote, items};
use schottky::{
    ErrorKind, KeyRange, OrderedKey, Query,
    query::{AsyncStore, Chunk, Direction, ScanError, Verdict},
    step::Step,
};
use schottky_tests::in_each_format;
use std::collections::BTreeSet;

macro_rules! suite {
    ($($compact:ident)?) => {
        #[derive(OrderedKey)]
        #[key($($compact)?)]
        struct Version { id: u64, #[key(desc)] time: u64 }

        #[test]
        fn a_cursor_passes_its_group_whichever_call_comes_first() {
            let [deleted, older, other] = [(1, 12), (1, 10), (2, 11)].map(|(id, time)| Version { id, time }.to_vec());
            let (store, v) = (BTreeSet::from([deleted.clone(), older, other.clone()]), Query::<Version>::columns());
            for rest in [
                Query::all().after(&deleted).distinct_on(v.id),
                Query::all().distinct_on(v.id).after(&deleted),
                v.id.is(1).after(&deleted).or(v.id.is(2)).distinct_on(v.id),
            ] {
                assert_eq!(Vec::from_iter(rest.scan(&store)), [Ok(&other)]);
            }
        }

        #[test]
        fn a_seeker_refuses_keys_in_descending_order() {
            let keys = Vec::from_iter((0..10).map(|id| Version { id, time: 0 }.to_vec()));
            let mut seeker = Query::<Version>::all().seeker();
            assert_eq!(seeker.check(&keys[8]), Ok(Verdict::Match));
            assert_eq!(seeker.check(&keys[7]).unwrap_err().kind(), ErrorKind::OutOfOrder);
            assert_eq!(seeker.check(&keys[9]), Ok(Verdict::Match));
        }

        #[test]
        fn the_range_of_all_the_fields_is_one_key() {
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct User { id: u32 }
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Post { user: u32, #[key(prefix = b"p")] id: u32 }

            let (step, user, post) = (User::prefix().id(1), User { id: 1 }.to_vec(), Post { user: 1, id: 7 }.to_vec());
            let (store, one_key) = (BTreeSet::from([user.clone(), post.clone()]), KeyRange::new(&user, Some(&[&user[..], &[0]].concat())));
            assert_eq!([step.range(), step.typed_range().to_untyped(), step.into()], [(); 3].map(|()| one_key.clone()));
            assert_eq!(step.encode_range(&mut [0; 32]).unwrap(), one_key);
            assert_eq!(step.range_with_siblings(), KeyRange::with_prefix(&user));
            assert_eq!(step.encode_range_with_siblings(&mut [0; 32]).unwrap(), KeyRange::with_prefix(&user));
            for query in [Query::from(step), Query::<User>::columns().id.any_of([1])] {
                assert_eq!((Vec::from_iter(query.ranges()), query.is_exact()), (vec![one_key.clone()], true));
                assert_eq!(Vec::from_iter(query.scan(&store)), [Ok(&user)]);
                assert_eq!(Vec::from_iter(query.scan(&store).rev()), [Ok(&user)]);
            }
        }

        #[test]
        fn a_query_is_not_exact_where_its_ranges_can_hold_siblings() {
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Record { table: u32, #[key(prefix = b"*")] id: u64 }
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Edge { table: u32, #[key(prefix = b"~")] id: u64 }
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Scoped(u8, Record);

            let (tables, edge) = (Record::prefix().table_in(1..=3), Edge { table: 2, id: 7 }.to_vec());
            assert!(tables.range_with_siblings().contains(&edge));
            assert_eq!(Query::from(tables).scan(&BTreeSet::from([edge])).count(), 0);
            let r = Query::<Record>::columns();
            assert_eq!([tables.into(), Query::all(), r.table.any_of([1, 3])].map(|query| query.is_exact()), [false, false, true]);
            let s = Query::<Scoped>::columns();
            assert_eq!([s._0.is(1), s._0.is(1).and(s._1.is(&Record { table: 1, id: 1 }))].map(|query| query.is_exact()), [false, true]);
        }

        #[test]
        fn a_step_has_a_range_just_where_it_leaves_no_literal_open() {
            fn has_range<S: Step>(_: S) -> bool {
                schottky::__private::step_fixes_literals::<S>()
            }
            #[derive(OrderedKey)]
            #[key(prefix = b"r")]
            struct Record(u8, #[key(prefix = b"*")] u8);
            #[derive(OrderedKey)]
            #[key(prefix = b"o")]
            struct Opening(#[key(prefix = b"*")] u8, u8);
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            struct Scoped<T>(u8, #[key(nulls_last)] T);
            #[derive(OrderedKey)]
            #[key($($compact)?)]
            enum Event { Plain(u8, u8), Marked(u8, #[key(prefix = b"*")] u8) }
            #[derive(OrderedKey)]
            #[key(compact, recursive)]
            struct Tree(Vec<Tree>);
            #[derive(OrderedKey)]
            #[key(compact, recursive)]
            struct MarkedTree(u8, #[key(prefix = b"*")] Vec<MarkedTree>);
            #[derive(OrderedKey)]
            #[key(compact)]
            struct Forest<T>(u8, T);

            assert!(!has_range(Record::prefix()) && !has_range(Record::prefix()._0_in(1..3)));
            assert!(has_range(Record::prefix()._0(1)) && has_range(Record::prefix()._0(1)._1_in(..)));
            assert!(has_range(Opening::prefix()) && has_range(Opening::prefix()._0_in(1..3)));
            assert!(!has_range(Scoped::<Opening>::prefix()) && has_range(Scoped::<Opening>::prefix()._0(1)));
            assert!(!has_range(Scoped::<Option<Opening>>::prefix()._0(1)) && !has_range(Scoped::<Vec<Opening>>::prefix()._0(1)));
            let scoped = Scoped::<Record>::prefix()._0(1);
            assert!(!has_range(scoped) && !has_range(scoped._1_in(..)) && has_range(scoped._1(&Record(1, 2))));
            assert!(!has_range(scoped._1_starts_with(Record::prefix())) && has_range(scoped._1_starts_with(Record::prefix()._0(1))));
            assert!(!has_range(Event::prefix()) && has_range(Event::prefix().plain()));
            assert!(!has_range(Event::prefix().marked()) && has_range(Event::prefix().marked()._0(1)));
            assert!(has_range(Forest::<Tree>::prefix()) && !has_range(Forest::<MarkedTree>::prefix()));
            assert!(Query::<Forest<Tree>>::all().is_exact() && !Query::<Forest<MarkedTree>>::all().is_exact());
        }
    };
}
in_each_format!(suite);

#[derive(OrderedKey)]
#[key(compact)]
struct Seat(u8, u8);

/// It gives this reply, whatever it is asked.
struct Replying(Chunk<[u8; 2]>);

impl AsyncStore<Seat> for Replying {
    type Row = [u8; 2];
    type Error = ScanError<&'static str>;

    async fn read(&self, _: &KeyRange, _: Direction, _: usize) -> Result<Chunk<[u8; 2]>, Self::Error> {
        Ok(self.0.clone())
    }

    fn key(row: &[u8; 2]) -> &[u8] {
        row
    }
}

#[test]
fn a_reply_that_breaks_the_rules_ends_the_stream_with_an_error() {
    let query = Query::<Seat>::columns()._0.is(1);
    for (rows, more, kind) in [
        (vec![], true, ErrorKind::EmptyReply),
        (vec![[1, 1], [1, 2]], false, ErrorKind::OutOfOrder),
        (vec![[1, 1], [1, 1]], false, ErrorKind::OutOfOrder),
        (vec![[2, 0], [1, 1]], false, ErrorKind::OutOfOrder),
    ] {
        let given = Vec::from_iter(items(query.stream(Replying(Chunk { rows, more }), Direction::Backward)));
        assert!(matches!(given[..], [Err(ScanError::Key(error))] if error.kind() == kind), "{given:?}");
        assert_eq!(given[0].unwrap_err().to_string(), kind.to_string());
    }
}

#[test]
fn a_failed_request_ends_the_stream() {
    let keys = BTreeSet::from_iter((0..250).map(|n| Seat(n / 50, n % 50).to_vec()));
    let (mut remote, s) = (Remote { first_limit: 4, ..Remote::new(&keys) }, Query::<Seat>::columns());
    let ordered = Query::all().order_by(s._1);
    let all = Vec::from_iter(items(ordered.stream(&remote, Direction::Forward)));
    for fails_at in 1..=remote.work().requests {
        remote.fails_at = Some(fails_at);
        let given = Vec::from_iter(items(ordered.stream(&remote, Direction::Forward)));
        assert_eq!(given, [&all[..given.len() - 1], &[Err(ScanError::Store("network"))]].concat());
        remote.work();
    }
}

#[test]
fn a_stream_outlives_its_query_and_can_be_sent() {
    let keys = BTreeSet::from([Seat(1, 2).to_vec()]);
    let remote = Remote::new(&keys);
    let stream = Query::all().order_by(Query::<Seat>::columns()._1).stream(&remote, Direction::Forward);
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| items(stream).count()).join().unwrap()), 1);
}
