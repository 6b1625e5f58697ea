/// Writes the priority byte `index` of `bank`. This core takes only whole words there, so
/// interrupts are masked meanwhile: a handler could otherwise set a neighbour and lose it.
///
/// # Safety
///
/// That byte must exist, and `bank` must be aligned.
#[inline(always)]
pub(crate) unsafe fn store_priority(bank: usize, index: usize, priority: Priority) {
    let (address, shift) = (bank + index / 4 * 4, index % 4 * 8);
    let (others, own) = (!(0xFF << shift), (priority.0 as u32) << shift);
    #[cfg(all(target_arch = "arm", not(feature = "mock")))]
    let primask: u32;
    // SAFETY: the caller vouches for the address, and PRIMASK ends as it began.
    unsafe {
        #[cfg(all(target_arch = "arm", not(feature = "mock")))]
        core::arch::asm!("mrs {}, PRIMASK", "cpsid i", out(reg) primask, options(nostack, preserves_flags));
        store(address, (load::<u32>(address) & others) | own);
        #[cfg(all(target_arch = "arm", not(feature = "mock")))]
        core::arch::asm!("msr PRIMASK, {}", in(reg) primask, options(nostack, preserves_flags));
    }
}

/// Reads the priority byte `index` of `bank`, as part of its word.
///
/// # Safety
///
/// That byte must exist, and `bank` must be aligned.
#[inline(always)]
pub(crate) unsafe fn load_priority(bank: usize, index: usize) -> Priority {
    // SAFETY: the caller vouches for the address.
    let word: u32 = unsafe { load(bank + index / 4 * 4) };
    Priority((word >> (index % 4 * 8)) as u8)
}
