//! What shapes a crate besides its registers: the core, the memory map and the package.

use std::collections::BTreeMap;

use super::Number;
use crate::model::arm;
use crate::model::{Boot, Cpu, Device, RegionKind};
use crate::plan::Options;

/// What the key of each region begins with.
pub const MEMORY: &str = "memory ";
/// What the value of a region that start-up writes ends with.
pub const FILLED: &str = ", filled at reset";

/// A key with `::` in it is an item of the crate that only some cores have.
pub fn of(device: &Device, options: &Options) -> BTreeMap<String, String> {
    let package = [
        ("crate name", Some(options.package.name.clone())),
        ("peripheral features", options.peripheral_features.then(|| "on".to_owned())),
    ];
    let known = package.into_iter().chain(core(&device.cpu)).chain(start_up(&device.boot));
    let regions = device.boot.regions.iter().map(|region| {
        let kind = if region.kind == RegionKind::Flash { "flash" } else { "RAM" };
        let (start, end) = (Number(region.start), Number(region.end()));
        let filled = if region.fill { FILLED } else { "" };
        (format!("{MEMORY}{}", region.name), format!("{kind} {start}..{end}{filled}"))
    });
    known.filter_map(|(key, value)| Some((key.to_owned(), value?))).chain(regions).collect()
}

fn core(cpu: &Cpu) -> Vec<(&'static str, Option<String>)> {
    let byte_order = if cpu.big_endian { "big-endian" } else { "little-endian" };
    let mut facts = vec![("byte order", Some(byte_order.to_owned()))];
    let Some(core) = cpu.architecture() else { return facts };
    let present = |is_present: bool| is_present.then(|| "present".to_owned());
    let exceptions = Vec::from_iter(arm::exceptions(core).map(|it| it.name)).join(", ");
    let groupings = |bits: u32| {
        let most = bits.min(7);
        format!("Preempt{most}Sub{} to Preempt0Sub{bits}", bits - most)
    };
    facts.extend([
        ("Rust target", cpu.rust_target().map(String::from)),
        ("priority bits", cpu.priority_bits.map(|bits| bits.to_string())),
        ("VTOR", present(core.is_mainline() || cpu.vtor != Some(false))),
        ("nvic::is_active", present(arm::has_active_bits(core))),
        ("scb::Exception", cpu.priority_bits.map(|_| exceptions)),
        ("scb::PriorityGrouping", cpu.priority_bits.filter(|_| core.is_mainline()).map(groupings)),
    ]);
    facts
}

fn start_up(boot: &Boot) -> [(&'static str, Option<String>); 3] {
    let placement = (boot.placement.as_ref())
        .map(|it| format!("code in {}, data in {}, .ramfunc in {}", it.code, it.data, it.ramfunc));
    [
        ("placement", placement),
        ("flash configuration field", boot.flash_config.map(|address| Number(address).into())),
        ("watchdog", boot.watchdog.map(|address| Number(address).into())),
    ]
}
