//! What the counted programs share.

#![no_std]

pub const WORDS: usize = 4096 / 4;

/// Ends the run.
pub fn sleep() -> ! {
    loop {
        // SAFETY: this only waits.
        unsafe { core::arch::asm!("wfi") };
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
