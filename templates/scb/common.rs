//! The system control block: system reset, and how exceptions are prioritised.
//!
//! These functions are the only typed way to write AIRCR, which ignores a write without its key.
//! What this chip's core lacks is not here.

use crate::access::{load, store};
use crate::nvic::processor;

const AIRCR: usize = 0xE000_ED0C;
const VECTKEY: u32 = 0x05FA << 16;
const SYSRESETREQ: u32 = 1 << 2;

/// Asks the chip to reset, and waits for it. The request changes no setting in AIRCR.
#[inline]
#[doc(alias("NVIC_SystemReset", "sys_reset", "SYSRESETREQ"))]
pub fn system_reset() -> ! {
    // Stores that are still on their way, to RAM that survives the reset, must arrive first.
    processor::finish_accesses();
    write_aircr(AIRCR_SETTINGS, SYSRESETREQ);
    processor::finish_accesses();
    #[cfg(feature = "mock")]
    crate::mock::processor::wait_for_reset();
    #[cfg(not(feature = "mock"))]
    loop {
        core::hint::spin_loop();
    }
}

/// Writes `bits` with the key, and the settings in `keep` as they are.
#[inline(always)]
fn write_aircr(keep: u32, bits: u32) {
    // SAFETY: every Cortex-M has this register, and it is a word wide.
    unsafe {
        let kept = if keep == 0 { 0 } else { load::<u32>(AIRCR) & keep };
        store(AIRCR, VECTKEY | kept | bits);
    }
}
