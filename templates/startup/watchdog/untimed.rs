//! The same accesses as on the chip, for the mock, where no time passes and nothing interrupts.

use super::{BASE, CNT, CS, Config, REFRESH_KEY, TOVAL, UNLOCK_KEY, WIN};
use crate::access::{load, store};

pub(super) fn exclusively<T>(sequence: impl FnOnce() -> T) -> T {
    sequence()
}

fn send_key(key: u32, halves: bool) {
    // SAFETY: CNT is a 32-bit register of the watchdog, which also takes 16-bit keys.
    unsafe {
        if halves {
            store(BASE + CNT, key as u16);
            load::<u32>(BASE + CNT);
            store(BASE + CNT, (key >> 16) as u16);
        } else {
            store(BASE + CNT, key);
        }
    }
}

pub(super) fn unlock_and_write(halves: bool, config: Config) {
    send_key(UNLOCK_KEY, halves);
    // SAFETY: these are the watchdog's 32-bit registers.
    unsafe {
        load::<u32>(BASE + CNT);
        store(BASE + CS, config.cs);
        store(BASE + TOVAL, u32::from(config.timeout));
        store(BASE + WIN, u32::from(config.window));
    }
}

pub(super) fn refresh(halves: bool) {
    send_key(REFRESH_KEY, halves);
}

#[cfg(not(feature = "mock"))]
pub(super) fn awaited_status() -> u32 {
    super::status()
}

#[cfg(feature = "mock")]
pub(super) use crate::mock::watchdog::awaited_status;
