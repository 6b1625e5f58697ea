//! Sends back what LPUART_6 receives on PTA15, through PTA16, at 115,200 baud.

#![no_std]
#![no_main]

use panic_halt as _;
use s32k344_pac::{LPUART_6, SIUL2, VIRT_WRAPPER, lpuart};

/// Half the 48 MHz of reset, as in Renode's model. No source confirms it for the chip.
const UART_HZ: u32 = 24_000_000;
const PTA15: usize = 15;
const PTA16: usize = 16;
const LPUART6_RX: usize = 193;

#[cortex_m_rt::entry]
fn main() -> ! {
    // NXP's drivers for the S32K3 call this gate SIUL2's clock.
    VIRT_WRAPPER.clock_gate().enable().expect("the clock runs");
    // An output is chosen at its pad, and an input at its peripheral.
    SIUL2.mscr(PTA16).write_zeroed(|r| r.with_sss(5).with_obe(true));
    SIUL2.mscr(PTA15).write_zeroed(|r| r.with_ibe(true));
    SIUL2.imcr(LPUART6_RX).write_zeroed(|r| r.with_sss(2));

    let uart = LPUART_6;
    uart.clock_gate().enable().expect("the clock runs");
    uart.baud().modify(|r| r.with_osr(15).with_sbr((UART_HZ / 16 / 115_200) as u16));
    uart.ctrl().modify(|r| r.with_te(true).with_re(true));
    loop {
        // After an overrun, nothing more is received until its flag is cleared.
        while !uart.stat().read().rdrf() {
            uart.stat().clear(lpuart::Stat::OR);
        }
        let byte = uart.data().read().data();
        while !uart.stat().read().tdre() {}
        uart.data().write(|r| r.with_data(byte));
    }
}
