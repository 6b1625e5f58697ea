//! Stands in for the crate's `access` module, and hands each load and store to the probe.
//!
//! The bits still pass through the crate's own functions, in memory of the host.

#![macro_use]

/// Takes the place of the crate's own macro in the modules after this one. The probe finds a field's
/// bits by handing every value to its setter, so a refusal is only noted.
macro_rules! require {
    ($condition:expr, $message:literal) => {
        if !$condition {
            // SAFETY: only the probe's main thread runs the crate's code.
            unsafe { crate::access::PACSMITH_PROBE_REFUSED = true }
        }
    };
}

// SAFETY: only the probe uses this name, and with this type.
#[unsafe(no_mangle)]
pub static mut PACSMITH_PROBE_REFUSED: bool = false;

#[path = "own_access.rs"]
mod own;

pub use own::Word;
// Whatever else this release's module has.
pub(crate) use own::*;

unsafe extern "Rust" {
    safe fn pacsmith_probe_load(address: usize, bits: usize) -> u64;
    safe fn pacsmith_probe_store(address: usize, bits: usize, value: u64);
}

/// The word in use has neighbours, so an access that strays a little only gives wrong bits.
const MIDDLE: usize = 16;

pub(crate) unsafe fn load<W: Word>(address: usize) -> W {
    let mut memory = [W::ZERO; 2 * MIDDLE];
    memory[MIDDLE] = W::truncate(pacsmith_probe_load(address, 8 * size_of::<W>()));
    // SAFETY: the address is that of a live, aligned `W`.
    unsafe { own::load(memory.as_ptr().add(MIDDLE) as usize) }
}

pub(crate) unsafe fn store<W: Word>(address: usize, bits: W) {
    let mut memory = [W::ZERO; 2 * MIDDLE];
    // SAFETY: the address is that of a live, aligned `W`.
    unsafe { own::store(memory.as_mut_ptr().add(MIDDLE) as usize, bits) };
    pacsmith_probe_store(address, 8 * size_of::<W>(), memory[MIDDLE].into());
}
