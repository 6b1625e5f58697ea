//! Toggles PTA29 from the interrupt of PIT_0.

#![no_std]
#![no_main]

use panic_halt as _;
use s32k344_pac::{Interrupt, PIT_0, SIUL2, VIRT_WRAPPER, interrupt, nvic, pit};

const PTA29: usize = 29;
const TICKS: u32 = 12_000_000;

#[cortex_m_rt::entry]
fn main() -> ! {
    // NXP's drivers for the S32K3 call this gate SIUL2's clock.
    VIRT_WRAPPER.clock_gate().enable().expect("the clock runs");
    SIUL2.mscr(PTA29).write_zeroed(|r| r.with_obe(true));

    PIT_0.clock_gate().enable().expect("the clock runs");
    PIT_0.mcr().modify(|r| r.with_mdis(false));
    PIT_0.timer(0).ldval().write_zeroed(|r| r.with_tsv(TICKS - 1));
    PIT_0.timer(0).tctrl().write_zeroed(|r| r.with_tie(true).with_ten(true));
    // SAFETY: no critical section relies on this interrupt being masked.
    unsafe { nvic::enable(Interrupt::PIT0) };
    loop {
        cortex_m::asm::wfi();
    }
}

#[interrupt]
fn PIT0() {
    PIT_0.timer(0).tflg().clear(pit::TimerTflg::TIF);
    SIUL2.gpdo(PTA29).modify(|r| r.with_pdo_n(!r.pdo_n()));
}
