//! foundationdb-tuple. It borrows only when a field has no zero, so blobs have no allocation-free decode.
use crate::{decode, harness::*, workloads::*};
use foundationdb_tuple::{TuplePack, TupleUnpack, unpack};
use std::borrow::Cow;
use uuid::Uuid;

pub struct Peer;

macro_rules! encode {
    ($r:ident, |$k:ident| $value:expr) => {{
        $r.encode_vec(
            "fdb/vec",
            #[inline(always)]
            |$k, buf| _ = $value.pack_into_vec(buf),
        );
        $r.encode_slice(
            "fdb/slice",
            #[inline(always)]
            |$k, mut buf| {
                let room = buf.len();
                $value.pack_root(&mut buf).unwrap();
                room - buf.len()
            },
        )
    }};
}

impl Contender<Fixed> for Peer {
    fn run(r: &mut Round<Fixed>) {
        let e = encode!(r, |k| (k.0, k.1, k.2));
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b).map(|(a, b, c)| Fixed(a, b, c)).unwrap());
    }
}
impl Contender<Mixed> for Peer {
    fn run(r: &mut Round<Mixed>) {
        let e = encode!(r, |k| (k.0, &*k.1, k.2));
        r.range_by_hand("fdb", |k, buf| _ = (k.0, &*k.1).pack_into_vec(buf));
        decode!(r, Owned, "fdb", &e, |b, _| unpack(b).map(|(a, s, c)| Mixed::<String>(a, s, c)).unwrap());
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b).map(|(a, s, c)| Mixed::<Cow<str>>(a, s, c)).unwrap());
    }
}
impl Contender<Path> for Peer {
    fn run(r: &mut Round<Path>) {
        let e = encode!(r, |k| (k.0, &*k.1));
        decode!(r, Owned, "fdb", &e, |b, _| unpack(b).map(|(a, s)| Path::<String>(a, s)).unwrap());
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b).map(|(a, s)| Path::<Cow<str>>(a, s)).unwrap());
    }
}
impl Contender<Nullable> for Peer {
    fn run(r: &mut Round<Nullable>) {
        let e = encode!(r, |k| (k.0, k.1, k.2.as_deref(), Uuid::from_bytes(k.3)));
        decode!(r, Owned, "fdb", &e, |b, _| unpack(b)
            .map(|(a, f, s, id)| Nullable::<String>(a, f, s, Uuid::into_bytes(id)))
            .unwrap());
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b)
            .map(|(a, f, s, id)| Nullable::<Cow<str>>(a, f, s, Uuid::into_bytes(id)))
            .unwrap());
    }
}
impl Contender<TwoTexts> for Peer {
    fn run(r: &mut Round<TwoTexts>) {
        let e = encode!(r, |k| (&*k.0, &*k.1, k.2));
        decode!(r, Owned, "fdb", &e, |b, _| unpack(b).map(|(s, t, n)| TwoTexts::<String>(s, t, n)).unwrap());
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b).map(|(s, t, n)| TwoTexts::<Cow<str>>(s, t, n)).unwrap());
    }
}
impl Contender<Nested> for Peer {
    fn run(r: &mut Round<Nested>) {
        let e = encode!(r, |k| ((k.0.0, &*k.0.1), k.1));
        decode!(r, Owned, "fdb", &e, |b, _| unpack(b).map(|((a, s), c)| Nested::<String>(Path(a, s), c)).unwrap());
        decode!(r, NoAlloc, "fdb", &e, |b, _| unpack(b).map(|((a, s), c)| Nested::<Cow<str>>(Path(a, s), c)).unwrap());
    }
}
impl Contender<Twelve> for Peer {
    fn run(r: &mut Round<Twelve>) {
        /// It has no `u8`, so that field travels as a `u16`.
        #[inline(always)]
        fn read<'a, S: TupleUnpack<'a>>(bytes: &'a [u8]) -> Twelve<S> {
            let (a, b, c, d, e, f, g, h, i, j, k, l): (_, _, _, _, _, _, _, _, _, _, u16, _) = unpack(bytes).unwrap();
            Twelve(a, b, c, d, e, f, g, h, i, j, k as u8, l)
        }
        let e = encode!(r, |k| (k.0, &*k.1, k.2, k.3, k.4, &*k.5, k.6, k.7, k.8, &*k.9, u16::from(k.10), k.11));
        decode!(r, Owned, "fdb", &e, |b, _| read::<String>(b));
        decode!(r, NoAlloc, "fdb", &e, |b, _| read::<Cow<str>>(b));
    }
}

macro_rules! blob {
    ($blob:ident) => {
        impl Contender<$blob> for Peer {
            fn run(r: &mut Round<$blob>) {
                let e = encode!(r, |k| (&k.0[..],));
                decode!(r, Owned, "fdb", &e, |b, _| $blob::<Vec<u8>>(unpack(b).unwrap()));
            }
        }
    };
}
blob!(Blob);
blob!(BlobDesc);
