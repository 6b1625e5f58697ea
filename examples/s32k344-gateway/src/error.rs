//! What can go wrong, and the bounded wait that all drivers use.

use core::fmt;

use pac::clock_gate::Stuck;

/// At least 10 ms on the 48 MHz clock of reset. The crystal takes longest, with about 5 ms.
const MOST_READS: u32 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// A peripheral's clock did not start.
    Gate,
    /// What was waited for in vain.
    Timeout(&'static str),
    /// A clock mux, by its number, stayed on another source.
    ClockSwitch(u8),
    /// A DMA channel's error status, for `pacsmith decode --register TCD.CH16.ES`.
    Dma(u32),
}

/// Polls a register until `is_done`.
pub fn wait_for(what: &'static str, mut is_done: impl FnMut() -> bool) -> Result<(), Error> {
    if (0..MOST_READS).any(|_| is_done()) { Ok(()) } else { Err(Error::Timeout(what)) }
}

impl From<Stuck> for Error {
    fn from(_: Stuck) -> Self {
        Self::Gate
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gate => Stuck.fmt(f),
            Self::Timeout(what) => write!(f, "timed out waiting for {what}"),
            Self::ClockSwitch(mux) => write!(f, "clock mux {mux} did not take its new source"),
            Self::Dma(status) => write!(f, "DMA failed with the status {status:#010X}"),
        }
    }
}

impl core::error::Error for Error {}
