#![no_std]
#![no_main]

// The crate brings the vector table, the memory map and the start-up code.
use pac as _;
use panic_halt as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        cortex_m::asm::wfi();
    }
}
