const IABR: usize = 0xE000_E300;

/// Whether the interrupt's handler is running, or was preempted (IABR).
#[inline]
#[doc(alias("NVIC_GetActive", "IABR"))]
pub fn is_active(interrupt: Interrupt) -> bool {
    read_bit(IABR, interrupt)
}
