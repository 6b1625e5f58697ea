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
    PlainRam,
}

pub struct Chip {
    pub core: Core,
    /// Start, size and kind.
    pub memory: Vec<(u32, u32, Kind)>,
}

pub fn named(name: &str) -> Option<Chip> {
    let (core, flash, sram_l, sram_u, flexnvm, flexram) = match name {
        "S32K116" => (Core::M0, 128, 1, 14, 32, 2),
        "S32K118" => (Core::M0, 256, 1, 22, 32, 2),
        "S32K142" => (Core::M4, 256, 16, 12, 64, 4),
        "S32K144" => (Core::M4, 512, 32, 28, 64, 4),
        "S32K146" => (Core::M4, 1024, 64, 60, 64, 4),
        "S32K148" => (Core::M4, 1536, 128, 124, 512, 4),
        _ => return None,
    };
    let memory = vec![
        (0, flash * K, Kind::Flash),
        (0x1000_0000, flexnvm * K, Kind::Flash),
        (0x1400_0000, flexram * K, Kind::PlainRam),
        (SRAM_U - sram_l * K, sram_l * K, Kind::EccRam),
        (SRAM_U, sram_u * K, Kind::EccRam),
    ];
    Some(Chip { core, memory })
}
