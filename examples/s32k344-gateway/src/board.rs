//! What differs from one board or bus to the next. `main.rs` names the instances' interrupts.

use pac::can::Can;
use pac::fxosc::GmSel;
use pac::lpuart::Lpuart;

use crate::can::Filter;
use crate::pin::Pin;

pub const CRYSTAL_HZ: u32 = 16_000_000;
/// The oscillator's gain, which the crystal's data sheet decides.
pub const CRYSTAL_GAIN: GmSel = GmSel::X0p7016;

/// CAN_0 to CAN_2 have the clock that `clock::init` sets up.
pub const CAN: Can = pac::CAN_0;
pub const CAN_RX: Pin = Pin::find("PTA6", "CAN_0", "RX");
pub const CAN_TX: Pin = Pin::find("PTA7", "CAN_0", "TX");
pub const CAN_BIT_RATE: u32 = 500_000;
/// The frames to forward: standard identifiers 0x100 to 0x1FF, and all extended ones.
pub const CAN_FILTERS: &[Filter] = &[Filter::standard(0x100, 0x700), Filter::extended(0, 0)];

pub const UART: Lpuart = pac::LPUART_6;
pub const UART_TX: Pin = Pin::find("PTA16", "LPUART_6", "TX_O");
/// LPUART_0 and LPUART_8 run from AIPS_PLAT instead.
pub const UART_CLOCK_HZ: u32 = crate::clock::AIPS_SLOW_HZ;
pub const UART_BAUD: u32 = 1_000_000;
/// Channels from 16 take the requests of DMAMUX_1, which has this UART's.
pub const UART_DMA_CHANNEL: usize = 16;
