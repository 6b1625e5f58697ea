//! Small drivers for the S32K144 evaluation board. The same source runs on the chip and, with the
//! `mock` feature of the generated crate, in tests on the host.

#![no_std]
#![forbid(unsafe_code)]

pub mod clock;
pub mod uart;
