//! The registers of an Armv7-M MPU region.

use std::ops::Range;

use serde::Deserialize;

pub const RBAR: u64 = 0xE000_ED9C;
pub const RASR: u64 = 0xE000_EDA0;
pub const MOST_REGIONS: u64 = 16;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryType {
    /// Never executed, and never read speculatively.
    StronglyOrdered,
    Uncached,
    WriteThrough,
}

/// RBAR and RASR of the smallest region, less the eighths outside it, that covers the addresses.
/// It allows every access.
pub fn region(number: u64, span: &Range<u64>, memory: MemoryType) -> [u64; 2] {
    const VALID: u64 = 1 << 4;
    const FULL_ACCESS: u64 = 0b11 << 24;
    let order = (8..32).find(|order| span.start >> order == (span.end - 1) >> order).unwrap_or(32);
    let (start, eighth) = (span.start >> order << order, 1_u64 << (order - 3));
    let is_outside =
        |n: &u64| start + (n + 1) * eighth <= span.start || start + n * eighth >= span.end;
    let disabled: u64 = (0..8).filter(is_outside).map(|n| 0x100 << n).sum();
    let attributes = match memory {
        MemoryType::StronglyOrdered => 1 << 28 | 1 << 18,
        MemoryType::Uncached => 1 << 19,
        MemoryType::WriteThrough => 1 << 17,
    };
    [start | VALID | number, attributes | FULL_ACCESS | disabled | (order - 1) << 1 | 1]
}
