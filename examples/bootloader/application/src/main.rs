//! Takes an interrupt through its own vector table, and drives the pins that the bootloader names.

#![no_std]
#![no_main]

use core::mem::MaybeUninit;

use panic_halt as _;
use s32k144_pac::{Interrupt, PORTD, PTD, interrupt, nvic, port, watchdog};

#[unsafe(link_section = ".handover.uninit")]
static mut HANDOVER: MaybeUninit<u32> = MaybeUninit::uninit();

#[cortex_m_rt::entry]
fn main() -> ! {
    // The gate stays shut on an emulator, where the pins work all the same.
    let _ = PORTD.clock_gate().enable();
    PORTD.pcr(0).modify(|r| r.with_mux(port::Mux::Gpio));
    // SAFETY: no critical section relies on this interrupt being masked.
    unsafe { nvic::enable(Interrupt::DMA0) };
    nvic::pend(Interrupt::DMA0);
    loop {
        watchdog::refresh();
    }
}

#[interrupt]
fn DMA0() {
    // SAFETY: the bootloader has written the word, and nothing writes it now.
    let pins = unsafe { (&raw const HANDOVER).read_volatile().assume_init() };
    PTD.pddr().write(|r| r.with_pdd(pins));
}
