//! Shard boundaries.

use crate::sample::{Flight, sample_keys};
use schottky::{ErrorKind, OrderedKey, ShardError, shard_boundaries};

#[derive(OrderedKey)]
#[key(prefix = b"e")]
enum Event {
    Login { user: u8, host: String },
    Logout { user: u8 },
}

#[test]
fn shards_end_at_the_first_change_of_prefix_once_they_are_full() {
    let keys = sample_keys();
    let rows: Vec<_> = keys.iter().map(|key| (Flight::decode(key).unwrap(), key)).collect();
    let groups = || rows.chunk_by(|(a, _), (b, _)| (&a.origin, a.dep_delay) == (&b.origin, b.dep_delay));
    for min_rows in [0, 1, 100, 2000, usize::MAX] {
        let boundaries = shard_boundaries::<Flight>(&keys, 2, min_rows).unwrap();
        let (mut shard, mut size) = (0, 0);
        for group in groups() {
            if size >= min_rows.max(1) {
                (shard, size) = (shard + 1, 0);
            }
            size += group.len();
            // The bare prefix is below any row that could be added to the group.
            let prefix = Flight::prefix().origin(&group[0].0.origin).dep_delay(group[0].0.dep_delay).to_vec();
            for key in group.iter().map(|row| row.1).chain([&prefix[..]]) {
                assert_eq!(boundaries.partition_point(|start| &start[..] <= key), shard);
            }
        }
        assert_eq!(boundaries.len(), shard);
    }
    assert_eq!(shard_boundaries::<Flight>(&keys, 0, 1), Ok(vec![]));
    assert_eq!(shard_boundaries::<Flight>(keys.iter().take(0), 1, 1), Ok(vec![]));
}

#[test]
fn unsorted_or_damaged_keys_are_refused() {
    let login = |user| Event::Login { user, host: "a".into() }.to_vec();
    let logout = Event::Logout { user: 1 }.to_vec();
    let split = |second: &[u8], fields| shard_boundaries::<Event>([&login(1)[..], second], fields, 1);
    assert_eq!(split(&login(1), 2), Ok(vec![]));
    assert_eq!(split(&logout, 1), Ok(vec![Event::prefix().logout().to_vec()]));
    assert!(matches!(split(&login(0), 1), Err(ShardError::Unsorted { index: 1, .. })));

    let cause = |second: &[u8], fields| match split(second, fields) {
        Err(ShardError::BadKey { index: 1, cause, .. }) => cause.kind(),
        other => panic!("{second:?}: {other:?}"),
    };
    assert_eq!(cause(&logout, 3), ErrorKind::NoSuchField);
    assert_eq!(cause(b"f", 1), ErrorKind::LiteralMismatch);
    assert_eq!(cause(&[&logout[..], &[0]].concat(), 1), ErrorKind::TrailingBytes);
    for len in 0..login(2).len() {
        assert_ne!(cause(&login(2)[..len], 1), ErrorKind::NoSuchField);
    }
}
