//! Loads and stores at any alignment. [`Pod`] vouches for the type, which leaves only the length to the caller.

use bytemuck::Pod;

inlined!(
    /// `src` must be valid for reading the size of `T`.
    pub unsafe fn load<T: Pod>(src: *const u8) -> T {
        // SAFETY: the caller vouches for that many bytes.
        bytemuck::pod_read_unaligned(unsafe { core::slice::from_raw_parts(src, size_of::<T>()) })
    }

    /// `dst` must be valid for writing the size of `T`. It need not be initialised.
    pub unsafe fn store<T: Pod>(value: T, dst: *mut u8) {
        // SAFETY: the caller vouches for that many bytes, and `value` is a local, so it lies elsewhere.
        unsafe { dst.copy_from_nonoverlapping(bytemuck::bytes_of(&value).as_ptr(), size_of::<T>()) }
    }
);
