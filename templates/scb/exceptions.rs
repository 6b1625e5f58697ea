/// Where the priority byte of exception 0 would be. SHPR1 begins with that of exception 4.
const SHPR: usize = 0xE000_ED18 - 4;

/// Sets a system exception's priority, and leaves every other as it is.
///
/// # Safety
///
/// This can break a critical section that relies on priorities, as RTIC's do.
#[inline]
#[doc(alias = "SHPR")]
pub unsafe fn set_priority(exception: Exception, priority: crate::nvic::Priority) {
    // SAFETY: `Exception` lists only those for which this core has a priority byte.
    unsafe { crate::nvic::store_priority(SHPR, exception as usize, priority) }
}

/// A system exception's priority.
#[inline]
pub fn priority(exception: Exception) -> crate::nvic::Priority {
    // SAFETY: `Exception` lists only those for which this core has a priority byte.
    unsafe { crate::nvic::load_priority(SHPR, exception as usize) }
}
