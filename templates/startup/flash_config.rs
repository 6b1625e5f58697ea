//! The flash configuration field: 16 bytes of flash that the chip reads at reset, and that can
//! secure it or lock it for good.
//!
//! The `startup` feature links [`FlashConfig::DEFAULT`]. To link another value, enable
//! `custom-flash-config` and pass the value to the `flash_config!` macro, once.

/// FSEC's two-bit fields each have one pattern that differs in meaning from the other three.
const FSEC_KEYEN: u8 = 0b11 << 6;
const KEYEN_ENABLED: u8 = 0b10 << 6;
const FSEC_MEEN: u8 = 0b11 << 4;
const MEEN_DISABLED: u8 = 0b10 << 4;
const FSEC_FSLACC: u8 = 0b11 << 2;
const FSLACC_DENIED: u8 = 0b10 << 2;
const FSEC_SEC: u8 = 0b11;
const SEC_UNSECURED: u8 = 0b10;

const FOPT_NMI_PIN: u8 = 1 << 2;
const FOPT_RESET_PIN: u8 = 1 << 3;

/// The settings of the flash configuration field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct FlashConfig {
    backdoor_key: [u8; 8],
    fprot: u32,
    fsec: u8,
    fopt: u8,
    feprot: u8,
    fdprot: u8,
    may_lock_forever: bool,
}

impl FlashConfig {
    /// Unsecured and unprotected, with mass erase and the reset and NMI pins enabled.
    pub const DEFAULT: Self = Self {
        backdoor_key: [0xFF; 8],
        fprot: __FPROT__,
        fsec: __FSEC__,
        fopt: __FOPT__,
        feprot: __FEPROT__,
        fdprot: __FDPROT__,
        may_lock_forever: false,
    };

    /// Sets a field of FSEC to `pattern`, or else to all ones.
    const fn with_fsec(self, field: u8, pattern: u8, chosen: bool) -> Self {
        Self { fsec: (self.fsec & !field) | if chosen { pattern } else { field }, ..self }
    }

    const fn with_fopt(self, bit: u8, set: bool) -> Self {
        Self { fopt: if set { self.fopt | bit } else { self.fopt & !bit }, ..self }
    }

    /// Whether the chip is secured: a debugger can then neither read nor program it, until a mass
    /// erase or the backdoor key opens it.
    pub const fn with_secured(self, secured: bool) -> Self {
        self.with_fsec(FSEC_SEC, SEC_UNSECURED, !secured)
    }

    /// Whether a debugger may erase the whole of a secured chip, and so open it.
    pub const fn with_mass_erase(self, allowed: bool) -> Self {
        self.with_fsec(FSEC_MEEN, MEEN_DISABLED, !allowed)
    }

    /// Whether NXP's failure analysis may read a secured chip.
    pub const fn with_factory_access(self, granted: bool) -> Self {
        self.with_fsec(FSEC_FSLACC, FSLACC_DENIED, !granted)
    }

    /// Enables the backdoor, with a key in the order of its addresses. Only your own firmware can
    /// present the key, so it opens the chip only if that firmware offers a way to.
    ///
    /// # Panics
    ///
    /// If the key is all zeros or all ones, which the chip never accepts. In a `const` that is a
    /// compile error.
    pub const fn with_backdoor_key(self, key: [u8; 8]) -> Self {
        assert!(
            !matches!(u64::from_le_bytes(key), 0 | u64::MAX),
            "the chip never accepts a backdoor key of all zeros or all ones"
        );
        Self { backdoor_key: key, ..self.with_fsec(FSEC_KEYEN, KEYEN_ENABLED, true) }
    }

    /// Protects program flash from erasing and programming. A 1 in bit `n` protects the `n`th of
    /// its 32 equal parts, counted from address 0.
    pub const fn with_protected_program_flash(self, parts: u32) -> Self {
        Self { fprot: !parts, ..self }
    }

    /// Protects the emulated EEPROM. A 1 in bit `n` protects the `n`th of its 8 equal parts.
    pub const fn with_protected_eeprom(self, parts: u8) -> Self {
        Self { feprot: !parts, ..self }
    }

    /// Protects data flash. A 1 in bit `n` protects the `n`th of its 8 equal parts.
    pub const fn with_protected_data_flash(self, parts: u8) -> Self {
        Self { fdprot: !parts, ..self }
    }

    /// Whether the reset pin resets the chip. Without it a debugger cannot connect under reset.
    pub const fn with_reset_pin(self, enabled: bool) -> Self {
        self.with_fopt(FOPT_RESET_PIN, enabled)
    }

    /// Whether the NMI pin raises the non-maskable interrupt.
    pub const fn with_nmi_pin(self, enabled: bool) -> Self {
        self.with_fopt(FOPT_NMI_PIN, enabled)
    }

    /// Allows a secured chip with neither mass erase nor a backdoor key. **No debugger can ever
    /// read, erase or program such a chip again.**
    pub const fn dangerously_allow_locking_the_chip_forever(self) -> Self {
        Self { may_lock_forever: true, ..self }
    }

    /// The field as it lies in flash.
    ///
    /// # Panics
    ///
    /// If it would lock the chip for good, unless
    /// [`Self::dangerously_allow_locking_the_chip_forever`] was called. In a `const`, and so in
    /// `flash_config!`, that is a compile error.
    #[must_use]
    pub const fn to_bytes(self) -> [u8; 16] {
        let Self { fsec, fopt, feprot, fdprot, .. } = self;
        let locks_forever = fsec & FSEC_SEC != SEC_UNSECURED
            && fsec & FSEC_MEEN == MEEN_DISABLED
            && fsec & FSEC_KEYEN != KEYEN_ENABLED;
        assert!(
            !locks_forever || self.may_lock_forever,
            "this flash configuration would LOCK THE CHIP FOREVER: it is secured, with no mass \
             erase and no backdoor key"
        );
        let [k0, k1, k2, k3, k4, k5, k6, k7] = self.backdoor_key;
        let [p0, p1, p2, p3] = self.fprot.to_le_bytes();
        [k0, k1, k2, k3, k4, k5, k6, k7, p0, p1, p2, p3, fsec, fopt, feprot, fdprot]
    }
}

impl Default for FlashConfig {
    fn default() -> Self {
        Self::DEFAULT
    }
}

#[cfg(all(feature = "startup", not(feature = "custom-flash-config"), target_os = "none"))]
#[used]
#[unsafe(link_section = ".flash_config.default")]
static DEFAULT_FIELD: [u8; 16] = FlashConfig::DEFAULT.to_bytes();

/// Links a constant [`FlashConfig`](crate::flash_config::FlashConfig) as the program's flash
/// configuration field. It needs the `custom-flash-config` feature, and must be used only once.
#[cfg(feature = "startup")]
#[macro_export]
macro_rules! flash_config {
    ($config:expr $(,)?) => {
        const _: () = {
            #[used]
            #[cfg_attr(target_os = "none", unsafe(link_section = ".flash_config"))]
            static __FLASH_CONFIG_FIELD: [u8; 16] =
                $crate::flash_config::FlashConfig::to_bytes($config);
        };
    };
}
