//! The watchdog. The chip starts with it off, unless the `keep-watchdog` feature asks for it.

use crate::access::{load, store};
use crate::register::without_interrupts;

const BASE: usize = __BASE__;
// __REGISTERS__
const CR_WEN: u32 = 1 << __ENABLE_BIT__;
const CR_SLK: u32 = 1 << 4;
const CR_HLK: u32 = 1 << 5;
const CR_ITR: u32 = 1 << 6;
const CR_WND: u32 = 1 << 7;
const CR_SMD: u32 = 0b11 << 9;
const CR_SMD_KEYED: u32 = 1 << 9;
/// A bit for each bus master that may reach the watchdog.
const CR_MAP: u32 = 0xFF << 24;
/// Each is written as two halves, the lower one first.
const UNLOCK_KEY: u32 = __UNLOCK_KEY__;
const REFRESH_KEY: u32 = __REFRESH_KEY__;

#[cfg(all(feature = "startup", target_arch = "arm", target_os = "none"))]
core::arch::global_asm!(
    include_str!("startup/__FOLDER__disable_watchdog.s"),
    base = const BASE,
    cr = const CR,
    sr = const SR,
    wen = const CR_WEN,
    hlk = const CR_HLK,
    slk = const CR_SLK,
    first_key = const UNLOCK_KEY & 0xFFFF,
    second_key = const UNLOCK_KEY >> 16,
);

/// How the watchdog runs. It counts a clock of 32 kHz, and resets the chip when the time is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    timeout: u32,
    window: u32,
    cr: u32,
}

impl Config {
    /// A reset after `ticks` without a refresh.
    pub const fn new(ticks: u32) -> Self {
        Self { timeout: ticks, window: 0, cr: CR_WEN }
    }

    /// Allows a refresh only in the last `ticks` before the timeout.
    #[must_use]
    pub const fn with_window(self, ticks: u32) -> Self {
        Self { window: ticks, cr: self.cr | CR_WND, ..self }
    }

    /// With `false`, nothing but a reset can change or stop the watchdog.
    #[must_use]
    pub const fn with_updates(self, allowed: bool) -> Self {
        Self { cr: if allowed { self.cr & !CR_HLK } else { self.cr | CR_HLK }, ..self }
    }
}

/// The watchdog allows no update until the next reset, or did not take this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Locked;

impl core::fmt::Display for Locked {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("the watchdog allows no update until the next reset, or did not take it")
    }
}

impl core::error::Error for Locked {}

/// Starts the watchdog anew.
///
/// # Errors
///
/// If it is locked, and no setting is written then; or if it does not take the settings.
pub fn configure(config: Config) -> Result<(), Locked> {
    without_interrupts(|| {
        let others = stop()? & !(CR_ITR | CR_WND | CR_SMD);
        // Against ERR052226, by which stopping and starting it can give a timeout.
        refresh();
        write(TO, config.timeout);
        write(WN, config.window);
        write(CR, others | config.cr);
        let taken = read(CR) & (CR_WEN | CR_HLK | CR_WND) == config.cr;
        if taken { Ok(()) } else { Err(Locked) }
    })
}

/// Stops the watchdog.
///
/// # Errors
///
/// If it is locked, and no setting is written then; or if it runs on.
pub fn disable() -> Result<(), Locked> {
    without_interrupts(|| stop().map(drop))
}

/// Gives the watchdog its whole timeout again.
pub fn refresh() {
    without_interrupts(|| {
        if read(CR) & CR_SMD != CR_SMD_KEYED {
            return send(REFRESH_KEY);
        }
        for _ in 0..2 {
            write(SR, read(SK).wrapping_mul(17).wrapping_add(3) & 0xFFFF);
        }
    });
}

/// Gives CR as it is afterwards. A write to a locked register would be a bus error.
fn stop() -> Result<u32, Locked> {
    if read(CR) & (CR_HLK | CR_SLK) == CR_SLK {
        send(UNLOCK_KEY);
    }
    let control = read(CR);
    if control & (CR_HLK | CR_SLK) != 0 {
        return Err(Locked);
    }
    let stopped = (control | CR_MAP) & !CR_WEN;
    write(CR, stopped);
    if read(CR) & CR_WEN == 0 { Ok(stopped) } else { Err(Locked) }
}

fn send(key: u32) {
    write(SR, key & 0xFFFF);
    write(SR, key >> 16);
}

fn read(register: usize) -> u32 {
    // SAFETY: each of this module's offsets is that of a 32-bit register of the watchdog.
    unsafe { load(BASE + register) }
}

fn write(register: usize, bits: u32) {
    // SAFETY: as in `read`.
    unsafe { store(BASE + register, bits) }
}
