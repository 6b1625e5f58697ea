//! Two LPIT channels blink two LEDs from interrupts. The fast one may preempt the slow one.

#![no_std]
#![no_main]

use drivers::clock;
use panic_halt as _;
use s32k144_pac::{Interrupt, LPIT0, PCC, PORTD, PTD, interrupt, lpit, nvic, pcc, port, scb};

const BLUE: usize = 0;
const GREEN: usize = 16;
const LEDS: u32 = (1 << BLUE) | (1 << GREEN);

#[cortex_m_rt::entry]
fn main() -> ! {
    clock::init().expect("the board has an 8 MHz crystal");

    PCC.portd().modify(|r| r.with_cgc(true));
    for pin in [BLUE, GREEN] {
        PORTD.pcr(pin).modify(|r| r.with_mux(port::Mux::Gpio));
    }
    PTD.pddr().modify(|r| r.with_pdd(r.pdd() | LEDS));

    // A peripheral's clock is chosen while its gate is closed.
    PCC.lpit().modify(|r| r.with_pcs(pcc::Pcs::SystemPll));
    PCC.lpit().modify(|r| r.with_cgc(true));
    LPIT0.mcr().write(|r| r.with_m_cen(true));
    // The timers' registers need four of the LPIT's clocks to wake.
    cortex_m::asm::delay(16);
    for (channel, hertz) in [(0, 10), (1, 1)] {
        LPIT0.tval(channel).write(|r| r.with_tmr_val(clock::PLL_PERIPHERAL_HZ / hertz - 1));
    }
    LPIT0.mier().write(|r| r.with_tie0(true).with_tie1(true));

    // SAFETY: no critical section relies on these interrupts being masked, or on their priorities.
    unsafe {
        // The top two bits of a priority decide preemption, and a lower number is more urgent.
        scb::set_priority_grouping(scb::PriorityGrouping::Preempt2Sub2);
        nvic::set_priority(Interrupt::LPIT0_Ch0, nvic::Priority::new::<4>());
        nvic::set_priority(Interrupt::LPIT0_Ch1, nvic::Priority::new::<10>());
        nvic::enable(Interrupt::LPIT0_Ch0);
        nvic::enable(Interrupt::LPIT0_Ch1);
    }
    LPIT0.setten().write(|r| r.with_set_t_en_0(true).with_set_t_en_1(true));
    loop {
        cortex_m::asm::wfi();
    }
}

#[interrupt]
fn LPIT0_Ch0() {
    // This clears one flag, so the other channel's interrupt is not lost.
    LPIT0.msr().clear(lpit::Msr::TIF0);
    PTD.ptor().write(|r| r.with_ptto(1 << BLUE));
}

#[interrupt]
fn LPIT0_Ch1() {
    LPIT0.msr().clear(lpit::Msr::TIF1);
    PTD.ptor().write(|r| r.with_ptto(1 << GREEN));
}
