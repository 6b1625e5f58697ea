//! What is known about the processor core.

use super::Text;
use crate::base::source::Origin;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cpu {
    /// The core's name as given (`CM4`, `RV32IMC`); empty where nothing says.
    pub name: Text,
    /// `r1p2`; empty where nothing says.
    pub revision: Text,
    pub priority_bits: Option<u32>,
    pub fpu: Option<bool>,
    pub mpu: Option<bool>,
    pub vtor: Option<bool>,
    pub big_endian: bool,
    /// The reasons of the fixes that touched these facts.
    pub notes: Vec<Text>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    V6M,
    V7M,
    V7EM,
    V8MBaseline,
    V8MMainline,
}

impl Architecture {
    /// Whether it has all the instructions of `other`. Armv8-M Mainline may have the DSP's.
    pub fn runs(self, other: Self) -> bool {
        other == self
            || other == Self::V6M
            || self == Self::V8MMainline
            || (self, other) == (Self::V7EM, Self::V7M)
    }

    /// Whether the core has priority grouping and byte access to priorities.
    pub fn is_mainline(self) -> bool {
        !matches!(self, Self::V6M | Self::V8MBaseline)
    }
}

impl Cpu {
    /// `CM4` for `Cortex-M4`.
    pub fn short_name(&self) -> String {
        let name = self.name.to_ascii_uppercase().replace(['-', '_', ' ', '.'], "");
        name.strip_prefix("ARM").unwrap_or(&name).replace("CORTEXM", "CM")
    }

    /// Of the Armv6-M cores, these are the ones that never have an MPU or VTOR.
    pub fn is_minimal(&self) -> bool {
        matches!(self.short_name().as_str(), "CM0" | "CM1")
    }

    /// The Cortex-M4 shares its architecture with the Cortex-M7, but has an earlier FPU.
    pub fn lacks_fpv5(&self) -> bool {
        self.short_name().starts_with("CM4")
    }

    /// The architecture of a Cortex-M core, under any usual spelling of its name.
    pub fn architecture(&self) -> Option<Architecture> {
        Some(match self.short_name().as_str() {
            "CM0" | "CM0+" | "CM0P" | "CM0PLUS" | "CM1" | "SC000" => Architecture::V6M,
            "CM3" | "SC300" => Architecture::V7M,
            "CM4" | "CM4F" | "CM7" | "CM7F" => Architecture::V7EM,
            "CM23" | "V8MBL" => Architecture::V8MBaseline,
            "CM33" | "CM33F" | "CM35P" | "CM52" | "CM55" | "CM85" | "V8MML" | "V81MML" => {
                Architecture::V8MMainline
            }
            _ => return None,
        })
    }

    /// The Rust target that firmware for this core is built for.
    pub fn rust_target(&self) -> Option<&'static str> {
        Some(match (self.architecture()?, self.fpu == Some(true)) {
            (Architecture::V6M, _) => "thumbv6m-none-eabi",
            (Architecture::V7M, _) => "thumbv7m-none-eabi",
            (Architecture::V7EM, false) => "thumbv7em-none-eabi",
            (Architecture::V7EM, true) => "thumbv7em-none-eabihf",
            (Architecture::V8MBaseline, _) => "thumbv8m.base-none-eabi",
            (Architecture::V8MMainline, false) => "thumbv8m.main-none-eabi",
            (Architecture::V8MMainline, true) => "thumbv8m.main-none-eabihf",
        })
    }
}
