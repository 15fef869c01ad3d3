//! `SystemTime`: an instant.

use crate::{
    layout::Scalar,
    types::{
        clock::{Instant, clock},
        stored_as::stored_as,
    },
};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

#[inline]
fn to_instant(time: SystemTime) -> Instant {
    // Unix counts its seconds in an `i64` too, and Windows has a narrower range, so nothing saturates there.
    match time.duration_since(UNIX_EPOCH).map_err(|error| error.duration()) {
        Ok(since) => Instant { seconds: 0_i64.saturating_add_unsigned(since.as_secs()), nanos: since.subsec_nanos() },
        Err(until) => {
            let nanos = (1_000_000_000 - until.subsec_nanos()) % 1_000_000_000;
            Instant { seconds: (-i64::from(nanos > 0)).saturating_sub_unsigned(until.as_secs()), nanos }
        }
    }
}

#[inline]
fn from_instant(instant: Instant) -> Option<SystemTime> {
    let whole = Duration::from_secs(instant.seconds.unsigned_abs());
    let second = if instant.seconds < 0 { UNIX_EPOCH.checked_sub(whole) } else { UNIX_EPOCH.checked_add(whole) };
    // Some systems' clocks are coarser than a nanosecond, and would round.
    second?
        .checked_add(Duration::from_nanos(instant.nanos.into()))
        .filter(|&time| cfg!(unix) || to_instant(time) == instant)
}

stored_as!(fixed SystemTime as Instant, Layout::Scalar(Scalar::Instant), to_instant, from_instant);
clock!(SystemTime as Instant);
crate::field::sorted::ord_field!(SystemTime);
