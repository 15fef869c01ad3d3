//! Choosing between two references without a branch.
//!
//! The optimiser turns a load or a store through a chosen pointer back into a branch, unless it loses sight of where
//! the pointer came from.

use core::hint::select_unpredictable as select;

inlined!(
    pub(super) fn pick_pointer<T>(condition: bool, yes: *mut T, no: *mut T) -> *mut T {
        #[allow(unused_mut, reason = "only some targets have assembly")]
        let mut picked = select(condition, yes, no);
        #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_pointer_width = "64", not(miri)))]
        // SAFETY: the assembly is a comment, so the pointer comes out as it went in.
        unsafe {
            core::arch::asm!("/* {0} */", inout(reg) picked, options(pure, readonly, nostack, preserves_flags));
        }
        picked
    }

    pub(crate) fn pick_slice<'a>(condition: bool, yes: &'a [u8], no: &'a [u8]) -> &'a [u8] {
        let start = pick_pointer(condition, yes.as_ptr().cast_mut(), no.as_ptr().cast_mut());
        // SAFETY: the start and the length are those of the same slice.
        unsafe { core::slice::from_raw_parts(start, select(condition, yes.len(), no.len())) }
    }

    /// What `option` holds, or else `other`.
    pub(crate) fn some_or<'a, T>(option: &'a Option<T>, other: &'a T) -> &'a T {
        let (held, other) = (option.as_slice().as_ptr().cast_mut(), core::ptr::from_ref(other).cast_mut());
        // SAFETY: `held` is picked only if the slice has its one element.
        unsafe { &*pick_pointer(option.is_some(), held, other) }
    }
);
