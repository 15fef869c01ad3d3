//! The backend of targets without SIMD kernels.

use super::portable;

#[path = "no_short.rs"]
pub mod short;

#[derive(Clone, Copy, Debug)]
pub enum Backend {
    Portable,
}

impl Backend {
    pub fn best() -> Self {
        Self::Portable
    }

    #[cfg(any(test, fuzzing))]
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Portable].into_iter()
    }
}

macro_rules! dispatch {
    ($name:ident<$(const $generic:ident: $kind:ty),*>($($arg:ident: $ty:ty),*) -> $output:ty) => {
        #[inline]
        #[allow(unused_unsafe, reason = "some operations have no contract")]
        pub unsafe fn $name<$(const $generic: $kind),*>(_: Backend, $($arg: $ty),*) -> $output {
            // SAFETY: the same contract.
            unsafe { portable::$name::<$($generic),*>($($arg),*) }
        }
    };
}
super::operations!(dispatch);
