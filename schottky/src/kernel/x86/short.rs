//! Short strings, inlined into the caller with no branch on their length.
//!
//! A function with target features cannot be inlined into one without, and the call would cost as much as the work.
//! So the AVX-512 path is assembly. It keeps to registers from 16 up, which SSE code cannot see, and so needs no
//! `vzeroupper` either.

use super::{Backend, sse::Sse};
use crate::kernel::{NONZERO, SOURCE_NONZERO, vector::Vector};
use core::{
    arch::{asm, x86_64::*},
    hint::select_unpredictable as select,
    mem::MaybeUninit,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

// How many lengths each path takes, from its shortest on. They stay 0 until the CPU is known, so that one comparison
// tests both the CPU and the length. The empty string takes no path: its pointer may dangle, and a masked move is slow
// on an unmapped page.
static MASKED_FROM_1: AtomicUsize = AtomicUsize::new(0);
static MASKED_FROM_33: AtomicUsize = AtomicUsize::new(0);
static OVERLAPPING_FROM_4: AtomicUsize = AtomicUsize::new(0);

pub(super) fn enable(backend: Backend) {
    if backend.has_masked_moves() {
        MASKED_FROM_1.store(32, Relaxed);
        MASKED_FROM_33.store(96, Relaxed);
    } else {
        OVERLAPPING_FROM_4.store(29, Relaxed);
    }
}

/// [`crate::kernel::plain`], with its contract, or `None` for a string that no path here takes.
#[inline(always)]
pub unsafe fn plain<const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> Option<bool> {
    let len = src.len();
    // SAFETY: `enable` opens a path only to the lengths, and on the CPUs, that its function names.
    unsafe {
        if len.wrapping_sub(1) < MASKED_FROM_1.load(Relaxed) {
            Some(masked_32::<TEST, STORE>(src, dst, mask) == 0)
        } else if len.wrapping_sub(33) < MASKED_FROM_33.load(Relaxed) {
            Some(masked_128::<TEST, STORE>(src, dst, mask))
        } else if len.wrapping_sub(4) < OVERLAPPING_FROM_4.load(Relaxed) {
            Some(overlapping::<TEST, STORE>(src, dst, mask))
        } else {
            None
        }
    }
}

/// [`crate::kernel::find`], if a look at the first 32 bytes tells.
#[inline(always)]
pub fn find(src: &[u8], mask: u8) -> Option<usize> {
    let head = &src[..src.len().min(32)];
    let found = if head.len().wrapping_sub(1) < MASKED_FROM_1.load(Relaxed) {
        // SAFETY: that path is open only with AVX-512, `head` is short enough, and nothing is stored.
        unsafe { masked_32::<NONZERO, false>(head, core::ptr::null_mut(), mask) }
    } else {
        let second = head.len().checked_sub(16)?;
        // SAFETY: the target has SSE2, and both blocks lie within `head`.
        let at = |offset: usize| unsafe { Sse::<false>::load(head.as_ptr().add(offset)).equal(mask) };
        at(0) | at(second) << second
    };
    (found != 0).then(|| found.trailing_zeros() as usize)
}

/// One masked move of the first `$len` bytes (all of them, from the register's width up to 255), giving the lanes that
/// fail `TEST`. The CPU neither reads, writes nor faults on a lane outside the mask.
macro_rules! masked_move {
    ($width:literal, $src:expr, $len:expr, $dst:expr, $mask:expr) => {
        match TEST {
            SOURCE_NONZERO => masked_move!(@test $width, $src, $len, $dst, $mask, "vptestnmb", "16", "16"),
            NONZERO => masked_move!(@test $width, $src, $len, $dst, $mask, "vptestnmb", "17", "17"),
            _ => masked_move!(@test $width, $src, $len, $dst, $mask, "vpcmpleb", "17", "18"),
        }
    };
    (@test $width:literal, $src:expr, $len:expr, $dst:expr, $mask:expr, $($test:literal),*) => {
        if STORE {
            masked_move!(
                @asm $width, $src, $len, $mask, $($test),*,
                [concat!("vmovdqu8 [{dst}] {{k1}}, ", $width, "17")] [dst = in(reg) $dst, options(nostack)]
            )
        } else {
            masked_move!(@asm $width, $src, $len, $mask, $($test),*, [""] [options(nostack, readonly, pure)])
        }
    };
    (@asm $width:literal, $src:expr, $len:expr, $mask:expr, $test:literal, $left:literal, $right:literal,
        [$store:expr] [$($operands:tt)*]) => {{
        let failed: u64;
        asm!(
            "bzhi {lanes}, {all}, {len}",
            "kmovq k1, {lanes}",
            concat!("vmovdqu8 ", $width, "16 {{k1}}{{z}}, [{src}]"),
            concat!("vpxorq ", $width, "17, ", $width, "16, [{mask}]"),
            $store,
            "vpxorq xmm18, xmm18, xmm18",
            concat!($test, " k1 {{k1}}, ", $width, $left, ", ", $width, $right),
            "kmovq {lanes}, k1",
            lanes = out(reg) failed,
            all = in(reg) u64::MAX,
            len = in(reg) $len,
            src = in(reg) $src,
            mask = in(reg) &SPLATS[usize::from($mask != 0)],
            out("k1") _,
            out("zmm16") _,
            out("zmm17") _,
            out("zmm18") _,
            $($operands)*
        );
        failed
    }};
}

#[repr(align(64))]
struct Splat(#[expect(dead_code, reason = "read by the assembly")] [u8; 64]);

/// Each mask across a whole register.
static SPLATS: [Splat; 2] = [Splat([0; 64]), Splat([0xff; 64])];

/// Up to 32 bytes, on a CPU with AVX-512 BW and VL and with BMI2.
#[inline(always)]
pub unsafe fn masked_32<const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> u64 {
    // SAFETY: the mask covers the `src.len()` bytes that both pointers are valid for.
    unsafe { masked_move!("ymm", src.as_ptr(), src.len(), dst, mask) }
}

/// Up to 128 bytes, on such a CPU.
#[inline(always)]
pub unsafe fn masked_128<const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    // The second move is the last 64 bytes, or the first move again.
    let second = src.len().saturating_sub(64);
    // SAFETY: each mask covers at most 64 of the `src.len()` bytes that both pointers are valid for.
    unsafe {
        masked_move!("zmm", src.as_ptr(), src.len(), dst, mask)
            | masked_move!("zmm", src.as_ptr().add(second), src.len(), dst.wrapping_add(second), mask)
            == 0
    }
}

/// From 4 to 32 bytes, in SSE2. Four 4-byte moves cover up to 16 bytes and two 16-byte moves the rest; for a shorter
/// string those two are aimed at dummies.
#[inline(always)]
pub unsafe fn overlapping<const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let (len, src) = (src.len(), src.as_ptr());
    let failed = |bytes: Sse<false>| {
        // SAFETY: the target has SSE2.
        unsafe {
            match TEST {
                SOURCE_NONZERO => bytes.equal(0),
                NONZERO => bytes.equal(mask),
                _ => bytes.xor(mask).not_positive(),
            }
        }
    };
    let step = len / 8 * 4;
    // SAFETY: `step + 4` is at most `len`, so each word lies within the string.
    let [a, b, c, d] = [0, step, len - 4 - step, len - 4].map(|at| unsafe {
        let word = src.add(at).cast::<i32>().read_unaligned();
        if STORE {
            dst.add(at).cast::<i32>().write_unaligned(word ^ i32::from_ne_bytes([mask; 4]));
        }
        word
    });

    let passing: &[u8; 16] = if mask == 0 { &[b'a'; 16] } else { &[!b'a'; 16] };
    let mut discarded = MaybeUninit::<[u8; 16]>::uninit();
    let src = select(len >= 16, src, passing.as_ptr());
    let dst = select(len >= 16, dst, discarded.as_mut_ptr().cast());
    // SAFETY: the pointers are now valid for 16 bytes or for `len`, whichever is more.
    let [first, last] = [0, len.saturating_sub(16)].map(|at| unsafe {
        let bytes = Sse::load(src.add(at));
        if STORE {
            bytes.xor(mask).store(dst.add(at));
        }
        bytes
    });
    // SAFETY: the target has SSE2.
    failed(Sse(unsafe { _mm_set_epi32(a, b, c, d) })) | failed(first) | failed(last) == 0
}

/// Every path that can take `len` bytes on this CPU, whether or not `enable` chose it.
#[cfg(any(test, fuzzing))]
pub fn paths<const TEST: u8, const STORE: bool>(len: usize) -> impl Iterator<Item = (&'static str, Path)> {
    let masked = Backend::best().has_masked_moves();
    // SAFETY: the caller of a `Path` keeps the contract of `plain`, and the CPU and length are checked below.
    let masked_32: Path = |src, dst, mask| unsafe { masked_32::<TEST, STORE>(src, dst, mask) == 0 };
    [
        (masked && len <= 32).then_some(("inline AVX-512, 32 bytes", masked_32)),
        (masked && len <= 128).then_some(("inline AVX-512, 128 bytes", masked_128::<TEST, STORE> as Path)),
        (4..=32).contains(&len).then_some(("inline SSE2", overlapping::<TEST, STORE> as Path)),
    ]
    .into_iter()
    .flatten()
}

#[cfg(any(test, fuzzing))]
use crate::kernel::check::Path;
