//! Takes real interrupts through the generated vector table, and prints what happened.
#![no_std]
#![no_main]

mod common;

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use common::{finish, read, write};
use cortex_m_semihosting::{debug, hprint, hprintln};
use pac::nvic::{self, Priority};
use pac::{Interrupt, interrupt, scb};

const AIRCR: usize = 0xE000_ED0C;

/// Whether the handler of DMA0 pends DMA1.
static NESTS: AtomicBool = AtomicBool::new(false);

/// Lets an interrupt that has become ready be taken before the next statement.
fn settle() {
    cortex_m::asm::dsb();
    cortex_m::asm::isb();
}

#[interrupt]
fn DMA0() {
    hprint!(" 0(");
    if NESTS.load(Relaxed) {
        nvic::pend(Interrupt::DMA1);
        settle();
    }
    hprint!(" )");
}

#[interrupt]
fn DMA1() {
    hprint!(" 1");
}

#[cfg(feature = "mainline")]
#[interrupt]
fn LPIT0_Ch0() {
    let [own, other] = [Interrupt::LPIT0_Ch0, Interrupt::DMA0].map(nvic::is_active);
    hprint!(" 48 active={} other={}", own, other);
}

#[cortex_m_rt::exception]
fn PendSV() {
    hprint!(" PendSV(");
    nvic::pend(Interrupt::DMA1);
    settle();
    hprint!(" )");
}

fn step(name: &str, action: impl FnOnce()) {
    hprint!("{}:", name);
    action();
    settle();
    hprintln!("");
}

fn prioritise(outer: Priority, inner: Priority) {
    // SAFETY: this program has no critical section that relies on priorities.
    unsafe {
        nvic::set_priority(Interrupt::DMA0, outer);
        nvic::set_priority(Interrupt::DMA1, inner);
    }
}

fn enable(interrupt: Interrupt) {
    // SAFETY: this program has no critical section that relies on a disabled interrupt.
    unsafe { nvic::enable(interrupt) }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // The linker is told of less RAM than there is, so this word keeps its value through a reset.
    let marker = &raw const _stack_start as usize;
    if read(marker) == 0xB007_ED01 {
        hprintln!("after reset: enabled={}", nvic::is_enabled(Interrupt::DMA0));
        finish(debug::EXIT_SUCCESS);
    }
    switches();
    preemption();
    #[cfg(feature = "mainline")]
    grouping();
    step("keyless reset", || write(AIRCR, 1 << 2));
    hprintln!("before reset: enabled={}", nvic::is_enabled(Interrupt::DMA0));
    write(marker, 0xB007_ED01);
    scb::system_reset()
}

unsafe extern "C" {
    static _stack_start: u32;
}

fn switches() {
    step("never enabled", || nvic::pend(Interrupt::DMA0));
    hprintln!("pending={}", nvic::is_pending(Interrupt::DMA0));
    step("enabled", || enable(Interrupt::DMA0));
    enable(Interrupt::DMA1);
    step("disabled", || {
        nvic::disable(Interrupt::DMA0);
        nvic::pend(Interrupt::DMA0);
    });
    step("its neighbour", || nvic::pend(Interrupt::DMA1));
    step("unpended", || {
        nvic::unpend(Interrupt::DMA0);
        enable(Interrupt::DMA0);
    });
    #[cfg(feature = "mainline")]
    step("above 31", || {
        enable(Interrupt::LPIT0_Ch0);
        nvic::pend(Interrupt::LPIT0_Ch0);
    });
}

fn preemption() {
    NESTS.store(true, Relaxed);
    let (one, two) = (Priority::new::<1>(), Priority::new::<2>());
    for (name, outer, inner) in [("more urgent", two, one), ("equal", two, two), ("less", one, two)]
    {
        prioritise(outer, inner);
        step(name, || nvic::pend(Interrupt::DMA0));
    }
    for (name, priority) in [("low PendSV", Priority::LEAST_URGENT), ("high PendSV", one)] {
        // SAFETY: as in `prioritise`.
        unsafe { scb::set_priority(scb::Exception::PendSV, priority) };
        step(name, cortex_m::peripheral::SCB::set_pendsv);
    }
    // Armv6-M masks interrupts while it sets a priority, and must then put PRIMASK back.
    cortex_m::interrupt::free(|_| {
        prioritise(one, two);
        step("masked", || nvic::pend(Interrupt::DMA1));
        nvic::unpend(Interrupt::DMA1);
    });
}

#[cfg(feature = "mainline")]
fn grouping() {
    use scb::PriorityGrouping::{Preempt2Sub2, Preempt4Sub0};

    let parts = |preemption, sub| Priority::from_parts(Preempt2Sub2, preemption, sub).unwrap();
    let prigroup = || (read(AIRCR) >> 8) & 7;
    prioritise(parts(1, 3), parts(1, 0));

    // This is what NXP's routine does.
    write(AIRCR, (read(AIRCR) & 0xFFFF_F8FF) | (5 << 8));
    hprintln!("keyless: PRIGROUP={} {:?}", prigroup(), scb::priority_grouping());
    step("ungrouped", || nvic::pend(Interrupt::DMA0));

    // SYSRESETREQS is a setting of Armv8-M, and reserved before it.
    #[cfg(feature = "v8")]
    write(AIRCR, 0x05FA_0008);
    // SAFETY: as in `prioritise`.
    unsafe { scb::set_priority_grouping(Preempt2Sub2) };
    hprintln!("keyed: PRIGROUP={} {:?}", prigroup(), scb::priority_grouping());
    #[cfg(feature = "v8")]
    assert_eq!(read(AIRCR), 0xFA05_0508);
    step("same group", || nvic::pend(Interrupt::DMA0));
    NESTS.store(false, Relaxed);
    step("subpriority first", || {
        cortex_m::interrupt::free(|_| [Interrupt::DMA0, Interrupt::DMA1].map(nvic::pend));
    });
    NESTS.store(true, Relaxed);
    prioritise(parts(1, 0), parts(0, 3));
    step("higher group", || nvic::pend(Interrupt::DMA0));
    // SAFETY: as in `prioritise`.
    unsafe { scb::set_priority_grouping(Preempt4Sub0) };
    hprintln!("back: PRIGROUP={}", prigroup());
}
