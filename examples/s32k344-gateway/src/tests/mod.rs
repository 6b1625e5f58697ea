//! The drivers on the mock: `cargo test --lib --target host-tuple`.
//!
//! Expected addresses and values are those of NXP's headers and drivers. The chips are strict, so
//! a driver that forgets a clock gate fails. A crate from an SVD has reset values and the built-in
//! one has none, so each test sets the registers that its result depends on.

mod can;
mod clock;
mod pin;
mod reset;
mod time;
mod uart;

use std::ops::Range;

use pac::Reg;
use pac::mock::{Access, Chip};
use pac::register::Value;

const MC_ME: Range<usize> = 0x402D_C000..0x402E_0000;

/// Gives a register the value from which a test starts.
fn preset<T: Value>(chip: &Chip, register: Reg<T>, bits: T::Bits) {
    chip.set(register, |_| T::from_word(bits));
}

/// The writes since the last call, less those that open clock gates.
fn writes(chip: &Chip) -> Vec<Access> {
    let all = chip.take_trace().writes();
    all.into_iter().filter(|write| !MC_ME.contains(&write.address())).collect()
}

/// The write of 32 bits to an address.
fn word((address, bits): (usize, u32)) -> Access {
    Access::write_at(address, bits)
}

/// Shows the first write that differs, with its register's name and its fields.
#[track_caller]
fn assert_writes(actual: &[Access], expected: &[Access]) {
    for index in 0..actual.len().max(expected.len()) {
        assert_eq!(actual.get(index), expected.get(index), "at write {index}");
    }
}
