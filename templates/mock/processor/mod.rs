//! The Cortex-M core: the NVIC, the exceptions' priorities and AIRCR.

mod layout;

use std::boxed::Box;
use std::panic::{self, AssertUnwindSafe};
use std::vec::Vec;

use self::layout::{AIRCR, IABR, IPR, ISER, ISPR, STIR, interrupts, lines, word};
pub(super) use self::layout::{Core, home, owns, refusal, registers};
use super::map::Span;
use super::memory::Memory;
use super::tables::CORE;
use super::{Access, Chip};
use crate::Interrupt;

const VECTKEY: u64 = 0x05FA;
const SYSRESETREQ: u64 = 1 << 2;

#[derive(Default)]
pub(super) struct Processor {
    /// The interrupts whose handlers have begun and not ended.
    active: Vec<Interrupt>,
    reset_requested: bool,
    catches_reset: bool,
}

impl Processor {
    pub(super) fn write(&mut self, memory: &mut Memory, access: Access) {
        let Access { span, value_type, bits, .. } = access;
        match span.address {
            AIRCR if bits >> 16 != VECTKEY => return,
            AIRCR => self.reset_requested |= bits & SYSRESETREQ != 0,
            STIR if CORE.is_mainline && bits & 0x1FF < u64::from(lines()) => {
                let (pending, bit) = locate(ISPR, bits as u16 & 0x1FF);
                memory.write(pending, None, bit);
            }
            _ => {}
        }
        memory.write(span, value_type, bits);
    }
}

/// What unwinds from a reset request to [`Chip::catch_reset`].
struct Reset;

impl Chip {
    /// Makes the interrupt pending, as its peripheral would. This is not an access.
    pub fn raise(&self, interrupt: Interrupt) {
        self.set_bit(ISPR, interrupt, true);
    }

    /// The interrupt that the core would take now, if PRIMASK and BASEPRI let it.
    ///
    /// That is the most urgent one that is enabled and pending, and of equals the lowest number.
    /// Inside [`take_interrupt`](Self::take_interrupt) it must also preempt the running handler.
    pub fn next_interrupt(&self) -> Option<Interrupt> {
        let state = &mut *self.0.borrow_mut();
        let memory = &mut state.memory;
        let is_ready = |interrupt: &Interrupt| {
            let places = [ISER, ISPR].map(|bank| locate(bank, interrupt.number()));
            places.iter().all(|&(span, bit)| memory.peek(span) & bit != 0)
        };
        let ready: Vec<_> = interrupts().filter(is_ready).collect();
        let subpriority_bits = ((memory.peek(word(AIRCR)) >> 8) & 7) + 1;
        let mut priority = |interrupt: Interrupt| {
            let number = u64::from(interrupt.number());
            (memory.peek(word(IPR + number / 4 * 4)) >> (number % 4 * 8)) & 0xFF
        };
        let next = ready.into_iter().min_by_key(|&it| (priority(it), it.number()))?;
        let mut group = |interrupt| priority(interrupt) >> subpriority_bits;
        state.processor.active.iter().all(|&it| group(next) < group(it)).then_some(next)
    }

    /// Takes the [next interrupt](Self::next_interrupt), if there is one, and says which it was.
    ///
    /// It stops being pending, and is active while `handler` runs.
    pub fn take_interrupt(&self, handler: impl FnOnce(Interrupt)) -> Option<Interrupt> {
        let interrupt = self.next_interrupt()?;
        self.set_bit(ISPR, interrupt, false);
        self.set_active(interrupt, true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| handler(interrupt)));
        self.set_active(interrupt, false);
        outcome.unwrap_or_else(|cause| panic::resume_unwind(cause));
        Some(interrupt)
    }

    /// Whether AIRCR has had a request for a system reset. The registers stay as they were then.
    pub fn reset_requested(&self) -> bool {
        self.0.borrow().processor.reset_requested
    }

    /// Runs `firmware`, and gives its result, or `None` if it called
    /// [`scb::system_reset`](crate::scb::system_reset), which never returns.
    pub fn catch_reset<R>(&self, firmware: impl FnOnce() -> R) -> Option<R> {
        let outer = core::mem::replace(&mut self.0.borrow_mut().processor.catches_reset, true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(firmware));
        self.0.borrow_mut().processor.catches_reset = outer;
        match outcome {
            Ok(result) => Some(result),
            Err(cause) if cause.is::<Reset>() => None,
            Err(cause) => panic::resume_unwind(cause),
        }
    }

    fn set_active(&self, interrupt: Interrupt, is_active: bool) {
        if CORE.has_active_bits {
            self.set_bit(IABR, interrupt, is_active);
        }
        let active = &mut self.0.borrow_mut().processor.active;
        active.retain(|other| other.number() != interrupt.number());
        active.extend(is_active.then_some(interrupt));
    }

    fn set_bit(&self, bank: u64, interrupt: Interrupt, is_set: bool) {
        let (span, bit) = locate(bank, interrupt.number());
        let memory = &mut self.0.borrow_mut().memory;
        let others = memory.peek(span) & !bit;
        memory.poke(span, if is_set { others | bit } else { others });
    }
}

/// Takes the place of the loop in which firmware waits for the reset that it has asked for.
pub(crate) fn wait_for_reset() -> ! {
    if Chip::current(format_args!("`scb::system_reset`")).0.borrow().processor.catches_reset {
        panic::resume_unwind(Box::new(Reset));
    }
    panic!("the driver requested a system reset; if it should, run it in `chip.catch_reset`");
}

/// An interrupt's word in a bank of one bit each, and its bit in that word.
fn locate(bank: u64, number: u16) -> (Span, u64) {
    (word(bank + u64::from(number) / 32 * 4), 1 << (number % 32))
}
