/// Writes the priority byte `index` of `bank`.
///
/// # Safety
///
/// That byte must exist.
#[inline(always)]
pub(crate) unsafe fn store_priority(bank: usize, index: usize, priority: Priority) {
    // SAFETY: the caller vouches for the address, and this core allows byte access to it.
    unsafe { store(bank + index, priority.0) }
}

/// Reads the priority byte `index` of `bank`.
///
/// # Safety
///
/// That byte must exist.
#[inline(always)]
pub(crate) unsafe fn load_priority(bank: usize, index: usize) -> Priority {
    // SAFETY: the caller vouches for the address, and this core allows byte access to it.
    Priority(unsafe { load(bank + index) })
}
