//! Sends back what arrives on the evaluation board's USB serial port, at 9600 baud.

#![no_std]
#![no_main]

use drivers::clock;
use drivers::uart::Uart;
use panic_halt as _;
use s32k144_pac::{LPUART1, PCC, PORTC, pcc, port};

const RX: usize = 6;
const TX: usize = 7;

#[cortex_m_rt::entry]
fn main() -> ! {
    clock::init().expect("the board has an 8 MHz crystal");

    PCC.portc().modify(|r| r.with_cgc(true));
    for pin in [RX, TX] {
        PORTC.pcr(pin).modify(|r| r.with_mux(port::Mux::Alt2));
    }
    // A peripheral's clock is chosen while its gate is closed.
    PCC.lpuart1().modify(|r| r.with_pcs(pcc::Pcs::SystemOsc));
    PCC.lpuart1().modify(|r| r.with_cgc(true));

    let mut uart = Uart::new(LPUART1, clock::OSCILLATOR_HZ, 9600).expect("8 MHz gives 9600 baud");
    loop {
        let byte = uart.read().unwrap_or(b'?');
        uart.write(byte);
    }
}
