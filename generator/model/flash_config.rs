//! The flash configuration field: 16 bytes that the chip reads at reset, and that can lock it.

/// In each two-bit field of FSEC, only this pattern has the special meaning.
const SPECIAL: u8 = 0b10;
const RESET_PIN_ENABLE: u8 = 1 << 3;

pub struct FlashConfig {
    pub address: u64,
    /// A secret, which must not reach a build log.
    pub backdoor_key: [u8; 8],
    pub fprot: u32,
    pub fsec: u8,
    pub fopt: u8,
    pub feprot: u8,
    pub fdprot: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Security {
    Unsecured,
    Secured,
    Locked,
}

impl FlashConfig {
    pub const FSEC_OFFSET: u64 = 12;

    /// The field at `address`, where `byte` gives what lies at each offset.
    pub fn new(address: u64, byte: impl Fn(usize) -> u8) -> Self {
        let [backdoor_key @ .., p0, p1, p2, p3, fsec, fopt, feprot, fdprot]: [u8; 16] =
            std::array::from_fn(byte);
        let fprot = u32::from_le_bytes([p0, p1, p2, p3]);
        Self { address, backdoor_key, fprot, fsec, fopt, feprot, fdprot }
    }

    pub fn has_backdoor_key(&self) -> bool {
        self.backdoor_key != [0xFF; 8] && self.backdoor_key != [0; 8]
    }

    pub fn unsecures(fsec: u8) -> bool {
        fsec & 0b11 == SPECIAL
    }

    pub fn security(&self) -> Security {
        if Self::unsecures(self.fsec) {
            Security::Unsecured
        } else if self.mass_erase() || (self.backdoor() && self.has_backdoor_key()) {
            Security::Secured
        } else {
            Security::Locked
        }
    }

    pub fn backdoor(&self) -> bool {
        self.fsec >> 6 == SPECIAL
    }

    pub fn mass_erase(&self) -> bool {
        self.fsec >> 4 & 0b11 != SPECIAL
    }

    pub fn factory_access(&self) -> bool {
        matches!(self.fsec >> 2 & 0b11, 0b00 | 0b11)
    }

    pub fn reset_pin(&self) -> bool {
        self.fopt & RESET_PIN_ENABLE != 0
    }
}
