//! `Debug` and `defmt::Format` for handles, registers and values.

use crate::register::{Flags, Reg, Value};

/// Prints a type as its name and one number.
macro_rules! number {
    ($type:ty, $name:expr, $this:ident => $number:expr $(, $generic:ident)?) => {
        #[cfg(feature = "debug")]
        impl$(<$generic: Value>)? core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let $this = *self;
                let number: u64 = $number;
                write!(f, "{}({number:#x})", $name)
            }
        }

        #[cfg(feature = "defmt")]
        impl$(<$generic: Value>)? defmt::Format for $type {
            fn format(&self, f: defmt::Formatter<'_>) {
                let $this = *self;
                format_number(f, $name, $number);
            }
        }
    };
}

#[cfg(feature = "defmt")]
fn format_number(f: defmt::Formatter<'_>, name: &str, number: u64) {
    defmt::write!(f, "{=str}({=u64:#x})", name, number);
}

fn widen(bits: impl Into<u64>) -> u64 {
    bits.into()
}

number!(Reg<T>, "Reg", register => register.as_ptr() as usize as u64, T);
number!(Flags<T>, "Flags", flags => widen(flags.0), T);

/// Prints a handle as its address.
#[allow(unused_macros, reason = "not every chip needs it")]
macro_rules! address {
    ($module:ident, $name:ident) => {
        number!(crate::$module::$name, stringify!($name), handle => handle.as_ptr() as usize as u64);
    };
}

/// Prints a value through its getters, or as a number if it has none.
#[allow(unused_macros, reason = "not every chip needs it")]
macro_rules! fields {
    ($module:ident, $name:ident) => {
        number!(crate::$module::$name, stringify!($name), value => widen(value.bits()));
    };
    ($module:ident, $name:ident, $format:tt $(, $field:ident)+) => {
        #[cfg(feature = "debug")]
        impl core::fmt::Debug for crate::$module::$name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &Self::$field(*self)))+
                    .finish()
            }
        }

        #[cfg(feature = "defmt")]
        impl defmt::Format for crate::$module::$name {
            fn format(&self, f: defmt::Formatter<'_>) {
                defmt::write!(f, $format $(, Self::$field(*self))+);
            }
        }
    };
}
