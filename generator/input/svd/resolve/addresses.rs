//! Two ways in which a file leaves addresses in doubt, and when the rest of it settles the doubt.

use std::collections::HashSet;

use super::rules;
use crate::base::diagnostic::{Error, Finding, Level, Result};
use crate::input::svd::read::{Definition, Document};

/// Of two base addresses, one that is another peripheral's was left behind when that was copied.
pub fn choose_bases(peripherals: &mut [Definition], findings: &mut Vec<Finding>) -> Result<()> {
    let certain = peripherals.iter().filter(|peripheral| peripheral.rival_base.is_none());
    let taken: HashSet<u64> = certain.filter_map(|peripheral| peripheral.settings.offset).collect();
    for Definition { name, settings, rival_base, .. } in peripherals {
        let Some((first, (second, origin))) = settings.offset.zip(*rival_base) else { continue };
        let problem = format!("<baseAddress> is given twice, as {first:#X} and {second:#X}");
        let base = match (taken.contains(&first), taken.contains(&second)) {
            (true, false) => second,
            (false, true) => first,
            _ => {
                let error = Error::new(format!("{name}: {problem}"));
                return Err(error.at(origin).help("remove the wrong one"));
            }
        };
        settings.offset = Some(base);
        let message =
            format!("{problem}; {base:#X} is used, since another peripheral has the other");
        let finding = Finding::new(Level::Warning, rules::TWO_BASE_ADDRESSES, &**name, message);
        findings.push(finding.at(origin));
    }
    Ok(())
}

/// Rust addresses bytes. Some vendors give the bus's width as the unit while they count bytes too.
pub fn check_unit(document: &Document, findings: &mut Vec<Finding>) -> Result<()> {
    let Some((unit, origin)) = document.address_unit.filter(|(unit, _)| *unit != 8) else {
        return Ok(());
    };
    let words = document.device.registers().filter(|located| located.register.size == unit);
    let addresses: HashSet<u64> = words.map(|located| located.address).collect();
    let bytes = u64::from(unit / 8);
    // If offsets counted words, neighbouring words would be 1 apart.
    let counts_bytes = matches!(unit, 32 | 64)
        && addresses.iter().all(|address| address % bytes == 0)
        && addresses.iter().any(|address| addresses.contains(&address.wrapping_add(bytes)));
    if !counts_bytes {
        let message = format!("<addressUnitBits> is {unit}, but only 8-bit units are supported");
        return Err(Error::new(message).at(origin).help("if the offsets count bytes, make it 8"));
    }
    let message = format!(
        "<addressUnitBits> is {unit}, but {unit}-bit registers lie {bytes} apart; offsets are read \
         as bytes"
    );
    let name = &*document.device.info.name;
    findings.push(Finding::new(Level::Warning, rules::ADDRESS_UNIT, name, message).at(origin));
    Ok(())
}
