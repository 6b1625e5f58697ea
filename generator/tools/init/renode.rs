//! The script that runs a new project's program on the Renode emulator.
//!
//! Renode ships few chips, and those with other memories, so the script describes a machine of its own.

use wildmatch::WildMatch;

use crate::base::template::template;
use crate::chips::Chip;
use crate::model::{Cpu, Device};

/// `None` for a chip of which no profile names Renode's models.
pub fn script(device: &Device, target: &str) -> Option<String> {
    let chip = Chip::of(device)?;
    let renode = chip.family.renode.as_ref()?;
    // The chip's own regions, since the user's may be too finely cut for Renode.
    let regions = chip.family.regions(Some(chip.name)).into_iter().map(|it| it.whole());
    let mut parts = Vec::from_iter(regions.filter(|it| it.size > 0).map(|it| {
        part(&it.name, "Memory.MappedMemory", it.start, &format!("size: {:#X}", it.size))
    }));
    let mut consoles = Vec::new();
    for (glob, model) in &renode.models {
        let glob = WildMatch::new(glob);
        for peripheral in device.peripherals.iter().filter(|it| glob.matches(&it.info.name)) {
            let name = &peripheral.info.name;
            let mut settings = Vec::from_iter(model.settings.clone());
            if model.class.starts_with("UART.") {
                let interrupt = device.interrupts.iter().find(|it| it.owners.contains(name));
                settings.extend(interrupt.map(|it| format!("IRQ -> nvic@{}", it.number)));
                consoles.push(format!("showAnalyzer {}", identifier(name)));
            }
            parts.push(part(name, &model.class, peripheral.base, &settings.join("; ")));
        }
    }
    let priority_mask = 0xFF & (0xFF00 >> device.cpu.priority_bits.unwrap_or(8).min(8));
    Some(template!(
        "init/renode.resc",
        CORE = core_name(&device.cpu),
        MPU_REGIONS = renode.mpu_regions,
        PRIORITY_MASK = format!("{priority_mask:#X}"),
        CORE_HZ = renode.core_hz,
        PARTS = parts.join("\n"),
        CONSOLES = consoles.join("\n"),
        TARGET = target
    ))
}

fn part(name: &str, class: &str, address: u64, settings: &str) -> String {
    let line = format!("{}: {class} @ sysbus {address:#X}", identifier(name));
    if settings.is_empty() { line } else { format!("{line} {{ {settings} }}") }
}

fn identifier(name: &str) -> String {
    name.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "_")
}

/// `cortex-m0+` for `CM0PLUS`. Renode tells the Cortex-M4 with an FPU from the one without.
fn core_name(cpu: &Cpu) -> String {
    match cpu.short_name().as_str() {
        "CM4" if cpu.fpu == Some(true) => "cortex-m4f".to_owned(),
        name => name.replace("CM", "cortex-m").replace("PLUS", "+").to_ascii_lowercase(),
    }
}
