//! What setters and handles have in common.

#[allow(dead_code, reason = "a chip need not have any wiring")]
#[cold]
#[track_caller]
pub(crate) const fn unwired() -> ! {
    panic!("no source says how the instance at this address is wired")
}

/// Stops the evaluation of a `const`, even in a release build, where it costs nothing at run time.
#[inline]
const fn value_does_not_fit_its_field() {
    // A `const` cannot look at a pointer's bits, so this is a compile error there. At run time it
    // is a dead load, which the optimiser removes together with the comparison that led here.
    let pointer: *const u8 = &0;
    // SAFETY: `pointer` is a live, aligned local with the size of a `usize`.
    let _the_value_does_not_fit_its_field = unsafe { *(&raw const pointer).cast::<usize>() };
}

/// Panics in a debug build, and fails to compile in a `const`.
macro_rules! does_not_fit {
    () => {
        if cfg!(debug_assertions) {
            panic!("the value does not fit its field")
        } else {
            value_does_not_fit_its_field()
        }
    };
}

macro_rules! fitters {
    ($($put:ident $fit:ident $within:ident $integer:ty, $fit_signed:ident $signed:ty;)*) => {$(
        /// `word` with the bit of `mask` set or cleared.
        #[allow(dead_code, reason = "a chip need not have registers of every width")]
        #[inline(always)]
        pub(crate) const fn $put(word: $integer, mask: $integer, bit: bool) -> $integer {
            if bit { word | mask } else { word & !mask }
        }

        /// `value` in two's complement, cut to the field's `mask`.
        #[allow(dead_code, reason = "a chip need not have signed fields")]
        #[inline(always)]
        #[track_caller]
        pub(crate) const fn $fit_signed(value: $signed, mask: $integer) -> $integer {
            if (if value < 0 { !value } else { value }) as $integer > mask >> 1 {
                does_not_fit!();
            }
            value as $integer & mask
        }

        /// `value`, cut to the field's `mask` so that it never spills into a neighbour.
        #[allow(dead_code, reason = "a chip need not have fields of every width")]
        #[inline(always)]
        #[track_caller]
        pub(crate) const fn $fit(value: $integer, mask: $integer) -> $integer {
            if value > mask {
                does_not_fit!();
            }
            value & mask
        }

        /// `value`, checked against the range that the vendor allows for the field.
        #[allow(dead_code, reason = "a chip need not have fields of every width")]
        #[inline(always)]
        #[track_caller]
        pub(crate) const fn $within(value: $integer, min: $integer, max: $integer) -> $integer {
            if value < min || value > max {
                does_not_fit!();
            }
            value
        }
    )*};
}

fitters! {
    put_u8 fit_u8 within_u8 u8, fit_i8 i8;
    put_u16 fit_u16 within_u16 u16, fit_i16 i16;
    put_u32 fit_u32 within_u32 u32, fit_i32 i32;
    put_u64 fit_u64 within_u64 u64, fit_i64 i64;
}
