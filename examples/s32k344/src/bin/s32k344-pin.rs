//! Toggles PTA29, on the 48 MHz clock of reset.

#![no_std]
#![no_main]

use panic_halt as _;
use s32k344_pac::{S32_SYSTICK, SIUL2, VIRT_WRAPPER};

/// Each port has 32 pads.
const PTA29: usize = 29;
const CORE_HZ: u32 = 48_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    // NXP's drivers for the S32K3 call this gate SIUL2's clock.
    VIRT_WRAPPER.clock_gate().enable().expect("the clock runs");
    // Function 0 is GPIO.
    SIUL2.mscr(PTA29).write_zeroed(|r| r.with_obe(true));

    // SysTick wraps four times a second.
    S32_SYSTICK.rvr().write_zeroed(|r| r.with_reload(CORE_HZ / 4 - 1));
    S32_SYSTICK.cvr().write_zeroed(|r| r);
    S32_SYSTICK.csr().write_zeroed(|r| r.with_clksource(true).with_enable(true));
    loop {
        SIUL2.gpdo(PTA29).modify(|r| r.with_pdo_n(!r.pdo_n()));
        while !S32_SYSTICK.csr().read().countflag() {}
    }
}
