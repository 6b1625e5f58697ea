//! The core is not known to be a Cortex-M, so only the SVD's registers are modelled.

use std::vec::Vec;

use super::map::{Register, Span};
use super::memory::Memory;

#[derive(Default)]
pub(super) struct Processor;

impl Processor {
    pub(super) fn write(&mut self, memory: &mut Memory, span: Span, bits: u64) {
        memory.write(span, bits);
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
