//! Sending a request, and telling which failures allow sending it again.

use super::{Error, Etcd};
use alloc::boxed::Box;
use core::{error::Error as _, time::Duration};
use etcd_client::{Txn, TxnResponse};
use tokio::time::{Instant, sleep, timeout};
use tonic::{Code, ConnectError, Status};

/// Longer than the server's own limit on a request, which by default is seven seconds.
const REQUEST_TIME: Duration = Duration::from_secs(10);

/// For how long a request is tried again. An election takes a second or two.
const PATIENCE: Duration = Duration::from_secs(15);

enum Failure {
    /// No member was reached.
    NotSent,
    /// The request may have been carried out, and another try may succeed.
    Unanswered,
    /// The server will not carry it out.
    Refused,
    /// The server gave an error, which may have come after a write: it does when its disk quota is passed.
    Failed,
}

fn failure(error: &etcd_client::Error) -> Failure {
    let etcd_client::Error::GRpcStatus(status) = error else { return Failure::Failed };
    match status.code() {
        _ if core::iter::successors(status.source(), |&cause| cause.source())
            .any(|cause| cause.is::<ConnectError>()) =>
        {
            Failure::NotSent
        }
        // A status that has a source is the client's account of a broken connection.
        _ if status.source().is_some() => Failure::Unanswered,
        Code::Unavailable | Code::DeadlineExceeded | Code::Cancelled => Failure::Unanswered,
        Code::ResourceExhausted if status.message().contains("too many requests") => Failure::NotSent,
        Code::InvalidArgument | Code::PermissionDenied | Code::Unauthenticated | Code::OutOfRange => Failure::Refused,
        _ => Failure::Failed,
    }
}

fn is_compacted(error: &etcd_client::Error) -> bool {
    matches!(error, etcd_client::Error::GRpcStatus(status) if status.code() == Code::OutOfRange && status.message().contains("compacted"))
}

impl Etcd {
    /// A request that `writes` is sent again only if it cannot have been carried out.
    pub(super) async fn send(&self, request: Txn, writes: bool) -> Result<TxnResponse, Error> {
        let (deadline, mut pause) = (Instant::now() + PATIENCE, Duration::from_millis(5));
        loop {
            let error = match timeout(REQUEST_TIME, self.client.clone().txn(request.clone())).await {
                Ok(Ok(response)) => return Ok(response),
                Ok(Err(error)) if is_compacted(&error) => return Err(Error::Compacted),
                Ok(Err(error)) => Box::new(error),
                Err(_) => Box::new(Status::deadline_exceeded("no answer came in ten seconds").into()),
            };
            match failure(&error) {
                Failure::Unanswered | Failure::Failed if writes => return Err(Error::CommitUnknown(error)),
                Failure::NotSent | Failure::Unanswered if Instant::now() < deadline => sleep(pause).await,
                _ => return Err(Error::Client(error)),
            }
            pause = Duration::from_millis(250).min(2 * pause);
        }
    }
}
