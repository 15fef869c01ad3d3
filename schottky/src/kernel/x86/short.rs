//! Short strings, inlined into the caller with no branch on their length.
//!
//! A function with target features cannot be inlined into one without, and the call would cost as much as the work.
//! So the AVX-512 path is assembly. It keeps to registers from 16 up, which SSE code cannot see, and so needs no
//! `vzeroupper` either.

use super::{
    Backend,
    avx2::Avx2,
    sse::{SHUFFLE, SSE2, Sse},
};
use crate::kernel::{
    Escape, PLAIN, SOURCE_PLAIN,
    moves::{load, store},
    vector::{Vector, failing, four_blocks},
};
use core::{
    arch::{asm, x86_64::*},
    hint::select_unpredictable as select,
    mem::MaybeUninit,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// How many lengths each path takes, from its shortest on. They stay 0 until the CPU is known, so that one comparison
/// tests both the CPU and the length. The empty string takes no path: its pointer may dangle, and a masked move is slow
/// on an unmapped page.
struct Lengths {
    masked_from_1: AtomicUsize,
    clamped_from_33: AtomicUsize,
    overlapping_from_4: AtomicUsize,
    called_from_33: AtomicUsize,
}

static OPEN: Lengths = Lengths {
    masked_from_1: AtomicUsize::new(0),
    clamped_from_33: AtomicUsize::new(0),
    overlapping_from_4: AtomicUsize::new(0),
    called_from_33: AtomicUsize::new(0),
};

pub(super) fn enable(backend: Backend) {
    if backend.has_masked_moves() {
        OPEN.masked_from_1.store(32, Relaxed);
        OPEN.clamped_from_33.store(96, Relaxed);
    } else {
        OPEN.overlapping_from_4.store(29, Relaxed);
        OPEN.called_from_33.store(if backend.has_avx2() { 96 } else { 0 }, Relaxed);
    }
}

/// [`crate::kernel::plain`], with its contract, or `None` for a string that no path here takes.
#[inline(always)]
pub unsafe fn plain<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> Option<bool> {
    let len = src.len();
    // SAFETY: `enable` opens a path only to the lengths, and on the CPUs, that its function names.
    unsafe {
        if len.wrapping_sub(1) < OPEN.masked_from_1.load(Relaxed) {
            Some(masked::<E, TEST, STORE>(src, dst, mask) == 0)
        } else if len.wrapping_sub(4) < OPEN.overlapping_from_4.load(Relaxed) {
            Some(overlapping::<E, TEST, STORE>(src, dst, mask))
        } else if len.wrapping_sub(33) < OPEN.clamped_from_33.load(Relaxed) {
            Some(clamped::<E, TEST, STORE>(src, dst, mask))
        } else if len.wrapping_sub(33) < OPEN.called_from_33.load(Relaxed) {
            Some(called::<E, TEST, STORE>(src, dst, mask))
        } else {
            None
        }
    }
}

/// [`crate::kernel::find_in_key`], if a look at the first 32 bytes of `src` tells.
#[inline(always)]
pub fn find<E: Escape>(key: &[u8], src: &[u8], mask: u8) -> Option<usize> {
    let head = &src[..src.len().min(32)];
    let found = if head.len().wrapping_sub(1) < OPEN.masked_from_1.load(Relaxed) {
        // SAFETY: that path is open only with AVX-512, `head` is short enough, and nothing is stored.
        unsafe { masked::<E, PLAIN, false>(head, core::ptr::null_mut(), mask) }
    } else if let Some(last) = key.len().checked_sub(16) {
        // Near the key's end the blocks reach back before `src`, and those lanes are shifted out.
        let start = key.len().wrapping_sub(src.len());
        let (first, second) = (start.min(last), start.wrapping_add(16).min(last));
        // SAFETY: the target has SSE2, and no block starts after `last`.
        let at = |offset: usize| unsafe { Sse::<SSE2>::load(key.as_ptr().add(offset)).special::<E>(mask) };
        (at(first) | at(second) << (second - first)) >> (start - first)
    } else {
        let (last, step) = (head.len().checked_sub(4)?, head.len() / 8 * 4);
        // SAFETY: the target has SSE2, and no word starts after `last`, since `step` is at most that.
        let lanes = unsafe {
            let word = |at: usize| load::<i32>(head.as_ptr().add(at));
            Sse::<SSE2>(_mm_set_epi32(word(last), word(last - step), word(step), word(0))).special::<E>(mask)
        };
        lanes & 0xf | (lanes >> 4 & 0xf) << step | (lanes >> 8 & 0xf) << (last - step) | lanes >> 12 << last
    };
    (found != 0).then(|| found.trailing_zeros() as usize)
}

/// Whether the CPU has been asked, and can run [`store_end`].
#[inline(always)]
pub fn masked_stores_known() -> bool {
    OPEN.masked_from_1.load(Relaxed) != 0
}

/// Whether the CPU can run [`store_end`]. The first call asks it.
#[inline(always)]
pub fn has_masked_stores() -> bool {
    masked_stores_known() || OPEN.overlapping_from_4.load(Relaxed) == 0 && Backend(Backend::detect()).has_masked_moves()
}

/// Stores the last `len` bytes of the big-endian `word` just before `end`, on a CPU with AVX-512 BW and VL. `len` must be at
/// most 8, and that many bytes before `end` must be valid for writing.
#[inline(always)]
pub unsafe fn store_end(word: u64, len: usize, end: *mut u8) {
    const LANES: &[u16; 9] = &[0, 0x80, 0xc0, 0xe0, 0xf0, 0xf8, 0xfc, 0xfe, 0xff];
    // SAFETY: the CPU has AVX-512 BW and VL, and `len` is within the table. The CPU neither writes nor faults on a lane
    // outside the mask, which covers just the `len` bytes before `end`.
    unsafe {
        asm!(
            "kmovw k1, [{lanes} + 2 * {len}]",
            "vmovq xmm16, {word}",
            "vmovdqu8 [{end} - 8] {{k1}}, xmm16",
            lanes = in(reg) LANES.as_ptr(),
            len = in(reg) len,
            word = in(reg) word.to_be(),
            end = in(reg) end,
            out("k1") _, out("zmm16") _,
            options(nostack, preserves_flags),
        );
    }
}

/// Expands `$template` with the instructions that suit `E`, `TEST`, `STORE` and the mask. An instruction that is not
/// wanted is turned into a comment.
macro_rules! specialised {
    ($mask:expr, $template:ident) => {
        match (E::LEAD, TEST, $mask == 0) {
            (0, SOURCE_PLAIN | PLAIN, true) => specialised!(@ $template, "//", "vpminub", "vpcmpeqb", "16", ""),
            // Flipped, the special bytes are the greatest.
            (0, SOURCE_PLAIN, false) => specialised!(@ $template, "", "vpmaxub", "vpcmpeqb", "21", ""),
            (0, PLAIN, false) => specialised!(@ $template, "", "vpminub", "vpcmpeqb", "16", ""),
            (0, _, true) => specialised!(@ $template, "//", "vpminsb", "vpcmpleb", "16", ""),
            (0, _, false) => specialised!(@ $template, "", "vpminsb", "vpcmpleb", "16", ""),
            (_, SOURCE_PLAIN | PLAIN, true) => specialised!(@01 $template, "//", "vpminub", "vpcmpleub"),
            (_, SOURCE_PLAIN, false) => specialised!(@fe $template, "", "vpmaxub", "vpcmpnltub"),
            (_, PLAIN, false) => specialised!(@01 $template, "", "vpminub", "vpcmpleub"),
            (_, _, true) => specialised!(@01 $template, "//", "vpminsb", "vpcmpleb"),
            (_, _, false) => specialised!(@01 $template, "", "vpminsb", "vpcmpleb"),
        }
    };
    // These two turn the zeros of register 16 into `ff`, and that into the byte to compare with.
    (@01 $($args:tt)*) => {
        specialised!(@ $($args)*, "16", "vpternlogd ymm16, ymm16, ymm16, 0xff\nvpabsb ymm16, ymm16")
    };
    (@fe $($args:tt)*) => {
        specialised!(@ $($args)*, "16", "vpternlogd ymm16, ymm16, ymm16, 0xff\nvpaddb ymm16, ymm16, ymm16")
    };
    (@ $template:ident, $flip:literal, $worst:literal, $compare:literal, $bad:literal, $limit:literal) => {
        if STORE {
            $template!($flip, $worst, $compare, $bad, $limit, "", options(nostack))
        } else {
            $template!($flip, $worst, $compare, $bad, $limit, "//", options(nostack, readonly, pure))
        }
    };
}

/// Up to 32 bytes in one masked move, on a CPU with AVX-512 BW and VL and with BMI2. Gives the lanes that fail `TEST`.
#[inline(always)]
unsafe fn masked<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> u64 {
    let failed: u64;
    macro_rules! template {
        ($flip:literal, $worst:literal, $compare:literal, $bad:literal, $limit:literal, $store:literal, $($options:tt)*) => {
            asm!(
                "bzhi {lanes:e}, {lanes:e}, {len:e}",
                "kmovd k1, {lanes:e}",
                "vmovdqu8 ymm17 {{k1}}{{z}}, [{src}]",
                "vpxord xmm16, xmm16, xmm16",
                concat!($flip, "vpternlogd ymm21, ymm16, ymm16, 0xff"),
                $limit,
                concat!($flip, "vpxord ymm17, ymm17, ymm21"),
                concat!($store, "vmovdqu8 [{dst}] {{k1}}, ymm17"),
                concat!($compare, " k1 {{k1}}, ymm17, ymm", $bad),
                "kmovd {lanes:e}, k1",
                lanes = inout(reg) u64::from(u32::MAX) => failed,
                len = in(reg) src.len(),
                src = in(reg) src.as_ptr(),
                dst = in(reg) dst,
                out("k1") _, out("zmm16") _, out("zmm17") _, out("zmm21") _,
                $($options)*
            )
        };
    }
    // SAFETY: the CPU neither reads, writes nor faults on a lane outside the mask, which covers the `src.len()` bytes
    // that both pointers are valid for.
    unsafe { specialised!(mask, template) };
    failed
}

/// From 32 to 128 bytes in four overlapping moves, on such a CPU.
#[inline(always)]
unsafe fn clamped<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let last = src.len() - 32;
    let second = last.min(32);
    let failed: u32;
    macro_rules! template {
        ($flip:literal, $worst:literal, $compare:literal, $bad:literal, $limit:literal, $store:literal, $($options:tt)*) => {
            asm!(
                "vpxord xmm16, xmm16, xmm16",
                concat!($flip, "vpternlogd ymm21, ymm16, ymm16, 0xff"),
                $limit,
                "vmovdqu8 ymm17, [{src}]",
                "vmovdqu8 ymm18, [{src} + {second}]",
                "vmovdqu8 ymm19, [{src} + {third}]",
                "vmovdqu8 ymm20, [{src} + {last}]",
                concat!($flip, "vpxord ymm17, ymm17, ymm21"),
                concat!($flip, "vpxord ymm18, ymm18, ymm21"),
                concat!($flip, "vpxord ymm19, ymm19, ymm21"),
                concat!($flip, "vpxord ymm20, ymm20, ymm21"),
                concat!($store, "vmovdqu8 [{dst}], ymm17"),
                concat!($store, "vmovdqu8 [{dst} + {second}], ymm18"),
                concat!($store, "vmovdqu8 [{dst} + {third}], ymm19"),
                concat!($store, "vmovdqu8 [{dst} + {last}], ymm20"),
                concat!($worst, " ymm17, ymm17, ymm18"),
                concat!($worst, " ymm19, ymm19, ymm20"),
                concat!($worst, " ymm17, ymm17, ymm19"),
                concat!($compare, " k1, ymm17, ymm", $bad),
                "kmovd {failed:e}, k1",
                failed = lateout(reg) failed,
                src = in(reg) src.as_ptr(),
                dst = in(reg) dst,
                second = in(reg) second,
                third = in(reg) last - second,
                last = in(reg) last,
                out("k1") _, out("zmm16") _, out("zmm17") _, out("zmm18") _, out("zmm19") _, out("zmm20") _,
                out("zmm21") _,
                $($options)*
            )
        };
    }
    // SAFETY: no move starts after `last`, so each lies within the `src.len()` bytes that both pointers are valid for.
    unsafe { specialised!(mask, template) };
    failed == 0
}

/// From 32 to 128 bytes, on a CPU with AVX2. Its registers are the ones that SSE code sees, so this path is a call; but it
/// is a direct one, with no dispatch.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn called<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    // SAFETY: this function has AVX2, and the string is from one to four blocks long.
    unsafe { four_blocks::<Avx2<SHUFFLE>, E, TEST, STORE>(src.as_ptr(), 0, src.len() - 32, dst, mask) }
}

/// From 4 to 32 bytes, in SSE2. Four 4-byte moves cover up to 16 bytes and two 16-byte moves the rest; for a shorter
/// string those two are aimed at dummies.
#[inline(always)]
unsafe fn overlapping<E: Escape, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let (len, src) = (src.len(), src.as_ptr());
    let passing: &[u8; 16] = if mask == 0 { &[b'a'; 16] } else { &[!b'a'; 16] };
    let mut discarded = MaybeUninit::<[u8; 16]>::uninit();
    let wide_src = select(len >= 16, src, passing.as_ptr());
    let wide_dst = select(len >= 16, dst, discarded.as_mut_ptr().cast());
    let step = len / 8 * 4;
    // SAFETY: the target has SSE2. `step + 4` is at most `len`, so each word lies within the string. The wide pointers
    // are valid for 16 bytes, or for `len` if that is more.
    unsafe {
        let word = |at: usize| {
            let word = load::<i32>(src.add(at));
            if STORE {
                store(word ^ i32::from_ne_bytes([mask; 4]), dst.add(at));
            }
            word
        };
        let words = Sse::<SSE2>(_mm_set_epi32(word(0), word(step), word(len - 4 - step), word(len - 4)));
        let wide = |at: usize| {
            let block = Sse::<SSE2>::load(wide_src.add(at));
            if STORE {
                block.xor(mask).store(wide_dst.add(at));
            }
            block
        };
        let (first, last) = (wide(0), wide(len.saturating_sub(16)));
        if TEST == SOURCE_PLAIN {
            // The special bytes are the least, so one test of the least in each lane finds any.
            return failing::<_, E, TEST>(Sse::<SSE2>(_mm_min_epu8(words.0, _mm_min_epu8(first.0, last.0))), mask) == 0;
        }
        failing::<_, E, TEST>(words, mask) | failing::<_, E, TEST>(first, mask) | failing::<_, E, TEST>(last, mask) == 0
    }
}

/// Every path that can take `len` bytes on this CPU, whether or not `enable` chose it.
#[cfg(any(test, fuzzing))]
pub fn paths<E: Escape, const TEST: u8, const STORE: bool>(len: usize) -> impl Iterator<Item = (&'static str, Path)> {
    let (has_masks, has_avx2) = (Backend::best().has_masked_moves(), Backend::best().has_avx2());
    // SAFETY: the caller of a `Path` keeps the contract of `plain`, and the CPU and length are checked below.
    let masked_32: Path = |src, dst, mask| unsafe { masked::<E, TEST, STORE>(src, dst, mask) == 0 };
    [
        (has_masks && len <= 32).then_some(("inline AVX-512, masked", masked_32)),
        (has_masks && (32..=128).contains(&len))
            .then_some(("inline AVX-512, clamped", clamped::<E, TEST, STORE> as Path)),
        (has_avx2 && (32..=128).contains(&len)).then_some(("short AVX2", called::<E, TEST, STORE> as Path)),
        (4..=32).contains(&len).then_some(("inline SSE2", overlapping::<E, TEST, STORE> as Path)),
    ]
    .into_iter()
    .flatten()
}

#[cfg(any(test, fuzzing))]
use crate::kernel::check::Path;
