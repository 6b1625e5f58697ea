//! Two ways in which a file leaves addresses in doubt, and when the rest of it settles the doubt.

use foldhash::HashSet;

use crate::base::diagnostic::{Error, Finding, Result};
use crate::base::rules::{ADDRESS_UNIT, TWO_BASE_ADDRESSES};
use crate::input::svd::read::{Definition, Document};

/// Of two base addresses, one that is another peripheral's was left behind when that was copied.
pub fn choose_bases(peripherals: &mut [Definition], findings: &mut Vec<Finding>) -> Result<()> {
    let certain = peripherals.iter().filter(|peripheral| peripheral.rival_base.is_none());
    let taken: HashSet<u64> = certain.filter_map(|peripheral| peripheral.settings.offset).collect();
    for Definition { name, settings, rival_base, .. } in peripherals {
        let Some((first, &(second, ref origin))) = settings.offset.zip(rival_base.as_ref()) else {
            continue;
        };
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
        findings.push(TWO_BASE_ADDRESSES.finding(&**name, message).at(origin));
    }
    Ok(())
}

/// Rust addresses bytes. Some vendors give the bus's width as the unit while they count bytes too.
pub fn check_unit(document: &Document, findings: &mut Vec<Finding>) -> Result<()> {
    let Some((unit @ (..=7 | 9..), ref origin)) = document.address_unit else { return Ok(()) };
    let words = document.device.registers().filter(|located| located.register.size == unit);
    let addresses: HashSet<u64> = words.map(|located| located.address).collect();
    let bytes = u64::from(unit / 8);
    // If offsets counted words, neighbouring words would be 1 apart, and most of them misaligned.
    // A few that are misaligned are slips, which are reported by themselves.
    let counts_bytes = matches!(unit, 32 | 64)
        && 4 * addresses.iter().filter(|&address| address % bytes != 0).count() <= addresses.len()
        && addresses.iter().any(|address| addresses.contains(&address.wrapping_add(bytes)));
    if !counts_bytes {
        let message = format!("<addressUnitBits> is {unit}, but only 8-bit units are supported");
        return Err(Error::new(message).at(origin).help("if the offsets count bytes, make it 8"));
    }
    let message = format!(
        "<addressUnitBits> is {unit}, but {unit}-bit registers lie {bytes} apart; offsets are read \
         as bytes"
    );
    findings.push(ADDRESS_UNIT.finding(&*document.device.info.name, message).at(origin));
    Ok(())
}
