//! The memory map and the other facts that start-up needs, from the built-in data, the pack and
//! the user's settings.

mod placement;
mod regions;

use toml::Spanned;

use crate::base::diagnostic::{Finding, Level, Result};
use crate::chips::{self, family};
use crate::config::{Bytes, Config, FILE_NAME, error_at};
use crate::model::{Boot, Device, FLASH_CONFIG_SIZE, Region, sector_of};
use placement::Map;

/// The chips whose start-up facts are built in.
pub fn known_chips() -> Vec<&'static str> {
    family::chips().collect()
}

/// The built-in facts of a chip, whose name may be in any letter case.
pub fn for_chip(name: &str) -> Option<Boot> {
    family::find(name)?;
    settle(Some(name), &[], &Config::default(), &mut Vec::new()).ok()
}

/// The built-in facts of a chip, if one is named, with the user's settings laid over them.
/// `from_pack` is the map where none is built in.
pub fn settle(
    chip: Option<&str>,
    from_pack: &[Region],
    config: &Config,
    findings: &mut Vec<Finding>,
) -> Result<Boot> {
    let (family, known) = match chip.and_then(family::find) {
        Some((family, known)) => (Some(family), known),
        None => (None, regions::from_pack(from_pack)),
    };
    let regions = regions::overlay(&known, config, findings)?;
    let map = Map { regions: &regions, known: &known, family, config };
    let startup = &config.startup;
    let mut boot = Boot {
        regions: regions.clone(),
        placement: map.placement()?,
        flash_config: address(config, &startup.flash_config, FLASH_CONFIG_SIZE)?
            .or(family.and_then(|family| family.flash_config)),
        watchdog: address(config, &startup.watchdog, WATCHDOG_SIZE)?
            .or(family.and_then(|family| family.watchdog)),
    };
    boot.regions.sort_by_key(|region| region.start);
    check_room_for_flash_config(&boot, &map)?;
    Ok(boot)
}

/// Fills in `device.boot`, and says what start-up would still need.
pub fn configure(device: &mut Device, config: &Config, findings: &mut Vec<Finding>) -> Result<()> {
    let chip = chips::profile_name(device).filter(|_| !config.no_profile);
    device.boot = settle(chip, &device.boot.regions, config, findings)?;
    if device.cpu.architecture().is_none() {
        return Ok(());
    }
    let name = &*device.info.name;
    if device.boot.placement.is_none() {
        let message = missing_map(chip.and_then(family::find).map(|(family, _)| family));
        findings.push(Finding::new(Level::Note, "no-memory-map", name, message));
    } else if device.boot.flash_config.is_none() && security_registers(device).next().is_some() {
        let message = "the chip has an FSEC register, so it probably reads a flash configuration \
                       field at reset, but `startup` would link code over that field; set \
                       `flash-config` in [startup], or place the field yourself";
        findings.push(Finding::new(Level::Warning, "no-flash-config", name, message));
    }
    Ok(())
}

/// The bytes of the watchdog's four registers.
const WATCHDOG_SIZE: u64 = 16;

fn address(config: &Config, setting: &Option<Spanned<Bytes>>, size: u64) -> Result<Option<u64>> {
    let Some(setting) = setting else { return Ok(None) };
    let Bytes(address) = *setting.get_ref();
    if address % 4 != 0 || address + size > u32::MAX.into() {
        let message = format!("{address:#X} must be a multiple of 4, with {size} bytes above it");
        return Err(error_at(config, setting, message));
    }
    Ok(Some(address))
}

/// The code region must hold the vector table and then the whole field, or leave the field's
/// sector alone.
fn check_room_for_flash_config(boot: &Boot, map: &Map) -> Result<()> {
    let code = boot.placement.as_ref().and_then(|placement| boot.region(&placement.code));
    let (Some(code), Some(field)) = (code, boot.flash_config) else { return Ok(()) };
    let end = field + FLASH_CONFIG_SIZE;
    let touches_field = code.start < end && field < code.end();
    if touches_field && (code.start >= field || code.end() <= end) {
        let message = format!(
            "{} begins or ends in the flash configuration field at {field:#X}..{end:#X}",
            code.name
        );
        return Err(map.error_about(&code.name, message));
    }
    let sector = sector_of(field);
    if code.shares_sector_with(field) && (code.start > sector.start || !touches_field) {
        let lost =
            if touches_field { "the boot vectors" } else { "that field, and secure the chip" };
        let message = format!(
            "{} has only a part of the sector {:#X}..{:#X}, which holds the flash configuration \
             field: flashing a program would erase {lost}",
            code.name, sector.start, sector.end
        );
        let help = format!(
            "let it cover {:#X}..{end:#X} and more, or start it at {:#X} or above, after a bootloader",
            sector.start, sector.end
        );
        return Err(map.error_about(&code.name, message).help(help));
    }
    Ok(())
}

fn missing_map(family: Option<&family::Family>) -> String {
    let wanted = match family {
        Some(family) => format!(
            "the `size` of each RAM region, such as `{} = {{ size = \"12K\" }}`",
            family.data_region.to_lowercase()
        ),
        None => {
            "`flash = { start = 0x…, size = \"…K\" }` and `ram = { start = 0x…, size = \"…K\" }`"
                .to_owned()
        }
    };
    format!(
        "the memory map is not known; for the `startup` feature, give {wanted} under [memory] in \
         {FILE_NAME}"
    )
}

/// The addresses of the registers that show the field's security byte.
pub fn security_registers(device: &Device) -> impl Iterator<Item = u64> {
    let is_fsec = |name: &str| name == "FSEC" || name.ends_with("_FSEC");
    let found = device.registers().filter(move |located| is_fsec(&located.register.info.name));
    found.map(|located| located.address)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RegionKind::{Flash, Ram};

    #[test]
    fn a_packs_odd_regions_give_a_map_that_links() {
        let listed = [
            Region::new("IROM1", Flash, 0x0800_0000, 0x1_0000),
            Region::new("data", Ram, 0x2000_0000, 0x1004),
            Region::new("part of it", Ram, 0x2000_0800, 0x100),
            Region::new("Flash", Ram, 0x1000_0000, 0x100),
            Region::new("2nd-bank", Flash, 0x0810_0000, 0x100),
            Region::new("to the top", Ram, 0xFFFF_0000, 0x1_0000),
        ];
        let boot = settle(None, &listed, &Config::default(), &mut Vec::new()).unwrap();
        let expected = [
            Region::new("IROM1", Flash, 0x0800_0000, 0x1_0000),
            Region::new("REGION_2ND_BANK", Flash, 0x0810_0000, 0x100),
            Region::new("REGION_FLASH", Ram, 0x1000_0000, 0x100),
            Region::new("REGION_DATA", Ram, 0x2000_0000, 0x1000),
        ];
        assert_eq!(boot.regions, expected);
        let placement = boot.placement.unwrap();
        assert_eq!((&*placement.code, &*placement.data), ("IROM1", "REGION_DATA"));
    }
}
