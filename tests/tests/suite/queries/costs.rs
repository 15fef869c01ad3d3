//! What scans and streams ask of a store, counted.

use super::{
    Counting,
    remote::{Remote, Work, items},
};
use allocation_counter::measure;
use schottky::{
    KeyRange, OrderedKey, Query,
    query::{
        Direction::{self, Backward, Forward},
        Selection,
    },
};
use std::collections::BTreeSet;

#[derive(OrderedKey)]
#[key(compact)]
struct Post {
    feed: u32,
    #[key(desc)]
    time: u32,
    id: u32,
}

fn posts(feeds: u32, times: u32) -> BTreeSet<Vec<u8>> {
    (0..feeds).flat_map(|feed| (0..times).map(move |time| Post { feed, time, id: time % 10 }.to_vec())).collect()
}

/// How many of its first `most` rows there are, and the work that they took.
fn streamed(rows: &impl Selection, remote: &Remote, direction: Direction, most: usize) -> (usize, Work) {
    (items(rows.__selected().stream(remote, direction)).take(most).map(Result::unwrap).count(), remote.work())
}

#[test]
fn a_scan_opens_only_what_can_match() {
    let (store, p) = (Counting::<8>::new(posts(201, 3)), Query::<Post>::columns());
    let listed = p.feed.any_of([1, 200]).or(p.feed.any_of((1000..2000).step_by(2)));
    for query in [listed.clone(), listed.and(p.id.is(1))] {
        let known = Vec::from_iter(query.ranges());
        for rows in
            [query.__selected(), query.clone().order_by(p.time).__selected(), query.distinct_on(p.feed).__selected()]
        {
            assert!(rows.scan(&store).count() > 0 && rows.scan(&store).rev().count() > 0);
            let is_known = |range: &KeyRange| known.iter().any(|known| known.intersection(range) == *range);
            assert!(store.ranges.take().iter().all(is_known), "{rows:?}");
        }
    }
}

#[test]
fn lists_that_name_far_more_ranges_than_there_are_keys_are_not_opened_one_by_one() {
    let (store, p, evens) = (Counting::<8>::new(posts(10, 10)), Query::<Post>::columns(), || (0..200).step_by(2));
    let query = p.feed.any_of(evens()).and(p.time.any_of(evens())).and(p.id.any_of(evens()));
    assert_eq!((query.scan(&store).count(), query.scan(&store).rev().count()), (25, 25));
    assert!(store.work().0 < 2000);
}

#[test]
fn a_contradiction_after_lists_has_no_ranges_to_go_through() {
    let p = Query::<Post>::columns();
    let query = p.id.within(10..).and(p.feed.any_of(0..20_000)).and(p.time.any_of(0..20_000)).and(p.id.within(..=5));
    assert_eq!(query.ranges().count(), 0);
}

/// Asking each pair about each key would take hours.
#[test]
fn many_pairs_are_searched_and_not_tried_in_turn() {
    let (store, p) = (posts(200, 100), Query::<Post>::columns());
    let pairs = (0..10_000).map(|n| p.feed.is(n % 200).and(p.time.is(n / 200 * 2)));
    let query = pairs.reduce(Query::or).unwrap();
    assert_eq!((query.scan(&store).count(), query.ranges().count(), query.is_exact()), (10_000, 10_000, true));
    assert_eq!((!query).scan(&store).rev().count(), 10_000);
}

#[test]
fn paging_does_not_make_a_query_grow() {
    let (store, p) = (posts(3, 300), Query::<Post>::columns());
    let (mut rest, mut sizes) = (p.feed.any_of([0, 2]), Vec::new());
    while let Some(last) = rest.clone().order_by(p.time).scan(&store).next() {
        sizes.push(measure(|| rest = rest.after(last.unwrap())).count_total);
    }
    assert!(sizes.len() == 600 && sizes.iter().all(|&allocations| allocations < 20), "{sizes:?}");
}

#[test]
fn a_small_query_allocates_once_for_each_condition_and_once_for_its_range() {
    let (store, p) = (posts(3, 30), Query::<Post>::columns());
    let made = measure(|| assert_eq!(p.time.is(7).and(p.feed.is(1)).scan(&store).count(), 1));
    assert!(made.count_total <= 3, "{made:?}");
}

#[test]
fn the_first_rows_of_a_merge_cost_a_few_seeks_and_its_memory_does_not_grow_with_the_rows() {
    let p = Query::<Post>::columns();
    let peaks = [2000, 20_000].map(|times| {
        let store = Counting::<8>::new(posts(5, times));
        for (query, runs) in [(p.feed.any_of([0, 2, 4]), 3), (p.time.within(100..200), 5), (Query::all(), 5)] {
            for direction in [Forward, Backward] {
                assert!(direction.next_of(&mut query.clone().order_by(p.time).scan(&store)).is_some());
                let (opens, reads) = store.work();
                assert!(opens <= 2 * runs + 1 && reads <= 25 * runs, "{query:?}: {opens} opens, {reads} reads");
            }
        }
        measure(|| assert_eq!(Query::all().order_by(p.time).scan(&store.keys).count(), store.keys.len())).bytes_max
    });
    assert!(peaks[1] < 2 * peaks[0], "{peaks:?}");
}

#[test]
fn a_page_of_one_range_is_one_request() {
    let (keys, p) = (posts(3, 100), Query::<Post>::columns());
    let remote = Remote { first_limit: 21, ..Remote::new(&keys) };
    let (feed, cursor) = (p.feed.is(1), Post { feed: 1, time: 50, id: 0 }.to_vec());
    for rows in [
        feed.__selected(),
        p.feed.any_of([1]).__selected(),
        feed.order_by(p.time).__selected(),
        p.feed.any_of([1]).order_by(p.time).__selected(),
    ] {
        for (page, direction) in
            [(rows.after(&cursor), Forward), (rows.before(&cursor), Backward), (rows.clone(), Forward)]
        {
            assert_eq!(items(page.stream(&remote, direction)).take(21).count(), 21);
            assert_eq!(remote.work(), Work { requests: 1, rows: 21 }, "{page:?}");
        }
    }
}

#[test]
fn a_stream_asks_for_many_rows_while_they_are_of_use_and_for_few_while_it_seeks() {
    let (keys, p) = (posts(20, 1000), Query::<Post>::columns());
    let remote = Remote::new(&keys);
    for (rows, count, most_requests, most_rows) in [
        (Query::all().__selected(), 20_000, 25, 20_000),
        (Query::all().order_by(p.time).__selected(), 20_000, 110, 20_000),
        (p.id.is(3).__selected(), 2000, 30, 20_000),
        (p.time.within(500..503).__selected(), 60, 42, 700),
        (Query::all().distinct_on(p.feed).__selected(), 20, 42, 700),
    ] {
        for direction in [Forward, Backward] {
            assert_eq!(items(rows.stream(&remote, direction)).count(), count);
            let work = remote.work();
            assert!(work.requests <= most_requests && work.rows <= most_rows, "{rows:?} {direction:?}: {work:?}");
        }
    }
}

#[test]
fn a_store_that_takes_several_ranges_is_sent_several() {
    let (keys, p) = (posts(200, 3), Query::<Post>::columns());
    let (remote, query) = (Remote { max_ranges: 16, ..Remote::new(&keys) }, p.feed.any_of((0..128).step_by(2)));
    for direction in [Forward, Backward] {
        assert_eq!(streamed(&query, &remote, direction, usize::MAX), (192, Work { requests: 4, rows: 192 }));
        assert_eq!(
            streamed(&query.clone().order_by(p.time), &remote, direction, 20),
            (20, Work { requests: 4, rows: 192 })
        );
    }
}
