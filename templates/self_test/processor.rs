//! Whether the core is the one that the crate is for.

use crate::bus::word;
use crate::chip::{CORE, CORES};
use crate::report;

const CPUID: u32 = 0xE000_ED00;

pub fn check() {
    let Some(expected) = CORE else { return };
    let id = word(CPUID);
    let found = CORES.iter().find(|(part, _)| *part == (id >> 4) & 0xFFF);
    let found = found.map_or("kind that is not known", |(_, name)| name);
    if found == expected {
        report::passed(1, format_args!("the core is a {found} (CPUID {id:#010X})"));
    } else {
        report::failed(format_args!("the core is a {found} (CPUID {id:#010X}), not a {expected}"));
    }
}
