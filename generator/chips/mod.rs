//! Which built-in fix files belong to which chip.

pub mod family;

use crate::model::Device;

/// A file's name and its text.
type File = (&'static str, &'static str);

macro_rules! files {
    ($($name:literal),*) => {
        &[$((
            concat!($name, ".toml"),
            include_str!(concat!("../../svd/profiles/s32k1/", $name, ".toml")),
        )),*]
    };
}

/// Applied in this order, before the chip's own files.
const S32K1: &[File] = files!(
    "s32k1-layout",
    "s32k1-flags",
    "s32k1-effects",
    "s32k1-values",
    "s32k1-names-system",
    "s32k1-names-timers",
    "s32k1-names-buses"
);
const S32K11X: &[File] = files!("s32k11x");
const S32K14X: &[File] = files!("s32k14x");
const S32K14XW: &[File] = files!("s32k14xw");

/// A name stands before any that it begins with.
const CHIPS: [(&str, &[&[File]]); 8] = [
    ("S32K116", &[S32K1, S32K11X]),
    ("S32K118", &[S32K1, S32K11X]),
    ("S32K142W", &[S32K1, S32K14X, S32K14XW]),
    ("S32K144W", &[S32K1, S32K14X, S32K14XW]),
    ("S32K142", &[S32K1, S32K14X, files!("s32k142-144")]),
    ("S32K144", &[S32K1, S32K14X, files!("s32k142-144")]),
    ("S32K146", &[S32K1, S32K14X, files!("s32k146-148", "s32k146")]),
    ("S32K148", &[S32K1, S32K14X, files!("s32k146-148", "s32k148")]),
];

/// The chip whose built-in profile matches the device, such as `S32K144`.
pub fn profile_name(device: &Device) -> Option<&'static str> {
    chip(device).map(|(name, _)| name)
}

pub fn files(device: &Device) -> impl Iterator<Item = File> + use<> {
    chip(device).into_iter().flat_map(|(_, groups)| groups).flat_map(|group| *group).copied()
}

/// Vendors also name a device by its part number (`FS32K144HFT0`) or add its core (`S32K144_M4`).
fn chip(device: &Device) -> Option<(&'static str, &'static [&'static [File]])> {
    let name = device.info.name.trim().to_ascii_uppercase();
    let name = name.strip_prefix('F').unwrap_or(&name);
    CHIPS.into_iter().find(|(chip, _)| {
        name.strip_prefix(chip).is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Info;

    fn named(name: &str) -> Device {
        Device { info: Info::new(name, ""), ..Device::default() }
    }

    #[test]
    fn a_device_name_selects_its_chip() {
        for (name, chip) in [
            ("S32K144", Some("S32K144")),
            ("s32k118", Some("S32K118")),
            ("S32K144W", Some("S32K144W")),
            ("S32K142W_M4", Some("S32K142W")),
            ("FS32K146HFT0VLLT", Some("S32K146")),
            ("S32K1440", None),
            ("S32K344", None),
            ("S32K14", None),
        ] {
            assert_eq!(profile_name(&named(name)), chip, "{name}");
        }
    }

    #[test]
    fn every_profile_applies_to_a_device_without_peripherals() {
        for (chip, _) in CHIPS {
            let (mut device, mut findings) = (named(chip), Vec::new());
            crate::passes::fix::apply(&mut device, true, &[], &mut findings).unwrap();
            assert_eq!(findings, [], "{chip}");
            assert_eq!(device.cpu.fpu, Some(chip.starts_with("S32K14")), "{chip}");
        }
    }
}
