//! The chip has no clock gates that wait for a key.

pub(super) fn follow(_: &mut super::memory::Memory, _: super::map::Span, _: u64) {}
