//! Adds the registers and peripherals that only the file has.

use std::collections::BTreeMap;
use std::ptr;

use foldhash::HashSet;

use crate::base::names::run_together;
use crate::model::{Device, Info, Item, Located, Peripheral, Register};

/// `owners` has, for each register in `given`, the chip's peripheral that it was found in.
pub fn add(
    chip: &mut Device,
    file: &Device,
    given: &[Located],
    owners: &[Option<usize>],
    listed: &[u64],
) {
    // What the profile has taken out stays out, and the memory that it has laid out needs no more views.
    let present = HashSet::from_iter(chip.registers().map(|it| it.address));
    let listed = HashSet::from_iter(listed.iter().copied());
    let is_settled = |address| present.contains(&address) != listed.contains(&address);
    // A file may give every instance the memory that the profile has laid out only in some.
    let in_type = |it: &Peripheral, address: u64| Some((it.type_name.clone()?, address - it.base));
    let laid_out = chip.registers().filter(|it| !listed.contains(&it.address));
    let laid_out = HashSet::from_iter(laid_out.filter_map(|it| in_type(it.peripheral, it.address)));
    let is_lacked =
        |own: &Peripheral, address| in_type(own, address).is_some_and(|it| laid_out.contains(&it));
    let (mut registers, mut peripherals) = (Vec::new(), Vec::new());
    for peripheral in &file.peripherals {
        let own = given.iter().zip(owners).filter(|(it, _)| ptr::eq(it.peripheral, peripheral));
        let mut found =
            BTreeMap::from_iter(own.clone().filter_map(|(it, at)| Some((it.address, (*at)?))));
        let same_base = chip.peripherals.iter().position(|it| it.base == peripheral.base);
        found.extend(same_base.map(|at| (peripheral.base, at)));
        let mut homeless = Vec::new();
        for (extra, _) in own.filter(|(it, at)| at.is_none() && !is_settled(it.address)) {
            let below = found.range(..=extra.address).next_back();
            let nearest = below.or(found.first_key_value()).map(|(_, &at)| at);
            match nearest.filter(|&at| chip.peripherals[at].base <= extra.address) {
                Some(at) if is_lacked(&chip.peripherals[at], extra.address) => {}
                Some(at) => registers.push((at, flattened(extra, chip.peripherals[at].base))),
                None => homeless.push(extra),
            }
        }
        if homeless.is_empty() && peripheral.info.flaws.is_empty() {
            continue;
        }
        let mut new = Peripheral { alternate_of: None, ..peripheral.clone() };
        new.retain_registers(|address, _| homeless.iter().any(|it| it.address == address));
        free_name(&mut new.info, chip.peripherals.iter().map(|it| &*it.info.name), run_together);
        peripherals.push(new);
    }
    let counts = Vec::from_iter(chip.peripherals.iter().map(|it| it.items.len()));
    for (at, mut register) in registers {
        let items = &mut chip.peripherals[at].items;
        let taken = items[..counts[at]].iter().map(|it| &*it.info().name);
        free_name(&mut register.info, taken, before_number);
        items.push(Item::Register(register));
    }
    chip.peripherals.extend(peripherals);
}

/// The register outside its clusters, with their names before its own.
fn flattened(located: &Located, base: u64) -> Register {
    let mut register = Register { offset: located.address - base, ..located.register.clone() };
    if !located.clusters.is_empty() {
        (register.info.name, register.info.element) =
            (located.name().replace('.', "_").into(), None);
        let flaws = located.clusters.iter().flat_map(|it| it.info.flaws.iter().cloned());
        register.info.flaws.extend(flaws);
    }
    register
}

/// Names that agree up to their first number can form one array or cluster.
fn before_number(name: &str) -> String {
    run_together(name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default())
}

/// Renames a new item that would take the name of one of the chip's, or change its accessor.
pub fn free_name<'a>(
    info: &mut Info,
    mut taken: impl Iterator<Item = &'a str>,
    key: fn(&str) -> String,
) {
    let own = key(&info.name);
    if taken.any(|name| key(name) == own) {
        info.svd_name = Some(info.name.clone());
        info.name = format!("EXTRA_{}", info.name).into();
        if let Some(element) = &mut info.element {
            element.template = format!("EXTRA_{}", element.template).into();
        }
    }
}
