//! Runs the S32K144 at 80 MHz from its PLL, and blinks the evaluation board's blue LED.

#![no_std]
#![no_main]

use drivers::clock;
use panic_halt as _;
use s32k144_pac::{PCC, PORTD, PTD, S32_SYSTICK, port};

const BLUE: usize = 0;

#[cortex_m_rt::entry]
fn main() -> ! {
    clock::init().expect("the board has an 8 MHz crystal");

    PCC.portd().modify(|r| r.with_cgc(true));
    PORTD.pcr(BLUE).modify(|r| r.with_mux(port::Mux::Gpio));
    PTD.pddr().modify(|r| r.with_pdd(r.pdd() | (1 << BLUE)));

    // SysTick wraps ten times a second.
    S32_SYSTICK.rvr().write(|r| r.with_reload(clock::CORE_HZ / 10 - 1));
    S32_SYSTICK.cvr().write(|r| r.with_current(0));
    S32_SYSTICK.csr().write(|r| r.with_clksource(true).with_enable(true));
    loop {
        PTD.ptor().write(|r| r.with_ptto(1 << BLUE));
        for _ in 0..5 {
            while !S32_SYSTICK.csr().read().countflag() {}
        }
    }
}
