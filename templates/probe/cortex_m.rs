//! The part of the `cortex-m` crate that a generated crate names when it has no feature on. With
//! this, the probe builds without a registry.
#![no_std]

pub mod interrupt {
    /// # Safety
    ///
    /// Each interrupt must have a number of its own.
    pub unsafe trait InterruptNumber: Copy {
        fn number(self) -> u16;
    }

    pub struct CriticalSection;

    pub fn free<R>(inside: impl FnOnce(&CriticalSection) -> R) -> R {
        inside(&CriticalSection)
    }
}
