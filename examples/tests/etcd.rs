//! Runs against etcd clusters that it starts itself, on loopback. It needs `etcd` on the path: see `.ci/etcd`.

#[path = "../../tests/tests/stores/examples/programs.rs"]
mod programs;
#[path = "../../tests/tests/stores/ranges.rs"]
mod ranges;
#[path = "../../tests/tests/stores/sample.rs"]
mod sample;
#[path = "../../tests/tests/stores/tables.rs"]
mod tables;

use etcd_client::{Client, ConnectOptions, DeleteOptions, GetOptions, Txn, TxnOp};
use programs::{assert_refuses, example, output};
use ranges::{AWKWARD_KEYS, awkward_ranges};
use sample::{Flight, sample_keys};
use schottky::{KeyRange, Query};
use schottky_examples::etcd::Index;
use std::{
    fs::{self, File},
    net::TcpListener,
    process::{Child, Command},
    time::Duration,
};
use tables::{Cases, Questions, classic, compact, compact_extremes, raw_questions};
use tempfile::TempDir;
use tokio::sync::{Mutex, MutexGuard};

/// Stops when it is dropped, as it is when a test panics.
struct Member {
    process: Child,
    url: String,
}

impl Member {
    fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    async fn client(&self) -> Client {
        Client::connect([&self.url], Some(ConnectOptions::new().with_timeout(Duration::from_secs(20)))).await.unwrap()
    }

    /// `None` until the cluster has a leader.
    async fn is_leader(&self) -> Option<bool> {
        let status = self.client().await.status().await.ok().filter(|status| status.leader() != 0)?;
        Some(status.leader() == status.header()?.member_id())
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        self.kill();
    }
}

struct Cluster {
    /// The leader is first.
    members: Vec<Member>,
    directory: TempDir,
    /// One cluster runs at a time, so that none takes a port that another has picked.
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    async fn start() -> Self {
        static TURN: Mutex<()> = Mutex::const_new(());
        let mut cluster = Self { _turn: TURN.lock().await, members: Vec::new(), directory: TempDir::new().unwrap() };
        let listeners = [(); 6].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let urls = listeners.map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        let (clients, peers) = urls.split_at(3);
        let names = ["a", "b", "c"];
        let initial: Vec<_> = names.iter().zip(peers).map(|(name, peer)| format!("{name}={peer}")).collect();
        let log_path = cluster.directory.path().join("log");
        let log = File::create(&log_path).unwrap();
        for ((name, url), peer) in names.into_iter().zip(clients).zip(peers) {
            let process = Command::new("etcd")
                .current_dir(&cluster.directory)
                .args(["--name", name, "--initial-cluster", &initial.join(",")])
                .args(["--listen-client-urls", url, "--advertise-client-urls", url])
                .args(["--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer])
                .stderr(log.try_clone().unwrap())
                .spawn();
            cluster.members.push(Member { process: process.expect("cannot start etcd"), url: url.clone() });
        }
        for _ in 0..300 {
            let mut roles = Vec::new();
            for member in &cluster.members {
                roles.extend(member.is_leader().await);
            }
            if let (3, Some(leader)) = (roles.len(), roles.iter().position(|&is_leader| is_leader)) {
                cluster.members.swap(0, leader);
                return cluster;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("etcd elected no leader:\n{}", fs::read_to_string(log_path).unwrap());
    }

    fn urls(&self) -> Vec<String> {
        self.members.iter().map(|member| member.url.clone()).collect()
    }
}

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

#[tokio::test]
async fn a_paged_scan_has_every_row_once_and_in_order_while_the_leader_is_killed() {
    let mut cluster = Cluster::start().await;
    let keys = sample_keys();
    let mut index = Index::create(&cluster.urls()).await.unwrap();
    index.load(&keys, |_| {}).await.unwrap();

    // The leader is also the member that serves the pages.
    let mut seen = Vec::new();
    let visit = |key: &[u8]| {
        seen.push(key.to_vec());
        if seen.len() == keys.len() / 3 {
            cluster.members[0].kill();
        }
        Ok(())
    };
    index.scan(&Query::<Flight>::all(), visit).await.unwrap();
    assert!(cluster.members[0].process.try_wait().unwrap().is_some());
    assert!(seen.len() == 5027 && seen.iter().eq(&keys));
}

#[tokio::test]
async fn awkward_ranges_read_and_delete_their_own_keys_and_no_others() {
    let cluster = Cluster::start().await;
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
async fn queries_give_their_rows_however_many_ranges_and_pages_they_take() {
    let cluster = Cluster::start().await;
    check_queries(&cluster, classic::questions()).await;
    check_queries(&cluster, compact::questions()).await;
    check_queries(&cluster, classic::sibling_questions()).await;
    check_queries(&cluster, compact::sibling_questions()).await;
    check_queries(&cluster, raw_questions()).await;
}

async fn check_queries<K>(cluster: &Cluster, Questions { keys, queries }: Questions<K>) {
    let mut index = Index::create(&cluster.urls()).await.unwrap();
    index.load(keys.iter().map(Vec::as_slice), |_| {}).await.unwrap();
    for (case, (query, expected)) in queries.into_iter().enumerate() {
        let mut found = Vec::new();
        let visit = |key: &[u8]| {
            found.push(key.to_vec());
            Ok(())
        };
        index.scan(&query, visit).await.unwrap();
        assert!(found == expected, "case {case}");
    }
}

#[tokio::test]
async fn the_example_prints_what_flights_does_and_touches_no_other_keys() {
    let mut cluster = Cluster::start().await;
    let client = &mut cluster.members[0].client().await;
    put(client, &[&[0], b"schottky-flights/", b"schottky-flights0", &[0xff]]).await;
    // What a run that was killed leaves behind, and a delete that must not take it.
    let mut earlier = Index::create(&cluster.urls()).await.unwrap();
    earlier.load(&sample_keys(), |_| {}).await.unwrap();
    let before = all_keys(client).await;
    earlier.delete(&KeyRange::new(&[9], Some(&[0]))).await.unwrap();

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
