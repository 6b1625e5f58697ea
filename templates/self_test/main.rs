//! Checks the generated crate against the chip that it runs on, and reports by semihosting.
//!
//! `chip` has the tables, and the other modules work through them. Each check acts through the
//! crate and looks at the result without it. Only RAM, the core, the watchdog and the clock gates
//! are written.

#![no_std]
#![no_main]

mod bus;
#[rustfmt::skip]
mod chip;
#[cfg(gates)]
mod gates;
mod interrupts;
#[cfg(priorities)]
mod priorities;
mod processor;
mod registers;
mod report;
mod startup;

#[cortex_m_rt::entry]
fn main() -> ! {
    report::line(format_args!("{}", chip::TITLE));
    report::line(format_args!("crate {}, sha256 {}", chip::CRATE, env!("CRATE_DIGEST")));
    startup::check();
    processor::check();
    #[cfg(priorities)]
    priorities::check();
    interrupts::check();
    for (count, what) in chip::LEFT_OUT {
        report::not_checked(*count, format_args!("{what}"));
    }
    #[cfg(gates)]
    gates::check();
    registers::check();
    report::finish()
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    report::failed(format_args!("the run ends early: {info}"));
    report::finish()
}

#[cortex_m_rt::exception]
unsafe fn DefaultHandler(number: i16) {
    // A board can hold the pin low, and then the handler would only start again.
    let hint = if number == -14 { ", the NMI: check its pin" } else { "" };
    report::failed(format_args!("the run ends early: exception {}{hint}", number + 16));
    report::finish()
}
