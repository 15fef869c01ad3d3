//! The same keys in the compact format, with `fixed` where the integers are random.

use rust_decimal::Decimal;
use schottky::OrderedKey;

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Fixed(pub u32, #[key(desc)] pub i64, pub u64);

#[derive(OrderedKey, Clone)]
#[key(compact)]
pub struct Ids(pub u32, #[key(desc)] pub i64, pub u64);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Mixed<S = String>(pub i64, #[key(desc)] pub S, #[key(desc)] pub u64);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Path<S = String>(pub u64, pub S);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Nullable<S = String>(
    #[key(nulls_last)] pub Option<i32>,
    #[key(desc, nulls_last)] pub Option<f64>,
    #[key(nulls_last)] pub Option<S>,
    pub [u8; 16],
);

#[derive(OrderedKey, Clone)]
#[key(compact)]
pub struct Blob<B = Vec<u8>>(pub B);

#[derive(OrderedKey, Clone)]
#[key(compact)]
pub struct BlobDesc<B = Vec<u8>>(#[key(desc)] pub B);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct TwoTexts<S = String>(pub S, pub S, pub u32);

#[derive(OrderedKey, Clone)]
#[key(compact)]
pub struct Inner<S = String>(pub u64, pub S);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Nested<S = String>(pub Inner<S>, pub u64);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Price(pub u32, pub Decimal);

#[derive(OrderedKey, Clone)]
#[key(compact, fixed)]
pub struct Twelve<S = String>(
    pub u32,
    pub S,
    pub i64,
    pub bool,
    pub u16,
    pub S,
    pub f64,
    pub u64,
    pub i32,
    pub S,
    pub u8,
    pub i64,
);

/// Converts each key to and from its twin of format 1, field by field.
macro_rules! twins {
    ($($compact:ident $(<$storage:ident>)? = $first:ident $fields:tt;)*) => {$(
        twins!(@from [$($storage)?] super::$first$(<$storage>)?, $compact$(<$storage>)?, $fields);
        twins!(@from [$($storage)?] $compact$(<$storage>)?, super::$first$(<$storage>)?, $fields);
    )*};
    (@from [$($storage:ident)?] $from:ty, $to:ty, [$($field:tt),*]) => {
        impl<$($storage)?> From<$from> for $to {
            fn from(key: $from) -> Self {
                Self($(key.$field.into()),*)
            }
        }
    };
}
twins! {
    Fixed = Fixed [0, 1, 2];
    Ids = Fixed [0, 1, 2];
    Mixed<S> = Mixed [0, 1, 2];
    Path<S> = Path [0, 1];
    Nullable<S> = Nullable [0, 1, 2, 3];
    Blob<B> = Blob [0];
    BlobDesc<B> = BlobDesc [0];
    TwoTexts<S> = TwoTexts [0, 1, 2];
    Inner<S> = Path [0, 1];
    Nested<S> = Nested [0, 1];
    Price = Price [0, 1];
    Twelve<S> = Twelve [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
}
