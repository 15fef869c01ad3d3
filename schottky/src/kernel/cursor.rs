//! Writing into a buffer that may be uninitialised, behind a safe interface.

use super::{
    Backend, Escape, EscapeZero, Number, SOURCE_PLAIN, backend, count, count_special,
    moves::{load, store},
    pick::pick_pointer,
    plain, portable, short,
};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{hint::select_unpredictable as select, marker::PhantomData, mem::MaybeUninit, slice};

/// Appends to a buffer, and unless a method says so, never touches a byte past the last one appended.
///
/// Callers measure first, so running out of room is a bug in a layout. Every write checks all the same, and panics,
/// since a user's `via` conversion could give a longer value the second time.
pub(crate) struct Cursor<'a> {
    /// Valid for `capacity` bytes, of which the first `len` are initialised.
    start: *mut u8,
    len: usize,
    capacity: usize,
    /// True only if the CPU has them. It is a constant once inlined, and spares each number a test of the CPU.
    has_masked_stores: bool,
    buffer: PhantomData<&'a mut [u8]>,
}

#[cold]
#[inline(never)]
pub(crate) fn overflow() -> ! {
    panic!("a key grew between being measured and being written; a `via` conversion must give the same value each time")
}

impl<'a> Cursor<'a> {
    inlined!(
        pub fn new(buffer: &'a mut [u8]) -> Self {
            Self { start: buffer.as_mut_ptr(), capacity: buffer.len(), ..Self::uninit(&mut []) }
        }

        pub fn uninit(buffer: &'a mut [MaybeUninit<u8>]) -> Self {
            let (start, capacity) = (buffer.as_mut_ptr().cast(), buffer.len());
            Self { start, len: 0, capacity, has_masked_stores: false, buffer: PhantomData }
        }

        /// A cursor that stores each number in one masked move, if the CPU can.
        pub fn with_masked_stores(buffer: &'a mut [u8]) -> Option<Self> {
            short::has_masked_stores().then(|| Self { has_masked_stores: true, ..Self::new(buffer) })
        }

        /// Lets `write` fill the spare capacity of `vec`, and keeps what it wrote if it gives the cursor back.
        #[cfg(feature = "alloc")]
        pub fn append(vec: &mut Vec<u8>, write: impl FnOnce(Cursor<'_>) -> Option<Cursor<'_>>) -> bool {
            let cursor = Cursor::uninit(vec.spare_capacity_mut());
            let start = cursor.start;
            let Some(cursor) = write(cursor) else { return false };
            assert!(cursor.start == start);
            let len = cursor.len;
            // SAFETY: it is still the same cursor, and so it has initialised `len` bytes of the spare capacity.
            unsafe { vec.set_len(vec.len() + len) };
            true
        }

        /// Like [`Self::append`], for the next chunk of `buffer`.
        #[cfg(feature = "bytes")]
        pub fn put(
            buffer: &mut impl bytes::BufMut,
            write: impl FnOnce(Cursor<'_>) -> Option<Cursor<'_>>,
        ) -> Option<usize> {
            // SAFETY: a cursor stores only initialised bytes, so it de-initialises none of the chunk's.
            let cursor = Cursor::uninit(unsafe { buffer.chunk_mut().as_uninit_slice_mut() });
            let start = cursor.start;
            let cursor = write(cursor)?;
            assert!(cursor.start == start);
            let len = cursor.len;
            // SAFETY: it is still the same cursor, and so it has initialised `len` bytes of the chunk.
            unsafe { buffer.advance_mut(len) };
            Some(len)
        }

        /// How many more bytes there is room for.
        #[cfg(feature = "bytes")]
        pub fn room(&self) -> usize {
            self.capacity - self.len
        }

        pub fn len(&self) -> usize {
            self.len
        }

        pub fn has_room(&self, len: usize) -> bool {
            // SAFETY: the type's invariant. The bound keeps the sum below from wrapping.
            unsafe { core::hint::assert_unchecked(self.len <= self.capacity && self.capacity <= isize::MAX as usize) };
            len <= isize::MAX as usize && self.len + len <= self.capacity
        }

        pub fn into_written(self) -> &'a [u8] {
            // SAFETY: these bytes are initialised, and the cursor had the only access to them for `'a`.
            unsafe { slice::from_raw_parts(self.start, self.len) }
        }

        /// The end of what is written, checked to be valid for `len` more bytes.
        fn room_for(&mut self, len: usize) -> *mut u8 {
            if !self.has_room(len) {
                overflow();
            }
            // SAFETY: `self.len` is within the buffer.
            unsafe { self.start.add(self.len) }
        }

        pub fn push<const N: usize>(&mut self, bytes: [u8; N]) {
            // SAFETY: there is room.
            unsafe { store(bytes, self.room_for(N)) };
            self.len += N;
        }

        /// Forgets the last `len` bytes, so that they can be pushed again.
        pub fn back_up(&mut self, len: usize) {
            assert!(len <= self.len);
            self.len -= len;
        }

        /// Pushes `bytes` if `wanted`, without a branch.
        pub fn push_if<const N: usize>(&mut self, wanted: bool, bytes: [u8; N]) {
            let len = select(wanted, N, 0);
            let mut discarded = MaybeUninit::<[u8; N]>::uninit();
            let target = pick_pointer(wanted, self.room_for(len), discarded.as_mut_ptr().cast());
            // SAFETY: either target has room for `N` bytes.
            unsafe { store(bytes, target) };
            self.len += len;
        }

        /// Pushes `number`, with no branch on its length.
        pub fn push_number(&mut self, number: Number) {
            assert!(number.body_len <= number.most && number.most <= 8);
            let dst = self.room_for(1 + number.body_len);
            // SAFETY: there is room, the body's length is checked, and either test shows that the CPU has masked stores.
            unsafe {
                if self.has_masked_stores || short::masked_stores_known() {
                    short::store_end(number.body_last, number.body_len, dst.add(1 + number.body_len));
                    dst.write(number.head);
                } else {
                    number.store_in_pieces(dst);
                }
            }
            self.len += 1 + number.body_len;
        }

        /// Like [`Self::push_number`] in two plain stores, which may write over the eight bytes that follow.
        pub fn push_number_loosely(&mut self, Number { head, body_first, body_len, .. }: Number) {
            assert!(body_len <= 8);
            let dst = self.room_for(1 + 8);
            // SAFETY: there is room for the head and a word.
            unsafe {
                dst.write(head);
                store(body_first.to_be(), dst.add(1));
            }
            self.len += 1 + body_len;
        }

        /// Pushes `bytes` as they are. Those of a usual key's length take no branch on it.
        pub fn push_key(&mut self, bytes: &[u8]) {
            let (src, dst, last) = (bytes.as_ptr(), self.room_for(bytes.len()), bytes.len().wrapping_sub(16));
            // SAFETY: there is room, `bytes` lies elsewhere, and no move of 16 starts after `last`.
            unsafe {
                if last <= 48 {
                    for at in [0, last.min(16), last - last.min(16), last] {
                        store(load::<u128>(src.add(at)), dst.add(at));
                    }
                } else {
                    dst.copy_from_nonoverlapping(src, bytes.len());
                }
            }
            self.len += bytes.len();
        }
    );

    /// Pushes `bytes` xor `mask`.
    #[inline]
    pub fn push_masked(&mut self, bytes: &[u8], mask: u8) {
        let dst = self.room_for(bytes.len());
        // SAFETY: there is room, and the buffer is borrowed exclusively, so `bytes` lies elsewhere.
        unsafe {
            if mask == 0 {
                dst.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            } else {
                complement(bytes, dst);
            }
        }
        self.len += bytes.len();
    }

    inlined!(
        /// Format 1's [`Self::push_escaped`] for a few bytes in registers, which a kernel would have to wait to load.
        pub fn push_array_escaped<const N: usize>(&mut self, bytes: [u8; N], mask: u8) {
            let (dst, room) = (self.room_for(N), self.capacity - self.len);
            // SAFETY: there is room for the worst case, or else `escape_checked` is told how much there is.
            self.len += unsafe {
                if N <= 16 && 2 * N <= room {
                    portable::escape::<EscapeZero>(&{ bytes }, dst, mask)
                } else {
                    escape_checked::<EscapeZero>(&{ bytes }, dst, room, mask)
                }
            };
        }

        /// Pushes `bytes` masked if they hold no zero, and says whether it did. If not, as many bytes must be pushed
        /// some other way, since some may have been written.
        pub fn push_plain(&mut self, bytes: &[u8], mask: u8) -> bool {
            // SAFETY: there is room.
            let is_plain = unsafe { plain::<EscapeZero, SOURCE_PLAIN, true>(bytes, self.room_for(bytes.len()), mask) };
            if is_plain {
                self.len += bytes.len();
            }
            is_plain
        }

        /// Pushes `bytes` escaped and masked, with no terminator.
        pub fn push_escaped<E: Escape>(&mut self, bytes: &[u8], mask: u8) {
            self.push_escaped_if::<E>(true, bytes, mask);
        }

        /// [`Self::push_escaped`] if `wanted`, with no branch as long as unwanted bytes are at most eight, and plain.
        pub fn push_escaped_if<E: Escape>(&mut self, wanted: bool, bytes: &[u8], mask: u8) {
            let mut discarded = MaybeUninit::<[u8; 8]>::uninit();
            let len = select(wanted, bytes.len(), 0);
            if bytes.len() - len > size_of_val(&discarded) {
                return;
            }
            let end = self.room_for(len);
            // SAFETY: either target has room for the plain copy, and `escape_checked` is told how much there is in all.
            self.len += unsafe {
                if plain::<E, SOURCE_PLAIN, true>(bytes, select(wanted, end, discarded.as_mut_ptr().cast()), mask) {
                    len
                } else {
                    escape_checked::<E>(&bytes[..len], end, self.capacity - self.len, mask)
                }
            };
        }

        /// Escapes as format 1 does and masks, in place, all that was pushed since the length was `from`.
        pub fn escape_since(&mut self, from: usize, mask: u8) {
            assert!(from <= self.len);
            // SAFETY: the bytes from `from` to `len` are initialised, and the buffer goes on to `capacity`.
            self.len =
                from + unsafe { escape_in_place(self.start.add(from), self.len - from, self.capacity - from, mask) };
        }
    );
}

/// `dst` must be valid for `src.len()` bytes.
unsafe fn complement(src: &[u8], dst: *mut u8) {
    // SAFETY: the same contract.
    unsafe { backend::complement(Backend::best(), src, dst) }
}

/// `dst` must be valid for `room` bytes.
unsafe fn escape_checked<E: Escape>(src: &[u8], dst: *mut u8, room: usize, mask: u8) -> usize {
    if room / 2 < src.len() && room < src.len() + count_special::<E>(src, 0) {
        overflow();
    }
    // SAFETY: there is room for the worst case, or for the counted one.
    unsafe { backend::escape::<E>(Backend::best(), src, dst, mask) }
}

/// `start` must be valid for `room` bytes, of which the first `len` are initialised.
unsafe fn escape_in_place(start: *mut u8, len: usize, room: usize, mask: u8) -> usize {
    const CHUNK: usize = 512;
    let mut spare = MaybeUninit::<[u8; CHUNK]>::uninit();
    let spare = spare.as_mut_ptr().cast::<u8>();
    // SAFETY: each chunk is copied aside before its place is written to. Chunks go from last to first, and each one's
    // output starts no earlier than its input did, so no byte is overwritten before it is read. The outputs add up to
    // `total`, which is checked against `room`.
    unsafe {
        let set_aside = |from: usize, len: usize| {
            spare.copy_from_nonoverlapping(start.add(from), len);
            slice::from_raw_parts(spare, len)
        };
        if len <= CHUNK {
            return escape_checked::<EscapeZero>(set_aside(0, len), start, room, mask);
        }
        let total = len + count(slice::from_raw_parts(start, len), 0);
        if total > room {
            overflow();
        }
        let mut output = total;
        for from in (0..len).step_by(CHUNK).rev() {
            let chunk = set_aside(from, CHUNK.min(len - from));
            output -= chunk.len() + count(chunk, 0);
            backend::escape::<EscapeZero>(Backend::best(), chunk, start.add(output), mask);
        }
        total
    }
}
