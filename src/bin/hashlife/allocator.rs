//! Keeping memory that was freed from counting against the cap.

/// Makes the C library give large blocks back to the system as soon as they are freed.
///
/// Left alone, glibc learns to keep blocks of up to 32 MiB, and twice that at the top of each
/// thread's heap. The frames of an animation are smaller than this limit, and are still reused.
pub fn release_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::c_int;

        const M_TRIM_THRESHOLD: c_int = -1;
        const M_MMAP_THRESHOLD: c_int = -3;
        const LARGE: c_int = 4 << 20;
        // SAFETY: this is the signature in `malloc.h`, and the call refuses any bad argument.
        unsafe extern "C" {
            safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        mallopt(M_MMAP_THRESHOLD, LARGE);
        mallopt(M_TRIM_THRESHOLD, LARGE);
    }
}
