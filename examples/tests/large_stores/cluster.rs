//! An etcd cluster of our own, on loopback. It needs `etcd` on the path.

use etcd_client::{Client, ConnectOptions};
use schottky::stores::etcd::Etcd;
use std::{
    fs::{self, File},
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    time::Duration,
};
use tempfile::TempDir;
use tokio::sync::{Mutex, MutexGuard};

/// Stops when it is dropped, as it is when a test panics.
pub struct Member {
    pub process: Child,
    pub url: String,
}

impl Member {
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    pub async fn client(&self) -> Client {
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

pub struct Cluster {
    /// The leader is first.
    pub members: Vec<Member>,
    pub directory: TempDir,
    /// One cluster runs at a time, so that none takes a port that another has picked.
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    /// Starts one member, or three.
    pub async fn start(size: usize) -> Self {
        static TURN: Mutex<()> = Mutex::const_new(());
        let mut cluster = Self { _turn: TURN.lock().await, members: Vec::new(), directory: TempDir::new().unwrap() };
        let listeners = [(); 6].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let urls = listeners.map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        let (clients, peers) = urls.split_at(3);
        let names = &["a", "b", "c"][..size];
        let initial: Vec<_> = names.iter().zip(peers).map(|(name, peer)| format!("{name}={peer}")).collect();
        let log_path = cluster.directory.path().join("log");
        let log = File::create(&log_path).unwrap();
        for ((name, url), peer) in names.iter().zip(clients).zip(peers) {
            let process = Command::new("etcd")
                .current_dir(&cluster.directory)
                .args(["--name", name, "--initial-cluster", &initial.join(",")])
                .args(["--listen-client-urls", url, "--advertise-client-urls", url])
                .args(["--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer])
                // A member that is alone need not wait a second to elect itself.
                .args(if size == 1 { &["--heartbeat-interval=10", "--election-timeout=100"][..] } else { &[] })
                .stderr(log.try_clone().unwrap())
                .spawn();
            cluster.members.push(Member { process: process.expect("cannot start etcd"), url: url.clone() });
        }
        for _ in 0..300 {
            let mut roles = Vec::new();
            for member in &cluster.members {
                roles.extend(member.is_leader().await);
            }
            if let (true, Some(leader)) = (roles.len() == size, roles.iter().position(|&is_leader| is_leader)) {
                cluster.members.swap(0, leader);
                return cluster;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("etcd elected no leader:\n{}", fs::read_to_string(log_path).unwrap());
    }

    pub fn urls(&self) -> Vec<String> {
        self.members.iter().map(|member| member.url.clone()).collect()
    }

    /// The keys under `prefix`, through a client of all the members.
    pub async fn etcd(&self, prefix: &str) -> Etcd {
        Etcd::new(&Client::connect(self.urls(), None).await.unwrap(), prefix)
    }

    /// How many transactions the first member has been sent, by its own count.
    pub fn requests(&self) -> usize {
        let (mut connection, mut metrics) =
            (TcpStream::connect(&self.members[0].url["http://".len()..]).unwrap(), String::new());
        connection.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        connection.read_to_string(&mut metrics).unwrap();
        let line = metrics.lines().find(|line| line.starts_with("grpc_server_started_total{grpc_method=\"Txn\""));
        line.and_then(|line| line.rsplit(' ').next()?.parse().ok()).expect("etcd counts its requests")
    }
}
