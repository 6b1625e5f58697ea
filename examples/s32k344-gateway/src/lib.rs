//! The gateway's drivers. They are a library so that their tests run on the host, on the mock.

#![cfg_attr(not(test), no_std)]
#![allow(clippy::new_without_default, reason = "these types are for statics")]

pub mod board;
pub mod can;
pub mod clock;
pub mod error;
pub mod line;
pub mod pin;
pub mod reset;
pub mod time;
pub mod uart;

#[cfg(test)]
mod tests;
