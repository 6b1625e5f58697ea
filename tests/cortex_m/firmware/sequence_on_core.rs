//! Runs the sequence on the emulated core.
#![no_std]
#![no_main]

mod common;
mod sequence;

use cortex_m_semihosting::{debug, hprint};

#[cortex_m_rt::entry]
fn main() -> ! {
    cortex_m::interrupt::disable();
    // SAFETY: interrupts are masked for good.
    unsafe { sequence::run(common::read, common::write, |text| hprint!("{}", text)) };
    common::finish(debug::EXIT_SUCCESS)
}
