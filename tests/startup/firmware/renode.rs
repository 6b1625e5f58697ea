//! Prints a line, and then another from each of three timer interrupts. `board` is the chip's part.

#![no_std]
#![no_main]

#[rustfmt::skip]
mod board;

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Only a start-up that has copied `.data` counts from this.
static NEXT: AtomicU8 = AtomicU8::new(b'1');

fn print(text: &[u8]) {
    for &byte in text {
        while !board::UART.stat().read().tdre() {}
        board::UART.data().write_zeroed(|r| r.with_data(byte.into()));
    }
}

/// Says whether the timer should go on.
fn tick() -> bool {
    let digit = NEXT.load(Relaxed);
    NEXT.store(digit + 1, Relaxed);
    print(&[b't', digit, b'\n']);
    digit < b'3'
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::UART.clock_gate().enable().unwrap();
    board::UART.ctrl().modify(|r| r.with_te(true));
    print(b"booted\n");
    // SAFETY: there is no critical section.
    unsafe { pac::nvic::enable(board::start_timer()) };
    loop {
        cortex_m::asm::wfi();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
