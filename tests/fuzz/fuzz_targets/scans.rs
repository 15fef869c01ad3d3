//! A query, from the input's first bytes, over a store of any keys, from the rest. Every driver must agree with a filter.
#![no_main]

#[path = "../../tests/suite/queries/remote.rs"]
#[allow(dead_code, reason = "the counts are for other tests")]
mod remote;

use remote::{Remote, items};
use schottky::{
    Error, OrderedKey, Query,
    query::{
        Direction::{Backward, Forward},
        ScanError, Seeker, Selection, Verdict,
    },
};
use std::collections::BTreeSet;

type Keys = BTreeSet<Vec<u8>>;

/// A scan and a stream give these rows from either end, whatever the lengths of the replies, and so does a later page.
fn check_rows(selection: &impl Selection, keys: &Keys, reply_lens: &[usize], rows: &[&Vec<u8>]) {
    let selected = selection.__selected();
    let (first_limit, max_ranges, guesses_more) = (reply_lens[0], reply_lens.len(), keys.len().is_multiple_of(2));
    let remote = Remote { reply_lens, first_limit, max_ranges, guesses_more, ..Remote::new(keys) };
    for direction in [Forward, Backward] {
        let (mut scan, mut rows) = (selected.scan(keys), rows.iter().copied());
        let given = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut scan)));
        assert!(given.iter().flatten().copied().eq(std::iter::from_fn(|| direction.next_of(&mut rows))));
        assert!(items(selected.stream(&remote, direction)).eq(given.iter().map(|item| item.map_err(ScanError::Key))));
    }

    let (mut scan, mut left) = (selected.scan(keys).flatten(), rows.iter().copied());
    for len in reply_lens.iter().cycle().take(rows.len() + 2) {
        let end = if len % 2 == 0 { Forward } else { Backward };
        assert_eq!(end.next_of(&mut scan), end.next_of(&mut left));
    }
    if let (before, [middle, after @ ..]) = rows.split_at(rows.len() / 2) {
        assert!(selected.after(middle).scan(keys).flatten().eq(after.iter().copied()));
        assert!(selected.before(middle).scan(keys).rev().flatten().eq(before.iter().rev().copied()));
    }
}

fn sought(mut seeker: Seeker, keys: &Keys) -> impl Iterator<Item = Result<&Vec<u8>, Error>> {
    keys.iter()
        .filter_map(move |key| seeker.check(key).map(|verdict| (verdict == Verdict::Match).then_some(key)).transpose())
}

macro_rules! check {
    ($name:ident, [$($format:tt)*] $($raw:ident)?) => {
        fn $name(program: &[[u8; 2]], keys: &Keys) {
            #[derive(OrderedKey)]
            #[key($($format)*)]
            struct Row(#[key(desc, nulls_first)] Option<u8>, #[key(prefix = b"\x01")] Vec<u8>, #[key($($raw)?)] Vec<u8>);

            let (r, mut stack) = (Query::<Row>::columns(), Vec::<Query<Row>>::new());
            let has_cursor = program.iter().any(|[code, _]| code % 14 == 6);
            for &[code, value] in program {
                let bytes = &[value, code >> 6][..usize::from(code >> 4) % 3];
                let mut pop = || stack.pop().unwrap_or_else(Query::all);
                let next = match code % 14 {
                    0 => r._0.any_of([Some(value), value.checked_add(code)]),
                    1 => r._0.within(..value),
                    2 => r._1.is(bytes),
                    3 => r._1.starts_with(bytes),
                    4 => r._2.is(bytes),
                    5 => r._2.within(bytes..),
                    6 => pop().after(bytes),
                    7 => !pop(),
                    8 => pop().or(pop()),
                    9 => r._0.is(Some(value)),
                    10 => (0..4).map(|n| r._0.is(Some(value ^ n)).and(r._1.is(&[n >> 1]))).fold(pop(), Query::or),
                    _ => pop().and(pop()),
                };
                stack.push(next);
            }
            let query = stack.pop().unwrap_or_else(Query::all);

            let (items, ranges): (Vec<_>, Vec<_>) = (query.scan(keys).collect(), query.ranges().collect());
            assert!(query.scan(keys).rev().eq(items.iter().rev().copied()));
            assert!(sought(query.seeker(), keys).eq(items.iter().copied()));
            let mut rows: Vec<_> = items.into_iter().flatten().collect();
            for key in keys {
                let (matches, is_held) = (query.matches(key) == Ok(true), ranges.iter().any(|range| range.contains(key)));
                assert_eq!(rows.contains(&key), matches);
                assert!(if matches { is_held } else { !(is_held && query.is_exact() && query.matches(key).is_ok()) });
            }
            let reply_lens = Vec::from_iter(program.iter().map(|&[_, value]| 1 + usize::from(value % 8)).chain([3]));
            check_rows(&query, keys, &reply_lens, &rows);

            // In another arrangement a cursor has another meaning, and so leaves other matches.
            let matches = |selection: &dyn Selection<Key = Row>| {
                let selected = selection.__selected();
                let matches = Vec::from_iter(keys.iter().filter(|key| selected.matches(key) == Ok(true)));
                assert!(has_cursor || matches == rows);
                matches
            };
            let split = |key: &Vec<u8>, fields| key.split_at(Row::prefix_len(key, fields).unwrap()).0.to_vec();
            let (first, last) = (query.clone().distinct_on((r._0, r._1)), query.clone().distinct_on_last((r._0, r._1)));
            let in_groups = matches(&first);
            let groups = || in_groups.chunk_by(|a, b| split(a, 2) == split(b, 2));
            check_rows(&first, keys, &reply_lens, &Vec::from_iter(groups().map(|group| group[0])));
            check_rows(&last, keys, &reply_lens, &Vec::from_iter(groups().map(|group| group[group.len() - 1])));
            assert!(sought(first.seeker(), keys).eq(first.scan(keys)));

            let ordered = query.order_by(r._1);
            rows = matches(&ordered);
            rows.sort_by_key(|key| &key[split(key, 1).len()..]);
            check_rows(&ordered, keys, &reply_lens, &rows);
        }
    };
}
check!(classic, []);
check!(compact, [compact] raw);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [head, rest @ ..] = input
        && let Some((program, keys)) = rest.split_at_checked(usize::from(head % 16))
    {
        let check = if head & 16 == 0 { classic } else { compact };
        check(program.as_chunks().0, &keys.split(|&byte| byte == b',').map(Vec::from).collect());
    }
});
