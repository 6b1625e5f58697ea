//! The record of what a driver did.

use core::fmt;
use core::hash::{Hash, Hasher};
use std::vec::Vec;

use super::Place;
use super::map::{Direction, Field, Register, Span, View};
use crate::register::{Reg, Value, Word};

/// One load or store. Two are equal if direction, address, width and value are.
///
/// It prints with the vendor's names, and with the fields that are not 0:
/// `write PORTD.PCR15 = 0x00000100 { MUX: Gpio }`. `{:#}` prints every field.
#[derive(Clone, Copy, Eq)]
pub struct Access {
    pub(super) direction: Direction,
    pub(super) span: Span,
    pub(super) bits: u64,
    pub(super) value_type: View,
}

impl PartialEq for Access {
    fn eq(&self, other: &Self) -> bool {
        (self.direction, self.span, self.bits) == (other.direction, other.span, other.bits)
    }
}

impl Hash for Access {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.direction, self.span, self.bits).hash(state);
    }
}

impl Access {
    pub(super) fn new<W: Word>(direction: Direction, place: impl Place, bits: W) -> Self {
        let (address, value_type) = place.locate();
        Self { direction, span: Span::at::<W>(address), bits: bits.into(), value_type }
    }

    /// A read of the register that gave `value`.
    pub fn read<T: Value>(register: Reg<T>, value: T) -> Self {
        Self::new(Direction::Read, register, value.to_word())
    }

    /// A write of `value` to the register.
    pub fn write<T: Value>(register: Reg<T>, value: T) -> Self {
        Self::new(Direction::Write, register, value.to_word())
    }

    /// A read at this address, as wide as `W`, that gave `bits`.
    pub fn read_at<W: Word>(address: usize, bits: W) -> Self {
        Self::new(Direction::Read, address, bits)
    }

    /// A write of `bits` to this address, as wide as `W`.
    pub fn write_at<W: Word>(address: usize, bits: W) -> Self {
        Self::new(Direction::Write, address, bits)
    }

    /// Whether it is a store, and not a load.
    pub fn is_write(self) -> bool {
        self.direction == Direction::Write
    }

    /// The address of its first byte.
    pub fn address(self) -> usize {
        self.span.address as usize
    }

    /// Its width in bits.
    pub fn width(self) -> u32 {
        8 * u32::from(self.span.bytes)
    }

    /// The value that was read or written.
    pub fn bits(self) -> u64 {
        self.bits
    }

    /// The registers that it may have gone through.
    fn views(self) -> Vec<&'static Register> {
        self.span.views_as(self.value_type, self.direction)
    }

    pub(super) fn name(self) -> std::string::String {
        self.span.name(&self.views())
    }

    fn print_field(self, f: &mut fmt::Formatter<'_>, field: &Field) -> fmt::Result {
        let bits = (self.bits & field.mask()) >> field.offset;
        let values = if self.is_write() { field.write_values } else { field.read_values };
        match values.iter().find(|(value, dont_care, _)| bits & !dont_care == *value) {
            Some((.., name)) => write!(f, "{}: {name}", field.name),
            None if bits < 256 => write!(f, "{}: {bits}", field.name),
            None => write!(f, "{}: {bits:#X}", field.name),
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { span, bits, .. }, views) = (*self, self.views());
        let verb = if self.is_write() { "write" } else { "read" };
        let digits = 2 * usize::from(span.bytes);
        write!(f, "{verb} {} = 0x{bits:0digits$X}", span.name(&views))?;
        let Some(register) = views.first().filter(|it| it.span == span) else { return Ok(()) };
        let mut any = false;
        for field in register.fields.iter().filter(|field| !field.name.is_empty()) {
            if f.alternate() || bits & field.mask() != 0 {
                f.write_str(if any { ", " } else { " { " })?;
                self.print_field(f, field)?;
                any = true;
            }
        }
        f.write_str(if any { " }" } else { "" })
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// Accesses in their order. It compares with an array of [`Access`], and prints one on each line.
#[derive(Clone, Default, Eq)]
pub struct Trace(pub(super) Vec<Access>);

impl Trace {
    /// The trace without its reads.
    pub fn writes(&self) -> Self {
        Self(self.iter().copied().filter(|access| access.is_write()).collect())
    }

    /// The values that were written to this register, in their order.
    pub fn written<T: Value>(&self, register: Reg<T>) -> Vec<T> {
        let own = self.iter().filter(|it| it.is_write() && it.span == Span::of(register));
        own.map(|access| super::value_of(access.bits)).collect()
    }
}

impl core::ops::Deref for Trace {
    type Target = [Access];

    fn deref(&self) -> &[Access] {
        &self.0
    }
}

impl AsRef<[Access]> for Trace {
    fn as_ref(&self) -> &[Access] {
        &self.0
    }
}

impl<Other: AsRef<[Access]> + ?Sized> PartialEq<Other> for Trace {
    fn eq(&self, other: &Other) -> bool {
        self.0 == other.as_ref()
    }
}

impl IntoIterator for Trace {
    type Item = Access;
    type IntoIter = std::vec::IntoIter<Access>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Trace {
    type Item = &'a Access;
    type IntoIter = core::slice::Iter<'a, Access>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|access| {
            fmt::Display::fmt(access, f)?;
            f.write_str("\n")
        })
    }
}

/// As an array prints, so that the two sides of a failed `assert_eq!` line up.
impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
