//! The flash configuration field: 16 bytes that the chip reads at reset, and that can lock it.

use serde::Serialize;

use super::span::{self, Span};
use super::{Audit, FileFormat};
use crate::model::{FLASH_CONFIG_SIZE, sector_of};

const SUBJECT: &str = "flash configuration field";
const SIZE: usize = FLASH_CONFIG_SIZE as usize;
const FSEC_OFFSET: usize = 12;
const ERASED: u8 = 0xFF;
/// In each two-bit field of FSEC, only this pattern has the special meaning.
const SPECIAL: u8 = 0b10;
const RESET_PIN_ENABLE: u8 = 1 << 3;

/// The field as it will be after flashing.
pub struct FlashConfig {
    pub address: u64,
    /// The key itself is a secret, which must not reach a build log.
    pub has_backdoor_key: bool,
    pub fprot: u32,
    pub fsec: u8,
    pub fopt: u8,
    pub feprot: u8,
    pub fdprot: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Security {
    Unsecured,
    Secured,
    Locked,
}

impl FlashConfig {
    fn new(address: u64, bytes: [u8; SIZE]) -> Self {
        let [key @ .., p0, p1, p2, p3, fsec, fopt, feprot, fdprot] = bytes;
        let has_backdoor_key = key != [ERASED; 8] && key != [0; 8];
        let fprot = u32::from_le_bytes([p0, p1, p2, p3]);
        Self { address, has_backdoor_key, fprot, fsec, fopt, feprot, fdprot }
    }

    pub fn security(&self) -> Security {
        if self.fsec & 0b11 == SPECIAL {
            Security::Unsecured
        } else if self.mass_erase() || self.backdoor() {
            Security::Secured
        } else {
            Security::Locked
        }
    }

    pub fn backdoor(&self) -> bool {
        self.fsec >> 6 == SPECIAL
    }

    pub fn mass_erase(&self) -> bool {
        self.fsec >> 4 & 0b11 != SPECIAL
    }

    pub fn factory_access(&self) -> bool {
        matches!(self.fsec >> 2 & 0b11, 0b00 | 0b11)
    }

    pub fn reset_pin(&self) -> bool {
        self.fopt & RESET_PIN_ENABLE != 0
    }
}

pub fn check(audit: &mut Audit) -> Option<FlashConfig> {
    let Some(address) = audit.target.flash_config else {
        audit
            .skip("flash-config", "pacsmith does not know where this chip keeps its security bits");
        return None;
    };
    let sector = sector_of(address);
    if !audit.image.spans().any(|span| span::common(&span, &sector).is_some()) {
        check_padding(audit, &sector);
        let reason = "the image leaves the first flash sector alone, so the field that counts is \
            the one on the chip, such as its bootloader's";
        audit.skip("flash-config", reason);
        return None;
    }
    if let Some(fsec) = audit.target.fsec.filter(|&fsec| fsec != address + FSEC_OFFSET as u64) {
        check_other_layout(audit, fsec, &(address..address + FLASH_CONFIG_SIZE));
        return None;
    }
    let given: [_; SIZE] = std::array::from_fn(|index| audit.image.byte(address + index as u64));
    let config = FlashConfig::new(address, given.map(|byte| byte.unwrap_or(ERASED)));
    let field = address..address + FLASH_CONFIG_SIZE;
    let place = span::show(&field);
    if given.contains(&None) {
        // FSEC may be there and right, but whatever fills the gap decides the rest.
        let rule =
            if given[FSEC_OFFSET].is_some() { "misplaced-flash-config" } else { "secures-chip" };
        let cause = match audit.image.format {
            FileFormat::Binary => "the file is truncated or has no field",
            _ => "the image has no whole field",
        };
        let message = format!(
            "{cause} at {place}: flashing leaves a gap erased or zero, and an FSEC of 0xFF or \
            0x00 secures the chip"
        );
        audit.error(rule, SUBJECT, message);
        if config.security() != Security::Locked {
            return Some(config);
        }
    }
    check_intruder(audit, &field);
    judge(audit, &config);
    Some(config)
}

/// Kinetis E orders the field's bytes differently, but its SEC bits mean the same.
fn check_other_layout(audit: &mut Audit, address: u64, field: &Span) {
    let fsec = audit.image.byte(address).unwrap_or(ERASED);
    if fsec & 0b11 != SPECIAL {
        let message = format!("FSEC at 0x{address:08X} is 0x{fsec:02X}: the chip would be secured");
        audit.error("secures-chip", SUBJECT, message);
    }
    check_intruder(audit, field);
    let reason = "the field is not in the S32K1's layout, so only FSEC's SEC bits were read";
    audit.skip("flash-config", reason);
}

fn check_intruder(audit: &mut Audit, field: &Span) {
    let place = span::show(field);
    if let Some(name) = intruder(audit, field) {
        let message = format!(
            "`{name}` lies on the field at {place}, so each build sets the chip's security by \
            chance; with a generated crate, turn on its `startup` feature"
        );
        audit.error("misplaced-flash-config", SUBJECT, message);
    }
}

fn judge(audit: &mut Audit, config: &FlashConfig) {
    let fsec = format!("FSEC is 0x{:02X}", config.fsec);
    match config.security() {
        Security::Locked => {
            let message = format!(
                "{fsec}: the chip would be locked for good, secured with neither mass erase nor \
                backdoor"
            );
            audit.error("locks-chip", SUBJECT, message);
        }
        Security::Secured => {
            let way_out = match (config.mass_erase(), config.has_backdoor_key) {
                (true, _) => "a mass erase would open it",
                (false, true) => "only the backdoor key would open it",
                (false, false) => "only the backdoor could open it, and its key is blank",
            };
            let message = format!("{fsec}: the chip would be secured, and {way_out}");
            audit.error("secures-chip", SUBJECT, message);
        }
        Security::Unsecured if !config.mass_erase() => {
            audit.warn("mass-erase-disabled", SUBJECT, format!("{fsec}: mass erase is disabled"));
        }
        Security::Unsecured => {}
    }
    if !config.reset_pin() {
        let message = format!("FOPT is 0x{:02X}: the reset pin is disabled", config.fopt);
        audit.warn("reset-pin-disabled", SUBJECT, message);
    }
    if config.fprot != u32::MAX || config.feprot != ERASED || config.fdprot != ERASED {
        let message = "FPROT, FEPROT or FDPROT protects flash against programming and erasing";
        audit.warn("flash-protected", SUBJECT, message);
    }
}

/// The code or data that the linker put where the field belongs.
fn intruder(audit: &Audit, field: &Span) -> Option<String> {
    let elf = audit.image.elf.as_ref()?;
    // Some projects make the field the last words of their vector table.
    let is_table = |span: &Span| span.start == sector_of(field.start).start;
    let symbols = elf
        .symbols
        .iter()
        .filter(|symbol| elf.sections.iter().any(|section| Some(section.index) == symbol.section));
    let mut overlapping = symbols.filter(|symbol| span::common(&symbol.span, field).is_some());
    let Some(first) = overlapping.clone().next() else {
        // A field of its own section, or one that a linker script spells out, has no such symbol.
        let is_around = |span: &Span| span.start < field.start && field.end < span.end;
        let mut code = elf.sections.iter().filter(|section| section.is_code);
        let around = code.find(|section| is_around(&section.span) && !is_table(&section.span));
        return around.map(|section| section.name.clone());
    };
    let spills = |span: &Span| span.start < field.start || span.end > field.end;
    overlapping
        .any(|symbol| symbol.is_function || (spills(&symbol.span) && !is_table(&symbol.span)))
        .then(|| first.name.clone())
}

/// Linkers can load the file's own headers below an application, and so onto its bootloader.
fn check_padding(audit: &mut Audit, sector: &Span) {
    let mut segments = audit.image.elf.iter().flat_map(|elf| &elf.segments);
    if let Some(segment) = segments.find(|segment| span::common(segment, sector).is_some()) {
        let message = format!(
            "a program header loads headers and padding at {}; a tool that flashes by program \
            header would erase the bootloader and secure the chip: link with `--nmagic`",
            span::show(segment)
        );
        audit.warn("headers-loaded", "program headers", message);
    }
}
