//! cortex-m-rt zeroes 4 KiB of `.bss`, and does little else.

#![no_std]
#![no_main]

static mut MEMORY: [u32; counted::WORDS] = [0; counted::WORDS];

#[cortex_m_rt::entry]
fn main() -> ! {
    core::hint::black_box(&raw mut MEMORY);
    counted::sleep()
}
