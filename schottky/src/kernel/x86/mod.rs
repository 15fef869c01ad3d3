//! The x86-64 backend: SSE2, which the target guarantees, and whatever more the CPU turns out to have.

mod avx2;
mod avx512;
pub mod short;
mod sse;

use super::{Escape, portable, vector};
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    #[cfg_attr(not(any(test, fuzzing)), expect(dead_code, reason = "only ever compared against"))]
    Portable = 1,
    Sse2,
    Avx2,
    Avx512,
    /// The VBMI2 kernel with its two VBMI2 instructions done in software, so that any AVX-512 CPU tests the rest.
    #[cfg(any(test, fuzzing))]
    Vbmi2Modelled,
    Vbmi2,
}

/// A level that this CPU supports: holding one is the proof.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Level);

/// With `std` this asks the CPU; without, only the build knows.
macro_rules! has {
    ($($feature:tt),*) => {{
        #[cfg(feature = "std")]
        let has = $(std::is_x86_feature_detected!($feature))&&*;
        #[cfg(not(feature = "std"))]
        let has = cfg!(all($(target_feature = $feature),*));
        has
    }};
}

/// The best level's discriminant, or 0 before the first use.
static DETECTED: AtomicU8 = AtomicU8::new(0);

impl Backend {
    #[inline(always)]
    pub fn best() -> Self {
        const SSE2: u8 = Level::Sse2 as u8;
        const AVX2: u8 = Level::Avx2 as u8;
        const AVX512: u8 = Level::Avx512 as u8;
        const VBMI2: u8 = Level::Vbmi2 as u8;
        Self(match DETECTED.load(Relaxed) {
            SSE2 => Level::Sse2,
            AVX2 => Level::Avx2,
            AVX512 => Level::Avx512,
            VBMI2 => Level::Vbmi2,
            _ => Self::detect(),
        })
    }

    #[cold]
    #[allow(clippy::ifs_same_cond, reason = "without `std` the conditions are constants")]
    fn detect() -> Level {
        let level = if !has!("avx2", "bmi1", "bmi2", "popcnt") {
            Level::Sse2
        } else if !has!("avx512f", "avx512bw", "avx512vl") {
            Level::Avx2
        } else if !has!("avx512vbmi2") {
            Level::Avx512
        } else {
            Level::Vbmi2
        };
        DETECTED.store(level as u8, Relaxed);
        short::enable(Self(level));
        level
    }

    fn has_avx2(self) -> bool {
        self.0 >= Level::Avx2
    }

    fn has_masked_moves(self) -> bool {
        self.0 >= Level::Avx512
    }

    #[cfg(any(test, fuzzing))]
    pub fn available() -> impl Iterator<Item = Self> {
        let best = match Self::best().0 {
            Level::Avx512 => Level::Vbmi2Modelled,
            level => level,
        };
        [Level::Portable, Level::Sse2, Level::Avx2, Level::Avx512, Level::Vbmi2Modelled, Level::Vbmi2]
            .into_iter()
            .filter(move |&level| level <= best)
            .map(Self)
    }
}

macro_rules! dispatch {
    ($name:ident<$($escape:ident)?; $(const $generic:ident: $kind:ty),*>($($arg:ident: $ty:ty),*) -> $output:ty) => {
        #[inline(always)]
        pub unsafe fn $name<$($escape: Escape,)? $(const $generic: $kind),*>(backend: Backend, $($arg: $ty),*) -> $output {
            macro_rules! compiled_for {
                ($features:literal, $vector:ty) => {{
                    #[inline(never)]
                    #[target_feature(enable = $features)]
                    unsafe fn kernel<$($escape: Escape,)? $(const $generic: $kind),*>($($arg: $ty),*) -> $output {
                        // SAFETY: the same contract, and this function has the vector's features.
                        unsafe { vector::$name::<$vector, $($escape,)? $($generic),*>($($arg),*) }
                    }
                    kernel::<$($escape,)? $($generic),*>($($arg),*)
                }};
            }
            // SAFETY: the same contract, and a `Backend` exists only for a level that `detect` found.
            unsafe {
                match backend.0 {
                    Level::Portable => portable::$name::<$($escape,)? $($generic),*>($($arg),*),
                    Level::Sse2 => compiled_for!("sse2", sse::Sse<{ sse::SSE2 }>),
                    Level::Avx2 => compiled_for!("avx2,bmi1,bmi2,popcnt", avx2::Avx2<{ sse::SHUFFLE }>),
                    Level::Avx512 => {
                        compiled_for!("avx512bw,avx512vl,bmi1,bmi2,popcnt", avx2::Avx2<{ sse::MASKED }>)
                    }
                    #[cfg(any(test, fuzzing))]
                    Level::Vbmi2Modelled => {
                        compiled_for!("avx512bw,avx512vl,bmi1,bmi2,popcnt", avx512::Avx512<avx512::Modelled>)
                    }
                    Level::Vbmi2 => {
                        compiled_for!("avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,popcnt", avx512::Avx512<avx512::Native>)
                    }
                }
            }
        }
    };
}
super::operations!(dispatch);
