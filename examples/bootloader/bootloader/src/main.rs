//! Leaves a word for the application, starts the watchdog, and starts the application.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use panic_halt as _;
use s32k144_pac::startup::{images, jump};
use s32k144_pac::watchdog::{self, Clock, Config};

/// The only static of its section, so it lies at the same address in both programs.
#[unsafe(link_section = ".handover.uninit")]
static mut HANDOVER: MaybeUninit<u32> = MaybeUninit::uninit();

const BLUE_LED: u32 = 1 << 0;
const ERASED: u32 = 0xFFFF_FFFF;

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: nothing else uses the static. A whole word is written, as unfilled RAM needs.
    unsafe { (&raw mut HANDOVER).write_volatile(MaybeUninit::new(BLUE_LED)) };
    // An application is better started without a watchdog than not at all.
    let _ = watchdog::configure(Config::new(Clock::Lpo, 64_000));

    // SAFETY: the address is in flash, and aligned.
    let entry = unsafe { (images::APPLICATION as *const u32).add(1).read_volatile() };
    // A real bootloader also checks a signature, and waits for an update if that is wrong.
    assert!(entry != ERASED, "there is no application");
    // SAFETY: the application lies there, and this is no handler.
    unsafe { jump(images::APPLICATION) }
}
