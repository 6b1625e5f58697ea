//! Leaves a word, and much that `jump` must undo.

#![no_std]
#![no_main]

#[allow(dead_code, reason = "the application ends the run")]
mod host;

#[unsafe(link_section = ".shared.uninit")]
static mut SHARED: core::mem::MaybeUninit<u64> = core::mem::MaybeUninit::uninit();

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: nothing else uses the static, no handler can run, and the test supplies the application.
    unsafe {
        (&raw mut SHARED).cast::<u64>().write_volatile(0x1234_5678_9ABC_DEF0);
        cortex_m::interrupt::disable();
        // IRQ 0 and PendSV are pending, and SysTick runs.
        for (address, bits) in
            [(0xE000_E100_u32, 1), (0xE000_E200, 1), (0xE000_ED04, 1 << 28), (0xE000_E010, 3)]
        {
            (address as *mut u32).write_volatile(bits);
        }
        pac::startup::jump(pac::startup::images::APP)
    }
}
