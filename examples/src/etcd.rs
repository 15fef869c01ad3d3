//! An index in an etcd cluster, which carries on while a member is down.

use anyhow::{Context, Result, bail};
use etcd_client::{
    Client, ConnectOptions, DeleteOptions, GetOptions, GetResponse, PutOptions, Txn, TxnOp, TxnOpResponse,
};
use schottky::{KeyBatch, KeyRange, Query, query::Verdict};
use std::time::Duration;

/// The default of etcd's `--max-txn-ops`.
const BATCH_KEYS: usize = 128;
/// The most keys in one delete, or on one lease. etcd applies nothing else while it removes them.
const GROUP_KEYS: usize = 2048;
const PAGE_KEYS: i64 = 500;
/// How many ranges go in one request. The answer has up to a page for each.
const REQUEST_RANGES: usize = 16;
/// When the keys go by themselves, if the program is killed before it removes them.
const LEASE_SECONDS: i64 = 3600;
/// With the pause between them, enough to outlast an election.
const ATTEMPTS: usize = 20;
const PAUSE: Duration = Duration::from_millis(250);

/// The members of a cluster. The first is the one in use.
struct Members(Vec<(String, Client)>);

impl Members {
    async fn grant_lease(&mut self) -> Result<i64> {
        Ok(self.send(async |client| client.lease_grant(LEASE_SECONDS, None).await).await?.id())
    }

    /// Sends a request that is safe to repeat, and turns to the next member whenever it fails.
    async fn send<T>(&mut self, request: impl AsyncFn(&mut Client) -> Result<T, etcd_client::Error>) -> Result<T> {
        for _ in 1..ATTEMPTS {
            if let Ok(response) = request(&mut self.0[0].1).await {
                return Ok(response);
            }
            self.0.rotate_left(1);
            tokio::time::sleep(PAUSE).await;
        }
        let (url, client) = &mut self.0[0];
        request(client).await.with_context(|| format!("etcd failed {ATTEMPTS} times, the last time at {url}"))
    }
}

/// Keys under a prefix that nobody else has, not even another run of this program.
pub struct Index {
    members: Members,
    prefix: Vec<u8>,
}

impl Index {
    /// Makes an empty index, in the cluster whose members have these client URLs.
    pub async fn create(endpoints: &[String]) -> Result<Self> {
        anyhow::ensure!(!endpoints.is_empty(), "no endpoint was given");
        let options =
            ConnectOptions::new().with_connect_timeout(Duration::from_secs(2)).with_timeout(Duration::from_secs(10));
        let mut members = Members(Vec::new());
        for url in endpoints {
            let client = Client::connect([url], Some(options.clone())).await;
            members.0.push((url.clone(), client.with_context(|| format!("cannot use the endpoint {url:?}"))?));
        }
        // The cluster makes the ID of a lease unique.
        let id = members.grant_lease().await?;
        Ok(Self { members, prefix: format!("schottky-flights/{id:016x}/").into() })
    }

    /// Writes the keys in batches, and tells `written` the size of each.
    pub async fn load(&mut self, keys: impl IntoIterator<Item = &[u8]>, mut written: impl FnMut(usize)) -> Result<()> {
        for group in Vec::from_iter(keys).chunks(GROUP_KEYS) {
            let options = PutOptions::new().with_lease(self.members.grant_lease().await?);
            for batch in group.chunks(BATCH_KEYS) {
                let put = |&key: &&[u8]| TxnOp::put([&self.prefix, key].concat(), [], Some(options.clone()));
                let puts = Txn::new().and_then(Vec::from_iter(batch.iter().map(put)));
                self.members.send(async |client| client.txn(puts.clone()).await).await?;
                written(batch.len());
            }
        }
        Ok(())
    }

    /// Deletes the sorted keys that were loaded, and tells `deleted` how many go at a time.
    pub async fn unload(&mut self, keys: &KeyBatch, mut deleted: impl FnMut(usize)) -> Result<()> {
        for first in (0..keys.len()).step_by(GROUP_KEYS) {
            self.delete(&KeyRange::new(keys.get(first).unwrap_or_default(), keys.get(first + GROUP_KEYS))).await?;
            deleted(GROUP_KEYS.min(keys.len() - first));
        }
        Ok(())
    }

    /// Gives `visit` each match in order, as the keys were when the first page was read.
    pub async fn scan<K>(&mut self, query: &Query<K>, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (mut ranges, mut seeker, mut revision) = (query.ranges(), query.seeker(), None);
        loop {
            let batch = Vec::from_iter(ranges.by_ref().take(REQUEST_RANGES));
            if batch.is_empty() {
                return Ok(());
            }
            for (range, mut page) in batch.iter().zip(self.first_pages(&batch, &mut revision).await?) {
                loop {
                    for key in page.kvs().iter().map(|entry| &entry.key()[self.prefix.len()..]) {
                        match seeker.check(key)? {
                            Verdict::Match => visit(key)?,
                            Verdict::GoOnFrom(_) => {}
                            Verdict::Done => return Ok(()),
                        }
                    }
                    // The seeker may have leapt far past the page's last key.
                    let rest = range.intersection(&seeker.range());
                    if !page.more() || rest.is_empty() {
                        break;
                    }
                    page = self.first_pages(&[rest], &mut revision).await?.pop().context("etcd sent no page")?;
                }
            }
        }
    }

    /// The first page of each range, in one request. The first request of a scan sets its `revision`.
    async fn first_pages(&mut self, ranges: &[KeyRange], revision: &mut Option<i64>) -> Result<Vec<GetResponse>> {
        let get = |range| {
            let range = self.under_prefix(range);
            let (key, range_end) = range.etcd_bounds().context("a query gave an empty range")?;
            // Revision 0 is the latest.
            let options = GetOptions::new().with_range(range_end).with_limit(PAGE_KEYS);
            Ok(TxnOp::get(key, Some(options.with_revision(revision.unwrap_or(0)))))
        };
        let gets = Txn::new().and_then(ranges.iter().map(get).collect::<Result<Vec<_>>>()?);
        let answer = self.members.send(async |client| client.txn(gets.clone()).await).await?;
        revision.get_or_insert(answer.header().context("etcd sent an answer with no revision")?.revision());
        let page = |response| match response {
            TxnOpResponse::Get(page) => Ok(page),
            _ => bail!("etcd answered a get with something else"),
        };
        answer.op_responses().into_iter().map(page).collect()
    }

    /// Deletes the keys of the range.
    pub async fn delete(&mut self, range: &KeyRange) -> Result<()> {
        if let Some((key, range_end)) = self.under_prefix(range).etcd_bounds() {
            let options = DeleteOptions::new().with_range(range_end);
            self.members.send(async |client| client.delete(key, Some(options.clone())).await).await?;
        }
        Ok(())
    }

    /// A range without an end stops where the prefix does.
    fn under_prefix(&self, range: &KeyRange) -> KeyRange {
        let (whole, prefixed) = (KeyRange::with_prefix(&self.prefix), |bound: &[u8]| [&self.prefix, bound].concat());
        KeyRange::new(&prefixed(range.start()), range.end().map(prefixed).as_deref().or(whole.end()))
    }
}
