//! Whether each register that is safe to read answers, and has its reset value.

use core::fmt::Arguments;

use crate::bus::{attempt, load, word};
use crate::chip::{BLOCKS, CHANGES};
use crate::report;

/// The documented bit that shows whether a peripheral's clock runs.
#[derive(Clone, Copy)]
pub struct Clock {
    pub status: u32,
    pub bit: u8,
}

/// A peripheral, or a part of one that has a clock gate of its own.
pub struct Block {
    pub name: &'static str,
    pub clock: Option<Clock>,
    /// The names of `registers`, with a space between two. That takes the least flash.
    pub names: &'static str,
    pub registers: &'static [Register],
    /// How many checks of its registers are never made, and which and why.
    pub unread: &'static [(u32, &'static str)],
}

pub struct Register {
    in_crate: *const u8,
    bytes_in_crate: u8,
    /// The documented address and width.
    address: u32,
    bytes: u8,
    /// The value after reset of the bits in `known`.
    reset: u32,
    known: u32,
    /// The index in `CHANGES` of what may have changed the other bits since.
    change: Option<u8>,
}

#[allow(dead_code, reason = "a chip need not have every kind of register")]
impl Register {
    pub const fn new<T: pac::register::Value>(it: pac::Reg<T>, address: u32, bytes: u8) -> Self {
        let (in_crate, bytes_in_crate) = (it.as_ptr() as *const u8, size_of::<T::Bits>() as u8);
        Self { in_crate, bytes_in_crate, address, bytes, reset: 0, known: 0, change: None }
    }

    pub const fn reset(self, reset: u32, known: u32) -> Self {
        Self { reset, known, ..self }
    }

    pub const fn changed(self, change: u8) -> Self {
        Self { change: Some(change), ..self }
    }

    /// Nothing says that a read of any other place than the documented one is harmless.
    fn is_in_place(&self, block: &str, name: &str) -> bool {
        let Self { bytes_in_crate, address, bytes, .. } = *self;
        let in_crate = self.in_crate as u32;
        let is_in_place = (in_crate, bytes_in_crate) == (address, bytes);
        if !is_in_place {
            report::failed(format_args!(
                "{block}.{name}: the crate has {bytes_in_crate} bytes at {in_crate:#010X}, \
                 not {bytes} at {address:#010X}"
            ));
        }
        is_in_place
    }

    /// Gives true if it has passed, and else reports why not.
    fn answers(&self, block: &str, name: &str) -> bool {
        let Self { address, bytes, reset, known, .. } = *self;
        match (attempt(|| load(address, bytes)), self.change) {
            (None, _) => {
                report::failed(format_args!("{block}.{name}: bus fault at {address:#010X}"));
            }
            (Some(value), _) if value & known != reset => report::failed(format_args!(
                "{block}.{name}: reads {value:#X}, and should reset to {reset:#X} in {known:#X}"
            )),
            (Some(value), Some(change)) => report::not_checked(
                1,
                format_args!("{block}.{name}: reads {value:#X}; {}", CHANGES[usize::from(change)]),
            ),
            (Some(_), None) => return true,
        }
        false
    }
}

impl Clock {
    /// `None` after a bus fault.
    pub fn runs(self) -> Option<bool> {
        attempt(|| (word(self.status) >> self.bit) & 1 != 0)
    }
}

pub fn check() {
    for block in BLOCKS {
        block.check();
        for (count, what) in block.unread {
            report::not_checked(*count, format_args!("{what}"));
        }
    }
}

impl Block {
    fn check(&self) {
        let has_clock = self.clock.is_none_or(|clock| clock.runs() == Some(true));
        let (block, mut passed, mut with_reset, mut shut) = (self.name, 0, 0, 0);
        let earlier_failures = report::failures();
        let all = self.registers.iter().zip(self.names.split(' '));
        for (register, name) in all.filter(|(it, name)| it.is_in_place(block, name)) {
            crate::chip::feed_watchdog();
            if !has_clock {
                shut += 1;
            } else if register.answers(block, name) {
                passed += 1;
                with_reset += u32::from(register.known != 0);
            }
        }
        let sum_up = |lead: Arguments| {
            report::passed(
                passed,
                format_args!("{lead} {passed} answer, {with_reset} with a known reset value"),
            );
        };
        match report::failures() - earlier_failures {
            0 => sum_up(format_args!("{block}:")),
            failed => sum_up(format_args!("{block}: besides {failed} that failed,")),
        }
        report::not_checked(shut, format_args!("{block}: its clock gate is shut"));
    }
}
