//! Blinks the red LED of the S32K118 evaluation board, on the 48 MHz clock of reset.

#![no_std]
#![no_main]

use panic_halt as _;
use s32k118_pac::{PCC, PORTD, PTD, S32_SYSTICK, port};

const RED: usize = 16;
const CORE_HZ: u32 = 48_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    PCC.portd().modify(|r| r.with_cgc(true));
    PORTD.pcr(RED).modify(|r| r.with_mux(port::Mux::Gpio));
    PTD.pddr().modify(|r| r.with_pdd(r.pdd() | (1 << RED)));

    // SysTick wraps ten times a second.
    S32_SYSTICK.rvr().write(|r| r.with_reload(CORE_HZ / 10 - 1));
    S32_SYSTICK.cvr().write(|r| r.with_current(0));
    S32_SYSTICK.csr().write(|r| r.with_clksource(true).with_enable(true));
    loop {
        PTD.ptor().write(|r| r.with_ptto(1 << RED));
        for _ in 0..5 {
            while !S32_SYSTICK.csr().read().countflag() {}
        }
    }
}
