//! Each operation a block at a time, written once for every instruction set.
//!
//! Every function here has the contract of its namesake in [`portable`], and also needs the CPU to support `V`. They
//! are inlined, so that they take on the target features of the function that calls them.

use super::{NONZERO, Progress, SOURCE_NONZERO, portable};

/// A SIMD register of bytes. Sets of lanes are bits in a `u64`, the first lane lowest.
///
/// Every method is unsafe to call unless the CPU has the instruction set.
pub trait Vector: Copy {
    const WIDTH: usize;

    /// Whether [`Self::pack`] is too cheap to be worth a branch around it.
    const PACKS_AT_ONCE: bool = false;

    /// The 16-byte vector that finishes what is too short for this one.
    type Narrow: Vector;

    /// `src` must be valid for `WIDTH` bytes.
    unsafe fn load(src: *const u8) -> Self;

    /// `dst` must be valid for `WIDTH` bytes.
    unsafe fn store(self, dst: *mut u8);

    unsafe fn xor(self, mask: u8) -> Self;

    unsafe fn equal(self, byte: u8) -> u64;

    /// The lanes that are zero or have their top bit set.
    unsafe fn not_positive(self) -> u64;

    /// Escapes and masks eight bytes, of which `zeros` are zero. `dst` must be valid for 16.
    /// A narrow vector implements this and the next, and a wide one inherits them.
    #[inline(always)]
    unsafe fn expand_eight(src: &[u8; 8], zeros: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::expand_eight(src, zeros, dst, mask) }
    }

    /// Unmasks eight bytes and stores those not in `dropped`. `dst` must be valid for eight.
    #[inline(always)]
    unsafe fn pack_eight(src: &[u8; 8], dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::pack_eight(src, dropped, dst, mask) }
    }

    /// Escapes and masks `WIDTH` bytes at `src`, and gives the output's length. Both pointers must be valid for over two
    /// blocks, and `dst` for a block more than the output.
    #[inline(always)]
    unsafe fn escape_block(src: *const u8, mut dst: *mut u8, mask: u8) -> usize {
        // SAFETY: the shifted load and store end within `2 * WIDTH + 1` bytes. A group's output is at least eight long,
        // so its 16 bytes end at most eight past the output.
        unsafe {
            let block = Self::load(src);
            let zeros = block.equal(0);
            if at_most_one(zeros) {
                // Store the block, store it again from the zero on and one place later, and put the escape between.
                let zero = first::<Self>(zeros);
                block.xor(mask).store(dst);
                Self::load(src.add(zero)).xor(mask).store(dst.add(zero + 1));
                dst.add(zero + 1).write(!mask);
            } else {
                for group in 0..Self::WIDTH / 8 {
                    let zeros = (zeros >> (8 * group)) as u8;
                    Self::expand_eight(&*src.add(8 * group).cast(), zeros, dst, mask);
                    dst = dst.add(8 + zeros.count_ones() as usize);
                }
            }
            Self::WIDTH + zeros.count_ones() as usize
        }
    }

    /// Unmasks `WIDTH` bytes at `src` and stores those not in `dropped`. `dst` must be valid for `WIDTH`.
    #[inline(always)]
    unsafe fn pack(src: *const u8, dropped: u64, mut dst: *mut u8, mask: u8) {
        for group in 0..Self::WIDTH / 8 {
            let dropped = (dropped >> (8 * group)) as u8;
            // SAFETY: no group is stored later than where it stands in the block.
            unsafe {
                Self::pack_eight(&*src.add(8 * group).cast(), dropped, dst, mask);
                dst = dst.add(8 - dropped.count_ones() as usize);
            }
        }
    }

    /// [`portable::escape`], for the last bytes of a string, after which nothing may be written. It is called on narrow
    /// vectors.
    #[inline(always)]
    unsafe fn escape_end(src: &[u8], dst: *mut u8, mask: u8) -> usize {
        // SAFETY: the same contract.
        unsafe { escape_end::<Self>(src, dst, mask) }
    }
}

/// [`Vector::escape_end`] without masked moves.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn escape_end<V: Vector>(mut src: &[u8], dst: *mut u8, mask: u8) -> usize {
    let mut written = 0;
    // SAFETY: while 16 bytes of input are left, so is as much output; and then what is left of `dst` holds the
    // output for what is left of `src`.
    unsafe {
        while src.len() >= 16 {
            let zeros = V::load(src.as_ptr()).equal(0) as u8;
            V::expand_eight(&*src.as_ptr().cast(), zeros, dst.add(written), mask);
            written += 8 + zeros.count_ones() as usize;
            src = &src[8..];
        }
        written + portable::escape(src, dst.add(written), mask)
    }
}

/// The first lane of the set, or `V::WIDTH` if it is empty.
#[cfg_attr(not(debug_assertions), inline(always))]
fn first<V: Vector>(lanes: u64) -> usize {
    (lanes | 1_u64.unbounded_shl(V::WIDTH as u32)).trailing_zeros() as usize
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn at_most_one(lanes: u64) -> bool {
    lanes & lanes.wrapping_sub(1) == 0
}

/// The lanes that fail `TEST`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn failing<V: Vector, const TEST: u8>(block: V, mask: u8) -> u64 {
    // SAFETY: the CPU supports `V`.
    unsafe {
        match TEST {
            SOURCE_NONZERO => block.equal(0),
            NONZERO => block.equal(mask),
            _ => block.xor(mask).not_positive(),
        }
    }
}

/// Tests, and perhaps stores, the block at `at`, for which both pointers must be valid. Returns the lanes that fail.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn test_block<V: Vector, const TEST: u8, const STORE: bool>(
    src: *const u8,
    at: usize,
    dst: *mut u8,
    mask: u8,
) -> u64 {
    // SAFETY: the caller vouches for the block.
    unsafe {
        let block = V::load(src.add(at));
        if STORE {
            block.xor(mask).store(dst.add(at));
        }
        failing::<V, TEST>(block, mask)
    }
}

/// [`plain`] for a string of at least one block.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn plain_blocks<V: Vector, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let (last, src) = (src.len() - V::WIDTH, src.as_ptr());
    let mut at = 0;
    // SAFETY: no block starts after `last`.
    unsafe {
        while last - at > 3 * V::WIDTH {
            if test_block::<V, TEST, STORE>(src, at, dst, mask) != 0 {
                return false;
            }
            at += V::WIDTH;
        }
        four_blocks::<V, TEST, STORE>(src, at, last, dst, mask)
    }
}

/// Tests, and perhaps stores, from the block at `at` to the one at `last`, which is at most three blocks on. Four
/// overlapping blocks cover that with no branch on its length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn four_blocks<V: Vector, const TEST: u8, const STORE: bool>(
    src: *const u8,
    at: usize,
    last: usize,
    dst: *mut u8,
    mask: u8,
) -> bool {
    let step = V::WIDTH.min(last - at);
    // SAFETY: no block starts before `at` or after `last`, and the caller vouches for those two.
    unsafe {
        test_block::<V, TEST, STORE>(src, at, dst, mask)
            | test_block::<V, TEST, STORE>(src, at + step, dst, mask)
            | test_block::<V, TEST, STORE>(src, last - step, dst, mask)
            | test_block::<V, TEST, STORE>(src, last, dst, mask)
            == 0
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn plain<V: Vector, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    // SAFETY: the same contract, and the length is checked for each width.
    unsafe {
        if src.len() >= V::WIDTH {
            plain_blocks::<V, TEST, STORE>(src, dst, mask)
        } else if src.len() >= V::Narrow::WIDTH {
            plain_blocks::<V::Narrow, TEST, STORE>(src, dst, mask)
        } else {
            portable::plain::<TEST, STORE>(src, dst, mask)
        }
    }
}

/// Wide stores may run past the output so far, but only onto bytes that the input still to come will overwrite.
#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn escape<V: Vector>(mut src: &[u8], dst: *mut u8, mask: u8) -> usize {
    let mut written = 0;
    while src.len() > 2 * V::WIDTH {
        // SAFETY: over two blocks of input are left, so over a block of output follows this one's.
        written += unsafe { V::escape_block(src.as_ptr(), dst.add(written), mask) };
        src = &src[V::WIDTH..];
    }
    // SAFETY: what is left of `dst` holds the output for what is left of `src`.
    written + unsafe { V::Narrow::escape_end(src, dst.add(written), mask) }
}

/// Unescapes the block at `done`, unless it holds a terminator or a bad escape. `open` is 1 between blocks when the last
/// one ended in the middle of an escape. There must be a block to read and to write, and with `ROOMY` over two.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn unescape_block<V: Vector, const STORE: bool, const ROOMY: bool>(
    src: &[u8],
    dst: *mut u8,
    mask: u8,
    done: &mut Progress,
    open: &mut u64,
) -> bool {
    // SAFETY: `pack` needs one block on each side, and the shifted store needs one byte over two.
    unsafe {
        let from = src.as_ptr().add(done.read);
        let block = V::load(from).xor(mask);
        let zeros = block.equal(0);
        let escapes = (zeros << 1 | *open) & u64::MAX >> (64 - V::WIDTH);
        if escapes & !block.equal(0xff) != 0 {
            return false;
        }
        if STORE {
            let out = dst.add(done.written);
            if ROOMY && !V::PACKS_AT_ONCE && at_most_one(escapes) {
                let escape = first::<V>(escapes);
                block.store(out);
                V::load(from.add(escape + 1)).xor(mask).store(out.add(escape));
            } else {
                V::pack(from, escapes, out, mask);
            }
        }
        done.read += V::WIDTH;
        done.written += V::WIDTH - escapes.count_ones() as usize;
        *open = zeros >> (V::WIDTH - 1);
        true
    }
}

/// Goes on from `done` by whole blocks, for as long as it can.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn unescape_blocks<V: Vector, const STORE: bool>(
    src: &[u8],
    dst: *mut u8,
    room: usize,
    mask: u8,
    mut done: Progress,
) -> Progress {
    let mut open = 0;
    'blocks: loop {
        let ahead = (src.len() - done.read).min(room - done.written);
        // SAFETY: `ahead` bytes can be read and written, and a block writes no more than it reads.
        unsafe {
            for _ in 0..ahead.saturating_sub(V::WIDTH + 1) / V::WIDTH {
                if !unescape_block::<V, STORE, true>(src, dst, mask, &mut done, &mut open) {
                    break 'blocks;
                }
            }
            if ahead < V::WIDTH || !unescape_block::<V, STORE, false>(src, dst, mask, &mut done, &mut open) {
                break;
            }
        }
    }
    Progress { read: done.read - open as usize, written: done.written - open as usize }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn unescape<V: Vector, const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
    // SAFETY: the same contract, and each pass is given only what the ones before it left of `src` and `dst`.
    unsafe {
        let wide = unescape_blocks::<V, STORE>(src, dst, room, mask, Progress::default());
        let Progress { read, written } = unescape_blocks::<V::Narrow, STORE>(src, dst, room, mask, wide);
        let tail = portable::unescape::<STORE>(&src[read..], dst.wrapping_add(written), room - written, mask);
        Progress { read: read + tail.read, written: written + tail.written }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn complement<V: Vector>(src: &[u8], dst: *mut u8) {
    let mut at = 0;
    // SAFETY: each block, and the tail, lies within `src`, and `dst` is as long.
    unsafe {
        while src.len() - at >= V::WIDTH {
            V::load(src.as_ptr().add(at)).xor(0xff).store(dst.add(at));
            at += V::WIDTH;
        }
        portable::complement(&src[at..], dst.add(at));
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn count<V: Vector>(mut src: &[u8], byte: u8) -> usize {
    let mut total = 0;
    while src.len() >= V::WIDTH {
        // SAFETY: a block is left.
        total += unsafe { V::load(src.as_ptr()).equal(byte) }.count_ones() as usize;
        src = &src[V::WIDTH..];
    }
    while src.len() >= V::Narrow::WIDTH {
        // SAFETY: a narrow block is left.
        total += unsafe { V::Narrow::load(src.as_ptr()).equal(byte) }.count_ones() as usize;
        src = &src[V::Narrow::WIDTH..];
    }
    total + portable::count(src, byte)
}

/// [`find`] for a string of at least one block.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn find_in_blocks<V: Vector>(src: &[u8], byte: u8) -> usize {
    let last = src.len() - V::WIDTH;
    let mut at = 0;
    loop {
        // SAFETY: no block starts after `last`.
        let found = unsafe { V::load(src.as_ptr().add(at)).equal(byte) };
        if found != 0 || at == last {
            return at + first::<V>(found);
        }
        at = last.min(at + V::WIDTH);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub unsafe fn find<V: Vector>(src: &[u8], byte: u8) -> usize {
    // SAFETY: the length is checked for each width.
    unsafe {
        if src.len() >= V::WIDTH {
            find_in_blocks::<V>(src, byte)
        } else if src.len() >= V::Narrow::WIDTH {
            find_in_blocks::<V::Narrow>(src, byte)
        } else {
            portable::find(src, byte)
        }
    }
}
