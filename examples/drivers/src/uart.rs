//! A polling driver for any LPUART: 8 data bits, no parity, 1 stop bit.

use s32k144_pac::lpuart::{Lpuart, Osr, Stat};

const SAMPLES_PER_BIT: u32 = 16;
const LARGEST_DIVIDER: u32 = 0x1FFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The clock cannot give the baud rate within 2%.
    BaudRate,
    /// A byte was lost, because the one before it had not been read.
    Overrun,
    /// A byte had no stop bit, and was dropped.
    Framing,
}

pub struct Uart(Lpuart);

impl Uart {
    /// Starts an LPUART whose clock and pins are already set up.
    pub fn new(lpuart: Lpuart, clock_hz: u32, baud: u32) -> Result<Self, Error> {
        let divider = divider(clock_hz, baud).ok_or(Error::BaudRate)?;
        // The baud rate may change only while the transmitter and the receiver are off.
        lpuart.ctrl().write(|r| r.with_te(false).with_re(false));
        lpuart.baud().write(|r| r.with_osr(Osr::Ratio16).with_sbr(divider));
        lpuart.ctrl().write(|r| r.with_te(true).with_re(true));
        Ok(Self(lpuart))
    }

    /// Waits for room, and sends a byte.
    pub fn write(&mut self, byte: u8) {
        while !self.0.stat().read().tdre() {}
        self.0.data().write(|r| r.with_data(byte.into()));
    }

    /// Waits for a byte. An error is reported once, and clears only its own flag.
    pub fn read(&mut self) -> Result<u8, Error> {
        loop {
            let stat = self.0.stat().read();
            if stat.or() {
                self.0.stat().clear(Stat::OR);
                return Err(Error::Overrun);
            }
            if stat.rdrf() {
                let byte = self.0.data().read().data() as u8;
                if stat.fe() {
                    self.0.stat().clear(Stat::FE);
                    return Err(Error::Framing);
                }
                return Ok(byte);
            }
        }
    }
}

fn divider(clock_hz: u32, baud: u32) -> Option<u16> {
    let sample_hz = baud.checked_mul(SAMPLES_PER_BIT)?;
    let divider = clock_hz.checked_add(sample_hz / 2)?.checked_div(sample_hz)?;
    let is_close = (divider * sample_hz).abs_diff(clock_hz) <= clock_hz / 50;
    (is_close && (1..=LARGEST_DIVIDER).contains(&divider)).then_some(divider as u16)
}
