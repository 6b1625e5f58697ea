//! A function in RAM that uses each kind of accessor which takes no closure.

#![no_std]
#![no_main]

use pac::{FTFC, Flags, PORTD, SCG, ftfc, port, scg};

#[unsafe(link_section = ".ramfunc")]
#[inline(never)]
fn launch(index: usize, byte: u8) -> bool {
    FTFC.fstat().clear_flags(ftfc::Fstat::ACCERR | ftfc::Fstat::FPVIOL);
    FTFC.fstat().clear_flags(Flags::set_in(FTFC.fstat().read()));
    FTFC.fstat().clear_flags(Flags::from_bits(0x10));
    FTFC.fccob(index).write_value(ftfc::Fccob::from_bits(byte));
    let pcr = pac::register::without_effects(PORTD.pcr(index).read());
    PORTD.pcr(index).write_value(pcr.with_mux(port::Mux::Gpio));
    FTFC.fstat().write(
        #[inline(always)]
        |r| r.with_ccif(true),
    );
    while !FTFC.fstat().read().ccif() {}
    // CALL
    matches!(SCG.rccr().read().scs(), scg::Scs::SystemPll)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        launch(core::hint::black_box(1), in_flash());
    }
}

#[inline(never)]
fn in_flash() -> u8 {
    core::hint::black_box(7)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
