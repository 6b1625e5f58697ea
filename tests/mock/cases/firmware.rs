//! Uses each thing that the mock replaces.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    let peripherals = pac::Peripherals::take().unwrap();
    peripherals.UNIT0.ctrl().modify(|r| r.with_en(true));
    while pac::UNIT1.ctrl().read().level() == 0 {}
    pac::scb::system_reset()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    pac::scb::system_reset()
}
