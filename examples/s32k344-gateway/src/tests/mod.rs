//! The drivers on the mock: `cargo test --lib --target host-tuple`.
//!
//! Expected addresses and values are those of NXP's headers and drivers. The chips are strict, so
//! a driver that forgets a clock gate fails.

mod can;
mod clock;
mod reset;
mod time;
mod uart;

use std::ops::Range;

use pac::mock::Chip;

const MC_ME: Range<usize> = 0x402D_C000..0x402E_0000;

/// The address and value of each write since the last call, less those that open clock gates.
fn writes(chip: &Chip) -> Vec<(usize, u64)> {
    let all = chip.take_trace().writes();
    let own = all.iter().filter(|write| !MC_ME.contains(&write.address()));
    own.map(|write| (write.address(), write.bits())).collect()
}
