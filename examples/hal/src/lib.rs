//! A small HAL for six S32K1 chips. All that differs between chips and instances comes from the
//! generated crate, so nothing here has a `cfg`.

#![no_std]

pub mod can;
pub mod pins;
pub mod timer;
pub mod uart;

pub use pac;
pub use pac::clock_gate::Stuck;

/// The drivers run from FIRCDIV2, which the program has set to this.
pub const CLOCK_HZ: u32 = 48_000_000;
const CLOCK: u8 = pac::pcc::Pcs::FastIrc.bits();
