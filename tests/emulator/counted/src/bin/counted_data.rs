//! cortex-m-rt copies 4 KiB of `.data`, and does little else.

#![no_std]
#![no_main]

static mut MEMORY: [u32; counted::WORDS] = [1; counted::WORDS];

#[cortex_m_rt::entry]
fn main() -> ! {
    core::hint::black_box(&raw mut MEMORY);
    counted::sleep()
}
