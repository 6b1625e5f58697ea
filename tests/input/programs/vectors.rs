//! Firmware with a handler for both interrupts of the case `interrupt-only-peripheral`.
#![no_std]
#![no_main]

use pac::interrupt;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    panic!("this program is only linked")
}

#[interrupt]
fn KILN() {
    pac::KILN.run().modify(|r| r.with_go(true));
}

#[interrupt]
fn BELL() {
    pac::KILN.run().modify(|r| r.with_go(false));
}
