//! The ways in which people write a register's name.

use crate::model::{Info, Located};

/// A register's names, fixed and the vendor's: in the device, in its peripheral, and alone.
pub fn spellings(located: &Located) -> [Vec<String>; 3] {
    let names = |info: &Info| {
        Vec::from_iter([&info.name].into_iter().chain(&info.vendor_name).map(ToString::to_string))
    };
    let within = |inner: Vec<String>, outer: &Info| -> Vec<String> {
        let outer = names(outer);
        outer.iter().flat_map(|a| inner.iter().map(move |b| format!("{a}.{b}"))).collect()
    };
    let alone = names(&located.register.info);
    let clusters = located.clusters.iter().rev().map(|cluster| &cluster.info);
    let in_peripheral = clusters.fold(alone.clone(), within);
    [within(in_peripheral.clone(), &located.peripheral.info), in_peripheral, alone]
}

/// `PORTD->PCR[15]` and `portd.pcr(15)` as `PORTD_PCR15`.
pub fn underscored(name: &str) -> String {
    let name = name.replace(['[', ']', '(', ')'], "").to_uppercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

pub fn run_together(name: &str) -> String {
    underscored(name).replace('_', "")
}
