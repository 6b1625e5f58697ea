//! Fixes: checked edits to the device, from the built-in profiles and from users' files.
//!
//! docs/fixes.md defines the format.

mod add;
mod fault;
mod interrupts;
mod parse;
mod pattern;
mod property;
mod reshape;
mod run;
mod select;
mod set;
mod syntax;
mod tree;

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Finding, Level, Result};
use crate::base::text;
use crate::chips;
use crate::model::Device;
use interrupts::Clashes;
use run::Author;

/// Applies the device's built-in profile, and then the user's files in their order.
pub fn apply(
    device: &mut Device,
    use_profile: bool,
    files: &[PathBuf],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    if use_profile {
        for (name, source) in chips::files(device) {
            apply_profile(device, name, source, findings)?;
        }
    }
    let mut clashes = Clashes::new(device);
    for path in files {
        apply_file(device, &text::read_file(path)?, path, &mut clashes)?;
    }
    clashes.refuse()
}

/// Applies a user's fix file. `path` is only for messages.
#[cfg(any(test, fuzzing))]
pub fn apply_text(device: &mut Device, source: &str, path: &Path) -> Result<()> {
    let mut clashes = Clashes::new(device);
    apply_file(device, source, path, &mut clashes)?;
    clashes.refuse()
}

fn apply_file(device: &mut Device, source: &str, path: &Path, clashes: &mut Clashes) -> Result<()> {
    let fixes = parse::parse(source).map_err(|fault| fault.into_error(source, path))?;
    for fix in &fixes {
        if let Some(fault) = run::run(device, fix, Author::User).into_iter().next() {
            return Err(fault.into_error(source, path));
        }
        clashes.follow(device, fix, source, path);
    }
    Ok(())
}

/// A profile meets vendor files that its authors never saw. Where a fix does not fit, the item
/// stays as the vendor wrote it, and a warning says so.
fn apply_profile(
    device: &mut Device,
    name: &str,
    source: &str,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let fixes = parse::parse(source).map_err(|fault| fault.into_error(source, name.as_ref()))?;
    for fix in &fixes {
        let faults = run::run(device, fix, Author::Profile);
        let Some(fault) = faults.first() else { continue };
        let line = text::origin_of(source, fault.at).line;
        let more = match faults.len() - 1 {
            0 => String::new(),
            others => format!(" (and in {})", text::count(others, "more place")),
        };
        let message = format!(
            "a built-in fix ({name}:{line}) does not fit this file and was left out: {}{more}",
            fault.message
        );
        findings.push(Finding::new(Level::Warning, "profile-mismatch", &fault.subject, message));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Info;

    #[test]
    fn every_profile_applies_to_a_device_without_peripherals() {
        for chips::Chip { name, .. } in chips::Chip::all() {
            let mut device = Device { info: Info::new(name, ""), ..Device::default() };
            let mut findings = Vec::new();
            apply(&mut device, true, &[], &mut findings).unwrap();
            assert_eq!(findings, [], "{name}");
            assert_eq!(device.cpu.fpu, Some(!name.starts_with("S32K11")), "{name}");
        }
    }
}
