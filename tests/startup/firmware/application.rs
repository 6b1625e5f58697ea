//! Finds the bootloader's word, and the core as after a reset.

#![no_std]
#![no_main]

mod host;

use pac as _;

#[unsafe(link_section = ".shared.uninit")]
static mut SHARED: core::mem::MaybeUninit<u64> = core::mem::MaybeUninit::uninit();

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: the bootloader has written the static, and the others are the core's registers.
    unsafe {
        assert!((&raw const SHARED).cast::<u64>().read_volatile() == 0x1234_5678_9ABC_DEF0);
        assert!((0xE000_ED08 as *const usize).read_volatile() == pac::startup::images::APP);
        assert!((0xE000_E010 as *const u32).read_volatile() & 3 == 0);
    }
    assert!(cortex_m::register::primask::read().is_active());
    host::pass()
}

#[cortex_m_rt::exception]
unsafe fn DefaultHandler(number: i16) {
    panic!("{number} was still pending");
}
