//! The one volatile load and the one volatile store that every access goes through.

/// An integer as wide as a register: `u8`, `u16`, `u32` or `u64`.
pub trait Word:
    Copy
    + Eq
    + Into<u64>
    + core::ops::BitAnd<Output = Self>
    + core::ops::BitOr<Output = Self>
    + core::ops::BitXor<Output = Self>
    + core::ops::Not<Output = Self>
    + sealed::Sealed
{
    /// No bit set.
    const ZERO: Self;

    /// The low bits of `bits`.
    fn truncate(bits: u64) -> Self;
}

pub(crate) mod sealed {
    /// What the operators and the pointers' methods do, without the calls that an unoptimised build
    /// makes of those. Code in RAM must not call into flash.
    pub trait Sealed: Copy {
        fn and(self, other: Self) -> Self;
        fn or(self, other: Self) -> Self;
        fn xor(self, other: Self) -> Self;
        fn without(self, other: Self) -> Self;
        fn is_within(self, other: Self) -> bool;
        unsafe fn load(address: usize) -> Self;
        unsafe fn store(self, address: usize);
    }
}

macro_rules! words {
    ($($word:ty, $load:literal, $store:literal;)*) => {$(
        impl sealed::Sealed for $word {
            #[inline(always)]
            fn and(self, other: Self) -> Self {
                self & other
            }

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                self | other
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                self ^ other
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                self & !other
            }

            #[inline(always)]
            fn is_within(self, other: Self) -> bool {
                self & !other == 0
            }

            #[inline(always)]
            unsafe fn load(address: usize) -> Self {
                #[cfg(all(target_arch = "arm", debug_assertions))]
                if const { size_of::<Self>() <= 4 } {
                    let bits: u32;
                    // SAFETY: the caller vouches for the address.
                    unsafe { core::arch::asm!($load, lateout(reg) bits, in(reg) address, options(nostack, preserves_flags)) };
                    return bits as Self;
                }
                // SAFETY: likewise.
                unsafe { (address as *const Self).read_volatile() }
            }

            #[inline(always)]
            unsafe fn store(self, address: usize) {
                #[cfg(all(target_arch = "arm", debug_assertions))]
                if const { size_of::<Self>() <= 4 } {
                    // SAFETY: the caller vouches for the address.
                    return unsafe { core::arch::asm!($store, in(reg) self as u32, in(reg) address, options(nostack, preserves_flags)) };
                }
                // SAFETY: likewise.
                unsafe { (address as *mut Self).write_volatile(self) }
            }
        }

        impl Word for $word {
            const ZERO: Self = 0;

            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

words! {
    u8, "ldrb {}, [{}]", "strb {}, [{}]";
    u16, "ldrh {}, [{}]", "strh {}, [{}]";
    u32, "ldr {}, [{}]", "str {}, [{}]";
    // No one instruction of every core moves these, so they never use the two.
    u64, "udf #0 /* {} {} */", "udf #0 /* {} {} */";
}

#[cfg(feature = "mock")]
pub(crate) use crate::mock::{load, store};

/// Reads a register.
///
/// # Safety
///
/// `address` must be that of a register of this chip, as wide as `W` and aligned for it.
#[cfg(not(feature = "mock"))]
#[inline(always)]
pub(crate) unsafe fn load<W: Word>(address: usize) -> W {
    // SAFETY: the caller vouches for the address.
    unsafe { W::load(address) }
}

/// Writes a register.
///
/// # Safety
///
/// `address` must be that of a register of this chip, as wide as `W` and aligned for it.
#[cfg(not(feature = "mock"))]
#[inline(always)]
pub(crate) unsafe fn store<W: Word>(address: usize, bits: W) {
    // SAFETY: the caller vouches for the address.
    unsafe { bits.store(address) }
}
