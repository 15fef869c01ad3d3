//! ordcode, on fixed keys only: it neither escapes nor terminates a string, so `("a", MAX)` sorts after `("ab", 0)`.
use crate::{decode, harness::*, workloads::*};
use ordcode::{Order::Ascending, de_from_bytes_asc, ser_to_buf_asc_exact, ser_to_buf_ordered};

pub struct Peer;

impl Contender<Fixed> for Peer {
    fn run(r: &mut Round<Fixed>) {
        r.encode_slice(
            "ordcode/exact",
            #[inline(always)]
            |k, buf| ser_to_buf_asc_exact(&mut buf[..20], &(k.0, k.1, k.2)).map(|()| 20).unwrap(),
        );
        let e = r.encode_slice(
            "ordcode/any",
            #[inline(always)]
            |k, buf| ser_to_buf_ordered(buf, &(k.0, k.1, k.2), Ascending).unwrap(),
        );
        decode!(r, NoAlloc, "ordcode", &e, |b, _| de_from_bytes_asc(b).map(|(a, b, c)| Fixed(a, b, c)).unwrap());
    }
}
