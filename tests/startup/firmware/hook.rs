//! With `skip-ram-fill`, an early hook fills RAM after power-on and keeps it over other resets.

#![no_std]
#![no_main]

mod host;

use core::mem::MaybeUninit;

use pac as _;

const RCM_SRS: usize = 0x4007_F008;
const POR_OR_LVD: u32 = 0x82;
const POISON: u32 = 0xA5A5_A5A5;

core::arch::global_asm!(
    ".section .text.__early_init, \"ax\"",
    ".global __early_init",
    ".thumb_func",
    "__early_init:",
    "ldr r0, ={srs}",
    "ldr r0, [r0]",
    "movs r1, #{cold}",
    "tst r0, r1",
    "beq 1f",
    "ldr r0, =__fill_ram",
    "bx r0",
    "1: bx lr",
    srs = const RCM_SRS,
    cold = const POR_OR_LVD,
);

static mut DATA: u32 = 7;
#[unsafe(link_section = ".sram_l.uninit")]
static mut RETAINED: MaybeUninit<u32> = MaybeUninit::uninit();

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: the emulator has all of these, and gives every byte of RAM a value.
    unsafe {
        let is_cold = (RCM_SRS as *const u32).read_volatile() & POR_OR_LVD != 0;
        let retained = (&raw const RETAINED).cast::<u32>().read_volatile();
        assert_eq!(retained, if is_cold { 0 } else { POISON });
        // The tables ran after the hook.
        assert_eq!((&raw const DATA).read_volatile(), 7);
    }
    host::pass()
}
