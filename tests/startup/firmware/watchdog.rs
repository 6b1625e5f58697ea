//! Calls each watchdog function. The test reads the accesses from the emulator's log.

#![no_std]
#![no_main]

mod host;

use pac::watchdog::{self, Clock, Config, Locked};

const WINDOWED: Config = Config::new(Clock::Sirc, 1000)
    .with_window(250)
    .with_prescaler(true)
    .with_interrupt(true)
    .with_run_in_stop(true);
const FINAL: Config =
    Config::new(Clock::Lpo, 640).with_run_in_wait(true).with_run_in_debug(true).with_updates(false);

#[cortex_m_rt::entry]
fn main() -> ! {
    watchdog::refresh();
    assert_eq!(watchdog::configure(WINDOWED), Ok(()));
    assert_eq!(watchdog::disable(), Ok(()));
    assert_eq!(watchdog::configure(FINAL), Ok(()));
    assert_eq!(watchdog::disable(), Err(Locked));
    assert!(cortex_m::register::primask::read().is_active());
    host::pass()
}
