//! The chip has no watchdog whose locking is known.

use super::map::Span;
use super::memory::Memory;

#[derive(Default)]
pub(super) struct Watchdog;

impl Watchdog {
    pub(super) fn admit(&mut self, _: &mut Memory, _: Span, bits: u64) -> u64 {
        bits
    }

    pub(super) fn follow(&mut self, _: &mut Memory, _: Span) {}
}
