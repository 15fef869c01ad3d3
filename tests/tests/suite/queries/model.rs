//! Conditions on values, with SQL's three-valued logic, and everything that a query must agree with them on.

use super::{
    Counting, damage_of,
    remote::{Remote, items},
};
use proptest::{prelude::*, sample::select};
use schottky::{
    Error, OrderedKey, Query,
    query::{
        Direction::{Backward, Forward},
        Seeker, Selection, Verdict,
    },
};
use std::{
    collections::{BTreeSet, VecDeque},
    fmt::{self, Debug},
    ops::Bound,
    rc::Rc,
};

/// The answer for a row. `None` is unknown.
type Meaning<K> = Rc<dyn Fn(&K) -> Option<bool>>;

/// A query, and its meaning.
pub struct Case<K> {
    pub query: Query<K>,
    pub text: String,
    pub meaning: Meaning<K>,
}

impl<K> Clone for Case<K> {
    fn clone(&self) -> Self {
        Self { query: self.query.clone(), text: self.text.clone(), meaning: self.meaning.clone() }
    }
}

impl<K> Debug for Case<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} as {:?}", self.text, self.query)
    }
}

pub fn case<K>(text: impl Debug, query: Query<K>, meaning: impl Fn(&K) -> Option<bool> + 'static) -> Case<K> {
    Case { query, text: format!("{text:?}"), meaning: Rc::new(meaning) }
}

pub fn bounds<T: Copy + Debug + 'static>(values: &'static [T]) -> impl Strategy<Value = (Bound<T>, Bound<T>)> {
    let bound = || {
        prop_oneof![
            select(values).prop_map(Bound::Included),
            select(values).prop_map(Bound::Excluded),
            Just(Bound::Unbounded)
        ]
    };
    (bound(), bound())
}

pub fn trees<K: 'static>(leaves: impl Strategy<Value = Case<K>> + 'static) -> impl Strategy<Value = Case<K>> {
    let join = |a: Case<K>, b: Case<K>, is_and: bool| Case {
        text: format!("({} {} {})", a.text, if is_and { "and" } else { "or" }, b.text),
        query: if is_and { a.query.and(b.query) } else { a.query.or(b.query) },
        meaning: Rc::new(move |row| match ((a.meaning)(row), (b.meaning)(row)) {
            (a, b) if a == Some(!is_and) || b == Some(!is_and) => Some(!is_and),
            (a, b) => a.and(b),
        }),
    };
    let not = |a: Case<K>| Case {
        text: format!("not {}", a.text),
        query: !a.query,
        meaning: Rc::new(move |row| (a.meaning)(row).map(|holds| !holds)),
    };
    leaves.prop_recursive(3, 6, 2, move |inner| {
        let pairs = (inner.clone(), inner.clone(), prop::bool::weighted(0.65));
        // An `or` of several `and`s, or the reverse, is what the engine gives branches to.
        let clauses = (prop::collection::vec((inner.clone(), inner.clone()), 3..7), any::<bool>());
        let clauses = clauses.prop_map(move |(clauses, is_and)| {
            clauses.into_iter().map(|(a, b)| join(a, b, !is_and)).reduce(|a, b| join(a, b, is_and)).unwrap()
        });
        prop_oneof![4 => pairs.prop_map(move |(a, b, is_and)| join(a, b, is_and)), 1 => clauses, 1 => inner.prop_map(not)]
    })
}

/// Rows in key order, and a store that has their keys among those of siblings.
pub struct Table<K> {
    pub rows: Vec<(Vec<u8>, K)>,
    pub keys: BTreeSet<Vec<u8>>,
}

impl<K: OrderedKey> Table<K> {
    pub fn new(rows: impl IntoIterator<Item = K>, siblings: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut rows: Vec<_> = rows.into_iter().map(|row| (row.to_vec(), row)).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        Self { keys: rows.iter().map(|row| row.0.clone()).chain(siblings).collect(), rows }
    }

    pub fn wanted(&self, case: &Case<K>) -> Vec<&(Vec<u8>, K)> {
        self.rows.iter().filter(|(_, row)| (case.meaning)(row) == Some(true)).collect()
    }

    pub fn check_condition(&self, case: &Case<K>) {
        let (query, wanted) = (&case.query, self.wanted(case));
        let wanted: Vec<_> = wanted.iter().map(|row| &row.0).collect();
        assert_eq!(self.keys.iter().filter(|key| query.matches(key).unwrap()).collect::<Vec<_>>(), wanted);
        self.check_scans(query, &wanted);
        self.check_seeker(&query.seeker(), &wanted);

        let ranges: Vec<_> = query.ranges().collect();
        assert!(ranges.iter().all(|range| !range.is_empty()));
        assert!(ranges.windows(2).all(|pair| pair[0].end().is_some_and(|end| end <= pair[1].start())), "{ranges:?}");
        let held: Vec<_> = self.keys.iter().filter(|key| ranges.iter().any(|range| range.contains(key))).collect();
        assert!(wanted.iter().all(|key| held.binary_search(key).is_ok()), "{ranges:?}");
        assert!(!query.is_exact() || held == wanted, "{ranges:?}");
    }

    /// Every way of scanning gives these keys.
    pub fn check_scans(&self, selection: &impl Selection<Key = K>, wanted: &[&Vec<u8>]) {
        let rows = selection.__selected();
        assert_eq!(by_every_driver(selection, &self.keys), Vec::from_iter(wanted.iter().copied().map(Ok)));
        assert!(wanted.is_sorted_by(|a, b| rows.compare(a, b).is_lt()));

        let eager = Counting::<1>::new(self.keys.clone());
        let (mut scan, mut left) = (rows.scan(&eager), VecDeque::from(wanted.to_vec()));
        for turn in 0..wanted.len() + 3 {
            let (row, expected) =
                if turn % 5 < 2 { (scan.next(), left.pop_front()) } else { (scan.next_back(), left.pop_back()) };
            assert_eq!(row.map(Result::unwrap), expected);
        }

        let (mut rest, mut front) = (rows.clone(), rows.clone());
        for (index, key) in wanted.iter().enumerate().step_by(1 + wanted.len() / 3) {
            let back = wanted.len() - 1 - index;
            (rest, front) = (rest.after(key), front.before(wanted[back]));
            for (page, wanted) in [(&rest, &wanted[index + 1..]), (&front, &wanted[..back])] {
                assert_eq!(page.scan(&self.keys).map(Result::unwrap).collect::<Vec<_>>(), wanted);
                assert!(page.scan(&self.keys).rev().map(Result::unwrap).eq(wanted.iter().rev().copied()));
            }
            assert!(wanted.iter().enumerate().all(|(at, key)| rest.matches(key) == Ok(at > index)));
            assert!(wanted.iter().enumerate().all(|(at, key)| front.matches(key) == Ok(at < back)));
        }
    }

    pub fn check_seeker(&self, seeker: &Seeker, wanted: &[&Vec<u8>]) {
        for batch in [1, 7] {
            assert_eq!(
                Vec::from_iter(sought(seeker.clone(), &self.keys, batch).into_iter().map(Result::unwrap)),
                wanted
            );
        }
    }

    /// With other bytes in the store, the rows stay the same, and so do the errors, however a scan steps.
    pub fn check_among(&self, case: &Case<K>, others: &[Vec<u8>]) {
        let (query, keys) = (&case.query, self.keys.iter().chain(others).cloned().collect::<BTreeSet<_>>());
        let items = by_every_driver(query, &keys);
        assert!(items.iter().filter_map(|item| item.ok()).eq(keys.iter().filter(|key| query.matches(key) == Ok(true))));
        assert!(query.scan(&keys).rev().eq(items.iter().rev().copied()));
        assert_eq!(sought(query.seeker(), &keys, 3), items);
    }
}

/// The items of a forward scan. In each direction every driver must give the same, and both must give the same rows.
pub fn by_every_driver<'s>(selection: &impl Selection, keys: &'s BTreeSet<Vec<u8>>) -> Vec<Result<&'s Vec<u8>, Error>> {
    let (rows, eager) = (selection.__selected(), Counting::<1>::new(keys.clone()));
    let remotes = [
        Remote::new(keys),
        Remote { reply_lens: &[1, 3, 2, 40], guesses_more: true, ..Remote::new(keys) },
        Remote { first_limit: 2, max_ranges: 4, ..Remote::new(keys) },
    ];
    let [forwards, backwards] = [Forward, Backward].map(|direction| {
        let (mut scan, mut eagerly) = (rows.scan(keys), rows.scan(&eager));
        let given = Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut scan)));
        assert_eq!(Vec::from_iter(std::iter::from_fn(|| direction.next_of(&mut eagerly)).map(damage_of)), given);
        for remote in &remotes {
            assert_eq!(Vec::from_iter(items(rows.stream(remote, direction)).map(damage_of)), given);
        }
        given
    });
    assert!(forwards.iter().flatten().eq(backwards.iter().rev().flatten()));
    forwards
}

/// A scan through a seeker, which reads so many keys at a time.
fn sought(mut seeker: Seeker, keys: &BTreeSet<Vec<u8>>, batch: usize) -> Vec<Result<&Vec<u8>, Error>> {
    let mut items = Vec::new();
    loop {
        let read: Vec<_> = keys.range::<[u8], _>(seeker.range().bounds()).take(batch).collect();
        for &key in &read {
            match seeker.check(key) {
                Ok(Verdict::Match) => items.push(Ok(key)),
                Ok(Verdict::GoOnFrom(next)) => assert!(next > &key[..]),
                Ok(Verdict::Done) => assert!(seeker.range().is_empty()),
                Err(error) => items.push(Err(error)),
            }
        }
        if read.is_empty() {
            return items;
        }
    }
}
