//! What differs from one board or bus to the next. `main.rs` names the interrupts' handlers.

use pac::Interrupt;
use pac::can::Can;
use pac::fxosc::GmSel;
use pac::lpuart::Lpuart;

use crate::can::Filter;
use crate::clock::{AIPS_PLAT_HZ, AIPS_SLOW_HZ};
use crate::pin::Pin;

pub const CRYSTAL_HZ: u32 = 16_000_000;
/// The oscillator's gain, which the crystal's data sheet decides.
pub const CRYSTAL_GAIN: GmSel = GmSel::X0p7016;

pub const CAN: Can = pac::CAN_0;
pub const CAN_RX: Pin = Pin::find("PTA6", CAN_NAME, "RX");
pub const CAN_TX: Pin = Pin::find("PTA7", CAN_NAME, "TX");
pub const CAN_BIT_RATE: u32 = 500_000;
/// The frames to forward: standard identifiers 0x100 to 0x1FF, and all extended ones.
pub const CAN_FILTERS: &[Filter] = &[Filter::standard(0x100, 0x700), Filter::extended(0, 0)];

pub const UART: Lpuart = pac::LPUART_6;
pub const UART_TX: Pin = Pin::find("PTA16", UART_NAME, "TX_O");
pub const UART_BAUD: u32 = 1_000_000;
/// Channels below 16 take the requests of DMAMUX_0, and the others those of DMAMUX_1.
pub const UART_DMA_CHANNEL: usize = 16;

// The rest follows from the choices above.

/// The interrupt of mailboxes 0 to 31, and so of the FIFO.
pub const CAN_INTERRUPT: Interrupt = CAN.interrupts()[1];
pub const UART_DMA_INTERRUPT: Interrupt = pac::TCD.interrupts()[UART_DMA_CHANNEL];
pub const UART_CLOCK_HZ: u32 = match UART {
    pac::LPUART_0 | pac::LPUART_8 => AIPS_PLAT_HZ,
    _ => AIPS_SLOW_HZ,
};

/// An instance's name in the table of pins.
macro_rules! name_of {
    ($instance:ident among $($name:ident)*) => {
        match $instance {
            $(pac::$name => stringify!($name),)*
            _ => panic!("`clock::init` starts no clock for this instance"),
        }
    };
}

const CAN_NAME: &str = name_of!(CAN among CAN_0 CAN_1 CAN_2);
const UART_NAME: &str = name_of!(UART among
    LPUART_0 LPUART_1 LPUART_2 LPUART_3 LPUART_4 LPUART_5 LPUART_6 LPUART_7
    LPUART_8 LPUART_9 LPUART_10 LPUART_11 LPUART_12 LPUART_13 LPUART_14 LPUART_15
);
