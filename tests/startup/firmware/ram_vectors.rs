//! With `vector-table-in-ram`, a real interrupt goes to the linked handler and then to a new one.

#![no_std]
#![no_main]

mod host;

use core::sync::atomic::{AtomicU32, Ordering::SeqCst};

use pac::{Interrupt, interrupt, nvic, startup};

static TAKEN_BY: AtomicU32 = AtomicU32::new(0);

#[interrupt]
fn LAST() {
    TAKEN_BY.store(1, SeqCst);
}

extern "C" fn replacement() {
    TAKEN_BY.store(2, SeqCst);
}

fn raise() -> u32 {
    nvic::pend(Interrupt::LAST);
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
    TAKEN_BY.load(SeqCst)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: there is no critical section to break.
    unsafe { nvic::enable(Interrupt::LAST) };
    assert_eq!(raise(), 1);
    // SAFETY: the new handler only stores to an atomic.
    unsafe { startup::set_handler(Interrupt::LAST, replacement) };
    assert_eq!(raise(), 2);
    host::pass()
}
