//! Ranges, streams and tables on etcd.

use crate::{
    cluster::Cluster,
    programs::{assert_refuses, example, output},
    ranges::{AWKWARD_KEYS, awkward_ranges},
    sample::{Flight, sample_keys},
    streams::{self, keys_of},
    tables::{Cases, Raw, classic, compact, compact_extremes},
    tracker,
};
use etcd_client::{Client, DeleteOptions, GetOptions, Txn, TxnOp};
use futures_util::{StreamExt, TryStreamExt};
use schottky::{
    Query,
    query::{Direction, ScanError},
    stores::etcd::{Error, Etcd},
};
use schottky_table::suite::Suite;
use std::{collections::BTreeMap, fs, process::Command, time::Duration};

async fn put(client: &mut Client, keys: &[&[u8]]) {
    let puts: Vec<_> = keys.iter().map(|&key| TxnOp::put(key, [], None)).collect();
    client.txn(Txn::new().and_then(puts)).await.unwrap();
}

async fn get(client: &mut Client, key: &[u8], options: GetOptions) -> Vec<Vec<u8>> {
    client.get(key, Some(options)).await.unwrap().kvs().iter().map(|entry| entry.key().into()).collect()
}

async fn all_keys(client: &mut Client) -> Vec<Vec<u8>> {
    get(client, &[], GetOptions::new().with_all_keys()).await
}

async fn load(etcd: &Etcd, keys: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    for batch in Vec::from_iter(keys).chunks(128) {
        etcd.begin().commit(batch.iter().map(|key| (key.as_ref().into(), Some(Vec::new()))).collect()).await.unwrap();
    }
}

fn writes(count: usize, len: usize) -> BTreeMap<Vec<u8>, Option<Vec<u8>>> {
    (0..count).map(|key| (vec![key as u8], Some(vec![0; len]))).collect()
}

#[tokio::test]
async fn awkward_ranges_read_and_delete_their_own_keys_and_no_others() {
    let cluster = Cluster::start(1).await;
    let client = &mut cluster.members[0].client().await;
    let awkward = Cases { keys: AWKWARD_KEYS.map(Vec::from).into(), ranges: awkward_ranges().collect() };
    let tables = [awkward, classic::siblings(), compact::siblings(), classic::two_tables(), compact::two_tables()];
    for Cases { keys, ranges } in tables.into_iter().chain(compact_extremes().map(Cases::without_the_empty_key)) {
        for (range, inside) in ranges {
            let Some((key, range_end)) = range.etcd_bounds() else {
                assert!(inside.is_empty(), "{range:?}");
                continue;
            };
            for batch in Vec::from_iter(keys.iter().map(Vec::as_slice)).chunks(128) {
                put(client, batch).await;
            }
            assert_eq!(get(client, key, GetOptions::new().with_range(range_end)).await, inside, "{range:?}");
            client.delete(key, Some(DeleteOptions::new().with_range(range_end))).await.unwrap();
            assert!(all_keys(client).await.iter().eq(keys.iter().filter(|key| !inside.contains(key))), "{range:?}");
        }
        client.delete([], Some(DeleteOptions::new().with_all_keys())).await.unwrap();
    }
}

#[tokio::test]
async fn queries_give_their_rows_both_ways_and_none_from_outside_the_prefix() {
    let (cluster, mut tables) = (Cluster::start(1).await, 0);
    streams::check_all(async |keys| {
        tables += 1;
        let etcd = cluster.etcd(&format!("{tables}/")).await;
        load(&etcd, keys).await;
        etcd.begin()
    })
    .await;
}

#[tokio::test]
async fn a_backward_read_finds_the_last_keys_however_they_are_spread() {
    let cluster = Cluster::start(1).await;
    let spreads: [fn(u32) -> Vec<u8>; 4] = [
        |n| n.to_be_bytes().into(),
        |n| n.wrapping_mul(0x9e37_79b9).to_be_bytes().into(),
        |n| [&[0xff; 40][..], &n.to_be_bytes()].concat(),
        |n| format!("{}a long path that many keys share/{n}", n % 2).into(),
    ];
    for (number, spread) in spreads.into_iter().enumerate() {
        let (etcd, mut keys) = (cluster.etcd(&format!("{number}/")).await, Vec::from_iter((0..3000).map(spread)));
        load(&etcd, &keys).await;
        keys.sort_by(|a, b| b.cmp(a));
        let before = cluster.requests();
        assert!(Query::<Raw>::all().stream(&etcd.begin(), Direction::Backward).next().await.is_some());
        assert!((2..=6).contains(&(cluster.requests() - before)), "spread {number}");
        assert!(
            keys_of(Query::<Raw>::all().stream(&etcd.begin(), Direction::Backward), |row| row.0).await == keys,
            "spread {number}"
        );
    }
}

#[tokio::test]
async fn our_limits_are_the_servers_and_nothing_past_them_is_sent() {
    let cluster = Cluster::start(1).await;
    let (etcd, client) = (cluster.etcd("p/").await, &mut cluster.members[0].client().await);
    let puts = |keys: &mut dyn Iterator<Item = u8>, len| {
        Txn::new().and_then(Vec::from_iter(keys.map(|key| TxnOp::put([key], vec![0; len], None))))
    };
    for (txn, complaint) in [
        (puts(&mut (0..129), 0), "too many"),
        (puts(&mut [1, 1].into_iter(), 0), "duplicate"),
        (puts(&mut (0..1), 3 << 19), "too large"),
    ] {
        assert!(client.txn(txn).await.unwrap_err().to_string().contains(complaint));
    }

    let reading = async |count: u8| {
        let (transaction, keys) = (etcd.begin(), Vec::from_iter((0..count).map(|key| [key; 2000])));
        transaction.get(&Vec::from_iter(keys.iter().map(|key| &key[..]))).await.unwrap();
        transaction
    };
    let (most, too_many) = (reading(128).await, reading(129).await);
    let before = cluster.requests();
    assert!(matches!(too_many.commit(writes(1, 0)).await, Err(Error::TooLarge)));
    assert!(matches!(etcd.begin().commit(writes(129, 0)).await, Err(Error::TooLarge)));
    assert!(matches!(etcd.begin().commit(writes(1, 3 << 19)).await, Err(Error::TooLarge)));
    assert_eq!(cluster.requests(), before);
    let [_, count, bytes] = most.__room();
    most.commit(writes(count, bytes / count - 1)).await.unwrap();

    // Together these pass the client's default limit on a reply.
    for key in 0..6 {
        etcd.begin().commit([(vec![key], Some(vec![key; 1 << 20]))].into()).await.unwrap();
    }
    assert_eq!(keys_of(Query::<Raw>::all().stream(&etcd.begin(), Direction::Forward), |row| row.0).await.len(), 128);
}

#[tokio::test]
async fn a_stream_outlives_a_compaction_unless_what_it_has_read_has_changed() {
    let cluster = Cluster::start(1).await;
    let (etcd, client) = (cluster.etcd("p/").await, &mut cluster.members[0].client().await);
    let keys = Vec::from_iter((0..400_u32).map(|n| n.to_be_bytes().to_vec()));
    // An update, a delete and an insert behind the stream, and then a write elsewhere.
    for (change, goes_on) in [
        ((keys[1].clone(), Some(vec![1])), false),
        ((keys[1].clone(), None), false),
        ((vec![0], Some(vec![])), false),
        ((vec![9], None), true),
    ] {
        load(&etcd, &keys).await;
        let transaction = etcd.begin();
        let mut rows = Query::<Raw>::all().stream(&transaction, Direction::Forward);
        rows.try_next().await.unwrap();
        etcd.begin().commit([change].into()).await.unwrap();
        let revision = client.put("other", "", None).await.unwrap().header().unwrap().revision();
        client.compact(revision, None).await.unwrap();
        match rows.try_collect::<Vec<_>>().await {
            Ok(rest) => assert!(goes_on && rest.iter().map(|row| &row.0).eq(&keys)),
            Err(error) => assert!(!goes_on && matches!(error, ScanError::Store(Error::Compacted)), "{error}"),
        }
    }
}

#[tokio::test]
async fn a_refusal_and_a_commit_with_no_answer_are_not_sent_again() {
    let mut cluster = Cluster::start(1).await;
    let (etcd, client) = (cluster.etcd("p/").await, &mut cluster.members[0].client().await);
    client.user_add("root", "secret", None).await.unwrap();
    client.user_grant_role("root", "root").await.unwrap();
    client.auth_enable().await.unwrap();
    let before = cluster.requests();
    assert!(matches!(etcd.begin().get(&[b"key"]).await, Err(Error::Client(_))));
    assert!(matches!(etcd.begin().commit(writes(1, 0)).await, Err(Error::Client(_))));
    assert_eq!(cluster.requests(), before + 2);

    let member = &mut cluster.members[0];
    assert!(Command::new("kill").args(["-STOP", &member.process.id().to_string()]).status().unwrap().success());
    let kill = async {
        tokio::time::sleep(Duration::from_millis(500)).await;
        member.kill();
    };
    assert!(matches!(tokio::join!(etcd.begin().commit(writes(1, 0)), kill).0, Err(Error::CommitUnknown(_))));
}

#[tokio::test]
async fn a_stream_has_every_row_once_and_in_order_while_the_leader_is_killed() {
    let mut cluster = Cluster::start(3).await;
    let (etcd, keys) = (cluster.etcd("p/").await, sample_keys());
    load(&etcd, &keys).await;
    let transaction = etcd.begin();
    let mut rows = Query::<Flight>::all().stream(&transaction, Direction::Forward);
    let mut seen = keys_of(rows.by_ref().take(keys.len() / 3), |row| row.0).await;
    cluster.members[0].kill();
    seen.extend(keys_of(rows, |row| row.0).await);
    assert!(seen.len() == 5027 && seen.iter().eq(&keys));
}

#[tokio::test]
async fn tables_pass_the_suite() {
    let cluster = Cluster::start(1).await;
    let etcd = cluster.etcd("tables/").await;
    let suite = Suite::asynchronous(|| async { Ok(etcd.begin()) });
    suite.one_writer().await;
    suite.overlapping_transactions().await;
    tracker::check(&["--store", "etcd", &cluster.urls().join(",")]);
}

#[tokio::test]
async fn eight_clients_race_a_build_while_the_leader_is_killed() {
    let mut cluster = Cluster::start(3).await;
    let etcd = cluster.etcd("tables/").await;
    Suite::asynchronous(|| async { Ok(etcd.begin()) }).race(|| cluster.members[0].kill()).await;
    assert!(cluster.members[0].process.try_wait().unwrap().is_some());
}

#[tokio::test]
async fn the_example_prints_what_flights_does_and_touches_no_other_keys() {
    let mut cluster = Cluster::start(3).await;
    let client = &mut cluster.members[0].client().await;
    put(client, &[&[0], b"schottky-flights/", b"schottky-flights/0000000000000000/a", b"schottky-flights0", &[0xff]])
        .await;
    let before = all_keys(client).await;

    cluster.members[2].kill();
    cluster.members.reverse();
    let one_flight = cluster.directory.path().join("one.csv");
    fs::write(&one_flight, "origin,dep_delay,time_hour,carrier,flight\nJFK,61,2013-01-01T10:00:00Z,AA,1\n").unwrap();
    for arguments in
        [&["--origin", "LGA,EWR", "--min-delay", "-5", "--carrier", "UA"][..], &[one_flight.to_str().unwrap()]]
    {
        let printed = output(example("etcd").args(arguments).args(["--endpoints", &cluster.urls().join(",")]));
        assert_eq!(printed, output(example("flights").args(arguments)));
    }
    assert!(all_keys(client).await == before);
}

#[test]
fn the_example_has_no_default_endpoint() {
    assert_refuses(&mut example("etcd"), "--endpoints");
}
