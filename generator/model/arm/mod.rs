//! What the Arm architecture fixes, whatever an SVD says.
//!
//! The facts are those of Arm's CMSIS 6 core headers.

pub mod cmsis;
pub mod layout;
pub mod mpu;

use std::ops::Range;

use super::Architecture;

/// The core's own peripherals, which are little-endian on every chip.
pub const PRIVATE_BUS: Range<u64> = 0xE000_0000..0xE010_0000;

/// The slot of IRQ 0 in the vector table.
pub const FIRST_IRQ: u64 = 16;

/// A system exception whose priority can be set.
pub struct Exception {
    /// Its name in cortex-m-rt.
    pub name: &'static str,
    pub number: u32,
    pub about: &'static str,
}

pub fn exceptions(architecture: Architecture) -> impl Iterator<Item = Exception> {
    let (mainline, v8) = (architecture.is_mainline(), architecture == Architecture::V8MMainline);
    [
        (mainline, "MemoryManagement", 4, "A memory protection fault."),
        (mainline, "BusFault", 5, "An error on the bus."),
        (mainline, "UsageFault", 6, "An undefined instruction or an invalid state."),
        (v8, "SecureFault", 7, "A security violation, on a core with the Security Extension."),
        (true, "SVCall", 11, "The `svc` instruction."),
        (mainline, "DebugMonitor", 12, "A debug event, where no debugger halts the core."),
        (true, "PendSV", 14, "The request for a deferred service, such as a context switch."),
        (true, "SysTick", 15, "The system timer."),
    ]
    .into_iter()
    .filter_map(|(present, name, number, about)| {
        present.then_some(Exception { name, number, about })
    })
}

/// How many interrupts the NVIC's registers have room for.
pub fn interrupt_limit(architecture: Architecture) -> u32 {
    if architecture == Architecture::V6M { 32 } else { 496 }
}

/// How many interrupts a core of the architecture can have, and so cortex-m-rt links.
pub fn most_interrupts(architecture: Architecture) -> u32 {
    match architecture {
        Architecture::V6M => 32,
        Architecture::V7M | Architecture::V7EM | Architecture::V8MBaseline => 240,
        Architecture::V8MMainline => 480,
    }
}

/// Whether the NVIC has IABR.
pub fn has_active_bits(architecture: Architecture) -> bool {
    architecture != Architecture::V6M
}

/// The name, lowest bit and width of each field of AIRCR that keeps what is written.
pub fn aircr_settings(
    architecture: Architecture,
) -> impl Iterator<Item = (&'static str, u32, u32)> {
    let (mainline, v8) = (architecture.is_mainline(), is_v8(architecture));
    [
        (v8, ("SYSRESETREQS", 3, 1)),
        (v8 && mainline, ("DIT", 4, 1)),
        (v8 && mainline, ("IESB", 5, 1)),
        (mainline, ("PRIGROUP", 8, 3)),
        (v8, ("BFHFNMINS", 13, 1)),
        (v8, ("PRIS", 14, 1)),
    ]
    .into_iter()
    .filter_map(|(present, field)| present.then_some(field))
}

/// Whether a register at this address is one of those that the `nvic` and `scb` modules stand for.
pub fn is_interrupt_control(address: u64, bytes: u64) -> bool {
    layout::bank_at(address, bytes)
        .is_some_and(|(bank, _)| !matches!(bank, layout::Bank::Icsr | layout::Bank::FaultStatus))
}

fn is_v8(architecture: Architecture) -> bool {
    matches!(architecture, Architecture::V8MBaseline | Architecture::V8MMainline)
}

pub fn name_of(architecture: Architecture) -> &'static str {
    match architecture {
        Architecture::V6M => "Armv6-M",
        Architecture::V7M | Architecture::V7EM => "Armv7-M",
        Architecture::V8MBaseline => "Armv8-M Baseline",
        Architecture::V8MMainline => "Armv8-M Mainline",
    }
}
