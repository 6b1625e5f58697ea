//! What every register can do.
//!
//! A peripheral's methods give a [`Reg`], which is only an address. Its type parameter is the
//! register's value, and decides which of `read`, `write`, `modify` and `clear` compile.

use core::marker::PhantomData;
use core::ops::BitOr;

pub use crate::access::Word;
use crate::access::sealed::Sealed;
use crate::access::{load, store};

/// What `load` and `store` get: the address, or for the mock the register, whose type tells it
/// which view of the address is in use. A function would make an unoptimised build larger.
#[cfg(not(feature = "mock"))]
macro_rules! place {
    ($register:ident) => {
        $register.0
    };
}
#[cfg(feature = "mock")]
macro_rules! place {
    ($register:ident) => {
        $register
    };
}

/// The bits that a store writes of a closure's result. A function would make an unoptimised build
/// larger.
macro_rules! as_named {
    ($value:ident) => {
        if T::HAS_ACTIVE { $value.as_named() } else { $value.to_word() }
    };
}

/// The value of a register.
pub trait Value: Copy {
    /// An integer as wide as the register.
    type Bits: Word;
    /// [`ReadOnly`], [`WriteOnly`], [`ReadWrite`] or [`NoModify`].
    type Access;
    /// The bits that act when written: flags, triggers, and bits that cannot be read back.
    #[doc(hidden)]
    const ACTIVE: Self::Bits = Self::Bits::ZERO;
    /// What to write to the active bits so that nothing happens.
    #[doc(hidden)]
    const IDLE: Self::Bits = Self::Bits::ZERO;
    /// Whether any bit is active.
    #[doc(hidden)]
    const HAS_ACTIVE: bool = false;
    /// Whether some values are wrong for some registers of the type.
    #[doc(hidden)]
    const IS_CHECKED: bool = false;
    /// Whether a 0 may clear a flag whose bit is not known.
    #[doc(hidden)]
    const ZERO_MAY_ACT: bool = false;

    /// The value with these bits.
    fn from_word(bits: Self::Bits) -> Self;

    /// The value's bits.
    fn to_word(self) -> Self::Bits;

    /// What `modify` hands on: its getters give what was read, and storing it sets nothing off.
    #[doc(hidden)]
    #[inline(always)]
    fn for_modify(read: Self::Bits) -> Self {
        without_effects(Self::from_word(read))
    }

    /// What `read` gives: its bits are those that were read, and it names no flag.
    #[doc(hidden)]
    #[inline(always)]
    fn for_read(read: Self::Bits) -> Self {
        Self::from_word(read)
    }

    /// The bits, with the flags and triggers made harmless that were only read.
    #[doc(hidden)]
    #[inline(always)]
    fn as_named(self) -> Self::Bits {
        self.to_word()
    }

    /// The bits as the getters give them.
    #[doc(hidden)]
    #[inline(always)]
    fn state(self) -> Self::Bits {
        self.to_word()
    }

    /// Panics if the register at this address cannot take the value, which was made from `_start`.
    #[doc(hidden)]
    #[inline(always)]
    fn check(self, _address: usize, _start: Self::Bits) {}
}

/// No type has this. It gives the error for a `RESET` that is withheld.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `RESET`, since storing that value would clear a flag or start an action",
    note = "use `write(|r| …)`, which starts from the reset value and spares those",
    note = "for an exact value, use `from_bits`; `register::without_effects` makes one harmless"
)]
pub trait ResetIsHarmless {}

/// The value of a register for which [`Reg::write`] knows what to start from.
#[diagnostic::on_unimplemented(
    message = "the reset value of `{Self}` is not known, so `write` has nothing to start from",
    note = "nor is there a `write` where the reset value would do harm, as to bits that must be written as they were read",
    note = "use `modify`, `write_zeroed` or `write_value`"
)]
pub trait HasReset: Value {
    /// The reset value of the register at `address`, with its flags and triggers made harmless.
    #[doc(hidden)]
    fn write_start(address: usize) -> Self;
}

/// The value of a register with flags that [`Reg::clear`] can clear.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no flags to clear",
    note = "a flag that is only inferred has no `clear`: use its setter, or confirm it with `write-effect` in a fix"
)]
pub trait HasFlags: Value {
    /// The bits of all the flags.
    #[doc(hidden)]
    const FLAGS: Self::Bits;
    /// The bits of those whose clearing starts no action.
    #[doc(hidden)]
    const PLAIN_FLAGS: Self::Bits;
    /// Whether clearing must read first: to keep other bits, or because the hardware asks for it.
    #[doc(hidden)]
    const READS_FIRST: bool;
}

/// A register that can only be read.
pub enum ReadOnly {}
/// A register that can only be written.
pub enum WriteOnly {}
/// A register that can be read, written and modified.
pub enum ReadWrite {}
/// A register that can be read and written, but where writing back what was read does harm.
pub enum NoModify {}

/// A value's hidden word, which keeps its constants from being patterns. rustc's error for such a
/// pattern shows only the line that defines the type, so this name says what to write in its place.
#[doc(hidden)]
pub type NoPatternUseEqOrBits<T> = T;

/// Access that allows [`Reg::read`].
#[diagnostic::on_unimplemented(message = "this register is write-only")]
pub trait CanRead {}
/// Access that allows [`Reg::write`] and [`Reg::write_value`].
#[diagnostic::on_unimplemented(message = "this register is read-only")]
pub trait CanWrite {}
/// Access that allows [`Reg::modify`].
#[diagnostic::on_unimplemented(
    message = "this register cannot be modified: its access is `{Self}`",
    note = "`modify` needs a register that can be read, and written back, without harm",
    note = "use `write` or `write_value`; the register's docs say where a fix can bring `modify` back",
    note = "for a status register that no source describes, a fix gives its flags `write-effect = \"one-to-clear\"` or `\"zero-to-clear\"`, or the register `write-effect = \"store\"` if it is plain"
)]
pub trait CanModify {}

impl CanRead for ReadOnly {}
impl CanRead for ReadWrite {}
impl CanRead for NoModify {}
impl CanWrite for WriteOnly {}
impl CanWrite for ReadWrite {}
impl CanWrite for NoModify {}
impl CanModify for ReadWrite {}

/// A register whose value is a `T`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reg<T>(usize, PhantomData<T>);

impl<T> Reg<T> {
    /// The register `offset` bytes after `base`.
    #[allow(dead_code, reason = "a chip need not have registers")]
    #[inline(always)]
    pub(crate) const fn at(base: usize, offset: usize) -> Self {
        Self(base.wrapping_add(offset), PhantomData)
    }
}

impl<T: Value> Reg<T> {
    /// The register's address, for DMA and for whatever the typed methods do not offer.
    #[inline(always)]
    pub const fn as_ptr(self) -> *mut T::Bits {
        self.0 as *mut T::Bits
    }

    /// Reads the register, with one load.
    #[inline(always)]
    pub fn read(self) -> T
    where
        T::Access: CanRead,
    {
        // SAFETY: a `Reg` comes only from a handle, and is an aligned register of `T`'s width.
        unsafe {
            if T::HAS_ACTIVE {
                T::for_read(load(place!(self)))
            } else {
                T::from_word(load(place!(self)))
            }
        }
    }

    /// Writes exactly `value`, with one store.
    ///
    /// Flags that are set in it count as named. To write back a value that was read, use
    /// [`modify`](Self::modify), or pass it through [`without_effects`].
    #[inline(always)]
    #[track_caller]
    pub fn write_value(self, value: T)
    where
        T::Access: CanWrite,
    {
        if T::IS_CHECKED {
            value.check(self.0, T::IDLE);
        }
        // SAFETY: as in `read`.
        unsafe { store(place!(self), value.to_word()) }
    }

    /// Writes what `change` makes of this register's reset value, with one store.
    ///
    /// Flags and triggers that `change` does not name are left alone, also if it gives a value that
    /// was read.
    #[inline(always)]
    #[track_caller]
    pub fn write(self, change: impl FnOnce(T) -> T)
    where
        T: HasReset,
        T::Access: CanWrite,
    {
        let start = T::write_start(self.0);
        let value = change(start);
        if T::IS_CHECKED {
            value.check(self.0, start.state());
        }
        // SAFETY: as in `read`.
        unsafe { store(place!(self), as_named!(value)) }
    }

    /// Like [`write`](Self::write), but every setting that `change` does not name becomes 0.
    #[inline(always)]
    #[track_caller]
    pub fn write_zeroed(self, change: impl FnOnce(T) -> T)
    where
        T::Access: CanWrite,
    {
        const {
            assert!(
                !T::ZERO_MAY_ACT,
                "this register has no `write_zeroed`, since a 0 may clear a flag that the profile cannot find: mark the flag in a fix, or use `write_value`"
            );
        }
        let value = change(T::from_word(T::IDLE));
        if T::IS_CHECKED {
            value.check(self.0, T::IDLE);
        }
        // SAFETY: as in `read`.
        unsafe { store(place!(self), as_named!(value)) }
    }

    /// Reads the register, and writes what `change` makes of it: one load and one store.
    ///
    /// Flags and triggers that `change` does not name are left alone. Their getters give
    /// their state, while `bits` gives what would be stored.
    ///
    /// An interrupt can come between the load and the store. If its handler changes the same
    /// register, use a critical section.
    #[inline(always)]
    #[track_caller]
    pub fn modify(self, change: impl FnOnce(T) -> T)
    where
        T::Access: CanModify,
    {
        // SAFETY: as in `read`.
        let start = T::for_modify(unsafe { load(place!(self)) });
        let value = change(start);
        if T::IS_CHECKED {
            value.check(self.0, start.state());
        }
        // SAFETY: as in `read`.
        unsafe { store(place!(self), as_named!(value)) }
    }

    /// Clears these flags, and changes nothing else.
    ///
    /// Where the register holds only write-1-to-clear flags this is one store. Otherwise it is a
    /// load and a store, like [`modify`](Self::modify).
    #[inline(always)]
    #[track_caller]
    pub fn clear(self, flags: impl Into<Flags<T>>)
    where
        T: HasFlags,
    {
        self.clear_flags(flags.into());
    }

    /// [`clear`](Self::clear) for code in RAM: an unoptimised build calls that one's `into` in flash.
    #[inline(always)]
    pub fn clear_flags(self, flags: Flags<T>)
    where
        T: HasFlags,
    {
        let harmless = if T::READS_FIRST {
            // SAFETY: as in `read`.
            without_effects(T::from_word(unsafe { load(place!(self)) })).to_word()
        } else {
            T::IDLE
        };
        // SAFETY: as in `read`.
        unsafe { store(place!(self), harmless.xor(flags.0)) }
    }
}

/// `value` with its flags and triggers made harmless, so that writing it only stores settings.
#[inline(always)]
pub fn without_effects<T: Value>(value: T) -> T {
    // The test is constant, so even an unoptimised build masks only where it must.
    if T::HAS_ACTIVE { T::from_word(value.to_word().without(T::ACTIVE).or(T::IDLE)) } else { value }
}

/// A set of the flags of the register value `T`, for [`Reg::clear`]. Join sets with `|`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags<T: Value>(pub(crate) T::Bits);

impl<T: HasFlags> Flags<T> {
    /// Every flag of the register, except those whose clearing starts an action.
    pub const ALL: Self = Self(T::PLAIN_FLAGS);

    /// The flags that are set in `value`. Clearing them loses none that came after the read.
    ///
    /// A flag whose clearing starts an action is left out, as in [`ALL`](Self::ALL).
    #[inline(always)]
    pub fn set_in(value: T) -> Self {
        Self(value.state().and(T::PLAIN_FLAGS))
    }

    /// The flags at these bits of the register, even one whose clearing starts an action.
    ///
    /// A bit that is not a flag panics.
    #[inline(always)]
    #[track_caller]
    pub fn from_bits(mask: T::Bits) -> Self {
        require!(
            mask.is_within(T::FLAGS),
            "the mask has a bit that is not a flag: leave it out, or use `Flags::ALL` or `Flags::set_in`"
        );
        Self(mask)
    }

    /// The flags' bits in the register.
    #[inline(always)]
    pub const fn bits(self) -> T::Bits {
        self.0
    }
}

impl<T: Value> BitOr for Flags<T> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0.or(other.0))
    }
}

/// Runs `work` with a Cortex-M's interrupts masked.
#[allow(dead_code, reason = "only some chips have code that needs it")]
#[inline(always)]
pub(crate) fn without_interrupts<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(target_arch = "arm", target_os = "none"))]
    let primask: u32;
    #[cfg(all(target_arch = "arm", target_os = "none"))]
    // SAFETY: masking interrupts breaks no invariant.
    unsafe {
        core::arch::asm!("mrs {}, PRIMASK", "cpsid i", out(reg) primask, options(nostack, preserves_flags));
    }
    let result = work();
    #[cfg(all(target_arch = "arm", target_os = "none"))]
    // SAFETY: PRIMASK ends as it began.
    unsafe {
        core::arch::asm!("msr PRIMASK, {}", in(reg) primask, options(nostack, preserves_flags));
    }
    result
}
