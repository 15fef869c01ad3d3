//! The backend of targets without SIMD kernels.

use super::{Escape, portable};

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
    ($name:ident<$($escape:ident)?; $(const $generic:ident: $kind:ty),*>($($arg:ident: $ty:ty),*) -> $output:ty) => {
        #[inline]
        #[allow(unused_unsafe, reason = "some operations have no contract")]
        pub unsafe fn $name<$($escape: Escape,)? $(const $generic: $kind),*>(_: Backend, $($arg: $ty),*) -> $output {
            // SAFETY: the same contract.
            unsafe { portable::$name::<$($escape,)? $($generic),*>($($arg),*) }
        }
    };
}
super::operations!(dispatch);
