//! What start-up code must know about a chip.

use std::ops::Range;

/// The bytes of the flash configuration field.
pub const FLASH_CONFIG_SIZE: u64 = 16;
/// Flash is erased by sectors, which hold 2 KiB on some S32K1 chips and 4 KiB on others.
const LARGEST_SECTOR: u64 = 0x1000;

/// The addresses that are erased along with this one.
pub fn sector_of(address: u64) -> Range<u64> {
    let start = address - address % LARGEST_SECTOR;
    start..start + LARGEST_SECTOR
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boot {
    /// The memory map; empty where it is not known. Once configured, the regions do not overlap,
    /// are sorted by address, and have names that a linker script can hold, in upper case.
    pub regions: Vec<Region>,
    /// Where a program goes; absent unless the map has both flash and RAM.
    pub placement: Option<Placement>,
    /// The address at which the chip reads its flash configuration field.
    pub flash_config: Option<u64>,
    /// The base address of a watchdog with the S32K1's registers and keys.
    pub watchdog: Option<u64>,
}

/// The regions, by name, that hold the parts of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The vector table, code, constants and initial values.
    pub code: String,
    /// `.data`, `.bss`, the heap and the stack.
    pub data: String,
    pub ramfunc: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub name: String,
    pub kind: RegionKind,
    pub start: u64,
    pub size: u64,
    /// Whether start-up writes all of it at reset, as RAM with ECC needs.
    pub fill: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RegionKind {
    Flash,
    Ram,
}

impl Boot {
    pub fn region(&self, name: &str) -> Option<&Region> {
        self.regions.iter().find(|region| region.name == name)
    }

    /// The address of the flash configuration field, if the program itself must hold one. An
    /// application above a bootloader does not.
    pub fn own_flash_config(&self) -> Option<u64> {
        let code = self.placement.as_ref().and_then(|placement| self.region(&placement.code));
        self.flash_config.filter(|&address| code.is_none_or(|code| code.contains(address)))
    }
}

impl Region {
    pub fn new(name: &str, kind: RegionKind, start: u64, size: u64) -> Self {
        Self { name: name.to_owned(), kind, start, size, fill: false }
    }

    /// The first address past the region.
    pub fn end(&self) -> u64 {
        self.start.saturating_add(self.size)
    }

    pub fn contains(&self, address: u64) -> bool {
        (self.start..self.end()).contains(&address)
    }

    /// Whether programming the region can erase `address`.
    pub fn shares_sector_with(&self, address: u64) -> bool {
        let sector = sector_of(address);
        self.start < sector.end && sector.start < self.end()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end() && other.start < self.end()
    }
}
