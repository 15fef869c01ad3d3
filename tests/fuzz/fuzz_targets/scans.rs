//! A query, from the input's first bytes, over a store of any keys, from the rest. Every scan must agree with a filter.
#![no_main]

use schottky::{OrderedKey, Query};
use std::collections::BTreeSet;

macro_rules! check {
    ($name:ident, [$($format:tt)*] $($raw:ident)?) => {
        fn $name(program: &[[u8; 2]], keys: &BTreeSet<&[u8]>) {
            #[derive(OrderedKey)]
            #[key($($format)*)]
            struct Row(#[key(desc, nulls_first)] Option<u8>, #[key(prefix = b"\x01")] Vec<u8>, #[key($($raw)?)] Vec<u8>);

            let (r, mut stack) = (Query::<Row>::columns(), Vec::<Query<Row>>::new());
            for &[code, value] in program {
                let bytes = &[value, code >> 6][..usize::from(code >> 4) % 3];
                let mut pop = || stack.pop().unwrap_or_else(Query::all);
                let next = match code % 12 {
                    0 => r._0.any_of([Some(value), value.checked_add(code)]),
                    1 => r._0.within(..value),
                    2 => r._1.is(bytes),
                    3 => r._1.starts_with(bytes),
                    4 => r._2.is(bytes),
                    5 => r._2.within(bytes..),
                    6 => pop().after(bytes),
                    7 => !pop(),
                    8 => pop().or(pop()),
                    _ => pop().and(pop()),
                };
                stack.push(next);
            }
            let query = stack.pop().unwrap_or_else(Query::all);

            let (items, ranges): (Vec<_>, Vec<_>) = (query.scan(keys).collect(), query.ranges().collect());
            assert!(query.scan(keys).rev().eq(items.iter().rev().copied()));
            let mut rows: Vec<_> = items.into_iter().flatten().collect();
            for key in keys {
                let (matches, is_held) = (query.matches(key) == Ok(true), ranges.iter().any(|range| range.contains(key)));
                assert_eq!(rows.contains(&key), matches);
                assert!(if matches { is_held } else { !(is_held && query.is_exact() && Row::decode(key).is_ok()) });
            }

            let distinct = query.distinct_on(r._1);
            rows.dedup_by_key(|key| &key[..Row::prefix_len(key, 2).unwrap()]);
            assert!(distinct.scan(keys).flatten().eq(rows.iter().copied()));
            assert!(distinct.scan(keys).rev().flatten().eq(rows.iter().rev().copied()));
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
        check(program.as_chunks().0, &keys.split(|&byte| byte == b',').collect());
    }
});
