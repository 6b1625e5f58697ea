//! The chips' memory, as NXP's linker scripts give it. It is not read from pacsmith's profiles, so
//! that a mistake there shows.

use crate::unicorn::Core;

const K: u32 = 1024;
const SRAM_U: u32 = 0x2000_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Flash,
    /// RAM that faults when a word is read, or partly written, before it was ever written.
    EccRam,
    /// The same, for which a word has 64 bits.
    WideEccRam,
    PlainRam,
}

pub struct Chip {
    pub core: Core,
    /// Where the boot firmware looks for a header.
    pub header: Option<u32>,
    /// Start, size and kind.
    pub memory: Vec<(u32, u32, Kind)>,
}

pub fn named(name: &str) -> Option<Chip> {
    let (core, flash, sram_l, sram_u, flexnvm, flexram) = match name {
        "S32K116" => (Core::M0, 128, 1, 14, 32, 2),
        "S32K118" => (Core::M0, 256, 1, 22, 32, 2),
        "S32K142" | "S32K142W" => (Core::M4, 256, 16, 12, 64, 4),
        "S32K144" | "S32K144W" => (Core::M4, 512, 32, 28, 64, 4),
        "S32K146" => (Core::M4, 1024, 64, 60, 64, 4),
        "S32K148" => (Core::M4, 1536, 128, 124, 512, 4),
        _ => return s32k3(name),
    };
    let memory = vec![
        (0, flash * K, Kind::Flash),
        (0x1000_0000, flexnvm * K, Kind::Flash),
        (0x1400_0000, flexram * K, Kind::PlainRam),
        (SRAM_U - sram_l * K, sram_l * K, Kind::EccRam),
        (SRAM_U, sram_u * K, Kind::EccRam),
    ];
    Some(Chip { core, header: None, memory })
}

/// The flash is what NXP's firmware leaves of it.
fn s32k3(name: &str) -> Option<Chip> {
    let (flash, itcm, dtcm, sram) = match name {
        "S32K311" => (1024, 32, 64, 32),
        "S32K312" => (2048, 32, 64, 96),
        "S32K314" | "S32K324" => (4096, 32, 64, 320),
        "S32K322" => (2048, 32, 64, 64),
        "S32K341" => (1024, 64, 128, 64),
        "S32K342" => (2048, 64, 128, 64),
        "S32K344" => (4096, 64, 128, 320),
        "S32K358" => (8192, 32, 128, 768),
        _ => return None,
    };
    let memory = vec![
        (0x40_0000, (flash - 176) * K, Kind::Flash),
        (0x1000_0000, 64 * K, Kind::Flash),
        (0, itcm * K, Kind::WideEccRam),
        (0x2000_0000, dtcm * K, Kind::WideEccRam),
        (0x2040_0000, sram * K, Kind::WideEccRam),
    ];
    Some(Chip { core: Core::M7, header: Some(0x40_0000), memory })
}
