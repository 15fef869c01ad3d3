//! Each operation a block at a time, written once for every instruction set.
//!
//! Every function here has the contract of its namesake in [`portable`], and also needs the CPU to support `V`. They
//! are always inlined, so that they take on the target features of the function that calls them.

use super::{NONZERO, Progress, SOURCE_NONZERO, portable};

/// A SIMD register of bytes. Sets of lanes are bits in a `u64`, the first lane lowest.
///
/// Every method is unsafe to call unless the CPU has the instruction set.
pub trait Vector: Copy {
    const WIDTH: usize;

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

    /// Escapes and masks eight bytes and returns the output's length. `dst` must be valid for 16.
    /// A narrow vector implements this and the next, and a wide one inherits them.
    #[inline(always)]
    unsafe fn expand_eight(src: &[u8; 8], dst: *mut u8, mask: u8) -> usize {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::expand_eight(src, dst, mask) }
    }

    /// Unmasks eight bytes and stores those not in `dropped`. `dst` must be valid for eight.
    #[inline(always)]
    unsafe fn pack_eight(src: &[u8; 8], dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::pack_eight(src, dropped, dst, mask) }
    }

    /// Escapes and masks `WIDTH` bytes and returns the output's length. `dst` must be valid for eight more than that.
    #[inline(always)]
    unsafe fn expand(block: &[u8], dst: *mut u8, mask: u8) -> usize {
        let mut written = 0;
        for eight in block.as_chunks().0 {
            // SAFETY: a group's output is at least eight long, so its 16 bytes end at most eight past the output.
            written += unsafe { Self::expand_eight(eight, dst.add(written), mask) };
        }
        written
    }

    /// Unmasks `WIDTH` bytes and stores those not in `dropped`. `dst` must be valid for `WIDTH`.
    #[inline(always)]
    unsafe fn pack(block: &[u8], dropped: u64, dst: *mut u8, mask: u8) {
        let mut written = 0;
        for (eight, dropped) in block.as_chunks().0.iter().zip(dropped.to_le_bytes()) {
            // SAFETY: no group is stored later than where it stands in the block.
            unsafe { Self::pack_eight(eight, dropped, dst.add(written), mask) };
            written += dropped.count_zeros() as usize;
        }
    }
}

/// The first lane of the set, or `V::WIDTH` if it is empty.
#[inline(always)]
fn first<V: Vector>(lanes: u64) -> usize {
    (lanes | 1_u64.unbounded_shl(V::WIDTH as u32)).trailing_zeros() as usize
}

#[inline(always)]
fn at_most_one(lanes: u64) -> bool {
    lanes & lanes.wrapping_sub(1) == 0
}

/// Tests, and perhaps stores, the block at `at`, which must lie within `src`. Returns the lanes that fail.
#[inline(always)]
unsafe fn test_block<V: Vector, const TEST: u8, const STORE: bool>(
    src: &[u8],
    at: usize,
    dst: *mut u8,
    mask: u8,
) -> u64 {
    // SAFETY: the block lies within `src`, and `dst` is as long.
    unsafe {
        let block = V::load(src.as_ptr().add(at));
        if STORE {
            block.xor(mask).store(dst.add(at));
        }
        match TEST {
            SOURCE_NONZERO => block.equal(0),
            NONZERO => block.equal(mask),
            _ => block.xor(mask).not_positive(),
        }
    }
}

/// [`plain`] for a string of at least one block.
#[inline(always)]
unsafe fn plain_blocks<V: Vector, const TEST: u8, const STORE: bool>(src: &[u8], dst: *mut u8, mask: u8) -> bool {
    let last = src.len() - V::WIDTH;
    let mut at = 0;
    // SAFETY: no block starts after `last`.
    unsafe {
        while last - at > 3 * V::WIDTH {
            if test_block::<V, TEST, STORE>(src, at, dst, mask) != 0 {
                return false;
            }
            at += V::WIDTH;
        }
        // Four overlapping blocks cover what is left, with no branch on its length.
        let step = V::WIDTH.min(last - at);
        test_block::<V, TEST, STORE>(src, at, dst, mask)
            | test_block::<V, TEST, STORE>(src, at + step, dst, mask)
            | test_block::<V, TEST, STORE>(src, last - step, dst, mask)
            | test_block::<V, TEST, STORE>(src, last, dst, mask)
            == 0
    }
}

#[inline(always)]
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
#[inline(always)]
pub unsafe fn escape<V: Vector>(mut src: &[u8], dst: *mut u8, mask: u8) -> usize {
    let mut written = 0;
    while src.len() > 2 * V::WIDTH {
        // SAFETY: over two blocks of input are left, so at least as much output. The shifted store ends within
        // `2 * WIDTH + 1` bytes, and `expand` within eight of its own output.
        unsafe {
            let (block, out) = (V::load(src.as_ptr()), dst.add(written));
            let zeros = block.equal(0);
            if at_most_one(zeros) {
                // Store the block, store it again from the zero on and one place later, and put the escape between.
                let zero = first::<V>(zeros);
                block.xor(mask).store(out);
                V::load(src.as_ptr().add(zero)).xor(mask).store(out.add(zero + 1));
                out.add(zero + 1).write(!mask);
                written += V::WIDTH + usize::from(zeros != 0);
            } else {
                written += V::expand(&src[..V::WIDTH], out, mask);
            }
        }
        src = &src[V::WIDTH..];
    }
    while let Some((eight, rest)) = src.split_first_chunk()
        && rest.len() >= 8
    {
        // SAFETY: 16 bytes of input are left, so at least as much output.
        written += unsafe { V::expand_eight(eight, dst.add(written), mask) };
        src = rest;
    }
    // SAFETY: what is left of `dst` holds the output for what is left of `src`.
    written + unsafe { portable::escape(src, dst.add(written), mask) }
}

/// Goes on from `done` by whole blocks, and stops before the first that holds a terminator or a bad escape.
#[inline(always)]
unsafe fn unescape_blocks<V: Vector, const STORE: bool>(
    src: &[u8],
    dst: *mut u8,
    room: usize,
    mask: u8,
    done: Progress,
) -> Progress {
    let Progress { mut read, mut written } = done;
    // 1 when the last block ended in the middle of an escape.
    let mut open = 0;
    loop {
        let ahead = (src.len() - read).min(room - written);
        if ahead < V::WIDTH {
            break;
        }
        // SAFETY: `ahead` bytes can be read and written. That is a block for `pack`, and is checked to be over two
        // for the shifted store.
        unsafe {
            let from = src.as_ptr().add(read);
            let block = V::load(from).xor(mask);
            let zeros = block.equal(0);
            let escapes = (zeros << 1 | open) & u64::MAX >> (64 - V::WIDTH);
            if escapes & !block.equal(0xff) != 0 {
                break;
            }
            if STORE {
                let out = dst.add(written);
                if at_most_one(escapes) && ahead > 2 * V::WIDTH {
                    let escape = first::<V>(escapes);
                    block.store(out);
                    V::load(from.add(escape + 1)).xor(mask).store(out.add(escape));
                } else {
                    V::pack(&src[read..][..V::WIDTH], escapes, out, mask);
                }
            }
            read += V::WIDTH;
            written += V::WIDTH - escapes.count_ones() as usize;
            open = zeros >> (V::WIDTH - 1);
        }
    }
    Progress { read: read - open as usize, written: written - open as usize }
}

#[inline(always)]
pub unsafe fn unescape<V: Vector, const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
    // SAFETY: the same contract, and each pass is given only what the ones before it left of `src` and `dst`.
    unsafe {
        let wide = unescape_blocks::<V, STORE>(src, dst, room, mask, Progress::default());
        let Progress { read, written } = unescape_blocks::<V::Narrow, STORE>(src, dst, room, mask, wide);
        let tail = portable::unescape::<STORE>(&src[read..], dst.wrapping_add(written), room - written, mask);
        Progress { read: read + tail.read, written: written + tail.written }
    }
}

#[inline(always)]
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

#[inline(always)]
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
#[inline(always)]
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

#[inline(always)]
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
