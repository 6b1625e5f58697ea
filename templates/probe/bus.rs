//! Records the loads and stores that the crate makes.

use std::cell::{Cell, RefCell};

#[derive(Clone, Copy)]
pub struct Access {
    pub is_store: bool,
    pub address: usize,
    pub bits: usize,
    pub value: u64,
}

thread_local! {
    static ACCESSES: RefCell<Vec<Access>> = const { RefCell::new(Vec::new()) };
    /// What every load gives.
    pub static LOADED: Cell<u64> = const { Cell::new(0) };
    /// Makes loads give the inverse after many accesses, as a status word does that is polled.
    pub static FOLLOWS_LATE: Cell<bool> = const { Cell::new(false) };
    /// Makes the next store unwind, which gets out of a function that never returns.
    pub static UNWIND_AT_STORE: Cell<bool> = const { Cell::new(false) };
}

pub fn load_gives(word: u64) {
    LOADED.set(word);
}

/// The accesses since the last call.
pub fn take() -> Vec<Access> {
    ACCESSES.take()
}

// SAFETY: only the stand-in for the crate's `access` module uses this name, with this signature.
#[unsafe(no_mangle)]
fn pacsmith_probe_load(address: usize, bits: usize) -> u64 {
    let has_followed = FOLLOWS_LATE.get() && ACCESSES.with_borrow(Vec::len) > 20;
    let value = if has_followed { !LOADED.get() } else { LOADED.get() } & (u64::MAX >> (64 - bits));
    ACCESSES.with_borrow_mut(|all| all.push(Access { is_store: false, address, bits, value }));
    value
}

// SAFETY: as for the load.
#[unsafe(no_mangle)]
fn pacsmith_probe_store(address: usize, bits: usize, value: u64) {
    ACCESSES.with_borrow_mut(|all| all.push(Access { is_store: true, address, bits, value }));
    if UNWIND_AT_STORE.take() {
        std::panic::resume_unwind(Box::new(()));
    }
}
