//! Finds each of the chip's registers in the file, and takes the file's facts about it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{adopt, fields, is_added};
use crate::base::diagnostic::Finding;
use crate::base::rules::DIFFERS_FROM_CHIP;
use crate::model::{Device, Located, ReadEffect, Register, Text, WriteEffect};

const NOT_IN_FILE: &str = "The SVD lacks this register, so it is as the built-in data has it.";

/// Gives, for each of the file's registers, the index of the chip's peripheral in which it was found,
/// and then the paths of the chip's registers that the file lacks.
pub fn merge(
    chip: &mut Device,
    given: &[Located],
    findings: &mut Vec<Finding>,
) -> (Vec<Option<usize>>, Vec<String>) {
    let (mut in_file, mut views) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, usize>::new());
    given.iter().enumerate().for_each(|(at, it)| in_file.entry(it.address).or_default().push(at));
    chip.registers().for_each(|it| *views.entry(it.address).or_default() += 1);
    let (mut owners, mut lacking) = (vec![None; given.len()], Vec::new());
    let note = Text::from(NOT_IN_FILE);
    for (index, peripheral) in chip.peripherals.iter_mut().enumerate() {
        let mut paths =
            Vec::from_iter(peripheral.registers().iter().map(Located::path)).into_iter();
        let (mut counterpart, mut previous) = (None, Arc::default());
        peripheral.retain_registers(|address, own| {
            let (path, is_alone) = (paths.next().unwrap_or_default(), views[&address] == 1);
            let inside = |size: u32| address + 1..address + u64::from(size.div_ceil(8).max(1));
            let fits = |it: &Register| match (is_alone, has_size_of(it, own)) {
                (true, true) => true,
                // One that spans several of the other side's is another view of their bytes.
                (true, false) => {
                    views.range(inside(it.size)).next().is_none()
                        && in_file.range(inside(own.size)).next().is_none()
                }
                (false, same_size) => {
                    same_size && 2 * shared_masks(it, own) > own.fields.len().min(it.fields.len())
                }
            };
            let likeness = |it: &Register| {
                let has_name = own.info.is_called(&it.info.name);
                (has_size_of(it, own), shared_masks(it, own), has_name)
            };
            let candidates = in_file.get(&address).into_iter().flatten().rev().copied();
            let candidates = candidates.filter(|&at| fits(given[at].register));
            if let Some(at) = candidates.max_by_key(|&at| likeness(given[at].register)) {
                owners[at] = Some(index);
                counterpart.get_or_insert(given[at].peripheral);
                for message in take_facts(own, &given[at], is_alone) {
                    let finding = DIFFERS_FROM_CHIP.finding(&*path, message);
                    findings.push(finding.at(&given[at].register.info.origin));
                }
                // Later stages work once on a list that the elements of an array share.
                if own.fields == previous {
                    own.fields = Arc::clone(&previous);
                }
                previous = own.fields.clone();
            } else if is_alone && !is_added(&own.info) {
                own.info.notes.push(note.clone());
                lacking.push(path);
            }
            true
        });
        if let Some(counterpart) = counterpart {
            adopt(&mut peripheral.info, &counterpart.info);
        }
    }
    (owners, lacking)
}

fn has_size_of(given: &Register, own: &Register) -> bool {
    given.size == own.size || given.is_size_guessed
}

fn shared_masks(given: &Register, own: &Register) -> usize {
    own.fields.iter().filter(|own| given.fields.iter().any(|it| it.mask() == own.mask())).count()
}

/// Says where the file contradicts the chip. Only a register that is alone at its address is surely
/// the file's, so only that one gains or moves fields.
fn take_facts(own: &mut Register, located: &Located, is_alone: bool) -> Vec<String> {
    let (given, mut differences) = (located.register, Vec::new());
    adopt(&mut own.info, &given.info);
    own.info.flaws.extend(located.clusters.iter().flat_map(|it| it.info.flaws.iter().cloned()));
    if !has_size_of(given, own) {
        differences
            .push(format!("it has {} bits, and {} in the chip's data", given.size, own.size));
        own.size = given.size;
        let bits = own.mask();
        Arc::make_mut(&mut own.fields).retain(|field| field.mask() & bits != 0);
    }
    own.reset = given.reset;
    if given.is_size_guessed {
        let bits = own.mask();
        own.reset.iter_mut().for_each(|reset| reset.value &= bits);
    }
    own.write_as_read |= given.write_as_read;
    if !own.read_effect.loses_data() && given.read_effect != ReadEffect::None {
        own.read_effect = given.read_effect;
    }
    if own.write_effect == WriteEffect::Store && own.fields.is_empty() {
        own.write_effect = given.write_effect;
    }
    let mut effects = own.fields.iter().map(|it| it.write_effect).chain([own.write_effect]);
    // A file that states no access reads as read-write, so a file can only take a right away.
    if !given.access.exceeds(own.access) && effects.all(|it| it == WriteEffect::Store) {
        let mut rights = given.fields.iter().map(|it| it.access);
        if !rights.any(|it| it.exceeds(given.access)) {
            own.access = given.access;
        }
    }
    fields::merge(own, given, is_alone, &mut differences);
    differences
}
