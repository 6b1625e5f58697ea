//! The interrupt controller: enable, pend and prioritise an [`Interrupt`].
//!
//! Addresses and masks are the Arm architecture's, whatever the SVD says. What this chip's core
//! lacks is not here.

use core::sync::atomic::{Ordering, compiler_fence};

use crate::Interrupt;
use crate::access::{load, store};

const ISER: usize = 0xE000_E100;
const ICER: usize = 0xE000_E180;
const ISPR: usize = 0xE000_E200;
const ICPR: usize = 0xE000_E280;

// SAFETY: each variant has a number of its own, which never changes.
unsafe impl cortex_m::interrupt::InterruptNumber for Interrupt {
    #[inline(always)]
    fn number(self) -> u16 {
        Interrupt::number(self)
    }
}

/// Lets the interrupt be taken (ISER).
///
/// # Safety
///
/// This ends any critical section that relies on the interrupt being disabled.
#[inline]
#[doc(alias("NVIC_EnableIRQ", "unmask", "ISER"))]
pub unsafe fn enable(interrupt: Interrupt) {
    // The handler must see what was stored before this call.
    compiler_fence(Ordering::SeqCst);
    write_bit(ISER, interrupt);
    compiler_fence(Ordering::SeqCst);
}

/// Stops the interrupt from being taken (ICER). It can still become pending.
///
/// Barriers follow the store, so the handler cannot start once this has returned.
#[inline]
#[doc(alias("NVIC_DisableIRQ", "mask", "ICER"))]
pub fn disable(interrupt: Interrupt) {
    compiler_fence(Ordering::SeqCst);
    write_bit(ICER, interrupt);
    processor::finish_accesses();
    processor::refetch();
}

/// Whether the interrupt is enabled.
#[inline]
#[doc(alias = "NVIC_GetEnableIRQ")]
pub fn is_enabled(interrupt: Interrupt) -> bool {
    read_bit(ISER, interrupt)
}

/// Makes the interrupt pending, as its peripheral would (ISPR).
#[inline]
#[doc(alias("NVIC_SetPendingIRQ", "ISPR"))]
pub fn pend(interrupt: Interrupt) {
    compiler_fence(Ordering::SeqCst);
    write_bit(ISPR, interrupt);
    compiler_fence(Ordering::SeqCst);
}

/// Withdraws a pending interrupt (ICPR). A peripheral that still asks for it pends it again.
#[inline]
#[doc(alias("NVIC_ClearPendingIRQ", "ICPR"))]
pub fn unpend(interrupt: Interrupt) {
    write_bit(ICPR, interrupt);
}

/// Whether the interrupt is waiting to be taken.
#[inline]
#[doc(alias = "NVIC_GetPendingIRQ")]
pub fn is_pending(interrupt: Interrupt) -> bool {
    read_bit(ISPR, interrupt)
}

/// The address of the interrupt's word in a bank of one bit each, and its place in that word.
#[inline(always)]
fn locate(bank: usize, interrupt: Interrupt) -> (usize, usize) {
    let number = interrupt.number() as usize;
    (bank + number / 32 * 4, number % 32)
}

#[inline(always)]
fn write_bit(bank: usize, interrupt: Interrupt) {
    let (address, bit) = locate(bank, interrupt);
    // SAFETY: each bank has a word for every interrupt of the chip, and ignores the zeros.
    unsafe { store(address, 1u32 << bit) }
}

#[inline(always)]
fn read_bit(bank: usize, interrupt: Interrupt) -> bool {
    let (address, bit) = locate(bank, interrupt);
    // SAFETY: each bank has a word for every interrupt of the chip.
    unsafe { load::<u32>(address) >> bit & 1 != 0 }
}

/// The instructions that are not register accesses. On the host there is nothing to wait for.
pub(crate) mod processor {
    /// Waits until every earlier access has taken effect.
    #[inline(always)]
    pub(crate) fn finish_accesses() {
        #[cfg(all(target_arch = "arm", not(feature = "mock")))]
        // SAFETY: a barrier changes no state.
        unsafe {
            core::arch::asm!("dsb", options(nostack, preserves_flags));
        }
    }

    /// Makes the following instructions run in the state that earlier ones have set up.
    #[inline(always)]
    pub(crate) fn refetch() {
        #[cfg(all(target_arch = "arm", not(feature = "mock")))]
        // SAFETY: a barrier changes no state.
        unsafe {
            core::arch::asm!("isb", options(nostack, preserves_flags));
        }
    }
}
