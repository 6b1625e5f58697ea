//! Lays a vendor's SVD over a built-in chip that already has its profile.
//!
//! The chip gives names and structure, and the file gives the facts. The two are matched by address,
//! mask and interrupt number, since the file may spell and group its items in any way.

mod extras;
mod fields;
mod interrupts;
mod misplaced;
mod registers;
mod values;

use crate::base::diagnostic::{Finding, Result};
use crate::base::rules::{DIFFERS_FROM_CHIP, NOT_IN_FILE};
use crate::base::text::count;
use crate::model::{Cpu, Device, Format, Info};

/// `listed` has the address of each register in the chip's data, before the profile.
pub fn merge(
    file: &Device,
    mut chip: Device,
    listed: &[u64],
    findings: &mut Vec<Finding>,
) -> Result<Device> {
    let given = Vec::from_iter(file.registers());
    misplaced::refuse(file, &given, &chip, listed)?;
    let (owners, lacking) = registers::merge(&mut chip, &given, findings);
    extras::add(&mut chip, file, &given, &owners, listed);
    interrupts::merge(&mut chip, file, findings);
    compare_cores(&chip.cpu, &file.cpu, findings);
    if let Some(first) = lacking.first() {
        let message = format!(
            "the file lacks {} of the chip, such as {first}; they are as built in, without reset values",
            count(lacking.len(), "register")
        );
        findings.push(NOT_IN_FILE.finding(&*chip.info.name, message));
    }
    let texts = [&file.info, &chip.info].map(|info| info.description.trim().trim_end_matches('.'));
    let texts = texts.iter().filter(|text| !text.is_empty()).map(|text| format!("{text}."));
    let description = Vec::from_iter(texts).join(" ").into();
    Ok(Device {
        info: Info { name: chip.info.name.clone(), description, ..file.info.clone() },
        format: Format::Merged,
        vendor: if file.vendor.is_empty() { &chip.vendor } else { &file.vendor }.clone(),
        version: file.version.clone(),
        license: format!("{}\n\n{}", file.license, chip.license).trim().into(),
        ..chip
    })
}

/// Gives an item the text, the place and the mistakes of its counterpart, and its name as an alias.
fn adopt(own: &mut Info, given: &Info) {
    if !given.description.is_empty() {
        own.description = given.description.clone();
    }
    own.svd_name = Some(given.name.clone()).filter(|name| !own.is_called(name));
    if !is_added(own) {
        own.origin = given.origin.clone();
    }
    own.flaws.extend(given.flaws.iter().cloned());
}

/// What a fix has added has no place, which tells `lint` that its overlaps are meant.
fn is_added(info: &Info) -> bool {
    info.origin.span().is_none()
}

/// A name's letters alone, which the elements of an array share.
fn letters_of(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_uppercase()).collect()
}

/// Start-up is written for the chip's core, so the file cannot change that.
fn compare_cores(own: &Cpu, given: &Cpu, findings: &mut Vec<Finding>) {
    let differs = (!given.name.is_empty() && given.short_name() != own.short_name())
        || given.priority_bits.is_some_and(|bits| Some(bits) != own.priority_bits)
        || given.fpu.is_some_and(|fpu| Some(fpu) != own.fpu)
        || given.big_endian != own.big_endian;
    if differs {
        let message =
            "its name, priority bits, FPU or byte order is not the chip's, and is ignored";
        findings.push(DIFFERS_FROM_CHIP.finding("cpu", message).at(&given.origin));
    }
}
