//! Each operation a block at a time, written once for every instruction set.
//!
//! Every function here has the contract of its namesake in [`portable`], and also needs the CPU to support `V`. They
//! are inlined, so that they take on the target features of the function that calls them.

pub use super::text::text;
use super::{Escape, PLAIN, Progress, SOURCE_PLAIN, moves::load, portable, text::Windows};

/// A SIMD register of bytes. Sets of lanes are bits in a `u64`, the first lane lowest.
///
/// Every method is unsafe to call unless the CPU has the instruction set.
pub trait Vector: Copy {
    const WIDTH: usize;

    /// Whether [`Self::pack`] is too cheap to be worth a branch around it.
    const PACKS_AT_ONCE: bool = false;

    /// The 16-byte vector that finishes what is too short for this one.
    type Narrow: Vector;

    /// Whether the CPU has a byte shuffle, and so supports the vector that checks text.
    const SHUFFLES: bool = true;
    type Text: Windows;

    /// `src` must be valid for `WIDTH` bytes.
    unsafe fn load(src: *const u8) -> Self;

    /// `dst` must be valid for `WIDTH` bytes.
    unsafe fn store(self, dst: *mut u8);

    unsafe fn xor(self, mask: u8) -> Self;

    unsafe fn or(self, bits: u8) -> Self;

    unsafe fn equal(self, byte: u8) -> u64;

    /// The lanes that are below `limit`, as signed bytes.
    unsafe fn below(self, limit: i8) -> u64;

    /// The lanes that are special once the mask is off.
    #[inline(always)]
    unsafe fn special<E: Escape>(self, mask: u8) -> u64 {
        // SAFETY: the same contract.
        unsafe { if E::LEAD == 0 { self.equal(mask) } else { self.or(E::LEAD).equal(mask | E::LEAD) } }
    }

    /// Escapes and masks eight bytes, of which `specials` are special. `dst` must be valid for 16.
    /// A narrow vector implements this and the next, and a wide one inherits them.
    #[inline(always)]
    unsafe fn expand_eight<E: Escape>(src: u64, specials: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::expand_eight::<E>(src, specials, dst, mask) }
    }

    /// Unmasks eight bytes and stores those not in `dropped`. `dst` must be valid for eight.
    #[inline(always)]
    unsafe fn pack_eight(src: u64, dropped: u8, dst: *mut u8, mask: u8) {
        // SAFETY: the same contract.
        unsafe { Self::Narrow::pack_eight(src, dropped, dst, mask) }
    }

    /// Escapes and masks about a block at `src`, which must be valid for over two. `dst` must be valid for the output of
    /// all of that.
    #[inline(always)]
    unsafe fn escape_block<E: Escape>(src: *const u8, mut dst: *mut u8, mask: u8) -> Progress {
        // SAFETY: the shifted load and store end within `2 * WIDTH + 1` bytes. A group's output is at least eight long,
        // so its 16 bytes end at most eight past the output.
        unsafe {
            let block = Self::load(src);
            let specials = block.special::<E>(0);
            if at_most_one(specials) {
                // Store the block, store it again from the special byte on and one place later, and put in the added one.
                let special = first::<Self>(specials);
                block.xor(mask).store(dst);
                Self::load(src.add(special)).xor(mask).store(dst.add(special + 1));
                dst.add(special + usize::from(!E::ADDS_BEFORE)).write(E::ADDED ^ mask);
            } else {
                for group in 0..Self::WIDTH / 8 {
                    let specials = (specials >> (8 * group)) as u8;
                    Self::expand_eight::<E>(load(src.add(8 * group)), specials, dst, mask);
                    dst = dst.add(8 + specials.count_ones() as usize);
                }
            }
            Progress { read: Self::WIDTH, written: Self::WIDTH + specials.count_ones() as usize }
        }
    }

    /// Stores this block, which is unmasked from `src`, less its lane `gap`, which is `WIDTH` to keep all. Both pointers
    /// must be valid for over two blocks.
    #[inline(always)]
    unsafe fn store_without(self, gap: usize, src: *const u8, dst: *mut u8, mask: u8) {
        // SAFETY: `gap` is at most `WIDTH`, so the shifted load and store end within one byte over two blocks.
        unsafe {
            self.store(dst);
            Self::load(src.add(gap + 1)).xor(mask).store(dst.add(gap));
        }
    }

    /// Unmasks `WIDTH` bytes at `src` and stores those not in `dropped`. `dst` must be valid for `WIDTH`.
    #[inline(always)]
    unsafe fn pack(src: *const u8, dropped: u64, mut dst: *mut u8, mask: u8) {
        for group in 0..Self::WIDTH / 8 {
            let dropped = (dropped >> (8 * group)) as u8;
            // SAFETY: no group is stored later than where it stands in the block.
            unsafe {
                Self::pack_eight(load(src.add(8 * group)), dropped, dst, mask);
                dst = dst.add(8 - dropped.count_ones() as usize);
            }
        }
    }

    /// [`portable::escape`], for the last bytes of a string, after which nothing may be written.
    #[inline(always)]
    unsafe fn escape_end<E: Escape>(src: &[u8], dst: *mut u8, mask: u8) -> usize {
        // SAFETY: the same contract.
        unsafe {
            if Self::WIDTH > Self::Narrow::WIDTH {
                Self::Narrow::escape_end::<E>(src, dst, mask)
            } else {
                escape_end::<Self, E>(src, dst, mask)
            }
        }
    }

    /// Most of what [`portable::unescape`] does with a string that stops within a block. It has the same contract.
    #[inline(always)]
    unsafe fn unescape_end<E: Escape, const STORE: bool>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> Progress {
        // SAFETY: the same contract.
        unsafe { unescape_blocks::<Self::Narrow, E, STORE>(src, dst, room, mask) }
    }
}

inlined!(
    /// [`Vector::escape_end`] without masked moves.
    pub unsafe fn escape_end<V: Vector, E: Escape>(mut src: &[u8], dst: *mut u8, mask: u8) -> usize {
        let mut written = 0;
        // SAFETY: while 16 bytes of input are left, so is as much output; and then what is left of `dst` holds the
        // output for what is left of `src`.
        unsafe {
            while src.len() >= 16 {
                let specials = V::load(src.as_ptr()).special::<E>(0) as u8;
                V::expand_eight::<E>(load(src.as_ptr()), specials, dst.add(written), mask);
                written += 8 + specials.count_ones() as usize;
                src = &src[8..];
            }
            written + portable::escape::<E>(src, dst.add(written), mask)
        }
    }

    /// The first lane of the set, or `V::WIDTH` if it is empty.
    fn first<V: Vector>(lanes: u64) -> usize {
        (lanes | 1_u64.unbounded_shl(V::WIDTH as u32)).trailing_zeros() as usize
    }

    fn at_most_one(lanes: u64) -> bool {
        lanes & lanes.wrapping_sub(1) == 0
    }

    /// The lanes that start an escape, of those that hold its lead. `open` is 1 if the first lane ends one.
    pub fn leads<E: Escape>(lanes: u64, open: u64) -> u64 {
        const ODD: u64 = 0xaaaa_aaaa_aaaa_aaaa;
        if !E::ADDS_BEFORE {
            return lanes;
        }
        // A lead can be escaped itself, so in a run only every other lane counts. The subtraction leaves a run that starts at
        // an even lane, and only such a run, with its odd lanes flipped.
        let runs = lanes & !open;
        runs & ((runs << 1 | ODD).wrapping_sub(runs) ^ ODD)
    }

    /// The lanes that fail `TEST`.
    pub unsafe fn failing<V: Vector, E: Escape, const TEST: u8>(block: V, mask: u8) -> u64 {
        // SAFETY: the CPU supports `V`.
        unsafe {
            match TEST {
                SOURCE_PLAIN => block.special::<E>(0),
                PLAIN => block.special::<E>(mask),
                _ => block.xor(mask).below(E::LEAD.cast_signed() + 1),
            }
        }
    }

    /// Tests, and perhaps stores, the block at `at`, for which both pointers must be valid. Returns the lanes that fail.
    pub unsafe fn test_block<V: Vector, E: Escape, const TEST: u8, const STORE: bool>(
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
            failing::<V, E, TEST>(block, mask)
        }
    }

    /// [`plain`] for a string of at least one block.
    unsafe fn plain_blocks<V: Vector, E: Escape, const TEST: u8, const STORE: bool>(
        src: &[u8],
        dst: *mut u8,
        mask: u8,
    ) -> bool {
        let (last, src) = (src.len() - V::WIDTH, src.as_ptr());
        let mut at = 0;
        // SAFETY: no block starts after `last`.
        unsafe {
            while last - at > 3 * V::WIDTH {
                if !four_blocks::<V, E, TEST, STORE>(src, at, at + 3 * V::WIDTH, dst, mask) {
                    return false;
                }
                at = last.min(at + 4 * V::WIDTH);
            }
            four_blocks::<V, E, TEST, STORE>(src, at, last, dst, mask)
        }
    }

    /// Tests, and perhaps stores, from the block at `at` to the one at `last`, which is at most three blocks on. Four
    /// overlapping blocks cover that with no branch on its length.
    pub unsafe fn four_blocks<V: Vector, E: Escape, const TEST: u8, const STORE: bool>(
        src: *const u8,
        at: usize,
        last: usize,
        dst: *mut u8,
        mask: u8,
    ) -> bool {
        let step = V::WIDTH.min(last - at);
        // SAFETY: no block starts before `at` or after `last`, and the caller vouches for those two.
        unsafe {
            test_block::<V, E, TEST, STORE>(src, at, dst, mask)
                | test_block::<V, E, TEST, STORE>(src, at + step, dst, mask)
                | test_block::<V, E, TEST, STORE>(src, last - step, dst, mask)
                | test_block::<V, E, TEST, STORE>(src, last, dst, mask)
                == 0
        }
    }

    pub unsafe fn plain<V: Vector, E: Escape, const TEST: u8, const STORE: bool>(
        src: &[u8],
        dst: *mut u8,
        mask: u8,
    ) -> bool {
        // SAFETY: the same contract, and the length is checked for each width.
        unsafe {
            if src.len() >= V::WIDTH {
                plain_blocks::<V, E, TEST, STORE>(src, dst, mask)
            } else if src.len() >= V::Narrow::WIDTH {
                plain_blocks::<V::Narrow, E, TEST, STORE>(src, dst, mask)
            } else {
                portable::plain::<E, TEST, STORE>(src, dst, mask)
            }
        }
    }

    /// Wide stores may run past the output so far, but only onto bytes that the input still to come will overwrite.
    pub unsafe fn escape<V: Vector, E: Escape>(mut src: &[u8], dst: *mut u8, mask: u8) -> usize {
        let mut written = 0;
        while src.len() > 2 * V::WIDTH {
            // SAFETY: over two blocks of input are left, and what is left of `dst` holds their output.
            let block = unsafe { V::escape_block::<E>(src.as_ptr(), dst.add(written), mask) };
            (src, written) = (&src[block.read..], written + block.written);
        }
        // SAFETY: what is left of `dst` holds the output for what is left of `src`.
        written + unsafe { V::escape_end::<E>(src, dst.add(written), mask) }
    }

    /// Unescapes the block at `done` if it has one whole escape of the compact format or none, which is quicker to see than
    /// where each of several starts. It must not start in an escape, and there must be over two blocks to read and to write.
    unsafe fn unescape_sparse_block<V: Vector, E: Escape, const STORE: bool>(
        src: &[u8],
        dst: *mut u8,
        mask: u8,
        done: &mut Progress,
    ) -> bool {
        // SAFETY: `store_without` needs one byte over two blocks on each side.
        unsafe {
            let from = src.as_ptr().add(done.read);
            let block = V::load(from).xor(mask);
            let leads = block.equal(E::LEAD);
            // A lead in the last lane fails this, as its pair has a bit past the block.
            if block.special::<E>(0) != (leads & leads.wrapping_neg()) * 0b11 {
                return false;
            }
            if STORE {
                block.store_without(first::<V>(leads), from, dst.add(done.written), mask);
            }
            *done += Progress { read: V::WIDTH, written: V::WIDTH - usize::from(leads != 0) };
            true
        }
    }

    /// Unescapes the block at `done`, unless it holds a terminator or a bad escape. `open` is 1 between blocks when the last
    /// one ended in the middle of an escape. There must be a block to read and to write, and with `ROOMY` over two.
    unsafe fn unescape_block<V: Vector, E: Escape, const STORE: bool, const ROOMY: bool>(
        src: &[u8],
        dst: *mut u8,
        mask: u8,
        done: &mut Progress,
        open: &mut u64,
    ) -> bool {
        // SAFETY: `pack` needs one block on each side, and `store_without` one byte over two.
        unsafe {
            let (from, out) = (src.as_ptr().add(done.read), dst.wrapping_add(done.written));
            let block = V::load(from).xor(mask);
            let lanes = u64::MAX >> (64 - V::WIDTH);
            let leads = leads::<E>(block.equal(E::LEAD), *open);
            let seconds = (leads << 1 | *open) & lanes;
            let (added, is_sound) = match E::ADDS_BEFORE {
                true => (leads, block.special::<E>(0) == leads | seconds),
                false => (seconds, seconds & !block.equal(E::ADDED) == 0),
            };
            if !is_sound {
                return false;
            }
            if STORE {
                if !E::ADDS_BEFORE && ROOMY && !V::PACKS_AT_ONCE && at_most_one(added) {
                    block.store_without(first::<V>(added), from, out, mask);
                } else {
                    V::pack(from, added, out, mask);
                }
            }
            done.read += V::WIDTH;
            done.written += V::WIDTH - added.count_ones() as usize;
            // Both tell the same. The count is ready sooner, since it does not wait for the last block's `leads`.
            *open = match E::ADDS_BEFORE {
                true => (*open ^ u64::from(block.special::<E>(0).count_ones())) & 1,
                false => leads >> (V::WIDTH - 1),
            };
            true
        }
    }

    /// Unescapes by whole blocks, for as long as it can.
    unsafe fn unescape_blocks<V: Vector, E: Escape, const STORE: bool>(
        src: &[u8],
        dst: *mut u8,
        room: usize,
        mask: u8,
    ) -> Progress {
        let (mut done, mut open) = (Progress::default(), 0);
        'blocks: loop {
            let ahead = (src.len() - done.read).min(room - done.written);
            // SAFETY: `ahead` bytes can be read and written, and a block writes no more than it reads. So over two
            // blocks are left on each side until `roomy_end`, and over one after the last block that starts before it.
            unsafe {
                let roomy_end = done.read + ahead.saturating_sub(2 * V::WIDTH);
                let mut is_dense = false;
                while done.read < roomy_end {
                    // Among many escapes, `open` comes at random, and so must not be the first to be tested.
                    if E::ADDS_BEFORE && !V::PACKS_AT_ONCE && !is_dense && open == 0 {
                        while unescape_sparse_block::<V, E, STORE>(src, dst, mask, &mut done) {
                            if done.read >= roomy_end {
                                continue 'blocks;
                            }
                        }
                    }
                    let before = done.written;
                    if !unescape_block::<V, E, STORE, true>(src, dst, mask, &mut done, &mut open) {
                        break 'blocks;
                    }
                    is_dense = done.written - before < V::WIDTH - 2;
                }
                if ahead < V::WIDTH || !unescape_block::<V, E, STORE, false>(src, dst, mask, &mut done, &mut open) {
                    break;
                }
            }
        }
        // Half an escape is given back. Its byte was written if that comes first.
        Progress {
            read: done.read - open as usize,
            written: done.written - if E::ADDS_BEFORE { 0 } else { open as usize },
        }
    }

    pub unsafe fn unescape<V: Vector, E: Escape, const STORE: bool>(
        src: &[u8],
        dst: *mut u8,
        room: usize,
        mask: u8,
    ) -> Progress {
        // SAFETY: the same contract, and each pass is given only what the ones before it left of `src` and `dst`.
        unsafe {
            let mut done = unescape_blocks::<V, E, STORE>(src, dst, room, mask);
            done += V::unescape_end::<E, STORE>(
                &src[done.read..],
                dst.wrapping_add(done.written),
                room - done.written,
                mask,
            );
            done += portable::unescape::<E, STORE>(
                &src[done.read..],
                dst.wrapping_add(done.written),
                room - done.written,
                mask,
            );
            done
        }
    }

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

    pub unsafe fn count<V: Vector, E: Escape>(mut src: &[u8], mask: u8) -> usize {
        let mut total = 0;
        while src.len() >= V::WIDTH {
            // SAFETY: a block is left.
            total += unsafe { V::load(src.as_ptr()).special::<E>(mask) }.count_ones() as usize;
            src = &src[V::WIDTH..];
        }
        while src.len() >= V::Narrow::WIDTH {
            // SAFETY: a narrow block is left.
            total += unsafe { V::Narrow::load(src.as_ptr()).special::<E>(mask) }.count_ones() as usize;
            src = &src[V::Narrow::WIDTH..];
        }
        total + portable::count::<E>(src, mask)
    }

    /// [`find`] for a string of at least one block.
    unsafe fn find_in_blocks<V: Vector, E: Escape>(src: &[u8], mask: u8) -> usize {
        let last = src.len() - V::WIDTH;
        let mut at = 0;
        loop {
            // SAFETY: no block starts after `last`.
            let found = unsafe { V::load(src.as_ptr().add(at)).special::<E>(mask) };
            if found != 0 || at == last {
                return at + first::<V>(found);
            }
            at = last.min(at + V::WIDTH);
        }
    }

    pub unsafe fn find<V: Vector, E: Escape>(src: &[u8], mask: u8) -> usize {
        // SAFETY: the length is checked for each width.
        unsafe {
            if src.len() >= V::WIDTH {
                find_in_blocks::<V, E>(src, mask)
            } else if src.len() >= V::Narrow::WIDTH {
                find_in_blocks::<V::Narrow, E>(src, mask)
            } else {
                portable::find::<E>(src, mask)
            }
        }
    }
);
