//! The watchdog: disable, configure and refresh.
//!
//! A new configuration must follow the unlock key within 128 bus clocks. These functions do that
//! in a few instructions of assembly with interrupts masked, so it holds in unoptimised builds too.

use crate::access::load;

// __REGISTERS__

const CS_STOP: u32 = 1 << 0;
const CS_WAIT: u32 = 1 << 1;
const CS_DBG: u32 = 1 << 2;
const CS_TST: u32 = 0b11 << 3;
const CS_UPDATE: u32 = 1 << 5;
const CS_INT: u32 = 1 << 6;
const CS_EN: u32 = 1 << __ENABLE_BIT__;
const CS_CLK_SHIFT: u32 = 8;
pub(crate) const CS_RCS: u32 = 1 << 10;
#[allow(dead_code, reason = "only the chip and the mock need it")]
pub(crate) const CS_ULK: u32 = 1 << 11;
const CS_PRES: u32 = 1 << 12;
const CS_CMD32EN: u32 = 1 << 13;
pub(crate) const CS_FLG: u32 = 1 << 14;
const CS_WIN: u32 = 1 << 15;

pub(crate) const UNLOCK_KEY: u32 = __UNLOCK_KEY__;
const REFRESH_KEY: u32 = __REFRESH_KEY__;

const DISABLED: Config = Config::new(Clock::Lpo, u16::MAX).with(CS_EN, false);

#[cfg(all(
    feature = "startup",
    not(feature = "keep-watchdog"),
    target_arch = "arm",
    target_os = "none"
))]
core::arch::global_asm!(
    include_str!("startup/__FOLDER__disable_watchdog.s"),
    base = const BASE,
    cs = const CS,
    cnt = const CNT,
    toval = const TOVAL,
    rcs = const CS_RCS,
    update = const CS_UPDATE,
    cmd32en = const CS_CMD32EN,
    unlock = const UNLOCK_KEY,
    disabled = const DISABLED.cs,
    longest = const DISABLED.timeout,
);

/// The clock that the watchdog counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Clock {
    /// The bus clock.
    Bus = 0,
    /// The low-power oscillator, 128 kHz after reset.
    Lpo = 1,
    /// The system oscillator.
    Sosc = 2,
    /// The slow internal oscillator.
    Sirc = 3,
}

/// How the watchdog runs, for [`configure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Config {
    cs: u32,
    timeout: u16,
    window: u16,
}

impl Config {
    /// Resets the chip `timeout` ticks of `clock` after the last [`refresh`]. The watchdog pauses
    /// in stop, wait and debug mode, and can be configured again.
    ///
    /// # Panics
    ///
    /// If `timeout` is 0. In a `const` that is a compile error.
    pub const fn new(clock: Clock, timeout: u16) -> Self {
        assert!(timeout > 0, "a watchdog timeout of 0 resets the chip at once");
        let cs = CS_EN | CS_UPDATE | CS_CMD32EN | ((clock as u32) << CS_CLK_SHIFT);
        Self { cs, timeout, window: 0 }
    }

    const fn with(self, bit: u32, set: bool) -> Self {
        Self { cs: if set { self.cs | bit } else { self.cs & !bit }, ..self }
    }

    /// Whether a tick is 256 periods of the clock, and not one.
    pub const fn with_prescaler(self, divide: bool) -> Self {
        self.with(CS_PRES, divide)
    }

    /// Also resets the chip on a refresh that comes less than `opens` ticks after the last.
    ///
    /// # Panics
    ///
    /// If the window does not open before the timeout. In a `const` that is a compile error.
    pub const fn with_window(self, opens: u16) -> Self {
        assert!(opens < self.timeout, "the watchdog's window must open before its timeout");
        Self { window: opens, ..self.with(CS_WIN, true) }
    }

    /// Whether the watchdog's interrupt is raised shortly before the reset.
    pub const fn with_interrupt(self, raise: bool) -> Self {
        self.with(CS_INT, raise)
    }

    /// Whether the watchdog runs in stop mode.
    pub const fn with_run_in_stop(self, run: bool) -> Self {
        self.with(CS_STOP, run)
    }

    /// Whether the watchdog runs in wait mode.
    pub const fn with_run_in_wait(self, run: bool) -> Self {
        self.with(CS_WAIT, run)
    }

    /// Whether the watchdog runs while a debugger halts the core.
    pub const fn with_run_in_debug(self, run: bool) -> Self {
        self.with(CS_DBG, run)
    }

    /// Whether the watchdog can be disabled or configured again before the next reset.
    pub const fn with_updates(self, allow: bool) -> Self {
        self.with(CS_UPDATE, allow)
    }
}

/// The watchdog did not take the configuration: an earlier one forbade updates until the next
/// reset, or the new one never took over, as when its clock is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Locked;

impl core::fmt::Display for Locked {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("the watchdog allows no update until the next reset, or did not take it")
    }
}

impl core::error::Error for Locked {}

/// Stops the watchdog, and leaves it reconfigurable.
///
/// # Errors
///
/// If an earlier configuration forbade updates, and nothing is written then; or if the new one
/// does not take over.
pub fn disable() -> Result<(), Locked> {
    configure(DISABLED)
}

/// Starts the watchdog with a new configuration, and waits a bounded time for it to take over.
///
/// # Errors
///
/// If an earlier configuration forbade updates, and nothing is written then; or if the new one
/// does not take over.
pub fn configure(config: Config) -> Result<(), Locked> {
    bus::exclusively(|| {
        let status = status();
        if is_locked(status) {
            return Err(Locked);
        }
        bus::unlock_and_write(wants_halves(status), config);
        Ok(())
    })?;
    // An earlier configuration has left RCS set too, so the settings must be the new ones.
    let taken_over = bus::awaited_status() & !(CS_TST | CS_FLG) == config.cs | CS_RCS;
    if taken_over { Ok(()) } else { Err(Locked) }
}

/// UPDATE is clear after reset too, when the first configuration is still allowed.
pub(crate) fn is_locked(status: u32) -> bool {
    status & (CS_RCS | CS_UPDATE) == CS_RCS
}

/// Restarts the timeout.
pub fn refresh() {
    bus::exclusively(|| bus::refresh(wants_halves(status())));
}

fn status() -> u32 {
    // SAFETY: CS is a 32-bit register of the watchdog, and reading it has no effect.
    unsafe { load(BASE + CS) }
}

/// Whether a key must come as two 16-bit writes. CS reads 0 only in an emulator with no watchdog,
/// whose log should show the usual keys.
fn wants_halves(status: u32) -> bool {
    status != 0 && status & CS_CMD32EN == 0
}

#[cfg(all(target_arch = "arm", target_os = "none", not(feature = "mock")))]
#[path = "watchdog/timed.rs"]
mod bus;
#[cfg(not(all(target_arch = "arm", target_os = "none", not(feature = "mock"))))]
#[path = "watchdog/untimed.rs"]
mod bus;

pub(crate) const BASE: usize = __BASE__;
