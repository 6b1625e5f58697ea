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

mod sealed {
    pub trait Sealed {}
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl sealed::Sealed for $word {}

        impl Word for $word {
            const ZERO: Self = 0;

            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

words!(u8, u16, u32, u64);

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
    unsafe { (address as *const W).read_volatile() }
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
    unsafe { (address as *mut W).write_volatile(bits) }
}
