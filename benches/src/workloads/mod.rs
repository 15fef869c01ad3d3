//! Seeded keys. A type parameter is a field's storage, owned or borrowed.

pub mod compact;
mod inspect;

pub use inspect::{Same, Touch};
use rust_decimal::Decimal;
use schottky::OrderedKey;

#[derive(OrderedKey, Clone, Debug, PartialEq)]
pub struct Fixed(pub u32, #[key(desc)] pub i64, pub u64);

#[derive(OrderedKey, Clone)]
pub struct Mixed<S = String>(pub i64, #[key(desc)] pub S, #[key(desc)] pub u64);

#[derive(OrderedKey, Clone)]
pub struct Path<S = String>(pub u64, pub S);

#[derive(OrderedKey, Clone)]
pub struct Nullable<S = String>(
    #[key(nulls_last)] pub Option<i32>,
    #[key(desc, nulls_last)] pub Option<f64>,
    #[key(nulls_last)] pub Option<S>,
    pub [u8; 16],
);

#[derive(OrderedKey, Clone)]
pub struct Blob<B = Vec<u8>>(pub B);

#[derive(OrderedKey, Clone)]
pub struct BlobDesc<B = Vec<u8>>(#[key(desc)] pub B);

#[derive(OrderedKey, Clone)]
pub struct TwoTexts<S = String>(pub S, pub S, pub u32);

#[derive(OrderedKey, Clone)]
pub struct Nested<S = String>(pub Path<S>, pub u64);

#[derive(OrderedKey, Clone, PartialEq)]
pub struct Price(pub u32, pub Decimal);

#[derive(OrderedKey, Clone)]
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

impl<S> Twelve<S> {
    #[inline(always)]
    pub fn from_tuple(t: (u32, S, i64, bool, u16, S, f64, u64, i32, S, u8, i64)) -> Self {
        Self(t.0, t.1, t.2, t.3, t.4, t.5, t.6, t.7, t.8, t.9, t.10, t.11)
    }
}

/// SplitMix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
    pub fn between(&mut self, lo: usize, hi: usize) -> usize {
        lo + (self.u64() % (hi - lo + 1) as u64) as usize
    }
    pub fn text(&mut self, lo: usize, hi: usize) -> String {
        let bytes = (0..self.between(lo, hi)).map(|_| self.between(0x20, 0x7E) as u8).collect();
        String::from_utf8(bytes).unwrap()
    }
    fn maybe<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (!self.u64().is_multiple_of(5)).then(|| f(self))
    }
}

pub fn generate<K>(seed: u64, n: usize, one: fn(&mut Rng) -> K) -> Vec<K> {
    let mut rng = Rng(seed);
    (0..n).map(|_| one(&mut rng)).collect()
}

pub fn fixed(r: &mut Rng) -> Fixed {
    Fixed(r.u64() as u32, r.u64() as i64, r.u64())
}
/// Numbers as services have them: one of 10,000 tenants, milliseconds since 1970, and a counter of up to 32 bits.
pub fn ids(r: &mut Rng) -> Fixed {
    Fixed(r.between(0, 9_999) as u32, 1_700_000_000_000 + (r.u64() >> 28) as i64, r.u64() >> r.between(32, 63))
}
pub fn mixed(r: &mut Rng) -> Mixed {
    Mixed(r.u64() as i64, r.text(4, 24), r.u64())
}
pub fn path(r: &mut Rng) -> Path {
    Path(r.u64(), r.text(40, 120))
}
pub fn nullable(r: &mut Rng) -> Nullable {
    Nullable(
        r.maybe(|r| r.u64() as i32),
        r.maybe(|r| r.u64() as i64 as f64 / 1e9),
        r.maybe(|r| r.text(4, 24)),
        (u128::from(r.u64()) << 64 | u128::from(r.u64())).to_le_bytes(),
    )
}
/// Uniform bytes: 1 in 256 is zero.
pub fn blob(r: &mut Rng) -> Blob {
    Blob((0..512).flat_map(|_| r.u64().to_le_bytes()).collect())
}
pub fn blob_desc(r: &mut Rng) -> BlobDesc {
    BlobDesc(blob(r).0)
}
/// Half of the bytes, at random, are zero.
pub fn zeros(r: &mut Rng) -> Blob {
    Blob((0..4096).map(|_| r.u64()).map(|x| (x & 1) as u8 * (1 + (x >> 8) % 255) as u8).collect())
}
/// From 4 to 24 characters of Greek, Cyrillic or Han.
pub fn not_ascii(r: &mut Rng) -> Path {
    let (first, count) = [(0x3b1, 24), (0x430, 32), (0x4e00, 2000)][r.between(0, 2)];
    Path(r.u64(), (0..r.between(4, 24)).filter_map(|_| char::from_u32(first + r.u64() as u32 % count)).collect())
}
pub fn two_texts(r: &mut Rng) -> TwoTexts {
    TwoTexts(r.text(4, 24), r.text(4, 24), r.u64() as u32)
}
/// The inner number is an id below a million, so most of its bytes are zeros that need escapes.
pub fn nested(r: &mut Rng) -> Nested {
    Nested(Path(r.u64() % 1_000_000, r.text(4, 24)), r.u64())
}
/// Up to nine digits, two of them after the point.
pub fn price(r: &mut Rng) -> Price {
    Price(r.u64() as u32, Decimal::new(r.u64() as i64 % 10_i64.pow(r.between(3, 9) as u32), 2))
}
pub fn twelve(r: &mut Rng) -> Twelve {
    let (Fixed(a, c, h), x) = (fixed(r), r.u64());
    let [b, f, j] = [(); 3].map(|()| r.text(4, 24));
    Twelve(
        a,
        b,
        c,
        x & 1 == 1,
        x as u16,
        f,
        x as i64 as f64 / 1e9,
        h,
        (x >> 16) as i32,
        j,
        (x >> 8) as u8,
        r.u64() as i64,
    )
}
