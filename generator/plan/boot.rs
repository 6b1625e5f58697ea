//! What start-up may do with the vector table.

use crate::model::arm::FIRST_IRQ;
use crate::model::{Device, Image};

/// VTOR has no bits below this.
pub const LEAST_ALIGNMENT: u64 = 128;

pub struct Vectors {
    /// Whether the core can be pointed at a copy of the table.
    pub has_vtor: bool,
    pub size: u64,
    pub alignment: u64,
}

/// `None` unless the core is a Cortex-M.
pub fn vectors(device: &Device) -> Option<Vectors> {
    let cpu = &device.cpu;
    let has_vtor =
        cpu.architecture()?.is_mainline() || (cpu.vtor != Some(false) && !cpu.is_minimal());
    let last = device.interrupts.iter().map(|interrupt| interrupt.number).max().unwrap_or(0);
    let size = 4 * (FIRST_IRQ + u64::from(last) + 1);
    Some(Vectors { has_vtor, size, alignment: size.next_power_of_two().max(LEAST_ALIGNMENT) })
}

/// The linker script by which a program picks its image.
pub fn image_script(image: &Image) -> String {
    format!("image_{}.x", image.name)
}
