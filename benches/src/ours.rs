//! schottky in both formats through the derive, and in format 1 through the Builder.
use crate::{decode, harness::*, workloads::*};
use schottky::{Builder, Order::*, OrderedKey};

pub const FORMAT_1: &str = "format 1";
pub const COMPACT: &str = "compact";
pub const BUILDER: &str = "builder";

/// Times a derived key whose decoded values convert to `$first`, and gives the encoded keys.
macro_rules! derived {
    ($r:ident, $who:ident, $($key:ident)::+ as $first:ident $(<$borrowed:ty>)?) => {{
        use $($key)::+ as Key;
        let e = $r.encode_slice($who, #[inline(always)] |k, buf| k.encode(buf).unwrap().len());
        $r.make(Op::ToVec, $who, |k| k.to_vec());
        $(
            let _: $borrowed;
            decode!($r, Owned, $who, &e, |b, _| <Key>::decode(b).unwrap(), $first);
        )?
        decode!($r, NoAlloc, $who, &e, |b, scratch| <Key$(<$borrowed>)?>::decode_in(b, scratch).unwrap(), $first);
        e
    }};
}

/// Defines the function that times one workload. `$more` runs for each format, with its key type as `Key`.
macro_rules! ours {
    ($name:ident: $first:ident and $compact:ident $(<$borrowed:ty>)?, [$($field:tt $order:ident),*]
        $(, |$r:ident, $who:ident| $more:expr)?) => {
        pub fn $name(r: &mut Round<$first>) {
            let e = derived!(r, FORMAT_1, $first as $first $(<$borrowed>)?);
            let built = r.encode_slice(BUILDER, #[inline(always)] |k, buf| {
                let mut builder = Builder::new(buf);
                $(builder.push(&k.$field, $order);)*
                builder.finish().unwrap().len()
            });
            assert!(built == e);
            $({
                type Key = $first;
                let ($r, $who) = (&mut *r, FORMAT_1);
                $more;
            })?
            r.converted(|r: &mut Round<compact::$compact>| {
                derived!(r, COMPACT, compact::$compact as $first $(<$borrowed>)?);
                $({
                    type Key = compact::$compact;
                    let ($r, $who) = (r, COMPACT);
                    $more;
                })?
            });
        }
    };
}

ours!(fixed: Fixed and Fixed, [0 AscNullsLast, 1 DescNullsLast, 2 AscNullsLast]);
ours!(ids: Fixed and Ids, [0 AscNullsLast, 1 DescNullsLast, 2 AscNullsLast]);
ours!(mixed: Mixed and Mixed<&str>, [0 AscNullsLast, 1 DescNullsLast, 2 DescNullsLast], |r, who| {
    r.make(Op::Range, who, |k| Key::prefix()._0(k.0)._1(&k.1).range())
});
ours!(path: Path and Path<&str>, [0 AscNullsLast, 1 AscNullsLast]);
ours!(nullable: Nullable and Nullable<&str>, [0 AscNullsLast, 1 DescNullsLast, 2 AscNullsLast, 3 AscNullsLast]);
ours!(blob: Blob and Blob<&[u8]>, [0 AscNullsLast]);
ours!(blob_desc: BlobDesc and BlobDesc<&[u8]>, [0 DescNullsLast]);
ours!(two_texts: TwoTexts and TwoTexts<&str>, [0 AscNullsLast, 1 AscNullsLast, 2 AscNullsLast]);
ours!(nested: Nested and Nested<&str>, [0 AscNullsLast, 1 AscNullsLast]);
ours!(price: Price and Price, [0 AscNullsLast, 1 AscNullsLast]);
ours!(twelve: Twelve and Twelve<&str>, [
    0 AscNullsLast, 1 AscNullsLast, 2 AscNullsLast, 3 AscNullsLast, 4 AscNullsLast, 5 AscNullsLast,
    6 AscNullsLast, 7 AscNullsLast, 8 AscNullsLast, 9 AscNullsLast, 10 AscNullsLast, 11 AscNullsLast
]);
