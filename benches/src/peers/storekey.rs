use crate::{decode, harness::*, workloads::*};
use std::borrow::Cow;
use storekey::{BorrowDecode, Encode, decode_borrow};

pub struct Peer;

#[derive(Encode, BorrowDecode)]
struct F(u32, i64, u64);
#[derive(Encode, BorrowDecode)]
struct M<'a>(i64, Cow<'a, str>, u64);
#[derive(Encode, BorrowDecode)]
struct P<'a>(u64, Cow<'a, str>);
#[derive(Encode, BorrowDecode)]
struct N<'a>(Option<i32>, Option<f64>, Option<Cow<'a, str>>, u128);
#[derive(Encode, BorrowDecode)]
struct T<'a>(Cow<'a, str>, Cow<'a, str>, u32);
#[derive(Encode, BorrowDecode)]
struct O<'a>(P<'a>, u64);
#[derive(Encode, BorrowDecode)]
struct W<'a>(u32, Cow<'a, str>, i64, bool, u16, Cow<'a, str>, f64, u64, i32, Cow<'a, str>, u8, i64);

macro_rules! encode {
    ($r:ident, |$k:ident| $value:expr) => {{
        $r.encode_vec(
            "storekey/vec",
            #[inline(always)]
            |$k, buf| storekey::encode(buf, &$value).unwrap(),
        );
        $r.encode_slice(
            "storekey/slice",
            #[inline(always)]
            |$k, mut buf| {
                let room = buf.len();
                storekey::encode(&mut buf, &$value).unwrap();
                room - buf.len()
            },
        )
    }};
}

// Owned decodes borrow and then copy once, which beats its own byte-at-a-time String decode.
impl Contender<Fixed> for Peer {
    fn run(r: &mut Round<Fixed>) {
        let e = encode!(r, |k| F(k.0, k.1, k.2));
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b).map(|F(a, b, c)| Fixed(a, b, c)).unwrap());
    }
}
impl Contender<Mixed> for Peer {
    fn run(r: &mut Round<Mixed>) {
        let e = encode!(r, |k| M(k.0, Cow::Borrowed(&k.1), k.2));
        r.range_by_hand("storekey", |k, buf| storekey::encode(buf, &P(k.0 as u64, Cow::Borrowed(&k.1))).unwrap());
        decode!(r, Owned, "storekey/cow", &e, |b, _| decode_borrow(b)
            .map(|M(a, s, c)| Mixed(a, s.into_owned(), c))
            .unwrap());
        decode!(r, Owned, "storekey/string", &e, |b, _| decode_borrow(b)
            .map(|(a, s, c)| Mixed::<String>(a, s, c))
            .unwrap());
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b).map(|M(a, s, c)| Mixed(a, s, c)).unwrap());
    }
}
impl Contender<Path> for Peer {
    fn run(r: &mut Round<Path>) {
        let e = encode!(r, |k| P(k.0, Cow::Borrowed(&k.1)));
        decode!(r, Owned, "storekey", &e, |b, _| decode_borrow(b).map(|P(a, s)| Path(a, s.into_owned())).unwrap());
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b).map(|P(a, s)| Path(a, s)).unwrap());
    }
}
impl Contender<Nullable> for Peer {
    fn run(r: &mut Round<Nullable>) {
        let e = encode!(r, |k| N(k.0, k.1, k.2.as_deref().map(Cow::Borrowed), u128::from_be_bytes(k.3)));
        decode!(r, Owned, "storekey", &e, |b, _| {
            decode_borrow(b).map(|N(a, f, s, id)| Nullable(a, f, s.map(Cow::into_owned), id.to_be_bytes())).unwrap()
        });
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b)
            .map(|N(a, f, s, id)| Nullable(a, f, s, id.to_be_bytes()))
            .unwrap());
    }
}
impl Contender<TwoTexts> for Peer {
    fn run(r: &mut Round<TwoTexts>) {
        let e = encode!(r, |k| T(Cow::Borrowed(&k.0), Cow::Borrowed(&k.1), k.2));
        decode!(r, Owned, "storekey", &e, |b, _| decode_borrow(b)
            .map(|T(s, t, n)| TwoTexts(s.into_owned(), t.into_owned(), n))
            .unwrap());
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b).map(|T(s, t, n)| TwoTexts(s, t, n)).unwrap());
    }
}
impl Contender<Nested> for Peer {
    fn run(r: &mut Round<Nested>) {
        let e = encode!(r, |k| O(P(k.0.0, Cow::Borrowed(&k.0.1)), k.1));
        decode!(r, Owned, "storekey", &e, |b, _| decode_borrow(b)
            .map(|O(P(a, s), c)| Nested(Path(a, s.into_owned()), c))
            .unwrap());
        decode!(r, NoAlloc, "storekey", &e, |b, _| decode_borrow(b)
            .map(|O(P(a, s), c)| Nested(Path(a, s), c))
            .unwrap());
    }
}
impl Contender<Twelve> for Peer {
    fn run(r: &mut Round<Twelve>) {
        #[inline(always)]
        fn read<'a, S>(bytes: &'a [u8], text: impl Fn(Cow<'a, str>) -> S) -> Twelve<S> {
            let w: W = decode_borrow(bytes).unwrap();
            Twelve(w.0, text(w.1), w.2, w.3, w.4, text(w.5), w.6, w.7, w.8, text(w.9), w.10, w.11)
        }
        let e = encode!(r, |k| W(
            k.0,
            Cow::Borrowed(&k.1),
            k.2,
            k.3,
            k.4,
            Cow::Borrowed(&k.5),
            k.6,
            k.7,
            k.8,
            Cow::Borrowed(&k.9),
            k.10,
            k.11
        ));
        decode!(r, Owned, "storekey", &e, |b, _| read(b, Cow::into_owned));
        decode!(r, NoAlloc, "storekey", &e, |b, _| read(b, |text| text));
    }
}

macro_rules! blob {
    ($blob:ident) => {
        impl Contender<$blob> for Peer {
            fn run(r: &mut Round<$blob>) {
                r.encode_vec(
                    "storekey/vec",
                    #[inline(always)]
                    |k, buf| storekey::Writer::new(buf).write_slice(&k.0).unwrap(),
                );
                let e = r.encode_slice(
                    "storekey/slice",
                    #[inline(always)]
                    |k, mut buf| {
                        let room = buf.len();
                        storekey::Writer::new(&mut buf).write_slice(&k.0).unwrap();
                        room - buf.len()
                    },
                );
                decode!(r, Owned, "storekey", &e, |b, _| $blob(decode_borrow::<Cow<[u8]>>(b).unwrap()));
                // The borrowed form is still escaped, so unescape it into reused storage.
                decode!(r, NoAlloc, "storekey", &e, |b, s| {
                    s.clear();
                    s.extend(decode_borrow::<&storekey::EscapedSlice>(b).unwrap());
                    $blob(&s[..])
                });
            }
        }
    };
}
blob!(Blob);
blob!(BlobDesc);
