//! schottky, through the derive and through the Builder.
use crate::{decode, harness::*, workloads::*};
use schottky::{Builder, Order::*, OrderedKey};

pub const DERIVE: &str = "derive";
pub const BUILDER: &str = "builder";

pub struct Ours;

macro_rules! ours {
    ($key:ident $(<$borrowed:ty>)?, [$($field:tt $order:ident),*] $(, |$r:ident| $more:expr)?) => {
        impl Contender<$key> for Ours {
            fn run(r: &mut Round<$key>) {
                let e = r.encode_slice(DERIVE, #[inline(always)] |k, buf| k.encode(buf).unwrap().len());
                let built = r.encode_slice(BUILDER, #[inline(always)] |k, buf| {
                    let mut builder = Builder::new(buf);
                    $(builder.push(&k.$field, $order);)*
                    builder.finish().unwrap().len()
                });
                assert!(built == e);
                r.make(Op::ToVec, DERIVE, |k| k.to_vec());
                $(decode!(r, Owned, DERIVE, &e, |b, _| <$key>::decode(b).unwrap()); let _: $borrowed;)?
                decode!(r, NoAlloc, DERIVE, &e, |b, scratch| <$key$(<$borrowed>)?>::decode_in(b, scratch).unwrap());
                $(let $r = r; $more;)?
            }
        }
    };
}

ours!(Fixed, [0 AscNullsLast, 1 DescNullsLast, 2 AscNullsLast]);
ours!(Mixed<&str>, [0 AscNullsLast, 1 DescNullsLast, 2 DescNullsLast], |r| {
    r.make(Op::Range, DERIVE, |k| <Mixed>::prefix()._0(k.0)._1(&k.1).range())
});
ours!(Path<&str>, [0 AscNullsLast, 1 AscNullsLast]);
ours!(Nullable<&str>, [0 AscNullsLast, 1 DescNullsLast, 2 AscNullsLast, 3 AscNullsLast]);
ours!(Blob<&[u8]>, [0 AscNullsLast]);
ours!(BlobDesc<&[u8]>, [0 DescNullsLast]);
ours!(TwoTexts<&str>, [0 AscNullsLast, 1 AscNullsLast, 2 AscNullsLast]);
ours!(Nested<&str>, [0 AscNullsLast, 1 AscNullsLast]);
ours!(Price, [0 AscNullsLast, 1 AscNullsLast]);
ours!(Twelve<&str>, [
    0 AscNullsLast, 1 AscNullsLast, 2 AscNullsLast, 3 AscNullsLast, 4 AscNullsLast, 5 AscNullsLast,
    6 AscNullsLast, 7 AscNullsLast, 8 AscNullsLast, 9 AscNullsLast, 10 AscNullsLast, 11 AscNullsLast
]);
