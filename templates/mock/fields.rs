//! The methods that only the hardware has use for, and so a test that plays it: setters for
//! read-only fields, and getters for write-only ones.

/// Each field is `method lowest_bit width type`, where an enum's type is in brackets, and a signed
/// one in parentheses.
#[allow(unused_macros, reason = "not every chip needs it")]
macro_rules! setters {
    ($module:ident::$value:ident: $($name:ident $offset:literal $width:literal $ty:tt),*) => {
        impl crate::$module::$value {$(
            /// Only with `mock`: sets this read-only field, for a test that plays the hardware.
            #[must_use]
            #[track_caller]
            pub const fn $name(self, value: field!(type $module $ty)) -> Self {
                let (bits, mask) = (field!(encode value $width $ty), u64::MAX >> (64 - $width));
                assert!(bits <= mask, "the value is too wide for its field");
                Self::from_bits(((self.bits() as u64 & !(mask << $offset)) | (bits << $offset)) as _)
            }
        )*}
    };
}

#[allow(unused_macros, reason = "not every chip needs it")]
macro_rules! getters {
    ($module:ident::$value:ident: $($name:ident $offset:literal $width:literal $ty:tt),*) => {
        impl crate::$module::$value {$(
            /// Only with `mock`: this write-only field, for a test that plays the hardware.
            pub const fn $name(self) -> field!(type $module $ty) {
                let bits = (self.bits() as u64 >> $offset) & (u64::MAX >> (64 - $width));
                field!(decode bits $width $module $ty)
            }
        )*}
    };
}

#[allow(unused_macros, reason = "not every chip needs it")]
macro_rules! field {
    (type $module:ident [$name:ident]) => {
        crate::$module::$name
    };
    (type $module:ident ($signed:ident)) => {
        $signed
    };
    (type $module:ident $plain:ident) => {
        $plain
    };
    (encode $value:ident $width:literal [$name:ident]) => {
        $value.bits() as u64
    };
    (encode $value:ident $width:literal ($signed:ident)) => {{
        let (top, half) = ($value as i64 >> ($width - 1), 1_u64 << ($width - 1));
        if top == -1 {
            $value as u64 & (half | (half - 1))
        } else if top == 0 {
            $value as u64
        } else {
            u64::MAX
        }
    }};
    (encode $value:ident $width:literal $plain:ident) => {
        $value as u64
    };
    (decode $bits:ident $width:literal $module:ident ($signed:ident)) => {
        (($bits << (64 - $width)) as i64 >> (64 - $width)) as $signed
    };
    (decode $bits:ident $width:literal $module:ident [$name:ident]) => {
        crate::$module::$name::from_bits($bits as _)
    };
    (decode $bits:ident $width:literal $module:ident bool) => {
        $bits != 0
    };
    (decode $bits:ident $width:literal $module:ident $plain:ident) => {
        $bits as $plain
    };
}
