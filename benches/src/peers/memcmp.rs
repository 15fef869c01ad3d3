//! memcomparable: descending by `set_reverse` between fields. It cannot decode strings without allocating.
use crate::{decode, harness::*, workloads::*};
use memcomparable::{Deserializer, Serializer};
use serde::{Deserialize, Serialize};

pub struct Peer;

macro_rules! encode {
    ($r:ident, |$k:ident| $($desc:expr => $field:expr),*) => {{
        $r.encode_vec("memcmp/vec", #[inline(always)] |$k, buf| {
            let mut s = Serializer::new(buf);
            $(s.set_reverse($desc); $field.serialize(&mut s).unwrap();)*
        });
        $r.encode_slice("memcmp/slice", #[inline(always)] |$k, buf| {
            let (room, mut s) = (buf.len(), Serializer::new(buf));
            $(s.set_reverse($desc); $field.serialize(&mut s).unwrap();)*
            room - s.into_inner().len()
        })
    }};
}

#[inline(always)]
fn get<'a, T: Deserialize<'a>>(d: &mut Deserializer<&'a [u8]>, desc: bool) -> T {
    d.set_reverse(desc);
    T::deserialize(d).unwrap()
}

impl Contender<Fixed> for Peer {
    fn run(r: &mut Round<Fixed>) {
        let e = encode!(r, |k| false => k.0, true => k.1, false => k.2);
        decode!(r, NoAlloc, "memcmp", &e, |b, _| {
            let d = &mut Deserializer::new(b);
            Fixed(get(d, false), get(d, true), get(d, false))
        });
    }
}
impl Contender<Mixed> for Peer {
    fn run(r: &mut Round<Mixed>) {
        let e = encode!(r, |k| false => k.0, true => k.1, true => k.2);
        r.range_by_hand("memcmp", |k, buf| (k.0, &k.1).serialize(&mut Serializer::new(buf)).unwrap());
        decode!(r, Owned, "memcmp", &e, |b, _| {
            let d = &mut Deserializer::new(b);
            Mixed::<String>(get(d, false), get(d, true), get(d, true))
        });
    }
}
impl Contender<Path> for Peer {
    fn run(r: &mut Round<Path>) {
        let e = encode!(r, |k| false => k.0, false => k.1);
        decode!(r, Owned, "memcmp", &e, |b, _| {
            let d = &mut Deserializer::new(b);
            Path::<String>(get(d, false), get(d, false))
        });
    }
}
impl Contender<Nullable> for Peer {
    fn run(r: &mut Round<Nullable>) {
        let e = encode!(r, |k| false => k.0, true => k.1, false => k.2, false => u128::from_be_bytes(k.3));
        decode!(r, Owned, "memcmp", &e, |b, _| {
            let d = &mut Deserializer::new(b);
            Nullable::<String>(get(d, false), get(d, true), get(d, false), get::<u128>(d, false).to_be_bytes())
        });
    }
}
impl Contender<TwoTexts> for Peer {
    fn run(r: &mut Round<TwoTexts>) {
        let e = encode!(r, |k| false => (&k.0, &k.1, k.2));
        decode!(r, Owned, "memcmp", &e, |b, _| {
            let (s, t, n) = get(&mut Deserializer::new(b), false);
            TwoTexts::<String>(s, t, n)
        });
    }
}
impl Contender<Nested> for Peer {
    fn run(r: &mut Round<Nested>) {
        let e = encode!(r, |k| false => ((k.0.0, &k.0.1), k.1));
        decode!(r, Owned, "memcmp", &e, |b, _| {
            let ((a, s), c) = get(&mut Deserializer::new(b), false);
            Nested::<String>(Path(a, s), c)
        });
    }
}
impl Contender<Price> for Peer {
    fn run(r: &mut Round<Price>) {
        let e = r.encode_slice(
            "memcmp",
            #[inline(always)]
            |k, buf| {
                let (room, mut s) = (buf.len(), Serializer::new(buf));
                k.0.serialize(&mut s).unwrap();
                s.serialize_decimal(k.1.into()).unwrap();
                room - s.into_inner().len()
            },
        );
        decode!(r, NoAlloc, "memcmp", &e, |b, _| {
            let d = &mut Deserializer::new(b);
            let (a, memcomparable::Decimal::Normalized(price)) = (get(d, false), d.deserialize_decimal().unwrap())
            else {
                panic!("a price is finite");
            };
            Price(a, price)
        });
    }
}
impl Contender<Twelve> for Peer {
    fn run(r: &mut Round<Twelve>) {
        let e = encode!(r, |k| false => (k.0, &k.1, k.2, k.3, k.4, &k.5, k.6, k.7, k.8, &k.9, k.10, k.11));
        decode!(r, Owned, "memcmp", &e, |b, _| Twelve::<String>::from_tuple(get(&mut Deserializer::new(b), false)));
    }
}

macro_rules! blob {
    ($blob:ident, $descending:literal) => {
        impl Contender<$blob> for Peer {
            fn run(r: &mut Round<$blob>) {
                let e = encode!(r, |k| $descending => serde_bytes::Bytes::new(&k.0));
                decode!(r, Owned, "memcmp", &e, |b, _| $blob(get::<serde_bytes::ByteBuf>(&mut Deserializer::new(b), $descending)));
            }
        }
    };
}
blob!(Blob, false);
blob!(BlobDesc, true);
