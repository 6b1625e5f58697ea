//! Put drivers here, so that they can be tested on the host. `main.rs` knows this as `firmware`.

#![no_std]

#[cfg(test)]
mod tests;
