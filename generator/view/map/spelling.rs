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
