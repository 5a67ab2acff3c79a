//! Zeroed address space that takes real memory only where it is touched.

use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use memmap2::{MmapMut, MmapOptions};

const HUGE_PAGE: usize = 2 << 20;
/// The start is in small pages, so that a small job does not pay for clearing a huge one.
const SMALL_START: usize = 1 << 20;

/// Room for `capacity` values of a type for which all-zero bytes are valid.
pub(super) struct Pages<T> {
    map: MmapMut,
    start: NonNull<u8>,
    capacity: usize,
    huge: bool,
    values: PhantomData<T>,
}

// SAFETY: it owns the mapping that `start` points into, and hands out only raw pointers.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Pages<T> {
    pub fn new(capacity: usize, huge: bool) -> io::Result<Self> {
        let bytes = capacity.checked_mul(size_of::<T>()).and_then(|b| b.checked_add(2 * HUGE_PAGE));
        let bytes = bytes.ok_or(io::ErrorKind::OutOfMemory)?;
        let mut map = MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?;
        let skipped = (map.as_ptr().addr() + SMALL_START).wrapping_neg() % HUGE_PAGE;
        let start = NonNull::from(&mut map[skipped..]).cast();
        #[cfg(target_os = "linux")]
        {
            use memmap2::Advice::{HugePage, NoHugePage};
            let small = if huge { skipped + SMALL_START } else { bytes };
            // Only advice: everything works where it is refused.
            let _ = map.advise_range(NoHugePage, 0, small);
            let _ = map.advise_range(HugePage, small, bytes - small);
        }
        Ok(Self { map, start, capacity, huge, values: PhantomData })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The first `count` values.
    #[inline(always)]
    pub fn first(&self, count: usize) -> View<'_, T> {
        View { start: self.start.cast(), count: count.min(self.capacity), pages: PhantomData }
    }

    #[inline(always)]
    pub fn all(&self) -> View<'_, T> {
        self.first(self.capacity)
    }

    /// The real memory that the first `count` values can take.
    pub fn resident(&self, count: usize) -> u64 {
        let bytes = count * size_of::<T>();
        let rounded = match bytes.checked_sub(SMALL_START) {
            Some(rest) if self.huge => SMALL_START + rest.next_multiple_of(HUGE_PAGE),
            // The largest small page in use on any system.
            _ => bytes.next_multiple_of(64 << 10),
        };
        rounded as u64
    }

    /// Makes some values resident without changing them, and says if it could.
    pub fn touch(&self, values: Range<usize>) -> bool {
        let from = self.all().address(values.start).addr() - self.map.as_ptr().addr();
        let bytes = values.len() * size_of::<T>();
        #[cfg(target_os = "linux")]
        return self.map.advise_range(memmap2::Advice::PopulateWrite, from, bytes).is_ok();
        #[cfg(not(target_os = "linux"))]
        return (from, bytes) == (0, 0);
    }

    /// Gives the memory past the first `count` values back to the system, and says if it could.
    ///
    /// # Safety
    /// Nobody may use those values, which are lost.
    pub unsafe fn release_after(&self, count: usize) -> bool {
        let from =
            self.start.addr().get() - self.map.as_ptr().addr() + self.resident(count) as usize;
        #[cfg(target_os = "linux")]
        {
            let (advice, length) = (memmap2::UncheckedAdvice::DontNeed, self.map.len() - from);
            // SAFETY: the caller vouches that the range is unused.
            unsafe { self.map.unchecked_advise_range(advice, from, length).is_ok() }
        }
        #[cfg(not(target_os = "linux"))]
        {
            from >= self.map.len()
        }
    }
}

/// Where some values are. A hot loop takes a copy, which stays in registers.
pub(super) struct View<'a, T> {
    start: NonNull<T>,
    count: usize,
    pages: PhantomData<&'a Pages<T>>,
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

// SAFETY: it stands for a shared reference to the pages.
unsafe impl<T: Sync> Send for View<'_, T> {}

impl<T> View<'_, T> {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.count
    }

    /// The address of a value. Panics past the last.
    #[inline(always)]
    pub fn at(self, index: usize) -> *mut T {
        assert!(index < self.count);
        self.address(index)
    }

    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        prefetch(self.address(index));
        if !size_of::<T>().is_power_of_two() {
            // It may straddle two cache lines.
            prefetch(self.address(index + 1).cast::<u8>().wrapping_sub(1));
        }
    }

    #[inline(always)]
    fn address(self, index: usize) -> *mut T {
        self.start.as_ptr().wrapping_add(index)
    }
}

#[inline(always)]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect on the program, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
