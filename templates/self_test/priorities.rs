//! The number of priority bits, the priorities of exceptions, and their grouping.

use pac::nvic::Priority;

use crate::bus::{set_core_word, settle, word};
use crate::chip::{EXCEPTIONS, PRIORITY_BITS};
use crate::report::{self, require};

/// Where the priority byte of exception 0 would be.
const SHPR: u32 = 0xE000_ED18 - 4;
const PEND_SV: u32 = 14;

pub fn check() {
    check_bits();
    for &(name, exception, number) in EXCEPTIONS {
        // SAFETY: this program relies on no priority.
        let set = |priority| unsafe { pac::scb::set_priority(exception, priority) };
        let result = check_byte(SHPR + number, set, || pac::scb::priority(exception));
        report::outcome(format_args!("{name} takes a priority"), result);
    }
    #[cfg(grouping)]
    check_groupings();
}

/// The bits that a core lacks read as 0.
fn check_bits() {
    let (address, shift) = ((SHPR + PEND_SV) & !3, 8 * (PEND_SV % 4));
    let before = word(address);
    set_core_word(address, before | (0xFF << shift));
    let found = ((word(address) >> shift) & 0xFF).count_ones();
    set_core_word(address, before);
    let in_crate = u32::from(pac::NVIC_PRIO_BITS);
    if [found, in_crate] == [PRIORITY_BITS; 2] {
        report::passed(1, format_args!("the core has {PRIORITY_BITS} priority bits"));
    } else {
        report::failed(format_args!(
            "the core has {found} priority bits and the crate {in_crate}; expected {PRIORITY_BITS}"
        ));
    }
}

/// Whether `set` and `get` reach the priority byte at `address`, and no other of its word. The
/// priority is 0 afterwards.
pub fn check_byte(
    address: u32,
    set: impl Fn(Priority),
    get: impl Fn() -> Priority,
) -> Result<(), &'static str> {
    let (address, shift) = (address & !3, 8 * (address % 4));
    let others = word(address) & !(0xFF << shift);
    for level in [(1 << PRIORITY_BITS) - 1, 1, 0u32] {
        let priority = Priority::from_level(level as u8).ok_or("the crate lacks a level")?;
        set(priority);
        settle();
        let expected = others | (level << (8 - PRIORITY_BITS) << shift);
        require(word(address) == expected, "`set_priority` does not set its byte alone")?;
        require(u32::from(get().level()) == level, "`priority` gives another level")?;
    }
    Ok(())
}

/// The last grouping leaves the most bits to preemption, as a reset does.
#[cfg(grouping)]
fn check_groupings() {
    const AIRCR: u32 = 0xE000_ED0C;
    for &(name, grouping, preemption_bits) in crate::chip::GROUPINGS {
        // SAFETY: this program relies on no priority.
        unsafe { pac::scb::set_priority_grouping(grouping) };
        settle();
        let is_taken = (word(AIRCR) >> 8) & 7 == 7 - preemption_bits;
        let is_read = pac::scb::priority_grouping() == grouping;
        let result = require(is_taken, "PRIGROUP has another value")
            .and(require(is_read, "`priority_grouping` gives another"));
        report::outcome(format_args!("AIRCR takes {name}"), result);
    }
}
