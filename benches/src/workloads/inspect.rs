//! Comparing keys, and reading them into the cache.

use super::*;

/// Decoded values of any storage compare with the original through this.
pub trait Same<K> {
    fn same(&self, key: &K) -> bool;
}
impl Same<Fixed> for Fixed {
    fn same(&self, k: &Fixed) -> bool {
        self == k
    }
}
impl<S: AsRef<str>> Same<Mixed> for Mixed<S> {
    fn same(&self, k: &Mixed) -> bool {
        (self.0, self.1.as_ref(), self.2) == (k.0, &*k.1, k.2)
    }
}
impl<S: AsRef<str>> Same<Path> for Path<S> {
    fn same(&self, k: &Path) -> bool {
        (self.0, self.1.as_ref()) == (k.0, &*k.1)
    }
}
impl<S: AsRef<str>> Same<Nullable> for Nullable<S> {
    fn same(&self, k: &Nullable) -> bool {
        (self.0, self.1.map(f64::to_bits), self.2.as_ref().map(S::as_ref), self.3)
            == (k.0, k.1.map(f64::to_bits), k.2.as_deref(), k.3)
    }
}
impl<B: AsRef<[u8]>> Same<Blob> for Blob<B> {
    fn same(&self, k: &Blob) -> bool {
        self.0.as_ref() == k.0
    }
}
impl<B: AsRef<[u8]>> Same<BlobDesc> for BlobDesc<B> {
    fn same(&self, k: &BlobDesc) -> bool {
        self.0.as_ref() == k.0
    }
}
impl<S: AsRef<str>> Same<TwoTexts> for TwoTexts<S> {
    fn same(&self, k: &TwoTexts) -> bool {
        (self.0.as_ref(), self.1.as_ref(), self.2) == (&*k.0, &*k.1, k.2)
    }
}
impl<S: AsRef<str>> Same<Nested> for Nested<S> {
    fn same(&self, k: &Nested) -> bool {
        self.0.same(&k.0) && self.1 == k.1
    }
}
impl Same<Price> for Price {
    fn same(&self, k: &Price) -> bool {
        self == k
    }
}
impl<S: AsRef<str>> Same<Twelve> for Twelve<S> {
    fn same(&self, k: &Twelve) -> bool {
        let texts = [&self.1, &self.5, &self.9].map(S::as_ref) == [&k.1, &k.5, &k.9];
        texts
            && (self.0, self.2, self.3, self.4, self.6, self.7, self.8, self.10, self.11)
                == (k.0, k.2, k.3, k.4, k.6, k.7, k.8, k.10, k.11)
    }
}

/// Reads every cache line of a key, to warm the cache without training the branch predictor.
pub trait Touch {
    fn touch(&self) -> u8;
}
impl Touch for [u8] {
    fn touch(&self) -> u8 {
        self.iter().step_by(64).chain(self.last()).fold(0, |a, b| a ^ b)
    }
}
macro_rules! touch {
    ($($($type:ty),*: |$k:ident| $touched:expr;)*) => {$($(
        impl Touch for $type {
            fn touch(&self) -> u8 {
                let $k = self;
                $touched
            }
        }
    )*)*};
}
touch! {
    String: |k| k.as_bytes().touch();
    Fixed, compact::Fixed, compact::Ids: |k| k.0 as u8;
    Mixed, compact::Mixed: |k| k.1.touch();
    Path, compact::Path: |k| k.1.touch();
    Nullable, compact::Nullable: |k| k.3.touch() ^ k.2.as_ref().map_or(0, Touch::touch);
    Blob, compact::Blob: |k| k.0.touch();
    BlobDesc, compact::BlobDesc: |k| k.0.touch();
    TwoTexts, compact::TwoTexts: |k| k.0.touch() ^ k.1.touch();
    Nested, compact::Nested: |k| k.0.1.touch();
    Price, compact::Price: |k| k.0 as u8;
    Twelve, compact::Twelve: |k| k.1.touch() ^ k.5.touch() ^ k.9.touch() ^ k.10;
}
