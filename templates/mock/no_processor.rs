//! The core is not known to be a Cortex-M, so only the SVD's registers are modelled.

use std::vec::Vec;

use super::Access;
use super::map::{Register, Span};
use super::memory::Memory;

#[derive(Default)]
pub(super) struct Processor;

impl Processor {
    pub(super) fn write(&mut self, memory: &mut Memory, access: Access) {
        memory.write(access.span, access.value_type, access.bits);
    }
}

pub(super) fn registers() -> Vec<Register> {
    Vec::new()
}

pub(super) fn owns(_address: u64) -> bool {
    false
}

pub(super) fn home(span: Span) -> Span {
    span
}

pub(super) fn refusal(_span: Span) -> Option<&'static str> {
    None
}
